// Package order sorts rows.
//
// A Sorter orders rows that fit in the cache, by radix passes over keys packed
// into single words. A Set brings any number of rows down to that size: it
// gathers them in runs, draws splitters from a sample, and clusters each run by
// bucket. The buckets' slices make up pieces, which threads load and sort
// independently, and which in sequence are the sorted whole. Runs move to
// temporary files when memory is tight; nothing else changes.
package order

import (
	"cmp"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Key is a column to order by.
type Key struct {
	Column                 int
	Descending, NullsFirst bool
}

// Ascending returns a key for each of the columns.
func Ascending(columns []int) []Key {
	keys := make([]Key, len(columns))
	for i, c := range columns {
		keys[i].Column = c
	}
	return keys
}

// Compare is negative, zero or positive as row i of a comes before, with or after row j of b.
func (k Key) Compare(a *vec.Vector, i int, b *vec.Vector, j int) int {
	if x, y := a.IsNull(i), b.IsNull(j); x || y {
		return negateIf(k.NullsFirst, int(vec.Bit(x)-vec.Bit(y)))
	}
	var c int
	switch a.Kind {
	case vec.IntKind:
		c = cmp.Compare(a.Ints[i], b.Ints[j])
	case vec.TextKind:
		c = strings.Compare(textAt(&a.Data, i), textAt(&b.Data, j))
	default:
		c = a.Kind.Compare(a.Get(i), b.Get(j))
	}
	return negateIf(k.Descending, c)
}

func negateIf(negate bool, c int) int {
	if negate {
		return -c
	}
	return c
}

func textAt(d *vec.Data, i int) string {
	if d.Dict != nil {
		return d.Dict.Values[d.Ints[i]]
	}
	return d.Strs[i]
}

// MarkChanges sets changed[i] wherever value i of v differs from the one before it.
func MarkChanges(changed []bool, v *vec.Vector) {
	if v.Nulls == nil && (v.Kind == vec.IntKind || v.Dict != nil && v.Dict.Sorted) {
		for i := 1; i < len(v.Ints); i++ {
			changed[i] = vec.Bit(changed[i])|vec.Bit(v.Ints[i] != v.Ints[i-1]) != 0
		}
		return
	}
	for i := 1; i < len(changed); i++ {
		changed[i] = changed[i] || Key{}.Compare(v, i-1, v, i) != 0
	}
}

// Compare orders row i of a and row j of b by keys that differ only in their columns.
func Compare(aKeys []Key, a *vec.Batch, i int, bKeys []Key, b *vec.Batch, j int) int {
	for n, k := range aKeys {
		if c := k.Compare(a.Cols[k.Column], i, b.Cols[bKeys[n].Column], j); c != 0 {
			return c
		}
	}
	return 0
}
