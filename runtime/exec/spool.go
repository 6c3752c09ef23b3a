package exec

import (
	"sort"

	"github.com/sqlc-gen/sqlc-gen/runtime/keys"
	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// share is the memory that one worker of one operator may count on, whatever the others hold.
func (q *query) share() int64 { return q.Budget.Limit / int64(8*q.Threads) }

// shouldSpill reports whether a worker should write out the bytes that it holds.
func (q *query) shouldSpill(held int64) bool { return q.Budget.Tight() && held > q.share() }

// stored is rows that are held in buffers, as an operator with a morsel for each chunk.
type stored []*rows.Buffer

func (s stored) len() (n int) {
	for _, b := range s {
		n += b.Len()
	}
	return n
}

func (s stored) size() (bytes int64) {
	for _, b := range s {
		bytes += b.Size()
	}
	return bytes
}

func (s stored) close() {
	for _, b := range s {
		b.Close()
	}
}

// chunksPerTask is how many chunks make it worth starting another thread.
const chunksPerTask = 4

func (s stored) produce(q *query, next pipeline) error {
	ends, total := make([]int, len(s)), 0
	for i, b := range s {
		total += b.Chunks()
		ends[i] = total
	}
	return q.emit((total+chunksPerTask-1)/chunksPerTask, next, func(w *worker, out consumer) func(int) error {
		var cursor rows.Cursor
		return func(morsel int) error {
			for chunk := morsel * chunksPerTask; chunk < min((morsel+1)*chunksPerTask, total); chunk++ {
				i := sort.SearchInts(ends, chunk+1)
				b, err := cursor.Read(s[i], chunk-ends[i]+s[i].Chunks())
				if err == nil {
					err = w.send(out, b)
				}
				if err != nil {
					return err
				}
			}
			return nil
		}
	})
}

// each visits the chunks in order, on one worker.
func (s stored) each(w *worker, visit func(*vec.Batch) error) error {
	var cursor rows.Cursor
	for _, buffer := range s {
		if err := cursor.Each(buffer, func(b *vec.Batch) error { return w.send(collector(visit), b) }); err != nil {
			return err
		}
	}
	return nil
}

// The rows of an aggregation or join that outgrows the cache, or memory, are divided this many ways.
const (
	fanOutBits = 6
	fanOut     = 1 << fanOutBits
)

// spool collects one worker's rows, and spills them when memory is tight.
// Given key columns, it divides the rows by hash into fanOut parts.
type spool struct {
	q     *query
	parts stored
	file  rows.File

	keys    []int
	level   int // how often the rows have been divided before
	divider divider
	cols    []*vec.Vector
}

func (q *query) newSpool(keys []int, level int) *spool {
	s := &spool{q: q, parts: make(stored, 1), file: rows.File{Budget: q.Budget}, keys: keys, level: level}
	if len(keys) > 0 {
		s.parts = make(stored, fanOut)
	}
	for i := range s.parts {
		s.parts[i] = rows.NewBuffer(q.Budget)
	}
	return s
}

func (s *spool) push(b *vec.Batch) error {
	if len(s.keys) == 0 {
		s.parts[0].Append(b, nil)
	} else {
		s.cols = appendColumns(s.cols[:0], b, s.keys)
		s.divider.divide(s.cols, b.Len, s.level, func(part int, rows []int32) { s.parts[part].Append(b, rows) })
	}
	return s.relieve()
}

func (s *spool) flush() error { return nil }

// relieve spills if memory is tight.
func (s *spool) relieve() error {
	if !s.q.Budget.Tight() {
		return nil
	}
	var held int64
	for _, part := range s.parts {
		held += part.Held()
	}
	// Buffers too small to be counted are within any share, except under the tiniest limits.
	if !s.q.shouldSpill(held + 1) {
		return nil
	}
	return s.spill()
}

func (s *spool) spill() error {
	for _, part := range s.parts {
		if err := part.Spill(&s.file); err != nil {
			return err
		}
	}
	return nil
}

// spools holds the spool of each worker that has one.
type spools []*spool

// collect runs input into a spool for each worker. The caller closes them, even after an error.
func (q *query) collect(input Operator, keys []int, level int) (spools, error) {
	all := make(spools, q.Threads)
	return all, input.produce(q, func(w *worker) consumer {
		if all[w.id] == nil {
			all[w.id] = q.newSpool(keys, level)
		}
		return all[w.id]
	})
}

func (all spools) part(i int) (part stored) {
	for _, s := range all {
		if s != nil && s.parts[i].Len() > 0 {
			part = append(part, s.parts[i])
		}
	}
	return part
}

// makeRoom spills everything if the spools may crowd out the work on their parts.
func (all spools) makeRoom(q *query) error {
	if q.Budget.Fits(q.Budget.Limit / 4) {
		return nil
	}
	return q.forEach(len(all), func(_ *worker, i int) error {
		if all[i] == nil {
			return nil
		}
		return all[i].spill()
	})
}

func (all spools) close() {
	for _, s := range all {
		if s != nil {
			s.parts.close()
			s.file.Close()
		}
	}
}

// divider sorts a batch's rows into parts by the hash of their keys.
type divider struct {
	hasher keys.Hasher
	hashes []uint64
	rows   []int32
}

func (d *divider) divide(cols []*vec.Vector, n, level int, visit func(part int, rows []int32)) {
	hashes, sorted := vec.Sized(&d.hashes, n), vec.Sized(&d.rows, n)
	d.hasher.Hash(hashes, cols, uint64(level))
	var ends [fanOut]int32
	for _, h := range hashes {
		ends[h>>(64-fanOutBits)]++
	}
	var start int32
	for part, count := range ends {
		ends[part], start = start, start+count
	}
	for i, h := range hashes {
		end := &ends[h>>(64-fanOutBits)]
		sorted[*end] = int32(i)
		*end++
	}
	start = 0
	for part, end := range ends {
		if end > start {
			visit(part, sorted[start:end])
		}
		start = end
	}
}
