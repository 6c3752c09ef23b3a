package simd

import (
	"math/bits"
	"slices"
	"unsafe"
)

// Bitmap is a set of integers from Min to Max, which are less than 1<<31 apart.
type Bitmap struct {
	Min, Max int64
	Bits     Mask // bit i stands for Min+i
}

// AddAll puts values, which are in its range, in the set.
func (b *Bitmap) AddAll(values []int64) {
	// Four strands keep ordered values from all waiting on one word.
	set, least, n := b.Bits, b.Min, len(values)/4
	for i := range n {
		set.Set(int(values[i] - least))
		set.Set(int(values[n+i] - least))
		set.Set(int(values[2*n+i] - least))
		set.Set(int(values[3*n+i] - least))
	}
	for _, x := range values[4*n:] {
		set.Set(int(x - least))
	}
}

// KeepIn clears the bits of the rows whose value is not in the set.
func (m Mask) KeepIn(s Ints, set *Bitmap) {
	w, ok := s.window(set.Min, set.Max)
	if !ok {
		clear(m)
		return
	}
	firstBit := w.first + uint64(s.Base-set.Min)
	members := set.Bits[:(firstBit+w.span)/64+1]
	done := inBulk(m[:s.Len()/64], s, w, members, firstBit)
	m, s = m[done:], s.Slice(done*64, s.Len())
	switch s.Width {
	case 1:
		keepIn(m, s.Bytes, w, members, firstBit)
	case 2:
		keepIn(m, view[uint16](s.Bytes), w, members, firstBit)
	case 4:
		keepIn(m, view[uint32](s.Bytes), w, members, firstBit)
	default:
		keepIn(m, view[uint64](s.Bytes), w, members, firstBit)
	}
}

func keepIn[T offset](m Mask, offsets []T, w window, members Mask, firstBit uint64) {
	for i := range m {
		var word uint64
		xs := group(offsets, i)
		for j := len(xs) - 1; j >= 0; j-- {
			x := uint64(xs[j]) - w.first
			inside := bit(x <= w.span)
			x = x&-inside + firstBit
			word = word*2 + members[x/64]>>(x%64)&inside
		}
		m[i] &= word
	}
}

// Bloom is a Bloom filter that keeps the four bits of a value in half a word, so that
// a test reads memory once and a vector holds eight. Its length is a power of two, up to 1<<24.
type Bloom []uint64

// MaxBloomKeys is the most values that a filter is made for.
const MaxBloomKeys = 16 << 20

// BloomWords returns the length of a filter for n values, which gives each from 16 to 32 bits.
func BloomWords(n int) int { return 2 << bits.Len(uint(n/8)) }

// Odd constants with well-spread bits.
const bloomMixA, bloomMixB = 0x9e3779b1, 0x85ebca6b

// halves returns the filter's parts, and the shift that leaves the top bits of a hash to choose one.
func (b Bloom) halves() (halves []uint32, shift uint) {
	return view[uint32](b), uint(bits.LeadingZeros32(uint32(2*len(b)-1))) & 31
}

func bloomHash(x int64) uint32 {
	hash := (uint32(x) + uint32(x>>32)*bloomMixB) * bloomMixA
	return (hash ^ hash>>15) * bloomMixB
}

func bloomBits(hash uint32) uint32 {
	const top = 1 << 31
	hash *= bloomMixA
	return top>>(hash>>27) | top>>(hash>>22&31) | top>>(hash>>17&31) | top>>(hash>>12&31)
}

// AddAll puts values in the filter.
func (b Bloom) AddAll(values []int64) {
	filter, shift := b.halves()
	var offsets [256]uint64
	for part := range slices.Chunk(values, len(offsets)) {
		if !b.Cached() {
			for i, x := range part {
				offsets[i] = uint64(bloomHash(x)>>shift) * 4
			}
			Prefetch(unsafe.Pointer(&b[0]), offsets[:len(part)])
		}
		for _, x := range part {
			hash := bloomHash(x)
			filter[hash>>shift] |= bloomBits(hash)
		}
	}
}

// Cached reports whether the filter is small enough to stay in a core's own cache.
func (b Bloom) Cached() bool { return len(b) <= 1<<16 }

// KeepLikely clears the bits of the rows whose value is surely not in the filter.
func (m Mask) KeepLikely(s Ints, b Bloom) {
	filter, shift := b.halves()
	var values [64]int64
	for i, n := likelyBulk(m[:s.Len()/64], s, b), s.Len(); i < len(m); i++ {
		xs := values[:min(64, n-i*64)]
		s.Slice(i*64, n).Widen(xs)
		var word uint64
		for j := len(xs) - 1; j >= 0; j-- {
			hash := bloomHash(xs[j])
			word = word*2 + bit(bloomBits(hash)&^filter[hash>>shift] == 0)
		}
		m[i] &= word
	}
}
