package codec

import "slices"

// lzoEnd is the distance of the copy that ends a block.
const lzoEnd = 16384

// LZO reads an LZO1X block, as Linux's Documentation/staging/lzo.rst describes it.
// Each instruction copies earlier output, and then some literal bytes.
func LZO(dst, src []byte, limit int) ([]byte, error) {
	in, start := lzoInput{rest: src}, len(dst)
	length, distance, literals := 0, 0, 0
	if len(src) > 0 && src[0] > 17 {
		literals = in.next() - 17
	}
	for {
		switch {
		case in.short || literals > len(in.rest) || distance > len(dst)-start:
			return nil, ErrDamaged
		case length+literals > limit-(len(dst)-start):
			return nil, ErrTooLarge
		}
		dst = slices.Grow(dst, length+literals)
		for from, end := len(dst)-distance, len(dst)+length; len(dst) < end; {
			dst = append(dst, dst[from:min(len(dst), from+end-len(dst))]...)
		}
		dst, in.rest = append(dst, in.rest[:literals]...), in.rest[literals:]
		var last bool
		if length, distance, literals, last = in.instruction(literals); last && !in.short {
			if len(in.rest) > 0 {
				return nil, ErrDamaged
			}
			return dst, nil
		}
	}
}

type lzoInput struct {
	rest  []byte
	short bool
}

func (in *lzoInput) next() int {
	if len(in.rest) == 0 {
		in.short = true
		return 1
	}
	b := in.rest[0]
	in.rest = in.rest[1:]
	return int(b)
}

// count returns the low bits of an opcode, or the longer number that follows if they are 0.
func (in *lzoInput) count(opcode, mask int) int {
	if opcode&mask != 0 {
		return opcode & mask
	}
	for n := mask; ; n += 255 {
		if b := in.next(); b != 0 {
			return n + b
		}
	}
}

// instruction decodes the next one. Its meaning depends on how many literals came before it.
func (in *lzoInput) instruction(before int) (length, distance, literals int, last bool) {
	switch op := in.next(); {
	case op >= 64:
		return op>>5 + 1, in.next()<<3 + op>>2&7 + 1, op & 3, false
	case op >= 32:
		length = in.count(op, 31) + 2
		word := in.next() | in.next()<<8
		return length, word>>2 + 1, word & 3, false
	case op >= 16:
		length = in.count(op, 7) + 2
		word := in.next() | in.next()<<8
		distance = lzoEnd + op&8<<11 + word>>2
		return length, distance, word & 3, distance == lzoEnd
	case before == 0:
		return 0, 0, in.count(op, 15) + 3, false
	case before < 4:
		return 2, in.next()<<2 + op>>2 + 1, op & 3, false
	default:
		return 3, in.next()<<2 + op>>2 + 2049, op & 3, false
	}
}
