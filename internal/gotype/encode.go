package gotype

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/sqlc-gen/sqlc-gen/runtime"
	"github.com/sqlc-gen/sqlc-gen/runtime/govalues"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Value returns the SQL type and value of x. The type of nil is vec.Null.
func Value(x any) (vec.Type, vec.Value, error) {
	if x == nil {
		return vec.Type{}, vec.NullValue, nil
	}
	v := reflect.ValueOf(x)
	s, err := mapper{decimal: defaultDecimal}.shapeOf(v.Type())
	if err == nil && s.innermost().sql.ID == vec.Decimal {
		s, err = mapper{decimal: decimalFor(v)}.shapeOf(v.Type())
	}
	if err != nil {
		return vec.Type{}, vec.NullValue, err
	}
	held := reflect.New(s.Type)
	held.Elem().Set(v)
	var c govalues.Converter
	value := s.encoder()(&c, held.UnsafePointer())
	return s.sql, value, c.Err()
}

// decimalFor returns a type that holds exactly the decimals in v, which has no tag to say.
func decimalFor(v reflect.Value) vec.Type {
	digits, scale := 1, 0
	var visit func(reflect.Value)
	visit = func(v reflect.Value) {
		switch id, isScalar := scalarOf(v.Type()); {
		case id == vec.Decimal:
			d := v.Convert(reflect.TypeFor[runtime.Decimal]()).Interface().(runtime.Decimal)
			for scale = max(scale, d.Scale()); digits+d.Scale() < vec.MaxDecimalDigits; digits++ {
				if _, fits := d.Unscaled(digits+d.Scale(), d.Scale()); fits {
					break
				}
			}
		case isScalar:
		case isSQLNull(v.Type()):
			visit(v.Field(0))
		case v.Kind() == reflect.Pointer && !v.IsNil():
			visit(v.Elem())
		case v.Kind() == reflect.Slice, v.Kind() == reflect.Map:
			for _, element := range v.Seq2() {
				visit(element)
			}
		}
	}
	visit(v)
	return vec.DecimalOf(min(digits+scale, vec.MaxDecimalDigits), scale)
}

// encoder returns the SQL value of the Go value at p.
type encoder func(c *govalues.Converter, p unsafe.Pointer) vec.Value

// appender appends the Go value at p to a nested value.
type appender func(c *govalues.Converter, b []byte, p unsafe.Pointer) []byte

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32
}

func encodeAs[T any](convert func(T) vec.Value) encoder {
	return func(_ *govalues.Converter, p unsafe.Pointer) vec.Value { return convert(*(*T)(p)) }
}

func encodeInt[T integer](_ *govalues.Converter, p unsafe.Pointer) vec.Value {
	return vec.IntValue(int64(*(*T)(p)))
}

var encoders = map[vec.ID]encoder{
	vec.TinyInt: encodeInt[int8], vec.SmallInt: encodeInt[int16], vec.Integer: encodeInt[int32], vec.BigInt: encodeInt[int64],
	vec.UTinyInt: encodeInt[uint8], vec.USmallInt: encodeInt[uint16], vec.UInteger: encodeInt[uint32],
	vec.Date: encodeInt[int32], vec.Time: encodeInt[int64],
	vec.Boolean:     encodeAs(vec.BoolValue),
	vec.Double:      encodeAs(vec.FloatValue),
	vec.Varchar:     encodeAs(vec.TextValue),
	vec.Interval:    encodeAs(vec.PeriodValue),
	vec.Float:       encodeAs(func(x float32) vec.Value { return vec.FloatValue(float64(x)) }),
	vec.UBigInt:     encodeAs(func(x uint64) vec.Value { return vec.WideValue(vec.Int128{Lo: x}) }),
	vec.UUID:        encodeAs(func(id [16]byte) vec.Value { return vec.WideValue(govalues.UUID(id)) }),
	vec.TimestampTZ: encodeAs(func(t time.Time) vec.Value { return vec.IntValue(govalues.Micros(t)) }),
	vec.Blob:        func(c *govalues.Converter, p unsafe.Pointer) vec.Value { return vec.TextValue(c.Blob(*(*[]byte)(p))) },
}

func (s *shape) encoder() encoder {
	switch {
	case s.nullable():
		find, encode := s.finder(), s.elem.encoder()
		return func(c *govalues.Converter, p unsafe.Pointer) vec.Value {
			if p = find(p); p == nil {
				return vec.NullValue
			}
			return encode(c, p)
		}
	case s.sql.IsNested():
		contents := s.contents()
		return func(c *govalues.Converter, p unsafe.Pointer) vec.Value {
			return vec.TextValue(c.Nested(contents(c, c.Scratch(), p)))
		}
	case s.sql.ID == vec.Decimal:
		precision, scale := int(s.sql.Precision), int(s.sql.Scale)
		return func(c *govalues.Converter, p unsafe.Pointer) vec.Value {
			if precision <= vec.ShortDecimalDigits {
				return vec.IntValue(c.Decimal(*(*runtime.Decimal)(p), precision, scale))
			}
			return vec.WideValue(c.WideDecimal(*(*runtime.Decimal)(p), precision, scale))
		}
	}
	return encoders[s.sql.ID]
}

// finder returns a function from a nullable value to what it holds, which is nil for NULL.
func (s *shape) finder() func(unsafe.Pointer) unsafe.Pointer {
	if s.form == pointerForm {
		return func(p unsafe.Pointer) unsafe.Pointer { return *(*unsafe.Pointer)(p) }
	}
	valid := s.Field(1).Offset
	return func(p unsafe.Pointer) unsafe.Pointer {
		if *(*bool)(unsafe.Add(p, valid)) {
			return p
		}
		return nil
	}
}

// element appends a value as one element of another.
func (s *shape) element() appender {
	switch {
	case s.nullable():
		find, element := s.finder(), s.elem.element()
		return func(c *govalues.Converter, b []byte, p unsafe.Pointer) []byte {
			if p = find(p); p == nil {
				return vec.AppendNull(b)
			}
			return element(c, b, p)
		}
	case s.sql.IsNested():
		contents := s.contents()
		return func(c *govalues.Converter, b []byte, p unsafe.Pointer) []byte {
			return vec.CloseNested(contents(c, vec.OpenNested(b), p))
		}
	}
	encode := s.encoder()
	return func(c *govalues.Converter, b []byte, p unsafe.Pointer) []byte {
		return vec.AppendElement(b, s.sql, encode(c, p))
	}
}

// contents appends the elements of a slice, map or struct.
func (s *shape) contents() appender {
	switch s.form {
	case sliceForm:
		element, size := s.elem.element(), s.elem.Size()
		return func(c *govalues.Converter, b []byte, p unsafe.Pointer) []byte {
			slice := *(*[]byte)(p) // for its address and length
			for i := range uintptr(len(slice)) {
				b = element(c, b, unsafe.Add(unsafe.Pointer(unsafe.SliceData(slice)), i*size))
			}
			return b
		}
	case mapForm:
		return s.entries()
	}
	members := make([]appender, len(s.fields))
	for i, f := range s.fields {
		members[i] = f.shape.element()
	}
	return func(c *govalues.Converter, b []byte, p unsafe.Pointer) []byte {
		for i, member := range members {
			b = member(c, b, unsafe.Add(p, s.fields[i].offset))
		}
		return b
	}
}

func (s *shape) entries() appender {
	appendKey, appendValue := s.key.element(), s.elem.element()
	return func(c *govalues.Converter, b []byte, p unsafe.Pointer) []byte {
		start, key, value := len(b), reflect.New(s.key.Type), reflect.New(s.elem.Type)
		for entry := reflect.NewAt(s.Type, p).Elem().MapRange(); entry.Next(); {
			key.Elem().SetIterKey(entry)
			value.Elem().SetIterValue(entry)
			b = appendKey(c, vec.OpenNested(b), key.UnsafePointer())
			b = vec.CloseNested(appendValue(c, b, value.UnsafePointer()))
		}
		govalues.SortEntries(b[start:])
		return b
	}
}
