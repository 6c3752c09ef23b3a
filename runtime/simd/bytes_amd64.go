//go:build !purego

package simd

import "unsafe"

func markBulk(m Mask, text string, s *ByteSet) int {
	switch available {
	case plain:
		return 0
	case avx2:
		markBytesAVX2(m, unsafe.StringData(text), &s.rows, s.flip)
	default:
		markBytesAVX512(m, unsafe.StringData(text), &s.rows, s.flip)
	}
	return len(m)
}
