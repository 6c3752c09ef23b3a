package function

import (
	"fmt"
	"math"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

func init() {
	numbers := takes(operand, operand)
	plusDays := takes(date, bigint).gives(date, checked2(fn.AddDays, outOfRange(date.typ)))
	plusInterval := takes(anyTimestamp, interval).builds(shifting(1, checked2(fn.AddPeriod, badTimestamp)))
	timePlusInterval := takes(timeOfDay, interval).gives(same, total2(fn.AddToTime))
	plusTime := takes(date, timeOfDay).gives(timestamp, checked2(fn.DateAtTime, badTimestamp))
	times := takes(interval, bigint).gives(same, checked2(fn.MultiplyPeriod, badInterval))
	timesDouble := takes(interval, double).gives(same, checked2(fn.ScalePeriod, badInterval))
	register("Operators",
		row("+ add", "Adds numbers or intervals, or moves a date or time forward.", "DATE '2024-01-31' + INTERVAL 1 MONTH", "2024-02-29 00:00:00",
			numbers.builds(addition.build), takes(anyNumber).builds(unchanged),
			plusDays, plusDays.swapped(), plusInterval, plusInterval.swapped(),
			timePlusInterval, timePlusInterval.swapped(), plusTime, plusTime.swapped(),
			takes(interval, interval).gives(same, checked2(fn.AddPeriods, badInterval))),
		row("- subtract", "Subtracts or negates. Dates differ by days, timestamps by an interval.", "DATE '2024-03-01' - DATE '2024-02-01'", "29",
			numbers.builds(subtraction.build), takes(anyExact).builds(negate), takes(anyNumber).builds(negate),
			takes(date, date).gives(bigint, total2(fn.Subtract)),
			takes(date, bigint).gives(date, checked2(fn.SubtractDays, outOfRange(date.typ))),
			takes(anyTimestamp, interval).builds(shifting(-1, checked2(fn.SubtractPeriod, badTimestamp))),
			takes(anyTimestamp, anyTimestamp).gives(interval, checked2(fn.SubtractTimestamps, badInterval)),
			takes(timeOfDay, interval).gives(same, total2(fn.SubtractFromTime)),
			takes(interval, interval).gives(same, checked2(fn.SubtractPeriods, badInterval)),
			takes(interval).gives(same, checked1(fn.NegatePeriod, badInterval))),
		row("* multiply", "Multiplies numbers, or an interval by a number.", "1.5 * 1.5", "2.25",
			numbers.builds(multiplication.build), times, times.swapped(), timesDouble, timesDouble.swapped()),
		row("/", "Divides in floating point, or an interval by a number.", "7 / 2", "3.5",
			numbers.builds(divide), takes(interval, double).gives(same, fallible2(fn.DividePeriod))),
		row("// divide div", "Divides integers, dropping the remainder.", "-7 // 2", "-3", numbers.builds(quotient)),
		row("% mod", "Remainder, with the sign of the dividend.", "-7 % 2", "-1", numbers.builds(remainder)),
		row("abs @", "Magnitude.", "abs(-1.5)", "1.5", takes(anyExact).builds(abs), takes(anyNumber).builds(abs)),
	)
}

var (
	badTimestamp = outOfRange(timestamp.typ)
	badInterval  = outOfRange(interval.typ)
)

// ring is one of +, - and *, with its Go function for each kind of number.
type ring struct {
	noun string
	// exact is the operation on HUGEINTs, from which the range of a result is worked out.
	exact func(a, b vec.Int128) (vec.Int128, bool)
	// The functions that cannot fail: of short operands, of short ones with a wide result, of wide ones, and of floats.
	short, widening, wide, float *logical.Func
	// checked is by result type. Its decimal is the long one.
	checked     map[vec.ID]*logical.Func
	decimalType func(a, b vec.Type) (vec.Type, error)
}

func overflowing[T any](f func(a, b T) (T, bool)) *logical.Func { return logical.Checked2("", f) }

var (
	addition = ring{
		"addition", fn.AddHugeInt, total2(fn.Add), total2(fn.AddWidening), total2(fn.AddWide), total2(fn.AddDouble),
		map[vec.ID]*logical.Func{
			vec.TinyInt: overflowing(fn.AddTinyInt), vec.UTinyInt: overflowing(fn.AddUTinyInt),
			vec.SmallInt: overflowing(fn.AddSmallInt), vec.USmallInt: overflowing(fn.AddUSmallInt),
			vec.Integer: overflowing(fn.AddInteger), vec.UInteger: overflowing(fn.AddUInteger),
			vec.BigInt: overflowing(fn.AddBigInt), vec.UBigInt: overflowing(fn.AddUBigInt),
			vec.HugeInt: overflowing(fn.AddHugeInt), vec.Decimal: overflowing(fn.AddLongDecimal),
		}, sumType,
	}
	subtraction = ring{
		"subtraction", fn.SubtractHugeInt, total2(fn.Subtract), total2(fn.SubtractWidening), total2(wide.Sub), total2(fn.SubtractDouble),
		map[vec.ID]*logical.Func{
			vec.TinyInt: overflowing(fn.SubtractTinyInt), vec.UTinyInt: overflowing(fn.SubtractUTinyInt),
			vec.SmallInt: overflowing(fn.SubtractSmallInt), vec.USmallInt: overflowing(fn.SubtractUSmallInt),
			vec.Integer: overflowing(fn.SubtractInteger), vec.UInteger: overflowing(fn.SubtractUInteger),
			vec.BigInt: overflowing(fn.SubtractBigInt), vec.UBigInt: overflowing(fn.SubtractUBigInt),
			vec.HugeInt: overflowing(fn.SubtractHugeInt), vec.Decimal: overflowing(fn.SubtractLongDecimal),
		}, sumType,
	}
	multiplication = ring{
		"multiplication", wide.Mul, total2(fn.Multiply), total2(vec.Product), total2(wide.MulWrapping), total2(fn.MultiplyDouble),
		map[vec.ID]*logical.Func{
			vec.TinyInt: overflowing(fn.MultiplyTinyInt), vec.UTinyInt: overflowing(fn.MultiplyUTinyInt),
			vec.SmallInt: overflowing(fn.MultiplySmallInt), vec.USmallInt: overflowing(fn.MultiplyUSmallInt),
			vec.Integer: overflowing(fn.MultiplyInteger), vec.UInteger: overflowing(fn.MultiplyUInteger),
			vec.BigInt: overflowing(fn.MultiplyBigInt), vec.UBigInt: overflowing(fn.MultiplyUBigInt),
			vec.HugeInt: overflowing(wide.Mul), vec.Decimal: overflowing(fn.MultiplyLongDecimal),
		}, productType,
	}
)

func sumType(a, b vec.Type) (vec.Type, error) {
	scale := int(max(a.Scale, b.Scale))
	return clampedDecimal(max(wholeDigits(a), wholeDigits(b))+scale+1, scale), nil
}

// productType keeps the product of short decimals short, at the price of a check.
func productType(a, b vec.Type) (vec.Type, error) {
	scale := int(a.Scale + b.Scale)
	if scale > vec.MaxDecimalDigits {
		return a, fmt.Errorf("the product of %s and %s needs more than %d decimals; cast one to DOUBLE", a, b, vec.MaxDecimalDigits)
	}
	precision := wholeDigits(a) + wholeDigits(b) + scale
	if max(digits(a), digits(b), scale+1) <= vec.ShortDecimalDigits {
		precision = min(precision, vec.ShortDecimalDigits)
	}
	return clampedDecimal(precision, scale), nil
}

func digits(t vec.Type) int { return wholeDigits(t) + int(t.Scale) }

// operandType returns the type in which to work on two numbers. It settles an operand that has no type.
func operandType(args []*logical.Expr) vec.Type {
	t, _ := commonType(args...) // numbers always have one
	a, b := args[0].Type, args[1].Type
	if t.ID < vec.BigInt && (t.ID == vec.Null || t.ID != a.ID && t.ID != b.ID) {
		t = bigint.typ
	}
	for i, arg := range args {
		if arg.Type.ID == vec.Null {
			args[i] = convert(arg, t)
		}
	}
	return t
}

func (r ring) build(c call) (result *logical.Expr, err error) {
	t := operandType(c.args)
	if isFloat(t) {
		return c.floating(r.float, t), nil
	}
	if t.ID == vec.Decimal {
		if t, err = r.decimalType(c.args[0].Type, c.args[1].Type); err != nil {
			return nil, err
		}
	}
	args, f := r.operands(c.args, t), r.checked[t.ID]
	switch safe := r.staysWithin(t, args); {
	case isWide(t) && !isWide(args[0].Type):
		f = r.widening
	case isWide(t) && safe:
		f = r.wide
	case safe:
		f = r.short
	case t.ID == vec.Decimal && !isWide(t):
		f = overflowing(fn.MultiplyDecimal) // a short sum has room by its type
	}
	if f = named(c.name, f); f.Shape == logical.Checked {
		f.Failure = fmt.Sprintf("overflow in %s of %s", r.noun, t)
	}
	if !isWide(t) {
		f.Operator = c.name
	}
	return logical.Call(f, t, args...), nil
}

// operands converts the arguments to one Go form, which is short if it can be even where the result is wide.
func (r ring) operands(args []*logical.Expr, result vec.Type) []*logical.Expr {
	a, b := args[0], args[1]
	switch {
	case result.ID != vec.Decimal:
		return convertAll(args, result)
	case r.noun != multiplication.noun:
		precision := min(max(wholeDigits(a.Type), wholeDigits(b.Type))+int(result.Scale), vec.MaxDecimalDigits)
		return convertAll(args, vec.DecimalOf(precision, int(result.Scale)))
	case isWide(a.Type) || isWide(b.Type):
		return []*logical.Expr{widened(a), widened(b)}
	}
	return args
}

// widened returns an exact number in 128 bits, with its scale unchanged.
func widened(e *logical.Expr) *logical.Expr {
	if isWide(e.Type) {
		return e
	}
	return convert(e, vec.DecimalOf(vec.ShortDecimalDigits+1, int(e.Type.Scale)))
}

// staysWithin reports whether the result fits its type whatever the operands' values.
func (r ring) staysWithin(t vec.Type, args []*logical.Expr) bool {
	for _, a := range bounds(args[0]) {
		for _, b := range bounds(args[1]) {
			if x, ok := r.exact(a, b); !ok || !wide.Fits(x, t) {
				return false
			}
		}
	}
	return true
}

// bounds returns the least and greatest value that an exact expression can have, unscaled.
func bounds(e *logical.Expr) [2]vec.Int128 {
	if e = e.Bare(); e.Op == logical.OpConst {
		x := wide.Of(e.Value, e.Type)
		return [2]vec.Int128{x, x}
	}
	lo, hi := wide.Range(e.Type)
	return [2]vec.Int128{lo, hi}
}

// floating calls a function of doubles. For +, -, * and /, rounding that result gives the exact FLOAT one.
func (c call) floating(f *logical.Func, t vec.Type) *logical.Expr {
	return roundedTo(t, c.invoke(f, double.typ, convertAll(c.args, t)...))
}

// roundedTo gives a double the floating-point type t.
func roundedTo(t vec.Type, e *logical.Expr) *logical.Expr {
	if t.ID == vec.Float {
		return caster{}.step(total1(fn.RoundToFloat), t, e)
	}
	return e
}

func floatOrDouble(t vec.Type) vec.Type {
	if t.ID == vec.Float {
		return t
	}
	return double.typ
}

func divide(c call) (*logical.Expr, error) {
	for i, arg := range c.args {
		if arg.Type.ID == vec.Null {
			c.args[i] = convert(arg, floatOrDouble(c.args[1-i].Type))
		}
	}
	return c.floating(total2(fn.DivideDouble), floatOrDouble(operandType(c.args))), nil
}

// isSafeDivisor reports whether e is a short constant by which division cannot fail.
func isSafeDivisor(e *logical.Expr) bool {
	v, ok := known(e)
	return ok && v.Int != 0 && v.Int != -1
}

func quotient(c call) (*logical.Expr, error) {
	t := operandType(c.args)
	if !t.IsInteger() {
		return c.floating(checked2(fn.QuotientDouble, string(fn.ErrDivisionByZero)), floatOrDouble(t)), nil
	}
	switch args := convertAll(c.args, t); {
	case isWide(t):
		return c.invoke(fallible2(fn.QuotientWide), t, args...), nil
	case isSafeDivisor(args[1]):
		return c.invoke(total2(fn.Quotient), t, args...), nil
	default:
		return convert(c.invoke(fallible2(fn.QuotientChecked), bigint.typ, args...), t), nil
	}
}

func remainder(c call) (*logical.Expr, error) {
	t := operandType(c.args)
	if a, b := c.args[0].Type, c.args[1].Type; t.ID == vec.Decimal && (!holds(t, a) || !holds(t, b)) {
		t = double.typ
	}
	switch args := convertAll(c.args, t); {
	case isFloat(t):
		return c.invoke(total2(fn.RemainderDouble), t, args...), nil
	case isWide(t):
		return c.invoke(checked2(fn.RemainderWide, string(fn.ErrDivisionByZero)), t, args...), nil
	case isSafeDivisor(args[1]):
		return c.invoke(total2(fn.Remainder), t, args...), nil
	default:
		return c.invoke(checked2(fn.RemainderChecked, string(fn.ErrDivisionByZero)), t, args...), nil
	}
}

func negate(c call) (*logical.Expr, error) {
	x, t := c.args[0], c.args[0].Type
	c.name = "negate"
	switch {
	case isIntegerLiteral(x) && wide.Abs(wide.Of(x.Value, t)).Hi >= 0:
		return integerLiteral(wide.Neg(wide.Of(x.Value, t))), nil
	case isFloat(t):
		return c.invoke(total1(fn.NegateDouble), t, x), nil
	case isWide(t):
		return c.invoke(checked2(fn.NegateWide, outOfRange(t)), t, x, logical.TypeArg(t)), nil
	case t.ID == vec.Decimal:
		return c.invoke(total1(fn.NegateDecimal), t, x), nil
	}
	lo, hi := t.Range()
	return c.invoke(checked3(fn.Negate, outOfRange(t)), t, x, logical.BigInt(lo), logical.BigInt(hi)), nil
}

func abs(c call) (*logical.Expr, error) {
	x, t := c.args[0], c.args[0].Type
	switch {
	case isFloat(t):
		return c.invoke(total1(math.Abs), t, x), nil
	case isWide(t):
		return c.invoke(checked1(fn.AbsWide, outOfRange(t)), t, x), nil
	case t.ID == vec.Decimal:
		return c.invoke(total1(fn.AbsDecimal), t, x), nil
	}
	_, hi := t.Range()
	return c.invoke(checked2(fn.Abs, outOfRange(t)), t, x, logical.BigInt(hi)), nil
}

// shifting moves a timestamp forward or back by an interval. A constant one without months is a plain addition.
func shifting(sign int64, general *logical.Func) builder {
	return func(c call) (*logical.Expr, error) {
		t := c.args[0].Type
		if v, ok := known(c.args[1]); ok && v.Period().Months == 0 {
			if micros, fits := wide.NegIf(v.Period().Key(), sign < 0).Narrow(); fits {
				return logical.Call(named("add_micros", checked2(fn.AddMicros, badTimestamp)), t, c.args[0], logical.BigInt(micros)), nil
			}
		}
		return c.invoke(general, t, c.args...), nil
	}
}
