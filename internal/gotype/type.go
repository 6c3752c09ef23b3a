// Package gotype gives Go types their SQL meaning at run time, by the rules that
// package codegen/gopkg applies to source. Reflection works out each layout once;
// rows are then read and written through offsets, and only maps and allocation need it again.
package gotype

import (
	"database/sql"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"time"

	"github.com/sqlc-gen/sqlc-gen/runtime"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// shape pairs a Go type with the SQL type whose values it holds.
type shape struct {
	reflect.Type
	sql  vec.Type
	form form
	// elem is what a pointer, sql.Null, slice or map holds, and key is a map's key.
	elem, key *shape
	fields    []field
}

// form is what a Go type is made of, whatever its name.
type form uint8

const (
	scalarForm form = iota
	pointerForm
	nullForm // one of the sql.Null types
	sliceForm
	mapForm
	structForm
	anyForm // only in results
)

func (s *shape) nullable() bool { return s.form == pointerForm || s.form == nullForm }

func (s *shape) innermost() *shape {
	for s.elem != nil {
		s = s.elem
	}
	return s
}

var (
	basicTypes = map[reflect.Kind]vec.ID{
		reflect.Bool: vec.Boolean, reflect.String: vec.Varchar, reflect.Float32: vec.Float, reflect.Float64: vec.Double,
		reflect.Int8: vec.TinyInt, reflect.Int16: vec.SmallInt, reflect.Int32: vec.Integer, reflect.Int64: vec.BigInt,
		reflect.Uint8: vec.UTinyInt, reflect.Uint16: vec.USmallInt, reflect.Uint32: vec.UInteger, reflect.Uint64: vec.UBigInt,
		reflect.Int: vec.Integer + bits.UintSize/64, reflect.Uint: vec.UInteger + bits.UintSize/64, // the next wider on 64 bits
	}
	exactTypes = map[reflect.Type]vec.ID{reflect.TypeFor[runtime.Date](): vec.Date, reflect.TypeFor[runtime.TimeOfDay](): vec.Time}
	// compositeTypes also stand for the types that are defined as them.
	compositeTypes = map[reflect.Type]vec.ID{
		reflect.TypeFor[[]byte](): vec.Blob, reflect.TypeFor[[16]byte](): vec.UUID, reflect.TypeFor[time.Time](): vec.TimestampTZ,
		reflect.TypeFor[runtime.Decimal](): vec.Decimal, reflect.TypeFor[runtime.Interval](): vec.Interval,
	}
	// defaultDecimal is what DECIMAL means without a precision.
	defaultDecimal = vec.DecimalOf(vec.ShortDecimalDigits, 3)
)

func scalarOf(t reflect.Type) (vec.ID, bool) {
	if id, ok := exactTypes[t]; ok {
		return id, true
	}
	if id, ok := basicTypes[t.Kind()]; ok {
		return id, true
	}
	for known, id := range compositeTypes {
		if t.Kind() == known.Kind() && t.ConvertibleTo(known) {
			return id, true
		}
	}
	return vec.Null, false
}

func isSQLNull(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 2 && t.Field(1).Name == "Valid" &&
		t.PkgPath() == reflect.TypeFor[sql.NullBool]().PkgPath()
}

// isRecord reports whether t is a struct whose fields are values of their own.
func isRecord(t reflect.Type) bool {
	_, isScalar := scalarOf(t)
	return t.Kind() == reflect.Struct && !isScalar && !isSQLNull(t)
}

// mapper finds the shapes of Go types.
type mapper struct {
	// decimal is the type of any runtime.Decimal on the way.
	decimal vec.Type
	// results allows the type any, which takes its SQL type from a query.
	results   bool
	enclosing []reflect.Type
}

func (m mapper) shapeOf(t reflect.Type) (*shape, error) {
	if slices.Contains(m.enclosing, t) {
		return nil, fmt.Errorf("%s contains itself", t)
	}
	m.enclosing = append(slices.Clip(m.enclosing), t)
	switch id, isScalar := scalarOf(t); {
	case id == vec.Decimal:
		return &shape{Type: t, sql: m.decimal}, nil
	case isScalar:
		return &shape{Type: t, sql: id.Type()}, nil
	case isSQLNull(t):
		return m.nullable(t, nullForm, t.Field(0).Type)
	case t.Kind() == reflect.Pointer:
		return m.nullable(t, pointerForm, t.Elem())
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Map:
		return m.collection(t)
	case t.Kind() == reflect.Struct:
		return m.record(t)
	case m.results && t.Kind() == reflect.Interface && t.NumMethod() == 0:
		return &shape{Type: t, form: anyForm}, nil
	}
	return nil, unmapped(t)
}

func unmapped(t reflect.Type) error { return fmt.Errorf("%s has no SQL type", t) }

func (m mapper) nullable(t reflect.Type, f form, of reflect.Type) (*shape, error) {
	elem, err := m.shapeOf(of)
	if err != nil {
		return nil, err
	}
	if elem.nullable() {
		return nil, unmapped(t)
	}
	return &shape{Type: t, sql: elem.sql, form: f, elem: elem}, nil
}

func (m mapper) collection(t reflect.Type) (*shape, error) {
	elem, err := m.shapeOf(t.Elem())
	if err != nil {
		return nil, err
	}
	if t.Kind() == reflect.Slice {
		return &shape{Type: t, sql: vec.ListOf(elem.sql), form: sliceForm, elem: elem}, nil
	}
	key, err := m.shapeOf(t.Key())
	if err != nil {
		return nil, err
	}
	if key.nullable() || key.form == anyForm {
		return nil, unmapped(t)
	}
	return &shape{Type: t, sql: vec.MapOf(key.sql, elem.sql), form: mapForm, key: key, elem: elem}, nil
}

func (m mapper) record(t reflect.Type) (*shape, error) {
	fields, err := m.fieldsOf(t)
	if err != nil {
		return nil, err
	}
	members := make([]vec.Field, len(fields))
	for i, f := range fields {
		if f.unusable != nil {
			return nil, f.unusable
		}
		members[i] = vec.Field{Name: f.column, Type: f.shape.sql}
	}
	return &shape{Type: t, sql: vec.StructOf(members...), form: structForm, fields: fields}, nil
}
