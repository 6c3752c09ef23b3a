package gotype

import (
	"fmt"
	"math"
	"reflect"
	"time"
	"unsafe"

	"github.com/sqlc-gen/sqlc-gen/runtime"
	"github.com/sqlc-gen/sqlc-gen/runtime/govalues"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// decoder stores a SQL value in the zero Go value at p. It may keep the value's text.
type decoder func(c *govalues.Converter, v vec.Value, p unsafe.Pointer)

// decoder returns the conversion from values of a SQL type. What names them in errors.
func (s *shape) decoder(from vec.Type, what string) (decoder, error) {
	if s.form == anyForm {
		box := boxer(from)
		return func(_ *govalues.Converter, v vec.Value, p unsafe.Pointer) { *(*any)(p) = box(v) }, nil
	}
	decode, err := s.presentDecoder(from, what)
	nullable := s.nullable()
	return func(c *govalues.Converter, v vec.Value, p unsafe.Pointer) {
		if !v.Null {
			decode(c, v, p)
		} else if !nullable {
			c.Fail(fmt.Sprintf("%s is NULL, which %s cannot hold; use a pointer or an sql.Null type", what, s.Type))
		}
	}, err
}

// presentDecoder is decoder for values that are not NULL.
func (s *shape) presentDecoder(from vec.Type, what string) (decoder, error) {
	switch {
	case from.ID == vec.Null:
		return nil, nil
	case s.nullable():
		return s.nullableDecoder(from, what)
	case s.form == sliceForm && from.ID == vec.List:
		return s.sliceDecoder(from, what)
	case s.form == mapForm && from.ID == vec.Map:
		return s.mapDecoder(from, what)
	case s.form == structForm && from.ID == vec.Struct:
		return s.structDecoder(from, what)
	case s.form == scalarForm:
		if decode := s.scalarDecoder(from, what); decode != nil {
			return decode, nil
		}
	}
	return nil, fmt.Errorf("%s has the type %s, which %s cannot hold; change the Go type, or cast in the query", what, from, s.Type)
}

func (s *shape) nullableDecoder(from vec.Type, what string) (decoder, error) {
	decode, err := s.elem.decoder(from, what)
	if s.form == pointerForm {
		return func(c *govalues.Converter, v vec.Value, p unsafe.Pointer) { decode(c, v, allocate(s.elem.Type, p)) }, err
	}
	valid := s.Field(1).Offset
	return func(c *govalues.Converter, v vec.Value, p unsafe.Pointer) {
		decode(c, v, p)
		*(*bool)(unsafe.Add(p, valid)) = true
	}, err
}

// allocate makes the pointer at p point to a new t, and returns it.
func allocate(t reflect.Type, p unsafe.Pointer) unsafe.Pointer {
	fresh := reflect.New(t).UnsafePointer()
	*(*unsafe.Pointer)(p) = fresh
	return fresh
}

func (s *shape) sliceDecoder(from vec.Type, what string) (decoder, error) {
	decode, err := s.elem.decoder(from.Elem(), "an element of "+what)
	size := s.elem.Size()
	return func(c *govalues.Converter, v vec.Value, p unsafe.Pointer) {
		n := 0
		for range vec.Elements(v.Str) {
			n++
		}
		slice, offset := reflect.MakeSlice(s.Type, n, n), uintptr(0)
		for e := range vec.Elements(v.Str) {
			decode(c, e.Value(), unsafe.Add(slice.UnsafePointer(), offset))
			offset += size
		}
		reflect.NewAt(s.Type, p).Elem().Set(slice)
	}, err
}

func (s *shape) mapDecoder(from vec.Type, what string) (decoder, error) {
	decodeKey, err := s.key.decoder(from.Fields[0].Type, "a key of "+what)
	if err != nil {
		return nil, err
	}
	decodeValue, err := s.elem.decoder(from.Fields[1].Type, "a value of "+what)
	return func(c *govalues.Converter, v vec.Value, p unsafe.Pointer) {
		entries := reflect.MakeMap(s.Type)
		for e := range vec.Elements(v.Str) {
			k, x := govalues.Entry(e)
			key, value := reflect.New(s.key.Type), reflect.New(s.elem.Type)
			decodeKey(c, k.Value(), key.UnsafePointer())
			decodeValue(c, x.Value(), value.UnsafePointer())
			entries.SetMapIndex(key.Elem(), value.Elem())
		}
		reflect.NewAt(s.Type, p).Elem().Set(entries)
	}, err
}

func (s *shape) structDecoder(from vec.Type, what string) (decoder, error) {
	targets, err := match(s.Type, s.fields, from.Fields, func(name string) string { return fmt.Sprintf("the member %q of %s", name, what) })
	return func(c *govalues.Converter, v vec.Value, p unsafe.Pointer) {
		rest := v.Str
		for _, t := range targets {
			var member vec.Element
			member, rest = vec.NextElement(rest)
			t.decode(c, member.Value(), unsafe.Add(p, t.offset))
		}
	}, err
}

func decodeAs[T any](convert func(vec.Value) T) decoder {
	return func(_ *govalues.Converter, v vec.Value, p unsafe.Pointer) { *(*T)(p) = convert(v) }
}

// scalarDecoder returns nil if the shape cannot hold values of the type.
func (s *shape) scalarDecoder(from vec.Type, what string) decoder {
	switch to := s.sql; {
	case to.IsInteger() && from.IsInteger():
		return s.integerDecoder(from, what)
	case to.ID == vec.Double && from.IsNumeric():
		return decodeAs(floatOf(from))
	case to.ID == vec.Float && from.IsNumeric():
		wide := floatOf(from)
		return decodeAs(func(v vec.Value) float32 { return float32(wide(v)) })
	case to.ID == vec.Decimal && (from.ID == vec.Decimal || from.IsInteger()):
		return decodeAs(decimalOf(from))
	case to.ID == vec.TimestampTZ && from.ID == vec.Date:
		return decodeAs(func(v vec.Value) time.Time { return dateOf(v).Time() })
	case to.ID == vec.TimestampTZ && from.ID == vec.Timestamp, to.ID == vec.Blob && from.ID == vec.Varchar, to.ID == from.ID:
		return scalars[to.ID].decode
	}
	return nil
}

func (s *shape) integerDecoder(from vec.Type, what string) decoder {
	lo, hi := s.sql.Range()
	least, most := vec.Widen(lo), vec.Widen(hi)
	if s.sql.ID == vec.UBigInt {
		least, most = vec.Int128{}, vec.Int128{Lo: math.MaxUint64}
	}
	widen, size := wideOf(from), s.Size()
	return func(c *govalues.Converter, v vec.Value, p unsafe.Pointer) {
		switch x := widen(v); {
		case x.Less(least) || most.Less(x):
			c.Fail(fmt.Sprintf("overflow: %s is %s, which %s cannot hold", what, spell.Append(nil, from, v), s.Type))
		case size == 8:
			*(*uint64)(p) = x.Lo
		case size == 4:
			*(*uint32)(p) = uint32(x.Lo)
		case size == 2:
			*(*uint16)(p) = uint16(x.Lo)
		default:
			*(*uint8)(p) = uint8(x.Lo)
		}
	}
}

func wideOf(t vec.Type) func(vec.Value) vec.Int128 {
	if t.Kind() == vec.WideKind {
		return vec.Value.Wide
	}
	return func(v vec.Value) vec.Int128 { return vec.Widen(v.Int) }
}

func decimalOf(t vec.Type) func(vec.Value) runtime.Decimal {
	widen := wideOf(t)
	return func(v vec.Value) runtime.Decimal { return runtime.NewWideDecimal(widen(v), int(t.Scale)) }
}

func floatOf(t vec.Type) func(vec.Value) float64 {
	switch {
	case t.Kind() == vec.FloatKind:
		return vec.Value.Float
	case t.Kind() == vec.IntKind && t.Scale == 0:
		return func(v vec.Value) float64 { return float64(v.Int) }
	}
	exact := decimalOf(t)
	return func(v vec.Value) float64 { return exact(v).Float64() }
}

func dateOf(v vec.Value) runtime.Date { return runtime.Date(v.Int) }
func timeOf(v vec.Value) time.Time    { return time.UnixMicro(v.Int).UTC() }

// scalar converts values of a SQL type to the Go type that stands for it.
type scalar struct {
	decode decoder
	box    func(vec.Value) any
}

func scalarAs[T any](convert func(vec.Value) T) scalar {
	return scalar{decodeAs(convert), func(v vec.Value) any { return convert(v) }}
}

var scalars = map[vec.ID]scalar{
	vec.Boolean: scalarAs(vec.Value.Bool), vec.Float: scalarAs(vec.Value.Float), vec.Double: scalarAs(vec.Value.Float),
	vec.Date: scalarAs(dateOf), vec.Timestamp: scalarAs(timeOf), vec.TimestampTZ: scalarAs(timeOf),
	vec.UBigInt:  scalarAs(func(v vec.Value) uint64 { return v.Wide().Lo }),
	vec.Varchar:  scalarAs(func(v vec.Value) string { return v.Str }),
	vec.Blob:     scalarAs(func(v vec.Value) []byte { return []byte(v.Str) }),
	vec.UUID:     scalarAs(func(v vec.Value) [16]byte { return govalues.UUIDBytes(v.Wide()) }),
	vec.Time:     scalarAs(func(v vec.Value) runtime.TimeOfDay { return runtime.TimeOfDay(v.Int) }),
	vec.Interval: scalarAs(func(v vec.Value) runtime.Interval { return runtime.Interval(v.Period()) }),
}
