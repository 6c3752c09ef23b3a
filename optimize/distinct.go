package optimize

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// rewriteDistinctAggregates removes the duplicates by grouping twice:
//
//	count(DISTINCT x), sum(y) by k  =>  count(x), sum(s) by k over (s = sum(y) by k, x)
//
// Calls that need different first groupings read a shared input, and their results are joined.
func rewriteDistinctAggregates(o *optimizer, a *logical.Aggregate) logical.Node {
	distincts, plain := partition(a.Calls, isDistinct)
	if len(distincts) == 0 {
		return a
	}
	keys := computer{ids: o.ids}
	var parts []distinctPart
	for _, c := range distincts {
		c, on := deduplicated(c, a.Keys, &keys)
		i := slices.IndexFunc(parts, func(p distinctPart) bool { return slices.Equal(p.on, on) })
		if i < 0 {
			i, parts = len(parts), append(parts, distinctPart{on: on})
		}
		parts[i].calls = append(parts[i].calls, c)
	}
	input := logical.Extend(a.Input, keys.items...)
	if len(parts) == 1 && all(plain, canRollUp) {
		return o.groupTwice(input, a.Keys, parts[0], plain)
	}
	if len(plain) > 0 {
		parts = append(parts, distinctPart{calls: plain})
	}
	return o.joinParts(input, a.Keys, parts)
}

// countValuesFirst has grouping count the values, which a state does slowly and cannot spill:
//
//	mode(x), sum(y) by k  =>  commonest(x, n), sum(s) by k over (n = count(), s = sum(y) by k, x)
//
// Two such calls would have the first grouping count pairs of values, so they are left alone.
func countValuesFirst(o *optimizer, a *logical.Aggregate) logical.Node {
	counting, plain := partition(a.Calls, func(c logical.AggCall) bool { return c.Func.Weighted != nil && !isDistinct(c) })
	if len(counting) != 1 || !all(plain, canRollUp) {
		return a
	}
	keys, c := computer{ids: o.ids}, counting[0]
	c.Distinct = []*logical.Expr{function.Unpacked(c.Args[0])}
	c, on := deduplicated(c, a.Keys, &keys)
	count := logical.AggCall{Column: o.ids.NewColumn("count", vec.BigInt.Type()), Func: function.Count()}
	c.Func, c.Args = c.Func.Weighted, append(c.Args, logical.Ref(count.Column))
	return o.groupTwice(logical.Extend(a.Input, keys.items...), a.Keys, distinctPart{on, []logical.AggCall{c}}, plain, count)
}

// groupTwice computes a part's calls over its distinct rows, and rolls the plain calls up through them.
// The part's calls may read the results of extra calls in the first grouping.
func (o *optimizer) groupTwice(input logical.Node, keys []*logical.Column, part distinctPart, plain []logical.AggCall, extra ...logical.AggCall) logical.Node {
	partial, final := o.inTwoSteps(plain)
	first := &logical.Aggregate{Input: input, Keys: distinct(slices.Concat(keys, part.on)), Calls: append(partial, extra...)}
	return &logical.Aggregate{Input: first, Keys: keys, Calls: append(part.calls, final...)}
}

// distinctPart is some calls, and the columns besides the keys that make their rows distinct, if any.
type distinctPart struct {
	on    []*logical.Column
	calls []logical.AggCall
}

// deduplicated returns the columns to group by first, and the call in terms of them.
func deduplicated(c logical.AggCall, groupKeys []*logical.Column, keys *computer) (logical.AggCall, []*logical.Column) {
	var on []*logical.Column
	key := func(e *logical.Expr) *logical.Expr {
		on = append(on, keys.column("distinct", e))
		return logical.Ref(on[len(on)-1])
	}
	survives := func(e *logical.Expr) bool { return isDeterminedBy(e, c.Distinct, logical.SetOf(groupKeys...)) }
	value := key
	if c.Filter != nil && !survives(c.Filter) {
		// The rows that the filter rejects all fall into groups of their own.
		filter := c.Filter
		value = func(e *logical.Expr) *logical.Expr { return key(logical.Case(filter, e, logical.Null(e.Type))) }
		c.Filter = key(filter)
	}
	values := mapped(c.Distinct, value)
	rewrite := func(e *logical.Expr) *logical.Expr { return replaced(e, c.Distinct, values) }
	result := logical.AggCall{Column: c.Column, Func: c.Func, Args: mapped(c.Args, func(e *logical.Expr) *logical.Expr {
		if survives(e) {
			return rewrite(e)
		}
		return value(e)
	})}
	if c.Filter != nil {
		result.Filter = rewrite(c.Filter)
	}
	return result, on
}

// isDeterminedBy reports whether e is built from nothing but parts, cols and constants.
func isDeterminedBy(e *logical.Expr, parts []*logical.Expr, cols logical.ColSet) bool {
	if slices.ContainsFunc(parts, e.Equal) {
		return true
	}
	if e.Op == logical.OpColumn {
		return cols.Has(e.Column)
	}
	return all(e.Args, func(a *logical.Expr) bool { return isDeterminedBy(a, parts, cols) })
}

// replaced returns e with each of from, outermost first, replaced by its counterpart in to.
func replaced(e *logical.Expr, from, to []*logical.Expr) *logical.Expr {
	if i := slices.IndexFunc(from, e.Equal); i >= 0 && !isConst(e) {
		return to[i]
	}
	return withArgs(e, mapped(e.Args, func(a *logical.Expr) *logical.Expr { return replaced(a, from, to) })...)
}

// joinParts aggregates input once for each part. All have the same groups, so an inner join loses none.
func (o *optimizer) joinParts(input logical.Node, keys []*logical.Column, parts []distinctPart) logical.Node {
	source, reader := o.shareInPlace("grouped", input)
	var joined logical.Node
	for _, p := range parts {
		var to renaming
		if joined != nil {
			twins := o.ids.Twins(logical.PropsOf(input).Columns)
			reader, to = source.readAs(twins), renamingOf(logical.PropsOf(input).Columns, twins)
		}
		if p.on != nil {
			reader = &logical.Aggregate{Input: reader, Keys: mapped(distinct(slices.Concat(keys, p.on)), to.column)}
		}
		part := &logical.Aggregate{Input: reader, Keys: mapped(keys, to.column), Calls: mapped(p.calls, to.call)}
		if joined == nil {
			joined = part
		} else {
			joined = &logical.Join{Left: joined, Right: part, Conds: allSame(keys, part.Keys)}
		}
	}
	return source.around(joined)
}
