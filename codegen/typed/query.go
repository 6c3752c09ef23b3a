package typed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/codegen/gopkg"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/optimize"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// query is a named query, and the function that it becomes.
type query struct {
	*file
	syntax *ast.Named
	name   string
	shape  shape

	bound  *logical.Query
	inputs []*input // in alphabetical order
	params []param
	// row is the type of a result. Unless it is bare, it is a struct whose fields are the columns.
	row  *gopkg.Type
	bare bool

	// contenders are the inputs that may be the largest, each with the plan for that case.
	contenders []*input
	plans      []*plan
	// tableGroup and paramGroup name the structs that hold those arguments, if any do.
	tableGroup, paramGroup string
}

// shape is the word after a query's name.
type shape string

const (
	many   shape = "many"
	one    shape = "one"
	stream shape = "iter"
)

// input is a table as one query reads it.
type input struct {
	*table
	logical *logical.Table
	// mentioned lists the columns that the query speaks of, which its plans need not all read.
	mentioned []int
	// foreign lists the columns that it is joined by, other than its own key.
	foreign   []int
	rescanned bool
	ifLargest *plan
}

type param struct {
	*logical.Param
	// goType is nil for the clock.
	goType *gopkg.Type
}

type plan struct {
	name string
	*physical.Plan
}

func (q *query) physicalPlans() (plans []*physical.Plan) {
	for _, p := range q.plans {
		plans = append(plans, p.Plan)
	}
	return plans
}

func (q *query) compile(ctx context.Context) error {
	if _, ok := q.syntax.Statement.(*ast.Query); !ok {
		return diag.At(q.syntax.Pos(), errStatement)
	}
	word := q.syntax.Cardinality
	if q.shape = cmp.Or(shape(word.Name), many); q.shape != many && q.shape != one && q.shape != stream {
		return diag.Errorf(word.Span, "a query's name is followed by :many, :one or :iter, not :%s", word.Name)
	}
	compiled, err := q.planner.Compile(ctx, &planner.Prepared{Syntax: q.syntax.Statement})
	if err != nil {
		return q.blameUnusable(err)
	}
	q.bound = compiled.Main.Bound
	if err := q.findInputs(); err != nil {
		return err
	}
	rewritten, err := optimize.Optimize(ctx, q.bound, optimize.Options{NoCostModel: true})
	if err != nil {
		return err
	}
	if err := q.checkUsable(rewritten); err != nil {
		return err
	}
	if err := q.chooseTypes(q.columns(rewritten)); err != nil {
		return err
	}
	return q.choosePlans(ctx, rewritten.Root)
}

func eachScan(root logical.Node, visit func(*logical.Scan)) {
	logical.Walk(root, func(n logical.Node) {
		if scan, ok := n.(*logical.Scan); ok {
			visit(scan)
		}
	})
}

func (q *query) input(t *logical.Table) *input {
	if i := slices.IndexFunc(q.inputs, func(in *input) bool { return in.logical == t }); i >= 0 {
		return q.inputs[i]
	}
	return nil
}

// findInputs goes by the query as written, so that no optimization changes a function's signature.
func (q *query) findInputs() (err error) {
	used := logical.SetOf(q.bound.Output...)
	logical.Walk(q.bound.Root, func(n logical.Node) { used = used.Union(logical.PropsOf(n).Uses) })
	eachScan(q.bound.Root, func(scan *logical.Scan) {
		in := q.input(scan.Table)
		if in == nil {
			in = &input{table: q.table(scan.Table.Name), logical: scan.Table}
			q.inputs = append(q.inputs, in)
		}
		if in.table == nil {
			err = fmt.Errorf("a path in FROM is not supported in generated code; declare CREATE TABLE name LOCATION '%s'", logical.Printable(scan.Table.Name))
		}
		for i, c := range scan.Columns {
			if used.Has(c) {
				in.mentioned = append(in.mentioned, scan.Indexes[i])
			}
		}
	})
	slices.SortFunc(q.inputs, func(a, b *input) int {
		return strings.Compare(strings.ToLower(a.logical.Name), strings.ToLower(b.logical.Name))
	})
	return err
}

// checkUsable refuses a plan that reads a field with no SQL type.
func (q *query) checkUsable(pruned *logical.Query) (err error) {
	eachScan(pruned.Root, func(scan *logical.Scan) {
		for _, i := range scan.Indexes {
			if field := q.input(scan.Table).Row.Fields[i]; field.Unusable != nil && err == nil {
				at, named := findName(q.syntax.Pos(), field.Column)
				if err = diag.At(at, field.Unusable); !named {
					err = diag.Errorf(at, `%w; list the columns, or tag it db:"-"`, field.Unusable)
				}
			}
		}
	})
	return err
}

// blameUnusable replaces an error about the stand-in type of an unusable field.
func (q *query) blameUnusable(err error) error {
	placed, ok := errors.AsType[*diag.Error](err)
	if !ok || !strings.Contains(placed.Err.Error(), vec.Blob.Type().String()) {
		return err
	}
	for _, t := range q.tables {
		for _, field := range t.Row.Fields {
			if field.Unusable == nil {
				continue
			}
			if at, named := findName(placed.Span, field.Column); named {
				return diag.At(at, field.Unusable)
			}
		}
	}
	return err
}

// findName returns the first use of a name within a span, or else the span.
func findName(span diag.Span, name string) (_ diag.Span, found bool) {
	text := span.Text()
	for _, t := range ast.Tokens(text) {
		if strings.EqualFold(strings.Trim(text[t.Start:t.End], "\"`"), name) {
			return diag.Span{Source: span.Source, Start: span.Start + t.Start, End: span.Start + t.End}, true
		}
	}
	return span, false
}

func (q *query) noteReads(root logical.Node) {
	repeats, seen := false, map[*input]bool{}
	logical.Walk(root, func(n logical.Node) {
		_, isRecursive := n.(*logical.Recursive)
		repeats = repeats || isRecursive
	})
	eachScan(root, func(scan *logical.Scan) {
		in := q.input(scan.Table)
		in.rescanned, seen[in] = in.rescanned || repeats || seen[in], true
		in.mentioned = append(in.mentioned, scan.Indexes...)
		q.loaded[in.table] = append(q.loaded[in.table], scan.Indexes...)
	})
}
