package order

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const (
	// bucketRows lets a bucket be sorted within the cache.
	bucketRows = 24 << 10
	// maxBuckets keeps the slice that a run has of each from getting too short.
	maxBuckets = 2048
)

// ForEach runs n tasks in parallel until one fails or the query is cancelled.
// It tells each task which of a set's threads it is on.
type ForEach func(n int, task func(thread, i int) error) error

// Piece is rows of a set that come together in its order, and are few enough to sort on one thread.
type Piece struct {
	Len int
	// Bucket numbers the range of keys that it is from. Rows that tie are in the same bucket.
	Bucket int
	// Tied says that all rows of the bucket are equal. Only such a bucket has several pieces.
	Tied bool
	// Shared is how many leading keys its first row has in common with the row before, or -1 if there is none.
	Shared int

	set  *Set
	runs []*run
}

// Division is how some sets are cut into buckets.
type Division struct {
	buckets []bucket
}

var undivided = []bucket{{shared: -1}}

// Divide cuts filled sets into the same buckets. Their keys differ only in their columns.
func Divide(forEach ForEach, sets ...*Set) (Division, error) {
	total, wanted, spilling := 0, 0, false
	for _, s := range sets {
		n, err := s.gatherRuns(forEach)
		if err != nil {
			return Division{}, err
		}
		total, spilling = total+n, spilling || s.spilling.Load()
		wanted += s.bucketsWanted(n)
	}
	if wanted < 2 && len(sets[0].keys) > 0 || total == 0 {
		return Division{undivided}, nil
	}
	root, buckets := planBuckets(sets, min(max(wanted, 1), maxBuckets), spilling)
	if root == nil {
		return Division{buckets}, nil
	}
	for _, s := range sets {
		if err := s.cluster(forEach, root, len(buckets)); err != nil {
			return Division{}, err
		}
	}
	return Division{buckets}, nil
}

// gatherRuns lists the runs, all in memory or all in files, and counts their rows.
func (s *Set) gatherRuns(forEach ForEach) (total int, err error) {
	if s.spilling.Load() {
		err = forEach(len(s.piles), func(_, i int) error { return s.piles[i].spill() })
	}
	for i := range s.piles {
		s.runs = append(s.runs, s.piles[i].runs...)
	}
	for _, r := range s.runs {
		total += r.len
	}
	return total, err
}

func (s *Set) bucketsWanted(total int) int {
	var bytes int64
	for _, r := range s.runs {
		bytes += r.bytes()
	}
	// Each slice of a file costs a system call, so there buckets are as large as memory allows.
	forMemory := int(2 * bytes / s.share)
	if s.spilling.Load() {
		return max(forMemory, min(total/bucketRows, 128))
	}
	return max(forMemory, total/bucketRows)
}

func planBuckets(sets []*Set, wanted int, spilling bool) (*splitter, []bucket) {
	first := sets[0]
	all := &first.sample
	for _, s := range sets {
		if !s.spilling.Load() {
			for _, r := range s.runs {
				all.draw(&r.batch, s.keys)
			}
		} else if s != first {
			all.store.AppendBatch(&all.batch, &s.sample.batch, nil, 0)
		}
	}
	keys := slices.Clone(first.keys)
	for i := range keys {
		keys[i].Column = i
	}
	sorter := NewSorter(first.budget)
	defer sorter.Close()
	p := planner{sample: &all.batch, keys: keys, perBucket: max(2, all.batch.Len/wanted), noCodes: spilling}
	return p.plan(sorter.Sort(&all.batch, keys), position{}, -1), p.buckets
}

// clusterThread is what one thread needs to cluster runs.
type clusterThread struct {
	clusterer
	reader   *Reader
	gathered *vec.Batch
}

func (t *clusterThread) gather(b *vec.Batch, selected []int32) *vec.Batch {
	if t.gathered == nil {
		t.gathered = vec.NewBatch(b.Kinds())
	}
	t.gathered.Gather(b, selected)
	return t.gathered
}

func (s *Set) cluster(forEach ForEach, root *splitter, buckets int) error {
	threads := make([]clusterThread, len(s.piles))
	for i := range threads {
		t := &threads[i]
		t.account.Budget, t.keys, t.reader = s.budget, s.keys, NewReader(s.budget)
		defer t.Close()
		defer t.reader.Close()
	}
	if s.spilling.Load() {
		return s.clusterFiles(forEach, threads, root, buckets)
	}
	return forEach(len(s.runs), func(thread, i int) error {
		t, r := &threads[thread], s.runs[i]
		var listed []int32
		if listed, r.ends = t.cluster(&r.batch, root, buckets); slices.IsSorted(listed) {
			return nil
		}
		for c, v := range t.gather(&r.batch, listed).Cols {
			dst := r.batch.Cols[c]
			copy(dst.Ints, v.Ints)
			copy(dst.Wides, v.Wides)
			copy(dst.Strs, v.Strs)
			copy(dst.Nulls, v.Nulls)
		}
		return nil
	})
}

// maxJoinedRows weighs longer slices in the file against reordering outside the cache.
const maxJoinedRows = 3 * maxRunRows

// clusterFiles joins spilled runs into longer ones, and writes those back with each bucket in chunks of its own.
func (s *Set) clusterFiles(forEach ForEach, threads []clusterThread, root *splitter, buckets int) error {
	var joined []Piece
	var bytes int64
	for _, r := range s.runs {
		if bytes += r.bytes(); joined == nil || bytes > s.share || joined[len(joined)-1].Len+r.len > maxJoinedRows {
			joined, bytes = append(joined, Piece{set: s}), r.bytes()
		}
		last := &joined[len(joined)-1]
		last.runs, last.Len = append(last.runs, r), last.Len+r.len
	}
	s.runs = make([]*run, len(joined))
	return forEach(len(joined), func(thread, i int) error {
		t := &threads[thread]
		b, err := t.reader.load(joined[i])
		if err != nil {
			return err
		}
		r := &run{len: b.Len, spilled: rows.NewBuffer(s.budget), chunkEnds: make([]int32, buckets)}
		var listed []int32
		listed, r.ends = t.cluster(b, root, buckets)
		for bucket := range buckets {
			from, to := span(r.ends, bucket, r.len)
			for chunk := range slices.Chunk(listed[from:to], vec.BatchSize) {
				if err := r.spilled.Write(t.gather(b, chunk), &s.piles[thread].file); err != nil {
					return err
				}
			}
			r.chunkEnds[bucket] = int32(r.spilled.Chunks())
		}
		s.runs[i] = r
		return nil
	})
}

// Pieces lists the rows of one of the sets in order.
func (d Division) Pieces(s *Set) []Piece {
	var pieces []Piece
	shared := -1
	for i, b := range d.buckets {
		shared = min(shared, b.shared)
		first, n := 0, 0
		var bytes int64
		for j, r := range s.runs {
			if from, to := span(r.ends, i, r.len); from < to {
				n += to - from
				if b.tied {
					bytes += r.bytes() * int64(to-from) / int64(r.len)
				}
			}
			if n > 0 && (j == len(s.runs)-1 || b.tied && (n >= bucketRows || bytes >= s.share/2)) {
				pieces = append(pieces, Piece{n, i, b.tied, shared, s, s.runs[first : j+1]})
				first, n, bytes, shared = j+1, 0, 0, len(s.keys)
			}
		}
	}
	return pieces
}
