package exec

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Scan reads a table, and drops rows by tests on single columns before it decodes the others.
type Scan struct {
	Table int
	// Columns are those read. The first Outputs of them are the scan's result;
	// the rest are only tested. Tests name a column by its position here.
	Columns []ScanColumn
	Outputs int

	Comparisons []Comparison
	Predicates  []Predicate
	// KeyFilters and Thresholds are hints from joins and top-N sorts above,
	// which the scan may apply or not. One that nothing has published passes all rows.
	KeyFilters []Hint
	Thresholds []Hint
}

// ScanColumn is a column of a table's schema.
type ScanColumn struct {
	Index int
	Kind  vec.Kind
}

// Comparison keeps the rows where a column compares so with an operand. NULL never passes.
type Comparison struct {
	Column int
	Op     CompareOp
	With   Operand
}

// CompareOp is a comparison operator.
type CompareOp uint8

// The comparison operators.
const (
	Equal CompareOp = iota
	Less
	LessEqual
	Greater
	GreaterEqual
)

// Predicate keeps the rows that pass a filtering loop over one column. The loop
// cannot fail and is repeatable, so it may be run on a dictionary's entries instead.
type Predicate struct {
	Column int
	Loop   int
	// Contains, if not empty, is in every text that passes.
	Contains string
	// Excludes, if not empty, is in every text that fails, NULL aside.
	Excludes string
	// Among, if not empty, lists in order every value that may pass.
	Among []vec.Value
}

// Hint ties a column to the number under which a filter on it is published.
type Hint struct{ Column, ID int }

// scanRun is one execution of a Scan.
type scanRun struct {
	*Scan
	tests   []columnTest
	request vec.ScanRequest
}

func (s *Scan) produce(q *query, next pipeline) (err error) {
	r := &scanRun{Scan: s, tests: s.tests(q)}
	r.fillRequest(q.Threads)
	scanner, err := q.Table(s.Table).Scan(q.ctx, &r.request)
	if err != nil {
		return err
	}
	defer func() {
		if closeErr := scanner.Close(); err == nil {
			err = closeErr
		}
	}()
	return q.parallel(scanner.Morsels(), func(w *worker) error {
		cursor := newScanCursor(r, scanner.NewReader())
		defer cursor.release()
		return cursor.drain(w, next(w))
	})
}

// tests returns the scan's tests as they stand for an execution, the cheaper sorts first.
func (s *Scan) tests(q *query) []columnTest {
	tests := make([]columnTest, 0, len(s.Comparisons)+len(s.Predicates))
	for _, c := range s.Comparisons {
		i := 0
		for i < len(tests) && tests[i].column != c.Column {
			i++
		}
		if i == len(tests) {
			tests = append(tests, columnTest{column: c.Column, condition: &valueRange{kind: s.Columns[c.Column].Kind}})
		}
		tests[i].condition.(*valueRange).restrict(c.Op, c.With.in(q))
	}
	for _, hint := range s.Thresholds {
		if t := q.thresholds.get(hint.ID); t != nil {
			tests = append(tests, columnTest{column: hint.Column, condition: withinThreshold{t, s.Columns[hint.Column].Kind}, optional: true})
		}
	}
	for _, hint := range s.KeyFilters {
		if f := q.keyFilters.get(hint.ID); f != nil && f.kind == s.Columns[hint.Column].Kind {
			tests = append(tests, columnTest{column: hint.Column, condition: f, optional: true})
		}
	}
	for i, p := range s.Predicates {
		tests = append(tests, columnTest{column: p.Column, condition: newLoopCondition(q, &s.Predicates[i], s.Columns[p.Column].Kind)})
	}
	return tests
}

func (r *scanRun) fillRequest(threads int) {
	indexes := make([]int, 0, len(r.Columns)+len(r.tests))
	for _, c := range r.Columns {
		indexes = append(indexes, c.Index)
	}
	filtered := indexes[len(indexes):]
	for i := range r.tests {
		if index := r.Columns[r.tests[i].column].Index; !slices.Contains(filtered, index) {
			filtered = append(filtered, index)
		}
	}
	r.request = vec.ScanRequest{
		Columns: slices.Clip(indexes), Filtered: filtered, Threads: threads,
		MayMatch: func(int, vec.Value, vec.Value) bool { return true },
		Matches:  func(int, vec.Value) bool { return true },
	}
	if len(r.tests) > 0 {
		r.request.MayMatch = func(index int, lo, hi vec.Value) bool { return r.mayMatch(index, lo, hi, true) }
		r.request.MayMatchNotNull = func(index int, lo, hi vec.Value) bool { return r.mayMatch(index, lo, hi, false) }
		r.request.Matches = r.matches
	}
}

func (r *scanRun) mayMatch(index int, lo, hi vec.Value, orNull bool) bool {
	for i := range r.tests {
		t := &r.tests[i]
		if r.Columns[t.column].Index != index || t.overlaps(lo, hi) {
			continue
		}
		// Of the conditions that can rule out a range, only a threshold passes NULL.
		if _, passesNull := t.condition.(withinThreshold); !passesNull || !orNull {
			return false
		}
	}
	return true
}

func (r *scanRun) matches(index int, value vec.Value) bool {
	for i := range r.tests {
		if column := r.Columns[r.tests[i].column]; column.Index == index {
			s, v, mask := r.tests[i].newSieve(), vec.Vector{Kind: column.Kind}, simd.Mask{1}
			v.Fill(1, value)
			// An error is left for the scan of the rows to report.
			if err := s.siftVector(mask, &v, 1); err == nil && !mask.Has(0) {
				return false
			}
		}
	}
	return true
}
