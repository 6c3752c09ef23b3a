package exec

import (
	"math"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// keyFilter passes every key of a join's build side, and few others. NULL never passes.
type keyFilter struct {
	kind vec.Kind
	// Integers lie in the bitmap's range. Its bits are nil if all are keys, or if there would be too many.
	bitmap simd.Bitmap
	full   bool
	bloom  simd.Bloom
	texts  map[string]bool
}

const maxFilterTexts = 8 << 10

// newKeyFilter summarizes a key column of any length. It returns nil if no filter would pay.
func newKeyFilter(q *query, account *mem.Account, keys *vec.Vector) *keyFilter {
	switch {
	case keys.Kind == vec.IntKind:
		return newIntFilter(q, account, keys)
	case keys.Kind == vec.TextKind && keys.Len() <= maxFilterTexts:
		f := &keyFilter{kind: vec.TextKind, texts: map[string]bool{}}
		for i := range keys.Len() {
			if key := keys.Get(i); !key.Null {
				f.texts[key.Str] = true
			}
		}
		return f
	}
	return nil
}

func newIntFilter(q *query, account *mem.Account, column *vec.Vector) *keyFilter {
	keys := column.Ints
	if slices.Contains(column.Nulls, true) {
		keys = mem.Make[int64](account, len(keys))[:0]
		defer mem.Free(account, keys)
		for i, key := range column.Ints {
			if !column.Nulls[i] {
				keys = append(keys, key)
			}
		}
	}
	lo, hi := simd.MinMax(keys)
	f := &keyFilter{kind: vec.IntKind, bitmap: simd.Bitmap{Min: lo, Max: hi}, full: lo >= hi}
	span := uint64(hi - lo)
	switch {
	case f.full:
	case span < maxBitmapBits(keys) && q.Budget.Fits(int64(span/8)):
		set := simd.Mask(setBits(q, account, int(span/64+1), keys, func(words []uint64, keys []int64) {
			(&simd.Bitmap{Min: lo, Max: hi, Bits: words}).AddAll(keys)
		}))
		if f.full = uint64(len(keys)) > span && uint64(set.Count()) > span; !f.full {
			f.bitmap.Bits = set
		}
	case len(keys) <= simd.MaxBloomKeys && q.Budget.Fits(8*int64(simd.BloomWords(len(keys)))):
		f.bloom = setBits(q, account, simd.BloomWords(len(keys)), keys, func(words []uint64, keys []int64) { simd.Bloom(words).AddAll(keys) })
	}
	return f
}

// maxBitmapBits allows a bitmap that stays in cache and is quick to clear, or else is no larger than the keys.
// Keys that come in order allow more, as the other side's then likely do too, and read it from end to end.
func maxBitmapBits(keys []int64) uint64 {
	const cached, bitsPerKey, telling = 1 << 23, 1 << 17, 64
	n, large := uint64(len(keys)), uint64(64)
	if n > telling && slices.IsSorted(keys[:telling]) {
		large = 1024
	}
	return min(max(min(n*bitsPerKey, cached), n*large), math.MaxInt32)
}

// setBits returns the words in which add has set bits for all keys. Threads fill copies, which are then united.
func setBits(q *query, account *mem.Account, words int, keys []int64, add func(words []uint64, keys []int64)) []uint64 {
	const minKeysPerCopy = 32 << 10
	copies := make([][]uint64, max(1, min(q.Threads, len(keys)/max(minKeysPerCopy, words))))
	for i := range copies {
		copies[i] = mem.Zeroed[uint64](account, words)
	}
	share := (len(keys) + len(copies) - 1) / len(copies)
	_ = q.parallel(len(copies), func(w *worker) error { // nothing here fails
		add(copies[w.id], keys[w.id*share:min((w.id+1)*share, len(keys))])
		return nil
	})
	for _, other := range copies[1:] {
		for i, word := range other {
			copies[0][i] |= word
		}
		mem.Free(account, other)
	}
	return copies[0]
}

func (f *keyFilter) overlaps(lo, hi vec.Value) bool {
	if f.kind == vec.TextKind {
		return lo != hi || f.texts[lo.Str]
	}
	from, to := max(lo.Int, f.bitmap.Min), min(hi.Int, f.bitmap.Max)
	if from > to || f.bitmap.Bits == nil {
		return from <= to
	}
	words := f.bitmap.Bits[(from-f.bitmap.Min)/64 : (to-f.bitmap.Min)/64+1]
	return slices.ContainsFunc(words, func(word uint64) bool { return word != 0 })
}

func (f *keyFilter) passesNull() (bool, error) { return false, nil }

func (f *keyFilter) keepEncoded(mask simd.Mask, e *encoded) (int, error) {
	switch {
	case !e.isInts():
		return noShortcut, nil
	case f.bitmap.Bits != nil:
		mask.KeepIn(e.ints, &f.bitmap)
		return bitmapCost, nil
	case f.bloom != nil:
		if mask.KeepLikely(e.ints, f.bloom); f.bloom.Cached() {
			return bloomCost, nil
		}
		return missCost, nil
	}
	e.keepBetween(mask, f.bitmap.Min, f.bitmap.Max)
	return rangeCost, nil
}

// keep gets only text, since integers are always encoded.
func (f *keyFilter) keep(mask simd.Mask, v *vec.Vector) (int, error) {
	texts := v.Texts()
	mask.Keep(func(row int) bool { return f.texts[texts[row]] })
	return compareCost, nil
}
