//go:build !purego

package simd

import (
	"math"
	"math/bits"
	"syscall"
	"unsafe"
)

func detectLevel() level {
	const (
		popcntXsaveAVX = 1<<23 | 1<<27 | 1<<28 // leaf 1, ECX
		hasAVX2        = 1 << 5                // leaf 7, EBX
		hasFDQBWVL     = 1<<16 | 1<<17 | 1<<30 | 1<<31
		hasVBMI1And2   = 1<<1 | 1<<6 // leaf 7, ECX
		savesYMM       = 0x06
		savesZMM       = 0xE6
	)
	if setting, _ := syscall.Getenv("SQLC_GEN_SIMD"); setting == "off" {
		return plain
	}
	leaves, _, _ := cpuid(0)
	if _, _, c := cpuid(1); leaves < 7 || c&popcntXsaveAVX != popcntXsaveAVX {
		return plain
	}
	_, b, c := cpuid(7)
	switch state := enabledState(); {
	case b&hasAVX2 == 0 || state&savesYMM != savesYMM:
		return plain
	case b&hasFDQBWVL != hasFDQBWVL || c&hasVBMI1And2 != hasVBMI1And2 || state&savesZMM != savesZMM:
		return avx2
	}
	return avx512
}

// Prefetch starts to load the memory at some offsets from base, in bytes. They need not be valid.
func Prefetch(base unsafe.Pointer, offsets []uint64) {
	if available > plain {
		prefetch((*byte)(base), offsets)
	}
}

// Each function below returns how many rows, or words of a mask, its kernel has done.

func widenBulk(dst []int64, s Ints) int {
	if available == plain || len(dst) < 32 {
		return 0
	}
	return widenAVX2(dst, s.Bytes, s.Width, s.Base)
}

func gatherBulk(dst []int64, s Ints, rows []int32) int {
	switch count := min(s.Len(), math.MaxInt32); {
	case available == plain || len(rows) < 8:
		return 0
	case available == avx2:
		return gatherAVX2(dst, s.Bytes, count, s.Width, s.Base, rows)
	default:
		return gatherAVX512(dst, s.Bytes, count, s.Width, s.Base, rows)
	}
}

func minMaxBulk(values []int64) (done int, lo, hi int64) {
	if available == plain || len(values) < 16 {
		return 0, math.MaxInt64, math.MinInt64
	}
	return minMaxAVX2(values)
}

func sumBulk(values []int64) (done int, wrapped, highs int64) {
	if available == plain || len(values) < 16 {
		return 0, 0, 0
	}
	done, wrapped, highs = sumAVX2(values)
	return done, wrapped, highs - int64(done)<<31
}

func packKeyBulk(dst []uint64, src []int64, base int64, shift uint, kept uint64) int {
	if available == plain {
		return 0
	}
	return packKeyAVX2(dst, src, base, shift, kept)
}

// positions lists the set bits of each byte.
var positions = func() (table [256][8]uint8) {
	for octet := range table {
		for i, rest := 0, uint8(octet); rest != 0; i, rest = i+1, rest&(rest-1) {
			table[octet][i] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return table
}()

var ascending = func() (table [64]uint8) {
	for i := range table {
		table[i] = uint8(i)
	}
	return table
}()

func selectBulk(dst []int32, m Mask) (done, n int) {
	switch {
	case available == plain || len(dst) < 64:
		return 0, 0
	case available == avx2:
		return selectAVX2(dst, m, &positions)
	}
	return selectAVX512(dst, m, &ascending)
}

func betweenBulk(m Mask, s Ints, w window) int {
	if available == plain || len(m) == 0 {
		return 0
	}
	betweenAVX2(m, s.Bytes, s.Width, w.first, w.span)
	return len(m)
}

func floatsBulk(m Mask, values []float64, lo, hi float64, nan uint64) int {
	if available == plain {
		return 0
	}
	floatsAVX2(m, values, math.Float64bits(lo), math.Float64bits(hi), nan)
	return len(m)
}

func inBulk(m Mask, s Ints, w window, members Mask, firstBit uint64) int {
	switch {
	case available == plain || len(m) == 0:
		return 0
	case available == avx2:
		inAVX2(m, s.Bytes, s.Width, w.first, w.span, members, firstBit)
	default:
		inAVX512(m, s.Bytes, s.Width, w.first, w.span, members, firstBit)
	}
	return len(m)
}

func likelyBulk(m Mask, s Ints, b Bloom) int {
	if available == plain || len(m) == 0 {
		return 0
	}
	filter, shift := b.halves()
	likelyAVX2(m, s.Bytes, s.Width, s.Base, filter, bloomMixA, bloomMixB, uint64(shift))
	return len(m)
}

// skipBulk returns a length of text in which no needle starts, and whether one may start just after.
func skipBulk(text, needle string) (skipped int, candidate bool) {
	if available == plain {
		return 0, false
	}
	last := len(needle) - 1
	return skipAVX2(unsafe.Slice(unsafe.StringData(text), len(text)), unsafe.StringData(needle), (last+1)/3, 2*last/3, last)
}
