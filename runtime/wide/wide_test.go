package wide

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func toBig(a vec.Int128) *big.Int {
	x := big.NewInt(a.Hi)
	return x.Lsh(x, 64).Add(x, new(big.Int).SetUint64(a.Lo))
}

// draw favours the neighbours of powers of two, where carries go wrong.
func draw(random *rand.Rand) vec.Int128 {
	n := new(big.Int).Lsh(big.NewInt(1), random.UintN(128))
	if random.IntN(2) == 0 {
		n.Mul(n, toBig(vec.Int128{Lo: random.Uint64(), Hi: random.Int64()})).Rsh(n, 127)
	}
	low := new(big.Int).And(n, new(big.Int).SetUint64(1<<64-1))
	x := vec.Int128{Lo: low.Uint64(), Hi: int64(n.Rsh(n, 64).Uint64())}
	return NegIf(x, random.IntN(2) == 0).Add(vec.Widen(random.Int64N(3) - 1))
}

func TestArithmeticAgreesWithBig(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lo, hi := Range(vec.HugeInt.Type())
	fits := func(x *big.Int) bool { return x.Cmp(toBig(lo)) >= 0 && x.Cmp(toBig(hi)) <= 0 }
	for range 100_000 {
		a, b := draw(random), draw(random)
		x, y := toBig(a), toBig(b)
		expect := func(op string, got vec.Int128, want *big.Int) {
			if fits(want) && toBig(got).Cmp(want) != 0 {
				t.Fatalf("%v %s %v = %v, want %v", x, op, y, toBig(got), want)
			}
		}
		product, ok := Mul(a, b)
		if want := new(big.Int).Mul(x, y); ok != fits(want) {
			t.Fatalf("%v * %v: fits = %v", x, y, ok)
		}
		expect("*", product, new(big.Int).Mul(x, y))
		expect("wrapping *", MulWrapping(a, b), new(big.Int).Mul(x, y))
		expect("-", Sub(a, b), new(big.Int).Sub(x, y))
		if y.Sign() != 0 {
			quotient, remainder := QuoRem(a, b)
			expect("/", quotient, new(big.Int).Quo(x, y))
			expect("%", remainder, new(big.Int).Rem(x, y))
		}
		if y.Sign() > 0 {
			rounded, _ := new(big.Int).SetString(new(big.Rat).SetFrac(x, y).FloatString(0), 10)
			expect("rounded /", QuoRounded(a, b), rounded)
		}
		nearest, _ := x.Float64()
		if Float(a) != nearest {
			t.Fatalf("Float(%v) = %v, want %v", x, Float(a), nearest)
		}
		if back, ok := FromFloat(nearest); ok {
			want, _ := big.NewFloat(nearest).Int(nil)
			expect("through a double, not", back, want)
		}
	}
}
