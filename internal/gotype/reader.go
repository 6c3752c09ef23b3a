package gotype

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/runtime/govalues"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Reader returns the conversion of a result's rows to T, which is a struct with
// a field for each column, a pointer to one, or the value of the only column.
func Reader[T any](columns []vec.Field) (govalues.Reader[T], error) {
	targets, pointed, err := targetsIn(reflect.TypeFor[T](), columns)
	if err != nil {
		return nil, err
	}
	return func(c *govalues.Converter, b *vec.Batch, rows []T) {
		for i := range rows {
			p := unsafe.Pointer(&rows[i])
			if pointed != nil {
				p = allocate(pointed, p)
			}
			for column, t := range targets {
				t.decode(c, b.Cols[column].Get(i), unsafe.Add(p, t.offset))
			}
		}
	}, nil
}

// target is where in a Go value a column or member goes.
type target struct {
	offset uintptr
	decode decoder
}

// targetsIn returns a target for each column. They lie in t, or else in the struct that it points to.
func targetsIn(t reflect.Type, columns []vec.Field) (_ []target, pointed reflect.Type, _ error) {
	describe := func(name string) string { return fmt.Sprintf("the column %q", name) }
	if row, isPointer := pointee(t); isRecord(row) {
		fields, err := resultFields(row)
		if err != nil {
			return nil, nil, err
		}
		if isPointer {
			pointed = row
		}
		if len(columns) > 1 || columns[0].Type.ID != vec.Struct || len(fields) == 1 && find(fields, columns[0].Name) == 0 {
			targets, err := match(row, fields, columns, describe)
			return targets, pointed, err
		}
	}
	if len(columns) > 1 {
		return nil, nil, fmt.Errorf("the result has %d columns, so its rows need a struct and not %s", len(columns), t)
	}
	bare, err := mapper{results: true, decimal: defaultDecimal}.shapeOf(t)
	if err != nil {
		return nil, nil, err
	}
	decode, err := bare.decoder(columns[0].Type, describe(columns[0].Name))
	return []target{{decode: decode}}, nil, err
}

// knownFields holds the []field of each struct that has taken a result. Finding them is a third of a small query's time.
var knownFields sync.Map

func resultFields(row reflect.Type) ([]field, error) {
	if known, ok := knownFields.Load(row); ok {
		return known.([]field), nil
	}
	fields, err := mapper{results: true, enclosing: []reflect.Type{row}}.fieldsOf(row)
	if err == nil {
		knownFields.Store(row, fields)
	}
	return fields, err
}

func find(fields []field, column string) int {
	return slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.column, column) })
}

// match pairs columns with the fields of a struct by name. Neither may be left over.
func match(t reflect.Type, fields []field, columns []vec.Field, describe func(string) string) (targets []target, _ error) {
	filled := make([]bool, len(fields))
	for _, column := range columns {
		i, what := find(fields, column.Name), describe(column.Name)
		switch {
		case i < 0:
			return nil, fmt.Errorf("%s has no field in %s%s", what, t, diag.Suggest(column.Name, columnsOf(fields)))
		case filled[i]:
			return nil, fmt.Errorf("%s comes twice; rename one with AS", what)
		case fields[i].unusable != nil:
			return nil, fields[i].unusable
		}
		decode, err := fields[i].shape.decoder(column.Type, what)
		if err != nil {
			return nil, fmt.Errorf("%s.%s: %w", t, fields[i].name, err)
		}
		targets, filled[i] = append(targets, target{fields[i].offset, decode}), true
	}
	for i, f := range fields {
		if !filled[i] && f.unusable == nil {
			return nil, fmt.Errorf(`%s.%s needs %s, which is not there; select it, or tag the field db:"-"`, t, f.name, describe(f.column))
		}
	}
	return targets, nil
}

func columnsOf(fields []field) (names []string) {
	for _, f := range fields {
		names = append(names, f.column)
	}
	return names
}
