package agg

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

type state[S, R any] interface {
	*S
	Merge(h *vec.Heap, other *S, from *vec.Heap)
	Result(h *vec.Heap) (R, bool)
}

// inParts adds the values to several states in heaps of their own, some of them empty, and merges those in order.
func inParts[S, R any, P state[S, R]](values []int64, add func(P, *vec.Heap, int64)) (R, bool) {
	var whole S
	var heap vec.Heap
	for _, part := range [][]int64{nil, values[:len(values)/3], nil, values[len(values)/3:]} {
		var s S
		var h vec.Heap
		for _, x := range part {
			add(&s, &h, x)
		}
		P(&whole).Merge(&heap, &s, &h)
	}
	return P(&whole).Result(&heap)
}

// inBatch passes text that is overwritten afterwards, as a batch's is.
func inBatch[P any](add func(P, *vec.Heap, string)) func(P, *vec.Heap, int64) {
	return func(s P, h *vec.Heap, x int64) {
		text := strconv.AppendInt(nil, x, 10)
		add(s, h, vec.AsString(text))
		clear(text)
	}
}

func expect[R comparable](t *testing.T, name string, want R) func(R, bool) {
	return func(got R, ok bool) {
		t.Helper()
		if !ok || got != want {
			t.Errorf("%s = %v, %v; want %v", name, got, ok, want)
		}
	}
}

func TestMergeKeepsResults(t *testing.T) {
	values := []int64{5, 3, 8, 3, 1, 8, 3, 9, 2}
	byParity := func(s *TextByInt, h *vec.Heap, x int64) { s.Add(h, strconv.FormatInt(x, 10), x%2) }
	sorted := func(s *SortedList, h *vec.Heap, x string) { s.Add(h, x, x) }
	expect(t, "min", int64(1))(inParts(values, (*MinInt).Add))
	expect(t, "max", int64(9))(inParts(values, (*MaxInt).Add))
	expect(t, "any_value", "5")(inParts(values, inBatch((*AnyText).Add)))
	expect(t, "last", "2")(inParts(values, inBatch((*LastText).Add)))
	expect(t, "min of text", "1")(inParts(values, inBatch((*MinText).Add)))
	expect(t, "max of text", "9")(inParts(values, inBatch((*MaxText).Add)))
	expect(t, "mode", "3")(inParts(values, inBatch((*Mode).Add)))
	expect(t, "list", "538318392")(inParts(values, inBatch((*List).Add)))
	expect(t, "sorted list", "123335889")(inParts(values, inBatch(sorted)))
	expect(t, "arg_min", "8")(inParts(values, byParity))
}

func TestSumsPast64Bits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 200 {
		var values []int64
		var want vec.Int128
		for range n {
			values = append(values, [...]int64{0, -1, math.MinInt64, math.MaxInt64, int64(random.Uint64())}[random.IntN(5)])
			want = want.Add(vec.Widen(values[len(values)-1]))
		}
		if got, ok := inParts(values, (*SumInt).Add); got != want || ok != (n > 0) {
			t.Fatalf("sum of %v = %v, %v; want %v", values, got, ok, want)
		}
	}
	var s SumWide
	var h vec.Heap
	s.Add(&h, vec.Int128{Hi: math.MaxInt64})
	if s.Add(&h, vec.Int128{Hi: 1}); h.Err == nil {
		t.Error("a sum past 128 bits is no error")
	}
}

func TestSpreadFarFromZero(t *testing.T) {
	values := []int64{4, 7, 13, 16, 4, 16}
	spread, _ := inParts(values, func(s *Spread, h *vec.Heap, x int64) { s.Add(h, 1e9+float64(x)) })
	joint, _ := inParts(values, func(s *JointSpread, h *vec.Heap, x int64) { s.Add(h, 1e9+float64(x), 1e9-2*float64(x)) })
	if math.Abs(spread-162) > 1e-4 || math.Abs(joint+324) > 1e-4 {
		t.Errorf("got %v and %v, want 162 and -324", spread, joint)
	}
}

func TestQuantilesAgreeWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 2, 13, 1000, 5 * blockLength} {
		for _, distinct := range []int64{1, 3, 1 << 40} {
			values := make([]int64, n)
			for i := range values {
				values[i] = math.MaxInt64 - random.Int64N(distinct)
			}
			sorted := slices.Sorted(slices.Values(values))
			for _, q := range []float64{0, 0.01, 0.5, 0.99, 1} {
				rank, part := math.Modf(float64(n-1) * q)
				lo, hi := sorted[int(rank)], sorted[int(rank+math.Ceil(part))]
				expect(t, "continuous", lo+int64(float64(hi-lo)*part))(inParts(values, func(s *IntQuantile, h *vec.Heap, x int64) { s.Add(h, x, q) }))
				expect(t, "discrete", sorted[fn.DiscreteRank(int64(n), q)])(inParts(values, func(s *DiscreteQuantile, h *vec.Heap, x int64) { s.Add(h, x, q) }))
			}
		}
	}
}

func TestApproxDistinctIsNear(t *testing.T) {
	for _, distinct := range []int64{0, 100, 300, 5000, 200_000} {
		var values []int64
		for i := range 2 * distinct {
			values = append(values, fn.HashInt(i%distinct))
		}
		if got, _ := inParts(values, (*ApproxDistinct).Add); math.Abs(float64(got-distinct)) > 0.05*float64(distinct) {
			t.Errorf("estimated %d for %d", got, distinct)
		}
	}
}

func TestHeapCountsItsBytes(t *testing.T) {
	const n = 50_000
	var list List
	var median IntQuantile
	var greatest MaxText
	for name, c := range map[string]struct {
		add   func(h *vec.Heap, i int64)
		bytes int64
	}{
		"list":   {func(h *vec.Heap, _ int64) { list.Add(h, "12345678") }, 8 * n},
		"median": {func(h *vec.Heap, i int64) { median.Add(h, i, 0.5) }, 8 * n},
		"max":    {func(h *vec.Heap, i int64) { greatest.Add(h, strconv.FormatInt(1e15+i, 10)) }, 16},
	} {
		var h vec.Heap
		for i := range int64(n) {
			c.add(&h, i)
		}
		if h.Bytes < c.bytes || h.Bytes > 2*c.bytes {
			t.Errorf("%s holds %d bytes and counts %d", name, c.bytes, h.Bytes)
		}
	}
}

func BenchmarkMedianOfAMillion(b *testing.B) {
	for b.Loop() {
		var s IntQuantile
		var h vec.Heap
		for i := range int64(1_000_000) {
			s.Add(&h, fn.HashInt(i), 0.5)
		}
		s.Result(&h)
	}
}
