package optimize

import (
	"cmp"
	"maps"
	"math"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/optimize/joinorder"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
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
			s.domain = max(s.domain, s.distinct)
			est.columns[c] = s
		}
		e.known[n] = est
	}
	return e.known[n]
}

func newEstimate(rows float64) *estimate {
	return &estimate{rows: rows, columns: map[*logical.Column]spread{}}
}

func (in *estimate) clone() *estimate {
	return &estimate{rows: in.rows, cost: in.cost, columns: maps.Clone(in.columns)}
}

// thin keeps a random share of the rows.
func (in *estimate) thin(share float64) {
	for c, s := range in.columns {
		in.columns[c] = s.thinned(in.rows, share)
	}
	in.rows *= share
}

func (in *estimate) sort() { in.cost.Flow += in.rows * compareInSort * math.Log2(1+in.rows) }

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
		def, out := e.of(n.Def.Input), e.of(n.Body).clone()
		out.cost.Fixed += def.cost.Total() + def.rows*keepColumn*width(n.Def.Columns)
		return out
	}
	out := e.of(n.Inputs()[0]).clone()
	switch n := n.(type) {
	case *logical.Sort:
		out.sort()
	case *logical.Window:
		out.sort()
		for _, c := range n.Calls {
			if c.Kind <= exec.DenseRank {
				ranks := max(1, out.rows/out.combinations(n.Partition))
				out.columns[c.Column] = spread{distinct: ranks, ranged: true, lo: 1, hi: ranks, sourceRows: out.rows, tableRows: out.rows}
			}
		}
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
		total += widthOf(c.Type)
	}
	return total
}

func widthOf(t vec.Type) float64 {
	return [...]float64{vec.IntKind: 1, vec.FloatKind: 1, vec.WideKind: 2, vec.IntervalKind: 2, vec.TextKind: 3}[t.Kind()]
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
		s.domain = s.distinct
		lo, hasLo := number(c.Type, stats.Min)
		if hi, hasHi := number(c.Type, stats.Max); stats.HasRange && hasLo && hasHi {
			s = s.between(c.Type, lo, hi)
		}
		out.columns[c] = s
	}
	return out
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
