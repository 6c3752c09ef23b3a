package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/sqlc-gen/sqlc-gen/bench/internal/report"
	"github.com/sqlc-gen/sqlc-gen/bench/internal/rig"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
)

// timing holds the best times of one query, prepared beforehand, in each engine.
type timing struct{ compiled, interpreted, duck time.Duration }

func (t timing) ratio() float64 { return float64(t.duck) / float64(t.compiled) }

func (t timing) print(name string) {
	report.Row(name, report.Millis(t.compiled), report.Millis(t.interpreted), report.Millis(t.duck), report.Times(t.ratio()))
}

func compareWithDuckDB(ctx context.Context, w *workload) error {
	dir, err := os.MkdirTemp("", "compare")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	duck, err := w.openDuck(ctx, dir)
	if err != nil {
		return err
	}
	defer duck.Close()
	product, err := w.openProduct(ctx)
	if err != nil {
		return err
	}
	prepared, err := compileAll(ctx, product, w.queries)
	if err != nil {
		return err
	}
	report.Header("Query", "Compiled, ms", "Interpreted, ms", "DuckDB, ms", "DuckDB ÷ compiled")
	var total timing
	var ratios []float64
	var disagreements error
	for i, q := range w.queries {
		if err := checkAnswers(ctx, prepared[i], duck, q.sql); err != nil {
			disagreements = errors.Join(disagreements, fmt.Errorf("%s: %w", q.name, err))
		}
		t, err := timeQuery(ctx, prepared[i], duck, q.sql)
		if err != nil {
			return fmt.Errorf("%s: %w", q.name, err)
		}
		t.print(q.name)
		total, ratios = timing{total.compiled + t.compiled, total.interpreted + t.interpreted, total.duck + t.duck}, append(ratios, t.ratio())
	}
	total.print("Total")
	report.Row("Geometric mean", "", "", "", report.Times(report.GeometricMean(ratios)))
	if disagreements != nil || *chart == "" {
		return disagreements
	}
	return draw(w, ratios, *chart)
}

func compileAll(ctx context.Context, product *rig.Product, queries []query) (prepared []*rig.Query, err error) {
	var plans []*engine.Plan
	for _, q := range queries {
		p, err := product.Prepare(ctx, q.sql)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", q.name, err)
		}
		prepared, plans = append(prepared, p), append(plans, p.Plan)
	}
	return prepared, product.Compile(ctx, plans...)
}

// checkAnswers leaves the order of rows aside, since the queries' own have ties.
func checkAnswers(ctx context.Context, q *rig.Query, duck rig.Duck, sql string) error {
	want, err := duck.Answer(ctx, sql)
	if err != nil {
		return err
	}
	for _, mode := range []engine.Mode{engine.On, engine.Off} {
		got, err := q.Answer(ctx, mode)
		if err != nil {
			return err
		}
		if diff := got.Diff(want, false); diff != "" {
			return fmt.Errorf("with codegen %s, %s", mode, diff)
		}
	}
	return nil
}

// timeQuery has the engines take turns, so that a slow spell of the machine falls on all.
func timeQuery(ctx context.Context, q *rig.Query, duck rig.Duck, sql string) (best timing, err error) {
	if err := duck.Run(ctx, "PREPARE timed AS "+sql); err != nil {
		return best, err
	}
	for i := 0; i < *runs && err == nil; i++ {
		err = errors.Join(
			lower(&best.compiled, func() error { return q.Run(ctx, engine.On, nil) }),
			lower(&best.interpreted, func() error { return q.Run(ctx, engine.Off, nil) }),
			lower(&best.duck, func() error { return duck.Run(ctx, "EXECUTE timed") }))
	}
	return best, err
}

// lower times a run, and keeps the least time.
func lower(least *time.Duration, run func() error) error {
	runtime.GC()
	start := time.Now()
	err := run()
	if elapsed := time.Since(start); *least == 0 || elapsed < *least {
		*least = elapsed
	}
	return err
}
