package rig

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	_ "github.com/duckdb/duckdb-go/v2" // registers the driver
)

// Duck is an in-memory DuckDB database.
type Duck struct{ *sql.DB }

// OpenDuck starts an empty database that uses the given number of threads.
func OpenDuck(threads int) (Duck, error) {
	db, err := sql.Open("duckdb", fmt.Sprintf("?threads=%d&autoinstall_known_extensions=false", threads))
	if err != nil {
		return Duck{}, err
	}
	db.SetMaxOpenConns(1) // settings belong to a connection
	_, err = db.Exec("SET TimeZone = 'UTC'")
	return Duck{db}, err
}

// Run runs statements and discards what they give.
func (d Duck) Run(ctx context.Context, statements string) error {
	_, err := d.ExecContext(ctx, statements)
	return err
}

// Answer runs a query.
func (d Duck) Answer(ctx context.Context, query string) (answer Answer, err error) {
	rows, err := d.QueryContext(ctx, "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (\n"+strings.TrimRight(query, "; \n")+"\n)")
	if err != nil {
		return answer, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return answer, err
	}
	cells, targets := make([]sql.NullString, len(names)), make([]any, len(names))
	for i := range cells {
		targets[i] = &cells[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return answer, err
		}
		row := make([]string, len(cells))
		for i, cell := range cells {
			if row[i] = cell.String; !cell.Valid {
				row[i] = Null
			}
		}
		answer.Rows = append(answer.Rows, row)
	}
	return answer, rows.Err()
}

// Unoptimized is Answer with DuckDB's optimizer off, which is slower and less often wrong.
func (d Duck) Unoptimized(ctx context.Context, query string) (Answer, error) {
	if err := d.Run(ctx, "PRAGMA disable_optimizer"); err != nil {
		return Answer{}, err
	}
	answer, err := d.Answer(ctx, query)
	return answer, errors.Join(err, d.Run(context.WithoutCancel(ctx), "PRAGMA enable_optimizer"))
}

// Quote spells text as a SQL literal.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
