package typed

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/internal/naming"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/optimize"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// What the plan for a largest table assumes of the tables that have no hint.
const (
	largeRows     = 1e6
	smallFraction = 0.01
	// maxContenders bounds the code for a query of many tables.
	maxContenders = 8
)

// choosePlans plans the query for each input that may turn out the largest, and keeps the plans that differ.
// Root has its conditions in their joins.
func (q *query) choosePlans(ctx context.Context, root logical.Node) error {
	if q.readsRealFiles() {
		for _, in := range q.inputs {
			in.logical.Stats = func() *vec.Stats { return in.measured }
		}
		_, err := q.plan(ctx, nil)
		return err
	}
	q.findForeignKeys(root)
	var hinted *input
	for _, in := range q.inputs {
		if in.Rows == 0 && len(q.contenders) < maxContenders {
			q.contenders = append(q.contenders, in)
		} else if in.Rows > 0 && (hinted == nil || in.Rows > hinted.Rows) {
			hinted = in
		}
	}
	large := largeRows
	if hinted != nil {
		q.contenders, large = append(q.contenders, hinted), float64(hinted.Rows)/smallFraction
	}
	for _, in := range q.contenders {
		q.assumeLargest(in, cmp.Or(float64(in.Rows), large))
		var err error
		if in.ifLargest, err = q.plan(ctx, in); err != nil {
			return err
		}
	}
	return nil
}

// readsRealFiles reports whether all inputs, if any, are files that gave their own columns, and are
// too large to be just examples. Their statistics are then better than any assumption.
func (q *query) readsRealFiles() bool {
	const exampleRows = 100_000
	large := len(q.inputs) == 0
	for _, in := range q.inputs {
		if in.measured == nil || in.Rows > 0 {
			return false
		}
		large = large || in.measured.Rows > exampleRows
	}
	return large
}

// findForeignKeys takes a table's key to be its column called id, or else its first. Values
// repeat in the other columns that it is joined by, so a join of two such gives many rows.
func (q *query) findForeignKeys(root logical.Node) {
	var joined logical.ColSet
	logical.Walk(root, func(n logical.Node) {
		if join, ok := n.(*logical.Join); ok {
			for _, cond := range join.Conds {
				if cond.Op == logical.OpEq {
					joined = joined.Union(logical.Uses(cond))
				}
			}
		}
	})
	eachScan(root, func(scan *logical.Scan) {
		in := q.input(scan.Table)
		key := max(0, slices.IndexFunc(scan.Table.Fields, func(f vec.Field) bool { return f.Name == "id" }))
		for i, c := range scan.Columns {
			if joined.Has(c) && scan.Indexes[i] != key {
				in.foreign = append(in.foreign, scan.Indexes[i])
			}
		}
	})
}

// assumeLargest gives the inputs the statistics for a largest one of so many rows.
func (q *query) assumeLargest(largest *input, rows float64) {
	for _, in := range q.inputs {
		stats := &vec.Stats{Rows: cmp.Or(float64(in.Rows), max(1, rows*smallFraction)), Columns: make([]vec.ColumnStats, len(in.logical.Fields))}
		if in == largest {
			stats.Rows = rows
		}
		for _, column := range in.foreign {
			stats.Columns[column].Distinct = max(1, stats.Rows*smallFraction)
		}
		in.logical.Stats = func() *vec.Stats { return stats }
	}
}

// plan returns the plan for the inputs' statistics as they stand. If it is a further one, it is named after the largest.
func (q *query) plan(ctx context.Context, largest *input) (*plan, error) {
	var tables []*logical.Table
	for _, in := range q.inputs {
		tables = append(tables, in.logical)
	}
	optimized, err := optimize.Optimize(ctx, q.bound, optimize.Options{})
	if err != nil {
		return nil, err
	}
	p := &plan{Plan: physical.New(optimized, tables...)}
	if i := slices.IndexFunc(q.plans, func(other *plan) bool { return outline(other.Plan) == outline(p.Plan) }); i >= 0 {
		return q.plans[i], nil
	}
	stem := q.name
	if len(q.plans) > 0 {
		stem += "Large" + naming.Exported(largest.Name)
	}
	p.name, q.plans = q.names.freshPlan(naming.Unexported(stem)), append(q.plans, p)
	q.noteReads(optimized.Root)
	return p, nil
}

var columnNumber = regexp.MustCompile(`#[0-9]+`)

// outline prints a plan without the numbers of its columns, which differ each time that it is made.
func outline(p *physical.Plan) string { return columnNumber.ReplaceAllString(p.String(), "") }
