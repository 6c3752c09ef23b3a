//go:build !purego

package simd

import "unsafe"

func markBulk(m Mask, text string, s *ByteSet) int {
	if available == plain {
		return 0
	}
	whole := len(text) / 64
	markWords(m[:whole], unsafe.StringData(text), s)
	if whole < len(m) {
		var last [64]byte // what lies past the text must not be read
		n := copy(last[:], text[whole*64:])
		markWords(m[whole:], &last[0], s)
		m[whole] &= 1<<n - 1
	}
	return len(m)
}

func markWords(m Mask, text *byte, s *ByteSet) {
	if available == avx2 {
		markBytesAVX2(m, text, &s.rows, s.flip)
	} else {
		markBytesAVX512(m, text, &s.rows, s.flip)
	}
}
