package vec

import (
	"math/bits"
	"slices"
)

// Set holds the constants of a long IN list.
type Set struct {
	kind  Kind
	ints  intSet
	wides map[Int128]bool
	texts map[string]bool
}

// NewSet returns the set of values, which have the given kind and are not NULL.
func NewSet(kind Kind, values ...Value) *Set {
	s := &Set{kind: kind, wides: map[Int128]bool{}, texts: map[string]bool{}}
	var ints []int64
	for _, v := range values {
		switch kind {
		case IntKind:
			ints = append(ints, v.Int)
		case FloatKind:
			ints = append(ints, FloatKey(v.Float()))
		case WideKind:
			s.wides[v.Wide()] = true
		case IntervalKind:
			s.wides[v.Period().Key()] = true
		case TextKind:
			s.texts[v.Str] = true
		}
	}
	s.ints = newIntSet(ints)
	return s
}

// SetOfList returns the set of the elements of a list that holds no NULL.
func SetOfList(kind Kind, list string) *Set {
	var values []Value
	for list != "" {
		var e Element
		e, list = NextElement(list)
		values = append(values, e.Value())
	}
	return NewSet(kind, values...)
}

// Has reports whether v is in the set.
func (s *Set) Has(v Value) bool {
	switch s.kind {
	case IntKind:
		return s.HasInt(v.Int)
	case FloatKind:
		return s.HasInt(FloatKey(v.Float()))
	case WideKind:
		return s.wides[v.Wide()]
	case IntervalKind:
		return s.wides[v.Period().Key()]
	}
	return s.texts[v.Str]
}

// HasInt is Has for IntKind.
func (s *Set) HasInt(x int64) bool {
	bit := s.ints.bitOf(x)
	marked := s.ints.marks[min(bit/64, uint64(len(s.ints.marks)-1))]>>(bit%64)&1 != 0
	if s.ints.members == nil {
		return marked
	}
	return marked && s.ints.members[x]
}

// intSet marks its values in a bitmap, which ends with an empty word. If they lie too far
// apart for a bit each, it marks their hashes instead, which spares most others the look-up.
type intSet struct {
	marks      []uint64
	least      int64
	multiplier uint64
	shift      uint
	members    map[int64]bool
}

func newIntSet(values []int64) intSet {
	const maxSpan, bitsPerHash = 1 << 20, 64
	s, span := intSet{multiplier: 1}, uint64(0)
	if len(values) > 0 {
		s.least = slices.Min(values)
		span = uint64(slices.Max(values) - s.least)
	}
	if hashes := uint64(len(values)) * bitsPerHash; span > max(maxSpan, hashes) {
		s.multiplier, s.shift, s.members = 0x9e3779b97f4a7c15, uint(bits.LeadingZeros64(hashes)), map[int64]bool{}
		span = ^uint64(0) >> s.shift
	}
	s.marks = make([]uint64, span/64+2)
	for _, x := range values {
		bit := s.bitOf(x)
		if s.marks[bit/64] |= 1 << (bit % 64); s.members != nil {
			s.members[x] = true
		}
	}
	return s
}

func (s *intSet) bitOf(x int64) uint64 { return uint64(x-s.least) * s.multiplier >> (s.shift & 63) }
