package vec

import (
	"cmp"
	"math"
	"strings"
)

// Value is one SQL value, of a type that its holder knows.
type Value struct {
	Int  int64 // an IntKind value, a float's bits, or the low half of 128 bits
	High int64
	Str  string
	Null bool
}

// NullValue is NULL, of any type.
var NullValue = Value{Null: true}

// IntValue returns a value of IntKind.
func IntValue(x int64) Value { return Value{Int: x} }

// BoolValue returns a BOOLEAN.
func BoolValue(b bool) Value { return Value{Int: Bit(b)} }

// FloatValue returns a value of FloatKind.
func FloatValue(x float64) Value { return Value{Int: int64(math.Float64bits(x))} }

// WideValue returns a value of WideKind.
func WideValue(x Int128) Value { return Value{Int: int64(x.Lo), High: x.Hi} }

// PeriodValue returns an INTERVAL.
func PeriodValue(p Period) Value {
	return Value{Int: p.Micros, High: int64(uint32(p.Months)) | int64(p.Days)<<32}
}

// TextValue returns a value of TextKind.
func TextValue(s string) Value { return Value{Str: s} }

// Bool returns a BOOLEAN's value.
func (v Value) Bool() bool { return v.Int != 0 }

// Float returns a value of FloatKind.
func (v Value) Float() float64 { return math.Float64frombits(uint64(v.Int)) }

// Wide returns a value of WideKind.
func (v Value) Wide() Int128 { return Int128{Lo: uint64(v.Int), Hi: v.High} }

// Period returns an INTERVAL's value.
func (v Value) Period() Period {
	return Period{Micros: v.Int, Months: int32(v.High), Days: int32(v.High >> 32)}
}

// Compare orders two values of kind k that are not NULL.
func (k Kind) Compare(a, b Value) int {
	switch k {
	case FloatKind:
		return cmp.Compare(FloatKey(a.Float()), FloatKey(b.Float()))
	case WideKind:
		return a.Wide().Compare(b.Wide())
	case IntervalKind:
		return a.Period().Key().Compare(b.Period().Key())
	case TextKind:
		return strings.Compare(a.Str, b.Str)
	}
	return cmp.Compare(a.Int, b.Int)
}

// Bit is 1 for true and 0 for false. It compiles without a branch.
func Bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// Pick is a if bit is 1, and b if it is 0. It compiles without a branch.
func Pick[T any](bit int64, a, b T) T { return [2]T{b, a}[bit&1] }

// FloatKey maps floats to integers that compare as SQL compares the floats:
// the zeros are equal, and NaN equals itself and is highest.
func FloatKey(x float64) int64 {
	if x != x {
		return math.MaxInt64
	}
	bits := int64(math.Float64bits(x + 0))
	return bits ^ int64(uint64(bits>>63)>>1)
}

// FloatOfKey inverts FloatKey.
func FloatOfKey(key int64) float64 {
	return math.Float64frombits(uint64(key) ^ uint64(key>>63)>>1)
}

// Fault is an error that a loop raises from a constant message.
type Fault string

func (f Fault) Error() string { return string(f) }

// ErrNull is what a function that may also fail returns to give NULL.
const ErrNull = Fault("the result is NULL")
