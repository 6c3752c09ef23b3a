package exec

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/order"
	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// produce sorts by partition and order at once. A piece of that sort holds
// either whole partitions, which one thread evaluates in its cache, or part of
// a single large one.
func (o *Window) produce(q *query, next pipeline) error {
	keys := appendSortKeys(order.Ascending(o.Partition), o.Order)
	set := order.NewSet(q.ctx, keys, q.Threads, q.Budget)
	defer set.Close()
	if err := o.collect(q, set); err != nil {
		return err
	}
	pieces, err := q.sortPieces(set)
	if err != nil {
		return err
	}
	workers := make([]*windowWorker, q.Threads)
	defer func() {
		for _, w := range workers {
			if w != nil {
				w.close()
			}
		}
	}()
	workerFor := func(w *worker) *windowWorker {
		if workers[w.id] == nil {
			workers[w.id] = o.newWorker(q, keys)
		}
		workers[w.id].worker = w
		return workers[w.id]
	}

	tasks, err := o.plan(q, pieces, workerFor)
	if err != nil {
		return err
	}
	return q.emit(len(tasks), next, func(w *worker, out consumer) func(int) error {
		evaluator := workerFor(w)
		return func(i int) error { return evaluator.run(tasks[i], out) }
	})
}

func (o *Window) collect(q *query, set *order.Set) error {
	switch {
	case len(o.Partition)+len(o.Order) == 0:
		pile := set.Pile(0)
		return o.Input.produce(q, inTurn(InOrder(func(b *vec.Batch) error { return pile.Add(b, nil) })))
	case o.Top > 0:
		ties := slices.ContainsFunc(o.Calls, func(c WindowCall) bool { return c.Func == Rank })
		return q.sortTop(o.Input, set, order.Top{Rows: o.Top, Partition: len(o.Partition), WithTies: ties})
	}
	return q.sortAll(o.Input, set)
}

// windowFunction evaluates one call over the sections of one worker.
type windowFunction interface {
	// begin is called for each section.
	begin() error
	// evaluate computes the section's next rows.
	evaluate(out []*vec.Vector, from, to int) error
}

// windowWorker evaluates sections.
type windowWorker struct {
	windowSection
	functions []windowFunction
	results   [][]*vec.Vector // of each function
	result    vec.Batch
	// accumulators are the methods of the calls that accumulate.
	accumulators []*windowRunning
}

func (o *Window) newWorker(q *query, keys []order.Key) *windowWorker {
	w := &windowWorker{windowSection: windowSection{
		q: q, window: o, keys: keys, reader: order.NewReader(q.Budget), store: rows.NewStore(q.Budget),
	}}
	s := &w.windowSection
	for i := range o.Calls {
		call := &o.Calls[i]
		kinds := []vec.Kind{call.Kind}
		switch {
		case call.Func.ranks():
			w.functions = append(w.functions, &windowRanking{s, call})
		case call.Func != Aggregated:
			w.functions = append(w.functions, newWindowValue(s, call))
		case call.Aggregates.Words > 0:
			w.functions, kinds = append(w.functions, w.newAggregate(call)), call.Aggregates.Results
		default:
			continue
		}
		s.needsPeers = s.needsPeers || call.needsPeers()
		w.results = append(w.results, vec.NewBatch(kinds).Cols)
	}
	return w
}

func (c *WindowCall) needsPeers() bool {
	switch c.Func {
	case RowNumber, Ntile, Lag, Lead:
		return false
	}
	return c.Func.ranks() || c.Frame.Unit != Rows || c.Frame.Exclude >= ExcludeGroup
}

func (w *windowWorker) close() {
	w.reader.Close()
	w.store.Close()
}

func (w *windowWorker) run(task windowTask, out consumer) error {
	if err := w.load(task.pieces); err != nil {
		return err
	}
	if w.result.Cols == nil {
		w.result.Cols = append(sortVectors(nil, w.rows, w.window.Columns), slices.Concat(w.results...)...)
	}
	for _, f := range w.functions {
		if err := f.begin(); err != nil {
			return err
		}
	}
	for from, end := task.context.before, w.rows.Len-task.context.after; from < end; from += vec.BatchSize {
		to := min(from+vec.BatchSize, end)
		w.result.Len = to - from
		for i, c := range w.window.Columns {
			w.result.Cols[i].Data = w.rows.Cols[c].Slice(from, to)
		}
		for i, f := range w.functions {
			if err := f.evaluate(w.results[i], from, to); err != nil {
				return err
			}
		}
		if err := sortPush(w.worker, out, &w.result); err != nil {
			return err
		}
	}
	return nil
}
