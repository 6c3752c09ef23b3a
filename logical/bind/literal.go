package bind

import (
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func literal(l *ast.Literal) *logical.Expr {
	switch l.Kind {
	case ast.Null:
		return logical.Null(vec.Null.Type())
	case ast.Bool:
		return logical.Const(vec.Boolean.Type(), vec.BoolValue(l.Text == "true"))
	case ast.String:
		return logical.Varchar(l.Text)
	case ast.Integer:
		return number(l, vec.Integer.Type(), vec.BigInt.Type(), vec.HugeInt.Type())
	case ast.Decimal:
		whole, fraction, _ := strings.Cut(strings.TrimPrefix(l.Text, "-"), ".")
		if digits := len(whole) + len(fraction); digits <= vec.MaxDecimalDigits {
			return number(l, vec.DecimalOf(digits, len(fraction)))
		}
	}
	return number(l)
}

// number gives a literal the first of the exact types that holds it, or else DOUBLE.
func number(l *ast.Literal, exact ...vec.Type) *logical.Expr {
	for _, t := range append(exact, vec.Double.Type()) {
		if v, err := spell.Parse(t, l.Text); err == nil {
			return logical.Const(t, v)
		}
	}
	fail(l, "the number is too large for DOUBLE")
	return nil
}
