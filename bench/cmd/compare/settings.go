package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sqlc-gen/sqlc-gen/bench/internal/report"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
)

// compareSettings times compiled queries under two settings in turn.
func compareSettings(ctx context.Context, w *workload, worse, usual string) error {
	product, err := w.openProduct(ctx)
	if err != nil {
		return err
	}
	settings := [2]string{worse, usual}
	row := func(name string, times [2]time.Duration) {
		report.Row(name, report.Millis(times[0]), report.Millis(times[1]), report.Times(float64(times[0])/float64(times[1])))
	}
	report.Header("Query", "`"+settings[0]+"`, ms", "`"+settings[1]+"`, ms", "Ratio")
	var totals [2]time.Duration
	for _, q := range w.queries {
		var best [2]time.Duration
		for i := range 2 * *runs {
			if err := product.Run(ctx, "SET "+settings[i%2]); err != nil {
				return err
			}
			prepared, err := product.Prepare(ctx, q.sql)
			if err != nil {
				return fmt.Errorf("%s: %w", q.name, err)
			}
			run := func() error { return prepared.Run(ctx, engine.On, nil) }
			if err := errors.Join(run(), lower(&best[i%2], run)); err != nil {
				return fmt.Errorf("%s: %w", q.name, err)
			}
		}
		row(q.name, best)
		totals[0], totals[1] = totals[0]+best[0], totals[1]+best[1]
	}
	row("Total", totals)
	return nil
}
