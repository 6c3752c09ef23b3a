package agg

import "github.com/sqlc-gen/sqlc-gen/runtime/vec"

// AnyBool is the first BOOLEAN.
type AnyBool struct{ held[bool] }

// Add takes in a value.
func (s *AnyBool) Add(_ *vec.Heap, x bool) {
	if !s.set {
		s.value, s.set = x, true
	}
}

// Merge takes in another state.
func (s *AnyBool) Merge(h *vec.Heap, other *AnyBool, _ *vec.Heap) { other.passTo(h, s.Add) }

// AnyInt is the first value of IntKind.
type AnyInt struct{ held[int64] }

// Add takes in a value.
func (s *AnyInt) Add(_ *vec.Heap, x int64) {
	if !s.set {
		s.value, s.set = x, true
	}
}

// Merge takes in another state.
func (s *AnyInt) Merge(h *vec.Heap, other *AnyInt, _ *vec.Heap) { other.passTo(h, s.Add) }

// AnyFloat is the first value of FloatKind.
type AnyFloat struct{ held[float64] }

// Add takes in a value.
func (s *AnyFloat) Add(_ *vec.Heap, x float64) {
	if !s.set {
		s.value, s.set = x, true
	}
}

// Merge takes in another state.
func (s *AnyFloat) Merge(h *vec.Heap, other *AnyFloat, _ *vec.Heap) { other.passTo(h, s.Add) }

// AnyWide is the first value of WideKind.
type AnyWide struct{ held[vec.Int128] }

// Add takes in a value.
func (s *AnyWide) Add(_ *vec.Heap, x vec.Int128) {
	if !s.set {
		s.value, s.set = x, true
	}
}

// Merge takes in another state.
func (s *AnyWide) Merge(h *vec.Heap, other *AnyWide, _ *vec.Heap) { other.passTo(h, s.Add) }

// AnyPeriod is the first INTERVAL.
type AnyPeriod struct{ held[vec.Period] }

// Add takes in a value.
func (s *AnyPeriod) Add(_ *vec.Heap, x vec.Period) {
	if !s.set {
		s.value, s.set = x, true
	}
}

// Merge takes in another state.
func (s *AnyPeriod) Merge(h *vec.Heap, other *AnyPeriod, _ *vec.Heap) { other.passTo(h, s.Add) }
