package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/sqlc-gen/sqlc-gen/bench/internal/report"
	"github.com/sqlc-gen/sqlc-gen/bench/internal/rig"
	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/optimize"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/volcano"
)

// joinSize is the number of rows that a join gives when it runs alone, without the filters that later joins send it.
type joinSize struct{ estimated, actual float64 }

// factor is how many times too large or too small the estimate is.
func (s joinSize) factor() float64 {
	estimated, actual := max(s.estimated, 1), max(s.actual, 1)
	return max(estimated/actual, actual/estimated)
}

func compareEstimates(ctx context.Context, w *workload) error {
	product, err := w.openProduct(ctx)
	if err != nil {
		return err
	}
	report.Header("Join, from the top", "Estimated rows", "True rows", "Off by")
	var factors []float64
	for _, q := range w.queries {
		sizes, err := joinSizes(ctx, product, q.sql)
		if err != nil {
			return fmt.Errorf("%s: %w", q.name, err)
		}
		for i, s := range sizes {
			report.Row(fmt.Sprint(q.name, " #", i+1), fmt.Sprintf("%.0f", s.estimated), fmt.Sprintf("%.0f", s.actual), report.Times(s.factor()))
			factors = append(factors, s.factor())
		}
	}
	if slices.Sort(factors); factors != nil {
		percentile := func(p int) string { return report.Times(factors[(len(factors)-1)*p/100]) }
		report.Header("Joins", "Median error", "90th percentile", "99th percentile", "Worst")
		report.Row(strconv.Itoa(len(factors)), percentile(50), percentile(90), percentile(99), percentile(100))
	}
	return nil
}

func joinSizes(ctx context.Context, product *rig.Product, sql string) (sizes []joinSize, err error) {
	q, err := product.Prepare(ctx, sql)
	if err != nil {
		return nil, err
	}
	err = product.Planner.Try(ctx, q.Prepared, func(s *planner.Statement, r *program.Runner) error {
		env, err := r.Env(s.Main.Script, nil)
		if err != nil {
			return err
		}
		whole := s.Main.Plan.Physical
		estimator := optimize.NewEstimator(whole.Query.Root)
		for _, j := range joinsOf(whole.Query.Root) {
			actual, err := countRows(ctx, whole, j.alone, env)
			if err != nil {
				return err
			}
			sizes = append(sizes, joinSize{estimator.Rows(j.node), float64(actual)})
		}
		return nil
	})
	return sizes, err
}

type join struct {
	node logical.Node
	// alone is node, under the common table expressions that it may read.
	alone logical.Node
}

func joinsOf(n logical.Node) (joins []join) {
	if _, ok := n.(*logical.Join); ok {
		joins = append(joins, join{n, n})
	}
	with, isWith := n.(*logical.With)
	for _, input := range n.Inputs() {
		for _, j := range joinsOf(input) {
			if isWith && input == with.Body {
				j.alone = with.Around(with.Def, j.alone)
			}
			joins = append(joins, j)
		}
	}
	return joins
}

// countRows runs a part of a plan, over the tables that env holds for the whole.
func countRows(ctx context.Context, whole *physical.Plan, part logical.Node, env exec.Env) (rows int64, err error) {
	ids := *whole.Query.IDs
	count := ids.NewColumn("rows", vec.BigInt.Type())
	plan := physical.New(&logical.Query{
		Root:   &logical.Aggregate{Input: part, Calls: []logical.AggCall{{Column: count, Func: function.Count()}}},
		Output: []*logical.Column{count}, Names: []string{count.Name}, IDs: &ids,
	})
	sources := env.Tables
	env.Tables = nil
	for _, table := range plan.Tables {
		env.Tables = append(env.Tables, sources[slices.Index(whole.Tables, table)])
	}
	err = volcano.Plan(plan).Run(ctx, env, exec.InOrder(func(b *vec.Batch) error {
		rows = b.Cols[0].Get(0).Int
		return nil
	}))
	return rows, err
}
