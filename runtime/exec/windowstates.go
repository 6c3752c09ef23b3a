package exec

import (
	"cmp"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// windowLoops calls the three loops of some aggregates. It takes single steps,
// and runs them a batch at a time. After an error it does nothing.
type windowLoops struct {
	section               *windowSection
	aggregates            *Aggregates
	update, merge, finish *vec.Frame
	updatedTo             int32 // the row after those that wait in update
	charged               int64 // to the section, for a heap
	err                   error

	// results collects up to a batch of what is finished, which is too little to count against the budget.
	results vec.Batch
	store   rows.Store
}

func newWindowLoops(s *windowSection, a *Aggregates) windowLoops {
	return windowLoops{
		section: s, aggregates: a, store: rows.NewStore(new(mem.Budget)),
		update: s.q.newFrame(nil), merge: s.q.newFrame(nil), finish: s.q.newFrame(a.Results),
	}
}

// zeroed returns n empty states with a heap of their own, in a buffer that is reused.
func (l *windowLoops) zeroed(buffer *[]uint64, n int) vec.States {
	words := vec.Sized(buffer, n*l.aggregates.Words)
	clear(words)
	return vec.States{Words: words, Heap: new(vec.Heap)}
}

func (l *windowLoops) run(loop int, f *vec.Frame) {
	if l.err == nil {
		l.err = cmp.Or(l.section.q.loops[loop](f), f.States.Heap.Err, l.section.check())
	}
	f.Groups, f.OtherGroups = f.Groups[:0], f.OtherGroups[:0]
}

// charge counts the heap that lasts through the section against the budget.
func (l *windowLoops) charge(heap *vec.Heap) {
	l.section.store.Charge(heap.Bytes - l.charged)
	if l.charged = heap.Bytes; l.err == nil {
		l.err = l.section.checkMemory()
	}
}

// add adds rows to one of update.States.
func (l *windowLoops) add(state int32, r windowRange) {
	for row := r.from; row < r.to && l.err == nil; row++ {
		if row != l.updatedTo || len(l.update.Groups) == vec.BatchSize {
			l.flushAdds()
		}
		l.update.Groups, l.updatedTo = append(l.update.Groups, state), row+1
	}
}

func (l *windowLoops) flushAdds() {
	f, end := l.update, int(l.updatedTo)
	if len(f.Groups) == 0 {
		return
	}
	if f.In == nil {
		f.In = vec.NewBatch(l.section.rows.Kinds())
	}
	f.In.View(l.section.rows, end-len(f.Groups), end)
	l.run(l.aggregates.Update, f)
}

// combine merges one of merge.Other into one of merge.States.
func (l *windowLoops) combine(state, other int32) {
	f := l.merge
	if f.Groups, f.OtherGroups = append(f.Groups, state), append(f.OtherGroups, other); len(f.Groups) == vec.BatchSize {
		l.flushMerges()
	}
}

func (l *windowLoops) flushMerges() {
	if len(l.merge.Groups) > 0 {
		l.run(l.aggregates.Merge, l.merge)
	}
}

// appendResults finishes the first n states.
func (l *windowLoops) appendResults(states vec.States, n int) {
	f := l.finish
	f.States, f.Groups = states, vec.AllRows(n)
	if l.run(l.aggregates.Finish, f); l.err == nil {
		l.store.AppendBatch(&l.results, &vec.Batch{Len: n, Cols: f.Out}, nil, 0)
	}
}

func (l *windowLoops) clearResults() {
	l.store.Close()
	l.results.Len = 0
	for _, v := range l.results.Cols {
		v.Data = vec.Data{Strs: v.Strs[:0]}
	}
}
