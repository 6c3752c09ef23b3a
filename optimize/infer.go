package optimize

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

// maxImplied bounds the size of the conditions from which others are derived.
const maxImplied = 1000

// implied returns a condition on cols alone that holds wherever cond does. It may be just TRUE.
func implied(cond *logical.Expr, cols logical.ColSet) *logical.Expr {
	if cond.Op == logical.OpAnd || cond.Op == logical.OpOr {
		weaker := mapped(cond.Args, func(a *logical.Expr) *logical.Expr { return implied(a, cols) })
		return simplifyBoolean(withArgs(cond, weaker...), logical.ColSet{})
	}
	if within(cols)(cond) && !cond.IsGuarded() {
		return cond
	}
	return logical.True
}

// impliedByColumn returns what cond implies for each of its columns, in the form that scans apply best.
func impliedByColumn(cond *logical.Expr) []*logical.Expr {
	if size(cond) > maxImplied {
		return nil
	}
	conds := mapped(columnsIn(cond), func(c *logical.Column) *logical.Expr { return implied(cond, logical.SetOf(c)) })
	return filtered(conds, func(c *logical.Expr) bool { return !isConst(c) })
}

// inferFiltersFromOr filters the inputs of a join by what an OR across them implies:
// (a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4) needs a.x IN (1, 3).
func inferFiltersFromOr(_ *optimizer, j *logical.Join) logical.Node {
	var inferred []*logical.Expr
	for _, c := range j.Conds {
		if c.Op != logical.OpOr || size(c) > maxImplied {
			continue
		}
		inferred = append(inferred, impliedByColumn(c)...)
		for _, table := range slices.Concat(joinedTables(j.Left), joinedTables(j.Right)) {
			if whole := implied(c, columnsOf(table)); len(columnsIn(whole)) > 1 {
				inferred = append(inferred, whole)
			}
		}
	}
	if len(inferred) == 0 {
		return j
	}
	return pushJoinConds(edited(j, func(j *logical.Join) { j.Conds = slices.Concat(inferred, j.Conds) }))
}

// joinedTables returns the leaves of a tree of inner joins.
func joinedTables(n logical.Node) []logical.Node {
	if j, ok := n.(*logical.Join); ok && j.Kind == logical.InnerJoin {
		return append(joinedTables(j.Left), joinedTables(j.Right)...)
	}
	return []logical.Node{n}
}

// inferFiltersFromConstraints carries conditions across the equalities of joins:
// from a.k = b.k and a.k < 5 follows b.k < 5.
func inferFiltersFromConstraints(_ *optimizer, root logical.Node) logical.Node {
	plan, _ := withInferredFilters(root)
	return plan
}

// withInferredFilters also returns the constraints that hold in all of n's rows.
func withInferredFilters(n logical.Node) (logical.Node, []*logical.Expr) {
	var known [][]*logical.Expr
	n = logical.MapInputs(n, func(in logical.Node) logical.Node {
		in, constraints := withInferredFilters(in)
		known = append(known, constraints)
		return in
	})
	switch n := n.(type) {
	case *logical.Filter:
		return n, slices.Concat(known[0], filtered(n.Conds, isConstraint))
	case *logical.Project, *logical.Aggregate, *logical.Sort, *logical.Limit, *logical.Window, *logical.Unnest, *logical.Hint:
		return n, filtered(known[0], within(columnsOf(n)))
	case *logical.Join:
		return inferAcross(n, known[0], known[1])
	}
	return n, nil
}

// isConstraint reports whether cond equates two columns, or compares one with constants.
func isConstraint(cond *logical.Expr) bool {
	if _, _, ok := equatedColumns(cond); ok {
		return true
	}
	return isComparison(cond) && cond.Args[0].Op == logical.OpColumn && isTrivial(cond.Args[1]) && isFixed(cond.Args[1]) ||
		cond.Op == logical.OpIn && cond.Args[0].Op == logical.OpColumn && len(cond.Set) <= maxImplied
}

func inferAcross(j *logical.Join, left, right []*logical.Expr) (logical.Node, []*logical.Expr) {
	if j.Kind == logical.FullJoin {
		return j, nil
	}
	inMatches := slices.Concat(left, right, filtered(j.Conds, isConstraint))
	inferred := consequences(inMatches)
	forLeft, forRight := filtered(inferred, within(columnsOf(j.Left))), filtered(inferred, within(columnsOf(j.Right)))
	holding := filtered(slices.Concat(inMatches, filtered(inferred, isConstraint)), within(columnsOf(j)))
	if j.Kind != logical.InnerJoin && j.Kind != logical.SemiJoin {
		forLeft, holding = nil, left // a left row needs no match
	}
	if len(forLeft)+len(forRight) == 0 {
		return j, holding
	}
	return logical.WithInputs(j, where(j.Left, forLeft), where(j.Right, forRight)), holding
}

// consequences returns the comparisons with constants that follow from constraints and are not among them.
func consequences(constraints []*logical.Expr) (inferred []*logical.Expr) {
	var (
		classes equivalence
		bounds  exprIndex
	)
	for _, c := range constraints {
		if a, b, ok := equatedColumns(c); ok {
			classes.equate(a, b)
		} else {
			bounds.add(c)
		}
	}
	for _, bound := range bounds.exprs {
		for _, peer := range classes.of(bound.Args[0].Column) {
			operand := logical.Retype(logical.Ref(peer), bound.Args[0].Type)
			if !peer.Type.Equal(operand.Type) && logical.Digits(peer.Type) >= logical.Digits(operand.Type) {
				continue // the peer's values need not fit the constant's type
			}
			c := withArgs(bound, append([]*logical.Expr{operand}, bound.Args[1:]...)...)
			if _, isNew := bounds.add(c); isNew {
				inferred = append(inferred, c)
			}
		}
	}
	return inferred
}

// equivalence holds classes of columns that are equal.
type equivalence struct{ classes [][]*logical.Column }

func (q *equivalence) find(c *logical.Column) int {
	return slices.IndexFunc(q.classes, func(class []*logical.Column) bool { return slices.Contains(class, c) })
}

// of returns the class of c.
func (q *equivalence) of(c *logical.Column) []*logical.Column {
	if i := q.find(c); i >= 0 {
		return q.classes[i]
	}
	return []*logical.Column{c}
}

func (q *equivalence) equate(a, b *logical.Column) {
	merged := distinct(slices.Concat(q.of(a), q.of(b)))
	q.classes = slices.DeleteFunc(q.classes, func(class []*logical.Column) bool { return slices.Contains(merged, class[0]) })
	q.classes = append(q.classes, merged)
}
