package fn

import (
	"math"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// On amd64, math.Log misreads subnormal numbers and math.Exp overflows a little
// early, as do the functions built on them. Those here scale such arguments first.
const (
	leastNormal   = 0x1p-1022
	largeExponent = 709
)

func isSubnormal(x float64) bool { return x != 0 && math.Abs(x) < leastNormal }

// Ln returns the natural logarithm.
func Ln(x float64) float64 {
	if isSubnormal(x) {
		return math.Log(x*0x1p52) - 52*math.Ln2
	}
	return math.Log(x)
}

// Pow raises x to the power y.
func Pow(x, y float64) float64 {
	if isSubnormal(x) && math.Abs(y) < 2 {
		return math.Pow(x*0x1p52, y) * math.Exp2(-52*y)
	}
	return math.Pow(x, y)
}

// Exp raises e to the power x.
func Exp(x float64) float64 {
	if x > largeExponent {
		return math.Exp(x-1) * math.E
	}
	return math.Exp(x)
}

// Cosh returns the hyperbolic cosine.
func Cosh(x float64) float64 {
	if math.Abs(x) > largeExponent {
		return Exp(math.Abs(x)-1) * (math.E / 2)
	}
	return math.Cosh(x)
}

// Sinh returns the hyperbolic sine.
func Sinh(x float64) float64 {
	if math.Abs(x) > largeExponent {
		return math.Copysign(Cosh(x), x)
	}
	return math.Sinh(x)
}

// Log10 returns the logarithm to base 10, exactly at powers of ten.
func Log10(x float64) float64 {
	log := Ln(x) * (1 / math.Ln10)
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
	if isSubnormal(x) {
		return -Ln(math.Abs(x))
	}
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
