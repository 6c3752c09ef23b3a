package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// parquetKernels go to runtime/parquet, whose Go twins say what each does.
var parquetKernels = []func(){unpack, lookUp, unsnappy, unsnappyWindows}

func unpack() {
	kernel("unpackAVX2", "func(dst []uint32, packed *byte, width int, layout *byte)")
	dst, packed, width, layout := start("dst"), param("packed"), param("width"), param("layout")
	shuffle, shifts, mask, half := YMM(), YMM(), YMM(), GP64()
	VMOVDQU(at(layout, 0), shuffle)
	VMOVDQU(at(layout, 32), shifts)
	VPBROADCASTD(at(layout, 64), mask)
	MOVQ(width, half)
	SHRQ(operand.U8(1), half)
	loop(length("dst"), 8, func(i reg.GPVirtual, _, _ operand.LabelRef) {
		v := YMM()
		VMOVDQU(at(packed, 0), v.AsX())
		VINSERTI128(operand.U8(1), element(packed, half, 1), v, v)
		VPSHUFB(shuffle, v, v)
		VPSRLVD(shifts, v, v)
		VPAND(mask, v, v)
		VMOVDQU(v, element(dst, i, 4))
		ADDQ(width, packed)
	})
	leave()
}

// lookUp loads entries one by one, since the gather instruction is slow on many processors.
func lookUp() {
	kernel("lookUpAVX2", "func(dst, entries []int64, indexes []uint32) int")
	dst, entries, indexes, last := start("dst"), start("entries"), start("indexes"), length("entries")
	DECQ(last)
	highest := broadcast(last, 4, YMM())
	done := loop(length("indexes"), 8, func(i reg.GPVirtual, _, done operand.LabelRef) {
		excess := YMM()
		VPMAXUD(element(indexes, i, 4), highest, excess)
		VPXOR(highest, excess, excess)
		VPTEST(excess, excess)
		JNE(done)
		from, to := GP64(), GP64()
		LEAQ(element(indexes, i, 4), from)
		LEAQ(element(dst, i, 8), to)
		for lane := range 8 {
			x := GP64()
			MOVL(at(from, 4*lane), x.As32())
			MOVQ(element(entries, x, 8), x)
			MOVQ(x, at(to, 8*lane))
		}
	})
	Store(done, ReturnIndex(0))
	leave()
}
