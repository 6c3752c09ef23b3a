package fn

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// AddWidening adds two short decimals whose sum needs a long one.
func AddWidening(a, b int64) vec.Int128 { return vec.Widen(a + b) }

// SubtractWidening subtracts two short decimals whose difference needs a long one.
func SubtractWidening(a, b int64) vec.Int128 { return vec.Widen(a - b) }

// AddWide returns a + b, where that cannot overflow.
func AddWide(a, b vec.Int128) vec.Int128 { return a.Add(b) }

// AddHugeInt returns a + b, and whether a HUGEINT holds it.
func AddHugeInt(a, b vec.Int128) (vec.Int128, bool) {
	sum := a.Add(b)
	return sum, (a.Hi^sum.Hi)&(b.Hi^sum.Hi) >= 0
}

// SubtractHugeInt returns a - b, and whether a HUGEINT holds it.
func SubtractHugeInt(a, b vec.Int128) (vec.Int128, bool) {
	difference := wide.Sub(a, b)
	return difference, (a.Hi^b.Hi)&(a.Hi^difference.Hi) >= 0
}

func unsigned(x vec.Int128, ok bool) (vec.Int128, bool) { return x, ok && x.Hi == 0 }

// AddUBigInt returns a + b, and whether a UBIGINT holds it.
func AddUBigInt(a, b vec.Int128) (vec.Int128, bool) { return unsigned(a.Add(b), true) }

// SubtractUBigInt returns a - b, and whether a UBIGINT holds it.
func SubtractUBigInt(a, b vec.Int128) (vec.Int128, bool) { return unsigned(wide.Sub(a, b), true) }

// MultiplyUBigInt returns a * b, and whether a UBIGINT holds it.
func MultiplyUBigInt(a, b vec.Int128) (vec.Int128, bool) { return unsigned(wide.Mul(a, b)) }

func longDecimal(x vec.Int128, ok bool) (vec.Int128, bool) {
	const surelyFits = 1 << 62 // the high half of about 8.5e37
	return x, ok && (uint64(x.Hi+surelyFits) < 2*surelyFits || wide.Below(x, wide.Pow10(vec.MaxDecimalDigits)))
}

// AddLongDecimal returns a + b, and whether it has at most 38 digits.
func AddLongDecimal(a, b vec.Int128) (vec.Int128, bool) { return longDecimal(AddHugeInt(a, b)) }

// SubtractLongDecimal returns a - b, and whether it has at most 38 digits.
func SubtractLongDecimal(a, b vec.Int128) (vec.Int128, bool) {
	return longDecimal(SubtractHugeInt(a, b))
}

// MultiplyLongDecimal returns a * b, and whether it has at most 38 digits.
func MultiplyLongDecimal(a, b vec.Int128) (vec.Int128, bool) { return longDecimal(wide.Mul(a, b)) }

// QuotientWide returns a / b, truncated.
func QuotientWide(a, b vec.Int128) (vec.Int128, error) {
	if b == (vec.Int128{}) {
		return b, ErrDivisionByZero
	}
	quotient, _ := wide.QuoRem(a, b)
	if a.Hi&b.Hi&quotient.Hi < 0 {
		return quotient, errDivisionOverflow
	}
	return quotient, nil
}

// RemainderWide returns a % b, and whether b is other than 0.
func RemainderWide(a, b vec.Int128) (vec.Int128, bool) {
	if b == (vec.Int128{}) {
		return b, false
	}
	_, remainder := wide.QuoRem(a, b)
	return remainder, true
}

// NegateWide returns -x, and whether the type holds it.
func NegateWide(x vec.Int128, t vec.Type) (vec.Int128, bool) {
	x, ok := SubtractHugeInt(vec.Int128{}, x)
	return x, ok && (t.ID != vec.UBigInt || x.Hi == 0)
}

// AbsWide returns the magnitude of x, and whether it fits.
func AbsWide(x vec.Int128) (vec.Int128, bool) {
	x = wide.Abs(x)
	return x, x.Hi >= 0
}
