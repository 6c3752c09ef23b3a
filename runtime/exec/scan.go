package exec

import "github.com/sqlc-gen/sqlc-gen/runtime/vec"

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
}

// Hint ties a column to the number under which a filter on it is published.
type Hint struct{ Column, ID int }

func (s *Scan) produce(q *query, next pipeline) error { panic("exec: Scan is not written yet") }
