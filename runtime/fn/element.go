package fn

import "github.com/sqlc-gen/sqlc-gen/runtime/vec"

// The Encode functions make a value an element. A list or struct is its elements joined.

func encode(pad *vec.Pad, id vec.ID, v vec.Value, null bool) string {
	if null {
		return string(vec.NullElement)
	}
	return pad.Text(vec.AppendElement(pad.Room(len(v.Str)+17), id.Type(), v))
}

// EncodeBool makes a BOOLEAN an element.
func EncodeBool(pad *vec.Pad, x, null bool) string {
	return encode(pad, vec.Boolean, vec.BoolValue(x), null)
}

// EncodeInt makes a value of IntKind an element.
func EncodeInt(pad *vec.Pad, x int64, null bool) string {
	return encode(pad, vec.BigInt, vec.IntValue(x), null)
}

// EncodeFloat makes a value of FloatKind an element.
func EncodeFloat(pad *vec.Pad, x float64, null bool) string {
	return encode(pad, vec.Double, vec.FloatValue(x), null)
}

// EncodeWide makes a value of WideKind an element.
func EncodeWide(pad *vec.Pad, x vec.Int128, null bool) string {
	return encode(pad, vec.HugeInt, vec.WideValue(x), null)
}

// EncodePeriod makes an INTERVAL an element.
func EncodePeriod(pad *vec.Pad, x vec.Period, null bool) string {
	return encode(pad, vec.Interval, vec.PeriodValue(x), null)
}

// EncodeText makes a VARCHAR or BLOB an element.
func EncodeText(pad *vec.Pad, x string, null bool) string {
	return encode(pad, vec.Varchar, vec.TextValue(x), null)
}

// EncodeNested makes a list, struct or map an element.
func EncodeNested(pad *vec.Pad, x string, null bool) string {
	return encode(pad, vec.List, vec.TextValue(x), null)
}

// ElementCount returns the number of elements in a nested value.
func ElementCount(value string) (n int64) {
	for ; value != ""; n++ {
		_, value = vec.NextElement(value)
	}
	return n
}

// elementAt decodes the element at a position, which counts from 1, or back from -1.
// It gives vec.ErrNull for a NULL, and where there is no element.
func elementAt[T any](value string, position int64, decode func(vec.Element) T) (x T, err error) {
	if position < 0 {
		position += ElementCount(value) + 1
	}
	for ; position > 0 && value != ""; position-- {
		var e vec.Element
		if e, value = vec.NextElement(value); position == 1 && !e.IsNull() {
			return decode(e), nil
		}
	}
	return x, vec.ErrNull
}

// BoolAt returns a BOOLEAN element of a nested value, counting from 1 or back from -1.
func BoolAt(value string, position int64) (bool, error) {
	x, err := IntAt(value, position)
	return x != 0, err
}

// IntAt is BoolAt for IntKind.
func IntAt(value string, position int64) (int64, error) {
	return elementAt(value, position, vec.Element.Int)
}

// FloatAt is BoolAt for FloatKind.
func FloatAt(value string, position int64) (float64, error) {
	return elementAt(value, position, vec.Element.Float)
}

// WideAt is BoolAt for WideKind.
func WideAt(value string, position int64) (vec.Int128, error) {
	return elementAt(value, position, vec.Element.Wide)
}

// PeriodAt is BoolAt for an INTERVAL.
func PeriodAt(value string, position int64) (vec.Period, error) {
	return elementAt(value, position, vec.Element.Period)
}

// TextAt is BoolAt for TextKind.
func TextAt(value string, position int64) (string, error) {
	return elementAt(value, position, vec.Element.Text)
}
