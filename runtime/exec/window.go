package exec

import "github.com/sqlc-gen/sqlc-gen/runtime/vec"

// Window computes functions over the ordered partitions of its input.
type Window struct {
	Input     Operator
	Partition []int
	Order     []SortKey
	Calls     []WindowCall
	// Columns are the input columns to give. The results of the calls follow them.
	Columns []int
	// Top, if not 0, lets the operator drop rows whose rank in their partition is
	// above it. All calls are then RowNumber or Rank, and a filter above still applies.
	Top int
}

// WindowFunc is a window function.
type WindowFunc uint8

// The window functions, with their arguments.
const (
	RowNumber WindowFunc = iota
	Rank
	DenseRank
	PercentRank
	CumeDist
	Ntile // buckets
	Lag   // value, offset, default
	Lead  // value, offset, default
	FirstValue
	LastValue
	NthValue   // value, n
	Aggregated // WindowCall.Aggregates, which read input columns and may give several results
)

// WindowCall is one use of a window function.
type WindowCall struct {
	Func        WindowFunc
	Args        []WindowArg
	Kind        vec.Kind // of the result, unless Aggregated
	IgnoreNulls bool
	Aggregates  Aggregates
	Frame       WindowFrame
}

// WindowArg is an input column, or an operand if Column is negative.
type WindowArg struct {
	Column int
	Operand
}

// WindowFrame is the rows that a function sees.
type WindowFrame struct {
	Unit       FrameUnit
	Start, End FrameBound
	Exclude    FrameExclusion
}

// FrameBound is one end of a frame. For Preceding and Following, Offset is a
// count in Rows and Groups frames. In a Range frame it is the bound itself:
// the row's one order key moved by the distance, of the key's kind.
type FrameBound struct {
	Edge   FrameEdge
	Offset WindowArg
}

// FrameUnit is what a frame's bounds count.
type FrameUnit uint8

// The frame units.
const (
	Range FrameUnit = iota
	Rows
	Groups
)

// FrameEdge is where a frame starts or ends.
type FrameEdge uint8

// The frame edges. Unbounded is the partition's first row for a start, and its last for an end.
const (
	Unbounded FrameEdge = iota
	Preceding
	CurrentRow
	Following
)

// FrameExclusion is the rows left out of a frame.
type FrameExclusion uint8

// The exclusions.
const (
	ExcludeNone FrameExclusion = iota
	ExcludeCurrentRow
	ExcludeGroup
	ExcludeTies
)
