package function

import (
	"fmt"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Compare returns a comparison, with its sides converted to one type. Where it
// can, it converts a constant and leaves the other side alone, for scans to test.
func Compare(op logical.Op, a, b *logical.Expr) (*logical.Expr, error) {
	sides := settled([]*logical.Expr{a, b})
	a, b = sides[0], sides[1]
	t, err := comparisonType(op, a, b)
	if err != nil {
		return nil, err
	}
	if op, c, ok := narrowed(op, a.Type, b, t); ok {
		return logical.Compare(op, a, c), nil
	}
	if op, c, ok := narrowed(op.Flipped(), b.Type, a, t); ok {
		return logical.Compare(op.Flipped(), c, b), nil
	}
	return logical.Compare(op, convert(a, t), convert(b, t)), nil
}

func comparisonType(op logical.Op, a, b *logical.Expr) (vec.Type, error) {
	t, err := commonType(a, b)
	isEquality := op == logical.OpEq || op == logical.OpNe || op == logical.OpSame
	switch {
	case err == nil && t.ID == vec.Decimal: // no decimal may be rounded away
		return vec.DecimalOf(int(t.Precision), int(max(a.Type.Scale, b.Type.Scale))), nil
	case err == nil:
		return t, nil
	case isEquality && a.Type.ID == vec.Varchar, a.Type.ID == vec.Boolean && b.Type.IsNumeric():
		return b.Type, nil
	case isEquality && b.Type.ID == vec.Varchar, b.Type.ID == vec.Boolean && a.Type.IsNumeric():
		return a.Type, nil
	}
	return t, fmt.Errorf("cannot compare %s with %s without a cast", a.Type, b.Type)
}

// narrowed restates "x op constant", meant in the common type, in x's own type.
func narrowed(op logical.Op, own vec.Type, constant *logical.Expr, common vec.Type) (logical.Op, *logical.Expr, bool) {
	if own.Equal(common) || !keepsOrder(own, common) {
		return op, nil, false
	}
	wanted, ok := known(convert(constant, common))
	if !ok {
		return op, nil, false
	}
	nearest, ok := known(convert(logical.Const(common, wanted), own))
	if !ok {
		return op, nil, false
	}
	got, ok := known(convert(logical.Const(own, nearest), common))
	if order := common.Kind().Compare(got, wanted); ok && order != 0 {
		op, ok = beside(op, order < 0)
		ok = ok && !isFloat(common)
	}
	return op, logical.Const(own, nearest), ok
}

// beside returns the comparison to make with the nearest value below or above the constant: x < 2.5 is x <= 2.
func beside(op logical.Op, below bool) (logical.Op, bool) {
	less, greater := logical.OpLt, logical.OpGe
	if below {
		less, greater = logical.OpLe, logical.OpGt
	}
	switch op {
	case logical.OpLt, logical.OpLe:
		return less, true
	case logical.OpGt, logical.OpGe:
		return greater, true
	}
	return op, false
}

// keepsOrder reports whether a conversion leaves distinct values distinct, and in order.
func keepsOrder(from, to vec.Type) bool {
	const exactDoubleDigits = 15
	switch {
	case to.ID == vec.Double:
		return from.ID == vec.Float || isExact(from) && wholeDigits(from)+int(from.Scale) <= exactDoubleDigits
	case isExact(to):
		return isExact(from) && from.Scale <= to.Scale
	}
	return isTimestamp(to) && widens(from, to)
}
