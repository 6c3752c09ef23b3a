//go:build !purego

package parquet

import (
	"math"
	"sync"
	"unsafe"
)

// maxKernelWidth is the widest number that always lies within four bytes.
const maxKernelWidth = 25

// groupLayout tells where each of eight packed numbers lies. The last four count from the group's middle byte.
type groupLayout struct {
	bytes  [8][4]byte
	shifts [8]uint32
	mask   uint32
}

var groupLayouts = func() (layouts [maxKernelWidth + 1]groupLayout) {
	for width := range layouts {
		layout := &layouts[width]
		layout.mask = 1<<width - 1
		for i := range 8 {
			first := byte(i*width/8 - i/4*(width/2))
			layout.bytes[i], layout.shifts[i] = [4]byte{first, first + 1, first + 2, first + 3}, uint32(i*width%8)
		}
	}
	return layouts
}()

// unpackBulk fills dst from whole groups of eight, and may write to its spare capacity. It reports whether it did.
func unpackBulk(dst []uint32, packed []byte, width int) bool {
	if kernels == plainGo || width > maxKernelWidth {
		return false
	}
	unpackAVX2(dst[:(len(dst)+7)&^7], &packed[0], width, &groupLayouts[width].bytes[0][0])
	return true
}

// lookUpBulk returns how many indexes it has looked up.
func lookUpBulk(dst, entries []int64, indexes []uint32) int {
	if kernels == plainGo || len(entries) == 0 {
		return 0
	}
	return lookUpAVX2(dst[:len(indexes)], entries, indexes)
}

// snappyTables describes the element that each tag starts.
type snappyTables struct {
	// lengths is 0 for the rare tags that the kernel leaves alone.
	lengths [256]uint32
	// A copy's offset is the bytes after the tag, masked, plus a part that the tag holds.
	masks, offsets [256]uint32
	// quickFrom is the least offset at which one move of 32 bytes does the job.
	quickFrom [256]uint32
	// patterns repeat the first bytes of a register, for copies that overlap themselves.
	patterns [17][64]byte
}

var sharedSnappyTables = sync.OnceValue(func() *snappyTables {
	t := new(snappyTables)
	for tag := range uint32(256) {
		length := tag>>2 + 1
		switch tag & 3 {
		case snappyLiteral:
			if length > 60 {
				length = 0
			}
		case snappyCopy1:
			length, t.masks[tag], t.offsets[tag] = tag>>2&7+4, 0xFF, tag>>5<<8
			t.quickFrom[tag] = length
		case snappyCopy2:
			t.masks[tag], t.quickFrom[tag] = 0xFFFF, length
		default:
			length = 0
		}
		if t.lengths[tag] = length; length == 0 || length > 32 {
			t.quickFrom[tag] = 1 << 16
		}
	}
	for offset := 1; offset < len(t.patterns); offset++ {
		for i := range t.patterns[offset] {
			t.patterns[offset][i] = byte(i % offset)
		}
	}
	return t
})

var ascending = func() (table [64]byte) {
	for i := range table {
		table[i] = byte(i)
	}
	return table
}()

// unsnappyBulk decodes common elements from src[s:] to dst[d:], and returns where it stopped.
func unsnappyBulk(dst, src []byte, d, s int) (int, int) {
	// These cover what one step of each kernel may read and write.
	const margin, windowIn, windowOut = 72, 128, 1024
	tables := &sharedSnappyTables().lengths[0]
	// The window kernel addresses its input by 32 bits from its output.
	gap := int64(uintptr(unsafe.Pointer(unsafe.SliceData(src))) - uintptr(unsafe.Pointer(unsafe.SliceData(dst))))
	windows := kernels == avx512 && max(gap, -gap)+int64(max(len(src), len(dst))) < math.MaxInt32
	// Elements go one by one past each that stops a window, and further if that happens often.
	for stride := 32; windows && d < len(dst)-windowOut && s < len(src)-windowIn; stride *= 2 {
		before := s
		if d, s = unsnappyAVX512(dst[:len(dst)-windowOut], src[:len(src)-windowIn], d, s, &ascending[0]); s-before > 256 {
			stride = 32
		}
		end := min(s+stride, len(src)-margin)
		if d >= len(dst)-margin || s >= end {
			break
		}
		if d, s = unsnappyAVX2(dst[:len(dst)-margin], src[:end], d, s, tables); s < end {
			return d, s
		}
	}
	if d >= len(dst)-margin || s >= len(src)-margin {
		return d, s
	}
	return unsnappyAVX2(dst[:len(dst)-margin], src[:len(src)-margin], d, s, tables)
}
