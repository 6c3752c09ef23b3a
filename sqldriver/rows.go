package sqldriver

import (
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"
	"io"
	"iter"
	"reflect"
	"strings"
	"time"

	"github.com/google/uuid"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/runtime"
)

type rows struct {
	columns []sqlcgen.Column
	// first is the row that start has read, until Next gives it.
	first []any
	next  func() (sqlcgen.Row, error, bool)
	stop  func()
}

// start runs a query as far as its first row. That brings early errors to the caller,
// and has the columns right even if reading a file has widened their inferred types.
func start(ctx context.Context, q sqlcgen.Query) (driver.Rows, error) {
	planned, err := q.Columns(ctx)
	if err != nil {
		return nil, err
	}
	r := &rows{columns: planned}
	r.next, r.stop = iter.Pull2(sqlcgen.Stream[sqlcgen.Row](ctx, q))
	first, err, ok := r.next()
	if err != nil {
		r.stop()
		return nil, err
	}
	if ok {
		r.columns, r.first = first.Columns, first.Values
	}
	return r, nil
}

func (r *rows) Close() error {
	r.stop()
	return nil
}

func (r *rows) Next(into []driver.Value) error {
	values := r.first
	if r.first = nil; values == nil {
		row, err, ok := r.next()
		if err != nil || !ok {
			return cmp.Or(err, io.EOF)
		}
		values = row.Values
	}
	for i, v := range values {
		into[i] = scannable(v)
	}
	return nil
}

// scannable gives a value a type that database/sql and its Scanners know. Nested values stay as they are.
func scannable(value any) driver.Value {
	switch v := value.(type) {
	case runtime.Date:
		return v.Time()
	case runtime.Decimal, runtime.TimeOfDay, runtime.Interval:
		return fmt.Sprint(v)
	case [16]byte:
		return uuid.UUID(v).String()
	}
	return value
}

func (r *rows) Columns() []string {
	names := make([]string, len(r.columns))
	for i, c := range r.columns {
		names[i] = c.Name
	}
	return names
}

func (r *rows) ColumnTypeNullable(i int) (nullable, ok bool) { return r.columns[i].Nullable, true }

// ColumnTypeDatabaseTypeName leaves out what is in brackets, as database/sql asks.
func (r *rows) ColumnTypeDatabaseTypeName(i int) string {
	if strings.HasSuffix(r.columns[i].Type, "[]") {
		return "LIST"
	}
	family, _, _ := strings.Cut(r.columns[i].Type, "(")
	return family
}

func (r *rows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	_, err := fmt.Sscanf(r.columns[i].Type+"\n", "DECIMAL(%d,%d)\n", &precision, &scale)
	return precision, scale, err == nil
}

// ColumnTypeScanType is a pointer for a column that may hold NULL, so that every value can be scanned into it.
func (r *rows) ColumnTypeScanType(i int) reflect.Type {
	t := scanType(r.ColumnTypeDatabaseTypeName(i))
	if r.columns[i].Nullable && t.Kind() != reflect.Interface {
		return reflect.PointerTo(t)
	}
	return t
}

func scanType(family string) reflect.Type {
	switch family {
	case "BOOLEAN":
		return reflect.TypeFor[bool]()
	case "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT", "UTINYINT", "USMALLINT", "UINTEGER":
		return reflect.TypeFor[int64]()
	case "UBIGINT":
		return reflect.TypeFor[uint64]()
	case "FLOAT", "DOUBLE":
		return reflect.TypeFor[float64]()
	case "VARCHAR", "DECIMAL", "TIME", "INTERVAL", "UUID":
		return reflect.TypeFor[string]()
	case "BLOB":
		return reflect.TypeFor[[]byte]()
	case "DATE", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE":
		return reflect.TypeFor[time.Time]()
	}
	return reflect.TypeFor[any]()
}
