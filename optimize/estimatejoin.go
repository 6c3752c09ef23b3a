package optimize

import (
	"maps"
	"math"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/optimize/joinorder"
)

// matching describes how the rows of two inputs pair up.
type matching struct {
	leftKeys, rightKeys []*logical.Expr
	// pairs counts the right rows with equal keys for each left row, and matches those that pass all conditions.
	pairs, matches float64
	// matched is the share of the left rows that have a match.
	matched float64
	// both has the columns of the two inputs.
	both *estimate
}

func matchingOf(j *logical.Join, left, right *estimate) matching {
	m := matching{both: left.clone()}
	m.both.rows *= right.rows
	maps.Copy(m.both.columns, right.columns)
	residual := 1.0
	for _, c := range logical.Exprs(j) {
		if l, r, ok := equated(c, columnsOf(j.Left), columnsOf(j.Right)); ok {
			m.leftKeys, m.rightKeys = append(m.leftKeys, l), append(m.rightKeys, r)
		} else {
			residual *= m.both.selectivity(c)
		}
	}
	m.pairs = right.rows * keysMatchChance(mapped(m.leftKeys, left.spreadOf), mapped(m.rightKeys, right.spreadOf))
	m.matches = m.pairs * residual
	perKey := max(1, right.rows/right.combinations(columnsIn(m.rightKeys...)))
	m.matched = min(1, m.pairs/perKey) * (1 - math.Pow(1-residual, perKey))
	return m
}

// minUnmatched is the least share of rows that an anti join is expected to keep: it was written to find some.
const minUnmatched = 0.1

// growth returns how many rows a kind of join gives for each left row.
func (m matching) growth(kind logical.JoinKind) float64 {
	switch kind {
	case logical.InnerJoin:
		return m.matches
	case logical.LeftJoin, logical.FullJoin:
		return max(1, m.matches+1-m.matched)
	case logical.SemiJoin:
		return max(m.matched, minShare)
	case logical.AntiJoin:
		return max(1-m.matched, minUnmatched)
	}
	return 1
}

func (e *Estimator) join(j *logical.Join) *estimate {
	left, right := e.of(j.Left), e.of(j.Right)
	m := matchingOf(j, left, right)
	out := newEstimate(left.rows * m.growth(j.Kind))
	leftShare, rightShare := 1.0, 1-math.Pow(1-min(1, m.matches/right.rows), left.rows)
	switch j.Kind {
	case logical.InnerJoin, logical.SemiJoin, logical.AntiJoin:
		leftShare = min(out.rows/left.rows, 1)
	case logical.FullJoin:
		out.rows, rightShare = max(out.rows, right.rows), 1
	}
	if len(m.leftKeys) > 0 && j.Kind != logical.FullJoin {
		rightShare = min(1, left.rows*m.matches/right.rows)
	}
	for _, c := range logical.PropsOf(j).Columns {
		if s, ok := left.columns[c]; ok {
			out.columns[c] = s.thinned(left.rows, leftShare)
		} else if s, ok := right.columns[c]; ok {
			out.columns[c] = s.thinned(right.rows, rightShare)
		}
	}
	if j.Kind == logical.InnerJoin || j.Kind == logical.SemiJoin {
		out.equate(m)
	}

	probe, build := e.input(j.Left, logical.Uses(m.leftKeys...)), e.input(j.Right, logical.Uses(m.rightKeys...))
	probeKeys, buildKeys := m.leftKeys, m.rightKeys
	if j.BuildLeft {
		probe, build, probeKeys, buildKeys = build, probe, buildKeys, probeKeys
	}
	step := joinorder.Step{Pairs: left.rows * m.pairs, Rows: out.rows, Keyed: len(probeKeys) > 0, Passing: 1}
	if j.Kind == logical.InnerJoin || j.Kind == logical.SemiJoin || j.BuildLeft && j.Kind != logical.FullJoin {
		for i, key := range probeKeys {
			if tested := m.both.spreadOf(key); tested.scanned {
				step.Passing *= passingShare(tested, m.both.spreadOf(buildKeys[i]), build.Rows)
			}
		}
	}
	out.cost = step.Join(probe, build)
	return out
}

// equate leaves each key column only the values that both sides have.
func (in *estimate) equate(m matching) {
	for i, l := range m.leftKeys {
		sides := []*logical.Expr{l, m.rightKeys[i]}
		for k, side := range sides {
			if s, ok := in.columns[side.Bare().Column]; ok {
				other := m.both.spreadOf(sides[1-k])
				s.distinct, s.domain = min(s.distinct, other.distinct), min(s.domain, other.domain)
				if s.nulls = 0; other.ranged {
					s = s.between(side.Type, other.lo, other.hi)
				}
				in.columns[side.Bare().Column] = s
			}
		}
	}
}

// input describes n as a side of a join on keys.
func (e *Estimator) input(n logical.Node, keys logical.ColSet) joinorder.Input {
	est, cols := e.of(n), logical.PropsOf(n).Columns
	in := joinorder.Input{Cost: est.cost, Rows: est.rows}
	in.Width = width(filtered(cols, func(c *logical.Column) bool { return e.carried.Has(c) || !est.columns[c].scanned }))
	if !slices.ContainsFunc(keys.Among(cols), func(c *logical.Column) bool { return est.columns[c].scanned }) {
		in.Cost = in.Settled()
	}
	return in
}
