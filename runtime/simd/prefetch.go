package simd

import (
	"slices"
	"unsafe"
)

// PrefetchEach starts to load table[stride*i] for each i of indexes, which need not be valid.
func PrefetchEach[T any](table []T, stride int, indexes []int32) {
	var element T
	prefetchEach(unsafe.Pointer(unsafe.SliceData(table)), uint64(stride)*uint64(unsafe.Sizeof(element)), indexes)
}

func prefetchEach(base unsafe.Pointer, size uint64, indexes []int32) {
	var offsets [256]uint64
	for part := range slices.Chunk(indexes, len(offsets)) {
		for i, index := range part {
			offsets[i] = uint64(index) * size
		}
		Prefetch(base, offsets[:len(part)])
	}
}

// PrefetchTexts asks for scattered text ahead of a loop, whose branches would keep the cache misses from overlapping.
func PrefetchTexts(texts []string) {
	var addresses [256]uint64
	for part := range slices.Chunk(texts, len(addresses)/2) {
		for i, s := range part {
			start := uint64(uintptr(unsafe.Pointer(unsafe.StringData(s))))
			addresses[2*i], addresses[2*i+1] = start, start+uint64(min(len(s), 64))
		}
		Prefetch(nil, addresses[:2*len(part)])
	}
}
