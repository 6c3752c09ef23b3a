package joinorder

import "slices"

// maxPairs bounds the exhaustive search to a few milliseconds. A star of 13 relations fits.
const maxPairs = 30_000

type search struct {
	*Graph
	// neighbours and keyed hold, for each relation, those that a link of two, or a key, joins it to.
	neighbours, keyed []Set
	// wide are the links of more than two relations.
	wide []Link
	best map[Set]*Plan
	rows map[Set]float64
	// pairsLeft counts down the pairs of subsets that may still be tried.
	pairsLeft int
}

func newSearch(g *Graph) *search {
	n := len(g.Relations)
	s := &search{Graph: g, neighbours: make([]Set, n), keyed: make([]Set, n), best: map[Set]*Plan{}, rows: map[Set]float64{}}
	connect := func(sets []Set, over Set) {
		for i := range over.All() {
			sets[i] |= over &^ Only(i)
		}
	}
	for _, link := range g.Links {
		if link.Over.Len() > 2 {
			s.wide = append(s.wide, link)
			continue
		}
		if connect(s.neighbours, link.Over); link.Key {
			connect(s.keyed, link.Over)
		}
	}
	for i, r := range g.Relations {
		s.best[Only(i)] = &Plan{Input: r.Input, Set: Only(i)}
		if r.Attachment != nil {
			for needed := range r.Attachment.Needs.All() {
				connect(s.neighbours, Only(i)|Only(needed))
			}
		}
	}
	return s
}

func adjacent(sets []Set, s Set) (near Set) {
	for i := range s.All() {
		near |= sets[i]
	}
	return near &^ s
}

func (s *search) component(i int) Set {
	part := Only(i)
	for near := s.neighbours[i]; near != 0; near = adjacent(s.neighbours, part) {
		part |= near
	}
	return part
}

// exhaustive returns the best plan without cross products for a connected part, or nil.
func (s *search) exhaustive(part Set) *Plan {
	s.pairsLeft = maxPairs
	for _, i := range slices.Backward(slices.Collect(part.All())) {
		s.grow(Only(i), upTo(i), s.pairWithComplements)
	}
	if s.pairsLeft <= 0 {
		return nil
	}
	return s.best[part]
}

func upTo(i int) Set { return Only(i) | (Only(i) - 1) }

// grow visits seed and each connected superset that avoids excluded, subsets first.
func (s *search) grow(seed, excluded Set, visit func(Set)) {
	visit(seed)
	s.growBeyond(seed, excluded, visit)
}

func (s *search) growBeyond(seed, excluded Set, visit func(Set)) {
	frontier := adjacent(s.neighbours, seed) &^ excluded
	for more := range frontier.subsets() {
		if s.pairsLeft <= 0 {
			return
		}
		visit(seed | more)
	}
	for more := range frontier.subsets() {
		s.growBeyond(seed|more, excluded|frontier, visit)
	}
}

func (s *search) pairWithComplements(a Set) {
	left := s.best[a]
	if left == nil {
		s.pairsLeft--
		return
	}
	excluded := a | upTo(a.First())
	frontier := adjacent(s.neighbours, a) &^ excluded
	for i := range frontier.All() {
		s.grow(Only(i), excluded|frontier&upTo(i), func(b Set) {
			s.pairsLeft--
			if right := s.best[b]; right != nil {
				if plan, ok := s.join(left, right); ok && plan.beats(s.best[a|b]) {
					kept := plan
					s.best[a|b] = &kept
				}
			}
		})
	}
}

// greedy joins the two plans with the smallest result until one is left, with cross products last.
func (s *search) greedy(plans []*Plan) *Plan {
	for len(plans) > 1 {
		var best *Plan
		bestIsLinked := false
		for i, a := range plans {
			for _, b := range plans[:i] {
				linked := s.isLinked(s.neighbours, a.Set, b.Set, false)
				if bestIsLinked && !linked {
					continue
				}
				if plan, ok := s.join(b, a); ok && (best == nil || linked != bestIsLinked || plan.Rows < best.Rows) {
					best, bestIsLinked = &plan, linked
				}
			}
		}
		plans = append(slices.DeleteFunc(plans, func(p *Plan) bool { return best.Set.Covers(p.Set) }), best)
	}
	return plans[0]
}

func (s *search) isLinked(sets []Set, a, b Set, needsKey bool) bool {
	return adjacent(sets, a)&b != 0 || slices.ContainsFunc(s.wide, func(l Link) bool {
		return (l.Key || !needsKey) && (a | b).Covers(l.Over) && l.Over&a != 0 && l.Over&b != 0
	})
}

// single returns the relation that a plan is, or the zero Relation if it is a join.
func (s *search) single(p *Plan) Relation {
	if p.Left != nil {
		return Relation{}
	}
	return s.Relations[p.Set.First()]
}

// join returns the cheaper way to join two plans, if they may be.
func (s *search) join(left, right *Plan) (_ Plan, ok bool) {
	if s.single(left).Attachment != nil {
		left, right = right, left
	}
	attachment := s.single(right).Attachment
	if attachment != nil && (s.single(left).Attachment != nil || !left.Set.Covers(attachment.Needs)) {
		return Plan{}, false
	}
	set := left.Set | right.Set
	rows, known := s.rows[set]
	if !known {
		rows = s.Rows(set)
		s.rows[set] = rows
	}
	step := Step{Pairs: rows, Rows: rows, Keyed: s.isLinked(s.keyed, left.Set, right.Set, true)}
	if attachment != nil {
		step.Pairs, step.Keyed = left.Rows*attachment.Matches, attachment.Keyed
	}
	building := func(build, probe *Plan) Plan {
		switch step.Passing = 0; {
		case attachment == nil && rows < probe.Rows:
			step.Passing = s.Passing(probe.Set, build.Set, build.Rows)
		case attachment != nil && attachment.KeepsUnmatched && probe == left:
			step.Passing = 1
		}
		plan := Plan{Set: set, Left: left, Right: right, BuildLeft: build == left, ignoredHints: left.ignoredHints + right.ignoredHints}
		plan.Input = Input{Cost: step.Join(probe.Input, build.Input), Rows: rows, Width: left.Width + right.Width}
		if s.single(probe).Broadcast {
			plan.ignoredHints++
		}
		return plan
	}
	plan := building(right, left)
	if attachment == nil || attachment.CanBuildLeft {
		if swapped := building(left, right); swapped.beats(&plan) {
			return swapped, true
		}
	}
	return plan, true
}
