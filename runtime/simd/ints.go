// Package simd holds the batch kernels that gain from vector instructions.
//
// A kernel does the bulk of its input and leaves the rest to a plain Go twin,
// which does everything on other processors, under the purego build tag, and
// when the environment variable SQLC_GEN_SIMD is "off".
package simd

import (
	"math"
	"math/bits"
	"unsafe"
)

// Ints is a sequence of integers, stored as unsigned offsets from Base.
type Ints struct {
	Bytes []byte // little-endian
	Width int    // 1, 2, 4 or 8 bytes a value
	Base  int64
}

type offset interface {
	uint8 | uint16 | uint32 | uint64
}

func view[To, From any](s []From) []To {
	var from From
	var to To
	n := uintptr(len(s)) * unsafe.Sizeof(from) / unsafe.Sizeof(to)
	if n == 0 {
		return nil // s may have no room for a To
	}
	return unsafe.Slice((*To)(unsafe.Pointer(&s[0])), n)
}

// IntsOf views values as Ints.
func IntsOf(values []int64) Ints { return Ints{Bytes: view[byte](values), Width: 8} }

// Narrow copies values, which lie between lo and hi, to the narrowest width that holds them.
func Narrow(values []int64, lo, hi int64) Ints {
	switch span := uint64(hi - lo); {
	case span <= math.MaxUint8:
		return narrow[uint8](values, lo)
	case span <= math.MaxUint16:
		return narrow[uint16](values, lo)
	case span <= math.MaxUint32:
		return narrow[uint32](values, lo)
	}
	return narrow[uint64](values, lo)
}

func narrow[T offset](values []int64, base int64) Ints {
	offsets := make([]T, len(values))
	for i, x := range values {
		offsets[i] = T(x - base)
	}
	return Ints{view[byte](offsets), int(unsafe.Sizeof(T(0))), base}
}

// Len returns the number of values.
func (s Ints) Len() int { return len(s.Bytes) >> bits.TrailingZeros(uint(s.Width)) }

// Slice returns a view of the values from up to to.
func (s Ints) Slice(from, to int) Ints {
	return Ints{s.Bytes[from*s.Width : to*s.Width], s.Width, s.Base}
}

// Widen fills dst with the first values.
func (s Ints) Widen(dst []int64) {
	done := widenBulk(dst, s.Slice(0, len(dst)))
	dst, s = dst[done:], s.Slice(done, len(dst))
	switch s.Width {
	case 1:
		widen(dst, s.Bytes, s.Base)
	case 2:
		widen(dst, view[uint16](s.Bytes), s.Base)
	case 4:
		widen(dst, view[uint32](s.Bytes), s.Base)
	default:
		widen(dst, view[uint64](s.Bytes), s.Base)
	}
}

func widen[T offset](dst []int64, offsets []T, base int64) {
	dst = dst[:len(offsets)]
	for i, x := range offsets {
		dst[i] = base + int64(x)
	}
}

// Gather fills dst with the values at rows. It is quickest when they are close together.
// If rows ascend strictly, dst may be the memory of s.
func (s Ints) Gather(dst []int64, rows []int32) {
	done := gatherBulk(dst[:len(rows)], s, rows)
	dst, rows = dst[done:], rows[done:]
	switch s.Width {
	case 1:
		gather(dst, s.Bytes, s.Base, rows)
	case 2:
		gather(dst, view[uint16](s.Bytes), s.Base, rows)
	case 4:
		gather(dst, view[uint32](s.Bytes), s.Base, rows)
	default:
		gather(dst, view[uint64](s.Bytes), s.Base, rows)
	}
}

// Kept out of line so that the loop has the registers to itself.
//
//go:noinline
func gather[T offset](dst []int64, offsets []T, base int64, rows []int32) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = base + int64(offsets[row])
	}
}

// MinMax returns the least and greatest of values. If there are none, lo exceeds hi.
func MinMax(values []int64) (lo, hi int64) {
	done, lo, hi := minMaxBulk(values)
	for _, x := range values[done:] {
		lo, hi = min(lo, x), max(hi, x)
	}
	return lo, hi
}

// Sum returns the two words of the exact sum of fewer than 1<<31 values.
func Sum(values []int64) (lo uint64, hi int64) {
	done, wrapped, highs := sumBulk(values)
	for _, x := range values[done:] {
		wrapped, highs = wrapped+x, highs+x>>32
	}
	lows := uint64(wrapped - highs<<32)
	lo, carry := bits.Add64(uint64(highs<<32), lows, 0)
	return lo, highs>>32 + int64(carry)
}

// PackKey puts (src[i]-base)<<shift into dst[i], beside the bits already there unless first is set.
func PackKey(dst []uint64, src []int64, base int64, shift uint, first bool) {
	kept := uint64(math.MaxUint64)
	if first {
		kept = 0
	}
	dst, shift = dst[:len(src)], shift&63
	for i := packKeyBulk(dst, src, base, shift, kept); i < len(src); i++ {
		dst[i] = dst[i]&kept | uint64(src[i]-base)<<shift
	}
}
