package mem

import (
	"syscall"
	"unsafe"
)

const hugePage = 2 << 20

// adviseHugePages asks for large pages under a big block. Hash tables are read at
// random, and with small pages most of those reads also miss the translation cache.
func adviseHugePages(words []uint64) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 8*len(words))
	skip := int(-uintptr(unsafe.Pointer(&bytes[0])) % hugePage)
	if whole := (len(bytes) - skip) / hugePage; whole > 0 {
		_ = syscall.Madvise(bytes[skip:][:whole*hugePage], syscall.MADV_HUGEPAGE) // only advice
	}
}
