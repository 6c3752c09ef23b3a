package parquet

import "encoding/binary"

// slack is the spare capacity of every page buffer, which lets loops load and store whole words near its end.
const slack = 64

// unpackOne returns number i of those packed in width bits each, up to 32.
func unpackOne(packed []byte, i, width int) uint32 {
	bit := uint(i * width)
	return uint32(binary.LittleEndian.Uint64(packed[bit/8:]) >> (bit % 8) & (1<<(uint(width)&63) - 1))
}

func unpack(dst []uint32, packed []byte, from, width int) {
	for i := range dst {
		dst[i] = unpackOne(packed, from+i, width)
	}
}

func repeat(dst []uint32, value uint32) {
	for i := range dst {
		dst[i] = value
	}
}

// lookUp sets dst to the entries that indexes name, and reports whether all exist.
//
//go:noinline
func lookUp[T any](dst, entries []T, indexes []uint32) bool {
	dst = dst[:len(indexes)]
	for i, index := range indexes {
		if uint(index) >= uint(len(entries)) {
			return false
		}
		dst[i] = entries[index]
	}
	return true
}
