package agg

import "github.com/sqlc-gen/sqlc-gen/runtime/vec"

// IntByInt is the first integer that has the least integer key.
type IntByInt struct {
	held[int64]
	key int64
}

// Add takes in a value and its key.
func (s *IntByInt) Add(_ *vec.Heap, x, key int64) {
	if key < s.key || !s.set {
		s.value, s.key, s.set = x, key, true
	}
}

// Merge takes in another state.
func (s *IntByInt) Merge(h *vec.Heap, other *IntByInt, _ *vec.Heap) {
	if other.set {
		s.Add(h, other.value, other.key)
	}
}

// TextByInt is the first text that has the least integer key.
type TextByInt struct {
	text
	key int64
}

// Add takes in a value and its key.
func (s *TextByInt) Add(h *vec.Heap, x string, key int64) {
	if key < s.key || !s.isSet() {
		s.key = key
		s.put(h, x)
	}
}

// Merge takes in another state.
func (s *TextByInt) Merge(h *vec.Heap, other *TextByInt, from *vec.Heap) {
	if other.isSet() {
		s.Add(h, other.get(from), other.key)
	}
}

// TextByText is the first text that has the least text key.
type TextByText struct {
	text
	key text
}

// Add takes in a value and its key.
func (s *TextByText) Add(h *vec.Heap, x, key string) {
	if !s.isSet() || key < s.key.get(h) {
		s.key.put(h, key)
		s.put(h, x)
	}
}

// Merge takes in another state.
func (s *TextByText) Merge(h *vec.Heap, other *TextByText, from *vec.Heap) {
	if other.isSet() {
		s.Add(h, other.get(from), other.key.get(from))
	}
}

// LastText is the last value of TextKind.
type LastText struct{ text }

// Add takes in a value.
func (s *LastText) Add(h *vec.Heap, x string) { s.put(h, x) }

// Merge takes in another state.
func (s *LastText) Merge(h *vec.Heap, other *LastText, from *vec.Heap) { other.passTo(h, from, s.Add) }
