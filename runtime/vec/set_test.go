package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSetHasJustItsIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		base, shift := int64(r.Uint64())>>r.IntN(64), r.IntN(64)
		draw := func() int64 { return base + int64(r.Uint64())>>shift }
		values := make([]Value, r.IntN(40))
		probes := []int64{math.MinInt64, -1, 0, math.MaxInt64}
		for i := range values {
			x := draw()
			values[i], probes = IntValue(x), append(probes, x, x-1, x+1, x+64, draw())
		}
		set := NewSet(IntKind, values...)
		for _, x := range probes {
			if got := set.HasInt(x); got != slices.Contains(values, IntValue(x)) {
				t.Fatalf("whether %v has %d is %t", values, x, got)
			}
		}
	}
}
