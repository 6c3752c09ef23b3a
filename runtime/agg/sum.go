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

// AddTotal takes in some rows.
func (s *Count) AddTotal(rows int64) { s.n += rows }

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
	// The sum is low + wraps<<64, so that adding touches wraps only when low overflows.
	low int64
	// wraps is shifted left over one bit that is set by the first row.
	wraps int64
}

// Add takes in a value.
func (s *SumInt) Add(_ *vec.Heap, x int64) {
	sum := s.low + x
	if (sum^s.low)&(sum^x) < 0 {
		s.wraps += x>>63<<2 + 2
	}
	s.low = sum
	s.wraps |= 1
}

// AddTotal takes in the sum of some rows.
func (s *SumInt) AddTotal(total vec.Int128, rows int64) {
	if rows > 0 {
		s.Add(nil, int64(total.Lo))
		s.wraps += 2 * (total.Hi - int64(total.Lo)>>63)
	}
}

// Merge takes in another state.
func (s *SumInt) Merge(_ *vec.Heap, other *SumInt, _ *vec.Heap) {
	if other.wraps&1 != 0 {
		s.Add(nil, other.low)
		s.wraps += other.wraps - 1
	}
}

// Result returns the sum.
func (s *SumInt) Result(*vec.Heap) (vec.Int128, bool) {
	return vec.Int128{Lo: uint64(s.low), Hi: s.wraps>>1 + s.low>>63}, s.wraps&1 != 0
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

// TakeTotal returns the sum so far, for a loop to go on with and give to AddTotal. It then rounds as Add does.
func (s *SumFloat) TakeTotal() (total float64) {
	total, s.value = s.value, 0
	return total
}

// AddTotal takes in the sum of some rows.
func (s *SumFloat) AddTotal(total float64, rows int64) {
	s.value, s.set = s.value+total, s.set || rows > 0
}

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
