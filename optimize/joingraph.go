package optimize

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/optimize/joinorder"
)

// joinGraph is a region's conditions sorted by how they connect its relations.
type joinGraph struct {
	*region
	estimator *Estimator
	// leaves has the columns of all the relations, as they are before any join.
	leaves *estimate
	// Any two columns of a class may be a join's key, whether or not the query equates just those.
	classes    []class
	predicates []predicate
	// last are the guarded conditions, which wait for all the joins.
	last []*logical.Expr

	// growth is the logarithm of the factor by which each relation multiplies the rows, conditions aside.
	growth []float64
	// keys holds each relation's keys with the relations before it, those to be believed first.
	keys [][]sharedKey
}

// class is columns that are all equal, those of the largest relations first.
type class []member

type member struct {
	column   *logical.Column
	relation int
	spread   spread
}

// predicate is a condition that is evaluated as soon as some relations are joined.
type predicate struct {
	joinorder.Link
	cond     *logical.Expr
	logShare float64
}

// sharedKey is the classes in which a relation and another both have columns.
type sharedKey struct {
	other    joinorder.Set
	classes  uint64
	logShare float64
}

func newJoinGraph(r *region, e *Estimator) *joinGraph {
	g := &joinGraph{region: r, estimator: e, leaves: newEstimate(1)}
	var inner joinorder.Set
	for i, rel := range r.relations {
		maps.Copy(g.leaves.columns, e.of(rel.plan).columns)
		g.leaves.rows = max(g.leaves.rows, e.Rows(rel.plan))
		if rel.join == nil {
			inner |= joinorder.Only(i)
		}
	}
	var equal equivalence
	for i, c := range r.conds {
		over := r.holding(logical.Uses(c))
		if c.Op == logical.OpEq && c.Args[0].Op == logical.OpColumn && c.Args[1].Op == logical.OpColumn && over.Len() == 2 && inner.Covers(over) {
			equal.equate(c.Args[0].Column, c.Args[1].Column)
		} else {
			g.addPredicate(c, over, r.conds[:i])
		}
	}
	for _, cols := range equal.classes {
		members := mapped(cols, func(c *logical.Column) member {
			return member{c, r.holding(logical.SetOf(c)).First(), g.leaves.columns[c]}
		})
		slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(g.rowsOf(b.relation), g.rowsOf(a.relation)) })
		g.classes = append(g.classes, members)
	}
	for i := range r.relations {
		g.keys = append(g.keys, g.sharedKeys(i))
	}
	return g
}

func (g *joinGraph) rowsOf(relation int) float64 { return g.estimator.Rows(g.relations[relation].plan) }

// addPredicate lets a guarded condition be a key, for want of which there would be a
// cross product, but only after the earlier conditions on its relations.
func (g *joinGraph) addPredicate(c *logical.Expr, over joinorder.Set, earlier []*logical.Expr) {
	isKey := false
	if isEquality(c) {
		a, b := g.holding(logical.Uses(c.Args[0])), g.holding(logical.Uses(c.Args[1]))
		isKey = a != 0 && b != 0 && a&b == 0
	}
	if over == 0 || c.IsGuarded() && !isKey {
		g.last = append(g.last, c)
		return
	}
	if c.IsGuarded() {
		for _, guard := range slices.Backward(earlier) {
			if guarded := g.holding(logical.Uses(guard)); guarded&over != 0 {
				over |= guarded
			}
		}
	}
	g.predicates = append(g.predicates, predicate{joinorder.Link{Over: over, Key: isKey}, c, math.Log(g.leaves.selectivity(c))})
}

func (c class) in(set joinorder.Set) class {
	return filtered(c, func(m member) bool { return set.Covers(joinorder.Only(m.relation)) })
}

func (c class) firstIn(set joinorder.Set) *member {
	for i := range c {
		if set.Covers(joinorder.Only(c[i].relation)) {
			return &c[i]
		}
	}
	return nil
}

func (g *joinGraph) sharedKeys(i int) (keys []sharedKey) {
	own := mapped(g.classes, func(c class) class { return c.in(joinorder.Only(i)) })
	for j := range i {
		key := sharedKey{other: joinorder.Only(j)}
		var a, b []spread
		for number, c := range g.classes {
			if len(own[number]) == 0 {
				continue
			}
			if others := c.in(key.other); len(others) > 0 {
				key.classes |= 1 << (number % 64)
				a, b = append(a, own[number][0].spread), append(b, others[0].spread)
			}
		}
		if key.classes != 0 {
			key.logShare = math.Log(max(keysMatchChance(a, b), minShare*minShare))
			keys = append(keys, key)
		}
	}
	slices.SortStableFunc(keys, func(a, b sharedKey) int {
		return cmp.Or(bits.OnesCount64(b.classes)-bits.OnesCount64(a.classes), cmp.Compare(b.logShare, a.logShare))
	})
	return keys
}

// rows estimates the join of a set. Each relation answers for each of its classes just once.
func (g *joinGraph) rows(set joinorder.Set) float64 {
	var logRows float64
	for i := range set.All() {
		logRows += g.growth[i]
		var counted uint64
		for _, key := range g.keys[i] {
			if set.Covers(key.other) && key.classes&^counted != 0 {
				logRows += key.logShare * float64(bits.OnesCount64(key.classes&^counted)) / float64(bits.OnesCount64(key.classes))
				counted |= key.classes
			}
		}
	}
	for _, p := range g.predicates {
		if set.Covers(p.Over) {
			logRows += p.logShare
		}
	}
	const maxLog = 200
	return math.Exp(min(max(logRows, 0), maxLog))
}

// passing estimates the share of the probe rows that the filters on a build side's keys let through.
func (g *joinGraph) passing(probe, build joinorder.Set, buildRows float64) float64 {
	share, found := 1.0, false
	for _, c := range g.classes {
		tested, built := c.firstIn(probe), c.firstIn(build)
		if tested != nil && built != nil {
			share, found = share*passingShare(tested.spread, built.spread, buildRows), true
		}
	}
	if !found {
		return 0 // the keys are expressions, so go by the matches
	}
	return share
}

func (g *joinGraph) problem() *joinorder.Graph {
	problem := &joinorder.Graph{Rows: g.rows, Passing: g.passing, Links: mapped(g.predicates, func(p predicate) joinorder.Link { return p.Link })}
	keys := logical.Uses(filtered(g.conds, isEquality)...)
	for _, rel := range g.relations {
		if rel.join != nil {
			keys = keys.Union(logical.Uses(filtered(rel.join.Conds, isEquality)...))
		}
	}
	for i, rel := range g.relations {
		r := joinorder.Relation{Input: g.estimator.input(rel.plan, keys), Broadcast: hintOn(rel.plan).Broadcast}
		growth := r.Rows
		if j := rel.join; j != nil {
			m := matchingOf(j, g.leaves, g.estimator.of(rel.plan))
			growth, r.Attachment = m.growth(j.Kind), &joinorder.Attachment{
				Needs: g.needs(i), Matches: m.pairs, Keyed: len(m.leftKeys) > 0,
				KeepsUnmatched: j.Kind != logical.SemiJoin, CanBuildLeft: canBuildLeft(j.Kind),
			}
		}
		g.growth, problem.Relations = append(g.growth, math.Log(growth)), append(problem.Relations, r)
		for _, key := range g.keys[i] {
			problem.Links = append(problem.Links, joinorder.Link{Over: joinorder.Only(i) | key.other, Key: true})
		}
	}
	return problem
}

func (g *joinGraph) build(p *joinorder.Plan) logical.Node {
	if p.Left == nil {
		return g.relations[p.Set.First()].plan
	}
	left, right := g.build(p.Left), g.build(p.Right)
	var conds []*logical.Expr
	for _, pred := range g.predicates {
		isDone := func(side *joinorder.Plan) bool { return side.Left != nil && side.Set.Covers(pred.Over) }
		if p.Set.Covers(pred.Over) && !isDone(p.Left) && !isDone(p.Right) {
			conds = append(conds, pred.cond)
		}
	}
	if j := g.relations[p.Right.Set.First()].join; j != nil && p.Right.Left == nil {
		return logical.Where(edited(j, func(j *logical.Join) { j.Left, j.Right, j.BuildLeft = left, right, p.BuildLeft }), conds...)
	}
	probe, built := p.Left.Set, p.Right.Set
	if p.BuildLeft {
		left, right, probe, built = right, left, built, probe
	}
	var keys []*logical.Expr
	for _, c := range g.classes {
		keys = append(keys, equalities(c.in(probe), c.in(built))...)
	}
	return &logical.Join{Left: left, Right: right, Conds: append(keys, conds...)}
}

// equalities returns the conditions that make two parts of a class one.
func equalities(a, b class) (conds []*logical.Expr) {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	// The columns of a part are equal already if it spans relations.
	pending := func(part class) class {
		if all(part, func(m member) bool { return m.relation == part[0].relation }) {
			return part
		}
		return part[:1]
	}
	for _, m := range pending(a) {
		conds = append(conds, logical.Compare(logical.OpEq, logical.Ref(m.column), logical.Ref(b[0].column)))
	}
	for _, m := range pending(b)[1:] {
		conds = append(conds, logical.Compare(logical.OpEq, logical.Ref(a[0].column), logical.Ref(m.column)))
	}
	return conds
}
