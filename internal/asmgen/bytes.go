package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	markSignature = "func(mask []uint64, text *byte, rows *[16]uint8, flip uint64)"
	powersOfTwo   = 0x8040201008040201
)

// markKernel ends a kernel that fills each word of "mask" from 64 bytes of "text".
func markKernel(mark func(text, word reg.GPVirtual)) {
	mask, text, flip := start("mask"), param("text"), param("flip")
	loop(length("mask"), 1, func(i reg.GPVirtual, _, _ operand.LabelRef) {
		word := GP64()
		mark(text, word)
		XORQ(flip, word)
		MOVQ(word, element(mask, i, 8))
		ADDQ(operand.U8(64), text)
	})
	leave()
}

// markBytes looks up a row of the set by each byte's low half, and picks a bit of it by the high half.
func markBytes() {
	kernel("markBytesAVX2", markSignature)
	rows := YMM()
	VBROADCASTI128(at(param("rows"), 0), rows)
	powers, lowHalf := broadcast(constant(powersOfTwo), 8, YMM()), broadcast(constant(0x0F), 1, YMM())
	markKernel(func(text, word reg.GPVirtual) {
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
	})

	kernel("markBytesAVX512", markSignature)
	rows = ZMM()
	VBROADCASTI32X4(at(param("rows"), 0), rows)
	powers = broadcast(constant(powersOfTwo), 8, ZMM())
	markKernel(func(text, word reg.GPVirtual) {
		bytes, row, members := loadQuads(at(text, 0), 8, ZMM()), ZMM(), K()
		VPSHUFB(bytes, rows, row)
		VPSRLW(operand.U8(4), bytes, bytes)
		VPERMB(powers, bytes, bytes) // the table repeats, so stray high bits do no harm
		VPTESTMB(bytes, row, members)
		KMOVQ(members, word)
	})
}
