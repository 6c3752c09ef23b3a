package vec

import (
	"encoding/binary"
	"iter"
	"strings"
	"unsafe"
)

// A list, struct or map is held as a string: its elements, members or entries
// one after another, each a tag and a payload. A map's entry is a struct of key
// and value. The bytes compare as the values do, so sorting, grouping, joining
// and spilling treat nested values as text and need no code of their own.
const (
	tagEnd = iota // closes text and nested elements
	tagInt
	tagFloat
	tagWide
	tagPeriod
	tagText
	tagNested
	tagNull

	textEscape = 1 // stands before a byte 0 or 1 in text, which is then one higher
)

// Element is one encoded element of a nested value.
type Element string

// NullElement is the encoding of NULL.
const NullElement Element = "\x07"

// AppendNull appends a NULL element.
func AppendNull(b []byte) []byte { return append(b, tagNull) }

// AppendInt appends an element of IntKind.
func AppendInt(b []byte, x int64) []byte { return appendOrdered(append(b, tagInt), x) }

// AppendFloat appends an element of FloatKind.
func AppendFloat(b []byte, x float64) []byte { return appendOrdered(append(b, tagFloat), FloatKey(x)) }

// AppendWide appends an element of WideKind.
func AppendWide(b []byte, x Int128) []byte {
	return binary.BigEndian.AppendUint64(appendOrdered(append(b, tagWide), x.Hi), x.Lo)
}

// AppendPeriod appends an INTERVAL element.
func AppendPeriod(b []byte, p Period) []byte {
	b = appendOrdered(append(b, tagPeriod), int64(p.Months)<<32|int64(uint32(p.Days)^1<<31))
	return appendOrdered(b, p.Micros)
}

// AppendText appends a VARCHAR or BLOB element.
func AppendText(b []byte, s string) []byte {
	b = append(b, tagText)
	start := 0
	for i := range len(s) {
		if s[i] <= textEscape {
			b = append(append(b, s[start:i]...), textEscape, s[i]+1)
			start = i + 1
		}
	}
	return append(append(b, s[start:]...), tagEnd)
}

// OpenNested starts an element that is a list, struct or map. Its own elements follow, then CloseNested.
func OpenNested(b []byte) []byte { return append(b, tagNested) }

// CloseNested ends what OpenNested started.
func CloseNested(b []byte) []byte { return append(b, tagEnd) }

// AppendNested appends a whole list, struct or map as an element.
func AppendNested(b []byte, value string) []byte { return CloseNested(append(OpenNested(b), value...)) }

// AppendElement appends v, which has type t, as an element.
func AppendElement(b []byte, t Type, v Value) []byte {
	switch kind := t.Kind(); {
	case v.Null:
		return AppendNull(b)
	case t.IsNested():
		return AppendNested(b, v.Str)
	case kind == TextKind:
		return AppendText(b, v.Str)
	case kind == FloatKind:
		return AppendFloat(b, v.Float())
	case kind == WideKind:
		return AppendWide(b, v.Wide())
	case kind == IntervalKind:
		return AppendPeriod(b, v.Period())
	}
	return AppendInt(b, v.Int)
}

// AppendExact is AppendElement for a list that is only stored, never compared: it keeps the sign of a zero.
func AppendExact(b []byte, t Type, v Value) []byte {
	if !v.Null && t.Kind() == FloatKind {
		return AppendInt(b, v.Int)
	}
	return AppendElement(b, t, v)
}

func appendOrdered(b []byte, x int64) []byte {
	return binary.BigEndian.AppendUint64(b, uint64(x)^1<<63)
}

// NextElement splits the first element off a nested value that is not empty.
func NextElement(value string) (first Element, rest string) {
	at := 9
	if value[0] > tagFloat {
		at = elementLength(value)
	}
	return Element(value[:at]), value[at:]
}

func elementLength(value string) (at int) {
	for depth := 0; at == 0 || depth > 0; at++ {
		switch value[at] {
		case tagInt, tagFloat:
			at += 8
		case tagWide, tagPeriod:
			at += 16
		case tagText:
			at += strings.IndexByte(value[at:], tagEnd)
		case tagNested:
			depth++
		case tagEnd:
			depth--
		}
	}
	return at
}

// Elements gives each element of a nested value.
func Elements(value string) iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for rest := value; rest != ""; {
			var e Element
			if e, rest = NextElement(rest); !yield(e) {
				return
			}
		}
	}
}

// IsNull reports whether the element is NULL.
func (e Element) IsNull() bool { return e[0] == tagNull }

// Int returns an element of IntKind.
func (e Element) Int() int64 { return e.ordered(1) }

// Float returns an element of FloatKind.
func (e Element) Float() float64 { return FloatOfKey(e.ordered(1)) }

// Wide returns an element of WideKind.
func (e Element) Wide() Int128 { return Int128{Hi: e.ordered(1), Lo: uint64(e.ordered(9)) ^ 1<<63} }

// Period returns an INTERVAL element.
func (e Element) Period() Period {
	calendar := e.ordered(1)
	return Period{Months: int32(calendar >> 32), Days: int32(uint32(calendar) ^ 1<<31), Micros: e.ordered(9)}
}

// Text returns an element of TextKind: text, or a nested value.
func (e Element) Text() string {
	s := string(e[1 : len(e)-1])
	if e[0] == tagNested || strings.IndexByte(s, textEscape) < 0 {
		return s
	}
	plain := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == textEscape {
			i++
			c = s[i] - 1
		}
		plain = append(plain, c)
	}
	return AsString(plain)
}

// Value returns an element of any kind.
func (e Element) Value() Value {
	switch e[0] {
	case tagInt:
		return IntValue(e.Int())
	case tagFloat:
		return FloatValue(e.Float())
	case tagWide:
		return WideValue(e.Wide())
	case tagPeriod:
		return PeriodValue(e.Period())
	case tagNull:
		return NullValue
	}
	return TextValue(e.Text())
}

// Decode makes v a column of the elements, which are of its kind.
func (v *Vector) Decode(elements []Element) {
	v.Make(len(elements))
	for i, e := range elements {
		switch {
		case e[0] == tagInt && v.Nulls == nil:
			v.Ints[i] = e.Int()
		case (e[0] == tagText || e[0] == tagNested) && v.Nulls == nil:
			v.Strs[i] = e.Text()
		default:
			v.Set(i, e.Value())
		}
	}
}

func (e Element) ordered(at int) int64 {
	return int64(binary.BigEndian.Uint64(AsBytes(string(e[at:]))) ^ 1<<63)
}

// AsString views b as a string. The string is valid while b is unchanged.
func AsString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// AsBytes views s as bytes, which must not be changed.
func AsBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// Recast views a slice of one pointer-free type as another.
func Recast[To, From any](s []From) []To {
	var from From
	var to To
	n := uintptr(len(s)) * unsafe.Sizeof(from) / unsafe.Sizeof(to)
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), n)
}
