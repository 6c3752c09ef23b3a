package function

import (
	"fmt"
	"math"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/eval"
	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn/zone"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// Cast converts e to a type. A value that does not convert is an error when the query runs.
func Cast(e *logical.Expr, to vec.Type) (*logical.Expr, error) { return caster{}.explicit(e, to) }

// TryCast is Cast that gives NULL for a value that does not convert.
func TryCast(e *logical.Expr, to vec.Type) (*logical.Expr, error) {
	return caster{try: true}.explicit(e, to)
}

// convert is Cast between types that are known to allow it.
func convert(e *logical.Expr, to vec.Type) *logical.Expr { return caster{}.cast(e, to) }

type caster struct{ try bool }

func (c caster) explicit(e *logical.Expr, to vec.Type) (*logical.Expr, error) {
	e = settled([]*logical.Expr{e})[0]
	switch {
	case castable(e.Type, to):
		e = c.cast(e, to)
	case c.try || e.Op == logical.OpConst && e.Value.Null:
		return logical.Null(to), nil
	default:
		return nil, fmt.Errorf("cannot cast %s to %s", e.Type, to)
	}
	if isIntegerLiteral(e) || isTextLiteral(e) { // it has been given its type, and must no longer adapt
		return &logical.Expr{Op: logical.OpRetype, Type: to, Args: []*logical.Expr{e}}, nil
	}
	return e, nil
}

func castable(from, to vec.Type) bool {
	countable := func(t vec.Type) bool { return t.IsNumeric() || t.ID == vec.Boolean }
	switch {
	case from.ID == vec.Null, from.Equal(to), to.ID == vec.Varchar:
		return true
	case from.ID == vec.Varchar:
		return to.ID != vec.Null
	case from.IsNested():
		return from.ID == to.ID && membersCastable(from, to)
	case isTimestamp(from):
		return isTimestamp(to) || to.ID == vec.Date || to.ID == vec.Time
	}
	return countable(from) && countable(to) || from.ID == vec.Date && isTimestamp(to)
}

func membersCastable(from, to vec.Type) bool {
	paired := false
	for i, f := range to.Fields {
		if source := fn.SourceMember(from, to, i); source >= 0 {
			if paired = true; !castable(from.Fields[source].Type, f.Type) {
				return false
			}
		}
	}
	return paired && (len(from.Fields) == len(to.Fields) || !fn.PairsByPosition(from, to))
}

// sameBits reports whether every value of one type is held just as it would be in another.
func sameBits(from, to vec.Type) bool {
	switch {
	case from.IsNested() && from.ID == to.ID && len(from.Fields) == len(to.Fields):
		for i, f := range from.Fields {
			if fn.SourceMember(from, to, i) != i || f.Type.ID != vec.Null && !sameBits(f.Type, to.Fields[i].Type) {
				return false
			}
		}
		return true
	case isExact(from) && isExact(to):
		return from.Kind() == to.Kind() && from.Scale == to.Scale && holds(to, from)
	}
	return from.Equal(to) || from.ID == vec.Float && to.ID == vec.Double || isTimestamp(from) && isTimestamp(to)
}

func (c caster) cast(e *logical.Expr, to vec.Type) *logical.Expr {
	if e.Op == logical.OpParam && e.Type.ID == vec.Null {
		if e.Param.Type.ID == vec.Null {
			e.Param.Type = to
		}
		e = logical.ParamRef(e.Param)
	}
	if e.Type.Equal(to) {
		return e
	}
	converted := c.steps(e, to)
	if e.Bare().Op == logical.OpConst {
		if v, err := eval.Constant(converted); err == nil {
			return logical.Const(to, v)
		}
	}
	return converted
}

var (
	formatters = funcs{
		total3(fn.FormatBool), total3(fn.FormatInt), total3(fn.FormatFloat),
		total3(fn.FormatWide), total3(fn.FormatPeriod), total3(fn.FormatText),
	}
	parsers = funcs{
		fallible2(fn.ParseBool), fallible2(fn.ParseInt), fallible2(fn.ParseFloat),
		fallible2(fn.ParseWide), fallible2(fn.ParsePeriod), fallible2(fn.ParseText),
	}
)

func (c caster) steps(e *logical.Expr, to vec.Type) *logical.Expr {
	switch from := e.Type; {
	case sameBits(from, to):
		return logical.Retype(e, to)
	case from.ID == vec.Null && !e.CanFail():
		return logical.Null(to)
	case to.ID == vec.Varchar:
		return c.step(formatters.of(from), to, e, logical.TypeArg(from))
	case from.ID == vec.Null: // no value ever arrives, so any route that keeps the failure will do
		return c.steps(c.steps(e, varchar.typ), to)
	case isJSON(e):
		return c.steps(unquoted(e), to)
	case from.ID == vec.Varchar && to.ID == vec.TimestampTZ:
		return c.step(fallible1(zone.Parse), to, e)
	case from.ID == vec.Varchar:
		return c.step(parsers.of(to), to, e, logical.TypeArg(to))
	case from.IsNested():
		return c.step(fallible4(fn.CastNested), to, e, logical.TypeArg(from), logical.TypeArg(to), boolConst(c.try))
	case from.ID == vec.Boolean:
		return c.steps(c.step(total1(vec.Bit), tinyint.typ, e), to)
	case to.ID == vec.Boolean:
		return logical.Compare(logical.OpNe, e, logical.Const(from, vec.Value{}))
	case to.ID == vec.Date:
		return c.step(total1(fn.TimestampToDate), to, e)
	case to.ID == vec.Time:
		return c.step(total1(civil.TimeOf), to, e)
	case from.ID == vec.Date:
		return c.step(checked1(fn.DateToTimestamp, outOfRange(to)), to, e)
	case isFloat(to):
		return c.toFloat(e, to)
	case isFloat(from):
		return c.fromFloat(e, to)
	}
	return c.exact(e, to)
}

func (c caster) step(f *logical.Func, to vec.Type, args ...*logical.Expr) *logical.Expr {
	if f = named("cast", f); c.try && f.CanFail() {
		f = f.OrNull()
	}
	return logical.Call(f, to, args...)
}

func outOfRange(t vec.Type) string { return "overflow: the value is out of range for " + t.String() }

// power returns 10^n as a constant: a BIGINT if that holds it.
func power(n int) *logical.Expr {
	if n > vec.ShortDecimalDigits {
		return widePower(n)
	}
	return exactConst(bigint.typ, wide.Pow10(n))
}

func widePower(n int) *logical.Expr { return exactConst(hugeint.typ, wide.Pow10(n)) }

func (c caster) toFloat(e *logical.Expr, to vec.Type) *logical.Expr {
	switch from := e.Type; {
	case from.ID == vec.Double:
		return c.step(checked1(fn.DoubleToFloat, outOfRange(to)), to, e)
	case to.ID == vec.Float:
		return c.step(total1(fn.RoundToFloat), to, c.toFloat(e, double.typ))
	case isWide(from):
		return c.step(total2(fn.WideToDouble), to, e, logical.BigInt(int64(from.Scale)))
	case from.Scale > 0:
		return c.step(total2(fn.DecimalToDouble), to, e, power(int(from.Scale)))
	}
	return c.step(total1(fn.IntToDouble), to, e)
}

func (c caster) fromFloat(e *logical.Expr, to vec.Type) *logical.Expr {
	if isWide(to) {
		return c.step(checked2(fn.DoubleToWide, outOfRange(to)), to, e, logical.TypeArg(to))
	}
	lo, hi := to.Range()
	if to.ID == vec.Decimal {
		return c.step(checked3(fn.DoubleToDecimal, outOfRange(to)), to, e, doubleConst(math.Pow10(int(to.Scale))), doubleConst(float64(hi+1)))
	}
	return c.step(checked3(fn.DoubleToInt, outOfRange(to)), to, e, doubleConst(float64(lo)), doubleConst(float64(hi)+1))
}

// exact converts between integers and decimals. Only the cases that loops are full of have code of their own.
func (c caster) exact(e *logical.Expr, to vec.Type) *logical.Expr {
	from, failure := e.Type, outOfRange(to)
	up := int(to.Scale) - int(from.Scale)
	general := []*logical.Expr{e, logical.TypeArg(from), logical.TypeArg(to)}
	switch safe := holds(to, from); {
	case !isWide(from) && !isWide(to):
		return c.short(e, to, up)
	case !isWide(to):
		return c.step(checked3(fn.CastWideToShort, failure), to, general...)
	case isWide(from) && safe:
		return c.step(total2(wide.MulWrapping), to, e, widePower(up))
	case isWide(from):
		return c.step(checked3(fn.CastExact, failure), to, general...)
	case safe && up == 0:
		return c.step(total1(vec.Widen), to, e)
	case safe && up <= vec.ShortDecimalDigits:
		return c.step(total2(vec.Product), to, e, power(up))
	}
	return c.step(checked3(fn.CastShortToWide, failure), to, general...)
}

func (c caster) short(e *logical.Expr, to vec.Type, up int) *logical.Expr {
	lo, hi := to.Range()
	factor := power(max(up, -up))
	limits := func(unit int64) []*logical.Expr {
		return []*logical.Expr{e, factor, logical.BigInt(lo / unit), logical.BigInt(hi / unit)}
	}
	switch {
	case holds(to, e.Type):
		return c.step(total2(fn.Multiply), to, e, factor)
	case up >= 0:
		return c.step(checked4(fn.ScaleUp, outOfRange(to)), to, limits(factor.Value.Int)...)
	case holds(to, vec.DecimalOf(wholeDigits(e.Type)+1+int(to.Scale), int(to.Scale))): // rounding may add a digit
		return c.step(total2(fn.DivideRounded), to, e, factor)
	}
	return c.step(checked4(fn.ScaleDown, outOfRange(to)), to, limits(1)...)
}
