package simd

import (
	"math/bits"
)

// ByteSet is a set of ASCII characters, or all bytes but those.
type ByteSet struct {
	rows [16]uint8 // by the low four bits, a bit for each value of the next three
	flip uint64
}

// BytesOf returns the set of some ASCII characters.
func BytesOf(members string) (s ByteSet) {
	for _, c := range []byte(members) {
		s.rows[c&15] |= 1 << (c >> 4)
	}
	return s
}

// Others returns the bytes that s lacks.
func (s ByteSet) Others() ByteSet { return ByteSet{s.rows, ^s.flip} }

// Mark returns a mask of the bytes of text that are in the set, and reuses the memory of m.
func (s *ByteSet) Mark(m Mask, text string) Mask {
	words := MaskWords(len(text))
	if cap(m) < words {
		m = make(Mask, words, words+words/8)
	}
	m = m[:words]
	for i := markBulk(m, text, s); i < words; i++ {
		var word uint64
		for j, c := range []byte(text[i*64 : min(i*64+64, len(text))]) {
			word |= (uint64(s.rows[c&15]>>(c>>4)) ^ s.flip) & 1 << (j & 63)
		}
		m[i] = word
	}
	return m
}

// Next returns the first row from the given one whose bit is set, or else a number past all rows.
func (m Mask) Next(row int) int {
	for i := row >> 6; i < len(m); i++ {
		if word := m[i] >> (row & 63); word != 0 {
			return row + bits.TrailingZeros64(word)
		}
		row = (i + 1) << 6
	}
	return row
}

// ClearRange clears the bits of the rows from up to to.
func (m Mask) ClearRange(from, to int) {
	for ; from < to; from = from | 63 + 1 {
		m[from>>6] &^= (1<<uint(min(to-from, 64)) - 1) << (from & 63)
	}
}
