// Package random makes tables, and well-typed queries over them, from a seed.
//
// Each query has one right answer: whatever depends on the order of rows is given a total
// order, and whatever depends on rounding is computed last, where a comparison can allow for it.
// Expressions come from the grammar in forms.txt.
package random

import (
	"math/rand/v2"
	"slices"
	"strconv"
)

// Generator makes queries over its tables.
type Generator struct {
	Tables []*Table
	// Large is the percentage of queries that may read the largest tables.
	Large int

	rand  *rand.Rand
	names int
	// shared holds the common table expressions that are in reach.
	shared []relation
}

// New returns the generator for a seed.
func New(seed uint64) *Generator {
	g := &Generator{rand: rand.New(rand.NewPCG(seed, 0))}
	g.Tables = g.tables()
	return g
}

// Query is a query that can be made smaller.
type Query struct {
	// Strict means that the query applies one function to chosen rows. No engine can avoid
	// that work or add to it, so all must agree on whether it fails, and on its types.
	Strict bool

	root *node
	// order is the clause that puts the rows in a total order, which may be empty.
	order *node
}

// Query makes the next query.
func (g *Generator) Query() *Query {
	g.names, g.shared = 0, nil
	if g.chance(25) {
		return &Query{Strict: true, root: g.probe(), order: sql("")}
	}
	r := request{depth: g.between(0, 3), rows: smallWork, inexact: g.chance(50)}
	if g.chance(g.Large) {
		r.depth, r.rows = pick(g, 0, 0, 1, 2), largeWork
	}
	with, body, order := g.with(r), g.body(r), sql("")
	if !r.inexact && g.chance(70) {
		order = g.orderAndLimit(body)
	}
	return &Query{root: sql("%s%s%s", with, body.sql, order), order: order}
}

// The most rows that a query is meant to handle in any one step.
const (
	smallWork = 3_000
	largeWork = 200_000
)

func (q *Query) String() string { return q.root.String() }

// Ordered reports whether the query fixes the order of its rows.
func (q *Query) Ordered() bool { return q.order.text != "" }

// Shrink makes the query as small as it can while it stays interesting.
func (q *Query) Shrink(interesting func() bool) {
	for changed := true; changed; {
		size := len(q.String())
		changed = q.root.shrink(func() bool {
			smaller := len(q.String())
			if smaller >= size || !interesting() {
				return false
			}
			size = smaller
			return true
		})
	}
}

func (g *Generator) chance(percent int) bool { return g.rand.IntN(100) < percent }

func (g *Generator) between(lo, hi int) int { return lo + g.rand.IntN(hi-lo+1) }

func (g *Generator) name(prefix string) string {
	g.names++
	return prefix + strconv.Itoa(g.names)
}

func pick[T any](g *Generator, from ...T) T { return from[g.rand.IntN(len(from))] }

func several[T any](n int, one func() T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = one()
	}
	return all
}

func shuffled[T any](g *Generator, all []T) []T {
	all = slices.Clone(all)
	g.rand.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

func those[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(x T) bool { return !keep(x) })
}
