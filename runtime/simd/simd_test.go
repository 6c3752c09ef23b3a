package simd

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unsafe"
)

var levelNames = [...]string{plain: "plain", avx2: "avx2", avx512: "avx512"}

// atEachLevel runs f with each set of instructions that the processor has.
func atEachLevel[T interface{ Run(string, func(T)) bool }](t T, f func(T)) {
	best := available
	defer func() { available = best }()
	for available = plain; available <= best; available++ {
		t.Run(levelNames[available], f)
	}
}

// property checks many seeded cases at each level.
func property(t *testing.T, check func(t *testing.T, r *rand.Rand)) {
	atEachLevel(t, func(t *testing.T) {
		for seed := uint64(0); seed < 2000 && !t.Failed(); seed++ {
			if check(t, rand.New(rand.NewPCG(seed, 0))); t.Failed() {
				t.Log("seed", seed)
			}
		}
	})
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func equal[T comparable](t *testing.T, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

// randomInts returns values of any width, often at the ends of their range or of int64's.
func randomInts(r *rand.Rand) ([]int64, Ints) {
	span := oneOf[uint64](r, 1, 200, 255, 256, 1500, 1<<16-1, 1<<18, 1<<32-1, 1<<40, math.MaxUint64)
	lo := oneOf(r, 0, -100, math.MinInt64, math.MaxInt64-int64(span))
	if span == math.MaxUint64 {
		lo = math.MinInt64
	}
	values := make([]int64, r.IntN(400))
	for i := range values {
		values[i] = lo + int64(oneOf(r, 0, span, r.Uint64N(span), r.Uint64N(min(span, 3000))))
	}
	if r.IntN(3) == 0 {
		slices.Sort(values)
	}
	if r.IntN(5) == 0 {
		return values, IntsOf(values)
	}
	return values, Narrow(values, lo, lo+int64(span))
}

func randomMask(r *rand.Rand, n int) Mask {
	m, density := make(Mask, MaskWords(n)), oneOf(r, 0.02, 0.3, 0.7, 0.98, 1)
	for row := range n {
		if r.Float64() < density {
			m.Set(row)
		}
	}
	return m
}

// near returns a number close to one of values.
func near(r *rand.Rand, values []int64) int64 {
	return oneOf(r, append(values[:len(values):len(values)], math.MinInt64, math.MaxInt64)...) + oneOf[int64](r, 0, 0, -1, 1, -300, 300)
}

// checkKeep compares what keep does to a random mask with a test of each row.
func checkKeep(t *testing.T, r *rand.Rand, n int, keep func(Mask), passes func(row int) bool) {
	t.Helper()
	got := randomMask(r, n)
	want := slices.Clone(got)
	keep(got)
	want.Keep(passes)
	equal(t, got, want)
}

func TestWiden(t *testing.T) {
	property(t, func(t *testing.T, r *rand.Rand) {
		values, s := randomInts(r)
		got := make([]int64, len(values))
		s.Widen(got)
		equal(t, got, values)
	})
}

func TestGather(t *testing.T) {
	property(t, func(t *testing.T, r *rand.Rand) {
		values, s := randomInts(r)
		rows := randomMask(r, len(values)).Select(make([]int32, len(values)))
		got := make([]int64, len(rows))
		switch r.IntN(3) {
		case 0: // out of order, with repeats
			for range len(rows) / 10 {
				rows[r.IntN(len(rows))] = r.Int32N(int32(len(values)))
			}
		case 1: // in place
			own := slices.Clone(values)
			got, s = own[:len(rows)], IntsOf(own)
		}
		want := make([]int64, len(rows))
		for i, row := range rows {
			want[i] = values[row]
		}
		s.Gather(got, rows)
		equal(t, got, want)
	})
}

func TestGatherChecksRows(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		for _, bad := range []int32{-1, 100} {
			func() {
				defer func() {
					if recover() == nil {
						t.Errorf("row %d of 100 was read", bad)
					}
				}()
				IntsOf(make([]int64, 100)).Gather(make([]int64, 8), []int32{0, 1, 2, bad, 4, 5, 6, 7})
			}()
		}
	})
}

func TestMinMax(t *testing.T) {
	property(t, func(t *testing.T, r *rand.Rand) {
		values := make([]int64, 1+r.IntN(100))
		for i := range values {
			values[i] = int64(r.Uint64())
		}
		lo, hi := MinMax(values)
		equal(t, []int64{lo, hi}, []int64{slices.Min(values), slices.Max(values)})
	})
}

func TestSum(t *testing.T) {
	property(t, func(t *testing.T, r *rand.Rand) {
		values, shift := make([]int64, r.IntN(100)), r.UintN(64)
		var lo, hi, carry uint64
		for i := range values {
			values[i] = int64(r.Uint64()) >> shift
			lo, carry = bits.Add64(lo, uint64(values[i]), 0)
			hi += uint64(values[i]>>63) + carry
		}
		gotLo, gotHi := Sum(values)
		equal(t, []uint64{gotLo, uint64(gotHi)}, []uint64{lo, hi})
	})
}

func TestPackKey(t *testing.T) {
	property(t, func(t *testing.T, r *rand.Rand) {
		values, s := randomInts(r)
		shift, first := r.UintN(64), r.IntN(2) == 0
		got, want := make([]uint64, len(values)), make([]uint64, len(values))
		for i, x := range values {
			got[i], want[i] = r.Uint64(), uint64(x-s.Base)<<shift
			if !first {
				want[i] |= got[i]
			}
		}
		PackKey(got, values, s.Base, shift, first)
		equal(t, got, want)
	})
}

func TestSelectAndFlags(t *testing.T) {
	property(t, func(t *testing.T, r *rand.Rand) {
		flags := make([]bool, r.IntN(600))
		m := randomMask(r, len(flags))
		m.Flags(flags)
		var want []int32
		for row, flag := range flags {
			if flag {
				want = append(want, int32(row))
			}
		}
		room := oneOf(r, m.Count(), len(flags))
		dst := make([]int32, room+64)
		equal(t, m.Select(dst[:room]), want)
		equal(t, dst[room:], make([]int32, 64))
		again := make(Mask, len(m))
		again.SetTo(flags)
		equal(t, again, m)
	})
}

func TestKeepBetween(t *testing.T) {
	property(t, func(t *testing.T, r *rand.Rand) {
		values, s := randomInts(r)
		lo, hi := near(r, values), near(r, values)
		checkKeep(t, r, len(values), func(m Mask) { m.KeepBetween(s, lo, hi) },
			func(row int) bool { return lo <= values[row] && values[row] <= hi })
	})
}

func TestKeepFloats(t *testing.T) {
	property(t, func(t *testing.T, r *rand.Rand) {
		values := make([]float64, 2+r.IntN(300))
		for i := range values {
			values[i] = oneOf(r, 0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), r.NormFloat64())
		}
		lo, hi, nan := values[0], values[1], r.IntN(2) == 0
		checkKeep(t, r, len(values), func(m Mask) { m.KeepFloats(values, lo, hi, nan) },
			func(row int) bool { return lo <= values[row] && values[row] <= hi || nan && math.IsNaN(values[row]) })
	})
}

func TestKeepIn(t *testing.T) {
	property(t, func(t *testing.T, r *rand.Rand) {
		values, s := randomInts(r)
		size := 1 + r.IntN(oneOf(r, 100, 1100, 5000))
		set := Bitmap{Min: min(near(r, values), math.MaxInt64-int64(size-1)), Bits: randomMask(r, size)}
		set.Max = set.Min + int64(size-1)
		checkKeep(t, r, len(values), func(m Mask) { m.KeepIn(s, &set) },
			func(row int) bool {
				x := values[row]
				return set.Min <= x && x <= set.Max && set.Bits.Has(int(x-set.Min))
			})
	})
}

func TestKeepLikely(t *testing.T) {
	property(t, func(t *testing.T, r *rand.Rand) {
		values, s := randomInts(r)
		filter := make(Bloom, 2<<r.IntN(5))
		filter.AddAll(values[:len(values)/3])
		checkKeep(t, r, len(values), func(m Mask) { m.KeepLikely(s, filter) }, func(row int) bool {
			with := slices.Clone(filter)
			with.AddAll(values[row : row+1])
			return slices.Equal(with, filter)
		})
	})
}

func TestBloomPassesFewOthers(t *testing.T) {
	const n = 1 << 14
	for _, stride := range []int64{2, 1000, 1 << 20, 1 << 33} {
		keys, others := make([]int64, n), make([]int64, n)
		for i := range keys {
			keys[i], others[i] = int64(i)*stride, int64(i)*stride+stride/2
		}
		filter, m := make(Bloom, n*16/64), make(Mask, MaskWords(n))
		filter.AddAll(keys)
		m.Fill(n)
		if m.KeepLikely(IntsOf(others), filter); m.Count() > n/50 {
			t.Errorf("stride %d: %d of %d others pass", stride, m.Count(), n)
		}
	}
}

func randomText(r *rand.Rand, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = "abc"[r.IntN(3)]
	}
	return string(text)
}

func TestSearch(t *testing.T) {
	property(t, func(t *testing.T, r *rand.Rand) {
		starts := []int{r.IntN(5)}
		for range r.IntN(200) {
			starts = append(starts, starts[len(starts)-1]+r.IntN(oneOf(r, 2, 40)))
		}
		text, needle := randomText(r, starts[len(starts)-1]+r.IntN(9)), randomText(r, 1+r.IntN(8))
		equal(t, []int{Index(text, needle)}, []int{strings.Index(text, needle)})
		checkKeep(t, r, len(starts)-1, func(m Mask) { m.KeepContaining(text, starts, needle) },
			func(row int) bool { return strings.Contains(text[starts[row]:starts[row+1]], needle) })
	})
}

func TestPrefetchTakesAnyOffset(t *testing.T) {
	x := 7
	Prefetch(unsafe.Pointer(&x), []uint64{0, 1 << 40, math.MaxUint64})
	equal(t, []int{x}, []int{7})
}

func BenchmarkKernels(b *testing.B) {
	const n = 2048
	r := rand.New(rand.NewPCG(1, 1))
	values, dst, rows, m := make([]int64, n), make([]int64, n), make([]int32, n), make(Mask, n/64)
	for i := range values {
		values[i] = r.Int64N(50_000)
	}
	s, small := Narrow(values, 0, 50_000), Bitmap{Max: 999, Bits: randomMask(r, 1000)}
	large, filter := Bitmap{Max: 49_999, Bits: randomMask(r, 50_000)}, make(Bloom, 1024)
	text := strings.Repeat("some text to search at speed ", n)
	run := func(name string, kernel func()) {
		b.Run(name, func(b *testing.B) {
			atEachLevel(b, func(b *testing.B) {
				for b.Loop() {
					m.Fill(n)
					kernel()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/row")
			})
		})
	}
	run("Widen", func() { s.Widen(dst) })
	run("MinMax", func() { MinMax(values) })
	run("PackKey", func() { PackKey(view[uint64](dst), values, 1, 2, false) })
	run("KeepBetween", func() { m.KeepBetween(s, 100, 20_000) })
	run("KeepInSmall", func() { m.KeepIn(s, &small) })
	run("KeepInLarge", func() { m.KeepIn(s, &large) })
	run("KeepLikely", func() { m.KeepLikely(s, filter) })
	run("Index", func() { Index(text, "special") })
	for _, percent := range []int64{2, 20, 50, 98} {
		picked := make(Mask, n/64)
		picked.Fill(n)
		picked.KeepBetween(s, 0, 500*percent)
		list, suffix := slices.Clone(picked.Select(rows)), strconv.FormatInt(percent, 10)
		run("Select"+suffix, func() { picked.Select(rows) })
		run("GatherNarrow"+suffix, func() { s.Gather(dst, list) })
		run("GatherWide"+suffix, func() { IntsOf(values).Gather(dst, list) })
	}
}
