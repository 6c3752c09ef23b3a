//go:build !amd64 || purego

package simd

func markBulk(Mask, string, *ByteSet) int { return 0 }
