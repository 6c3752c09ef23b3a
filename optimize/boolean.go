package optimize

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// negations holds because values are totally ordered, NaN included.
var negations = map[logical.Op]logical.Op{
	logical.OpEq: logical.OpNe, logical.OpLt: logical.OpGe, logical.OpLe: logical.OpGt,
	logical.OpNe: logical.OpEq, logical.OpGe: logical.OpLt, logical.OpGt: logical.OpLe,
}

// simplifyBoolean moves NOT inward, and flattens AND and OR and rids them of
// constants and repeats. It uses only laws that hold for NULL too.
func simplifyBoolean(e *logical.Expr, _ logical.ColSet) *logical.Expr {
	switch e.Op {
	case logical.OpNot:
		if a := e.Args[0]; a.Op == logical.OpNot || a.Op == logical.OpAnd || a.Op == logical.OpOr || a.Op.IsComparison() {
			return negated(a)
		}
	case logical.OpAnd, logical.OpOr:
		decisive := e.Op == logical.OpOr
		terms := connected(e.Op, e.Args).Terms(e.Op)
		if slices.ContainsFunc(terms, func(t *logical.Expr) bool { return is(t, decisive) }) {
			return truthValue(decisive)
		}
		terms = distinctExprs(filtered(terms, func(t *logical.Expr) bool { return !is(t, !decisive) }))
		if !slices.Equal(terms, e.Args) {
			return connected(e.Op, terms)
		}
	}
	return e
}

func connected(op logical.Op, terms []*logical.Expr) *logical.Expr {
	if op == logical.OpAnd {
		return logical.And(terms...)
	}
	return logical.Or(terms...)
}

func negated(e *logical.Expr) *logical.Expr {
	switch {
	case e.Op == logical.OpNot:
		return e.Args[0]
	case e.Op == logical.OpAnd:
		return logical.Or(mapped(e.Args, negated)...)
	case e.Op == logical.OpOr:
		return logical.And(mapped(e.Args, negated)...)
	case e.Op.IsComparison():
		return logical.Compare(negations[e.Op], e.Args[0], e.Args[1])
	}
	return logical.Not(e)
}

// factorOr turns (a AND b) OR (a AND c) into a AND (b OR c), which often frees a join key.
func factorOr(e *logical.Expr, _ logical.ColSet) *logical.Expr {
	if e.Op != logical.OpOr {
		return e
	}
	var index exprIndex
	branchesWith := map[int]int{}
	for _, branch := range e.Args {
		for _, number := range distinct(mapped(branch.Terms(logical.OpAnd), index.number)) {
			branchesWith[number]++
		}
	}
	isCommon := func(t *logical.Expr) bool { return branchesWith[index.number(t)] == len(e.Args) && !t.IsGuarded() }
	common := filtered(e.Args[0].Terms(logical.OpAnd), isCommon)
	if len(common) == 0 {
		return e
	}
	rests := mapped(e.Args, func(branch *logical.Expr) *logical.Expr {
		_, rest := partition(branch.Terms(logical.OpAnd), isCommon)
		return logical.And(rest...)
	})
	return logical.And(append(common, logical.Or(rests...))...)
}

// orToIn turns x = 1 OR x = 2 into x IN (1, 2).
func orToIn(e *logical.Expr, _ logical.ColSet) *logical.Expr {
	if e.Op != logical.OpOr {
		return e
	}
	var (
		terms    []*logical.Expr
		operands exprIndex
		places   []int // of each operand's first test in terms
		sets     [][]vec.Value
	)
	for _, t := range e.Args {
		if values := valuesTested(t); values != nil {
			number, isNew := operands.add(t.Args[0])
			if !isNew {
				sets[number] = append(sets[number], values...)
				terms[places[number]] = nil
				continue
			}
			places, sets = append(places, len(terms)), append(sets, slices.Clone(values))
		}
		terms = append(terms, t)
	}
	if len(terms) == len(e.Args) {
		return e
	}
	for number, place := range places {
		if terms[place] == nil {
			terms[place] = logical.In(operands.exprs[number], distinct(sets[number]))
		}
	}
	return logical.Or(terms...)
}

// valuesTested returns the constants of x = constant or x IN (constants).
func valuesTested(e *logical.Expr) []vec.Value {
	if e.Op == logical.OpEq && isConst(e.Args[1]) && !isNull(e.Args[1]) {
		return []vec.Value{e.Args[1].Value}
	}
	return e.Set
}

// pruneFilters tidies the conditions of filters and joins, for which NULL is as FALSE.
func pruneFilters(_ *optimizer, n logical.Node) logical.Node {
	switch n := n.(type) {
	case *logical.Filter:
		if conds := prunedConds(n.Conds, inputsNotNull(n)); !slices.Equal(conds, n.Conds) {
			return logical.Where(n.Input, conds...)
		}
	case *logical.Join:
		if conds := prunedConds(n.Conds, inputsNotNull(n)); !slices.Equal(conds, n.Conds) {
			return edited(n, func(j *logical.Join) { j.Conds = conds })
		}
	}
	return n
}

func prunedConds(conds []*logical.Expr, notNull logical.ColSet) (pruned []*logical.Expr) {
	for _, c := range logical.And(conds...).Terms(logical.OpAnd) {
		switch {
		case is(c, true):
			continue
		case is(c, false):
			return []*logical.Expr{c}
		case isNull(c):
			c = logical.False
		case c.Op == logical.OpSame && (!c.Args[0].Nullable(notNull) || !c.Args[1].Nullable(notNull)):
			c = logical.Compare(logical.OpEq, c.Args[0], c.Args[1])
		case c.Op == logical.OpEq && c.Args[0].Equal(c.Args[1]) && !c.IsVolatile():
			c = logical.Not(logical.IsNull(c.Args[0]))
		}
		pruned = append(pruned, c)
	}
	return distinctExprs(pruned)
}
