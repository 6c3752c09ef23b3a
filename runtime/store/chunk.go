package store

import (
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// chunk is one column of a segment. One of ints, floats, wides and text holds its values.
type chunk struct {
	ints   simd.Ints // integers, codes in dict, or wide values that all fit in 64 bits
	max    int64     // of ints
	floats []int64
	wides  []vec.Int128
	text   vec.Joined
	dict   *vec.Dict
	nulls  simd.Mask // nil if there are none

	stats vec.ColumnStats // set only in a finished table
}

// packer makes chunks. It belongs to one goroutine.
type packer struct{ narrowed, filled []int64 }

// pack copies a vector, but not its dictionary.
func (p *packer) pack(v *vec.Vector) chunk {
	c := chunk{dict: v.Dict}
	nulls := v.Nulls
	if slices.Contains(nulls, true) {
		c.nulls = make(simd.Mask, simd.MaskWords(len(nulls)))
		c.nulls.SetTo(nulls)
	} else {
		nulls = nil
	}
	switch {
	case v.Kind == vec.IntKind || v.Dict != nil:
		c.ints, c.max = p.packInts(v.Ints, nulls)
	case v.Kind == vec.FloatKind:
		c.floats = slices.Clone(v.Ints)
	case v.Kind == vec.TextKind:
		c.text = join(v.Strs, nulls)
	case v.Kind == vec.WideKind && p.narrow(v):
		c.ints, c.max = p.packInts(p.narrowed, nulls)
	default:
		c.wides = slices.Clone(v.Wides)
	}
	return c
}

// narrow reports whether a wide vector fits in p.narrowed, and puts it there.
func (p *packer) narrow(v *vec.Vector) bool {
	p.narrowed = vec.Sized(&p.narrowed, len(v.Wides))
	for i, x := range v.Wides {
		var fits bool
		if p.narrowed[i], fits = x.Narrow(); !fits && !v.IsNull(i) {
			return false
		}
	}
	return true
}

func (p *packer) packInts(values []int64, nulls []bool) (packed simd.Ints, greatest int64) {
	if nulls != nil {
		// What lies beneath the NULLs must not widen the range.
		filler := values[max(0, slices.Index(nulls, false))]
		p.filled = append(p.filled[:0], values...)
		values = p.filled
		for i, null := range nulls {
			if null {
				values[i] = filler
			}
		}
	}
	lo, hi := simd.MinMax(values)
	return simd.Narrow(values, lo, hi), hi
}

// join copies the texts that are not NULL. Nulls may be nil.
func join(texts []string, nulls []bool) vec.Joined {
	starts := make([]int, len(texts)+1)
	for i, s := range texts {
		starts[i+1] = starts[i]
		if nulls == nil || !nulls[i] {
			starts[i+1] += len(s)
		}
	}
	var bytes strings.Builder
	bytes.Grow(starts[len(texts)])
	for i, s := range texts {
		bytes.WriteString(s[:starts[i+1]-starts[i]])
	}
	return vec.Joined{Bytes: bytes.String(), Starts: starts}
}

// size returns the bytes that the chunk holds, its dictionary aside.
func (c *chunk) size() int64 {
	return int64(len(c.ints.Bytes) + len(c.text.Bytes) + 8*(len(c.floats)+2*len(c.wides)+len(c.text.Starts)+len(c.nulls)))
}

// read makes out hold the given rows of the n values that start at from, or all n if rows is nil.
func (c *chunk) read(from, n int, rows []int32, out *vec.Vector) {
	count := n
	if rows != nil {
		count = len(rows)
	}
	switch {
	case c.dict != nil:
		c.unpack(out.MakeCodes(count, c.dict), from, n, rows)
	case out.Kind == vec.IntKind:
		c.unpack(out.MakeInts(count), from, n, rows)
	case out.Kind == vec.TextKind:
		readTexts(out.MakeTexts(count), c.text.Slice(from, from+n), rows)
	case c.ints.Width > 0:
		// The narrow values wait in the second half of the wide ones' memory.
		wides := out.MakeWides(count)
		narrow := vec.Recast[int64](wides)[count:]
		c.unpack(narrow, from, n, rows)
		for i, x := range narrow {
			wides[i] = vec.Widen(x)
		}
	default:
		whole := vec.Data{Ints: c.floats, Wides: c.wides}.Slice(from, from+n)
		if out.Data = whole; rows != nil {
			out.Gather(&whole, rows)
		}
	}
	out.Stable = true
	if c.nulls != nil {
		readNulls(out.MakeNulls(count), c.nulls, from, rows)
	}
}

func (c *chunk) unpack(dst []int64, from, n int, rows []int32) {
	if ints := c.ints.Slice(from, from+n); rows == nil {
		ints.Widen(dst)
	} else {
		ints.Gather(dst, rows)
	}
}

func readTexts(dst []string, text vec.Joined, rows []int32) {
	if rows == nil {
		for i := range dst {
			dst[i] = text.At(i)
		}
	}
	for i, row := range rows {
		dst[i] = text.At(int(row))
	}
}

// readNulls needs from to be a multiple of 64.
func readNulls(dst []bool, nulls simd.Mask, from int, rows []int32) {
	nulls = nulls[from/64:]
	if rows == nil {
		nulls.Flags(dst)
	}
	for i, row := range rows {
		dst[i] = nulls.Has(int(row))
	}
}
