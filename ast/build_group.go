package ast

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/grammar"
)

// MaxGroupingSets bounds the sets that one GROUP BY multiplies out to.
const MaxGroupingSets = 4096

// groupingSets lists sets of keys to group by.
type groupingSets = [][]Expr

func (b *builder) groupBy(c grammar.IGroupByContext) *GroupBy {
	if c == nil {
		return nil
	}
	g := &GroupBy{Loc: b.loc(c), All: c.ALL() != nil}
	if g.All {
		return g
	}
	factors := each(c.AllGrouping(), b.grouping)
	if c.WITH() == nil {
		g.Sets = b.product(g.Loc, factors)
		return g
	}
	if slices.ContainsFunc(factors, func(sets groupingSets) bool { return len(sets) > 1 }) {
		b.fail(g.Loc, "WITH ROLLUP and WITH CUBE follow only plain keys")
	}
	g.Sets = pick(c.CUBE() != nil, b.cube, b.rollup)(g.Loc, slices.Concat(factors...))
	return g
}

func (b *builder) grouping(c grammar.IGroupingContext) groupingSets {
	switch {
	case c.Row() != nil:
		return pick(c.CUBE() != nil, b.cube, b.rollup)(b.loc(c), each(c.Row().Exprs().AllExpr(), b.groupingKeys))
	case c.SETS() != nil:
		var sets groupingSets
		for _, item := range c.AllGrouping() {
			sets = append(sets, b.grouping(item)...)
			b.limitSets(b.loc(c), len(sets))
		}
		return sets
	case c.Expr() != nil:
		return groupingSets{b.groupingKeys(c.Expr())}
	}
	return groupingSets{nil}
}

// groupingKeys reads (a, b) as two keys, not as a row.
func (b *builder) groupingKeys(c grammar.IExprContext) []Expr {
	e := b.expr(c)
	if row, ok := e.(*Call); ok && row.Name.Name == "row" && firstKind(c) == grammar.SQLParserOPEN {
		return row.Args
	}
	return []Expr{e}
}

func (b *builder) rollup(at Loc, units [][]Expr) groupingSets {
	b.limitSets(at, len(units)+1)
	keys := slices.Concat(units...)
	sets := groupingSets{keys}
	for _, unit := range slices.Backward(units) {
		keys = slices.Clip(keys[:len(keys)-len(unit)])
		sets = append(sets, keys)
	}
	return sets
}

func (b *builder) cube(at Loc, units [][]Expr) groupingSets {
	return b.product(at, each(units, func(unit []Expr) groupingSets { return groupingSets{unit, nil} }))
}

// product joins one set of each factor, in every way.
func (b *builder) product(at Loc, factors []groupingSets) groupingSets {
	sets := groupingSets{nil}
	for _, factor := range factors {
		b.limitSets(at, len(sets)*len(factor))
		var next groupingSets
		for _, set := range sets {
			for _, keys := range factor {
				next = append(next, append(set, keys...))
				set = slices.Clip(set) // only the first may grow in place
			}
		}
		sets = next
	}
	return sets
}

func (b *builder) limitSets(at Loc, sets int) {
	if sets > MaxGroupingSets {
		b.fail(at, "GROUP BY makes more grouping sets than the limit of %d", MaxGroupingSets)
	}
}
