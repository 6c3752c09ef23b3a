package optimize

import (
	"cmp"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/optimize/joinorder"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// pushAggregateThroughJoin aggregates some of the joined relations first, by the
// columns that are still needed, where that is cheaper. The join then repeats or drops
// a partial result just as it would each of its rows, and the calls' Rollup combines them.
func pushAggregateThroughJoin(o *optimizer, a *logical.Aggregate) logical.Node {
	input, computed := a.Input, []logical.Item(nil)
	if p, ok := input.(*logical.Project); ok {
		input, computed = p.Input, filtered(p.Items, func(it logical.Item) bool { return !it.Passes() })
	}
	if len(a.Keys) == 0 || !all(a.Calls, canRollUp) || anyGuarded(logical.Exprs(a)) || anyGuarded(mapped(computed, itemExpr)) {
		return a
	}
	r := regionOf(input)
	if len(r.relations) < 2 || len(r.above) > 0 || anyGuarded(r.conds) {
		return a
	}
	e := &eagerAggregation{optimizer: o, region: r, computed: computed}
	e.Aggregate = &logical.Aggregate{Keys: a.Keys, Calls: mapped(a.Calls, caseAsFilter)}
	var alternatives []logical.Node
	for _, core := range e.cores() {
		if plan, ok := e.over(core); ok {
			alternatives = append(alternatives, plan)
		}
	}
	return o.cheapest(a, alternatives...)
}

// caseAsFilter turns sum(CASE WHEN c THEN x END) into sum(x) with the filter c, since a NULL argument is skipped.
func caseAsFilter(c logical.AggCall) logical.AggCall {
	if len(c.Args) == 1 && c.Filter == nil && c.Args[0].Op == logical.OpCase {
		if branches := c.Args[0].Args; len(branches) == 3 && isNull(branches[2]) {
			c.Filter, c.Args = branches[0], branches[1:2]
		}
	}
	return c
}

// eagerAggregation is an aggregation over a region, with some columns computed in between.
type eagerAggregation struct {
	*optimizer
	*region
	*logical.Aggregate
	computed []logical.Item
}

// reads returns the region's columns behind cols.
func (e *eagerAggregation) reads(cols logical.ColSet) logical.ColSet {
	for _, it := range e.computed {
		if cols.Has(it.Column) {
			cols = cols.Union(logical.Uses(it.Expr))
		}
	}
	return cols
}

// cores returns the sets of relations that may be worth aggregating first: those
// that the calls read, and all but the ones that are there to name the groups.
func (e *eagerAggregation) cores() []joinorder.Set {
	var measured joinorder.Set
	for _, c := range e.Calls {
		measured |= e.holding(e.reads(logical.Uses(c.Args...)))
	}
	if measured == 0 {
		measured = e.holding(e.reads(logical.Uses(logical.Exprs(e.Aggregate)...)))
	}
	if measured == 0 {
		sizes := mapped(e.relations, func(r relation) float64 { return e.estimator.Rows(r.plan) })
		measured = joinorder.Only(slices.Index(sizes, slices.Max(sizes)))
	}
	naming := func(keys []*logical.Column) joinorder.Set {
		return e.holding(e.reads(logical.SetOf(keys...))) &^ measured
	}
	texts := filtered(e.Keys, func(c *logical.Column) bool { return c.Type.Kind() == vec.TextKind })
	cores := []joinorder.Set{measured, e.reachable(measured, naming(e.Keys)), e.reachable(measured, naming(texts))}
	return filtered(distinct(cores), func(core joinorder.Set) bool { return core != e.all() })
}

// reachable returns the relations that conditions connect with start, other than by way of avoided.
func (r *region) reachable(start, avoided joinorder.Set) joinorder.Set {
	links := mapped(r.conds, func(c *logical.Expr) joinorder.Set { return r.holding(logical.Uses(c)) })
	for i, rel := range r.relations {
		if rel.join != nil {
			links = append(links, r.needs(i)|joinorder.Only(i))
		}
	}
	for before := joinorder.Set(0); start != before; {
		before = start
		for _, link := range links {
			if link&start != 0 && link&avoided == 0 {
				start |= link
			}
		}
	}
	return start
}

// over returns the plan that aggregates core first, if there is one.
func (e *eagerAggregation) over(core joinorder.Set) (_ logical.Node, ok bool) {
	first, cols := core.First(), e.columnsOf(core)
	isPadded := core.Len() == 1 && e.relations[first].join != nil
	if isPadded && !e.ignoresPadding(e.relations[first]) {
		return nil, false
	}
	inner, outer := new(region), new(region)
	inner.conds, outer.conds = partition(e.conds, func(c *logical.Expr) bool { return !isPadded && within(cols)(c) })
	below, above := partition(e.computed, func(it logical.Item) bool { return !isPadded && within(cols)(it.Expr) })
	needed := logical.SetOf(e.Keys...).Union(logical.Uses(outer.conds...)).Union(logical.Uses(mapped(above, itemExpr)...))
	for i, rel := range e.relations {
		switch inCore := core.Covers(joinorder.Only(i)); {
		case inCore && !isPadded && rel.join != nil && !core.Covers(e.needs(i)):
			return nil, false
		case inCore && !isPadded:
			inner.relations = append(inner.relations, rel)
		default:
			if outer.relations = append(outer.relations, rel); rel.join != nil {
				needed = needed.Union(logical.PropsOf(rel.join).Uses)
			}
		}
	}
	if isPadded {
		inner.relations = []relation{{plan: e.relations[first].plan}}
	}
	input := logical.Extend(inner.joined(), below...)
	partial, final := e.inTwoSteps(e.Calls)
	isEarly := within(columnsOf(input))
	for i, c := range partial {
		if !all(c.Args, isEarly) {
			return nil, false
		}
		if c.Filter != nil && !isEarly(c.Filter) {
			if isPadded {
				return nil, false
			}
			partial[i].Filter, final[i].Filter, needed = nil, c.Filter, needed.Union(logical.Uses(c.Filter))
		}
	}
	early := &logical.Aggregate{Input: input, Keys: needed.Among(logical.PropsOf(input).Columns), Calls: partial}
	if len(early.Keys) == 0 {
		return nil, false // it would give a row even for no input
	}
	if isPadded {
		outer.relations[first].plan = simplifyAggregate(e.optimizer, early)
	} else {
		outer.relations = slices.Insert(outer.relations, 0, relation{plan: simplifyAggregate(e.optimizer, early)})
	}
	return removeRedundantAggregate(e.optimizer, &logical.Aggregate{Input: logical.Extend(outer.joined(), above...), Keys: e.Keys, Calls: final}), true
}

// ignoresPadding reports whether r is left-joined, and its padded rows add nothing to any call.
func (e *eagerAggregation) ignoresPadding(r relation) bool {
	return r.join.Kind == logical.LeftJoin && all(e.Calls, func(c logical.AggCall) bool {
		skipped := logical.RejectsNull(cmp.Or(c.Filter, logical.True))
		for _, a := range c.Args {
			skipped = skipped.Union(a.Strict())
		}
		return skipped.Overlaps(r.columns())
	})
}

// joined returns the region's relations joined in the order in which they are listed.
func (r *region) joined() logical.Node {
	plan, conds := r.relations[0].plan, r.conds
	for _, rel := range r.relations[1:] {
		if rel.join != nil {
			plan = logical.WithInputs(rel.join, plan, rel.plan)
		} else {
			plan = crossJoin(plan, rel.plan)
		}
		var ready []*logical.Expr
		if ready, conds = partition(conds, within(columnsOf(plan))); rel.join == nil {
			plan = &logical.Join{Left: plan.Inputs()[0], Right: rel.plan, Conds: ready}
		} else {
			plan = logical.Where(plan, ready...)
		}
	}
	return logical.Where(plan, conds...)
}

// summarizeExists reduces the right side of EXISTS to a row for each key, where that is cheaper.
// One inequality may remain: some b.x differs from a.x just when the least or the greatest does.
// A mark join then becomes a left join, which can build on its left and filter the right by it.
func summarizeExists(o *optimizer, j *logical.Join) logical.Node {
	if !testsExistence(j.Kind) || j.Test != nil || anyGuarded(j.Conds) {
		return j
	}
	left, right := columnsOf(j.Left), columnsOf(j.Right)
	equalities, others := partition(j.Conds, func(c *logical.Expr) bool {
		_, r, ok := equated(c, left, right)
		return ok && r.Bare().Op == logical.OpColumn
	})
	if len(equalities) == 0 || len(others) > 1 || len(others) == 0 && j.Kind != logical.MarkJoin {
		return j
	}
	summary := &logical.Aggregate{Input: j.Right, Keys: right.Among(columnsIn(equalities...))}
	conds := equalities
	for _, c := range others {
		l, r, ok := compared(c, left, right)
		if !ok || isEquality(c) {
			return j
		}
		holdsFor := func(f *logical.AggFunc) *logical.Expr {
			extreme := o.ids.NewColumn(f.Name, r.Type)
			summary.Calls = append(summary.Calls, logical.AggCall{Column: extreme, Func: f, Args: []*logical.Expr{r}})
			if l == c.Args[0] {
				return withArgs(c, l, logical.Ref(extreme))
			}
			return withArgs(c, logical.Ref(extreme), l)
		}
		conds = append(conds, logical.Or(holdsFor(function.Min(r.Type)), holdsFor(function.Max(r.Type))))
	}
	if j.Kind != logical.MarkJoin {
		return o.cheapest(j, &logical.Join{Kind: j.Kind, Left: j.Left, Right: summary, Conds: conds})
	}
	witnesses := logical.RejectsNull(equalities...).Among(summary.Keys)
	if len(witnesses) == 0 {
		return j
	}
	joined := &logical.Join{Kind: logical.LeftJoin, Left: j.Left, Right: summary, Conds: conds}
	return o.cheapest(j, logical.Extend(joined, logical.Item{Column: j.Mark, Expr: logical.Not(logical.IsNull(logical.Ref(witnesses[0])))}))
}
