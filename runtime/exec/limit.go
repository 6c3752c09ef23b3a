package exec

import (
	"errors"
	"math"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Limit skips the first Offset rows and gives at most Count. NULL means no offset, or no limit.
type Limit struct {
	Input         Operator
	Count, Offset Operand
}

// limiter is a running Limit. It is also the error that stops the limit's input,
// so that each of several limits in a stage knows its own.
type limiter struct {
	skip, left int64
}

func (*limiter) Error() string { return "the limit is reached" }

func (l *Limit) produce(q *query, next pipeline) error {
	state := &limiter{left: math.MaxInt64}
	if count := l.Count.in(q); !count.Null {
		state.left = count.Int
	}
	if offset := l.Offset.in(q); !offset.Null {
		state.skip = offset.Int
	}
	if state.left < 0 || state.skip < 0 {
		return vec.Fault("LIMIT and OFFSET cannot be negative")
	}
	if state.left == 0 {
		return nil
	}
	err := l.Input.produce(q, func(w *worker) consumer {
		return &limitWorker{worker: w, limiter: state, out: next(w)}
	})
	if errors.Is(err, state) {
		return nil
	}
	return err
}

// limitWorker passes rows on only in its morsel's turn, so the limit keeps the first rows and needs no lock.
type limitWorker struct {
	*worker
	*limiter
	out  consumer
	view *vec.Batch
}

func (l *limitWorker) flush() error { return l.out.flush() }

func (l *limitWorker) push(b *vec.Batch) error {
	if err := l.turns.wait(l.morsel); err != nil {
		return err
	}
	from := min(l.skip, int64(b.Len))
	n := min(int64(b.Len)-from, l.left)
	l.skip, l.left = l.skip-from, l.left-n
	if n == 0 {
		return nil
	}
	if l.view == nil {
		l.view = vec.NewBatch(b.Kinds())
	}
	l.view.View(b, int(from), int(from+n))
	if err := l.out.push(l.view); err != nil || l.left > 0 {
		return err
	}
	if err := l.out.flush(); err != nil {
		return err
	}
	return l.limiter
}
