package agg

import "github.com/sqlc-gen/sqlc-gen/runtime/vec"

// Commonest is the text that comes with the greatest count, and the least of those that tie.
type Commonest struct {
	text
	count int64
}

// Add takes in a value and its count.
func (s *Commonest) Add(h *vec.Heap, x string, count int64) {
	if !s.isSet() || count > s.count && x != s.get(h) || count == s.count && x < s.get(h) {
		s.put(h, x)
	}
	s.count = max(s.count, count)
}

// Merge takes in another state.
func (s *Commonest) Merge(h *vec.Heap, other *Commonest, from *vec.Heap) {
	if other.isSet() {
		s.Add(h, other.get(from), other.count)
	}
}

// Mode is Commonest that does its own counting.
type Mode struct {
	// counts are held by pointer, since assigning to a map's entry would replace its key with the batch's string.
	counts object[map[string]*int64]
	best   Commonest
}

// Add takes in a value.
func (s *Mode) Add(h *vec.Heap, x string) { s.add(h, x, 1) }

func (s *Mode) add(h *vec.Heap, x string, n int64) {
	counts := s.counts.need(h)
	count := (*counts)[x]
	if count == nil {
		if *counts == nil {
			*counts = map[string]*int64{}
			h.Bytes += 8 * mapEntryBytes
		}
		count = new(int64)
		(*counts)[keep(h, x)] = count
		h.Bytes += mapEntryBytes
	}
	*count += n
	s.best.Add(h, x, *count)
}

// Merge takes in another state.
func (s *Mode) Merge(h *vec.Heap, other *Mode, from *vec.Heap) {
	if other.counts.isSet() {
		for x, n := range *other.counts.get(from) {
			s.add(h, x, *n)
		}
	}
}

// Result returns the value.
func (s *Mode) Result(h *vec.Heap) (string, bool) { return s.best.Result(h) }
