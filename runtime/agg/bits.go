package agg

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// BitAnd is the bits that every value has.
type BitAnd struct{ held[vec.Int128] }

// Add takes in a value.
func (s *BitAnd) Add(_ *vec.Heap, x vec.Int128) {
	if s.set {
		x = fn.AndWide(s.value, x)
	}
	s.value, s.set = x, true
}

// Merge takes in another state.
func (s *BitAnd) Merge(h *vec.Heap, other *BitAnd, _ *vec.Heap) { other.passTo(h, s.Add) }

// BitOr is the bits that any value has.
type BitOr struct{ held[vec.Int128] }

// Add takes in a value.
func (s *BitOr) Add(_ *vec.Heap, x vec.Int128) { s.value, s.set = fn.OrWide(s.value, x), true }

// Merge takes in another state.
func (s *BitOr) Merge(h *vec.Heap, other *BitOr, _ *vec.Heap) { other.passTo(h, s.Add) }

// BitXor is the bits that an odd number of values have.
type BitXor struct{ held[vec.Int128] }

// Add takes in a value.
func (s *BitXor) Add(_ *vec.Heap, x vec.Int128) { s.value, s.set = fn.XorWide(s.value, x), true }

// Merge takes in another state.
func (s *BitXor) Merge(h *vec.Heap, other *BitXor, _ *vec.Heap) { other.passTo(h, s.Add) }
