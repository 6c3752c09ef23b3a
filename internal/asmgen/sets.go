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
	kernel("likelyAVX512", "func(mask []uint64, src []byte, width int, base int64, filter []uint64, multiplier uint64, shift uint)")
	filter, one := start("filter"), broadcast(constant(1), 8, ZMM())
	base, multiplier, shift := broadcast(param("base"), 8, ZMM()), broadcast(param("multiplier"), 8, ZMM()), broadcast(param("shift"), 8, ZMM())
	eachWidth(func(width int) {
		keepKernel(width, 8, func(values, old operand.Mem, bits reg.GPVirtual) {
			hash, x, words, all, lanes := loadQuads(values, width, ZMM()), ZMM(), zeroed(ZMM()), ZMM(), K()
			VPADDQ(base, hash, hash)
			VPSRLQ(operand.U8(32), hash, x)
			VPXORQ(x, hash, hash)
			VPMULLQ(multiplier, hash, hash)
			VPSRLVQ(shift, hash, x)
			KMOVB(old, lanes)
			VPGATHERQQ(element(filter, x, 8), lanes, words)
			VMOVDQA64(one, all)
			for _, from := range []operand.U8{16, 22, 28, 34} {
				VPSRLQ(from, hash, x)
				VPRORVQ(x, words, x)
				VPANDQ(x, all, all)
			}
			VPTESTMQ(all, all, lanes)
			KMOVB(lanes, bits.As32())
		})
	})
}
