package orc

import (
	"encoding/binary"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// maxWideVarintBytes hold 128 bits.
const maxWideVarintBytes = 19

// decimals decodes values that each have a scale of their own, and brings them to that of the type.
func (s *stripe) decimals(n *node) decoder {
	data, scaleRuns := s.stream(n, dataStream), s.signed(n, secondaryStream)
	scale, limit := int64(n.typ.Scale), wide.Pow10(int(n.typ.Precision))
	var buffer []int64
	return func(rows int, out *vec.Vector) {
		scales := vec.Sized(&buffer, rows)
		scaleRuns.read(scales)
		out.Make(rows)
		data.fill(rows * maxWideVarintBytes)
		for i, stored := range scales {
			x, fits := data.wideVarint(), true
			if stored != scale {
				x, fits = rescale(x, scale-stored)
			}
			switch {
			case !fits || !wide.Below(x, limit):
				s.fail(errBadValue)
			case out.Kind == vec.IntKind:
				out.Ints[i] = int64(x.Lo)
			default:
				out.Wides[i] = x
			}
		}
	}
}

func rescale(x vec.Int128, digits int64) (_ vec.Int128, fits bool) {
	switch {
	case digits < -vec.MaxDecimalDigits || digits > vec.MaxDecimalDigits:
		return x, false
	case digits < 0:
		return wide.QuoRounded(x, wide.Pow10(int(-digits))), true
	}
	return wide.Mul(x, wide.Pow10(int(digits)))
}

// wideVarint reads a zigzag number from the bytes that have been filled.
func (s *stream) wideVarint() vec.Int128 {
	if x, n := binary.Varint(s.plain); n > 0 {
		s.plain = s.plain[n:]
		return vec.Widen(x)
	}
	var lo, hi uint64
	for i, b := range s.plain[:min(len(s.plain), maxWideVarintBytes)] {
		digit, shift := uint64(b&0x7f), uint(7*i)
		lo, hi = lo|digit<<shift, hi|digit>>(64-shift)|digit<<(shift-64)
		if b < 0x80 && digit>>(128-shift) == 0 {
			s.plain = s.plain[i+1:]
			sign := -(lo & 1)
			return vec.Int128{Lo: (lo>>1 | hi<<63) ^ sign, Hi: int64(hi>>1 ^ sign)}
		}
	}
	s.fail(errShort)
	return vec.Int128{}
}
