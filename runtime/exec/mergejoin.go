package exec

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/order"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// MergeJoin is an inner join on equal keys that sorts both its inputs. NULL keys never match.
type MergeJoin struct {
	Left, Right         Operator
	LeftKeys, RightKeys []int
	// The result is LeftColumns and then RightColumns.
	LeftColumns, RightColumns []int
}

// produce cuts both inputs into the same ranges of keys, and merges each range on one thread.
func (j *MergeJoin) produce(q *query, next pipeline) error {
	leftKeys, rightKeys := order.Ascending(j.LeftKeys), order.Ascending(j.RightKeys)
	left, right := order.NewSet(q.ctx, leftKeys, q.Threads, q.Budget), order.NewSet(q.ctx, rightKeys, q.Threads, q.Budget)
	defer left.Close()
	defer right.Close()
	if err := q.mergeCollect(j.Right, j.RightKeys, right); err != nil {
		return err
	}
	if err := q.mergeCollect(j.Left, j.LeftKeys, left); err != nil {
		return err
	}
	division, err := order.Divide(q.sortTasks, left, right)
	if err != nil {
		return err
	}
	lefts, rights := division.Pieces(left), division.Pieces(right)

	leftReaders, rightReaders := newSortReaders(q), newSortReaders(q)
	defer leftReaders.close()
	defer rightReaders.close()
	return q.emit(len(lefts), next, func(w *worker, out consumer) func(int) error {
		m := &merger{
			worker: w, out: out,
			left:  mergeSide{reader: leftReaders.of(w), keys: leftKeys, columns: j.LeftColumns},
			right: mergeSide{reader: rightReaders.of(w), keys: rightKeys, columns: j.RightColumns},
		}
		return func(i int) error {
			first, _ := slices.BinarySearchFunc(rights, lefts[i].Bucket, func(p order.Piece, bucket int) int { return p.Bucket - bucket })
			for _, p := range rights[first:] {
				if p.Bucket != lefts[i].Bucket {
					break
				}
				if err := m.join(lefts[i], p); err != nil {
					return err
				}
			}
			return nil
		}
	})
}

// mergeCollect fills a set with the rows of input that have no NULL key.
func (q *query) mergeCollect(input Operator, keys []int, set *order.Set) error {
	return input.produce(q, func(w *worker) consumer {
		var buffer []int32
		return collector(func(b *vec.Batch) error {
			var rows []int32
			for _, k := range keys {
				if nulls := b.Cols[k].Nulls; nulls != nil {
					if rows == nil {
						buffer = append(buffer[:0], vec.AllRows(b.Len)...)
						rows = buffer
					}
					if rows = slices.DeleteFunc(rows, func(row int32) bool { return nulls[row] }); len(rows) == 0 {
						return nil
					}
				}
			}
			return set.Pile(w.id).Add(b, rows)
		})
	})
}

// mergeSide is the piece of one input that a worker has in hand.
type mergeSide struct {
	reader  *order.Reader
	keys    []order.Key
	columns []int
	batch   *vec.Batch
	sorted  []int32
	matched []int32 // rows that wait to be pushed
}

type merger struct {
	*worker
	left, right mergeSide
	out         consumer
	result      vec.Batch
}

func (m *merger) join(left, right order.Piece) (err error) {
	l, r := &m.left, &m.right
	if l.batch, l.sorted, err = l.reader.Read(left); err != nil {
		return err
	}
	if r.batch, r.sorted, err = r.reader.Read(right); err != nil {
		return err
	}
	compare, rest := m.comparison(), r.sorted
	for _, row := range l.sorted {
		for len(rest) > 0 && compare(row, rest[0]) > 0 {
			rest = rest[1:]
		}
		for _, match := range rest {
			if compare(row, match) != 0 {
				break
			}
			if l.matched, r.matched = append(l.matched, row), append(r.matched, match); len(l.matched) == vec.BatchSize {
				if err := m.pushMatches(); err != nil {
					return err
				}
			}
		}
	}
	return m.pushMatches()
}

func (m *merger) comparison() func(left, right int32) int {
	l, r := &m.left, &m.right
	if len(l.keys) == 1 && l.batch.Cols[l.keys[0].Column].Kind == vec.IntKind {
		x, y := l.batch.Cols[l.keys[0].Column].Ints, r.batch.Cols[r.keys[0].Column].Ints
		return func(i, j int32) int { return int(vec.Bit(x[i] > y[j]) - vec.Bit(x[i] < y[j])) }
	}
	return func(i, j int32) int { return order.Compare(l.keys, l.batch, int(i), r.keys, r.batch, int(j)) }
}

func (m *merger) pushMatches() error {
	l, r := &m.left, &m.right
	if m.result.Len = len(l.matched); m.result.Len == 0 {
		return nil
	}
	if m.result.Cols == nil {
		m.result.Cols = sortVectors(sortVectors(nil, l.batch, l.columns), r.batch, r.columns)
	}
	sortGather(m.result.Cols, l.batch, l.columns, l.matched)
	sortGather(m.result.Cols[len(l.columns):], r.batch, r.columns, r.matched)
	l.matched, r.matched = l.matched[:0], r.matched[:0]
	return sortPush(m.worker, m.out, &m.result)
}
