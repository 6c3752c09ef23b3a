package fn

import (
	"math"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// The ways to round an exact number.
const (
	HalfAway = iota
	HalfEven
	TowardZero
	Down
	Up
)

// roundsAway reports whether a truncated quotient must move away from zero. half compares the remainder with half the divisor.
func roundsAway(mode int64, negative, inexact, odd bool, half int) bool {
	switch mode {
	case HalfAway:
		return half >= 0
	case HalfEven:
		return half > 0 || half == 0 && odd
	case TowardZero:
		return false
	}
	return inexact && negative == (mode == Down)
}

// RoundShort drops from a short decimal the digits that dividing by unit does.
func RoundShort(x, unit, mode int64) int64 {
	quotient, remainder := x/unit, AbsDecimal(x%unit)
	if roundsAway(mode, x < 0, remainder != 0, quotient&1 != 0, int(Sign(2*remainder-unit))) {
		quotient += x>>63 | 1
	}
	return quotient
}

// RoundWide drops a number of digits from x.
func RoundWide(x vec.Int128, digits, mode int64) vec.Int128 {
	if digits > vec.MaxDecimalDigits {
		return vec.Int128{}
	}
	unit := wide.Pow10(int(digits))
	quotient, remainder := wide.QuoRem(x, unit)
	remainder = wide.Abs(remainder)
	if roundsAway(mode, x.Hi < 0, remainder != vec.Int128{}, quotient.Lo&1 != 0, remainder.Compare(wide.Sub(unit, remainder))) {
		quotient = quotient.Add(vec.Widen(x.Hi>>63 | 1))
	}
	return quotient
}

// RoundWhole rounds x, of type t, to a number of places that counts only if it is negative. The result has no decimals.
func RoundWhole(x vec.Int128, t vec.Type, places, mode int64) (vec.Int128, bool) {
	zeros := -min(bounded(places), 0)
	return wide.Mul(RoundWide(x, int64(t.Scale)+zeros, mode), wide.Pow10(int(min(zeros, vec.MaxDecimalDigits))))
}

// RoundDouble rounds to a number of places after the point, or if that is negative before it.
func RoundDouble(x float64, places, mode int64) float64 {
	round := math.Round
	switch mode {
	case HalfEven:
		round = math.RoundToEven
	case TowardZero:
		round = math.Trunc
	}
	const mostPlaces = 308
	unit := math.Pow10(int(min(AbsDecimal(bounded(places)), mostPlaces)))
	rounded, fallback := round(x*unit)/unit, x
	if places < 0 {
		rounded, fallback = round(x/unit)*unit, 0
	}
	if IsFinite(x) && !IsFinite(rounded) {
		return fallback
	}
	return rounded
}

// IsFinite reports whether x is neither infinite nor NaN.
func IsFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Sign returns -1, 0 or 1.
func Sign(x int64) int64 { return vec.Bit(x > 0) - vec.Bit(x < 0) }
