package exec

import "github.com/sqlc-gen/sqlc-gen/runtime/vec"

// Sort orders its input. Rows that tie come in no fixed order.
type Sort struct {
	Input Operator
	Keys  []SortKey
	// Columns are the input columns to give.
	Columns []int
	// Top, if not empty, has only as many first rows be needed as its operands add up to.
	// A Limit above still cuts the result. A NULL among them means all rows.
	Top []Operand
	// Threshold, if not 0, is the number under which a top-N publishes its bound on the first key.
	Threshold int
}

// SortKey is a column to order by.
type SortKey struct {
	Column                 int
	Descending, NullsFirst bool
}

// Aggregates is a list of aggregate functions, in the form of three loops over their states.
type Aggregates struct {
	// Words is the size of one group's states; with 0 there are no loops.
	Words int
	// Update adds each input row to its group's states, and Merge adds states
	// to states, leaving the source as it was. Finish computes columns of the
	// Results kinds for the states in Groups.
	Update, Merge, Finish int
	Results               []vec.Kind
}

func (s *Sort) produce(q *query, next pipeline) error { panic("exec: Sort is not written yet") }
