package optimize

import (
	"math"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/eval"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// sample is the outcome of trying a filter on some rows of a table. It shows what
// statistics on single columns cannot: skew, patterns, and conditions that go together.
type sample struct {
	scan   *logical.Scan
	rows   *vec.Batch
	passed []int
	// untried are the conditions whose outcome is not known until the query runs.
	untried []*logical.Expr
}

// isKnownNow reports whether e can be evaluated before the query runs, given its columns.
func isKnownNow(e *logical.Expr) bool {
	return !e.IsVolatile() && !e.Any(func(e *logical.Expr) bool { return e.Op == logical.OpParam || e.Func != nil && e.Func.Bind == nil })
}

// resultsOver tries a function of one column across the column's range, and counts
// its results if they are as few as those of year(day). Otherwise it returns infinity.
func resultsOver(e *logical.Expr, c *logical.Column, s spread) float64 {
	const tries = 200
	if !s.ranged || c.Type.Kind() != vec.IntKind || e.IsGuarded() || !isKnownNow(e) || size(e) > maxCheapWork {
		return math.Inf(1)
	}
	var scope eval.Scope
	compiled, results := scope.Compile(e), map[vec.Value]bool{}
	for i := range tries {
		_, place := math.Modf(float64(i) * math.Phi) // evenly spread, and in step with no period
		if *scope.Register(c) = vec.IntValue(int64(s.lo + place*(s.hi-s.lo))); compiled.Eval() == nil {
			results[*compiled.Value] = true
		}
		if len(results) > tries/2 {
			return math.Inf(1)
		}
	}
	return float64(max(1, len(results)))
}

// sampleOf returns nil if the table has no sample, or no condition can be tried on it.
func sampleOf(scan *logical.Scan, conds []*logical.Expr) *sample {
	stats := tableStats(scan)
	if stats == nil || stats.Sample == nil || stats.Sample.Len == 0 {
		return nil
	}
	tried, untried := splitMovable(conds, func(c *logical.Expr) bool { return within(columnsOf(scan))(c) && isKnownNow(c) })
	if len(tried) == 0 {
		return nil
	}
	var scope eval.Scope
	test, used := scope.Compile(logical.And(tried...)), logical.Uses(tried...)
	var loads []func(row int)
	for i, c := range scan.Columns {
		if used.Has(c) {
			register, values := scope.Register(c), stats.Sample.Cols[scan.Indexes[i]]
			loads = append(loads, func(row int) { *register = values.Get(row) })
		}
	}
	s := &sample{scan: scan, rows: stats.Sample, untried: untried}
	for row := range s.rows.Len {
		for _, load := range loads {
			load(row)
		}
		if passes, err := test.Passes(); passes && err == nil {
			s.passed = append(s.passed, row)
		}
	}
	return s
}

// correct adjusts an estimate made from statistics alone. The fewer rows passed, the more it may stray from the sample.
func (s *sample) correct(guess, table *estimate) {
	hits, stray := float64(len(s.passed)), 0.0
	if float64(s.rows.Len) < table.rows {
		stray = math.Sqrt(hits) + 1
	}
	scale := table.rows / float64(s.rows.Len)
	for _, c := range s.untried {
		scale *= table.selectivity(c)
	}
	guess.rows = max(1, min(max(guess.rows, (hits-stray)*scale), (hits+stray)*scale))
	for i, c := range s.scan.Columns {
		thinned := table.columns[c].thinned(table.rows, guess.rows/table.rows)
		spread := guess.columns[c]
		spread.sourceRows = guess.rows
		if spread.distinct = min(spread.distinct, thinned.distinct); table.columns[c].distinct > table.rows/2 {
			spread.distinct = thinned.distinct
		}
		if lo, hi, ok := s.rangeOf(i); ok && spread.ranged {
			spread = spread.between(c.Type, lo, hi)
			spread.aimed = len(s.untried) > 0
		}
		guess.columns[c] = spread
	}
}

// rangeOf estimates the range of a column in the rows that pass, as a filter on the year narrows the date.
func (s *sample) rangeOf(column int) (lo, hi float64, ok bool) {
	const fewest = 3
	t, values := s.scan.Columns[column].Type, s.rows.Cols[s.scan.Indexes[column]]
	lo, hi = math.Inf(1), math.Inf(-1)
	seen := 0.0
	for _, row := range s.passed {
		if x, ok := number(t, values.Get(row)); ok {
			lo, hi, seen = min(lo, x), max(hi, x), seen+1
		}
	}
	gap := (hi - lo) / (seen - 1)
	return lo - gap, hi + gap, seen >= fewest
}
