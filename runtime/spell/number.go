package spell

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// AppendInt appends an integer.
func AppendInt(dst []byte, x int64) []byte { return strconv.AppendInt(dst, x, 10) }

// AppendPadded appends a number that is not negative, with zeros before it to fill width.
func AppendPadded(dst []byte, x int64, width int) []byte {
	if width == 2 && x < 100 {
		return append(dst, '0'+byte(x)/10, '0'+byte(x)%10)
	}
	if width == 4 && x < 10_000 {
		return AppendPadded(AppendPadded(dst, x/100, 2), x%100, 2)
	}
	for rest := x / 10; width > 1; width, rest = width-1, rest/10 {
		if rest == 0 {
			dst = append(dst, '0')
		}
	}
	return AppendInt(dst, x)
}

// AppendFloat appends a DOUBLE in the fewest digits that read back the same.
func AppendFloat(dst []byte, x float64) []byte { return appendFloat(dst, x, 64, 1e-4) }

// AppendFloat32 is AppendFloat for a FLOAT.
func AppendFloat32(dst []byte, x float64) []byte {
	return appendFloat(dst, x, 32, float64(float32(1e-4)))
}

func appendFloat(dst []byte, x float64, bitSize int, leastPlain float64) []byte {
	if math.Signbit(x) {
		dst, x = append(dst, '-'), math.Abs(x)
	}
	switch {
	case x != x:
		return append(dst, "nan"...)
	case x > math.MaxFloat64:
		return append(dst, "inf"...)
	case x >= 1e16 || x < leastPlain && x != 0:
		return strconv.AppendFloat(dst, x, 'e', -1, bitSize)
	case x == math.Trunc(x):
		return append(strconv.AppendFloat(dst, x, 'f', -1, bitSize), ".0"...)
	}
	return strconv.AppendFloat(dst, x, 'f', -1, bitSize)
}

// AppendDecimal appends x / 10^scale. With a scale of 0 it serves any integer.
func AppendDecimal(dst []byte, x vec.Int128, precision, scale int) []byte {
	if x.Hi < 0 {
		dst = append(dst, '-')
	}
	start := len(dst)
	dst = appendUnsigned(dst, wide.Abs(x))
	if scale == 0 {
		return dst
	}
	for len(dst)-start < min(scale+1, precision) {
		dst = slices.Insert(dst, start, '0')
	}
	dst = append(dst, '.')
	for at := len(dst) - 1; at >= len(dst)-scale; at-- {
		dst[at-1], dst[at] = dst[at], dst[at-1]
	}
	return dst
}

func appendUnsigned(dst []byte, x vec.Int128) []byte {
	if x.Hi == 0 {
		return strconv.AppendUint(dst, x.Lo, 10)
	}
	high, low := wide.QuoRem64(x, 1e18)
	return AppendPadded(appendUnsigned(dst, high), int64(low), 18)
}

// ParseInt reads a BIGINT. A fraction is rounded, halves away from zero.
func ParseInt(s string) (int64, bool) {
	if x, decimals, ok := parsePlain(s); ok && decimals == 0 {
		return x, true
	}
	x, ok := parseScaled(s, 0)
	narrow, fits := x.Narrow()
	return narrow, ok && fits
}

// ParseDecimal reads a DECIMAL(precision, scale), rounding halves away from zero.
// A short decimal is the result's low half.
func ParseDecimal(s string, precision, scale int) (vec.Int128, bool) {
	x, ok := parseScaled(s, scale)
	return x, ok && wide.Below(x, wide.Pow10(precision))
}

// parsePlain reads the usual number: a few digits, perhaps with a minus and a point. It is x / 10^decimals.
func parsePlain(s string) (x int64, decimals int, ok bool) {
	digits := strings.TrimPrefix(s, "-")
	if len(digits) > vec.ShortDecimalDigits || digits == "" {
		return 0, 0, false
	}
	for i := range len(digits) {
		switch c := digits[i]; {
		case isDigit(c):
			x = x*10 + int64(c-'0')
		case c == '.' && decimals == 0 && i < len(digits)-1:
			decimals = len(digits) - 1 - i
		default:
			return 0, 0, false
		}
	}
	if len(digits) < len(s) {
		x = -x
	}
	return x, decimals, true
}

// parseScaled reads a number and multiplies it by 10^scale.
func parseScaled(s string, scale int) (vec.Int128, bool) {
	if x, decimals, ok := parsePlain(s); ok && decimals <= scale {
		return wide.Mul(vec.Widen(x), wide.Pow10(scale-decimals))
	}
	s = withoutSeparators(trimSpace(s))
	if len(s) > 2 && s[0] == '0' && (s[1]|0x20 == 'x' || s[1]|0x20 == 'b') && scale == 0 {
		x, err := strconv.ParseUint(s, 0, 64)
		return vec.Int128{Lo: x}, err == nil
	}
	c := cursor{s}
	negative, mantissa := c.takeSign(), c.rest
	if at := strings.IndexAny(mantissa, "eE"); at >= 0 {
		exponent, err := strconv.ParseInt(mantissa[at+1:], 10, 16)
		if err != nil {
			return vec.Int128{}, false
		}
		mantissa, scale = mantissa[:at], scale+int(exponent)
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := whole + fraction
	if digits == "" || strings.Trim(digits, "0123456789") != "" {
		return vec.Int128{}, false
	}
	return leadingDigits(digits, len(whole)+scale, negative)
}

// leadingDigits returns the number made by the first n digits, rounded by the next. Zeros follow the last.
func leadingDigits(digits string, n int, negative bool) (x vec.Int128, ok bool) {
	// The sum is kept negative, since the least integer has no positive counterpart.
	for i := 0; i < n && (i < len(digits) || x.Hi < 0); i++ {
		if x, ok = wide.Mul(x, vec.Widen(10)); ok && i < len(digits) {
			x, ok = lowered(x, int64(digits[i]-'0'))
		}
		if !ok {
			return x, false
		}
	}
	ok = true
	if 0 <= n && n < len(digits) && digits[n] >= '5' {
		x, ok = lowered(x, 1)
	}
	x = wide.NegIf(x, !negative)
	return x, ok && (negative || x.Hi >= 0)
}

func lowered(x vec.Int128, by int64) (vec.Int128, bool) {
	lower := x.Add(vec.Widen(-by))
	return lower, !x.Less(lower)
}

// withoutSeparators drops the underscores from s, if each stands between two digits.
func withoutSeparators(s string) string {
	for i := range len(s) {
		if s[i] == '_' && (i == 0 || i == len(s)-1 || !isDigit(s[i-1]) || !isDigit(s[i+1])) {
			return s
		}
	}
	return strings.ReplaceAll(s, "_", "")
}

// ParseFloat reads a DOUBLE.
func ParseFloat(s string) (float64, bool) {
	// Both numbers are exact as doubles, so their quotient is rounded once.
	if x, decimals, ok := parsePlain(s); ok && x != 0 && -1<<53 <= x && x <= 1<<53 {
		return float64(x) / math.Pow10(decimals), true
	}
	return parseFloat(s, 64)
}

// ParseFloat32 reads a FLOAT.
func ParseFloat32(s string) (float64, bool) { return parseFloat(s, 32) }

func parseFloat(s string, bitSize int) (float64, bool) {
	s = withoutSeparators(trimSpace(s))
	c := cursor{s}
	sign := 1 - 2*float64(vec.Bit(c.takeSign()))
	switch {
	case strings.EqualFold(c.rest, "nan"):
		return math.Copysign(math.NaN(), sign), true
	case c.takeWord("0x"):
		return 0, false
	}
	x, err := strconv.ParseFloat(s, bitSize)
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}
