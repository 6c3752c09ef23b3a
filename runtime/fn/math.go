package fn

import (
	"math"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// Log10 is math.Log10, but exact at powers of ten.
func Log10(x float64) float64 {
	log := math.Log10(x)
	if whole := math.Round(log); math.Abs(log-whole) < 1e-9 && math.Pow10(int(whole)) == x {
		return whole
	}
	return log
}

// Log returns the logarithm of x to a base.
func Log(base, x float64) float64 { return Log10(x) / Log10(base) }

// Cot returns the cotangent.
func Cot(x float64) float64 { return 1 / math.Tan(x) }

// LogGamma returns the logarithm of the magnitude of the gamma function.
func LogGamma(x float64) float64 {
	log, _ := math.Lgamma(x)
	return log
}

// Even rounds away from zero to an even number.
func Even(x float64) float64 { return math.Copysign(2*math.Ceil(math.Ceil(math.Abs(x))/2), x) }

// SignDouble returns -1, 0 or 1, and 0 for NaN.
func SignDouble(x float64) int64 { return vec.Bit(x > 0) - vec.Bit(x < 0) }

// IsInfinite reports whether x is infinity of either sign.
func IsInfinite(x float64) bool { return math.IsInf(x, 0) }

// FloorQuotient returns a / b, rounded down.
func FloorQuotient(a, b float64) float64 { return math.Floor(a / b) }

// FloorRemainder returns what FloorQuotient leaves, which has b's sign.
func FloorRemainder(a, b float64) float64 { return a - float64(b*math.Floor(a/b)) }

// Factorial returns n!, and whether there is one that fits.
func Factorial(n int64) (vec.Int128, bool) {
	product, ok := vec.Widen(1), n >= 0
	for ; ok && n > 1; n-- {
		product, ok = wide.Mul(product, vec.Widen(n))
	}
	return product, ok
}

// GCD returns the greatest common divisor, and whether it fits.
func GCD(a, b int64) (int64, bool) {
	for b != 0 {
		a, b = b, a%b
	}
	return Abs(a, math.MaxInt64)
}

// LCM returns the least common multiple, and whether it fits.
func LCM(a, b int64) (int64, bool) {
	if a == 0 || b == 0 {
		return 0, true
	}
	divisor, _ := GCD(a, b)
	product, ok := MultiplyBigInt(a/divisor, b)
	product, fits := Abs(product, math.MaxInt64)
	return product, ok && fits
}
