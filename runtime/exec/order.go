package exec

import (
	"sync"
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// turns tracks the first morsel that is not finished, whose worker may commit rows.
type turns struct {
	current   atomic.Int64
	mutex     sync.Mutex
	changed   sync.Cond
	ahead     map[int]bool // finished before their turn
	abandoned bool
}

func (t *turns) finish(morsel int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if int64(morsel) != t.current.Load() {
		if t.ahead == nil {
			t.ahead = map[int]bool{}
		}
		t.ahead[morsel] = true
		return
	}
	for morsel++; t.ahead[morsel]; morsel++ {
		delete(t.ahead, morsel)
	}
	t.current.Store(int64(morsel))
	t.changed.Broadcast()
}

func (t *turns) abandon() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.abandoned = true
	t.changed.Broadcast()
}

func (t *turns) wait(morsel int) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.changed.L = &t.mutex
	for !t.abandoned && t.current.Load() != int64(morsel) {
		t.changed.Wait()
	}
	if t.abandoned {
		return errStopped
	}
	return nil
}

// maxPendingRows bounds the rows that a worker holds while it is not its turn.
const maxPendingRows = 64 * vec.BatchSize

// committer commits a worker's rows in the order of their morsels.
type committer struct {
	*worker
	part    vec.Part
	pending int
}

func inTurn(sink vec.Sink) pipeline {
	return func(w *worker) consumer { return &committer{worker: w, part: sink.NewPart()} }
}

func (c *committer) push(b *vec.Batch) error {
	if err := c.part.Add(b); err != nil {
		return err
	}
	if c.pending += b.Len; c.pending >= maxPendingRows || c.turns.current.Load() == int64(c.morsel) {
		return c.flush()
	}
	return nil
}

func (c *committer) flush() error {
	if c.pending == 0 {
		return nil
	}
	if err := c.turns.wait(c.morsel); err != nil {
		return err
	}
	c.pending = 0
	return c.part.Commit()
}
