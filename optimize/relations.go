package optimize

import (
	"cmp"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

func isEmpty(n logical.Node) bool {
	v, ok := n.(*logical.Values)
	return ok && len(v.Rows) == 0
}

// propagateEmpty removes the work whose result is known to have no rows.
func propagateEmpty(_ *optimizer, n logical.Node) logical.Node {
	empty := false
	switch n := n.(type) {
	case *logical.Filter:
		empty = isEmpty(n.Input) || slices.ContainsFunc(n.Conds, neverPasses)
	case *logical.Limit:
		empty = isEmpty(n.Input) || constantCount(n.Count) == 0
	case *logical.Aggregate:
		empty = isEmpty(n.Input) && len(n.Keys) > 0
	case *logical.Project, *logical.Sort, *logical.Window, *logical.Unnest, *logical.Hint:
		empty = isEmpty(n.Inputs()[0])
	case *logical.Union:
		branches := filtered(n.Branches, func(b logical.Branch) bool { return !isEmpty(b.Input) })
		if empty = len(branches) == 0; !empty && len(branches) < len(n.Branches) {
			return &logical.Union{Columns: n.Columns, Branches: branches}
		}
	case *logical.Join:
		if isEmpty(n.Left) && n.Kind == logical.FullJoin {
			return padded(n.Right, logical.PropsOf(n.Left).Columns)
		}
		if empty = isEmpty(n.Left); !empty && isEmpty(n.Right) {
			return withoutMatches(n)
		}
	}
	if empty {
		return &logical.Values{Columns: logical.PropsOf(n).Columns}
	}
	return n
}

// withoutMatches returns what a join gives when its right input is empty.
func withoutMatches(j *logical.Join) logical.Node {
	switch j.Kind {
	case logical.InnerJoin, logical.SemiJoin:
		return &logical.Values{Columns: logical.PropsOf(j).Columns}
	case logical.AntiJoin:
		return j.Left
	case logical.MarkJoin:
		return logical.Extend(j.Left, logical.Item{Column: j.Mark, Expr: logical.False})
	}
	return padded(j.Left, logical.PropsOf(j.Right).Columns)
}

// combineUnions flattens unions within unions, and removes a union of one.
func combineUnions(_ *optimizer, u *logical.Union) logical.Node {
	var branches []logical.Branch
	for _, b := range u.Branches {
		inner, ok := b.Input.(*logical.Union)
		if !ok {
			branches = append(branches, b)
			continue
		}
		for _, in := range inner.Branches {
			branches = append(branches, logical.Branch{Input: in.Input, Columns: mapped(b.Columns, renamingOf(inner.Columns, in.Columns).column)})
		}
	}
	switch len(branches) {
	case 1:
		return &logical.Project{Input: branches[0].Input, Items: aliases(u.Columns, branches[0].Columns)}
	case len(u.Branches):
		return u
	}
	return &logical.Union{Columns: u.Columns, Branches: branches}
}

// constantCount returns the value of a limit's count or offset, or -1 if it has none or is not known.
func constantCount(e *logical.Expr) int64 {
	if e == nil || !isConst(e) || isNull(e) {
		return -1
	}
	return e.Value.Int
}

// pushLimitThroughProject computes a projection only for the rows that are kept.
func pushLimitThroughProject(_ *optimizer, l *logical.Limit, p *logical.Project) logical.Node {
	if anyVolatile(logical.Exprs(p)) {
		return l
	}
	return logical.WithInputs(p, logical.WithInputs(l, p.Input))
}

// deferProjection is pushLimitThroughProject for a top-N, beneath which only the sort keys are computed.
func deferProjection(_ *optimizer, l *logical.Limit, s *logical.Sort) logical.Node {
	p, ok := s.Input.(*logical.Project)
	if !ok || anyVolatile(logical.Exprs(p)) {
		return l
	}
	early, late := partition(p.Items, func(it logical.Item) bool { return it.Passes() || logical.PropsOf(s).Uses.Has(it.Column) })
	if len(late) == 0 {
		return l
	}
	below := passing(p.Input, early, columnsOf(p.Input).Among(columnsIn(mapped(late, itemExpr)...))...)
	return logical.Extend(logical.WithInputs(l, logical.WithInputs(s, below)), late...)
}

// combineLimits makes one limit of two with constant bounds.
func combineLimits(_ *optimizer, l, below *logical.Limit) logical.Node {
	offset := func(l *logical.Limit) int64 { return constantCount(cmp.Or(l.Offset, logical.BigInt(0))) }
	count, countBelow, skipped := constantCount(l.Count), constantCount(below.Count), offset(l)+offset(below)
	if min(count, countBelow, offset(l), offset(below), skipped) < 0 {
		return l
	}
	combined := &logical.Limit{Input: below.Input, Count: logical.BigInt(min(count, max(0, countBelow-offset(l))))}
	if skipped > 0 {
		combined.Offset = logical.BigInt(skipped)
	}
	return combined
}

// eliminateSorts removes the sorts beneath a node that pays no heed to their order.
func eliminateSorts(_ *optimizer, n logical.Node) logical.Node {
	switch n := n.(type) {
	case *logical.Sort:
		return logical.MapInputs(n, unsorted)
	case *logical.Aggregate:
		if !slices.ContainsFunc(n.Calls, isOrdered) {
			return logical.MapInputs(n, unsorted)
		}
	case *logical.Join:
		if right := unsorted(n.Right); right != n.Right {
			return logical.WithInputs(n, n.Left, right)
		}
	}
	return n
}

func unsorted(n logical.Node) logical.Node {
	switch n := n.(type) {
	case *logical.Sort:
		return unsorted(n.Input)
	case *logical.Filter, *logical.Project, *logical.Union, *logical.Hint:
		return logical.MapInputs(n, unsorted)
	}
	return n
}
