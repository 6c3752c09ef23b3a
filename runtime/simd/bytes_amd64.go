//go:build !purego

package simd

import "unsafe"

func markBulk(m Mask, text string, s *ByteSet) int {
	if available == plain {
		return 0
	}
	markBytesAVX2(m, unsafe.StringData(text), &s.rows, s.flip)
	return len(m)
}
