package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/sqlc-gen/sqlc-gen/bench/internal/report"
	"github.com/sqlc-gen/sqlc-gen/bench/internal/rig"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
)

func compareMemory(ctx context.Context, w *workload) error {
	theirs, err := duckBytes(ctx, w)
	if err != nil {
		return err
	}
	product, err := w.openProduct(ctx)
	if err != nil {
		return err
	}
	tables, err := product.Answer(ctx, engine.Off, "SHOW TABLES")
	if err != nil {
		return err
	}
	var ours int64
	for _, row := range tables.Rows {
		bytes, err := strconv.ParseInt(row[len(row)-1], 10, 64)
		if err != nil {
			return err
		}
		ours += bytes
	}
	fmt.Printf("The cached tables take %s MB, and DuckDB's in-memory tables %s MB.\n", report.Megabytes(ours), report.Megabytes(theirs))
	return nil
}

func duckBytes(ctx context.Context, w *workload) (bytes int64, err error) {
	duck, err := rig.OpenDuck(*threads)
	if err != nil {
		return 0, err
	}
	defer duck.Close()
	if err := duck.Run(ctx, w.forEachTable("CREATE TABLE $table AS FROM $path;")); err != nil {
		return 0, err
	}
	const query = "SELECT CAST(sum(memory_usage_bytes) AS BIGINT) FROM duckdb_memory() WHERE tag IN ('IN_MEMORY_TABLE', 'BASE_TABLE', 'OVERFLOW_STRINGS')"
	return bytes, duck.QueryRowContext(ctx, query).Scan(&bytes)
}
