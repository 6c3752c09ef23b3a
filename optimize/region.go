package optimize

import (
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/optimize/joinorder"
)

// region is a tree of joins taken apart, to be put together in any order.
type region struct {
	relations []relation
	// conds are those of the inner joins and of the filters among them, in the order of their evaluation.
	conds []*logical.Expr
	// above are the projections and With nodes among the joins, which will go over all of them, lowest first.
	above []logical.Node
}

// relation is an input of a region.
type relation struct {
	plan logical.Node
	// join is set if plan is the right side of a left, semi, anti or mark join. Such a
	// join commutes with the others wherever the left columns that it uses are at hand.
	join *logical.Join
}

func (r relation) columns() logical.ColSet {
	if r.join != nil && r.join.Kind == logical.MarkJoin {
		return logical.SetOf(r.join.Mark)
	}
	return columnsOf(r.plan)
}

// isMovable reports whether a join can be part of a region. Left and semi joins
// that can fail are not, since they would come to see other rows.
func isMovable(j *logical.Join) bool {
	switch j.Kind {
	case logical.FullJoin, logical.SingleJoin:
		return false
	case logical.InnerJoin:
		return !anyVolatile(j.Conds)
	}
	return !anyGuarded(logical.Exprs(j))
}

func regionOf(n logical.Node) *region {
	r := new(region)
	r.gather(n, logical.ColSet{}, joinorder.MaxRelations)
	return r
}

// gather adds n, as no more relations than room. The conditions above n read used.
func (r *region) gather(n logical.Node, used logical.ColSet, room int) {
	if room < 2 || !leadsToJoin(n, used) {
		r.relations = append(r.relations, relation{plan: n})
		return
	}
	switch n := n.(type) {
	case *logical.Filter:
		r.gather(n.Input, used.Union(logical.PropsOf(n).Uses), room)
		r.conds = append(r.conds, n.Conds...)
	case *logical.Project:
		r.gather(n.Input, used, room)
		r.above = append(r.above, n)
	case *logical.With:
		r.gather(n.Body, used, room)
		r.above = append(r.above, n)
	case *logical.Join:
		used = used.Union(logical.PropsOf(n).Uses)
		before := len(r.relations)
		if r.gather(n.Left, used, room-1); n.Kind != logical.InnerJoin {
			r.relations = append(r.relations, relation{n.Right, n})
			return
		}
		r.gather(n.Right, used, room-(len(r.relations)-before))
		r.conds = append(r.conds, n.Conds...)
	}
}

// leadsToJoin reports whether n is a movable join, or is over one and can wait for the joins above.
func leadsToJoin(n logical.Node, used logical.ColSet) bool {
	switch n := n.(type) {
	case *logical.Join:
		return isMovable(n)
	case *logical.Filter:
		return !anyVolatile(n.Conds) && leadsToJoin(n.Input, used.Union(logical.PropsOf(n).Uses))
	case *logical.Project:
		return !columnsOf(n).Minus(columnsOf(n.Input)).Overlaps(used) && !anyVolatile(logical.Exprs(n)) && leadsToJoin(n.Input, used)
	case *logical.With:
		return leadsToJoin(n.Body, used)
	}
	return false
}

// holding returns the relations that have any of cols.
func (r *region) holding(cols logical.ColSet) (set joinorder.Set) {
	for i, rel := range r.relations {
		if rel.columns().Overlaps(cols) {
			set |= joinorder.Only(i)
		}
	}
	return set
}

// columnsOf returns the columns of some relations.
func (r *region) columnsOf(set joinorder.Set) (cols logical.ColSet) {
	for i := range set.All() {
		cols = cols.Union(r.relations[i].columns())
	}
	return cols
}

// all returns the set of the relations.
func (r *region) all() joinorder.Set { return joinorder.Only(len(r.relations)) - 1 }

// needs returns the relations that must be joined before relation i, which is not inner.
func (r *region) needs(i int) joinorder.Set {
	j := r.relations[i].join
	if needs := r.holding(logical.PropsOf(j).Uses) &^ joinorder.Only(i); needs != 0 {
		return needs
	}
	return joinorder.Only(0)
}

// topped returns joined with the nodes that were lifted out put over it.
func (r *region) topped(joined logical.Node) logical.Node {
	for _, n := range r.above {
		if p, ok := n.(*logical.Project); ok {
			joined = logical.Extend(joined, filtered(p.Items, func(it logical.Item) bool { return !it.Passes() })...)
		} else {
			joined = logical.WithInputs(n, n.Inputs()[0], joined)
		}
	}
	return joined
}
