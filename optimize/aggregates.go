package optimize

import (
	"cmp"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func isDistinct(c logical.AggCall) bool { return len(c.Distinct) > 0 }
func isOrdered(c logical.AggCall) bool  { return c.Func.Ordered }

// canRollUp reports whether a call can be computed from its results over parts of the rows.
func canRollUp(c logical.AggCall) bool {
	return c.Func.Rollup != nil && !isDistinct(c) && !isOrdered(c)
}

// call returns the call over other columns.
func (r renaming) call(c logical.AggCall) logical.AggCall { return mapCall(c, r.expr) }

func mapCall(c logical.AggCall, f func(*logical.Expr) *logical.Expr) logical.AggCall {
	c.Args, c.Distinct = mapped(c.Args, f), mapped(c.Distinct, f)
	if c.Filter != nil {
		c.Filter = f(c.Filter)
	}
	return c
}

// twinCall returns the same call with a new column for its result.
func (o *optimizer) twinCall(c logical.AggCall) logical.AggCall {
	c.Column = o.ids.NewColumn(c.Column.Name, c.Column.Type)
	return c
}

// inTwoSteps splits calls into partial ones, and final ones that combine their results.
func (o *optimizer) inTwoSteps(calls []logical.AggCall) (partial, final []logical.AggCall) {
	partial = mapped(calls, o.twinCall)
	for i, c := range calls {
		final = append(final, rolledUp(c, partial[i].Column))
	}
	return partial, final
}

// rolledUp returns the call that gives c's result from partial results.
func rolledUp(c logical.AggCall, partial *logical.Column) logical.AggCall {
	return logical.AggCall{Column: c.Column, Func: c.Func.Rollup, Args: []*logical.Expr{logical.Ref(partial)}}
}

// orZero returns a result of c where NULL stands for no rows, as c gives it for no rows.
func orZero(c logical.AggCall, result *logical.Expr) *logical.Expr {
	if c.Func.Null != logical.ZeroIfEmpty {
		return result
	}
	return logical.Coalesce(result, logical.Const(result.Type, vec.Value{}))
}

// simplifyAggregate drops filters and DISTINCTs that make no difference, and computes equal calls once.
func simplifyAggregate(_ *optimizer, a *logical.Aggregate) logical.Node {
	var (
		calls   []logical.AggCall
		copies  []logical.Item
		index   exprIndex
		changed bool
	)
	for _, c := range a.Calls {
		if c.Filter != nil && is(c.Filter, true) {
			c.Filter, changed = nil, true
		}
		if isDistinct(c) && c.Func.IgnoresDuplicates {
			c.Distinct, changed = nil, true
		}
		if i, isNew := index.add(callAsExpr(c)); isNew {
			calls = append(calls, c)
		} else {
			copies, changed = append(copies, logical.Item{Column: c.Column, Expr: logical.Ref(calls[i].Column)}), true
		}
	}
	if !changed {
		return a
	}
	return logical.Extend(&logical.Aggregate{Input: a.Input, Keys: a.Keys, Calls: calls}, copies...)
}

// callAsExpr returns an expression, only for comparing, that is equal for equal calls.
func callAsExpr(c logical.AggCall) *logical.Expr {
	f := &logical.Func{Name: c.Func.Name, Symbol: c.Func.State}
	shape := logical.BigInt(int64(len(c.Distinct)))
	return logical.Call(f, c.Column.Type, slices.Concat([]*logical.Expr{shape, cmp.Or(c.Filter, logical.True)}, c.Args, c.Distinct)...)
}
