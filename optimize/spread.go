package optimize

import (
	"math"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// spread describes the values of a column.
type spread struct {
	// distinct counts the values in the rows, and domain those that they were drawn from: a
	// filter on another column leaves fewer values, but each row's chance of a match as it was.
	distinct, domain float64
	nulls            float64 // a fraction of the rows
	ranged           bool
	lo, hi           float64
	// aimed says that the rows kept may have a narrower range, presumably that of what they will be joined with.
	aimed bool
	// source is the node whose rows the column was first part of, and sourceRows counts
	// those that are left. Columns of one source have no more combinations than that.
	source     logical.Node
	sourceRows float64
	// tableRows counts the source's rows before any filter.
	tableRows float64
	// scanned says that a join's filter on the column reaches a scan.
	scanned bool
}

func (s spread) thinned(rows, share float64) spread {
	if share < 1 {
		left := func(values float64) float64 {
			return values * -math.Expm1(math.Log1p(-share)*max(1, rows/max(1, values)))
		}
		s.distinct, s.sourceRows = left(s.distinct), left(s.sourceRows)
		s.aimed = true
	}
	return s
}

// number places a value on the line, if its type has one.
func number(t vec.Type, v vec.Value) (_ float64, ok bool) {
	switch t.Kind() {
	case vec.IntKind:
		return float64(v.Int), !v.Null
	case vec.FloatKind:
		return v.Float(), !v.Null && math.Abs(v.Float()) < math.MaxFloat32
	}
	return 0, false
}

// between returns s with its values known to lie in a range.
func (s spread) between(t vec.Type, lo, hi float64) spread {
	if s.ranged {
		lo, hi = max(lo, s.lo), min(hi, s.hi)
	}
	s.ranged, s.lo, s.hi = true, lo, max(lo, hi)
	if t.Kind() == vec.IntKind {
		s.distinct, s.domain = min(s.distinct, s.hi-s.lo+1), min(s.domain, s.hi-s.lo+1)
	}
	return s
}

// united adds t's rows, which are a share of the result. Branches mostly draw on the same values, unless each has just one.
func (s spread) united(t spread, share float64) spread {
	return spread{
		domain: max(s.domain, t.domain), aimed: s.aimed && t.aimed,
		distinct: max(s.distinct, t.distinct) + float64(vec.Bit(t.distinct == 1)), nulls: s.nulls + (t.nulls-s.nulls)*share,
		ranged: s.ranged && t.ranged, lo: min(s.lo, t.lo), hi: max(s.hi, t.hi), source: s.source,
		sourceRows: s.sourceRows + t.sourceRows, tableRows: s.tableRows + t.tableRows, scanned: s.scanned || t.scanned,
	}
}

// spreadOf describes the values of an expression.
func (in *estimate) spreadOf(e *logical.Expr) spread {
	if s, ok := in.columns[e.Bare().Column]; ok {
		return s
	}
	cols := columnsIn(e)
	s := spread{distinct: in.combinations(cols), sourceRows: in.rows, tableRows: in.rows}
	if len(cols) == 1 && in.columns[cols[0]].source != nil {
		operand := in.columns[cols[0]]
		s.source, s.sourceRows, s.tableRows = operand.source, operand.sourceRows, operand.tableRows
	}
	switch {
	case e.IsVolatile():
		s.distinct = in.rows
	case e.Type.ID == vec.Boolean:
		s.distinct = min(s.distinct, 2)
	case e.Op == logical.OpCase && isConst(e.Args[1]):
		s.distinct = min(s.distinct, float64(len(e.Args)/2+1))
	case e.Op == logical.OpCall && e.Func.Name == "%" && e.Type.IsInteger() && isConst(e.Args[1]):
		s.distinct = min(s.distinct, max(1, math.Abs(float64(e.Args[1].Value.Int))))
	case len(cols) == 1:
		s.distinct = min(s.distinct, resultsOver(e, cols[0], in.columns[cols[0]]))
	}
	s.domain = s.distinct
	return s
}

// combinations estimates the distinct values of cols taken together.
func (in *estimate) combinations(cols []*logical.Column) float64 {
	type group struct {
		source       logical.Node
		values, rows float64
	}
	var groups []group
	most := 1.0
	for _, c := range cols {
		s, ok := in.columns[c]
		if !ok {
			continue
		}
		most = max(most, s.distinct)
		if i := slices.IndexFunc(groups, func(g group) bool { return g.source == s.source && s.source != nil }); i >= 0 {
			groups[i].values = min(groups[i].values*s.distinct, groups[i].rows)
		} else {
			groups = append(groups, group{s.source, s.distinct, max(s.distinct, s.sourceRows)})
		}
	}
	if len(groups) == 1 {
		return max(most, groups[0].values)
	}
	possible := 1.0
	for _, g := range groups {
		possible = min(possible*g.values, math.MaxFloat32)
	}
	// The rows fall at random among the possible combinations.
	return max(most, possible*-math.Expm1(-in.rows/possible))
}
