package joinorder

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomGraph returns a connected graph in which each link keeps a share of the rows.
func randomGraph(r *rand.Rand, n int) *Graph {
	g := &Graph{Passing: func(_, _ Set, _ float64) float64 { return 0 }}
	var shares []float64
	for i := range n {
		rows := math.Pow(10, 1+4*r.Float64())
		g.Relations = append(g.Relations, Relation{Input: Input{Cost: Cost{Fixed: rows}, Rows: rows, Width: 1}})
		for range min(i, 1+r.IntN(2)) {
			g.Links, shares = append(g.Links, Link{Only(i) | Only(r.IntN(i)), true}), append(shares, (0.5+r.Float64())/rows)
		}
	}
	g.Rows = func(s Set) float64 {
		rows := 1.0
		for i := range s.All() {
			rows *= g.Relations[i].Rows
		}
		for i, link := range g.Links {
			if s.Covers(link.Over) {
				rows *= shares[i]
			}
		}
		return rows
	}
	return g
}

func TestSearchFindsWhatTryingEverySplitFinds(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		g := randomGraph(r, 2+r.IntN(7))
		s, whole := newSearch(g), Only(len(g.Relations))-1
		for set := range whole.subsets() {
			for left := range set.subsets() {
				a, b := s.best[left], s.best[set&^left]
				if a == nil || b == nil || !s.isLinked(s.neighbours, a.Set, b.Set, false) {
					continue
				}
				if plan, ok := s.join(a, b); ok && plan.beats(s.best[set]) {
					s.best[set] = &plan
				}
			}
		}
		if got, want := g.Best().Total(), s.best[whole].Total(); math.Abs(got-want) > want*1e-9 {
			t.Fatalf("the best plan costs %g, want %g, for %v", got, want, g.Links)
		}
	}
}

func TestLargeGraphsGetNoCrossProduct(t *testing.T) {
	g := randomGraph(rand.New(rand.NewPCG(3, 4)), MaxRelations)
	var visit func(p *Plan)
	visit = func(p *Plan) {
		if p.Left == nil {
			return
		}
		if !slices.ContainsFunc(g.Links, func(l Link) bool { return l.Over&p.Left.Set != 0 && l.Over&p.Right.Set != 0 }) {
			t.Errorf("nothing links %b and %b", p.Left.Set, p.Right.Set)
		}
		visit(p.Left)
		visit(p.Right)
	}
	best := g.Best()
	if visit(best); best.Set.Len() != MaxRelations {
		t.Errorf("the plan has only %b", best.Set)
	}
}
