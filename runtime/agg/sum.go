// Package agg holds the states of aggregate functions. Each is a struct without
// pointers whose zero value stands for no rows, with the methods Add, Merge and
// Result. Whatever varies in size lives in a vec.Heap, and is known by its number.
package agg

import (
	"math/bits"

	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const errSumOverflow = vec.Fault("overflow in sum")

// Count is the number of rows.
type Count struct{ n int64 }

// Add takes in a row.
func (s *Count) Add(*vec.Heap) { s.n++ }

// Merge takes in another state.
func (s *Count) Merge(_ *vec.Heap, other *Count, _ *vec.Heap) { s.n += other.n }

// Result returns the count.
func (s *Count) Result(*vec.Heap) (int64, bool) { return s.n, true }

// SumOfCounts is a count that is made from counts.
type SumOfCounts struct{ Count }

// Add takes in a count.
func (s *SumOfCounts) Add(_ *vec.Heap, n int64) { s.n += n }

// Merge takes in another state.
func (s *SumOfCounts) Merge(_ *vec.Heap, other *SumOfCounts, _ *vec.Heap) { s.n += other.n }

// SumInt is a sum of int64 in 127 bits, which no feasible number of rows can overflow.
type SumInt struct {
	lo uint64
	// hi holds the high bits, above one bit that is set by the first row.
	hi int64
}

// Add takes in a value.
func (s *SumInt) Add(_ *vec.Heap, x int64) {
	lo, carry := bits.Add64(s.lo, uint64(x), 0)
	hi, _ := bits.Add64(uint64(x>>63), 0, carry)
	s.lo, s.hi = lo, s.hi+2*int64(hi)|1
}

// Merge takes in another state.
func (s *SumInt) Merge(_ *vec.Heap, other *SumInt, _ *vec.Heap) {
	lo, carry := bits.Add64(s.lo, other.lo, 0)
	s.lo, s.hi = lo, s.hi+other.hi&^1+2*int64(carry)|other.hi&1
}

// Result returns the sum.
func (s *SumInt) Result(*vec.Heap) (vec.Int128, bool) {
	return vec.Int128{Lo: s.lo, Hi: s.hi >> 1}, s.hi&1 != 0
}

// SumWide is a sum of 128-bit values.
type SumWide struct{ held[vec.Int128] }

// Add takes in a value.
func (s *SumWide) Add(h *vec.Heap, x vec.Int128) {
	lo, carry := bits.Add64(s.value.Lo, x.Lo, 0)
	hi := s.value.Hi + x.Hi + int64(carry)
	if (s.value.Hi^hi)&(x.Hi^hi) < 0 {
		h.Err = errSumOverflow
	}
	s.value, s.set = vec.Int128{Lo: lo, Hi: hi}, true
}

// Merge takes in another state.
func (s *SumWide) Merge(h *vec.Heap, other *SumWide, _ *vec.Heap) { other.passTo(h, s.Add) }

// SumFloat is a sum of doubles.
type SumFloat struct{ held[float64] }

// Add takes in a value.
func (s *SumFloat) Add(_ *vec.Heap, x float64) { s.value, s.set = s.value+x, true }

// Merge takes in another state.
func (s *SumFloat) Merge(h *vec.Heap, other *SumFloat, _ *vec.Heap) { other.passTo(h, s.Add) }

// SumPeriod is a sum of intervals.
type SumPeriod struct{ held[vec.Period] }

// Add takes in a value.
func (s *SumPeriod) Add(h *vec.Heap, x vec.Period) {
	sum, ok := fn.AddPeriods(s.value, x)
	if !ok {
		h.Err = errSumOverflow
	}
	s.value, s.set = sum, true
}

// Merge takes in another state.
func (s *SumPeriod) Merge(h *vec.Heap, other *SumPeriod, _ *vec.Heap) { other.passTo(h, s.Add) }
