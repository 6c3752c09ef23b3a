//go:build !linux && !darwin && !windows

package mem

func available() uint64 { return 0 }
