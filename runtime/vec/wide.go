package vec

import "math/bits"

// Int128 is a signed 128-bit integer.
type Int128 struct {
	Lo uint64
	Hi int64
}

// Widen returns x as an Int128.
func Widen(x int64) Int128 { return Int128{Lo: uint64(x), Hi: x >> 63} }

// Narrow returns a as an int64, and whether it fits.
func (a Int128) Narrow() (int64, bool) { return int64(a.Lo), a.Hi == int64(a.Lo)>>63 }

// Add returns a + b, wrapping on overflow.
func (a Int128) Add(b Int128) Int128 {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	hi, _ := bits.Add64(uint64(a.Hi), uint64(b.Hi), carry)
	return Int128{lo, int64(hi)}
}

// Less reports whether a < b.
func (a Int128) Less(b Int128) bool { return a.Hi < b.Hi || a.Hi == b.Hi && a.Lo < b.Lo }

// Compare returns -1, 0 or 1 as a is below, at or above b.
func (a Int128) Compare(b Int128) int { return int(Bit(b.Less(a)) - Bit(a.Less(b))) }

// Product returns a * b, which always fits.
func Product(a, b int64) Int128 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return Int128{lo, int64(hi) - a>>63&b - b>>63&a}
}

// MicrosPerDay is the length of a day.
const MicrosPerDay = 24 * 60 * 60 * 1_000_000

// Period is an INTERVAL. Its parts are kept apart because months and days vary in length.
type Period struct {
	Micros       int64
	Months, Days int32
}

// Key returns the length by which intervals compare, with 30 days to a month.
func (p Period) Key() Int128 {
	return Product(int64(p.Months)*30+int64(p.Days), MicrosPerDay).Add(Widen(p.Micros))
}
