package fn

import "github.com/sqlc-gen/sqlc-gen/runtime/vec"

// The Encode functions make a value an element. A list or struct is its elements joined.

func encode(id vec.ID, v vec.Value, null bool) string {
	if null {
		return string(vec.NullElement)
	}
	var room [32]byte
	return string(vec.AppendElement(room[:0], id.Type(), v))
}

// EncodeBool makes a BOOLEAN an element.
func EncodeBool(x, null bool) string { return encode(vec.Boolean, vec.BoolValue(x), null) }

// EncodeInt makes a value of IntKind an element.
func EncodeInt(x int64, null bool) string { return encode(vec.BigInt, vec.IntValue(x), null) }

// EncodeFloat makes a value of FloatKind an element.
func EncodeFloat(x float64, null bool) string { return encode(vec.Double, vec.FloatValue(x), null) }

// EncodeWide makes a value of WideKind an element.
func EncodeWide(x vec.Int128, null bool) string { return encode(vec.HugeInt, vec.WideValue(x), null) }

// EncodePeriod makes an INTERVAL an element.
func EncodePeriod(x vec.Period, null bool) string {
	return encode(vec.Interval, vec.PeriodValue(x), null)
}

// EncodeText makes a VARCHAR or BLOB an element.
func EncodeText(x string, null bool) string { return encode(vec.Varchar, vec.TextValue(x), null) }

// EncodeNested makes a list, struct or map an element.
func EncodeNested(x string, null bool) string { return encode(vec.List, vec.TextValue(x), null) }

// ElementCount returns the number of elements in a nested value.
func ElementCount(value string) (n int64) {
	for ; value != ""; n++ {
		_, value = vec.NextElement(value)
	}
	return n
}

// elementAt counts from 1, or back from -1. It gives vec.ErrNull for a NULL, and where there is no element.
func elementAt(value string, position int64) (vec.Value, error) {
	if position < 0 {
		position += ElementCount(value) + 1
	}
	for ; position > 0 && value != ""; position-- {
		var e vec.Element
		if e, value = vec.NextElement(value); position == 1 && !e.IsNull() {
			return e.Value(), nil
		}
	}
	return vec.Value{}, vec.ErrNull
}

// BoolAt returns a BOOLEAN element of a nested value, counting from 1 or back from -1.
func BoolAt(value string, position int64) (bool, error) {
	v, err := elementAt(value, position)
	return v.Bool(), err
}

// IntAt is BoolAt for IntKind.
func IntAt(value string, position int64) (int64, error) {
	v, err := elementAt(value, position)
	return v.Int, err
}

// FloatAt is BoolAt for FloatKind.
func FloatAt(value string, position int64) (float64, error) {
	v, err := elementAt(value, position)
	return v.Float(), err
}

// WideAt is BoolAt for WideKind.
func WideAt(value string, position int64) (vec.Int128, error) {
	v, err := elementAt(value, position)
	return v.Wide(), err
}

// PeriodAt is BoolAt for an INTERVAL.
func PeriodAt(value string, position int64) (vec.Period, error) {
	v, err := elementAt(value, position)
	return v.Period(), err
}

// TextAt is BoolAt for TextKind.
func TextAt(value string, position int64) (string, error) {
	v, err := elementAt(value, position)
	return v.Str, err
}
