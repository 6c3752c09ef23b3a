package sqlcgen

import (
	"context"
	"database/sql"
	"errors"
	"iter"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/internal/gotype"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/govalues"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Collect runs a query and returns all its rows.
//
// T is a struct with a field for each column and no others, or a pointer to one; or the
// type of the only column; or Row. Any integer type takes any integer that fits, and a float
// takes any number. NULL needs a pointer, an sql.Null type or any.
func Collect[T any](ctx context.Context, q Query) ([]T, error) {
	var chunks [][]T
	err := receive(ctx, q, func(rows []T) error {
		chunks = append(chunks, rows)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return slices.Concat(chunks...), nil
}

// One is Collect for a query that gives exactly one row. For none it returns sql.ErrNoRows, and for more ErrManyRows.
func One[T any](ctx context.Context, q Query) (only T, err error) {
	var first []T
	err = receive(ctx, q, func(rows []T) error {
		if first = append(first, rows...); len(first) > 1 {
			return ErrManyRows
		}
		return nil
	})
	switch {
	case errors.Is(err, ErrManyRows):
		return only, ErrManyRows
	case err != nil:
		return only, err
	case first == nil:
		return only, sql.ErrNoRows
	}
	return first[0], nil
}

// errAbandoned stops a query whose loop has ended.
var errAbandoned = errors.New("the rows are no longer wanted")

// Stream is Collect a row at a time, with any error coming last. The rows stay valid. Once the
// loop has ended, by break too, the query's goroutines have stopped and its files are closed.
func Stream[T any](ctx context.Context, q Query) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		deliver := func(rows []T) error {
			for _, row := range rows {
				if !yield(row, nil) {
					return errAbandoned
				}
			}
			return nil
		}
		err := govalues.Aside(ctx, deliver, func(ctx context.Context, send func([]T) error) error { return receive(ctx, q, send) })
		if err != nil && !errors.Is(err, errAbandoned) {
			var none T
			yield(none, err)
		}
	}
}

// Row is a row of any shape.
//
// A value is nil for NULL, or else a bool, int64, uint64 (UBIGINT), float64, string, []byte, time.Time,
// [16]byte, one of package runtime's types, []any (list), map[string]any (struct) or map[any]any (map).
// A HUGEINT that outgrows int64 is a runtime.Decimal. A field of type any takes the same values.
type Row struct {
	// Columns is shared by all the rows of a result.
	Columns []Column
	Values  []any
}

// receive runs a query, and gives its rows to a function in order. A query that is
// planned again, because a file has outgrown its inferred schema, has given none yet.
func receive[T any](ctx context.Context, q Query, to func([]T) error) error {
	return q.run(ctx, func(_ context.Context, fields []vec.Field) (files.Output, error) {
		read, err := readerOf[T](fields)
		return program.Output(govalues.Forward(read, to), func() error { return nil }), err
	})
}

func readerOf[T any](fields []vec.Field) (govalues.Reader[T], error) {
	if _, isRow := any((*T)(nil)).(*Row); !isRow {
		return gotype.Reader[T](fields)
	}
	columns, values := describe(fields), gotype.Boxes(fields)
	return func(_ *govalues.Converter, b *vec.Batch, rows []T) {
		for i := range rows {
			*any(&rows[i]).(*Row) = Row{columns, values(b, i)}
		}
	}, nil
}
