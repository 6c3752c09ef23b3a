package fn

import "math"

// AddDouble returns a + b.
func AddDouble(a, b float64) float64 { return a + b }

// SubtractDouble returns a - b.
func SubtractDouble(a, b float64) float64 { return a - b }

// MultiplyDouble returns a * b. The conversion keeps the compiler from fusing it with an addition.
func MultiplyDouble(a, b float64) float64 { return float64(a * b) }

// DivideDouble returns a / b, which is infinite or NaN if b is 0.
func DivideDouble(a, b float64) float64 { return a / b }

// QuotientDouble returns a / b, and whether b is other than 0.
func QuotientDouble(a, b float64) (float64, bool) { return a / b, b != 0 }

// RemainderDouble returns what is left of a by whole multiples of b, with a's sign.
func RemainderDouble(a, b float64) float64 { return math.Mod(a, b) }

// NegateDouble returns -x.
func NegateDouble(x float64) float64 { return -x }
