package agg

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// quantile collects integers, and remembers which fraction of the way through them is wanted.
type quantile struct{ object[bag] }

// bag is numbers in blocks that never change once written, so that bags can share them.
type bag struct {
	filling  []int64
	full     [][]int64
	fraction float64
}

const blockLength = 8 << 10

// Add takes in a value. The fraction is the same for every row.
func (s *quantile) Add(h *vec.Heap, x int64, fraction float64) {
	b := s.need(h)
	if len(b.filling) == cap(b.filling) {
		b.fraction = fraction
		b.makeRoom(h)
	}
	b.filling = append(b.filling, x)
}

func (b *bag) makeRoom(h *vec.Heap) {
	if len(b.filling) > 0 {
		b.full = grown(h, b.full, b.filling)
	}
	b.filling = make([]int64, 0, min(2*len(b.filling)+4, blockLength))
	h.Bytes += 8 * int64(cap(b.filling))
}

func (b *bag) blocks() [][]int64 { return append(slices.Clip(b.full), b.filling) }

func (s *quantile) merge(h *vec.Heap, other *quantile, from *vec.Heap) {
	if !other.isSet() {
		return
	}
	mine, theirs := s.need(h), other.get(from)
	mine.fraction = theirs.fraction
	for _, block := range theirs.blocks() {
		if len(block) == blockLength {
			mine.full = grown(h, mine.full, block)
			h.Bytes += 8 * blockLength
			continue
		}
		for _, x := range block {
			s.Add(h, x, theirs.fraction)
		}
	}
}

// around returns the values at the ranks on either side of a position, and how far it lies from the first.
func (s *quantile) around(h *vec.Heap, position func(n int64, fraction float64) float64) (lo, hi int64, part float64) {
	b := s.get(h)
	blocks, n := b.blocks(), 0
	for _, block := range blocks {
		n += len(block)
	}
	whole, part := math.Modf(position(int64(n), b.fraction))
	values, below := candidates(blocks, n, int(whole))
	rank := int(whole) - below
	selectRank(values, rank)
	if part == 0 {
		return values[rank], values[rank], 0
	}
	return values[rank], slices.Min(values[rank+1:]), part
}

// candidates returns a copy of the values near a rank and the next, and how many values lie below them.
// A sample gives bounds that nearly always enclose those ranks, and then one pass is enough.
func candidates(blocks [][]int64, n, rank int) (values []int64, below int) {
	if n < 2*blockLength {
		return slices.Concat(blocks...), 0
	}
	var sample []int64
	stride := int(math.Cbrt(float64(n))) * 4
	at := rand.IntN(stride)
	for _, block := range blocks {
		for ; at < len(block); at += 1 + rand.IntN(2*stride) {
			sample = append(sample, block[at])
		}
		at -= len(block)
	}
	slices.Sort(sample)
	middle, margin := rank*len(sample)/n, 2*int(math.Sqrt(float64(len(sample))))
	lo, hi := int64(math.MinInt64), int64(math.MaxInt64)
	if middle >= margin {
		lo = sample[middle-margin]
	}
	if middle+margin < len(sample) {
		hi = sample[middle+margin]
	}
	for _, block := range blocks {
		for _, x := range block {
			below += int(vec.Bit(x < lo))
			if uint64(x-lo) <= uint64(hi-lo) {
				values = append(values, x)
			}
		}
	}
	if rank < below || min(rank+1, n-1) >= below+len(values) {
		return slices.Concat(blocks...), 0
	}
	return values, below
}

// selectRank moves the value of a rank to its place, with none greater before it and none less after it.
func selectRank(values []int64, rank int) {
	for tries := 4 * bits.Len(uint(len(values))); len(values) > 12 && tries > 0; tries-- {
		pivot := values[rand.IntN(len(values))]
		less := partition(values, pivot)
		if rank < less {
			values = values[:less]
			continue
		}
		values, rank = values[less:], rank-less
		if less == 0 { // the pivot is the least, and may have many equals
			if less = partition(values, pivot+1); rank < less || pivot == math.MaxInt64 {
				return
			}
			values, rank = values[less:], rank-less
		}
	}
	slices.Sort(values)
}

// partition moves the values below pivot to the front, without a branch, and counts them.
func partition(values []int64, pivot int64) (less int) {
	for i, x := range values {
		values[i], values[less] = values[less], x
		less += int(vec.Bit(x < pivot))
	}
	return less
}

// DiscreteQuantile is the first integer at which a fraction of the values has been reached.
type DiscreteQuantile struct{ quantile }

// Merge takes in another state.
func (s *DiscreteQuantile) Merge(h *vec.Heap, other *DiscreteQuantile, from *vec.Heap) {
	s.merge(h, &other.quantile, from)
}

// Result returns the value.
func (s *DiscreteQuantile) Result(h *vec.Heap) (int64, bool) {
	if !s.isSet() {
		return 0, false
	}
	x, _, _ := s.around(h, func(n int64, fraction float64) float64 { return float64(fn.DiscreteRank(n, fraction)) })
	return x, true
}

// IntQuantile is the integer a fraction of the way through the values, interpolated.
type IntQuantile struct{ quantile }

// Merge takes in another state.
func (s *IntQuantile) Merge(h *vec.Heap, other *IntQuantile, from *vec.Heap) {
	s.merge(h, &other.quantile, from)
}

// Result returns the value.
func (s *IntQuantile) Result(h *vec.Heap) (int64, bool) {
	if !s.isSet() {
		return 0, false
	}
	lo, hi, part := s.around(h, fn.ContinuousRank)
	return int64(fn.Interpolate(vec.Widen(lo), vec.Widen(hi), part).Lo), true
}

// FloatQuantile is IntQuantile for doubles, which are added as their vec.FloatKey.
type FloatQuantile struct{ quantile }

// Merge takes in another state.
func (s *FloatQuantile) Merge(h *vec.Heap, other *FloatQuantile, from *vec.Heap) {
	s.merge(h, &other.quantile, from)
}

// Result returns the value.
func (s *FloatQuantile) Result(h *vec.Heap) (float64, bool) {
	if !s.isSet() {
		return 0, false
	}
	lo, hi, part := s.around(h, fn.ContinuousRank)
	if lo == hi {
		return vec.FloatOfKey(lo), true
	}
	return float64(vec.FloatOfKey(lo)*(1-part)) + float64(vec.FloatOfKey(hi)*part), true
}
