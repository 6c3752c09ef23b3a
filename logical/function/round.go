package function

import (
	"math"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func init() {
	toPlaces := func(r rounding) []overload {
		return []overload{takes(anyExact, bigint).defaulting(logical.BigInt(0)).builds(r.build), takes(anyNumber, bigint).defaulting(logical.BigInt(0)).builds(r.build)}
	}
	toWhole := func(r rounding) []overload {
		build := func(c call) (*logical.Expr, error) { return r.build(c.with(c.args[0], logical.BigInt(0))) }
		return []overload{takes(double).builds(build), takes(float).builds(build), takes(anyDecimal).builds(build)}
	}
	register("Numbers",
		row("round", "Rounds to a number of places, halves away from zero.", "round(2.345, 2)", "2.35", toPlaces(rounding{fn.HalfAway, math.Round})...),
		row("round_even roundbankers bround", "Rounds to a number of places, halves to even.", "round_even(2.5e0, 0)", "2.0",
			toPlaces(rounding{fn.HalfEven, math.RoundToEven})...),
		row("trunc", "Rounds toward zero, to a number of places.", "trunc(-2.78, 1)", "-2.7", toPlaces(rounding{fn.TowardZero, math.Trunc})...),
		row("floor", "Rounds down.", "floor(-2.5)", "-3", toWhole(rounding{fn.Down, math.Floor})...),
		row("ceil ceiling", "Rounds up.", "ceil(2.1)", "3", toWhole(rounding{fn.Up, math.Ceil})...),
	)
}

// rounding is a way to round, and how it makes a double whole.
type rounding struct {
	mode  int64
	whole func(float64) float64
}

func (r rounding) build(c call) (*logical.Expr, error) {
	x, mode := c.args[0], logical.BigInt(r.mode)
	if x.Type.IsInteger() && x.Type.ID >= vec.UTinyInt && r.mode != fn.TowardZero { // it may round up past its range
		signed, _ := Common(x.Type, bigint.typ)
		x = convert(x, signed)
	}
	t := x.Type
	places, isKnown := known(c.args[1])
	switch {
	case isFloat(t) && isKnown && places.Int == 0:
		return c.invoke(total1(r.whole), t, x), nil
	case isFloat(t):
		return roundedTo(t, c.invoke(total3(fn.RoundDouble), double.typ, x, c.args[1], mode)), nil
	case isKnown && places.Int >= int64(t.Scale):
		return x, nil
	case isKnown && places.Int >= 0:
		dropped, result := int(t.Scale)-int(places.Int), vec.DecimalOf(int(t.Precision), int(places.Int))
		if isWide(t) {
			return c.invoke(total3(fn.RoundWide), result, x, logical.BigInt(int64(dropped)), mode), nil
		}
		return c.invoke(total3(fn.RoundShort), result, x, power(dropped), mode), nil
	case !isKnown && t.ID == vec.Decimal: // the places are part of the result's type
		_, err := c.constant(1)
		return logical.Null(t), err
	}
	whole := c.invoke(checked4(fn.RoundWhole, outOfRange(hugeint.typ)), hugeint.typ, widened(x), logical.TypeArg(t), c.args[1], mode)
	if t.ID == vec.Decimal {
		t = clampedDecimal(int(t.Precision)+int(vec.Bit(t.Scale == 0 && r.mode != fn.TowardZero)), 0)
	}
	return convert(whole, t), nil
}
