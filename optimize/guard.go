package optimize

import (
	"slices"
	"strconv"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// A query may rely on one condition to protect another:
//
//	WHERE kind = 'number' AND CAST(text AS INTEGER) > 0
//
// So an expression that is guarded never sees a row that it would not have seen
// as written: it stays behind earlier conjuncts, and above the filters and joins
// beneath it. Others may overtake it, which only spares it rows.

// isGuarded reports whether e may fail or have an effect. The overflow of plain
// arithmetic does not count, as in other engines, nor does an infinite date: too many joins and filters have some.
func isGuarded(e *logical.Expr) bool {
	return e.Any(func(e *logical.Expr) bool {
		if e.Op != logical.OpCall {
			return false
		}
		isUsers := e.Func.Bind == nil
		return isUsers || e.Func.Volatile || e.Func.CanFail() && !isPlainArithmetic(e)
	})
}

func isPlainArithmetic(call *logical.Expr) bool {
	switch call.Func.Name {
	case "+", "-", "*", "finite":
		return true
	}
	return isWideningCast(call)
}

// isWideningCast reports whether e converts between numbers, or from a date to
// a timestamp, in a way that keeps different values apart and in order.
func isWideningCast(e *logical.Expr) bool {
	if e.Op != logical.OpCall || e.Func.Name != "cast" || e.Func.FailsToNull {
		return false
	}
	const doubleDigits = 15
	from, to := e.Args[0].Type, e.Type
	switch to.ID {
	case vec.Timestamp:
		return from.ID == vec.Date
	case vec.Double:
		return digits(from) <= doubleDigits
	case vec.HugeInt:
		return from.IsInteger()
	case vec.Decimal:
		fits := digits(from)-int(from.Scale) <= int(to.Precision-to.Scale) || to.Precision == vec.MaxDecimalDigits
		return (from.IsInteger() || from.ID == vec.Decimal) && from.Scale <= to.Scale && fits
	}
	return false
}

// digits bounds the decimal digits of a type's values.
func digits(t vec.Type) int {
	switch {
	case t.ID == vec.Decimal:
		return int(t.Precision)
	case t.IsInteger() && t.Kind() == vec.IntKind:
		_, highest := t.Range()
		return len(strconv.FormatInt(highest, 10))
	}
	return vec.MaxDecimalDigits + 1
}

func anyGuarded(exprs []*logical.Expr) bool { return slices.ContainsFunc(exprs, isGuarded) }
func anyVolatile(exprs []*logical.Expr) bool {
	return slices.ContainsFunc(exprs, (*logical.Expr).IsVolatile)
}

// isVolatile reports whether running a plan twice may give different rows.
func isVolatile(root logical.Node) bool {
	return contains(root, func(n logical.Node) bool { return anyVolatile(logical.Exprs(n)) })
}

// splitMovable divides conds into those that may be evaluated earlier, of
// those that fit there, and those that stay.
func splitMovable(conds []*logical.Expr, fits func(*logical.Expr) bool) (moved, kept []*logical.Expr) {
	for _, c := range conds {
		if fits(c) && !c.IsVolatile() && (len(kept) == 0 || !isGuarded(c)) {
			moved = append(moved, c)
		} else {
			kept = append(kept, c)
		}
	}
	return moved, kept
}
