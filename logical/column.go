// Package logical defines typed, immutable query plans: what a query computes,
// before any choice of how. The binder builds them and the optimizer rewrites them.
package logical

import (
	"iter"
	"math/bits"
	"slices"
	"strconv"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Column is a value that one node defines and nodes above it use. Its address
// is its identity, ID numbers it within the query, and Name is only a label.
type Column struct {
	ID   int
	Name string
	Type vec.Type
}

func (c *Column) String() string { return Printable(vec.QuoteName(c.Name)) + "#" + strconv.Itoa(c.ID) }

// IDs hands out the numbers of one query's columns and shared subplans.
type IDs struct{ columns, shared int }

// NewColumn returns a column that nothing defines yet.
func (ids *IDs) NewColumn(name string, t vec.Type) *Column {
	ids.columns++
	return &Column{ID: ids.columns, Name: name, Type: t}
}

// Twins returns a new column of the same name and type for each of cols.
func (ids *IDs) Twins(cols []*Column) []*Column {
	twins := make([]*Column, len(cols))
	for i, c := range cols {
		twins[i] = ids.NewColumn(c.Name, c.Type)
	}
	return twins
}

// NewShared returns a number for a With or Recursive node.
func (ids *IDs) NewShared() int {
	ids.shared++
	return ids.shared
}

// ColSet is a set of columns. Only Add changes a set, so call it only on one you are building.
type ColSet struct{ words []uint64 }

// SetOf returns the set of cols.
func SetOf(cols ...*Column) (s ColSet) {
	for _, c := range cols {
		s.Add(c)
	}
	return s
}

// Add puts c in the set.
func (s *ColSet) Add(c *Column) {
	s.words = append(s.words, make([]uint64, max(0, c.ID/64+1-len(s.words)))...)
	s.words[c.ID/64] |= 1 << (c.ID % 64)
}

func (s ColSet) word(i int) uint64 {
	if i < len(s.words) {
		return s.words[i]
	}
	return 0
}

// Has reports whether c is in the set.
func (s ColSet) Has(c *Column) bool { return s.word(c.ID/64)>>(c.ID%64)&1 != 0 }

func (s ColSet) combine(t ColSet, n int, op func(a, b uint64) uint64) ColSet {
	words := make([]uint64, n)
	for i := range words {
		words[i] = op(s.word(i), t.word(i))
	}
	return ColSet{words}
}

// Union returns the columns in s or t.
func (s ColSet) Union(t ColSet) ColSet {
	return s.combine(t, max(len(s.words), len(t.words)), func(a, b uint64) uint64 { return a | b })
}

// Intersect returns the columns in both s and t.
func (s ColSet) Intersect(t ColSet) ColSet {
	return s.combine(t, min(len(s.words), len(t.words)), func(a, b uint64) uint64 { return a & b })
}

// Minus returns the columns in s and not in t.
func (s ColSet) Minus(t ColSet) ColSet {
	return s.combine(t, len(s.words), func(a, b uint64) uint64 { return a &^ b })
}

// SubsetOf reports whether all of s is in t.
func (s ColSet) SubsetOf(t ColSet) bool {
	for i, w := range s.words {
		if w&^t.word(i) != 0 {
			return false
		}
	}
	return true
}

// Overlaps reports whether s and t share a column.
func (s ColSet) Overlaps(t ColSet) bool {
	for i, w := range s.words {
		if w&t.word(i) != 0 {
			return true
		}
	}
	return false
}

// Empty reports whether the set has no column.
func (s ColSet) Empty() bool { return s.SubsetOf(ColSet{}) }

// IDs yields the numbers of the columns in ascending order.
func (s ColSet) IDs() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, w := range s.words {
			for ; w != 0; w &= w - 1 {
				if !yield(i*64 + bits.TrailingZeros64(w)) {
					return
				}
			}
		}
	}
}

// Among returns those of cols that are in the set, in their order.
func (s ColSet) Among(cols []*Column) []*Column {
	return slices.DeleteFunc(slices.Clone(cols), func(c *Column) bool { return !s.Has(c) })
}
