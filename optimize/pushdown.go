package optimize

import (
	"math"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// combineFilters makes one filter of two. A volatile one stays apart, since
// conditions that overtook it would change which rows it draws.
func combineFilters(_ *optimizer, f, below *logical.Filter) logical.Node {
	if anyVolatile(below.Conds) {
		return f
	}
	return where(below, f.Conds)
}

// where filters input, adding to its own conditions if it has some.
func where(input logical.Node, conds []*logical.Expr) logical.Node {
	if f, ok := input.(*logical.Filter); ok && len(conds) > 0 && !anyVolatile(f.Conds) {
		return logical.Where(f.Input, slices.Concat(f.Conds, conds)...)
	}
	return logical.Where(input, conds...)
}

// sink gives the conditions of f that fit to rebuild, which returns f's input
// with them applied. Conditions on outer columns stay, for unnesting to find.
func sink(f *logical.Filter, fits func(*logical.Expr) bool, rebuild func(moved []*logical.Expr) logical.Node) logical.Node {
	isLocal := within(columnsOf(f.Input))
	moved, kept := splitMovable(f.Conds, func(c *logical.Expr) bool { return isLocal(c) && fits(c) })
	if len(moved) == 0 {
		return f
	}
	return logical.Where(rebuild(moved), kept...)
}

// sinkOn moves the conditions on cols beneath f's input, which has one input itself.
func sinkOn(f *logical.Filter, cols logical.ColSet) logical.Node {
	return sink(f, within(cols), func(moved []*logical.Expr) logical.Node {
		return logical.MapInputs(f.Input, func(in logical.Node) logical.Node { return where(in, moved) })
	})
}

// maxInlined bounds the growth of a condition that takes in the definitions of
// its columns. Through a chain of x + x it would double at every step.
const maxInlined = 200

// pushThroughProject rewrites conditions in terms of a projection's input.
func pushThroughProject(_ *optimizer, f *logical.Filter, p *logical.Project) logical.Node {
	if anyVolatile(logical.Exprs(p)) {
		return f
	}
	defs := definitions(p.Items)
	inline := func(c *logical.Expr) *logical.Expr { return c.Substitute(defs) }
	fits := func(c *logical.Expr) bool { return size(inline(c)) <= max(size(c), maxInlined) }
	return sink(f, fits, func(moved []*logical.Expr) logical.Node {
		return &logical.Project{Input: where(p.Input, mapped(moved, inline)), Items: p.Items}
	})
}

// pushThroughAggregate moves conditions on the keys, which drop whole groups.
// Without keys there is a row even for no input, so even FALSE must stay.
func pushThroughAggregate(_ *optimizer, f *logical.Filter, a *logical.Aggregate) logical.Node {
	if len(a.Keys) == 0 {
		return f
	}
	return sinkOn(f, logical.SetOf(a.Keys...))
}

// pushThroughWindow moves conditions that drop whole partitions. Any other would change the frames.
func pushThroughWindow(_ *optimizer, f *logical.Filter, w *logical.Window) logical.Node {
	return sinkOn(f, logical.SetOf(w.Partition...))
}

// pushThroughUnion filters each branch.
func pushThroughUnion(_ *optimizer, f *logical.Filter, u *logical.Union) logical.Node {
	return sink(f, within(columnsOf(u)), func(moved []*logical.Expr) logical.Node {
		return &logical.Union{Columns: u.Columns, Branches: mapped(u.Branches, func(b logical.Branch) logical.Branch {
			b.Input = where(b.Input, mapped(moved, renamingOf(u.Columns, b.Columns).expr))
			return b
		})}
	})
}

// pushThroughOthers moves conditions beneath the nodes that hand on rows whatever
// the other rows are. A limit is not among them.
func pushThroughOthers(_ *optimizer, f *logical.Filter) logical.Node {
	switch in := f.Input.(type) {
	case *logical.Sort, *logical.Hint:
		return sinkOn(f, columnsOf(in))
	case *logical.With:
		return sink(f, within(columnsOf(in)), func(moved []*logical.Expr) logical.Node {
			return logical.WithInputs(in, in.Def.Input, where(in.Body, moved))
		})
	case *logical.Unnest:
		// An empty list drops its row, and so acts as a guard.
		fits := func(c *logical.Expr) bool { return within(columnsOf(in.Input))(c) && !c.IsGuarded() }
		return sink(f, fits, func(moved []*logical.Expr) logical.Node { return logical.WithInputs(in, where(in.Input, moved)) })
	}
	return f
}

// pushThroughJoin moves a filter's conditions into the join beneath it, and a join's into its inputs.
func pushThroughJoin(_ *optimizer, n logical.Node) logical.Node {
	switch n := n.(type) {
	case *logical.Join:
		return pushJoinConds(n)
	case *logical.Filter:
		if j, ok := n.Input.(*logical.Join); ok {
			return pushIntoJoin(n, j)
		}
	}
	return n
}

// pushIntoJoin leaves alone the conditions on a side that the join pads with
// NULL: "r.x IS NULL" must also see the padded rows.
func pushIntoJoin(f *logical.Filter, j *logical.Join) logical.Node {
	switch j.Kind {
	case logical.FullJoin:
		return f
	case logical.InnerJoin:
		return sink(f, within(columnsOf(j)), func(moved []*logical.Expr) logical.Node {
			return pushJoinConds(edited(j, func(j *logical.Join) { j.Conds = slices.Concat(j.Conds, moved) }))
		})
	}
	fits := func(c *logical.Expr) bool {
		return within(columnsOf(j.Left))(c) && (keepsLeft(j.Kind) || !c.IsGuarded())
	}
	return sink(f, fits, func(moved []*logical.Expr) logical.Node { return logical.WithInputs(j, where(j.Left, moved), j.Right) })
}

// pushJoinConds moves the conditions on one input into it, unless the join also
// gives that input's rows when they have no match.
func pushJoinConds(j *logical.Join) logical.Node {
	if j.Kind == logical.FullJoin {
		return j
	}
	var left, right, kept []*logical.Expr
	filtersLeft := j.Kind == logical.InnerJoin || j.Kind == logical.SemiJoin
	for _, c := range j.Conds {
		fits := func(side logical.Node) bool {
			return within(columnsOf(side))(c) && !c.IsVolatile() && (len(kept) == 0 || !c.IsGuarded() || linksProduct(c, side))
		}
		switch {
		case filtersLeft && fits(j.Left):
			left = append(left, c)
		case fits(j.Right):
			right = append(right, c)
		default:
			kept = append(kept, c)
		}
	}
	if len(kept) == len(j.Conds) {
		return j
	}
	return edited(j, func(j *logical.Join) { j.Left, j.Right, j.Conds = where(j.Left, left), where(j.Right, right), kept })
}

// linksProduct reports whether cond would be the key of what is now a cross
// product within n. That is worth more than any guard.
func linksProduct(cond *logical.Expr, n logical.Node) bool {
	j, ok := n.(*logical.Join)
	if !ok || j.Kind != logical.InnerJoin {
		return false
	}
	_, _, isKey := equated(cond, columnsOf(j.Left), columnsOf(j.Right))
	return isKey && len(j.Conds) == 0 || linksProduct(cond, j.Left) || linksProduct(cond, j.Right)
}

// inferWindowTop tells a ranking that only its first rows are wanted, so that it need not sort the rest.
func inferWindowTop(_ *optimizer, f *logical.Filter, w *logical.Window) logical.Node {
	if !all(w.Calls, func(c logical.WindowCall) bool { return c.Kind == exec.RowNumber || c.Kind == exec.Rank }) {
		return f
	}
	for _, c := range f.Conds {
		isBound := (c.Op == logical.OpLt || c.Op == logical.OpLe || c.Op == logical.OpEq) && isConst(c.Args[1])
		if !isBound || !slices.ContainsFunc(w.Calls, func(call logical.WindowCall) bool { return call.Column == c.Args[0].Column }) {
			continue
		}
		top := c.Args[1].Value.Int - vec.Bit(c.Op == logical.OpLt)
		if 0 < top && top <= math.MaxInt32 && (w.Top == 0 || int(top) < w.Top) {
			return logical.WithInputs(f, edited(w, func(w *logical.Window) { w.Top = int(top) }))
		}
	}
	return f
}
