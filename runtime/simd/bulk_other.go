//go:build !amd64 || purego

package simd

import (
	"math"
	"unsafe"
)

// Prefetch starts to load the memory at some offsets from base, in bytes. They need not be valid.
func Prefetch(base unsafe.Pointer, offsets []uint64) {}

func widenBulk([]int64, Ints) int                              { return 0 }
func gatherBulk([]int64, Ints, []int32) int                    { return 0 }
func minMaxBulk([]int64) (done int, lo, hi int64)              { return 0, math.MaxInt64, math.MinInt64 }
func sumBulk([]int64) (done int, wrapped, highs int64)         { return 0, 0, 0 }
func packKeyBulk([]uint64, []int64, int64, uint, uint64) int   { return 0 }
func selectBulk([]int32, Mask) (done, n int)                   { return 0, 0 }
func betweenBulk(Mask, Ints, window) int                       { return 0 }
func floatsBulk(Mask, []float64, float64, float64, uint64) int { return 0 }
func inBulk(Mask, Ints, window, Mask, uint64) int              { return 0 }
func likelyBulk(Mask, Ints, Bloom) int                         { return 0 }
func skipBulk(string, string) (skipped int, candidate bool)    { return 0, false }

func detectLevel() level { return plain }
