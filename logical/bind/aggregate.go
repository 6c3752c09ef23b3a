package bind

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// aggregateCall adds an aggregate to the innermost query whose columns it reads.
func (s *scope) aggregateCall(c *ast.Call) *logical.Expr {
	reads := map[*scope]int{}
	for level := s; level != nil; level = level.outer {
		reads[level] = level.reads
	}
	leave := s.enter(clause{name: "the arguments of an aggregate"})
	call := s.aggregateArgs(c)
	leave()
	owner := s
	for owner != nil && owner.reads == reads[owner] {
		owner = owner.outer
	}
	if owner == nil {
		for owner = s; owner.clause == lambdaBody; {
			owner = owner.outer
		}
	}
	owner.use(c, aggregates)
	return lowerAggregate(c, call, func(primitive logical.AggCall, t vec.Type) *logical.Expr {
		return logical.Ref(owner.addAggregate(c, primitive, t))
	})
}

func (s *scope) aggregateArgs(c *ast.Call) function.AggregateCall {
	call := function.AggregateCall{Name: c.Name.Name, Args: s.exprs(c.Args), Distinct: c.Distinct, Order: s.orderArgs(c, c.OrderBy)}
	var conds []*logical.Expr
	if c.Filter != nil {
		conds = append(conds, s.condition(c.Filter))
	}
	if c.IgnoreNulls && len(call.Args) > 0 {
		conds = append(conds, logical.Not(logical.IsNull(call.Args[0])))
	}
	if conds != nil {
		call.Filter = logical.And(conds...)
	}
	return call
}

func (s *scope) orderArgs(at ast.Node, order []ast.OrderItem) []function.OrderArg {
	return mapped(order, func(o ast.OrderItem) function.OrderArg {
		if o.Expr == nil {
			fail(at, "ORDER BY ALL in a call or window is not supported")
		}
		return orderArg(o, s.expr(o.Expr))
	})
}

func orderArg(o ast.OrderItem, e *logical.Expr) function.OrderArg {
	return function.OrderArg{Expr: e, Descending: o.Descending, NullsFirst: o.NullsFirst}
}

func lowerAggregate(at ast.Node, call function.AggregateCall, add func(logical.AggCall, vec.Type) *logical.Expr) *logical.Expr {
	e, err := function.Aggregate(call, add)
	check(at, err)
	return e
}

func (s *scope) addAggregate(c *ast.Call, call logical.AggCall, t vec.Type) *logical.Column {
	g := &s.block.grouping
	for _, e := range call.Exprs() {
		if s.inputsOf(e).Overlaps(s.block.computed) {
			fail(c, "an aggregate is not allowed in the arguments of an aggregate")
		}
	}
	for _, other := range g.calls {
		if sameAggregate(other, call) && other.Column.Type.Equal(t) {
			return other.Column
		}
	}
	call.Column = s.newComputed(call.Func.Name, t)
	g.calls = append(g.calls, call)
	return call.Column
}

// newComputed makes a column for the result of an aggregate or window function.
func (s *scope) newComputed(name string, t vec.Type) *logical.Column {
	c := s.ids.NewColumn(name, t)
	s.block.computed.Add(c)
	return c
}

func sameAggregate(a, b logical.AggCall) bool {
	sameFunc := a.Func == b.Func || a.Func != nil && b.Func != nil && a.Func.State == b.Func.State && a.Func.Name == b.Func.Name
	return sameFunc && sameExprs(a.Args, b.Args) && sameExprs(a.Distinct, b.Distinct) && a.Filter.Equal(b.Filter) &&
		!slices.ContainsFunc(a.Exprs(), (*logical.Expr).IsVolatile)
}

func sameExprs(a, b []*logical.Expr) bool { return slices.EqualFunc(a, b, (*logical.Expr).Equal) }
