package fn

import (
	"math/bits"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// And returns a & b.
func And(a, b int64) int64 { return a & b }

// AndWide returns a & b.
func AndWide(a, b vec.Int128) vec.Int128 { return vec.Int128{Lo: a.Lo & b.Lo, Hi: a.Hi & b.Hi} }

// Or returns a | b.
func Or(a, b int64) int64 { return a | b }

// OrWide returns a | b.
func OrWide(a, b vec.Int128) vec.Int128 { return vec.Int128{Lo: a.Lo | b.Lo, Hi: a.Hi | b.Hi} }

// Xor returns a ^ b.
func Xor(a, b int64) int64 { return a ^ b }

// XorWide returns a ^ b.
func XorWide(a, b vec.Int128) vec.Int128 { return vec.Int128{Lo: a.Lo ^ b.Lo, Hi: a.Hi ^ b.Hi} }

// ShiftLeft returns x << n, and whether neither is negative and the result is at most hi.
func ShiftLeft(x, n, hi int64) (int64, bool) { return x << uint64(n), x|n >= 0 && x <= hi>>uint64(n) }

// ShiftRight returns x >> n, or 0 if n is not a position in a type of that width.
func ShiftRight(x, n, width int64) int64 {
	if uint64(n) >= uint64(width) {
		return 0
	}
	return x >> n
}

// ShiftLeftWide is ShiftLeft for 128 bits.
func ShiftLeftWide(x vec.Int128, n int64, hi vec.Int128) (vec.Int128, bool) {
	s := uint64(n) // Go gives 0 for a shift of 64 or more, which is what each negative difference becomes
	shifted := vec.Int128{Lo: x.Lo << s, Hi: x.Hi<<s | int64(x.Lo>>(64-s)|x.Lo<<(s-64))}
	return shifted, x.Hi|n >= 0 && !ShiftRightWide(hi, n, 128).Less(x)
}

// ShiftRightWide is ShiftRight for 128 bits.
func ShiftRightWide(x vec.Int128, n, width int64) vec.Int128 {
	switch {
	case uint64(n) >= uint64(width):
		return vec.Int128{}
	case n >= 64:
		return vec.Widen(x.Hi >> (n - 64))
	}
	return vec.Int128{Lo: x.Lo>>n | uint64(x.Hi)<<(64-n), Hi: x.Hi >> n}
}

// BitCount returns the number of bits that are set in a value of a type of that width.
func BitCount(x vec.Int128, width int64) int64 {
	count := int64(bits.OnesCount64(x.Lo) + bits.OnesCount64(uint64(x.Hi)))
	return count - (128-width)*vec.Bit(x.Hi < 0)
}
