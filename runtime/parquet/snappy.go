package parquet

import (
	"encoding/binary"

	"github.com/klauspost/compress/s2"
)

// The kinds of Snappy element, in the low bits of its tag.
const (
	snappyLiteral = iota
	snappyCopy1
	snappyCopy2
	snappyCopy4
)

// unsnappy has a kernel of its own, because Snappy is most of the cost of reading most
// files, and columns make short elements that the library's decoder mispredicts.
func unsnappy(dst, src []byte) bool {
	size, s := binary.Uvarint(src)
	if s <= 0 || size != uint64(len(dst)) {
		return false
	}
	if kernels == plainGo {
		_, err := s2.Decode(dst, src)
		return err == nil
	}
	d, ok := 0, true
	for ok && s < len(src) {
		d, s = unsnappyBulk(dst, src, d, s)
		d, s, ok = unsnappyElement(dst, src, d, s)
	}
	return ok && d == len(dst)
}

// unsnappyElement decodes any one element from src[s:] to dst[d:], and returns where both then stand.
func unsnappyElement(dst, src []byte, d, s int) (int, int, bool) {
	tag := int(src[s])
	kind, length := tag&3, tag>>2+1
	extra := [...]int{snappyLiteral: max(length-60, 0), snappyCopy1: 1, snappyCopy2: 2, snappyCopy4: 4}[kind]
	if s++; extra > len(src)-s {
		return d, s, false
	}
	var word [4]byte
	s += copy(word[:extra], src[s:])
	number := int(binary.LittleEndian.Uint32(word[:]))
	switch kind {
	case snappyLiteral:
		if extra > 0 {
			length = number + 1
		}
		if length <= 0 || length > min(len(dst)-d, len(src)-s) {
			return d, s, false
		}
		copy(dst[d:], src[s:s+length])
		return d + length, s + length, true
	case snappyCopy1:
		length, number = tag>>2&7+4, tag>>5<<8|number
	}
	if number <= 0 || number > d || length > len(dst)-d {
		return d, s, false
	}
	for end := d + length; d < end; d++ {
		dst[d] = dst[d-number]
	}
	return d, s, true
}
