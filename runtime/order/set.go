package order

import (
	"context"
	"math"
	"sync"
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const (
	// maxRunRows lets a column of a run be reordered within the cache.
	maxRunRows = 64 << 10
	// minShare is the memory that a thread works with under however small a limit.
	minShare = 256 << 10
	// scratchBytes is what it takes to reorder a row.
	scratchBytes = 20
)

// Set is rows to be sorted. Threads fill its piles; then Divide cuts it into pieces for Readers.
type Set struct {
	ctx    context.Context
	keys   []Key
	budget *mem.Budget
	piles  []Pile
	// share is the bytes that one thread may work on at a time.
	share    int64
	spilling atomic.Bool

	sampling sync.Mutex
	sample   sample

	runs []*run // of all piles, once divided
}

// NewSet returns an empty set, to be filled by up to so many threads.
func NewSet(ctx context.Context, keys []Key, threads int, budget *mem.Budget) *Set {
	s := &Set{ctx: ctx, keys: keys, budget: budget, piles: make([]Pile, threads), share: math.MaxInt64}
	if budget.Limit > 0 {
		s.share = max(minShare, budget.Limit/int64(5*threads))
	}
	s.sample.store = rows.NewStore(budget)
	for i := range s.piles {
		s.piles[i] = Pile{set: s, file: rows.File{Budget: budget}}
	}
	return s
}

// Pile returns the pile of a thread.
func (s *Set) Pile(thread int) *Pile { return &s.piles[thread] }

// Close releases the set's memory and files.
func (s *Set) Close() {
	for i := range s.piles {
		for _, r := range s.piles[i].runs {
			r.store.Close()
		}
		s.piles[i].file.Close()
	}
	s.sample.store.Close()
}

// run is rows that are clustered together, in memory or in a file.
type run struct {
	len   int
	store rows.Store
	batch vec.Batch

	spilled *rows.Buffer
	// ends is the row at which each bucket ends, and chunkEnds the spilled chunk. They are nil for one bucket.
	ends, chunkEnds []int32
}

func (r *run) bytes() int64 {
	if r.spilled != nil {
		return r.spilled.Size() + scratchBytes*int64(r.len)
	}
	return r.store.Held() + scratchBytes*int64(r.len)
}

// span returns the range of a bucket, given where each ends.
func span(ends []int32, bucket, total int) (from, to int) {
	if ends == nil {
		return 0, total
	}
	if bucket > 0 {
		from = int(ends[bucket-1])
	}
	return from, int(ends[bucket])
}

// Pile is the part of a set that one thread fills.
type Pile struct {
	set      *Set
	runs     []*run
	open     *run
	capacity int // for the next run
	file     rows.File
}

// Add copies the given rows of b, or all if selected is nil.
func (p *Pile) Add(b *vec.Batch, selected []int32) error {
	if p.open == nil {
		p.open = &run{store: rows.NewStore(p.set.budget)}
		p.runs = append(p.runs, p.open)
	}
	r := p.open
	r.store.AppendBatch(&r.batch, b, selected, p.capacity)
	r.len = r.batch.Len
	if r.len+vec.BatchSize <= maxRunRows && r.bytes() < p.set.share {
		return nil
	}
	p.open = nil
	if p.set.budget.Limit == 0 || r.bytes() < p.set.share/2 {
		p.capacity = maxRunRows
	} else {
		p.capacity = 0
	}
	// Once one run is in a file all will go there, so the memory is better given back.
	if p.set.spilling.Load() || p.set.budget.Tight() {
		p.set.spilling.Store(true)
		return p.spill()
	}
	return nil
}

func (p *Pile) spill() error {
	for i := len(p.runs) - 1; i >= 0 && p.runs[i].spilled == nil; i-- {
		if err := p.set.ctx.Err(); err != nil {
			return err
		}
		r := p.runs[i]
		p.set.sampling.Lock()
		p.set.sample.draw(&r.batch, p.set.keys)
		p.set.sampling.Unlock()

		r.spilled = rows.NewBuffer(p.set.budget)
		view := vec.NewBatch(r.batch.Kinds())
		for from := 0; from < r.len; from += vec.BatchSize {
			view.View(&r.batch, from, min(from+vec.BatchSize, r.len))
			if err := r.spilled.Write(view, &p.file); err != nil {
				return err
			}
		}
		r.store.Close()
		r.batch = vec.Batch{}
	}
	return nil
}

// sample is the keys of some rows, a column for each.
type sample struct {
	store  rows.Store
	batch  vec.Batch
	random uint64
}

// draw adds a row at random from each stretch of b.
func (s *sample) draw(b *vec.Batch, keys []Key) {
	picked := make([]int32, max(b.Len/512, min(32, b.Len/32+1)))
	stretch := b.Len / len(picked)
	for i := range picked {
		s.random = s.random*6364136223846793005 + 1442695040888963407
		picked[i] = int32(i*b.Len/len(picked) + int(s.random>>33)%stretch)
	}
	drawn := vec.Batch{Len: len(picked)}
	for _, k := range keys {
		v := &vec.Vector{Kind: b.Cols[k.Column].Kind}
		v.Gather(&b.Cols[k.Column].Data, picked)
		drawn.Cols = append(drawn.Cols, v)
	}
	s.store.AppendBatch(&s.batch, &drawn, nil, 0)
}
