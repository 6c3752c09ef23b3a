package vec

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
)

// Gather makes v a copy of the values of src at rows. Codes stay codes, and
// text is not copied. Src may be a copy of v's own Data only if rows ascend strictly.
func (v *Vector) Gather(src *Data, rows []int32) { v.GatherFrom(src, simd.IntsOf(src.Ints), rows) }

// GatherFrom is Gather with the integers of src given in another form.
func (v *Vector) GatherFrom(src *Data, ints simd.Ints, rows []int32) {
	switch {
	case v.Kind == TextKind && src.Dict == nil:
		gather(v.MakeTexts(len(rows)), src.Strs, rows)
	case v.Kind == WideKind || v.Kind == IntervalKind:
		gather(v.MakeWides(len(rows)), src.Wides, rows)
	default:
		ints.Gather(v.MakeInts(len(rows)), rows)
	}
	v.Dict, v.Stable = src.Dict, src.Stable
	v.Bounded, v.Min, v.Max = src.Bounded, src.Min, src.Max
	if src.Nulls != nil {
		gather(v.MakeNulls(len(rows)), src.Nulls, rows)
	}
}

// Gather makes b a copy of the given rows of src, which has the same kinds.
func (b *Batch) Gather(src *Batch, rows []int32) {
	b.Len = len(rows)
	for i, v := range b.Cols {
		v.Gather(&src.Cols[i].Data, rows)
	}
}

// View makes b a view of the rows from up to to of src, which has the same kinds.
func (b *Batch) View(src *Batch, from, to int) {
	b.Len = to - from
	for i, v := range b.Cols {
		v.Data = src.Cols[i].Slice(from, to)
	}
}

// Kept out of line so that the loop has the registers to itself.
//
//go:noinline
func gather[T any, I int32 | int64](dst, src []T, rows []I) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = src[row]
	}
}

// cachedTexts is the size of dictionary up to which its text stays in the processor's cache.
const cachedTexts = 1 << 15

var allRows = func() (rows [BatchSize]int32) {
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}()

// AllRows returns the selection 0, 1, ... n-1, which must not be changed.
func AllRows(n int) []int32 { return allRows[:n:n] }
