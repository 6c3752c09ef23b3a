package logical

import (
	"strconv"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// A query may rely on one condition to protect another:
//
//	WHERE kind = 'number' AND CAST(text AS INTEGER) > 0
//
// So an expression that is guarded never sees a row that it would not have seen
// as written: it stays behind earlier conjuncts, and above the filters and joins
// beneath it. Others may overtake it, which only spares it rows.

// IsGuarded reports whether e may fail or have an effect. The overflow of plain
// arithmetic does not count, as in other engines, nor does an infinite date: too many joins and filters have some.
func (e *Expr) IsGuarded() bool {
	return e.Any(func(e *Expr) bool {
		if e.Op != OpCall {
			return false
		}
		isUsers := e.Func.Bind == nil
		return isUsers || e.Func.Volatile || e.Func.CanFail() && !isPlainArithmetic(e)
	})
}

func isPlainArithmetic(call *Expr) bool {
	switch call.Func.Name {
	case "+", "-", "*", "finite":
		return true
	}
	return call.IsWideningCast()
}

// IsWideningCast reports whether e converts between numbers, or from a date to
// a timestamp, in a way that keeps different values apart and in order.
func (e *Expr) IsWideningCast() bool {
	if e.Op != OpCall || e.Func.Name != "cast" || e.Func.FailsToNull {
		return false
	}
	const doubleDigits = 15
	from, to := e.Args[0].Type, e.Type
	switch to.ID {
	case vec.Timestamp:
		return from.ID == vec.Date
	case vec.Double:
		return Digits(from) <= doubleDigits
	case vec.HugeInt:
		return from.IsInteger()
	case vec.Decimal:
		fits := Digits(from)-int(from.Scale) <= int(to.Precision-to.Scale) || to.Precision == vec.MaxDecimalDigits
		return (from.IsInteger() || from.ID == vec.Decimal) && from.Scale <= to.Scale && fits
	}
	return false
}

// Digits bounds the decimal digits of a type's values.
func Digits(t vec.Type) int {
	switch {
	case t.ID == vec.Decimal:
		return int(t.Precision)
	case t.IsInteger() && t.Kind() == vec.IntKind:
		_, highest := t.Range()
		return len(strconv.FormatInt(highest, 10))
	}
	return vec.MaxDecimalDigits + 1
}
