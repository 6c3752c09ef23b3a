package optimize

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/optimize/joinorder"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Estimator guesses the sizes of one plan's nodes, and the time that they take.
type Estimator struct {
	known map[logical.Node]*estimate
	// definitions holds what the Shared nodes of each ID read.
	definitions map[int]logical.Branch
	// carried holds the scanned columns that are needed beyond filters and join keys.
	carried logical.ColSet
}

// NewEstimator returns an estimator for the nodes of root.
func NewEstimator(root logical.Node) *Estimator {
	e := new(Estimator)
	e.study(root, logical.PropsOf(root).Columns)
	return e
}

// Rows estimates how many rows n gives.
func (e *Estimator) Rows(n logical.Node) float64 { return e.of(n).rows }

// study notes what the estimates for a node need to know of the plan around it.
func (e *Estimator) study(root logical.Node, output []*logical.Column) {
	if e.known == nil {
		e.known, e.definitions = map[logical.Node]*estimate{}, map[int]logical.Branch{}
	}
	e.carried = logical.SetOf(output...)
	logical.Walk(root, func(n logical.Node) {
		switch n := n.(type) {
		case *logical.Filter, *logical.Join:
			return
		case *logical.With:
			e.definitions[n.ID] = n.Def
		case *logical.Recursive:
			e.definitions[n.ID] = n.Seed
		}
		e.carried = e.carried.Union(logical.PropsOf(n).Uses)
	})
}

// estimate describes the rows of a node.
type estimate struct {
	rows    float64
	cost    joinorder.Cost
	columns map[*logical.Column]spread
}

// spread describes the values of a column.
type spread struct {
	distinct float64
	nulls    float64 // a fraction of the rows
	ranged   bool
	lo, hi   float64
	// source is the node whose rows the column was first part of, and sourceRows counts
	// those that are left. Columns of one source have no more combinations than that.
	source     logical.Node
	sourceRows float64
	// tableRows counts the source's rows before any filter.
	tableRows float64
	// scanned says that a join's filter on the column reaches a scan.
	scanned bool
}

// What is assumed for want of statistics.
const (
	unknownRows      = 100_000
	unknownLength    = 10 // of a list, or of a recursion
	unknownKeptShare = 0.25
)

func (e *Estimator) of(n logical.Node) *estimate {
	if e.known[n] == nil {
		est := e.derive(n)
		est.rows = min(max(est.rows, 1), 1e100)
		// A column of which nothing is known may be a key.
		for _, c := range logical.PropsOf(n).Columns {
			s, ok := est.columns[c]
			if !ok {
				s = spread{distinct: est.rows, source: n, sourceRows: est.rows, tableRows: est.rows}
			}
			s.distinct, s.sourceRows = max(1, min(s.distinct, est.rows)), min(s.sourceRows, est.rows)
			est.columns[c] = s
		}
		e.known[n] = est
	}
	return e.known[n]
}

func newEstimate(rows float64) *estimate {
	return &estimate{rows: rows, columns: map[*logical.Column]spread{}}
}

// passedOn returns an estimate for the same rows, after so much more work on each.
func (in *estimate) passedOn(perRow float64) *estimate {
	out := &estimate{rows: in.rows, cost: in.cost, columns: maps.Clone(in.columns)}
	out.cost.Flow += in.rows * perRow
	return out
}

// thin keeps a random share of the rows.
func (in *estimate) thin(share float64) {
	for c, s := range in.columns {
		in.columns[c] = s.thinned(in.rows, share)
	}
	in.rows *= share
}

func (s spread) thinned(rows, share float64) spread {
	if share < 1 {
		left := func(values float64) float64 { return values * -math.Expm1(math.Log1p(-share)*max(1, rows/values)) }
		s.distinct, s.sourceRows = left(s.distinct), left(s.sourceRows)
	}
	return s
}

// The times for one row.
const (
	readColumn    = 1
	evaluateNode  = 0.5
	keepColumn    = 3
	compareInSort = 3
)

func (e *Estimator) derive(n logical.Node) *estimate {
	switch n := n.(type) {
	case *logical.Scan:
		return scanEstimate(n)
	case *logical.Values:
		return newEstimate(float64(len(n.Rows)))
	case *logical.Series:
		return seriesEstimate(n)
	case *logical.Filter:
		return e.filter(n)
	case *logical.Project:
		return e.project(n)
	case *logical.Join:
		return e.join(n)
	case *logical.Aggregate:
		return e.aggregate(n)
	case *logical.Union:
		return e.union(n.Columns, n.Branches...)
	case *logical.Recursive:
		out := e.union(n.Columns, n.Seed, n.Step)
		out.rows *= unknownLength
		return out
	case *logical.Shared:
		return e.shared(n)
	case *logical.With:
		e.definitions[n.ID] = n.Def
		def, out := e.of(n.Def.Input), e.of(n.Body).passedOn(0)
		out.cost.Fixed += def.cost.Total() + def.rows*keepColumn*width(n.Def.Columns)
		return out
	}
	out := e.of(n.Inputs()[0]).passedOn(0)
	switch n := n.(type) {
	case *logical.Sort, *logical.Window:
		out.cost.Flow += out.rows * compareInSort * math.Log2(1+out.rows)
	case *logical.Unnest:
		out.rows *= unknownLength
	case *logical.Limit:
		if count := constantCount(n.Count); count >= 0 {
			out.rows = min(out.rows, float64(count))
		}
		out.cost = out.cost.Settled()
	}
	return out
}

// width weighs columns by the time that it takes to copy them.
func width(cols []*logical.Column) (total float64) {
	for _, c := range cols {
		total += [...]float64{vec.IntKind: 1, vec.FloatKind: 1, vec.WideKind: 2, vec.IntervalKind: 2, vec.TextKind: 3}[c.Type.Kind()]
	}
	return total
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

func scanEstimate(n *logical.Scan) *estimate {
	out := newEstimate(unknownRows)
	if stats := tableStats(n); stats != nil {
		out.rows = max(1, stats.Rows)
	}
	out.cost.Flow = out.rows * readColumn * width(n.Columns)
	for i, c := range n.Columns {
		stats := columnStats(n, i)
		s := spread{
			distinct: cmp.Or(stats.Distinct, out.rows), nulls: min(1, stats.Nulls/out.rows),
			source: n, sourceRows: out.rows, tableRows: out.rows, scanned: true,
		}
		lo, hasLo := number(c.Type, stats.Min)
		if hi, hasHi := number(c.Type, stats.Max); stats.HasRange && hasLo && hasHi {
			s = s.between(c.Type, lo, hi)
		}
		out.columns[c] = s
	}
	return out
}

// between returns s with its values known to lie in a range.
func (s spread) between(t vec.Type, lo, hi float64) spread {
	if s.ranged {
		lo, hi = max(lo, s.lo), min(hi, s.hi)
	}
	s.ranged, s.lo, s.hi = true, lo, max(lo, hi)
	if t.Kind() == vec.IntKind {
		s.distinct = min(s.distinct, s.hi-s.lo+1)
	}
	return s
}

func seriesEstimate(n *logical.Series) *estimate {
	if !isConst(n.Start) || !isConst(n.Stop) || !isConst(n.Step) || n.Step.Value.Int == 0 {
		return newEstimate(unknownRows)
	}
	return newEstimate((float64(n.Stop.Value.Int) - float64(n.Start.Value.Int)) / float64(n.Step.Value.Int))
}

func (e *Estimator) project(n *logical.Project) *estimate {
	in := e.of(n.Input)
	out := newEstimate(in.rows)
	out.cost = in.cost
	for _, it := range n.Items {
		out.columns[it.Column] = in.spreadOf(it.Expr)
		out.cost.Flow += in.rows * evaluateNode * float64(size(it.Expr.Args...))
	}
	return out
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
	}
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

// The times of an aggregation.
const (
	groupRow    = 1
	hashKey     = 1.5
	hashText    = 8
	updateState = 1
	newGroup    = 15
	// maxCodes is about the most distinct values of text that is held as dictionary codes.
	maxCodes = 10_000
)

func (e *Estimator) aggregate(n *logical.Aggregate) *estimate {
	in := e.of(n.Input)
	out := newEstimate(1)
	perRow := updateState * float64(len(n.Calls))
	if len(n.Keys) > 0 {
		out.rows = min(in.rows, in.combinations(essentialKeys(n)))
		perRow += groupRow + 2*joinorder.MissPenalty(out.rows)
	}
	for _, c := range n.Keys {
		out.columns[c] = in.spreadOf(logical.Ref(c))
		if perRow += hashKey; c.Type.Kind() == vec.TextKind && (len(n.Keys) > 2 || out.columns[c].distinct > maxCodes) {
			perRow += hashText
		}
	}
	for _, c := range n.Calls {
		if c.Func.IgnoresDuplicates && len(c.Args) == 1 {
			s := in.spreadOf(c.Args[0])
			s.scanned = false
			out.columns[c.Column] = s
		}
	}
	out.cost = in.cost
	out.cost.Flow += in.rows*perRow + out.rows*(newGroup+keepColumn*width(logical.PropsOf(n).Columns))
	return out
}

func (e *Estimator) union(cols []*logical.Column, branches ...logical.Branch) *estimate {
	out := newEstimate(0)
	for _, b := range branches {
		in := e.of(b.Input)
		for i, c := range cols {
			s := in.spreadOf(logical.Ref(b.Columns[i]))
			if sofar, ok := out.columns[c]; ok {
				s = sofar.united(s, in.rows/(out.rows+in.rows))
			}
			out.columns[c] = s
		}
		out.rows += in.rows
		out.cost.Flow, out.cost.Fixed = out.cost.Flow+in.cost.Flow, out.cost.Fixed+in.cost.Fixed
	}
	return out
}

// united adds t's rows, which are a share of the result. Branches mostly draw on the same values, unless each has just one.
func (s spread) united(t spread, share float64) spread {
	return spread{
		distinct: max(s.distinct, t.distinct) + float64(vec.Bit(t.distinct == 1)), nulls: s.nulls + (t.nulls-s.nulls)*share,
		ranged: s.ranged && t.ranged, lo: min(s.lo, t.lo), hi: max(s.hi, t.hi), source: s.source,
		sourceRows: s.sourceRows + t.sourceRows, tableRows: s.tableRows + t.tableRows, scanned: s.scanned || t.scanned,
	}
}

func (e *Estimator) shared(n *logical.Shared) *estimate {
	def, ok := e.definitions[n.ID]
	if !ok {
		return newEstimate(unknownRows)
	}
	in := e.of(def.Input)
	out := newEstimate(in.rows)
	out.cost.Fixed = in.rows * readColumn * width(n.Columns)
	for i, c := range n.Columns {
		s := in.spreadOf(logical.Ref(def.Columns[n.Indexes[i]]))
		s.scanned = false
		out.columns[c] = s
	}
	return out
}
