package agg

import "github.com/sqlc-gen/sqlc-gen/runtime/vec"

// Spread is the sum of squared deviations from the mean. It follows the mean as it
// moves (Welford's method), where a sum of squares would cancel.
type Spread struct{ n, mean, sum float64 }

// Add takes in a value.
func (s *Spread) Add(_ *vec.Heap, x float64) {
	s.n++
	deviation := x - s.mean
	s.mean += float64(deviation * (1 / s.n)) // the division then need not wait for the last row's mean
	s.sum += float64(deviation * (x - s.mean))
}

// Merge takes in another state.
func (s *Spread) Merge(_ *vec.Heap, other *Spread, _ *vec.Heap) { s.merge(other, other.mean-s.mean) }

// merge is given the gap between the means of the other factor in the sum.
func (s *Spread) merge(other *Spread, otherGap float64) {
	if s.n == 0 {
		*s = *other
	} else if other.n > 0 {
		gap, share := other.mean-s.mean, other.n/(s.n+other.n)
		s.sum += other.sum + gap*otherGap*s.n*share
		s.mean += gap * share
		s.n += other.n
	}
}

// Result returns the sum.
func (s *Spread) Result(*vec.Heap) (float64, bool) { return s.sum, s.n > 0 }

// JointSpread is the sum of the products of two variables' deviations from their means.
type JointSpread struct {
	Spread
	meanY float64
}

// Add takes in a pair.
func (s *JointSpread) Add(_ *vec.Heap, x, y float64) {
	s.n++
	deviation := x - s.mean
	s.mean += deviation / s.n
	s.meanY += (y - s.meanY) / s.n
	s.sum += float64(deviation * (y - s.meanY))
}

// Merge takes in another state.
func (s *JointSpread) Merge(_ *vec.Heap, other *JointSpread, _ *vec.Heap) {
	if other.n > 0 {
		gapY := other.meanY - s.meanY
		s.merge(&other.Spread, gapY)
		s.meanY += gapY * (other.n / s.n)
	}
}

// Product is a product of doubles.
type Product struct{ held[float64] }

// Add takes in a value.
func (s *Product) Add(_ *vec.Heap, x float64) {
	if s.set {
		x *= s.value
	}
	s.value, s.set = x, true
}

// Merge takes in another state.
func (s *Product) Merge(h *vec.Heap, other *Product, _ *vec.Heap) { other.passTo(h, s.Add) }
