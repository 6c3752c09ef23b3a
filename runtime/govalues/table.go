package govalues

import (
	"context"

	"github.com/sqlc-gen/sqlc-gen/runtime"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/store"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Table is rows of type T in files or in memory. It holds no open file,
// never changes, and is safe for concurrent use.
type Table[T any] struct {
	fields []vec.Field
	source vec.Table
	size   int
	// trusted means that no column that is declared NotNull can hold a NULL.
	trusted bool
}

// UnknownSize stands for the rows of a table that cannot be counted without reading it.
const UnknownSize = 1 << 20

// External returns a table whose NotNull columns are checked as they are read.
func External[T any](fields []vec.Field, source vec.Table) Table[T] {
	return Table[T]{fields: fields, source: source, size: UnknownSize}
}

// FromRows returns a table that reads rows in place.
func FromRows[T any](fields []vec.Field, rows []T, load Loader[T]) Table[T] {
	return Table[T]{fields, Slice(rows, load), len(rows), true}
}

// Cached returns a columnar copy of rows. If a value cannot be converted, queries over the table fail.
func Cached[T any](fields []vec.Field, rows []T, load Loader[T]) Table[T] {
	t, _ := FromRows(fields, rows, load).Cache(context.Background())
	return t
}

// Cache reads the table once, and returns a columnar copy of it in memory.
func (t Table[T]) Cache(ctx context.Context, options ...runtime.Option) (Table[T], error) {
	all, scan := make([]int, len(t.fields)), &exec.Scan{Outputs: len(t.fields)}
	for i, f := range t.fields {
		all[i], scan.Columns = i, append(scan.Columns, exec.ScanColumn{Index: i, Kind: f.Type.Kind()})
	}
	call := Call{Tables: []vec.Table{t.Source(all...)}, Options: options}
	env := call.env()
	builder := store.NewBuilder(t.fields, env.Budget)
	if err := (&exec.Plan{Root: scan}).Run(ctx, env, builder); err != nil {
		return Table[T]{source: Failing(err)}, err
	}
	rows, err := builder.Finish()
	if err != nil {
		return Table[T]{source: Failing(err)}, err
	}
	return Table[T]{t.fields, rows, rows.Rows(), true}, nil
}

// Size is for generated code, to choose a plan by: the number of rows, or UnknownSize.
func (t Table[T]) Size() int { return t.size }

// Source is for generated code. It returns the table to a plan that relies on the declarations of the given columns.
func (t Table[T]) Source(columns ...int) vec.Table {
	if t.source == nil {
		return Failing(vec.Fault("a table is the zero value, which has not been opened"))
	}
	if t.trusted || t.fields == nil {
		return t.source
	}
	return checkNotNull(t.source, t.fields, columns)
}

// Failing returns a table whose scans fail.
func Failing(err error) vec.Table { return failing{err} }

type failing struct{ err error }

func (f failing) Scan(context.Context, *vec.ScanRequest) (vec.Scanner, error) { return nil, f.err }
