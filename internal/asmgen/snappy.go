package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The places of the arrays in a snappyTables.
const (
	tagLengths = 1024 * iota
	tagMasks
	tagOffsets
	tagQuickFrom
	patterns
)

// unsnappy treats short literals and copies alike, as one move of 32 bytes from a
// chosen address. Nothing then depends on guessing which comes next.
func unsnappy() {
	kernel("unsnappyAVX2", "func(dst, src []byte, d, s int, tables *uint32) (newD, newS int)")
	c, tables := newSnappyCursor(), param("tables")
	base, out, in := c.base, c.out, c.in
	tag, offset, from := GP64(), GP64(), GP64()
	byTag := func(table int) operand.Mem { return element(tables, tag, 4).Offset(table) }
	top, moved, long, done := newLabel("element"), newLabel("moved"), newLabel("long"), newLabel("done")
	MOVBQZX(at(in, 0), tag)

	Label(string(top))
	MOVL(at(in, 1), offset.As32())
	ANDL(byTag(tagMasks), offset.As32())
	ADDL(byTag(tagOffsets), offset.As32())
	MOVQ(out, from)
	SUBQ(offset, from)
	CMPQ(from, base)
	JLT(done)
	INCQ(in)
	TESTB(operand.U8(3), tag.As8())
	CMOVQEQ(in, from)
	CMPL(offset.As32(), byTag(tagQuickFrom))
	JCS(long)
	move(at(from, 0), at(out, 0), YMM())

	Label(string(moved))
	size, kind, afterLiteral := GP64(), GP64(), GP64()
	MOVL(byTag(tagLengths), size.As32())
	ADDQ(size, out)
	// Both tags that may come next are loaded, which keeps the choice off the path from one tag to the next.
	MOVL(tag.As32(), kind.As32())
	SHRL(operand.U8(2), tag.As32())
	MOVBLZX(element(in, tag, 1).Offset(1), afterLiteral.As32())
	ANDL(operand.U8(3), kind.As32())
	MOVBLZX(element(in, kind, 1), tag.As32())
	CMOVLEQ(afterLiteral.As32(), tag.As32())
	CMOVLEQ(size.As32(), kind.As32())
	ADDQ(kind, in)
	c.repeatOrReturn(top, done)

	Label(string(long))
	repeating, leftOver := newLabel("repeating"), newLabel("leftOver")
	CMPL(byTag(tagLengths), operand.U8(0))
	JEQ(leftOver)
	CMPQ(offset, operand.U8(16))
	JLS(repeating)
	apart := newLabel("apart")
	Label(string(apart))
	for i := range 4 {
		move(at(from, 16*i), at(out, 16*i), XMM())
	}
	JMP(moved)

	Label(string(repeating))
	TESTB(operand.U8(3), tag.As8())
	JEQ(apart)
	SHLQ(operand.U8(6), offset)
	JEQ(leftOver)
	pattern := YMM()
	VBROADCASTI128(at(from, 0), pattern)
	for i := range 2 {
		v := YMM()
		VPSHUFB(element(tables, offset, 1).Offset(patterns+32*i), pattern, v)
		VMOVDQU(v, at(out, 32*i))
	}
	JMP(moved)

	Label(string(leftOver))
	DECQ(in)
	JMP(done)
}

func move(from, to operand.Mem, through reg.VecVirtual) {
	VMOVUPS(from, through)
	VMOVUPS(through, to)
}

// windowElements is the most elements that are taken from 64 bytes of input. Columns average 26.
const windowElements = 28

// unsnappyWindows finds the elements in 64 bytes of input all at once, where
// unsnappy waits for each tag to find the next. It then makes a move for each.
func unsnappyWindows() {
	kernel("unsnappyAVX512", "func(dst, src []byte, d, s int, ascending *byte) (newD, newS int)")
	c := newSnappyCursor()
	scratch := GP64()
	LEAQ(AllocLocal(256).Offset(63), scratch)
	ANDQ(operand.I8(-64), scratch)
	w := newWindow(param("ascending"))
	top, done := newLabel("window"), newLabel("done")

	Label(string(top))
	input, used := ZMM(), GP64()
	VMOVDQU64(at(c.in, 0), input)
	starts := w.findStarts(input)
	end := ZMM()
	VPERMW(starts, w.words(windowElements), end)
	VMOVD(end.AsX(), used.As32())
	ANDL(operand.U8(63), used.As32())
	JEQ(done)

	sizes, offsets, copies := w.decode(input, starts, end, done)
	places := w.sumsBefore(sizes)
	w.checkReach(c, places, offsets, copies, done)
	VMOVDQU64(places, at(scratch, 128))
	w.storeSources(c, scratch, starts, places, offsets, copies)

	moves := func(register func() reg.VecVirtual) {
		for i := range windowElements {
			from, to := GP64(), GP64()
			MOVLQSX(at(scratch, 4*i), from)
			MOVWQZX(at(scratch, 128+2*i), to)
			move(element(c.out, from, 1), element(c.out, to, 1), register())
		}
	}
	long, moved, over := newLabel("long"), newLabel("moved"), K()
	VPCMPUW(operand.U8(above), w.words(16), sizes, over)
	KORTESTD(over, over)
	JNE(long)
	moves(XMM)
	JMP(moved)
	Label(string(long))
	moves(YMM)
	Label(string(moved))
	made := GP64()
	MOVWQZX(at(scratch, 128+2*windowElements), made)
	ADDQ(made, c.out)
	ADDQ(used, c.in)
	c.repeatOrReturn(top, done)
}

// The predicates of VPCMP.
const (
	equal = 0
	below = 1
	above = 6
)

// window holds the constants of unsnappyWindows, all made before its loop. Elements have a word each.
type window struct {
	ascending reg.VecVirtual
	constants map[int]reg.VecVirtual
	// hasBit has all ones for the elements whose number has each bit set.
	hasBit [5]reg.VecVirtual
}

func newWindow(ascending reg.Register) *window {
	w := &window{ascending: ZMM(), constants: map[int]reg.VecVirtual{}}
	VMOVDQU64(at(ascending, 0), w.ascending)
	for _, x := range []int{1, 3, 7, 16, 32, windowElements, 0xFF, 0x0101, 0x0201, 0x0303, 0x3F3F} {
		w.constants[x] = ZMM()
		VPBROADCASTW(constant(uint64(x)).As32(), w.constants[x])
	}
	numbers := ZMM()
	VPMOVZXBW(at(ascending, 0), numbers)
	for bit := range w.hasBit {
		w.hasBit[bit] = ZMM()
		VPSLLW(operand.U8(15-bit), numbers, w.hasBit[bit])
		VPSRAW(operand.U8(15), w.hasBit[bit], w.hasBit[bit])
	}
	return w
}

func (w *window) words(x int) reg.VecVirtual { return w.constants[x] }

// findStarts returns where element 0, 1, 2... starts, in both bytes of its word.
// Those past the last that ends within the window all have the same start.
func (w *window) findStarts(input reg.VecVirtual) reg.VecVirtual {
	// Take every byte for a tag, and find the tag after it.
	next, size, literal, inside := ZMM(), ZMM(), K(), K()
	VPTESTNMB(w.words(0x0303), input, literal)
	VPANDD(w.words(0x0303), input, next)
	VPSRLW(operand.U8(2), input, size)
	VPANDD(w.words(0x3F3F), size, size)
	VPADDB(w.words(0x0101), size, literal, next)
	VPADDB(w.ascending, next, next)
	VPCMPUB(operand.U8(below), w.words(0x3F3F), next, inside)
	VPADDB(w.words(0x0101), next, next)
	VPBLENDMB(next, w.ascending, inside, next)
	// Element n is n steps from the first, and squaring next doubles its stride.
	starts := ZMM()
	VPXORD(starts, starts, starts)
	for bit, has := range w.hasBit {
		stepped := ZMM()
		VPERMB(next, starts, stepped)
		const chooseSecond = 0xD8
		VPTERNLOGD(operand.U8(chooseSecond), has, stepped, starts)
		if bit < len(w.hasBit)-1 {
			VPERMB(next, next, next)
		}
	}
	return starts
}

// decode gives sizes of 0 past the end. It leaves if an element needs more than one move.
func (w *window) decode(input, starts, end reg.VecVirtual, stop operand.LabelRef) (sizes, offsets reg.VecVirtual, copies reg.OpmaskVirtual) {
	tags, kinds, high, live, short := ZMM(), ZMM(), ZMM(), K(), K()
	sizes, offsets, copies = ZMM(), ZMM(), K()
	VPCMPUW(operand.U8(below), end, starts, live)
	VPERMB(input, starts, tags)
	VPANDD(w.words(0xFF), tags, tags)
	VPADDW(w.words(0x0201), starts, offsets)
	VPERMB(input, offsets, offsets)
	VPANDD(w.words(3), tags, kinds)
	VPTESTMW(kinds, kinds, live, copies)
	VPCMPUW(operand.U8(equal), w.words(1), kinds, short)

	VPSRLW(operand.U8(2), tags, sizes)
	VPANDD(w.words(7), sizes, high)
	VPADDW(w.words(3), high, short, sizes)
	VPADDW_Z(w.words(1), sizes, live, sizes)
	VPSRLW(operand.U8(5), tags, high)
	VPSLLW(operand.U8(8), high, high)
	const addLowByte = 0xF8
	VPTERNLOGD(operand.U8(addLowByte), w.words(0xFF), offsets, high)
	VMOVDQU16(high, short, offsets)

	long, rare, overlapping := K(), K(), K()
	VPCMPUW(operand.U8(above), w.words(32), sizes, long)
	VPCMPUW(operand.U8(equal), w.words(3), kinds, live, rare)
	VPCMPUW(operand.U8(below), sizes, offsets, copies, overlapping)
	KORD(long, rare, long)
	KORTESTD(long, overlapping)
	JNE(stop)
	return sizes, offsets, copies
}

// sumsBefore returns for each word the sum of those before it.
func (w *window) sumsBefore(sizes reg.VecVirtual) reg.VecVirtual {
	sums, shifted, zero := ZMM(), ZMM(), ZMM()
	VPXORD(zero, zero, zero)
	// First within each group of four words, then across the groups.
	VPSLLQ(operand.U8(16), sizes, shifted)
	VPADDW(sizes, shifted, sums)
	VPSLLQ(operand.U8(32), sums, shifted)
	VPADDW(sums, shifted, sums)
	totals := ZMM()
	VPSHUFHW(operand.U8(0xFF), sums, totals)
	VPSHUFLW(operand.U8(0xFF), totals, totals)
	VPSUBW(totals, sums, sums)
	for _, groups := range []int{1, 2, 4} {
		VALIGNQ(operand.U8(8-groups), zero, totals, shifted)
		VPADDW(shifted, totals, totals)
	}
	VPSUBW(sizes, sums, sums)
	VPADDW(totals, sums, sums)
	return sums
}

// checkReach leaves if a copy reaches back before the start of the output.
func (w *window) checkReach(c snappyCursor, places, offsets reg.VecVirtual, copies reg.OpmaskVirtual, stop operand.LabelRef) {
	made, safe := GP64(), newLabel("safe")
	MOVQ(c.out, made)
	SUBQ(c.base, made)
	CMPQ(made, operand.U32(0xFFFF))
	JHI(safe)
	reach, beyond := ZMM(), K()
	VPBROADCASTW(made.As32(), reach)
	VPADDUSW(places, reach, reach)
	VPCMPUW(operand.U8(above), reach, offsets, copies, beyond)
	KORTESTD(beyond, beyond)
	JNE(stop)
	Label(string(safe))
}

// storeSources stores where each move comes from, as 32 bits from the output's address.
func (w *window) storeSources(c snappyCursor, scratch reg.Register, starts, places, offsets reg.VecVirtual, copies reg.OpmaskVirtual) {
	distance, forward := GP64(), ZMM()
	LEAQ(at(c.in, 1), distance)
	SUBQ(c.out, distance)
	toInput := ZMM()
	VPBROADCASTD(distance.As32(), toInput)
	VPANDD(w.words(0xFF), starts, forward)
	VMOVDQU16(places, copies, forward)
	for half := range 2 {
		ahead, back, sources := ZMM(), ZMM(), ZMM()
		if half == 1 {
			VEXTRACTI64X4(operand.U8(1), forward, forward.AsY())
			VEXTRACTI64X4(operand.U8(1), offsets, offsets.AsY())
			KSHIFTRD(operand.U8(16), copies, copies)
		}
		VPMOVZXWD(forward.AsY(), ahead)
		VPMOVZXWD(offsets.AsY(), back)
		VPADDD(toInput, ahead, sources)
		VPSUBD(back, ahead, copies, sources)
		VMOVDQU64(sources, at(scratch, 64*half))
	}
}

// snappyCursor is a kernel's place in its input and output, and where it must stop.
type snappyCursor struct{ base, out, in, lastOut, lastIn reg.GPVirtual }

func newSnappyCursor() snappyCursor {
	c := snappyCursor{start("dst"), param("d"), start("src"), length("dst"), length("src")}
	ADDQ(c.base, c.out)
	ADDQ(c.base, c.lastOut)
	ADDQ(c.in, c.lastIn)
	ADDQ(param("s"), c.in)
	return c
}

func (c snappyCursor) repeatOrReturn(top, done operand.LabelRef) {
	CMPQ(c.out, c.lastOut)
	JCC(done)
	CMPQ(c.in, c.lastIn)
	JCS(top)
	Label(string(done))
	SUBQ(c.base, c.out)
	SUBQ(start("src"), c.in)
	Store(c.out, Return("newD"))
	Store(c.in, Return("newS"))
	leave()
}
