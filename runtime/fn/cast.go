// Package fn holds the plain Go functions behind SQL's operators and scalar
// functions. Generated loops call them by name, so those that queries are full
// of are small enough to inline. None sees a NULL unless it takes a flag for it.
package fn

import (
	"math"

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// ScaleUp multiplies x by factor, if x is from lo to hi.
func ScaleUp(x, factor, lo, hi int64) (int64, bool) { return x * factor, uint64(x-lo) <= uint64(hi-lo) }

// ScaleDown is DivideRounded, if the result is from lo to hi.
func ScaleDown(x, factor, lo, hi int64) (int64, bool) {
	x = DivideRounded(x, factor)
	return x, uint64(x-lo) <= uint64(hi-lo)
}

// DivideRounded divides a short decimal by a power of ten, rounding halves away from zero.
func DivideRounded(x, factor int64) int64 { return (x + (x>>63|1)*(factor/2)) / factor }

// CastExact converts between any integer or decimal types.
func CastExact(x vec.Int128, from, to vec.Type) (vec.Int128, bool) {
	ok := true
	if to.Scale > from.Scale {
		x, ok = wide.Mul(x, wide.Pow10(int(to.Scale-from.Scale)))
	} else if to.Scale < from.Scale {
		x = wide.QuoRounded(x, wide.Pow10(int(from.Scale-to.Scale)))
	}
	return x, ok && wide.Fits(x, to)
}

// CastWideToShort is CastExact to a type held in 64 bits.
func CastWideToShort(x vec.Int128, from, to vec.Type) (int64, bool) {
	x, ok := CastExact(x, from, to)
	return int64(x.Lo), ok
}

// CastShortToWide is CastExact from a type held in 64 bits.
func CastShortToWide(x int64, from, to vec.Type) (vec.Int128, bool) {
	return CastExact(vec.Widen(x), from, to)
}

// IntToDouble converts an integer.
func IntToDouble(x int64) float64 { return float64(x) }

// exactInDouble is the greatest integer up to which doubles have no gaps.
const exactInDouble = 1 << 53

// DecimalToDouble converts a short decimal, of which unit is 1.
func DecimalToDouble(x, unit int64) float64 {
	if uint64(x+exactInDouble) <= 2*exactInDouble {
		return float64(x) / float64(unit)
	}
	return float64(x/unit) + float64(x%unit)/float64(unit)
}

// WideToDouble converts x / 10^scale.
func WideToDouble(x vec.Int128, scale int64) float64 {
	unit := math.Pow10(int(scale))
	if scale == 0 || wide.Below(x, vec.Widen(exactInDouble+1)) {
		return wide.Float(x) / unit
	}
	whole, fraction := wide.QuoRem(x, wide.Pow10(int(scale)))
	return wide.Float(whole) + wide.Float(fraction)/unit
}

// RoundToFloat rounds to single precision.
func RoundToFloat(x float64) float64 { return float64(float32(x)) }

// DoubleToFloat is RoundToFloat, if a finite number stays finite.
func DoubleToFloat(x float64) (float64, bool) {
	rounded := RoundToFloat(x)
	return rounded, IsFinite(rounded) || !IsFinite(x)
}

// DoubleToInt rounds halves to even. The result must be at least lo and below limit.
func DoubleToInt(x, lo, limit float64) (int64, bool) {
	x = math.RoundToEven(x)
	return int64(x), lo <= x && x < limit
}

// DoubleToDecimal converts to the short decimal of which unit is 1. Its magnitude must be below limit.
func DoubleToDecimal(x, unit, limit float64) (int64, bool) {
	x = roundHalfAway(float64(x * unit))
	return int64(x), -limit < x && x < limit
}

// roundHalfAway is math.Round, made of operations that are single instructions.
func roundHalfAway(x float64) float64 {
	whole := math.Trunc(x)
	return whole + math.Trunc(2*(x-whole))
}

// DoubleToWide converts to any integer or decimal type.
func DoubleToWide(x float64, to vec.Type) (vec.Int128, bool) {
	if to.ID == vec.Decimal {
		x = math.Round(x * math.Pow10(int(to.Scale)))
	}
	n, ok := wide.FromFloat(math.RoundToEven(x))
	return n, ok && wide.Fits(n, to)
}

// TimestampToDate returns a timestamp's date.
func TimestampToDate(micros int64) int64 {
	if !civil.IsFiniteTimestamp(micros) {
		return (micros>>63 | 1) * civil.InfiniteDate
	}
	return civil.FloorDiv(micros, civil.Day)
}

// DateToTimestamp returns the start of a date.
func DateToTimestamp(days int64) (int64, bool) {
	const maxDays = civil.InfiniteTimestamp / civil.Day
	if uint64(days+maxDays) <= 2*maxDays {
		return days * civil.Day, true
	}
	return (days>>63 | 1) * civil.InfiniteTimestamp, !civil.IsFiniteDate(days)
}

func format(pad *vec.Pad, t vec.Type, v vec.Value) string {
	return pad.Text(spell.Append(pad.Room(len(v.Str)+48), t, v))
}

// FormatBool casts a BOOLEAN to text.
func FormatBool(pad *vec.Pad, x bool, t vec.Type) string { return format(pad, t, vec.BoolValue(x)) }

// FormatInt casts a value of IntKind to text.
func FormatInt(pad *vec.Pad, x int64, t vec.Type) string { return format(pad, t, vec.IntValue(x)) }

// FormatFloat casts a value of FloatKind to text.
func FormatFloat(pad *vec.Pad, x float64, t vec.Type) string {
	return format(pad, t, vec.FloatValue(x))
}

// FormatWide casts a value of WideKind to text.
func FormatWide(pad *vec.Pad, x vec.Int128, t vec.Type) string {
	return format(pad, t, vec.WideValue(x))
}

// FormatPeriod casts an INTERVAL to text.
func FormatPeriod(pad *vec.Pad, x vec.Period, t vec.Type) string {
	return format(pad, t, vec.PeriodValue(x))
}

// FormatText casts a value of TextKind to text.
func FormatText(pad *vec.Pad, x string, t vec.Type) string { return format(pad, t, vec.TextValue(x)) }

// ParseBool casts text to a BOOLEAN.
func ParseBool(s string, t vec.Type) (bool, error) {
	v, err := spell.Parse(t, s)
	return v.Bool(), err
}

// ParseInt casts text to a type of IntKind.
func ParseInt(s string, t vec.Type) (int64, error) {
	v, err := spell.Parse(t, s)
	return v.Int, err
}

// ParseFloat casts text to a type of FloatKind.
func ParseFloat(s string, t vec.Type) (float64, error) {
	v, err := spell.Parse(t, s)
	return v.Float(), err
}

// ParseWide casts text to a type of WideKind.
func ParseWide(s string, t vec.Type) (vec.Int128, error) {
	v, err := spell.Parse(t, s)
	return v.Wide(), err
}

// ParsePeriod casts text to an INTERVAL.
func ParsePeriod(s string, t vec.Type) (vec.Period, error) {
	v, err := spell.Parse(t, s)
	return v.Period(), err
}

// ParseText casts text to a type of TextKind.
func ParseText(s string, t vec.Type) (string, error) {
	v, err := spell.Parse(t, s)
	return v.Str, err
}
