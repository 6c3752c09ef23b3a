//go:build !linux

package mem

func adviseHugePages([]uint64) {}
