package optimize

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

// unnestSubqueries unnests the outermost dependent joins. Those within them
// wait for the next round, when new filters have been pushed down in turn.
func unnestSubqueries(o *optimizer, n logical.Node) logical.Node {
	j, ok := n.(*logical.Join)
	if !ok || !isDependent(j) {
		return logical.MapInputs(n, func(in logical.Node) logical.Node { return unnestSubqueries(o, in) })
	}
	return o.unnest(edited(j, func(j *logical.Join) { j.Left = unnestSubqueries(o, j.Left) }))
}

// unnest makes an ordinary join of a dependent one, by the simplest method that works.
func (o *optimizer) unnest(j *logical.Join) logical.Node {
	alwaysMatches := j.Kind.GivesRight() && len(j.Conds) == 0 && logical.HasOneRow(j.Right)
	if j.Kind == logical.InnerJoin || alwaysMatches {
		return logical.Where(o.forEachRow(j.Left, j.Right), j.Conds...)
	}
	if right, conds, ok := hoisted(j.Right, columnsOf(j.Left)); ok {
		return edited(j, func(j *logical.Join) { j.Right, j.Conds = right, slices.Concat(conds, j.Conds) })
	}
	return o.unnestByDomain(j)
}

// forEachRow returns each left row with the rows that right gives for it.
// The nodes that work a row at a time simply move above the join.
func (o *optimizer) forEachRow(left, right logical.Node) logical.Node {
	if !outerOf(right).Overlaps(columnsOf(left)) {
		return crossJoin(left, right)
	}
	switch n := right.(type) {
	case *logical.Filter, *logical.Unnest, *logical.Hint:
		return logical.WithInputs(n, o.forEachRow(left, n.Inputs()[0]))
	case *logical.Project:
		return passing(o.forEachRow(left, n.Input), n.Items, logical.PropsOf(left).Columns...)
	case *logical.Aggregate:
		if len(n.Keys) == 0 {
			return o.withTotals(n.Calls, func(calls []logical.AggCall) logical.Node {
				// With a key, even a constant one, no input gives no row, and so no match.
				key := logical.Item{Column: o.ids.NewColumn("group", logical.True.Type), Expr: logical.True}
				groups := &logical.Aggregate{Input: logical.Extend(n.Input, key), Keys: []*logical.Column{key.Column}, Calls: calls}
				return o.unnestByDomain(&logical.Join{Kind: logical.LeftJoin, Left: left, Right: groups})
			})
		}
	}
	return o.unnestByDomain(crossJoin(left, right))
}

// withTotals avoids the "count bug". It has leftJoin join the results of calls,
// and gives the rows that found no group what the calls give for no rows.
func (o *optimizer) withTotals(calls []logical.AggCall, leftJoin func([]logical.AggCall) logical.Node) logical.Node {
	partial := mapped(calls, o.twinCall)
	totals := make([]logical.Item, len(calls))
	for i, c := range calls {
		totals[i] = logical.Item{Column: c.Column, Expr: orZero(c, logical.Ref(partial[i].Column))}
	}
	return logical.Extend(leftJoin(partial), totals...)
}

// hoisted returns n without the conditions that use outer, and those conditions,
// if it uses outer in no other way and they can wait until after n.
func hoisted(n logical.Node, outer logical.ColSet) (_ logical.Node, conds []*logical.Expr, ok bool) {
	if !outerOf(n).Overlaps(outer) {
		return n, nil, true
	}
	if len(n.Inputs()) == 0 {
		return nil, nil, false
	}
	input, conds, ok := hoisted(n.Inputs()[0], outer)
	if !ok {
		return nil, nil, false
	}
	// A guarded condition goes along with those that came before it.
	hoist := func(own []*logical.Expr) (kept []*logical.Expr) {
		for _, c := range own {
			if logical.Uses(c).Overlaps(outer) || len(conds) > 0 && c.IsGuarded() {
				conds = append(conds, c)
			} else {
				kept = append(kept, c)
			}
		}
		return kept
	}
	isSelfContained := !logical.PropsOf(n).Uses.Overlaps(outer) && !anyGuarded(logical.Exprs(n))
	switch n := n.(type) {
	case *logical.Filter:
		kept := hoist(n.Conds)
		return logical.Where(input, kept...), conds, true
	case *logical.Sort, *logical.Hint:
		return input, conds, true
	case *logical.Project:
		return passing(input, n.Items, columnsOf(input).Among(columnsIn(conds...))...), conds, isSelfContained
	case *logical.Join:
		if n.Kind != logical.InnerJoin {
			ok = isSelfContained && n.Kind != logical.FullJoin && n.Kind != logical.SingleJoin && !outerOf(n.Right).Overlaps(outer)
			return logical.WithInputs(n, input, n.Right), conds, ok
		}
		right, rightConds, ok := hoisted(n.Right, outer)
		conds = append(conds, rightConds...)
		kept := hoist(n.Conds)
		return &logical.Join{Left: input, Right: right, Conds: kept}, conds, ok
	}
	return nil, nil, false
}
