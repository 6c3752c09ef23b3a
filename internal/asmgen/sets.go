package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const inSignature = "func(mask []uint64, src []byte, width int, first, span uint64, members []uint64, firstBit uint64)"

// loadDoubles zero-extends values of up to 4 bytes to fill the 4-byte lanes of v.
func loadDoubles(from operand.Mem, width int, v reg.VecVirtual) reg.VecVirtual {
	byWidth(width, VPMOVZXBD, VPMOVZXWD, VMOVUPS, nil)(from, v)
	return v
}

func zeroed(v reg.VecVirtual) reg.VecVirtual {
	if v.Size() == 64 {
		VPXORQ(v, v, v)
	} else {
		VPXOR(v, v, v)
	}
	return v
}

func inAVX2() {
	kernel("inAVX2", inSignature)
	members := start("members")
	eachWidth(func(width int) {
		lane := max(width, 4)
		window, firstBit := windowAVX2(lane), broadcast(param("firstBit"), lane, YMM())
		topBit := broadcast(constant(uint64(8*lane-1)), lane, YMM())
		keepKernel(width, 32/lane, func(values, _ operand.Mem, bits reg.GPVirtual) {
			bit, index, words := loadDoubles(values, min(width, 4), YMM()), YMM(), zeroed(YMM())
			inside := window(bit)
			byWidth(lane, nil, nil, VPADDD, VPADDQ)(firstBit, bit, bit)
			byWidth(lane, nil, nil, VPSRLD, VPSRLQ)(operand.U8(4+lane/4), bit, index)
			byWidth(lane, nil, nil, VPGATHERDD, VPGATHERQQ)(inside, element(members, index, lane), words)
			// Shift each row's bit to the top of its lane.
			VPANDN(topBit, bit, bit)
			byWidth(lane, nil, nil, VPSLLVD, VPSLLVQ)(bit, words, words)
			byWidth(lane, nil, nil, VMOVMSKPS, VMOVMSKPD)(words, bits.As32())
		})
	})
}

// inAVX512 keeps a set of up to 1024 bits in two registers, and gathers from a larger one,
// except where sixteen values lie just above the first of them, as in an ordered column.
func inAVX512() {
	const atMost, registerWords = operand.U8(2), 16
	kernel("inAVX512", inSignature)
	members, count := start("members"), length("members")
	firstBit, one := broadcast(param("firstBit"), 4, ZMM()), broadcast(constant(1), 4, ZMM())
	test := func(lookUp func(index reg.VecVirtual, inside reg.OpmaskVirtual) reg.VecVirtual) {
		eachWidth(func(width int) {
			lane := max(width, 4)
			first, span := broadcast(param("first"), lane, ZMM()), broadcast(param("span"), lane, ZMM())
			window := func(values operand.Mem) (reg.VecVirtual, reg.OpmaskVirtual) {
				v, inside := loadDoubles(values, min(width, 4), ZMM()), K()
				byWidth(lane, nil, nil, VPSUBD, VPSUBQ)(first, v, v)
				byWidth(lane, nil, nil, VPCMPUD, VPCMPUQ)(atMost, span, v, inside)
				return v, inside
			}
			keepKernel(width, 16, func(values, _ operand.Mem, bits reg.GPVirtual) {
				bit, inside := window(values)
				if width == 8 {
					more, moreInside := window(values.Offset(64))
					VPMOVQD(bit, bit.AsY())
					VPMOVQD(more, more.AsY())
					VINSERTI64X4(operand.U8(1), more.AsY(), bit, bit)
					KUNPCKBW(inside, moreInside, inside)
				}
				index, found := ZMM(), K()
				VPADDD(firstBit, bit, bit)
				VPSRLD(operand.U8(5), bit, index)
				words := lookUp(index, inside)
				VPRORVD(bit, words, words)
				VPTESTMD(one, words, found)
				KMOVW(found, bits.As32())
			})
		})
	}

	large := newLabel("large")
	CMPQ(count, operand.U8(registerWords))
	JA(large)
	low, high, present, bits := ZMM(), ZMM(), K(), constant(0)
	BTSQ(count, bits)
	DECQ(bits)
	KMOVW(bits.As32(), present)
	VMOVDQU64_Z(at(members, 0), present, low)
	KSHIFTRW(operand.U8(8), present, present)
	VMOVDQU64_Z(at(members, 64), present, high)
	test(func(index reg.VecVirtual, inside reg.OpmaskVirtual) reg.VecVirtual {
		VPERMI2D_Z(high, low, inside, index)
		return index
	})

	Label(string(large))
	lastWindow, far := GP64(), broadcast(constant(1<<32-16), 4, ZMM())
	LEAQ(element(count, count, 1).Offset(-16), lastWindow)
	test(func(index reg.VecVirtual, inside reg.OpmaskVirtual) reg.VecVirtual {
		words, window, outside := ZMM(), GP64(), K()
		scattered, found := newLabel("scattered"), newLabel("found")
		VMOVD(index.AsX(), window.As32())
		VPBROADCASTD(index.AsX(), words)
		VPSUBD(words, index, words)
		VPTESTMD(far, words, outside)
		KORTESTW(outside, outside)
		JNE(scattered)
		CMPQ(window, lastWindow)
		JA(scattered)
		VPERMD_Z(element(members, window, 4), words, inside, words)
		JMP(found)
		Label(string(scattered))
		VPGATHERDD(element(members, index, 4), inside, zeroed(words))
		Label(string(found))
		return words
	})
}

// likely tests a Bloom filter, with the hash and bits of its plain twin.
func likely() {
	kernel("likelyAVX2", "func(mask []uint64, src []byte, width int, base int64, filter []uint32, mixA, mixB, shift uint64)")
	filter, base, shift := start("filter"), broadcast(param("base"), 8, YMM()), broadcast(param("shift"), 4, YMM())
	mixA, mixB := broadcast(param("mixA"), 4, YMM()), broadcast(param("mixB"), 4, YMM())
	// Shifting a byte of the mask by these puts each row's bit at the top of its lane.
	toTop := YMM()
	VMOVQ(constant(0x18191a1b1c1d1e1f), toTop.AsX())
	VPMOVZXBD(toTop.AsX(), toTop)
	eachWidth(func(width int) {
		keepKernel(width, 8, func(values, old operand.Mem, bits reg.GPVirtual) {
			first, second := loadQuads(values, width, YMM()), loadQuads(values.Offset(4*width), width, YMM())
			hash, x, live, words, all := YMM(), YMM(), YMM(), zeroed(YMM()), YMM()
			VPADDQ(base, first, first)
			VPADDQ(base, second, second)
			VSHUFPS(operand.U8(0b10_00_10_00), second, first, hash)
			VSHUFPS(operand.U8(0b11_01_11_01), second, first, x)
			VPMULLD(mixB, x, x)
			VPADDD(x, hash, hash)
			VPERMQ(operand.U8(0b11_01_10_00), hash, hash) // the shuffles work within each half
			VPMULLD(mixA, hash, hash)
			VPSRLD(operand.U8(15), hash, x)
			VPXOR(x, hash, hash)
			VPMULLD(mixB, hash, hash)

			VPSRLVD(shift, hash, x)
			VPBROADCASTB(old, live)
			VPSLLVD(toTop, live, live)
			VPGATHERDD(live, element(filter, x, 4), words)
			VPMULLD(mixA, hash, hash)
			VPCMPEQD(words, words, all)
			for range 4 {
				VPSRLD(operand.U8(27), hash, x)
				VPSLLD(operand.U8(5), hash, hash)
				VPSLLVD(x, words, x)
				VPAND(x, all, all)
			}
			VMOVMSKPS(all, bits.As32())
		})
	})
}
