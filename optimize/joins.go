package optimize

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

// markToSemiJoin turns a filter on a mark into the join itself. NOT IN stays a
// mark join if its test can be NULL, since one NULL then rejects every row.
func markToSemiJoin(_ *optimizer, f *logical.Filter, j *logical.Join) logical.Node {
	if j.Kind != logical.MarkJoin {
		return f
	}
	for i, c := range f.Conds {
		kind := logical.SemiJoin
		if c.Op == logical.OpNot && logical.PropsOf(j).NotNull.Has(j.Mark) {
			c, kind = c.Args[0], logical.AntiJoin
		}
		if c.Column != j.Mark {
			continue
		}
		join := &logical.Join{Kind: kind, Left: j.Left, Right: j.Right, Conds: j.Conds}
		if j.Test != nil {
			join.Conds = slices.Concat(j.Conds, j.Test.Terms(logical.OpAnd))
		}
		marked := logical.Extend(join, logical.Item{Column: j.Mark, Expr: truthValue(kind == logical.SemiJoin)})
		return logical.Where(marked, slices.Concat(f.Conds[:i], f.Conds[i+1:])...)
	}
	return f
}

// leftToAntiJoin recognises a filter that keeps only the padded rows of a left
// join, by a column that is not NULL in any match.
func leftToAntiJoin(o *optimizer, f *logical.Filter, j *logical.Join) logical.Node {
	if j.Kind != logical.LeftJoin {
		return f
	}
	right := logical.PropsOf(j.Right)
	witnesses := right.NotNull.Union(logical.RejectsNull(j.Conds...)).Intersect(right.Out)
	if !slices.ContainsFunc(f.Conds, func(c *logical.Expr) bool {
		return c.Op == logical.OpIsNull && c.Args[0].Op == logical.OpColumn && witnesses.Has(c.Args[0].Column)
	}) {
		return f
	}
	// The padding takes over the right side's columns, so that side needs new ones.
	to := renamingOf(right.Columns, o.ids.Twins(right.Columns))
	anti := &logical.Join{Kind: logical.AntiJoin, Left: j.Left, Right: to.plan(j.Right), Conds: mapped(j.Conds, to.expr)}
	return logical.WithInputs(f, padded(anti, right.Columns))
}

// simplifySingleJoin makes an ordinary join of a scalar subquery that cannot
// give two rows. One that is the same for every row is checked once, by itself.
func simplifySingleJoin(_ *optimizer, j *logical.Join) logical.Node {
	switch {
	case j.Kind != logical.SingleJoin && j.Kind != logical.LeftJoin:
		return j
	case len(j.Conds) == 0 && logical.HasOneRow(j.Right):
		return crossJoin(j.Left, j.Right)
	case j.Kind == logical.LeftJoin || isDependent(j):
		return j
	case matchesAtMostOne(j):
		return edited(j, func(j *logical.Join) { j.Kind = logical.LeftJoin })
	case len(j.Conds) == 0 && !logical.HasOneRow(j.Left):
		return crossJoin(j.Left, logical.WithInputs(j, oneRow(), j.Right))
	}
	return j
}

// simplifyExists spares a join that only asks for a match the work that cannot change the answer.
func simplifyExists(_ *optimizer, j *logical.Join) logical.Node {
	if !testsExistence(j.Kind) {
		return j
	}
	if j.Test != nil && logical.PropsOf(j).NotNull.Has(j.Mark) {
		return edited(j, func(j *logical.Join) { j.Conds, j.Test = slices.Concat(j.Conds, j.Test.Terms(logical.OpAnd)), nil })
	}
	if len(j.Conds) > 0 || j.Test != nil {
		return j
	}
	limit, isLimited := j.Right.(*logical.Limit)
	switch {
	case isDependent(j) && isLimited && limit.Offset == nil && constantCount(limit.Count) > 0:
		return logical.WithInputs(j, j.Left, limit.Input)
	case outerOf(j.Right).Empty() && !dependenciesOf(j.Right).isKey(logical.ColSet{}) && !isLimited:
		return logical.WithInputs(j, j.Left, &logical.Limit{Input: j.Right, Count: logical.BigInt(1)})
	}
	return j
}

// eliminateOuterJoins stops padding rows that a condition further up rejects.
func eliminateOuterJoins(_ *optimizer, root logical.Node) logical.Node {
	return withoutPadding(root, logical.ColSet{})
}

// withoutPadding may drop the rows of n in which any of rejected is NULL.
func withoutPadding(n logical.Node, rejected logical.ColSet) logical.Node {
	switch n := n.(type) {
	case *logical.Join:
		return joinWithoutPadding(n, rejected)
	case *logical.Filter:
		rejected = rejected.Union(logical.RejectsNull(n.Conds...))
	case *logical.Project:
		for _, it := range n.Items {
			if rejected.Has(it.Column) && !it.Passes() {
				rejected = rejected.Union(it.Expr.Strict())
			}
		}
	case *logical.Aggregate:
		rejected = rejected.Intersect(logical.SetOf(n.Keys...))
	case *logical.Sort, *logical.Hint, *logical.With:
	default:
		rejected = logical.ColSet{}
	}
	return logical.MapInputs(n, func(in logical.Node) logical.Node { return withoutPadding(in, rejected) })
}

func joinWithoutPadding(j *logical.Join, rejected logical.ColSet) logical.Node {
	needsLeft, needsRight := rejected.Overlaps(columnsOf(j.Left)), rejected.Overlaps(columnsOf(j.Right))
	switch {
	case j.Kind == logical.FullJoin && needsLeft:
		return joinWithoutPadding(edited(j, func(j *logical.Join) { j.Kind = logical.LeftJoin }), rejected)
	case j.Kind == logical.FullJoin && needsRight:
		return joinWithoutPadding(&logical.Join{Kind: logical.LeftJoin, Left: j.Right, Right: j.Left, Conds: j.Conds}, rejected)
	case j.Kind == logical.LeftJoin && needsRight:
		j = edited(j, func(j *logical.Join) { j.Kind = logical.InnerJoin })
	}
	unmatched := logical.RejectsNull(j.Conds...)
	forLeft, forRight := rejected, unmatched
	switch j.Kind {
	case logical.InnerJoin, logical.SemiJoin:
		forLeft = rejected.Union(unmatched)
		forRight = forLeft
	case logical.FullJoin:
		forLeft, forRight = logical.ColSet{}, logical.ColSet{}
	}
	left, right := withoutPadding(j.Left, forLeft), withoutPadding(j.Right, forRight)
	if left == j.Left && right == j.Right {
		return j
	}
	return logical.WithInputs(j, left, right)
}

// resolveHints hands each hint to the nearest join above it, and removes it.
func resolveHints(o *optimizer, n logical.Node) logical.Node {
	switch n := n.(type) {
	case *logical.Hint:
		return resolveHints(o, n.Input)
	case *logical.Join:
		left, right := hintOn(n.Left), hintOn(n.Right)
		if left.Broadcast || left.Merge || right.Broadcast || right.Merge {
			return edited(n, func(j *logical.Join) {
				j.BuildLeft = canBuildLeft(j.Kind) && !right.Broadcast && (left.Broadcast || j.BuildLeft)
				j.Merge = !left.Broadcast && !right.Broadcast
			})
		}
	}
	return n
}

// hintOn returns what the hints ask of the join that n is an input of.
func hintOn(n logical.Node) (hint logical.Hint) {
	for ; len(n.Inputs()) == 1; n = n.Inputs()[0] {
		if h, ok := n.(*logical.Hint); ok {
			hint.Broadcast, hint.Merge = hint.Broadcast || h.Broadcast, hint.Merge || h.Merge
		}
	}
	return hint
}

func canBuildLeft(k logical.JoinKind) bool { return k != logical.MarkJoin && k != logical.SingleJoin }
