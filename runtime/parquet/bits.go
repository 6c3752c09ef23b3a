package parquet

import (
	"encoding/binary"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// The sets of instructions that kernels may use.
const (
	plainGo = iota
	avx2
	avx512
)

// kernels is a variable so that tests can compare each kernel with its twin.
var kernels = vec.Bit(simd.HasAVX2()) + vec.Bit(simd.HasAVX512())

// slack is the spare capacity of every page buffer, which lets loops load and store whole words near its end.
const slack = 64

// unpackOne returns number i of those packed in width bits each, up to 32.
func unpackOne(packed []byte, i, width int) uint32 {
	bit := uint(i * width)
	return uint32(binary.LittleEndian.Uint64(packed[bit/8:]) >> (bit % 8) & (1<<(uint(width)&63) - 1))
}

// unpack fills dst with numbers from the given one on. It may write to a spare capacity of 8.
func unpack(dst []uint32, packed []byte, from, width int) {
	if head := -from & 7; head < len(dst) && unpackBulk(dst[head:], packed[(from+head)/8*width:], width) {
		dst = dst[:head]
	}
	for i := range dst {
		dst[i] = unpackOne(packed, from+i, width)
	}
}

// repeat fills dst with a value. It may write to a spare capacity of 8.
func repeat(dst []uint32, value uint32) {
	pair := uint64(value)<<32 | uint64(value)
	for pairs := vec.Recast[uint64](dst[:(len(dst)+7)&^7]); len(pairs) >= 4; pairs = pairs[4:] {
		pairs[0], pairs[1], pairs[2], pairs[3] = pair, pair, pair, pair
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

// compact moves the picked numbers to the front.
//
//go:noinline
func compact(numbers []uint32, picks []int32) {
	front := numbers[:len(picks)]
	for i, pick := range picks {
		front[i] = numbers[pick]
	}
}
