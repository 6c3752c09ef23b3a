// Package joinorder finds a cheap order for a set of joins, and the side on which
// each builds its table. It knows sizes and costs, and nothing of SQL.
//
// Each connected part of the join graph is searched by dynamic programming over its
// connected subsets (Moerkotte and Neumann's DPccp). Where that would take too
// long, and between the parts, the join with the smallest result is taken first.
package joinorder

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
)

// Set is a set of relations, by their positions in a Graph.
type Set uint64

// MaxRelations is the most that a Graph can have.
const MaxRelations = 64

// Only returns the set of relation i.
func Only(i int) Set { return 1 << i }

// Covers reports whether all of t is in s.
func (s Set) Covers(t Set) bool { return t&^s == 0 }

// Len counts the relations.
func (s Set) Len() int { return bits.OnesCount64(uint64(s)) }

// First returns the lowest position.
func (s Set) First() int { return bits.TrailingZeros64(uint64(s)) }

// All yields the positions in ascending order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; s != 0 && yield(s.First()); s &= s - 1 {
		}
	}
}

// subsets yields the subsets that are not empty, each after its own subsets.
func (s Set) subsets() iter.Seq[Set] {
	return func(yield func(Set) bool) {
		for t := s & -s; t != 0 && yield(t); t = (t - s) & s {
		}
	}
}

// Relation is an input of the joins.
type Relation struct {
	Input
	// Broadcast asks that it be built on by itself.
	Broadcast bool
	// Attachment is set for the right side of a join that is not inner.
	Attachment *Attachment
}

// Attachment says how a relation is joined: by itself, to a plan that has all of Needs.
type Attachment struct {
	Needs Set
	// Matches counts the rows with equal keys for each left row.
	Matches float64
	Keyed   bool
	// KeepsUnmatched says that left rows without a match matter.
	KeepsUnmatched bool
	CanBuildLeft   bool
}

// Link is a condition on several relations. A Key equates something of one side with something of the other.
type Link struct {
	Over Set
	Key  bool
}

// Graph is a problem to solve.
type Graph struct {
	Relations []Relation
	Links     []Link
	// Rows estimates the result of joining a set.
	Rows func(Set) float64
	// Passing estimates Step.Passing for an inner join.
	Passing func(probe, build Set, buildRows float64) float64
}

// Plan is one relation, or the join of two plans. An attached relation is on the right.
type Plan struct {
	Input
	Set         Set
	Left, Right *Plan
	BuildLeft   bool
	// ignoredHints outweighs any cost.
	ignoredHints int
}

func (p *Plan) beats(q *Plan) bool {
	return q == nil || cmp.Or(cmp.Compare(p.ignoredHints, q.ignoredHints), cmp.Compare(p.Total(), q.Total())) < 0
}

// Best returns the cheapest plan that it finds.
func (g *Graph) Best() *Plan {
	s := newSearch(g)
	var parts []*Plan
	for rest := Set(math.MaxUint64 >> (MaxRelations - len(g.Relations))); rest != 0; {
		part := s.component(rest.First())
		rest &^= part
		if plan := s.exhaustive(part); plan != nil {
			parts = append(parts, plan)
			continue
		}
		for i := range part.All() {
			parts = append(parts, s.best[Only(i)])
		}
	}
	return s.greedy(parts)
}
