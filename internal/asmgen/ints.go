package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func widen() {
	kernel("widenAVX2", "func(dst []int64, src []byte, width int, base int64) int")
	dst, src, n, base := start("dst"), start("src"), length("dst"), broadcast(param("base"), 8, YMM())
	eachWidth(func(width int) {
		const step = 32
		Store(loop(n, step, func(i reg.GPVirtual, _, _ operand.LabelRef) {
			fetchAhead(element(src, i, width), step*width)
			for j := 0; j < step; j += 4 {
				v := loadQuads(element(src, i, width).Offset(j*width), width, YMM())
				VPADDQ(base, v, v)
				VMOVDQU(v, element(dst, i, 8).Offset(j*8))
			}
		}), ReturnIndex(0))
		leave()
	})
}

// gatherGroup is eight rows to gather, the first and last of which lie in a window of src.
type gatherGroup struct {
	width             int
	rows, window, dst operand.Mem
	// scattered is where to go if other rows turn out to lie elsewhere.
	scattered operand.LabelRef
}

// gather emits a kernel that takes eight rows at a time: together if they lie in a window, or else one by one.
// It stops short of a row that is out of range.
func gather(windowRows func(width int) int, together func(g gatherGroup)) {
	dst, src, rows, n, base := start("dst"), start("src"), start("rows"), length("rows"), param("base")
	count := param("count")
	eachWidth(func(width int) {
		Store(loop(n, 8, func(i reg.GPVirtual, next, done operand.LabelRef) {
			first, x := GP64(), GP64()
			g := gatherGroup{width, element(rows, i, 4), element(src, first, width), element(dst, i, 8), newLabel("scattered")}
			MOVL(g.rows, first.As32())
			MOVL(g.rows.Offset(7*4), x.As32())
			SUBQ(first, x)
			CMPQ(x, operand.U32(windowRows(width)))
			JAE(g.scattered)
			LEAQ(at(first, windowRows(width)), x)
			CMPQ(x, count)
			JA(g.scattered)
			fetchAhead(g.window, 64*(1+width/4))
			together(g)
			JMP(next)

			Label(string(g.scattered))
			for j := range 8 {
				MOVLQSX(g.rows.Offset(j*4), x)
				CMPQ(x, count)
				JAE(done)
				byWidth(width, MOVBQZX, MOVWQZX, MOVLQZX, MOVQ)(element(src, x, width), x)
				ADDQ(base, x)
				MOVQ(x, g.dst.Offset(j*8))
			}
		}), ReturnIndex(0))
		leave()
	})
}

const gatherSignature = "func(dst []int64, src []byte, count, width int, base int64, rows []int32) int"

// gatherAVX2 takes rows together if they are consecutive.
func gatherAVX2() {
	kernel("gatherAVX2", gatherSignature)
	base, steps := broadcast(param("base"), 8, YMM()), YMM()
	VMOVQ(constant(0x0706050403020100), steps.AsX())
	VPMOVZXBD(steps.AsX(), steps)
	gather(func(int) int { return 8 }, func(g gatherGroup) {
		expected := YMM()
		VPBROADCASTD(g.rows, expected)
		VPADDD(steps, expected, expected)
		VPXOR(g.rows, expected, expected)
		VPTEST(expected, expected)
		JNE(g.scattered)
		for j := 0; j < 8; j += 4 {
			v := loadQuads(g.window.Offset(j*g.width), g.width, YMM())
			VPADDQ(base, v, v)
			VMOVDQU(v, g.dst.Offset(j*8))
		}
	})
}

// gatherAVX512 takes rows together if one permutation of two registers reaches them all.
func gatherAVX512() {
	kernel("gatherAVX512", gatherSignature)
	base := broadcast(param("base"), 8, ZMM())
	windowRows := func(width int) int { return 128 / width }
	outside, lowLanes := map[int]reg.VecVirtual{}, map[int]reg.OpmaskVirtual{}
	for width, lanes := range lowLaneBits {
		if lanes != 0 {
			outside[width], lowLanes[width] = broadcast(constant(-uint64(windowRows(width))), 4, YMM()), K()
			KMOVQ(constant(lanes), lowLanes[width])
		}
	}
	gather(windowRows, func(g gatherGroup) {
		first, index, v := YMM(), ZMM(), ZMM()
		VPBROADCASTD(g.rows, first)
		VMOVDQU(g.rows, index.AsY())
		VPSUBD(first, index.AsY(), index.AsY())
		VPTEST(outside[g.width], index.AsY())
		JNE(g.scattered)
		VPMOVZXDQ(index.AsY(), index)
		VMOVDQU64(g.window, v)
		byWidth(g.width, VPERMT2B_Z, VPERMT2W_Z, VPERMT2D_Z, VPERMT2Q_Z)(g.window.Offset(64), index, lowLanes[g.width], v)
		VPADDQ(base, v, v)
		VMOVDQU64(v, g.dst)
	})
}

// lowLaneBits has, for each width, a bit for the lowest lane of every eight bytes.
var lowLaneBits = [...]uint64{1: 0x0101010101010101, 2: 0x11111111, 4: 0x5555, 8: 0xFF}

func minMax() {
	kernel("minMaxAVX2", "func(values []int64) (done int, lo, hi int64)")
	values := start("values")
	lower := func(x, lo reg.Register) { pick(x, lo, x, lo) }
	raise := func(x, hi reg.Register) { pick(hi, x, x, hi) }
	var lo, hi [4]reg.VecVirtual
	for j := range lo {
		lo[j], hi[j] = broadcast(constant(math.MaxInt64), 8, YMM()), broadcast(constant(1<<63), 8, YMM())
	}
	Store(loop(length("values"), 4*len(lo), func(i reg.GPVirtual, _, _ operand.LabelRef) {
		for j := range lo {
			x := loadQuads(element(values, i, 8).Offset(32*j), 8, YMM())
			lower(x, lo[j])
			raise(x, hi[j])
		}
	}), Return("done"))
	Store(reduce(lo[:], lower), Return("lo"))
	Store(reduce(hi[:], raise), Return("hi"))
	leave()
}

// sum adds up the values, and apart from that their high halves. Those are taken with
// the sign bit flipped, and so 1<<31 too large, since AVX2 has no signed shift.
func sum() {
	kernel("sumAVX2", "func(values []int64) (done int, wrapped, raisedHighs int64)")
	values, sign := start("values"), broadcast(constant(1<<63), 8, YMM())
	add := func(x, into reg.Register) { VPADDQ(x, into, into) }
	var wrapped, highs [2]reg.VecVirtual
	for j := range wrapped {
		wrapped[j], highs[j] = broadcast(constant(0), 8, YMM()), broadcast(constant(0), 8, YMM())
	}
	Store(loop(length("values"), 4*len(wrapped), func(i reg.GPVirtual, _, _ operand.LabelRef) {
		for j := range wrapped {
			x := loadQuads(element(values, i, 8).Offset(32*j), 8, YMM())
			add(x, wrapped[j])
			VPXOR(sign, x, x)
			VPSRLQ(operand.U8(32), x, x)
			add(x, highs[j])
		}
	}), Return("done"))
	Store(reduce(wrapped[:], add), Return("wrapped"))
	Store(reduce(highs[:], add), Return("raisedHighs"))
	leave()
}

// pick copies x to dst in the lanes where a < b.
func pick(a, b, x, dst reg.Register) {
	less := YMM()
	VPCMPGTQ(a, b, less)
	VBLENDVPD(less, x, dst, dst)
}

// reduce combines all the lanes of some registers.
func reduce(registers []reg.VecVirtual, combine func(x, into reg.Register)) reg.Register {
	v, swapped, result := registers[0], YMM(), GP64()
	for _, other := range registers[1:] {
		combine(other, v)
	}
	for _, order := range []operand.U8{0b01_00_11_10, 0b10_11_00_01} {
		VPERMQ(order, v, swapped)
		combine(swapped, v)
	}
	VMOVQ(v.AsX(), result)
	return result
}

func packKey() {
	kernel("packKeyAVX2", "func(dst []uint64, src []int64, base int64, shift uint, kept uint64) int")
	dst, src := start("dst"), start("src")
	base, shift, kept := broadcast(param("base"), 8, YMM()), broadcast(param("shift"), 8, YMM()), broadcast(param("kept"), 8, YMM())
	Store(loop(length("src"), 16, func(i reg.GPVirtual, _, _ operand.LabelRef) {
		for offset := 0; offset < 16*8; offset += 32 {
			x, old := loadQuads(element(src, i, 8).Offset(offset), 8, YMM()), YMM()
			VPSUBQ(base, x, x)
			VPSLLVQ(shift, x, x)
			VPAND(element(dst, i, 8).Offset(offset), kept, old)
			VPOR(old, x, x)
			VMOVDQU(x, element(dst, i, 8).Offset(offset))
		}
	}), ReturnIndex(0))
	leave()
}

// skip looks for a place where four of a needle's bytes match: the first, and those at a, b and last.
func skip() {
	kernel("skipAVX2", "func(text []byte, needle *byte, a, b, last int) (skipped int, candidate bool)")
	text, needle, n := start("text"), param("needle"), length("text")
	offsets := []reg.GPVirtual{constant(0), param("a"), param("b"), param("last")}
	SUBQ(offsets[3], n)
	wanted := make([]reg.VecVirtual, len(offsets))
	for j, offset := range offsets {
		wanted[j] = YMM()
		VPBROADCASTB(element(needle, offset, 1), wanted[j])
		ADDQ(text, offset)
	}
	found := constant(0)
	skipped := loop(n, 64, func(i reg.GPVirtual, _, done operand.LabelRef) {
		fetchAhead(element(offsets[0], i, 1), 64)
		collectBits(found, 32, func(row int, bits reg.GPVirtual) {
			all, match := YMM(), YMM()
			VPCMPEQB(element(offsets[0], i, 1).Offset(row), wanted[0], all)
			for j := 1; j < len(offsets); j++ {
				VPCMPEQB(element(offsets[j], i, 1).Offset(row), wanted[j], match)
				VPAND(match, all, all)
			}
			VPMOVMSKB(all, bits.As32())
		})
		JNE(done)
	})
	candidate, first := GP8(), constant(0)
	BSFQ(found, found)
	SETNE(candidate)
	CMOVQNE(found, first)
	ADDQ(first, skipped)
	Store(skipped, Return("skipped"))
	Store(candidate, Return("candidate"))
	leave()
}
