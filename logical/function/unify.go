package function

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// integerLiteral returns x as the constant that writing it gives: of the first type from INTEGER up that holds it.
func integerLiteral(x vec.Int128) *logical.Expr {
	t := integer.typ
	for !wide.Fits(x, t) {
		t.ID++
	}
	return exactConst(t, x)
}

func exactConst(t vec.Type, x vec.Int128) *logical.Expr { return logical.Const(t, wide.Value(x, t)) }

func doubleConst(x float64) *logical.Expr { return logical.Const(double.typ, vec.FloatValue(x)) }

func boolConst(b bool) *logical.Expr { return logical.Const(boolean.typ, vec.BoolValue(b)) }

// isIntegerLiteral reports whether e is a written integer, which takes any integer type that holds it.
func isIntegerLiteral(e *logical.Expr) bool {
	return e.Op == logical.OpConst && !e.Value.Null && e.Type.IsInteger() && integerLiteral(wide.Of(e.Value, e.Type)).Type.ID == e.Type.ID
}

// isTextLiteral reports whether e is a written string, which takes any type.
func isTextLiteral(e *logical.Expr) bool {
	return e.Op == logical.OpConst && !e.Value.Null && e.Type.ID == vec.Varchar
}

func literalFits(e *logical.Expr, t vec.Type) bool {
	return t.IsInteger() && isIntegerLiteral(e) && wide.Fits(wide.Of(e.Value, e.Type), t)
}

// settled copies args, with the types that parameters among them have been given since they were bound.
func settled(args []*logical.Expr) []*logical.Expr {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg.Op == logical.OpParam {
			args[i] = logical.ParamRef(arg.Param)
		}
	}
	return args
}

// holds reports whether every value of one exact type is a value of another.
func holds(outer, inner vec.Type) bool {
	lo, hi := wide.Range(inner)
	_, holdsLeast := fn.CastExact(lo, inner, outer)
	_, holdsGreatest := fn.CastExact(hi, inner, outer)
	return outer.Scale >= inner.Scale && holdsLeast && holdsGreatest
}

// widens reports whether a value converts without a cast to a type that is not nested or a decimal.
func widens(from, to vec.Type) bool {
	switch to.ID {
	case vec.Double:
		return from.IsNumeric()
	case vec.Float:
		return isExact(from)
	case vec.Timestamp:
		return from.ID == vec.Date
	case vec.TimestampTZ:
		return from.ID == vec.Date || from.ID == vec.Timestamp
	}
	return from.IsInteger() && to.IsInteger() && holds(to, from)
}

// textLiteralCost makes reading a string as another type the last resort.
const textLiteralCost = 100

// conversionCost ranks the types that an argument may be converted to.
func conversionCost(to vec.Type) int {
	preferred := []vec.ID{vec.BigInt, vec.Integer, vec.HugeInt, vec.Double, vec.Timestamp}
	if rank := slices.Index(preferred, to.ID); rank >= 0 {
		return 10 + rank
	}
	return 20
}

// Common returns the type that values of a and b can both take, if there is one.
func Common(a, b vec.Type) (vec.Type, bool) {
	if a.ID > b.ID {
		a, b = b, a
	}
	switch {
	case a.ID == vec.Null, a.ID == vec.Boolean && b.IsInteger(), a.Equal(b), widens(a, b):
		return b, true
	case a.IsNested() && a.ID == b.ID:
		return commonNested(a, b)
	case widens(b, a):
		return a, true
	case b.ID == vec.Decimal && isExact(a):
		return commonDecimal(a, b), true
	case a.IsInteger() && b.IsInteger():
		for !holds(a, b) {
			a.ID++ // a is the signed one
		}
		return a, true
	}
	return vec.Type{}, false
}

// commonDecimal gives up decimals before whole digits where 38 cannot hold both, unless a is an integer type.
func commonDecimal(a, b vec.Type) vec.Type {
	whole, scale := max(wholeDigits(a), wholeDigits(b)), int(max(a.Scale, b.Scale))
	if a.ID == vec.Decimal {
		scale = min(scale, vec.MaxDecimalDigits-whole)
	}
	return clampedDecimal(whole+scale, scale)
}

func clampedDecimal(precision, scale int) vec.Type {
	return vec.DecimalOf(min(precision, vec.MaxDecimalDigits), scale)
}

// commonNested pairs members as casts do, and keeps those that only one struct has.
func commonNested(a, b vec.Type) (vec.Type, bool) {
	byPosition := fn.PairsByPosition(a, b)
	if byPosition && len(a.Fields) != len(b.Fields) {
		return vec.Type{}, false
	}
	fields := slices.Clone(a.Fields)
	for i, f := range b.Fields {
		if !byPosition {
			i = memberIndex(a, f.Name)
		}
		if i < 0 {
			fields = append(fields, f)
			continue
		}
		t, ok := Common(fields[i].Type, f.Type)
		if !ok {
			return vec.Type{}, false
		}
		fields[i] = vec.Field{Name: cmp.Or(fields[i].Name, f.Name), Type: t}
	}
	return vec.Type{ID: a.ID, Fields: fields}, true
}

func memberIndex(t vec.Type, name string) int {
	return slices.IndexFunc(t.Fields, func(f vec.Field) bool { return strings.EqualFold(f.Name, name) })
}

// Unify converts expressions to one type. Literals follow the other expressions where they can.
func Unify(args ...*logical.Expr) ([]*logical.Expr, error) {
	args = settled(args)
	t, err := commonType(args...)
	if err != nil {
		return nil, err
	}
	return convertAll(args, t), nil
}

func convertAll(args []*logical.Expr, t vec.Type) []*logical.Expr {
	converted := make([]*logical.Expr, len(args))
	for i, arg := range args {
		converted[i] = convert(arg, t)
	}
	return converted
}

func commonType(args ...*logical.Expr) (t vec.Type, err error) {
	// Each round adds the expressions that adapt more readily than those before.
	for round := range 3 {
		for _, arg := range args {
			text, number := isTextLiteral(arg), isIntegerLiteral(arg)
			if int(2*vec.Bit(text)+vec.Bit(number)) != round || text && t.ID != vec.Null || literalFits(arg, t) {
				continue
			}
			common, ok := Common(t, arg.Type)
			if !ok {
				return t, fmt.Errorf("cannot mix %s and %s without a cast", t, arg.Type)
			}
			t = common
		}
	}
	return t, nil
}
