package simd

import (
	"math"
	"math/bits"
)

// Mask has a bit for each row of a batch. The bits past the last row are clear.
type Mask []uint64

// MaskWords returns the length of a mask of n rows.
func MaskWords(n int) int { return (n + 63) / 64 }

// Fill sets the bits of a mask of n rows.
func (m Mask) Fill(n int) {
	for i := range m {
		m[i] = math.MaxUint64
	}
	if n%64 != 0 {
		m[len(m)-1] = 1<<(n%64) - 1
	}
}

// Set sets the bit of a row.
func (m Mask) Set(row int) { m[row>>6] |= 1 << (row & 63) }

// Has reports whether the bit of a row is set.
func (m Mask) Has(row int) bool { return m[row>>6]>>(row&63)&1 != 0 }

// SetTo sets the bits of the rows whose flag is set, and clears the others.
func (m Mask) SetTo(flags []bool) {
	m.Fill(len(flags))
	m.KeepFlagged(flags)
}

// KeepFlagged clears the bits of the rows whose flag is not set.
func (m Mask) KeepFlagged(flags []bool) {
	m.KeepBetween(Ints{Bytes: view[byte](flags), Width: 1}, 1, 1)
}

// Flags fills dst with the bits of the first rows.
func (m Mask) Flags(dst []bool) {
	const ones = 0x0101010101010101
	eights, octets := view[uint64](dst), view[uint8](m)
	for i := range eights {
		// Each byte takes its own bit of the octet, which a carry then moves to the top.
		eights[i] = (uint64(octets[i])*ones&0x8040201008040201 + 0x7F*ones) >> 7 & ones
	}
	for row := 8 * len(eights); row < len(dst); row++ {
		dst[row] = m.Has(row)
	}
}

// Count returns the number of bits set.
func (m Mask) Count() (n int) {
	for _, word := range m {
		n += bits.OnesCount64(word)
	}
	return n
}

// Select lists the rows whose bits are set in dst, which has room for them,
// and may overwrite the rest of dst.
func (m Mask) Select(dst []int32) []int32 {
	done, n := selectBulk(dst, m)
	for i := done; i < len(m); i++ {
		for word := m[i]; word != 0; word &= word - 1 {
			dst[n] = int32(i*64 + bits.TrailingZeros64(word))
			n++
		}
	}
	return dst[:n]
}

// Keep clears the bits of the rows that do not pass. It asks only about rows that are set.
func (m Mask) Keep(passes func(row int) bool) {
	for i, word := range m {
		for rest := word; rest != 0; rest &= rest - 1 {
			b := bits.TrailingZeros64(rest)
			word ^= bit(!passes(i*64+b)) << b
		}
		m[i] = word
	}
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// window is the offsets from first to first+span, with wrap-around.
type window struct{ first, span uint64 }

// window returns the offsets that stand for values from lo to hi, if there are any.
func (s Ints) window(lo, hi int64) (window, bool) {
	if s.Width == 8 {
		return window{uint64(lo - s.Base), uint64(hi - lo)}, lo <= hi
	}
	lo = max(lo, s.Base)
	first, last := uint64(lo-s.Base), min(uint64(hi-s.Base), 1<<(8*s.Width)-1)
	return window{first, last - first}, lo <= hi && first <= last
}

// KeepBetween clears the bits of the rows whose value is not from lo to hi.
func (m Mask) KeepBetween(s Ints, lo, hi int64) {
	w, ok := s.window(lo, hi)
	if !ok {
		clear(m)
		return
	}
	done := betweenBulk(m[:s.Len()/64], s, w)
	m, s = m[done:], s.Slice(done*64, s.Len())
	switch s.Width {
	case 1:
		keepBetween(m, s.Bytes, w)
	case 2:
		keepBetween(m, view[uint16](s.Bytes), w)
	case 4:
		keepBetween(m, view[uint32](s.Bytes), w)
	default:
		keepBetween(m, view[uint64](s.Bytes), w)
	}
}

// group returns the values that word i of a mask stands for.
func group[T any](values []T, i int) []T { return values[i*64 : min(i*64+64, len(values))] }

func keepBetween[T offset](m Mask, offsets []T, w window) {
	for i := range m {
		var word uint64
		xs := group(offsets, i)
		for j := len(xs) - 1; j >= 0; j-- {
			word = word*2 + bit(uint64(xs[j])-w.first <= w.span)
		}
		m[i] &= word
	}
}

// KeepFloats clears the bits of the rows whose value is not from lo to hi. NaN stays if nan is set.
func (m Mask) KeepFloats(values []float64, lo, hi float64, nan bool) {
	for i := floatsBulk(m[:len(values)/64], values, lo, hi, -bit(nan)); i < len(m); i++ {
		var word uint64
		for j, x := range group(values, i) {
			word |= (bit(lo <= x)&bit(x <= hi) | bit(nan)&bit(x != x)) << (j & 63)
		}
		m[i] &= word
	}
}
