// Package wide does arithmetic on 128-bit integers.
package wide

import (
	"math"
	"math/bits"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

var powersOf10 = [...]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// Pow10 returns 10^n, for n up to 38.
func Pow10(n int) vec.Int128 {
	hi, lo := bits.Mul64(powersOf10[n/2], powersOf10[n-n/2])
	return vec.Int128{Lo: lo, Hi: int64(hi)}
}

// Sub returns a - b, wrapping on overflow.
func Sub(a, b vec.Int128) vec.Int128 {
	lo, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	return vec.Int128{Lo: lo, Hi: a.Hi - b.Hi - int64(borrow)}
}

// Neg returns -a. The least value is its own negation.
func Neg(a vec.Int128) vec.Int128 { return Sub(vec.Int128{}, a) }

// NegIf returns -a if negative is set, and otherwise a.
func NegIf(a vec.Int128, negative bool) vec.Int128 {
	if negative {
		return Neg(a)
	}
	return a
}

// Abs returns the magnitude of a, which is right for every a when read as unsigned.
func Abs(a vec.Int128) vec.Int128 { return NegIf(a, a.Hi < 0) }

// Below reports whether the magnitude of a is less than a positive limit.
func Below(a, limit vec.Int128) bool { return lessUnsigned(Abs(a), limit) }

func lessUnsigned(a, b vec.Int128) bool {
	_, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	_, borrow = bits.Sub64(uint64(a.Hi), uint64(b.Hi), borrow)
	return borrow != 0
}

// MulWrapping returns a * b, wrapping on overflow.
func MulWrapping(a, b vec.Int128) vec.Int128 {
	hi, lo := bits.Mul64(a.Lo, b.Lo)
	return vec.Int128{Lo: lo, Hi: int64(hi) + a.Hi*int64(b.Lo) + b.Hi*int64(a.Lo)}
}

// Mul returns a * b, and whether it fits.
func Mul(a, b vec.Int128) (vec.Int128, bool) {
	if a.Hi == int64(a.Lo)>>63 && b.Hi == int64(b.Lo)>>63 {
		return vec.Product(int64(a.Lo), int64(b.Lo)), true
	}
	negative := a.Hi^b.Hi < 0
	if a, b = Abs(a), Abs(b); b.Hi != 0 {
		a, b = b, a
	}
	hi, lo := bits.Mul64(a.Lo, b.Lo)
	over, cross := bits.Mul64(uint64(a.Hi), b.Lo)
	hi, carry := bits.Add64(hi, cross, 0)
	product := NegIf(vec.Int128{Lo: lo, Hi: int64(hi)}, negative)
	return product, uint64(b.Hi)|over|carry == 0 && (product.Hi < 0 == negative || hi|lo == 0)
}

// QuoRem divides by a number that is not zero, truncating as Go does.
func QuoRem(a, b vec.Int128) (quotient, remainder vec.Int128) {
	quotient, remainder = quoRemUnsigned(Abs(a), Abs(b))
	return NegIf(quotient, a.Hi^b.Hi < 0), NegIf(remainder, a.Hi < 0)
}

// QuoRem64 divides a, read as unsigned.
func QuoRem64(a vec.Int128, b uint64) (quotient vec.Int128, remainder uint64) {
	remainder = uint64(a.Hi)
	if remainder >= b {
		quotient.Hi, remainder = int64(remainder/b), remainder%b
	}
	quotient.Lo, remainder = bits.Div64(remainder, a.Lo, b)
	return quotient, remainder
}

func quoRemUnsigned(a, b vec.Int128) (quotient, remainder vec.Int128) {
	if b.Hi == 0 {
		quotient, remainder.Lo = QuoRem64(a, b.Lo)
		return quotient, remainder
	}
	// Dividing by b's top 64 bits gives the quotient or one more. Halving a first keeps that division in range.
	zeros := bits.LeadingZeros64(uint64(b.Hi))
	estimate, _ := bits.Div64(uint64(a.Hi)>>1, uint64(a.Hi)<<63|a.Lo>>1, uint64(b.Hi)<<zeros|b.Lo>>(64-zeros))
	quotient.Lo = max(estimate>>(63-zeros), 1) - 1
	if remainder = Sub(a, MulWrapping(quotient, b)); !lessUnsigned(remainder, b) {
		quotient.Lo++
		remainder = Sub(remainder, b)
	}
	return quotient, remainder
}

// QuoRounded divides by a positive number, rounding halves away from zero.
func QuoRounded(a, b vec.Int128) vec.Int128 {
	quotient, remainder := quoRemUnsigned(Abs(a), b)
	if !lessUnsigned(remainder, Sub(b, remainder)) {
		quotient = quotient.Add(vec.Widen(1))
	}
	return NegIf(quotient, a.Hi < 0)
}

// Float returns the double nearest to a.
func Float(a vec.Int128) float64 {
	if x, fits := a.Narrow(); fits {
		return float64(x)
	}
	m := Abs(a)
	shift := bits.Len64(uint64(m.Hi))
	top := uint64(m.Hi)<<(64-shift) | m.Lo>>shift
	inexact := uint64(vec.Bit(m.Lo<<(64-shift) != 0)) // breaks what would look like a tie
	return math.Copysign(math.Ldexp(float64(top|inexact), shift), float64(a.Hi))
}

// FromFloat returns a whole number as an integer, and whether it fits.
func FromFloat(x float64) (vec.Int128, bool) {
	m := math.Abs(x)
	if !(m < 1<<127) {
		return vec.Int128{}, false
	}
	hi := math.Floor(m / (1 << 64))
	return NegIf(vec.Int128{Lo: uint64(m - hi*(1<<64)), Hi: int64(hi)}, x < 0), true
}

// Fits reports whether an integer or decimal type holds a, which is scaled as the type is.
func Fits(a vec.Int128, t vec.Type) bool {
	lo, hi := Range(t)
	return !a.Less(lo) && !hi.Less(a)
}

// Of returns a value of an integer or decimal type.
func Of(v vec.Value, t vec.Type) vec.Int128 {
	if t.Kind() == vec.WideKind {
		return v.Wide()
	}
	return vec.Widen(v.Int)
}

// Value inverts Of, for a number that fits the type.
func Value(a vec.Int128, t vec.Type) vec.Value {
	if t.Kind() == vec.WideKind {
		return vec.WideValue(a)
	}
	return vec.IntValue(int64(a.Lo))
}

// Range returns the least and greatest value of an integer or decimal type.
func Range(t vec.Type) (lo, hi vec.Int128) {
	switch t.ID {
	case vec.HugeInt:
		return vec.Int128{Hi: math.MinInt64}, vec.Int128{Lo: math.MaxUint64, Hi: math.MaxInt64}
	case vec.UBigInt:
		return lo, vec.Int128{Lo: math.MaxUint64}
	case vec.Decimal:
		hi = Pow10(int(t.Precision)).Add(vec.Widen(-1))
		return Neg(hi), hi
	}
	least, greatest := t.Range()
	return vec.Widen(least), vec.Widen(greatest)
}
