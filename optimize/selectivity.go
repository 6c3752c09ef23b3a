package optimize

import (
	"math"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/optimize/joinorder"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func (e *Estimator) filter(n *logical.Filter) *estimate {
	in := e.of(n.Input)
	out := in.clone()
	for _, c := range n.Conds {
		out.restrict(c)
	}
	scan, isScan := n.Input.(*logical.Scan)
	if !isScan {
		out.cost.Flow += in.rows * evaluateNode * float64(size(n.Conds[0]))
		return out
	}
	if s := sampleOf(scan, n.Conds); s != nil {
		s.correct(out, in)
	}
	// A scan decodes only the rows that pass.
	out.cost = joinorder.Cost{Fixed: in.rows * evaluateNode, Flow: in.cost.Flow * out.rows / in.rows}
	return out
}

// restrict applies a condition, as if it were independent of those before it on other columns.
func (in *estimate) restrict(cond *logical.Expr) {
	share := in.selectivity(cond)
	cols := columnsIn(cond)
	var tested spread
	if len(cols) == 1 {
		tested = in.spreadOf(logical.Ref(cols[0]))
	}
	in.thin(share)
	if len(cols) != 1 {
		return
	}
	col := cols[0]
	if tested.nulls < 1 {
		kept := min(1, share/(1-tested.nulls))
		tested.distinct, tested.domain = max(1, tested.distinct*kept), max(1, tested.domain*kept)
	}
	if tested.sourceRows = in.columns[col].sourceRows; logical.RejectsNull(cond).Has(col) {
		tested.nulls = 0
	}
	if lo, hi, ok := bounds(cond); ok && (tested.ranged || lo == hi) {
		tested = tested.between(col.Type, lo, hi)
	}
	in.columns[col] = tested
}

// bounds returns the range to which a comparison with a constant confines a column.
func bounds(cond *logical.Expr) (lo, hi float64, ok bool) {
	if !cond.Op.IsComparison() || cond.Op == logical.OpNe || cond.Args[0].Bare().Op != logical.OpColumn || !isConst(cond.Args[1]) {
		return 0, 0, false
	}
	t := cond.Args[1].Type
	lo, ok = number(t, cond.Args[1].Value)
	step := float64(vec.Bit(t.Kind() == vec.IntKind && (cond.Op == logical.OpLt || cond.Op == logical.OpGt)))
	switch cond.Op {
	case logical.OpLt, logical.OpLe:
		return math.Inf(-1), lo - step, ok
	case logical.OpGt, logical.OpGe:
		return lo + step, math.Inf(1), ok
	}
	return lo, lo, ok
}

// shareBetween returns the share of the values that lie in a range.
func (s spread) shareBetween(lo, hi float64) float64 {
	gap := (s.hi - s.lo + 1e-9) / max(1, s.domain-1)
	overlap := min(hi, s.hi) - max(lo, s.lo)
	if overlap < 0 {
		return 0
	}
	return min(1, (overlap+gap)/(s.hi-s.lo+gap))
}

// minShare keeps an estimate that is wrong from making all that follows look free.
const minShare = 1e-9

// selectivity returns the share of the rows that pass a condition.
func (in *estimate) selectivity(cond *logical.Expr) float64 {
	share := unknownKeptShare
	switch cond.Op {
	case logical.OpConst:
		share = float64(vec.Bit(is(cond, true)))
	case logical.OpColumn:
		share = 0.5
	case logical.OpAnd:
		share = 1
		for _, a := range cond.Args {
			share *= in.selectivity(a)
		}
	case logical.OpOr:
		share = 0
		for _, a := range cond.Args {
			share += (1 - share) * in.selectivity(a)
		}
	case logical.OpNot:
		share = 1 - in.selectivity(cond.Args[0])
	case logical.OpIsNull:
		share = max(in.spreadOf(cond.Args[0]).nulls, 0.01)
	case logical.OpIn:
		s := in.spreadOf(cond.Args[0])
		share = (1 - s.nulls) * float64(len(cond.Set)) / s.domain
	case logical.OpEq, logical.OpSame:
		share = matchChance(in.spreadOf(cond.Args[0]), in.spreadOf(cond.Args[1]))
	case logical.OpNe:
		share = max(0.5, 1-matchChance(in.spreadOf(cond.Args[0]), in.spreadOf(cond.Args[1])))
	default:
		if lo, hi, ok := bounds(cond); ok && in.spreadOf(cond.Args[0]).ranged {
			s := in.spreadOf(cond.Args[0])
			share = (1 - s.nulls) * s.shareBetween(lo, hi)
		} else if cond.Op.IsComparison() {
			share = 0.3
		}
	}
	return min(1, max(share, minShare))
}

// matchChance returns the chance that a value of a equals one of b. Where their
// ranges overlap, the one with fewer values is taken to have only values of the other.
func matchChance(a, b spread) float64 {
	valuesA, rowsA := a.meeting(b)
	valuesB, rowsB := b.meeting(a)
	return rowsA * rowsB / max(valuesA, valuesB, 1)
}

// meeting returns how many of s's values lie in the range of t, and the share of the rows that have them.
func (s spread) meeting(t spread) (values, rows float64) {
	share := 1.0
	if s.ranged && t.ranged {
		share = max(s.shareBetween(t.lo, t.hi), 1/s.domain)
	}
	if values = s.domain * share; s.aimed && t.lo < t.hi {
		share = min(1, values/s.distinct)
	}
	return values, share * (1 - s.nulls)
}

// keysMatchChance is matchChance for keys of several columns. Those of one pair of tables
// are seldom independent: mostly one side's are a key, of which the other holds copies.
func keysMatchChance(a, b []spread) float64 {
	total, done := 1.0, make([]bool, len(a))
	for first := range a {
		independent, least := 1.0, 1.0
		for i := first; i < len(a); i++ {
			if !done[i] && a[i].source == a[first].source && b[i].source == b[first].source {
				chance := matchChance(a[i], b[i])
				independent, least, done[i] = independent*chance, min(least, chance), true
			}
		}
		// The key may be that of either table, so take the middle.
		total *= max(independent, min(least, 1/math.Sqrt(max(1, a[first].tableRows*b[first].tableRows))))
	}
	return total
}

// passingShare returns the share of a column's rows whose value is among those of a build side.
func passingShare(tested, built spread, buildRows float64) float64 {
	return min(1, min(built.distinct, buildRows)*matchChance(tested, built))
}
