package frame

import (
	"database/sql"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
)

// Expr is a value computed for each row or group. Where its methods and the
// functions here take any, that is another Expr or a Go value, as for Value.
type Expr struct {
	build func(*builder) ast.Expr
	alias string
	// descending counts only in OrderBy.
	descending bool
}

// builder gathers what one syntax tree needs besides itself.
type builder struct {
	args []any
	err  error
}

func (b *builder) param(value any) ast.Expr {
	name := "value " + strconv.Itoa(len(b.args)+1)
	b.args = append(b.args, sql.Named(name, value))
	return &ast.Param{Name: name}
}

func (b *builder) expr(operand any) ast.Expr {
	e, isExpr := operand.(Expr)
	switch {
	case !isExpr:
		return b.param(operand)
	case e.build == nil:
		return &ast.Literal{Kind: ast.Null}
	}
	return e.build(b)
}

// argument is expr, but keeps text and integers constant, as some functions need them to be.
func (b *builder) argument(operand any) ast.Expr {
	switch x := operand.(type) {
	case string:
		return &ast.Literal{Kind: ast.String, Text: x}
	case int:
		return integer(x)
	}
	return b.expr(operand)
}

func integer(n int) ast.Expr { return &ast.Literal{Kind: ast.Integer, Text: strconv.Itoa(n)} }

func ident(name string) ast.Ident { return ast.Ident{Name: name} }

func expr(build func(*builder) ast.Expr) Expr { return Expr{build: build} }

// Col is the column of that name, whatever its characters. Further names are members of
// a struct; after a join, the first may be that of a table: Col("orders", "id").
func Col(name string, more ...string) Expr {
	parts := []ast.Ident{ident(name)}
	for _, part := range more {
		parts = append(parts, ident(part))
	}
	return expr(func(*builder) ast.Expr { return &ast.Column{Parts: parts} })
}

// All stands for every column in Select.
func All() Expr { return expr(func(*builder) ast.Expr { return &ast.Star{} }) }

// Value is a Go value. It becomes a parameter, so frames that differ only in values share their compiled code.
func Value(x any) Expr { return expr(func(b *builder) ast.Expr { return b.expr(x) }) }

// SQL is an expression in SQL, for what has no function here. Never make its text from users' input.
func SQL(text string) Expr {
	parsed, err := ast.ParseExpr(&diag.Source{Name: "<sql>", Text: text})
	return expr(func(b *builder) ast.Expr {
		if err != nil {
			b.err = err
		}
		return parsed
	})
}

// Call calls any scalar or aggregate function of SQL: Call("date_trunc", "month", Col("placed")).
func Call(function string, args ...any) Expr {
	args = slices.Clone(args)
	return expr(func(b *builder) ast.Expr {
		call := &ast.Call{Name: ident(strings.ToLower(function))}
		for _, arg := range args {
			call.Args = append(call.Args, b.argument(arg))
		}
		return call
	})
}

// Count is the number of rows in a group.
func Count() Expr { return Call("count_star") }

// Sum is the total of e over a group.
func Sum(e Expr) Expr { return Call("sum", e) }

// Avg is the mean of e over a group.
func Avg(e Expr) Expr { return Call("avg", e) }

// Min is the least e in a group.
func Min(e Expr) Expr { return Call("min", e) }

// Max is the greatest e in a group.
func Max(e Expr) Expr { return Call("max", e) }

// As names the column that Select, GroupBy or Agg makes of e.
func (e Expr) As(name string) Expr {
	e.alias = name
	return e
}

// Desc has OrderBy put the greatest first. NULL comes last either way.
func (e Expr) Desc() Expr {
	e.descending = true
	return e
}

func (e Expr) unary(op ast.Op) Expr {
	return expr(func(b *builder) ast.Expr { return &ast.Unary{Op: op, Arg: b.expr(e)} })
}

func (e Expr) binary(op ast.Op, x any) Expr {
	return expr(func(b *builder) ast.Expr { return &ast.Binary{Op: op, Left: b.expr(e), Right: b.expr(x)} })
}

func (e Expr) logical(op ast.Op, x Expr) Expr {
	return expr(func(b *builder) ast.Expr { return connect(op, b.expr(e), b.expr(x)) })
}

// connect keeps a chain of AND or OR flat, however long it grows. Left may be nil.
func connect(op ast.Op, left, right ast.Expr) ast.Expr {
	if left == nil {
		return right
	}
	if chain, ok := left.(*ast.Logical); ok && chain.Op == op && chain.Span.Source == nil { // one that SQL parsed is shared
		chain.Args = append(chain.Args, right)
		return chain
	}
	return &ast.Logical{Op: op, Args: []ast.Expr{left, right}}
}

// Eq is e = x.
func (e Expr) Eq(x any) Expr { return e.binary(ast.Eq, x) }

// Ne is e <> x.
func (e Expr) Ne(x any) Expr { return e.binary(ast.Ne, x) }

// Lt is e < x.
func (e Expr) Lt(x any) Expr { return e.binary(ast.Lt, x) }

// Le is e <= x.
func (e Expr) Le(x any) Expr { return e.binary(ast.Le, x) }

// Gt is e > x.
func (e Expr) Gt(x any) Expr { return e.binary(ast.Gt, x) }

// Ge is e >= x.
func (e Expr) Ge(x any) Expr { return e.binary(ast.Ge, x) }

// Add is e + x.
func (e Expr) Add(x any) Expr { return e.binary(ast.Plus, x) }

// Sub is e - x.
func (e Expr) Sub(x any) Expr { return e.binary(ast.Minus, x) }

// Mul is e * x.
func (e Expr) Mul(x any) Expr { return e.binary(ast.Times, x) }

// Div is e / x, which keeps the fraction.
func (e Expr) Div(x any) Expr { return e.binary(ast.Divide, x) }

// And is e AND x.
func (e Expr) And(x Expr) Expr { return e.logical(ast.And, x) }

// Or is e OR x.
func (e Expr) Or(x Expr) Expr { return e.logical(ast.Or, x) }

// Not is NOT e.
func (e Expr) Not() Expr { return e.unary(ast.Not) }

// IsNull is e IS NULL.
func (e Expr) IsNull() Expr { return e.unary(ast.IsNull) }

// IsNotNull is e IS NOT NULL.
func (e Expr) IsNotNull() Expr { return e.unary(ast.IsNotNull) }

// In tests whether e is among the elements of a slice.
func (e Expr) In(slice any) Expr {
	return expr(func(b *builder) ast.Expr { return &ast.InList{Arg: b.expr(e), List: []ast.Expr{b.expr(slice)}} })
}
