package runtime

import (
	"errors"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// Decimal is an exact number of up to 38 digits. The zero value is 0.
// It keeps its trailing zeros, so 1.5 and 1.50 differ under == and are equal under Compare.
type Decimal struct {
	unscaled vec.Int128
	scale    uint8
}

// NewDecimal returns unscaled / 10^scale: NewDecimal(1999, 2) is 19.99.
// It panics unless scale is from 0 to 38.
func NewDecimal(unscaled int64, scale int) Decimal { return NewWideDecimal(vec.Widen(unscaled), scale) }

// NewWideDecimal is NewDecimal for 128 bits.
func NewWideDecimal(unscaled vec.Int128, scale int) Decimal {
	if scale < 0 || scale > vec.MaxDecimalDigits {
		panic("runtime: the scale of a Decimal must be from 0 to 38")
	}
	return Decimal{unscaled, uint8(scale)}
}

// ParseDecimal reads digits with an optional sign and point, such as "-19.99".
func ParseDecimal(s string) (Decimal, error) {
	_, fraction, _ := strings.Cut(s, ".")
	if len(fraction) <= vec.MaxDecimalDigits && strings.Trim(s, "+-.0123456789") == "" {
		if unscaled, ok := spell.ParseDecimal(s, vec.MaxDecimalDigits, len(fraction)); ok {
			return NewWideDecimal(unscaled, len(fraction)), nil
		}
	}
	return Decimal{}, errors.New(strconv.Quote(s) + " is not a decimal of up to 38 digits")
}

// Scale returns the number of digits after the point.
func (d Decimal) Scale() int { return int(d.scale) }

// Unscaled returns d * 10^scale, and whether that is a whole number of at most precision digits.
func (d Decimal) Unscaled(precision, scale int) (vec.Int128, bool) {
	x, exact := d.unscaled, true
	switch shift := scale - d.Scale(); {
	case shift > 0:
		x, exact = wide.Mul(x, wide.Pow10(shift))
	case shift < 0:
		var rest vec.Int128
		x, rest = wide.QuoRem(x, wide.Pow10(-shift))
		exact = rest == vec.Int128{}
	}
	return x, exact && wide.Below(x, wide.Pow10(precision))
}

// Compare returns -1, 0 or 1 as d is below, at or above e.
func (d Decimal) Compare(e Decimal) int {
	if d.scale > e.scale {
		return -e.Compare(d)
	}
	if x, fits := d.Unscaled(vec.MaxDecimalDigits, e.Scale()); fits {
		return x.Compare(e.unscaled)
	}
	return d.unscaled.Compare(vec.Int128{}) // d is further from zero than e can be
}

// Float64 returns the nearest floating-point number.
func (d Decimal) Float64() float64 {
	x, _ := spell.ParseFloat(d.String())
	return x
}

// String gives all the digits, with no exponent.
func (d Decimal) String() string {
	return string(spell.AppendDecimal(nil, d.unscaled, vec.MaxDecimalDigits+1, d.Scale()))
}

// MarshalText implements encoding.TextMarshaler.
func (d Decimal) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Decimal) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDecimal(string(text))
	return err
}
