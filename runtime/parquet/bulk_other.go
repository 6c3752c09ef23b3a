//go:build !amd64 || purego

package parquet

func unpackBulk([]uint32, []byte, int) bool { return false }

func lookUpBulk(_, _ []int64, _ []uint32) int { return 0 }

func unsnappyBulk(_, _ []byte, d, s int) (int, int) { return d, s }
