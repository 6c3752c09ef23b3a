package exec

import (
	"math"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/order"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Sort orders its input. Rows that tie come in no fixed order.
type Sort struct {
	Input Operator
	Keys  []SortKey
	// Columns are the input columns to give.
	Columns []int
	// Top, if not empty, has only as many first rows be needed as its operands add up to.
	// A Limit above still cuts the result. A NULL among them means all rows.
	Top []Operand
	// Threshold, if not 0, is the number under which a top-N publishes its bound on the first key.
	Threshold int
}

// SortKey is a column to order by.
type SortKey struct {
	Column                 int
	Descending, NullsFirst bool
}

// Aggregates is a list of aggregate functions, in the form of three loops over their states.
type Aggregates struct {
	// Words is the size of one group's states; with 0 there are no loops.
	Words int
	// Update adds each input row to its group's states, and Merge adds states
	// to states, leaving the source as it was. Finish computes columns of the
	// Results kinds for the states in Groups.
	Update, Merge, Finish int
	Results               []vec.Kind
}

func (s *Sort) produce(q *query, next pipeline) error {
	set := order.NewSet(q.ctx, appendSortKeys(nil, s.Keys), q.Threads, q.Budget)
	defer set.Close()
	needed, err := s.collect(q, set)
	if err != nil {
		return err
	}
	pieces, err := q.sortPieces(set)
	if err != nil {
		return err
	}
	for i, p := range pieces {
		if needed -= p.Len; needed <= 0 {
			pieces = pieces[:i+1]
			break
		}
	}

	readers := newSortReaders(q)
	defer readers.close()
	return q.emit(len(pieces), next, func(w *worker, out consumer) func(int) error {
		var result vec.Batch
		return func(i int) error {
			b, sorted, err := readers.of(w).Read(pieces[i])
			if err != nil {
				return err
			}
			if result.Cols == nil {
				result.Cols = sortVectors(nil, b, s.Columns)
			}
			for rows := range slices.Chunk(sorted, vec.BatchSize) {
				result.Len = len(rows)
				sortGather(result.Cols, b, s.Columns, rows)
				if err := sortPush(w, out, &result); err != nil {
					return err
				}
			}
			return nil
		}
	})
}

// collect fills the set, and returns how many of its rows are needed at most.
func (s *Sort) collect(q *query, set *order.Set) (needed int, err error) {
	if needed = s.topRows(q); needed == math.MaxInt {
		return needed, q.sortAll(s.Input, set)
	}
	top := order.Top{Rows: needed}
	if s.Threshold != 0 {
		t := &threshold{descending: s.Keys[0].Descending}
		q.thresholds.set(s.Threshold, t)
		defer q.thresholds.set(s.Threshold, nil)
		top.Publish = t.tighten
	}
	return needed, q.sortTop(s.Input, set, top)
}

func appendSortKeys(keys []order.Key, more []SortKey) []order.Key {
	keys = slices.Grow(keys, len(more))
	for _, k := range more {
		keys = append(keys, order.Key(k))
	}
	return keys
}

// sortAll fills a set with all the rows of input.
func (q *query) sortAll(input Operator, set *order.Set) error {
	return input.produce(q, func(w *worker) consumer {
		pile := set.Pile(w.id)
		return collector(func(b *vec.Batch) error { return pile.Add(b, nil) })
	})
}

// sortTasks is forEach as package order wants it.
func (q *query) sortTasks(n int, task func(thread, i int) error) error {
	return q.forEach(n, func(w *worker, i int) error { return task(w.id, i) })
}

func (q *query) sortPieces(set *order.Set) ([]order.Piece, error) {
	division, err := order.Divide(q.sortTasks, set)
	if err != nil {
		return nil, err
	}
	return division.Pieces(set), nil
}

// sortReaders is a reader for each worker that asks for one.
type sortReaders struct {
	q       *query
	readers []*order.Reader
}

func newSortReaders(q *query) sortReaders { return sortReaders{q, make([]*order.Reader, q.Threads)} }

func (r sortReaders) of(w *worker) *order.Reader {
	if r.readers[w.id] == nil {
		r.readers[w.id] = order.NewReader(r.q.Budget)
	}
	return r.readers[w.id]
}

func (r sortReaders) close() {
	for _, reader := range r.readers {
		if reader != nil {
			reader.Close()
		}
	}
}

// sortVectors appends to out an empty vector for each of some columns of b.
func sortVectors(out []*vec.Vector, b *vec.Batch, columns []int) []*vec.Vector {
	vectors := make([]vec.Vector, len(columns))
	out = slices.Grow(out, len(columns))
	for i, c := range columns {
		vectors[i].Kind = b.Cols[c].Kind
		out = append(out, &vectors[i])
	}
	return out
}

func sortGather(out []*vec.Vector, b *vec.Batch, columns []int, rows []int32) {
	for i, c := range columns {
		out[i].Gather(&b.Cols[c].Data, rows)
	}
}

// sortPush pushes one of the many batches of a morsel, unless the worker should stop.
func sortPush(w *worker, out consumer, b *vec.Batch) error {
	if err := w.check(); err != nil {
		return err
	}
	return out.push(b)
}
