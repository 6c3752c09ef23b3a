package agg

import (
	"encoding/binary"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// held is a value, or none yet.
type held[T any] struct {
	_     [0]uint64 // makes every state a whole number of words
	value T
	set   bool
}

// Result returns the value.
func (s *held[T]) Result(*vec.Heap) (T, bool) { return s.value, s.set }

func (s *held[T]) passTo(h *vec.Heap, add func(*vec.Heap, T)) {
	if s.set {
		add(h, s.value)
	}
}

// MinBool is the least BOOLEAN.
type MinBool struct{ held[bool] }

// Add takes in a value.
func (s *MinBool) Add(_ *vec.Heap, x bool) {
	if s.value && !x || !s.set {
		s.value, s.set = x, true
	}
}

// Merge takes in another state.
func (s *MinBool) Merge(h *vec.Heap, other *MinBool, _ *vec.Heap) { other.passTo(h, s.Add) }

// MaxBool is the greatest BOOLEAN.
type MaxBool struct{ held[bool] }

// Add takes in a value.
func (s *MaxBool) Add(_ *vec.Heap, x bool) {
	if x && !s.value || !s.set {
		s.value, s.set = x, true
	}
}

// Merge takes in another state.
func (s *MaxBool) Merge(h *vec.Heap, other *MaxBool, _ *vec.Heap) { other.passTo(h, s.Add) }

// MinInt is the least value of IntKind.
type MinInt struct{ held[int64] }

// Add takes in a value.
func (s *MinInt) Add(_ *vec.Heap, x int64) {
	if x < s.value || !s.set {
		s.value, s.set = x, true
	}
}

// Merge takes in another state.
func (s *MinInt) Merge(h *vec.Heap, other *MinInt, _ *vec.Heap) { other.passTo(h, s.Add) }

// MaxInt is the greatest value of IntKind.
type MaxInt struct{ held[int64] }

// Add takes in a value.
func (s *MaxInt) Add(_ *vec.Heap, x int64) {
	if s.value < x || !s.set {
		s.value, s.set = x, true
	}
}

// Merge takes in another state.
func (s *MaxInt) Merge(h *vec.Heap, other *MaxInt, _ *vec.Heap) { other.passTo(h, s.Add) }

// MinFloat is the least value of FloatKind.
type MinFloat struct{ held[float64] }

// Add takes in a value.
func (s *MinFloat) Add(_ *vec.Heap, x float64) {
	if x < s.value || s.value != s.value || !s.set {
		s.value, s.set = x, true
	}
}

// Merge takes in another state.
func (s *MinFloat) Merge(h *vec.Heap, other *MinFloat, _ *vec.Heap) { other.passTo(h, s.Add) }

// MaxFloat is the greatest value of FloatKind.
type MaxFloat struct{ held[float64] }

// Add takes in a value.
func (s *MaxFloat) Add(_ *vec.Heap, x float64) {
	if x > s.value || x != x || !s.set {
		s.value, s.set = x, true
	}
}

// Merge takes in another state.
func (s *MaxFloat) Merge(h *vec.Heap, other *MaxFloat, _ *vec.Heap) { other.passTo(h, s.Add) }

// MinWide is the least value of WideKind.
type MinWide struct{ held[vec.Int128] }

// Add takes in a value.
func (s *MinWide) Add(_ *vec.Heap, x vec.Int128) {
	if x.Less(s.value) || !s.set {
		s.value, s.set = x, true
	}
}

// Merge takes in another state.
func (s *MinWide) Merge(h *vec.Heap, other *MinWide, _ *vec.Heap) { other.passTo(h, s.Add) }

// MaxWide is the greatest value of WideKind.
type MaxWide struct{ held[vec.Int128] }

// Add takes in a value.
func (s *MaxWide) Add(_ *vec.Heap, x vec.Int128) {
	if s.value.Less(x) || !s.set {
		s.value, s.set = x, true
	}
}

// Merge takes in another state.
func (s *MaxWide) Merge(h *vec.Heap, other *MaxWide, _ *vec.Heap) { other.passTo(h, s.Add) }

// MinPeriod is the least INTERVAL.
type MinPeriod struct{ held[vec.Period] }

// Add takes in a value.
func (s *MinPeriod) Add(_ *vec.Heap, x vec.Period) {
	if x.Key().Less(s.value.Key()) || !s.set {
		s.value, s.set = x, true
	}
}

// Merge takes in another state.
func (s *MinPeriod) Merge(h *vec.Heap, other *MinPeriod, _ *vec.Heap) { other.passTo(h, s.Add) }

// MaxPeriod is the greatest INTERVAL.
type MaxPeriod struct{ held[vec.Period] }

// Add takes in a value.
func (s *MaxPeriod) Add(_ *vec.Heap, x vec.Period) {
	if s.value.Key().Less(x.Key()) || !s.set {
		s.value, s.set = x, true
	}
}

// Merge takes in another state.
func (s *MaxPeriod) Merge(h *vec.Heap, other *MaxPeriod, _ *vec.Heap) { other.passTo(h, s.Add) }

// leadingText is a text with its first bytes at hand, which settle most comparisons.
type leadingText struct {
	text
	lead uint64
}

// leadOf returns the first eight bytes of s, padded with zeros, as a number that is in the order of the texts.
func leadOf(s string) (lead uint64) {
	if len(s) >= 8 {
		return binary.BigEndian.Uint64(vec.AsBytes(s))
	}
	for i := range len(s) {
		lead |= uint64(s[i]) << (56 - 8*i)
	}
	return lead
}

// MinText is the least value of TextKind.
type MinText struct{ leadingText }

// Add takes in a value.
func (s *MinText) Add(h *vec.Heap, x string) {
	if lead := leadOf(x); !s.isSet() || lead < s.lead || lead == s.lead && x < s.get(h) {
		s.put(h, x)
		s.lead = lead
	}
}

// Merge takes in another state.
func (s *MinText) Merge(h *vec.Heap, other *MinText, from *vec.Heap) { other.passTo(h, from, s.Add) }

// MaxText is the greatest value of TextKind.
type MaxText struct{ leadingText }

// Add takes in a value.
func (s *MaxText) Add(h *vec.Heap, x string) {
	if lead := leadOf(x); !s.isSet() || lead > s.lead || lead == s.lead && x > s.get(h) {
		s.put(h, x)
		s.lead = lead
	}
}

// Merge takes in another state.
func (s *MaxText) Merge(h *vec.Heap, other *MaxText, from *vec.Heap) { other.passTo(h, from, s.Add) }
