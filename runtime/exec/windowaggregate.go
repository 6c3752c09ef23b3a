package exec

import (
	"math/bits"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// windowAggregate evaluates aggregates over frames. Neighbours with the same frame share one result.
type windowAggregate struct {
	framer windowFramer
	loops  windowLoops
	method windowMethod
	last   windowRanges // the frame of the last result
	picks  []int32
}

// windowMethod is a way to aggregate frames.
type windowMethod interface {
	begin()
	// aggregate appends a result for each of up to a batch of frames.
	aggregate(frames []windowRanges)
}

func (w *windowWorker) newAggregate(call *WindowCall) *windowAggregate {
	s, frame := &w.windowSection, w.window.frameOf(call)
	a := &windowAggregate{framer: windowFramer{windowSection: s, frame: frame}, loops: newWindowLoops(s, &call.Aggregates)}
	if !frame.grows() {
		a.method = &windowTree{windowLoops: &a.loops}
		return a
	}
	running := &windowRunning{windowLoops: &a.loops, accumulator: -1, endless: frame.End.Edge == Unbounded}
	if a.method = running; w.window.accumulates(call) {
		running.accumulator, w.accumulators = len(w.accumulators), append(w.accumulators, running)
	}
	return a
}

func (a *windowAggregate) begin() error {
	a.last, a.loops.charged = windowRanges{{from: -1}}, 0
	a.method.begin()
	return a.loops.err
}

func (a *windowAggregate) evaluate(out []*vec.Vector, from, to int) error {
	frames, err := a.framer.find(from, to)
	if err != nil {
		return err
	}
	picks, n := vec.Sized(&a.picks, len(frames)), 0
	for i := range frames {
		if n == 0 || frames[i] != frames[n-1] {
			frames[n] = frames[i]
			n++
		}
		picks[i] = int32(n - 1)
	}
	if n == 1 && frames[0] == a.last {
		for i := range picks {
			picks[i] = int32(a.loops.results.Len - 1)
		}
	} else {
		a.loops.clearResults()
		if a.method.aggregate(frames[:n]); a.loops.err != nil {
			return a.loops.err
		}
		a.last = frames[n-1]
	}
	for i, v := range a.loops.results.Cols {
		out[i].Gather(&v.Data, picks)
	}
	return nil
}

// windowRunning aggregates frames that either extend the one before or start afresh, adding each row once.
type windowRunning struct {
	*windowLoops
	accumulator int // its place in a piece's totals, or -1
	endless     bool

	covered windowRange // by total
	total   vec.States
	extends []bool
	buffer  []uint64
}

func (r *windowRunning) begin() {
	r.covered, r.total = windowRange{from: -1}, r.zeroed(&r.total.Words, 1)
	if first := r.section.first; first.split && r.accumulator >= 0 {
		copy(r.total.Words, first.totals[r.accumulator])
		if r.covered = (windowRange{}); r.endless {
			r.covered.to = int32(r.section.rows.Len)
		}
	}
}

func (r *windowRunning) aggregate(frames []windowRanges) {
	// The states are a total for each frame, the total before them, and the rows that each frame adds.
	n := int32(len(frames))
	states, extends := r.zeroed(&r.buffer, int(2*n+1)), vec.Sized(&r.extends, int(n))
	r.update.States = states
	for i := range n {
		frame := frames[i][0]
		added := frame
		if extends[i] = frame.from == r.covered.from && frame.to >= r.covered.to; extends[i] {
			added.from = r.covered.to
		}
		r.add(n+1+i, added)
		r.covered = frame
	}
	r.flushAdds()
	if len(states.Heap.Objects)+len(r.total.Heap.Objects) == 0 {
		r.chain(states, extends)
	} else if r.step(states, extends); r.err == nil {
		r.charge(r.total.Heap)
	}
}

// chain makes all the totals in one batch, each from a copy of the one before.
func (r *windowRunning) chain(states vec.States, extends []bool) {
	n, words := int32(len(extends)), r.aggregates.Words
	copy(states.Words[int(n)*words:], r.total.Words)
	r.merge.States, r.merge.Other = states, states
	for i, previous := int32(0), n; i < n; i, previous = i+1, i {
		if extends[i] {
			r.combine(i, previous)
		}
		r.combine(i, n+1+i)
	}
	r.flushMerges()
	copy(r.total.Words, states.Words[int(n-1)*words:])
	r.total.Heap = states.Heap
	r.appendResults(states, int(n))
}

// step keeps a single total, since states that hold their rows are too large to copy.
func (r *windowRunning) step(states vec.States, extends []bool) {
	for i, extending := range extends {
		if !extending {
			r.total = r.zeroed(&r.total.Words, 1)
		}
		r.merge.States, r.merge.Other = r.total, states
		r.combine(0, int32(len(extends)+1+i))
		r.flushMerges()
		r.appendResults(r.total, 1)
	}
}

// windowTree aggregates any frames, from a segment tree. A node of level k has
// the states of 2^k rows, and only the levels that frames need are built.
type windowTree struct {
	*windowLoops
	nodes  vec.States
	levels []int32 // the first node of each
	buffer []uint64
}

func (t *windowTree) begin() {
	n := t.section.rows.Len
	t.nodes = vec.States{Words: mem.Zeroed[uint64](&t.section.store.Account, 2*n*t.aggregates.Words), Heap: new(vec.Heap)}
	t.levels, t.update.States = append(t.levels[:0], 0), t.nodes
	t.charge(t.nodes.Heap)
	for row := int32(0); row < int32(n) && t.err == nil; row++ {
		t.add(row, windowRange{row, row + 1})
	}
	t.flushAdds()
	t.charge(t.nodes.Heap)
}

func (t *windowTree) addLevel() {
	top := len(t.levels) - 1
	below, count := t.levels[top], int32(t.section.rows.Len>>top)
	t.levels = append(t.levels, below+count)
	t.merge.States, t.merge.Other = t.nodes, t.nodes
	for i := int32(0); i < count&^1 && t.err == nil; i++ {
		t.combine(below+count+i/2, below+i)
	}
	t.flushMerges()
	t.charge(t.nodes.Heap)
}

// windowHeapRows bounds the rows in the frames that are aggregated at once, when states may hold their rows.
const windowHeapRows = 256 << 10

func (t *windowTree) aggregate(frames []windowRanges) {
	for len(frames) > 0 && t.err == nil {
		n, rows, widest := 0, 0, 0
		for ; n < len(frames) && (rows < windowHeapRows || len(t.nodes.Heap.Objects) == 0); n++ {
			width := frames[n].len()
			rows, widest = rows+width, max(widest, width)
		}
		for len(t.levels) < bits.Len(uint(widest)) && t.err == nil {
			t.addLevel()
		}
		if t.err != nil {
			return
		}
		states := t.zeroed(&t.buffer, n)
		t.merge.States, t.merge.Other = states, t.nodes
		for i := range frames[:n] {
			for _, r := range &frames[i] {
				if r.from < r.to {
					t.cover(int32(i), r)
				}
			}
		}
		t.flushMerges()
		t.appendResults(states, n)
		frames = frames[n:]
	}
}

// cover merges into a state the fewest nodes that make up a range, from left to right.
// It is combine with one test for room, since that runs several times for each row.
func (t *windowTree) cover(state int32, r windowRange) {
	const mostNodes = 64
	if len(t.merge.Groups) > vec.BatchSize-mostNodes {
		t.flushMerges()
	}
	states, nodes, levels := t.merge.Groups, t.merge.OtherGroups, t.levels
	for r.from < r.to {
		level := min(bits.TrailingZeros32(uint32(r.from)), bits.Len32(uint32(r.to-r.from))-1) & 31
		states, nodes = append(states, state), append(nodes, levels[level]+r.from>>level)
		r.from += 1 << level
	}
	t.merge.Groups, t.merge.OtherGroups = states, nodes
}
