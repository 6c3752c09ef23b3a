package sqlcgen

import (
	"context"
	"fmt"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/gotype"
	"github.com/sqlc-gen/sqlc-gen/runtime/store"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Register makes a slice of structs, or of pointers to them, a table, in place of any of that name.
// Queries read the slice where it lies, so it must not change while one runs.
// A field with no SQL type is an error only if a query reads it.
func Register[T any](s *Session, name string, rows []T) error {
	fields, table, err := gotype.Table(rows)
	if err != nil {
		return fmt.Errorf("table %s: %w", vec.QuoteName(name), err)
	}
	const sampleMorsels = 2
	stats := &vec.Stats{Rows: float64(len(rows))}
	sample := store.AnalyzeOptions{Morsels: sampleMorsels, Rows: stats.Rows, Threads: 1}
	if drawn, err := store.Analyze(context.Background(), table, fields, sample); err == nil { // a scan will report what is wrong
		stats = drawn
	}
	s.planner.Attach(name, fields, table, stats)
	return nil
}

// RegisterFile makes a data file, a folder or a glob a table, in place of any of that name.
// The files' names tell their format; to give options or columns, use CREATE TABLE.
func (s *Session) RegisterFile(ctx context.Context, name, path string) error {
	location := &ast.Literal{Kind: ast.String, Text: path}
	return s.QueryTree(&ast.CreateTable{Mode: ast.OrReplace, Name: ast.Ident{Name: name}, Location: location}).Exec(ctx)
}
