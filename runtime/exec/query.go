package exec

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// query is one execution of a plan.
type query struct {
	Env
	ctx   context.Context
	loops []vec.Loop
	meter *meter // nil unless there is a Profile
	idle  atomic.Pointer[loner]

	// What operators publish for scans beneath them, by the numbers in the plan.
	// Entries change only between stages.
	keyFilters registry[*keyFilter]
	thresholds registry[*threshold]
	shared     registry[[]*rows.Buffer]
}

func newQuery(ctx context.Context, loops []vec.Loop, env Env) *query {
	if env.Threads <= 0 {
		env.Threads = runtime.GOMAXPROCS(0)
	}
	if env.Budget == nil {
		env.Budget = new(mem.Budget)
	}
	return &query{Env: env, ctx: ctx, loops: loops, meter: newMeter(env)}
}

// registry maps small numbers to values, and gives the zero value for others.
type registry[T any] []T

func (r *registry[T]) set(id int, x T) { *entry((*[]T)(r), id) = x }

func (r registry[T]) get(id int) (x T) {
	if id < len(r) {
		return r[id]
	}
	return x
}

// newFrame returns a frame for a loop that computes columns of the given kinds.
func (q *query) newFrame(computed []vec.Kind) *vec.Frame {
	f := &vec.Frame{Params: q.Params}
	if len(computed) > 0 {
		f.Out = vec.NewBatch(computed).Cols
	}
	return f
}

// worker is one goroutine of a team.
type worker struct {
	id     int // below query.Threads
	morsel int // the one in hand
	stage  int // known only when profiling
	*team
}

// team is the workers that share one phase of a query.
type team struct {
	ctx     context.Context
	stopped atomic.Bool
	claimed atomic.Int64
	turns   turns

	failure  sync.Once
	err      error
	panicked any
}

// errStopped ends a worker because another has failed.
const errStopped = vec.Fault("stopped")

// check returns an error if the worker should stop. Call it about once a batch.
func (t *team) check() error {
	if t.stopped.Load() {
		return errStopped
	}
	return t.ctx.Err()
}

func (t *team) fail(err error, panicked any) {
	t.failure.Do(func() { t.err, t.panicked = err, panicked })
	t.stopped.Store(true)
	t.turns.abandon()
}

// parallel runs work on up to n workers, the first of them on the caller's goroutine.
func (q *query) parallel(n int, work func(w *worker) error) error {
	if n = min(n, q.Threads); n <= 1 || q.meter == nil {
		return q.runTeam(n, work)
	}
	timed, end := q.meter.phase(work)
	defer end()
	return q.runTeam(n, timed)
}

// loner is a team of one. It is used again, since a small query does little but make these.
type loner struct {
	worker
	own team
}

func (q *query) runTeam(n int, work func(w *worker) error) error {
	if n <= 1 {
		alone := q.idle.Swap(nil)
		if alone == nil {
			alone = new(loner)
		}
		*alone = loner{worker{team: &alone.own}, team{ctx: q.ctx}}
		defer q.idle.Store(alone)
		return work(&alone.worker)
	}
	return (&team{ctx: q.ctx}).run(n, work)
}

func (t *team) run(n int, work func(w *worker) error) error {
	run := func(id int) {
		defer func() {
			if p := recover(); p != nil {
				t.fail(nil, p)
			}
		}()
		if err := work(&worker{id: id, team: t}); err != nil {
			t.fail(err, nil)
		}
	}
	var others sync.WaitGroup
	for id := 1; id < n; id++ {
		others.Go(func() { run(id) })
	}
	run(0)
	others.Wait()
	if t.panicked != nil {
		panic(t.panicked)
	}
	return t.err
}

// claim calls task with numbers below n until the team has taken them all.
func (w *worker) claim(n int, task func(i int) error) error {
	for {
		i := int(w.claimed.Add(1) - 1)
		if i >= n {
			return nil
		}
		if err := w.check(); err != nil {
			return err
		}
		if err := task(i); err != nil {
			return err
		}
	}
}

// forEach runs n tasks in parallel.
func (q *query) forEach(n int, task func(w *worker, i int) error) error {
	return q.parallel(n, func(w *worker) error {
		return w.claim(n, func(i int) error { return task(w, i) })
	})
}

// emit starts a stage from n morsels. Each worker gets from open a function that pushes one morsel to out.
func (q *query) emit(n int, next pipeline, open func(w *worker, out consumer) func(morsel int) error) error {
	if n == 0 {
		return nil
	}
	return q.parallel(n, func(w *worker) error {
		out := next(w)
		push := open(w, out)
		return w.claim(n, func(morsel int) error {
			w.morsel = morsel
			if err := push(morsel); err != nil {
				return err
			}
			return w.endMorsel(out)
		})
	})
}

// endMorsel flushes out, and lets the next morsel have its turn.
func (w *worker) endMorsel(out consumer) error {
	if err := out.flush(); err != nil {
		return err
	}
	w.turns.finish(w.morsel)
	return nil
}
