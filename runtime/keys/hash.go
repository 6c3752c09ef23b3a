// Package keys finds rows by key, a batch at a time: Groups for aggregation and Index for joins.
//
// Every key is first turned into integers, and those are packed into as few
// bits as their ranges need. What is left to decide depends on the packed
// size alone: an array if it is small, a hash table if not.
package keys

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Odd constants with well-spread bits.
const (
	mixA = 0x9e3779b97f4a7c15
	mixB = 0xd6e8feb86659fd93
)

func mix(x uint64) uint64 {
	x *= mixA
	return (x ^ x>>32) * mixB
}

func fold(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^mixA, b^mixB)
	return hi ^ lo
}

// maxInlineText is the longest text that its textKey identifies.
const maxInlineText = 7

// textKey is a short text itself with its length, or a hash of a long one with the top bit set.
func textKey(s string) uint64 {
	b, n := vec.AsBytes(s), uint(len(s))
	switch {
	case n == 0:
		return 0
	case n < 4:
		return uint64(b[0]) | uint64(b[n/2])<<8 | uint64(b[n-1])<<16 | uint64(n)<<56
	case n <= maxInlineText:
		return uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[n-4:])>>8)<<32 | uint64(n)<<56
	case isMedium(s):
		return mediumKey(s)
	}
	h, last := uint64(n), binary.LittleEndian.Uint64(b[n-8:])
	for ; len(b) > 16; b = b[16:] {
		h = fold(binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[8:])^h)
	}
	if len(b) > 8 {
		h ^= mix(binary.LittleEndian.Uint64(b))
	}
	return fold(last, h) | 1<<63
}

// isMedium reports whether a text is just its first and last eight bytes, as many names and codes are.
// Loops handle those without a call.
func isMedium(s string) bool { return uint(len(s)-8) <= 8 }

func ends(medium string) (first, last uint64) {
	start := unsafe.Pointer(unsafe.StringData(medium))
	return *(*uint64)(start), *(*uint64)(unsafe.Add(start, len(medium)-8))
}

func mediumKey(s string) uint64 {
	first, last := ends(s)
	return fold(first+uint64(len(s)), last) | 1<<63
}

func sameMedium(a, b string) bool {
	firstA, lastA := ends(a)
	firstB, lastB := ends(b)
	return (firstA^firstB)|(lastA^lastB) == 0
}

// Hasher hashes rows for one thread. The zero Hasher is ready.
type Hasher struct {
	dicts []dictKeys // by column
}

// dictKeys holds the textKey of each entry of a dictionary, once enough rows have used it for that to pay.
type dictKeys struct {
	dict *vec.Dict
	rows int
	keys []uint64
}

func (d *dictKeys) of(v *vec.Vector) []uint64 {
	if d.dict != v.Dict {
		*d = dictKeys{dict: v.Dict, keys: d.keys[:0]}
	}
	if d.rows += len(v.Ints); d.dict != nil && len(d.keys) == 0 && d.rows >= len(d.dict.Values)/4 {
		for _, s := range d.dict.Values {
			d.keys = append(d.keys, textKey(s))
		}
	}
	return d.keys
}

// Hash gives each row a hash of its values in cols that is the same in every
// process, however the values are held. Different seeds give unrelated hashes.
func (h *Hasher) Hash(hashes []uint64, cols []*vec.Vector, seed uint64) {
	for i := range hashes {
		hashes[i] = seed * mixB
	}
	for c, v := range cols {
		switch v.Kind {
		case vec.IntKind:
			hashIn(hashes, v.Ints, v, func(x int64) uint64 { return uint64(x) })
		case vec.FloatKind:
			hashIn(hashes, v.Floats(), v, func(x float64) uint64 { return uint64(vec.FloatKey(x)) })
		case vec.WideKind:
			hashIn(hashes, v.Wides, v, hashWide)
		case vec.IntervalKind:
			hashIn(hashes, v.Periods(), v, func(p vec.Period) uint64 { return hashWide(p.Key()) })
		case vec.TextKind:
			if known := vec.Sized(&h.dicts, len(cols))[c].of(v); len(known) > 0 {
				hashIn(hashes, v.Ints, v, func(code int64) uint64 { return known[code] })
			} else {
				hashIn(hashes, v.Texts(), v, textKey)
			}
		}
	}
}

func hashWide(x vec.Int128) uint64 { return x.Lo ^ mix(uint64(x.Hi)) }

func hashIn[T any](hashes []uint64, values []T, v *vec.Vector, word func(T) uint64) {
	for i, null := range v.NullFlags(len(hashes)) {
		hashes[i] = fold(hashes[i]+word(values[i])&uint64(vec.Bit(null)-1), 0)
	}
}
