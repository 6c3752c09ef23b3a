package bind

import (
	"fmt"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/eval"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func (s *scope) expr(e ast.Expr) *logical.Expr {
	if err := s.ctx.Err(); err != nil {
		panic(abort{err})
	}
	if key := s.spelledKey(e); key != nil {
		return key
	}
	return s.form(e)
}

func (s *scope) form(e ast.Expr) *logical.Expr {
	switch e := e.(type) {
	case *ast.Literal:
		return literal(e)
	case *ast.Column:
		return s.column(e)
	case *ast.Param:
		return logical.ParamRef(s.params.lookup(e))
	case *ast.Unary:
		return s.unary(e)
	case *ast.Binary:
		return s.binary(e)
	case *ast.Logical:
		return s.connective(e)
	case *ast.Between:
		arg := s.share(s.expr(e.Arg), 2)
		return logical.And(compare(e, logical.OpGe, arg, s.expr(e.Low)), compare(e, logical.OpLe, arg, s.expr(e.High)))
	case *ast.InList:
		return s.inList(e)
	case *ast.Case:
		return s.caseOf(e)
	case *ast.Cast:
		return s.explicitCast(e)
	case *ast.Field:
		return field(s.expr(e.Arg), e.Name)
	case *ast.Call:
		return s.call(e)
	case *ast.Subquery:
		return s.scalarSubquery(e)
	case *ast.Exists:
		return s.mark("exists", s.subquery(e.Query).plan, nil)
	case *ast.Quantified:
		return s.quantified(e)
	case *ast.Lambda:
		fail(e, "a lambda is not supported here")
	case *ast.Star:
		fail(e, "* is allowed only in a select list")
	}
	panic(fmt.Sprintf("no binding for %T", e))
}

func (s *scope) exprs(list []ast.Expr) []*logical.Expr { return mapped(list, s.expr) }

func (s *scope) condition(e ast.Expr) *logical.Expr { return cast(e, s.expr(e), vec.Boolean.Type()) }

// conjuncts binds a clause's condition, which may be missing.
func (s *scope) conjuncts(c clause, e ast.Expr) []*logical.Expr {
	if e == nil {
		return nil
	}
	defer s.enter(c)()
	return s.condition(e).Terms(logical.OpAnd)
}

func (s *scope) unary(e *ast.Unary) *logical.Expr {
	switch e.Op {
	case ast.Not:
		return logical.Not(s.condition(e.Arg))
	case ast.IsNull, ast.IsNotNull:
		s.params.allowNull(e.Arg)
		return negatedIf(e.Op == ast.IsNotNull, logical.IsNull(s.expr(e.Arg)))
	}
	return scalar(e, string(e.Op), s.expr(e.Arg))
}

func negatedIf(negate bool, e *logical.Expr) *logical.Expr {
	if negate {
		return logical.Not(e)
	}
	return e
}

var comparisons = map[ast.Op]logical.Op{
	ast.Eq: logical.OpEq, ast.Ne: logical.OpNe, ast.Lt: logical.OpLt, ast.Le: logical.OpLe, ast.Gt: logical.OpGt, ast.Ge: logical.OpGe,
	ast.NotDistinct: logical.OpSame, ast.Distinct: logical.OpSame,
}

func (s *scope) binary(e *ast.Binary) *logical.Expr {
	left, right := s.expr(e.Left), s.expr(e.Right)
	if op, ok := comparisons[e.Op]; ok {
		return negatedIf(e.Op == ast.Distinct, compare(e, op, left, right))
	}
	return scalar(e, string(e.Op), left, right)
}

func (s *scope) connective(e *ast.Logical) *logical.Expr {
	args := mapped(e.Args, s.condition)
	if e.Op == ast.And {
		return logical.And(args...)
	}
	return logical.Or(args...)
}

func (s *scope) explicitCast(e *ast.Cast) *logical.Expr {
	if !e.Try {
		return cast(e, s.expr(e.Arg), typeOf(e.Type))
	}
	tried, err := function.TryCast(s.expr(e.Arg), typeOf(e.Type))
	check(e, err)
	return tried
}

func (s *scope) caseOf(e *ast.Case) *logical.Expr {
	test := s.condition
	if e.Operand != nil {
		operand := s.share(s.expr(e.Operand), len(e.Whens))
		test = func(value ast.Expr) *logical.Expr { return compare(value, logical.OpEq, operand, s.expr(value)) }
	}
	var conds, results []*logical.Expr
	for _, w := range e.Whens {
		conds, results = append(conds, test(w.Cond)), append(results, s.expr(w.Then))
	}
	otherwise := logical.Null(vec.Null.Type())
	if e.Else != nil {
		otherwise = s.expr(e.Else)
	} else if results[0].Type.IsInteger() {
		otherwise = logical.Null(results[0].Type) // as in DuckDB, a literal there does not adapt to later results
	}
	results = unify(e, append(results, otherwise)...)
	var args []*logical.Expr
	for i, cond := range conds {
		args = append(args, cond, results[i])
	}
	return logical.Case(append(args, results[len(conds)])...)
}

// inList tests the list's constants as one set, and compares with the rest one by one.
func (s *scope) inList(e *ast.InList) *logical.Expr {
	arg := s.expr(e.Arg)
	if list := s.listParameter(e.List, arg.Type); list != nil {
		return s.anyElement(e, logical.OpEq, arg, list)
	}
	operands := toCompare(e, arg, s.exprs(e.List))
	var set []vec.Value
	var others []*logical.Expr
	seen := map[vec.Value]bool{}
	for _, item := range operands[1:] {
		if v, ok := valueOf(item); !ok || v.Null {
			others = append(others, item)
		} else if !seen[v] {
			set, seen[v] = append(set, v), true
		}
	}
	arg = s.share(operands[0], min(len(set), 1)+len(others))
	var tests []*logical.Expr
	if len(set) > 0 {
		tests = append(tests, logical.In(arg, set))
	}
	for _, item := range others {
		tests = append(tests, logical.Compare(logical.OpEq, arg, item))
	}
	return logical.Or(tests...)
}

// toCompare casts arg and items to one type. Where they have none in common, text is read as the others' type.
func toCompare(at ast.Node, arg *logical.Expr, items []*logical.Expr) []*logical.Expr {
	operands := append([]*logical.Expr{arg}, items...)
	if unified, err := function.Unify(operands...); err == nil {
		return unified
	}
	var typed []*logical.Expr
	for _, e := range operands {
		if e.Type.ID != vec.Varchar {
			typed = append(typed, e)
		}
	}
	t := unify(at, typed...)[0].Type
	for i, e := range operands {
		operands[i] = cast(at, e, t)
	}
	return operands
}

// valueOf returns the value of a constant expression that does not fail.
func valueOf(e *logical.Expr) (vec.Value, bool) {
	if !eval.IsConstant(e) {
		return vec.NullValue, false
	}
	v, err := eval.Constant(e)
	return v, err == nil
}

// listParameter returns the list that IN (:name) stands for, or nil if e is no such thing.
func (s *scope) listParameter(list []ast.Expr, element vec.Type) *logical.Expr {
	if len(list) != 1 {
		return nil
	}
	use, ok := list[0].(*ast.Param)
	if !ok || use.Name == "" {
		return nil
	}
	p := s.params.lookup(use)
	if p.Type.ID == vec.Null {
		if element.ID == vec.Null {
			element = vec.Varchar.Type()
		}
		p.Type = vec.ListOf(element)
	}
	if p.Type.ID != vec.List {
		return nil
	}
	return logical.ParamRef(p)
}
