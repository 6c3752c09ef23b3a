package govalues

import (
	"context"
	"errors"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// checkNotNull returns a table that fails on a NULL in those of the columns that are NotNull.
// It reads them even if the plan does not, since the plan of count(x) may be that of count(*).
func checkNotNull(table vec.Table, fields []vec.Field, columns []int) vec.Table {
	checked := slices.DeleteFunc(slices.Clone(columns), func(c int) bool { return !fields[c].NotNull })
	if len(checked) == 0 {
		return table
	}
	return &checkedTable{table, fields, checked}
}

type checkedTable struct {
	table   vec.Table
	fields  []vec.Field
	checked []int
}

func (t *checkedTable) Scan(ctx context.Context, request *vec.ScanRequest) (vec.Scanner, error) {
	wider := *request
	for _, column := range t.checked {
		if !slices.Contains(wider.Columns, column) {
			wider.Columns = append(slices.Clip(wider.Columns), column)
		}
	}
	scanner, err := t.table.Scan(ctx, &wider)
	if err != nil {
		return nil, err
	}
	return checkedScan{scanner, t}, nil
}

type checkedScan struct {
	vec.Scanner
	table *checkedTable
}

func (s checkedScan) NewReader() vec.Reader {
	return &checkedReader{s.Scanner.NewReader(), s.table, make([]vec.Vector, len(s.table.checked))}
}

type checkedReader struct {
	vec.Reader
	*checkedTable
	decoded []vec.Vector
}

func (r *checkedReader) NextBatch() (int, error) {
	n, err := r.Reader.NextBatch()
	for i := 0; i < len(r.checked) && n > 0 && err == nil; i++ {
		field, v := r.fields[r.checked[i]], &r.decoded[i]
		v.Kind = field.Type.Kind()
		if err = r.Reader.Column(r.checked[i], nil, v); err == nil && slices.Contains(v.Nulls, true) {
			err = errors.New("the column " + vec.QuoteName(field.Name) + " is declared NOT NULL, and holds a NULL")
		}
		v.Nulls = nil
	}
	return n, err
}

func (r *checkedReader) Column(column int, rows []int32, out *vec.Vector) error {
	switch i := slices.Index(r.checked, column); {
	case i < 0:
		return r.Reader.Column(column, rows, out)
	case rows == nil:
		out.Data = r.decoded[i].Data
	default:
		out.Gather(&r.decoded[i].Data, rows)
	}
	return nil
}

func (r *checkedReader) Packed(column int) (vec.Packed, bool) {
	if slices.Contains(r.checked, column) {
		return vec.Packed{}, false
	}
	return r.Reader.Packed(column)
}
