package bind

import (
	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func (s *scope) subquery(q *ast.Query) relation {
	if s.catalog == nil {
		fail(q, "a subquery is not supported here")
	}
	return s.query(q)
}

func (s *scope) scalarSubquery(e *ast.Subquery) *logical.Expr {
	r := s.subquery(e.Query)
	requireColumns(e, r, 1)
	return s.single(r.plan, r.columns[0])
}

func requireColumns(at ast.Node, r relation, n int) {
	if len(r.columns) != n {
		fail(at, "the subquery gives %s, but must give %d", counted(len(r.columns), "column"), n)
	}
}

// single stands for a column of a plan that gives at most one row.
func (b *binder) single(plan logical.Node, result *logical.Column) *logical.Expr {
	return b.postpone(result.Type, &deferred{join: &logical.Join{Kind: logical.SingleJoin, Right: plan}, result: result})
}

// mark stands for whether a plan has a row, or one that passes the test if there is one.
func (b *binder) mark(name string, plan logical.Node, test *logical.Expr) *logical.Expr {
	mark := b.ids.NewColumn(name, vec.Boolean.Type())
	return b.postpone(mark.Type, &deferred{join: &logical.Join{Kind: logical.MarkJoin, Right: plan, Mark: mark, Test: test}, result: mark})
}

var opposites = map[logical.Op]logical.Op{
	logical.OpEq: logical.OpNe, logical.OpNe: logical.OpEq,
	logical.OpLt: logical.OpGe, logical.OpGe: logical.OpLt,
	logical.OpGt: logical.OpLe, logical.OpLe: logical.OpGt,
}

// quantified binds ANY, and ALL as the lack of any row for which the opposite holds.
func (s *scope) quantified(e *ast.Quantified) *logical.Expr {
	op := comparisons[e.Op]
	if _, ok := opposites[op]; !ok {
		fail(e, "%s with ANY or ALL is not supported", e.Op)
	}
	if e.All {
		op = opposites[op]
	}
	if e.List != nil {
		arg := s.expr(e.Arg)
		list := s.listParameter([]ast.Expr{e.List}, arg.Type)
		if list == nil {
			list = s.listArg("ANY or ALL", e.List)
		}
		return negatedIf(e.All, s.anyElement(e, op, arg, list))
	}
	r := s.subquery(e.Query)
	return negatedIf(e.All, s.mark("any", r.plan, s.rowTest(e, op, r)))
}

// rowTest compares the left side of ANY, which may be a row, with a row of r.
func (s *scope) rowTest(e *ast.Quantified, op logical.Op, r relation) *logical.Expr {
	row, ok := e.Arg.(*ast.Call)
	if !ok || row.Name.Name != "row" || len(r.columns) == 1 && r.columns[0].Type.ID == vec.Struct {
		requireColumns(e.Query, r, 1)
		return s.testAgainst(e, op, s.expr(e.Arg), r.columns[0])
	}
	requireColumns(e.Query, r, len(row.Args))
	if op != logical.OpEq {
		return compare(e, op, s.expr(row), scalar(e, "row", refs(r.columns)...))
	}
	tests := make([]*logical.Expr, len(row.Args))
	for i, arg := range row.Args {
		tests[i] = s.testAgainst(arg, op, s.expr(arg), r.columns[i])
	}
	return logical.And(tests...)
}

// testAgainst has a volatile arg be evaluated once, and not for each row that it is compared with.
func (b *binder) testAgainst(at ast.Node, op logical.Op, arg *logical.Expr, c *logical.Column) *logical.Expr {
	if arg.IsVolatile() {
		arg = b.postpone(arg.Type, &deferred{value: arg})
	}
	return compare(at, op, arg, logical.Ref(c))
}

// anyElement is arg op ANY of the elements of a list.
func (s *scope) anyElement(at ast.Node, op logical.Op, arg, list *logical.Expr) *logical.Expr {
	elements := s.elementsOf(list)
	return s.mark("any", elements, s.testAgainst(at, op, arg, elements.Elements[0]))
}

func refs(columns []*logical.Column) []*logical.Expr { return mapped(columns, logical.Ref) }
