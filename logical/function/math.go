package function

import (
	"math"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
)

func init() {
	unary := func(f func(float64) float64) overload { return takes(double).gives(double, total1(f)) }
	binary := func(f func(a, b float64) float64) overload { return takes(double, double).gives(double, total2(f)) }
	scaled := func(by float64) overload {
		return takes(double).gives(double, total2(fn.MultiplyDouble), doubleConst(by))
	}
	test := func(f func(float64) bool) overload { return takes(double).gives(boolean, total1(f)) }
	finiteDate := takes(date).gives(boolean, total1(civil.IsFiniteDate))
	finiteTimestamp := takes(anyTimestamp).gives(boolean, total1(civil.IsFiniteTimestamp))
	register("Numbers",
		row("sign signum", "-1, 0 or 1.", "sign(-2.5)", "-1", takes(bigint).gives(tinyint, total1(fn.Sign)), takes(double).gives(tinyint, total1(fn.SignDouble))),
		row("sqrt", "Square root.", "sqrt(2.25)", "1.5", unary(math.Sqrt)),
		row("cbrt", "Cube root.", "cbrt(27)", "3.0", unary(math.Cbrt)),
		row("pow power ** ^", "Raises to a power.", "2 ** 10", "1024.0", binary(fn.Pow)),
		row("exp", "Raises e to a power.", "exp(0)", "1.0", unary(fn.Exp)),
		row("ln", "Natural logarithm.", "ln(1)", "0.0", unary(fn.Ln)),
		row("log", "Logarithm to base 10, or to a base given first.", "log(2, 64)", "6.0", unary(fn.Log10), binary(fn.Log)),
		row("log10", "Logarithm to base 10.", "log10(1000)", "3.0", unary(fn.Log10)),
		row("log2", "Logarithm to base 2.", "log2(8)", "3.0", unary(math.Log2)),
		row("pi", "The number π.", "round(pi(), 4)", "3.1416", takes().builds(func(call) (*logical.Expr, error) { return doubleConst(math.Pi), nil })),
		row("degrees", "Converts radians to degrees.", "degrees(pi())", "180.0", scaled(180/math.Pi)),
		row("radians", "Converts degrees to radians.", "radians(180) = pi()", "true", scaled(math.Pi/180)),
		row("sin", "Sine.", "round(sin(1), 3)", "0.841", unary(math.Sin)),
		row("cos", "Cosine.", "round(cos(1), 3)", "0.54", unary(math.Cos)),
		row("tan", "Tangent.", "round(tan(1), 3)", "1.557", unary(math.Tan)),
		row("cot", "Cotangent.", "round(cot(1), 3)", "0.642", unary(fn.Cot)),
		row("asin", "Inverse sine.", "round(asin(1), 3)", "1.571", unary(math.Asin)),
		row("acos", "Inverse cosine.", "round(acos(-1), 3)", "3.142", unary(math.Acos)),
		row("atan", "Inverse tangent.", "round(atan(1), 3)", "0.785", unary(math.Atan)),
		row("atan2", "The angle of a point, given y and then x.", "round(atan2(1, -1), 3)", "2.356", binary(math.Atan2)),
		row("sinh", "Hyperbolic sine.", "round(sinh(1), 3)", "1.175", unary(fn.Sinh)),
		row("cosh", "Hyperbolic cosine.", "round(cosh(1), 3)", "1.543", unary(fn.Cosh)),
		row("tanh", "Hyperbolic tangent.", "round(tanh(1), 3)", "0.762", unary(math.Tanh)),
		row("asinh", "Inverse hyperbolic sine.", "round(asinh(1), 3)", "0.881", unary(math.Asinh)),
		row("acosh", "Inverse hyperbolic cosine.", "round(acosh(2), 3)", "1.317", unary(math.Acosh)),
		row("atanh", "Inverse hyperbolic tangent.", "round(atanh(0.5), 3)", "0.549", unary(math.Atanh)),
		row("gamma", "The gamma function.", "gamma(5)", "24.0", unary(math.Gamma)),
		row("lgamma", "Logarithm of the gamma function.", "round(lgamma(5), 3)", "3.178", unary(fn.LogGamma)),
		row("factorial", "Product of the integers up to n.", "factorial(5)", "120",
			takes(bigint).gives(hugeint, checked1(fn.Factorial, "factorial takes a number from 0 to 33"))),
		row("gcd greatest_common_divisor", "Greatest common divisor.", "gcd(12, 18)", "6", takes(bigint, bigint).gives(bigint, checked2(fn.GCD, outOfRange(bigint.typ)))),
		row("lcm least_common_multiple", "Least common multiple.", "lcm(4, 6)", "12", takes(bigint, bigint).gives(bigint, checked2(fn.LCM, outOfRange(bigint.typ)))),
		row("even", "Rounds away from zero to an even number.", "even(2.5)", "4.0", unary(fn.Even)),
		row("fdiv", "Divides and rounds down.", "fdiv(-7, 2)", "-4.0", binary(fn.FloorQuotient)),
		row("fmod", "Remainder, with the sign of the divisor.", "fmod(-7, 2)", "1.0", binary(fn.FloorRemainder)),
		row("nextafter", "The next double from one toward another.", "nextafter(1, 2)", "1.0000000000000002", binary(math.Nextafter)),
		row("signbit", "Whether the sign is negative, even of zero.", "signbit(-1)", "true", test(math.Signbit)),
		row("isnan", "Whether a number is NaN.", "isnan(0 / 0)", "true", test(math.IsNaN)),
		row("isfinite", "Whether a number, date or timestamp is finite.", "isfinite(1 / 0)", "false", test(fn.IsFinite), finiteDate, finiteTimestamp),
		row("isinf", "Whether a number, date or timestamp is infinite.", "isinf(DATE 'infinity')", "true", test(fn.IsInfinite), infinite(finiteDate), infinite(finiteTimestamp)),
	)
}

// infinite turns an overload of isfinite into one of isinf.
func infinite(finite overload) overload {
	return finite.builds(func(c call) (*logical.Expr, error) {
		c.name = "isfinite"
		e, err := finite.build(c)
		return logical.Not(e), err
	})
}
