package store

import (
	"math"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// columnBuilder makes one column of a run.
type columnBuilder struct {
	run    *run
	groups [][]segment
	column int
	kind   vec.Kind
}

// Text has a dictionary if its run is small or its values repeat.
const (
	smallRunRows   = 256 << 10
	minRowsPerText = 3
)

// build fills in the column's chunks and statistics, and returns their size.
func (b *columnBuilder) build() (bytes int64) {
	var distinct float64
	var coder *coder
	if b.kind == vec.TextKind {
		if b.run.rows > smallRunRows && b.mostDistinct()*minRowsPerText >= b.run.rows {
			distinct = b.estimateDistinct(b.groups...)
		}
		if distinct*minRowsPerText < float64(b.run.rows) {
			coder = newCoder(b.run.rows)
			b.each(coder.add, b.groups...)
			distinct, bytes = float64(coder.finish()), dictSize(coder.dict)
		}
	}

	var stats vec.ColumnStats
	var packer packer
	var describer describer
	whole := vec.Vector{Kind: b.kind}
	for i, s := range b.run.segments {
		b.concatenate(&whole, b.groups[i], s.rows, coder)
		c := &s.chunks[b.column]
		*c = packer.pack(&whole)
		c.stats = describer.describe(&whole)
		stats = follow(b.kind, stats, c.stats)
		bytes += c.size()
		for _, piece := range b.groups[i] {
			piece.chunks[b.column] = chunk{}
		}
	}

	switch {
	case b.kind == vec.IntKind && stats.HasRange:
		distinct, stats.Unique = b.countInts(stats)
	case b.kind != vec.TextKind:
		distinct = b.estimateDistinct(b.run.segments)
	}
	stats.Distinct = min(distinct, float64(b.run.rows)-stats.Nulls)
	b.run.columns[b.column] = stats
	return bytes
}

// mostDistinct bounds the number of distinct texts by the pieces' dictionaries.
func (b *columnBuilder) mostDistinct() (n int) {
	var last *vec.Dict
	for _, piece := range slices.Concat(b.groups...) {
		switch dict := piece.chunks[b.column].dict; {
		case dict == nil:
			n += piece.rows
		case dict != last:
			n, last = n+len(dict.Values), dict
		}
	}
	return n
}

// each visits the column's values in some lists of segments.
func (b *columnBuilder) each(visit func(v *vec.Vector), lists ...[]segment) {
	v := vec.Vector{Kind: b.kind}
	for _, segments := range lists {
		for _, s := range segments {
			s.chunks[b.column].read(0, s.rows, nil, &v)
			visit(&v)
		}
	}
}

// concatenate makes whole hold the n values of some pieces, coded if there is a coder.
func (b *columnBuilder) concatenate(whole *vec.Vector, pieces []segment, n int, coder *coder) {
	if coder != nil {
		coder.next(whole, n)
	} else {
		whole.Make(n)
	}
	at := 0
	b.each(func(v *vec.Vector) {
		switch {
		case coder != nil:
		case b.kind == vec.TextKind:
			copy(whole.Strs[at:], v.Texts())
		case v.Wides != nil:
			copy(whole.Wides[at:], v.Wides)
		default:
			copy(whole.Ints[at:], v.Ints)
		}
		if v.Nulls != nil {
			if whole.Nulls == nil {
				clear(whole.MakeNulls(n))
			}
			copy(whole.Nulls[at:], v.Nulls)
		}
		at += v.Len()
	}, pieces)
}

func (b *columnBuilder) estimateDistinct(lists ...[]segment) float64 {
	var s sketch
	b.each(s.add, lists...)
	return s.count()
}

// countInts counts the finished column's distinct values, exactly if they are dense or might be unique.
func (b *columnBuilder) countInts(stats vec.ColumnStats) (distinct float64, unique bool) {
	const maxBitsPerRow, sketchError = 64, 0.05
	rows, least := b.run.rows, stats.Min.Int
	var n int
	if span := uint64(stats.Max.Int - least); span < min(maxBitsPerRow*uint64(rows), math.MaxInt32) {
		seen := make(simd.Mask, span/64+1)
		b.each(func(v *vec.Vector) {
			for i, x := range v.Ints {
				if !v.IsNull(i) {
					seen.Set(int(x - least))
				}
			}
		}, b.run.segments)
		n = seen.Count()
	} else {
		estimate := b.estimateDistinct(b.run.segments)
		if stats.Nulls > 0 || estimate < (1-sketchError)*float64(rows) {
			return estimate, false
		}
		all := make([]int64, 0, rows)
		b.each(func(v *vec.Vector) { all = append(all, v.Ints...) }, b.run.segments)
		// A column that is only nearly unique mostly shows that in a small part.
		if start := slices.Clone(all[:rows/16]); countSorting(start) < len(start) {
			return estimate, false
		}
		n = countSorting(all)
	}
	return float64(n), n == rows
}

func countSorting(values []int64) int {
	slices.Sort(values)
	return len(slices.Compact(values))
}
