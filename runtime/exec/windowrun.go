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

	tasks := o.tasks(pieces)
	if o.calls(DenseRank) {
		if err := windowCountPeers(q, tasks, workerFor); err != nil {
			return err
		}
	}
	return q.emit(len(tasks), next, func(w *worker, out consumer) func(int) error {
		evaluator := workerFor(w)
		return func(i int) error { return evaluator.run(tasks[i], out) }
	})
}

func (o *Window) calls(f WindowFunc) bool {
	return slices.ContainsFunc(o.Calls, func(c WindowCall) bool { return c.Func == f })
}

func (o *Window) collect(q *query, set *order.Set) error {
	switch {
	case len(o.Partition)+len(o.Order) == 0:
		pile := set.Pile(0)
		return o.Input.produce(q, inTurn(InOrder(func(b *vec.Batch) error { return pile.Add(b, nil) })))
	case o.Top > 0:
		return q.sortTop(o.Input, set, order.Top{Rows: o.Top, Partition: len(o.Partition), WithTies: o.calls(Rank)})
	}
	return q.sortAll(o.Input, set)
}

// windowTask is the pieces that make a section.
type windowTask struct {
	pieces []order.Piece
	// What the section lacks of its partition and its peer group, if it is part of one.
	partition, peers windowMargins
	// groupsBefore counts the partition's peer groups that end before the section.
	groupsBefore int
}

// windowMargins counts rows on either side of a section.
type windowMargins struct{ before, after int }

// tasks keeps each partition together, unless all calls rank, which takes only the numbers of the rows elsewhere.
func (o *Window) tasks(pieces []order.Piece) []windowTask {
	tasks := make([]windowTask, 0, len(pieces))
	ranking := !slices.ContainsFunc(o.Calls, func(c WindowCall) bool { return !c.Func.ranks() })
	for i, p := range pieces {
		if p.Shared >= len(o.Partition) && !ranking {
			last := &tasks[len(tasks)-1]
			last.pieces = last.pieces[:len(last.pieces)+1]
		} else {
			tasks = append(tasks, windowTask{pieces: pieces[i : i+1]})
		}
	}
	if ranking {
		windowMeasure(pieces, len(o.Partition), func(i int) *windowMargins { return &tasks[i].partition })
		windowMeasure(pieces, len(o.Partition)+len(o.Order), func(i int) *windowMargins { return &tasks[i].peers })
	}
	return tasks
}

// windowMeasure counts for each piece the rows in other pieces that share so many keys with it.
func windowMeasure(pieces []order.Piece, keys int, margins func(i int) *windowMargins) {
	for i := 1; i < len(pieces); i++ {
		if pieces[i].Shared >= keys {
			margins(i).before = margins(i-1).before + pieces[i-1].Len
		}
		if j := len(pieces) - i; pieces[j].Shared >= keys {
			margins(j - 1).after = margins(j).after + pieces[j].Len
		}
	}
}

// windowCountPeers fills in groupsBefore, at the cost of sorting twice the partitions that are in several tasks.
func windowCountPeers(q *query, tasks []windowTask, workerFor func(*worker) *windowWorker) error {
	err := q.forEach(len(tasks)-1, func(w *worker, i int) error {
		if tasks[i].partition.after == 0 || tasks[i].peers.after > 0 {
			return nil
		}
		counter := workerFor(w)
		if err := counter.load(windowTask{pieces: tasks[i].pieces}); err != nil {
			return err
		}
		tasks[i+1].groupsBefore = counter.peers.count()
		return nil
	})
	for i := 1; i < len(tasks); i++ {
		if tasks[i].partition.before > 0 {
			tasks[i].groupsBefore += tasks[i-1].groupsBefore
		}
	}
	return err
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
			w.functions, kinds = append(w.functions, newWindowAggregate(s, call)), call.Aggregates.Results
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
	if err := w.load(task); err != nil {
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
	for from := 0; from < w.rows.Len; from += vec.BatchSize {
		to := min(from+vec.BatchSize, w.rows.Len)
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
