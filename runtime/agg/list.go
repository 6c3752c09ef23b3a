package agg

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// grown is append that keeps the heap's size.
func grown[T any](h *vec.Heap, s []T, more ...T) []T {
	longer := append(s, more...)
	h.Bytes += int64(cap(longer)-cap(s)) * int64(unsafe.Sizeof(more[0]))
	return longer
}

// List is the list of elements in the order of their rows.
type List struct{ object[[]byte] }

// Add takes in encoded elements.
func (s *List) Add(h *vec.Heap, elements string) {
	list := s.need(h)
	*list = grown(h, *list, vec.AsBytes(elements)...)
}

// Merge takes in another state.
func (s *List) Merge(h *vec.Heap, other *List, from *vec.Heap) {
	if elements, ok := other.Result(from); ok {
		s.Add(h, elements)
	}
}

// Result returns the list.
func (s *List) Result(h *vec.Heap) (string, bool) {
	if !s.isSet() {
		return "", false
	}
	return vec.AsString(*s.get(h)), true
}

// SortedList is the list of elements in the order of their keys.
type SortedList struct{ object[[]keyed] }

type keyed struct{ element, key string }

// Add takes in an encoded element and its key.
func (s *SortedList) Add(h *vec.Heap, element, key string) {
	list := s.need(h)
	*list = grown(h, *list, keyed{keep(h, element), keep(h, key)})
}

// Merge takes in another state.
func (s *SortedList) Merge(h *vec.Heap, other *SortedList, from *vec.Heap) {
	if other.isSet() {
		for _, k := range *other.get(from) {
			s.Add(h, k.element, k.key)
		}
	}
}

// Result returns the list.
func (s *SortedList) Result(h *vec.Heap) (string, bool) {
	if !s.isSet() {
		return "", false
	}
	sorted := *s.get(h)
	slices.SortStableFunc(sorted, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
	var list []byte
	for _, k := range sorted {
		list = append(list, k.element...)
	}
	return vec.AsString(list), true
}
