package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// collectBits fills word from tests that each give the bits of some rows. The zero flag then says if it is empty.
func collectBits(word reg.GPVirtual, rows int, test func(row int, bits reg.GPVirtual)) {
	test(0, word)
	for row := rows; row < 64; row += rows {
		bits := GP64()
		test(row, bits)
		SHLQ(operand.U8(row), bits)
		ORQ(bits, word)
	}
}

// keepKernel ends a kernel that clears bits of "mask" by a test on "src".
// The test gets the values of some rows and the place of their old bits, and sets those that pass.
func keepKernel(width, rows int, test func(values, old operand.Mem, bits reg.GPVirtual)) {
	mask, src := start("mask"), start("src")
	loop(length("mask"), 1, func(i reg.GPVirtual, _, _ operand.LabelRef) {
		word := GP64()
		fetchAhead(at(src, 0), 64*width)
		collectBits(word, rows, func(row int, bits reg.GPVirtual) {
			test(at(src, row*width), element(mask, i, 8).Offset(row/8), bits)
		})
		ANDQ(word, element(mask, i, 8))
		ADDQ(operand.U32(64*width), src)
	})
	leave()
}

// windowAVX2 returns a function that makes v the distance of its values from
// "first", and returns lanes of ones where that is at most "span".
func windowAVX2(width int) func(v reg.VecVirtual) reg.VecVirtual {
	first, span := broadcast(param("first"), width, YMM()), broadcast(param("span"), width, YMM())
	var sign, ones reg.VecVirtual
	if width == 8 { // these lanes compare only as signed
		sign, ones = broadcast(constant(1<<63), 8, YMM()), broadcast(constant(1<<64-1), 8, YMM())
		VPXOR(sign, span, span)
	}
	return func(v reg.VecVirtual) reg.VecVirtual {
		inside := YMM()
		byWidth(width, VPSUBB, VPSUBW, VPSUBD, VPSUBQ)(first, v, v)
		if width == 8 {
			VPXOR(sign, v, inside)
			VPCMPGTQ(span, inside, inside)
			VPXOR(ones, inside, inside)
		} else {
			byWidth(width, VPMINUB, VPMINUW, VPMINUD, nil)(span, v, inside)
			byWidth(width, VPCMPEQB, VPCMPEQW, VPCMPEQD, nil)(v, inside, inside)
		}
		return inside
	}
}

func loadYMM(from operand.Mem) reg.VecVirtual { return loadQuads(from, 8, YMM()) }

func between() {
	kernel("betweenAVX2", "func(mask []uint64, src []byte, width int, first, span uint64)")
	eachWidth(func(width int) {
		window := windowAVX2(width)
		keepKernel(width, byWidth(width, 32, 32, 8, 4), func(values, _ operand.Mem, bits reg.GPVirtual) {
			inside := window(loadYMM(values))
			if width == 2 {
				VPACKSSWB(window(loadYMM(values.Offset(32))), inside, inside)
				VPERMQ(operand.U8(0b11_01_10_00), inside, inside)
			}
			byWidth(width, VPMOVMSKB, VPMOVMSKB, VMOVMSKPS, VMOVMSKPD)(inside, bits.As32())
		})
	})
}

func floats() {
	const lessOrEqual, unordered = operand.U8(0x12), operand.U8(0x03)
	kernel("floatsAVX2", "func(mask []uint64, src []float64, lo, hi, nan uint64)")
	lo, hi, nan := broadcast(param("lo"), 8, YMM()), broadcast(param("hi"), 8, YMM()), broadcast(param("nan"), 8, YMM())
	keepKernel(8, 4, func(values, _ operand.Mem, bits reg.GPVirtual) {
		x, fromLo, toHi := loadYMM(values), YMM(), YMM()
		VCMPPD(lessOrEqual, x, lo, fromLo)
		VCMPPD(lessOrEqual, hi, x, toHi)
		VCMPPD(unordered, x, x, x)
		VANDPD(fromLo, toHi, toHi)
		VANDPD(nan, x, x)
		VORPD(toHi, x, x)
		VMOVMSKPD(x, bits.As32())
	})
}

// selectKernel ends a kernel that lists the set bits of "mask", while "dst" has room for a whole word's.
func selectKernel(list func(word operand.Mem, dst, n reg.GPVirtual)) {
	mask, dst, room, n := start("mask"), start("dst"), length("dst"), constant(0)
	SUBQ(operand.U8(64), room)
	Store(loop(length("mask"), 1, func(i reg.GPVirtual, _, done operand.LabelRef) {
		CMPQ(n, room)
		JGT(done)
		list(element(mask, i, 8), dst, n)
	}), Return("done"))
	Store(n, Return("n"))
	leave()
}

// selectAVX2 looks up each byte of the mask in a table of its bits' positions.
func selectAVX2() {
	kernel("selectAVX2", "func(dst []int32, mask []uint64, positions *[256][8]uint8) (done, n int)")
	positions, row, eight := param("positions"), broadcast(constant(0), 4, YMM()), broadcast(constant(8), 4, YMM())
	selectKernel(func(word operand.Mem, dst, n reg.GPVirtual) {
		for j := range 8 {
			octet, rows := GP64(), YMM()
			MOVBQZX(word.Offset(j), octet)
			VPMOVZXBD(element(positions, octet, 8), rows)
			VPADDD(row, rows, rows)
			VMOVDQU(rows, element(dst, n, 4))
			POPCNTQ(octet, octet)
			ADDQ(octet, n)
			VPADDD(eight, row, row)
		}
	})
}

// selectAVX512 compresses the bytes 0 to 63 by a word, and widens the first 16, or all if there are more.
func selectAVX512() {
	kernel("selectAVX512", "func(dst []int32, mask []uint64, ascending *[64]uint8) (done, n int)")
	ascending := loadQuads(at(param("ascending"), 0), 8, ZMM())
	row, step := broadcast(constant(0), 4, ZMM()), broadcast(constant(64), 4, ZMM())
	selectKernel(func(word operand.Mem, dst, n reg.GPVirtual) {
		set, count, picked, listed := K(), GP64(), ZMM(), newLabel("listed")
		KMOVQ(word, set)
		POPCNTQ(word, count)
		VMOVDQA64(ascending, picked)
		VPCOMPRESSB(picked, set, picked)
		for quarter := range 4 {
			if quarter == 1 {
				CMPQ(count, operand.U8(16))
				JLE(listed)
			}
			if quarter > 0 {
				VALIGND(operand.U8(4), picked, picked, picked)
			}
			rows := ZMM()
			VPMOVZXBD(picked.AsX(), rows)
			VPADDD(row, rows, rows)
			VMOVDQU32(rows, element(dst, n, 4).Offset(64*quarter))
		}
		Label(string(listed))
		ADDQ(count, n)
		VPADDD(step, row, row)
	})
}
