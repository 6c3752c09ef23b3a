package simd

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestMarkNextAndClearRange(t *testing.T) {
	defer func(was level) { available = was }(available)
	r := rand.New(rand.NewPCG(1, 2))
	draw := func(n, below int) string {
		b := make([]byte, n)
		for i := range b {
			b[i] = byte(r.IntN(below))
		}
		return string(b)
	}
	for best, round := available, 0; round < 600; round++ {
		available = level(round) % (best + 1)
		members, text, others := draw(r.IntN(20), 128), draw(r.IntN(400), 256), r.IntN(2) == 0
		set := BytesOf(members)
		if others {
			set = set.Others()
		}
		m, from := set.Mark(nil, text), r.IntN(len(text)+1)
		to := from + r.IntN(len(text)-from+1)
		m.ClearRange(from, to)
		for i, next := len(text)-1, len(text); i >= 0; i-- {
			if strings.IndexByte(members, text[i]) >= 0 != others && (i < from || i >= to) {
				next = i
			}
			if got := min(m.Next(i), len(text)); got != next {
				t.Fatalf("level %d, %q in %q: the next from %d is %d, want %d", available, members, text, i, got, next)
			}
		}
	}
}
