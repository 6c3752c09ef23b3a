package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// markBytes looks up a row of the set by each byte's low half, and picks a bit of it by the high half.
func markBytes() {
	kernel("markBytesAVX2", "func(mask []uint64, text *byte, rows *[16]uint8, flip uint64)")
	mask, text, flip := start("mask"), param("text"), param("flip")
	rows := YMM()
	VBROADCASTI128(at(param("rows"), 0), rows)
	powers, lowHalf := broadcast(constant(0x8040201008040201), 8, YMM()), broadcast(constant(0x0F), 1, YMM())
	loop(length("mask"), 1, func(i reg.GPVirtual, _, _ operand.LabelRef) {
		word := GP64()
		collectBits(word, 32, func(offset int, bits reg.GPVirtual) {
			bytes, row := loadYMM(at(text, offset)), YMM()
			VPSHUFB(bytes, rows, row) // zero unless the byte is ASCII
			VPSRLW(operand.U8(4), bytes, bytes)
			VPAND(lowHalf, bytes, bytes)
			VPSHUFB(bytes, powers, bytes)
			VPAND(bytes, row, row)
			VPCMPEQB(bytes, row, row)
			VPMOVMSKB(row, bits.As32())
		})
		XORQ(flip, word)
		MOVQ(word, element(mask, i, 8))
		ADDQ(operand.U8(64), text)
	})
	leave()
}
