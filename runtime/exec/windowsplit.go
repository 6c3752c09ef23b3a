package exec

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/runtime/order"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// A partition of many pieces is split among threads, and need not fit in memory,
// if each call needs only nearby rows and a summary of the others: how many they
// are, how many peer groups they make, or their aggregate states.

// windowPiece is a piece of the sort, with what is known of its surroundings.
type windowPiece struct {
	order.Piece
	// What it lacks of its partition and of its peer group.
	partition, peers windowMargins

	// split says that its partition is. Only then are the rest filled in.
	split bool
	// groupsBefore counts the partition's peer groups that end before it.
	groupsBefore int
	// totals has, for each call that accumulates, the states of the partition's
	// earlier pieces, or of all of them if the frame has no end.
	totals [][]uint64
}

// windowMargins counts rows on either side of others.
type windowMargins struct{ before, after int }

// windowTask is the pieces that make a section. Those at its ends may be only for the others to look at.
type windowTask struct {
	pieces  []windowPiece
	context windowMargins
}

func (o *Window) measure(sorted []order.Piece) []windowPiece {
	pieces := make([]windowPiece, len(sorted))
	partitionKeys, allKeys := len(o.Partition), len(o.Partition)+len(o.Order)
	for i, p := range sorted {
		pieces[i].Piece = p
		if p.Shared >= partitionKeys {
			pieces[i].partition.before = pieces[i-1].partition.before + sorted[i-1].Len
		}
		if p.Shared == allKeys {
			pieces[i].peers.before = pieces[i-1].peers.before + sorted[i-1].Len
		}
	}
	for i := len(pieces) - 1; i > 0; i-- {
		p := &pieces[i]
		if p.partition.before > 0 {
			pieces[i-1].partition.after = p.partition.after + p.Len
		}
		if p.peers.before > 0 {
			pieces[i-1].peers.after = p.peers.after + p.Len
		}
	}
	return pieces
}

// windowReach is how far from a row calls look, not counting what summaries tell them.
type windowReach struct {
	rows  int // on either side
	peers bool
}

// windowAnywhere is a reach that no partition exceeds.
const windowAnywhere = math.MaxInt >> 2

func (o *Window) reach(q *query) (r windowReach) {
	look := func(offset WindowArg) {
		n := offset.in(q).Int
		if n = max(n, -n); offset.Column >= 0 || n < 0 {
			n = windowAnywhere
		}
		r.rows = max(r.rows, int(min(n, windowAnywhere)))
	}
	for i := range o.Calls {
		c := &o.Calls[i]
		frame := o.frameOf(c)
		switch {
		case c.Func.ranks() || o.accumulates(c) && frame.End.Edge == Unbounded:
		case c.Func == Lag || c.Func == Lead:
			if look(c.argument(1)); c.IgnoreNulls {
				r.rows = windowAnywhere
			}
		default:
			r.peers = r.peers || c.needsPeers()
			bounds := []FrameBound{frame.Start, frame.End}
			for _, b := range bounds[vec.Bit(o.accumulates(c)):] {
				if b.Edge == Unbounded || b.Edge != CurrentRow && frame.Unit != Rows {
					r.rows = windowAnywhere
				} else if b.Edge != CurrentRow {
					look(b.Offset)
				}
			}
		}
	}
	return r
}

// accumulates reports whether c aggregates ever more rows from the start of a partition.
func (o *Window) accumulates(c *WindowCall) bool {
	frame := o.frameOf(c)
	return c.Func == Aggregated && c.Aggregates.Words > 0 && frame.Start.Edge == Unbounded && frame.grows()
}

// windowTaskPieces is the most pieces that are evaluated together without need.
const windowTaskPieces = 3

// windowTasks gathers pieces into tasks, and marks those whose partition it splits.
func windowTasks(pieces []windowPiece, reach windowReach, summarized bool) []windowTask {
	tasks := make([]windowTask, 0, len(pieces))
	for len(pieces) > 0 {
		n := 1 + slices.IndexFunc(pieces, func(p windowPiece) bool { return p.partition.after == 0 })
		partition, first := pieces[:n], len(tasks)
		if pieces = pieces[n:]; summarized && n <= windowTaskPieces {
			tasks = append(tasks, windowTask{pieces: partition})
		} else {
			tasks = reach.split(tasks, partition)
		}
		for i := range partition {
			partition[i].split = len(tasks) > first+1
		}
	}
	return tasks
}

// split appends a partition's tasks, each large enough to outweigh its context.
func (r windowReach) split(tasks []windowTask, pieces []windowPiece) []windowTask {
	for from, to := 0, 0; from < len(pieces); from = to {
		for rows, enough := 0, false; to < len(pieces) && !enough; to++ {
			rows += pieces[to].Len
			enough = (r.rows == 0 || rows >= 2*r.rows && to+1-from >= windowTaskPieces) && (!r.peers || pieces[to].peers.after == 0)
		}
		var context windowMargins
		first, end := from, to
		for ; first > 0 && context.before < r.rows; first-- {
			context.before += pieces[first-1].Len
		}
		for ; end < len(pieces) && context.after < r.rows; end++ {
			context.after += pieces[end].Len
		}
		tasks = append(tasks, windowTask{pieces[first:end], context})
	}
	return tasks
}

// plan returns the tasks for the sorted pieces. Summaries, where needed, cost a pass of their own.
func (o *Window) plan(q *query, sorted []order.Piece, workerFor func(*worker) *windowWorker) ([]windowTask, error) {
	pieces := o.measure(sorted)
	summarized := slices.ContainsFunc(o.Calls, func(c WindowCall) bool { return c.Func == DenseRank || o.accumulates(&c) })
	tasks := windowTasks(pieces, o.reach(q), summarized)
	if !summarized || !slices.ContainsFunc(pieces, func(p windowPiece) bool { return p.split }) {
		return tasks, nil
	}
	groups := make([]int, len(pieces))
	var onHeap atomic.Bool
	err := q.forEach(len(pieces), func(w *worker, i int) (err error) {
		if pieces[i].split && !onHeap.Load() {
			groups[i], err = workerFor(w).summarize(pieces[i:i+1], &onHeap)
		}
		return err
	})
	if err != nil || onHeap.Load() {
		// States that vary in size could take as much to copy as the rows themselves.
		return windowTasks(pieces, windowReach{rows: windowAnywhere}, false), err
	}
	for i := 1; i < len(pieces); i++ {
		if pieces[i].partition.before > 0 {
			pieces[i].groupsBefore = pieces[i-1].groupsBefore + groups[i-1]
		}
	}
	return tasks, q.parallel(1, func(w *worker) error { return workerFor(w).accumulate(pieces) })
}

// summarize sets a piece's totals to the states of its own rows, and counts the peer groups that end in it.
func (w *windowWorker) summarize(piece []windowPiece, onHeap *atomic.Bool) (groups int, err error) {
	if err := w.load(piece); err != nil {
		return 0, err
	}
	for _, a := range w.accumulators {
		var words []uint64
		a.update.States = a.zeroed(&words, 1)
		a.add(0, windowRange{0, int32(w.rows.Len)})
		if a.flushAdds(); a.err != nil {
			return 0, a.err
		}
		if piece[0].totals = append(piece[0].totals, words); len(a.update.States.Heap.Objects) > 0 {
			onHeap.Store(true)
		}
	}
	if !w.needsPeers || piece[0].peers.after > 0 {
		return 0, nil
	}
	return w.peers.count(), nil
}

// accumulate turns the states of single pieces into their totals.
func (w *windowWorker) accumulate(pieces []windowPiece) error {
	for n, a := range w.accumulators {
		var total vec.States
		for _, p := range pieces {
			if !p.split {
				continue
			}
			if p.partition.before == 0 {
				total = a.zeroed(new([]uint64), 1)
			}
			a.merge.States, a.merge.Other = total, vec.States{Words: p.totals[n], Heap: total.Heap}
			if p.totals[n] = total.Words; !a.endless {
				p.totals[n] = slices.Clone(total.Words)
			}
			a.combine(0, 0)
			a.flushMerges()
		}
		if a.err != nil {
			return a.err
		}
	}
	return nil
}
