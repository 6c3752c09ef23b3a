package vec

import "unsafe"

// Loop is the per-row work between two staging points of a stage: filters,
// expressions and aggregate updates, fused. It is the one thing that differs
// between the engines: one generates loops, the other interprets them.
type Loop func(f *Frame) error

// Frame is what a loop reads and writes. Each thread has its own for each loop.
type Frame struct {
	In     *Batch
	Params []Value

	// Out receives the computed columns, with a value for each row that passes.
	Out []*Vector
	// Passed receives the rows that pass, from a loop that filters.
	Passed []int32

	// States are the aggregates' states, and Groups the state for each row.
	// A loop that updates with nil Groups has only state 0.
	States States
	Groups []int32
	// A merging loop merges Other's state OtherGroups[i] into state Groups[i], in order.
	Other       States
	OtherGroups []int32

	// Pad holds the text that the loop makes, until its next call.
	Pad Pad
	// Scratch belongs to the engine that made the loop.
	Scratch any

	passed []int32
}

// MakePassed returns room to list up to n passing rows.
func (f *Frame) MakePassed(n int) []int32 { return Sized(&f.passed, n) }

// Pass ends a filtering loop that has listed n rows, and has computed as many values.
func (f *Frame) Pass(n int) {
	f.Passed = f.passed[:n]
	for _, v := range f.Out {
		v.Data = v.Slice(0, n)
	}
}

// States is an array of aggregate states, a fixed number of words for each
// group. A state holds no pointer, and starts as zeros.
type States struct {
	Words []uint64
	Heap  *Heap
}

// StatesOf views the words as an array of S.
func StatesOf[S any](s States) []S {
	var state S
	return unsafe.Slice((*S)(unsafe.Pointer(unsafe.SliceData(s.Words))), uintptr(len(s.Words))*8/unsafe.Sizeof(state))
}

// Heap holds the parts of aggregate states that vary in size. States refer to them by number.
type Heap struct {
	Objects []any
	// Bytes is the size of the objects, kept up to date by the states.
	Bytes int64
	// Err is set by a state that fails, and ends the query after the loop.
	Err error
}
