package wide

import "github.com/sqlc-gen/sqlc-gen/runtime/vec"

// FromBigEndian reads a two's complement number of any length, and reports whether it fits.
func FromBigEndian(b []byte) (x vec.Int128, fits bool) {
	if len(b) == 0 {
		return x, true
	}
	x, fits = vec.Widen(int64(int8(b[0]))), true
	for _, c := range b[1:] {
		fits = fits && x.Hi<<8>>8 == x.Hi
		x = vec.Int128{Hi: x.Hi<<8 | int64(x.Lo>>56), Lo: x.Lo<<8 | uint64(c)}
	}
	return x, fits
}
