package bind

import (
	"fmt"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/eval"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// abort is the panic with which the first mistake ends binding.
type abort struct{ err error }

// catch, when deferred, turns an abort into an error.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case abort:
		*err = r.err
	default:
		panic(r)
	}
}

func fail(at ast.Node, format string, args ...any) {
	panic(abort{diag.Errorf(at.Pos(), format, args...)})
}

func check(at ast.Node, err error) {
	if err != nil {
		panic(abort{diag.At(at.Pos(), err)})
	}
}

// counted spells "1 column" and "2 columns".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// The rest are the operations of packages function and eval, with a place for their errors.

func scalar(at ast.Node, name string, args ...*logical.Expr) *logical.Expr {
	e, err := function.Scalar(name, args)
	check(at, err)
	return e
}

func cast(at ast.Node, e *logical.Expr, to vec.Type) *logical.Expr {
	e, err := function.Cast(e, to)
	check(at, err)
	return e
}

func compare(at ast.Node, op logical.Op, a, b *logical.Expr) *logical.Expr {
	e, err := function.Compare(op, a, b)
	check(at, err)
	return e
}

func unify(at ast.Node, args ...*logical.Expr) []*logical.Expr {
	args, err := function.Unify(args...)
	check(at, err)
	return args
}

// fold evaluates e now if it is constant.
func fold(at ast.Node, e *logical.Expr) *logical.Expr {
	if e.Op == logical.OpConst || !eval.IsConstant(e) {
		return e
	}
	v, err := eval.Constant(e)
	check(at, err)
	return logical.Const(e.Type, v)
}
