package exec

import (
	"math/rand/v2"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func BenchmarkScan(b *testing.B) {
	const n = 6_000_000
	f := newScanFixture(b, n, scanUniform(10_000_000), scanUniform(11), scanUniform(2500), scanUniform(5000),
		scanInts(func(_ *rand.Rand, row int) int64 { return int64(row) }), scanUniform(200_000), scanUniform(1<<50))
	compare := func(column int, op CompareOp, x int64) Comparison {
		return Comparison{column, op, Operand{Value: vec.IntValue(x)}}
	}
	run := func(name string, s *Scan, keys []int64, tests ...Comparison) {
		q := newQuery(b.Context(), nil, Env{Tables: []vec.Table{f.Table}})
		if s.Comparisons = tests; keys != nil {
			s.KeyFilters = []Hint{{0, 1}}
			q.keyFilters.set(1, newKeyFilter(q, &mem.Account{Budget: q.Budget}, &vec.Vector{Data: vec.Data{Ints: keys}}))
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				scanCount(b, s, q)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/n, "ns/row")
		})
	}
	run("ThreeRanges", f.scan(2, 0, 1, 2, 3), nil,
		compare(1, GreaterEqual, 5), compare(1, LessEqual, 7), compare(2, Greater, 700), compare(2, Less, 1065), compare(3, Less, 2400))
	run("NearlyAllPass", f.scan(4, 0, 1, 3, 5, 2), nil, compare(4, Less, 2460))
	run("NoFilter", f.scan(4, 0, 1, 3, 5), nil)
	var everyFortieth []int64
	for key := int64(0); key < n; key += 40 {
		everyFortieth = append(everyFortieth, key)
	}
	run("OrderedKeys", f.scan(3, 4, 0, 1), everyFortieth)
	run("ScatteredKeys", f.scan(3, 5, 0, 1), everyFortieth[:4000])
	run("SparseKeys", f.scan(3, 6, 0, 1), f.columns[6].Ints[:100_000])
}

func BenchmarkScanOfTenRows(b *testing.B) {
	f := newScanFixture(b, 10, scanUniform(10), scanUniform(1000))
	s, q := f.scan(2, 0, 1), newQuery(b.Context(), nil, Env{Tables: []vec.Table{f.Table}})
	s.Comparisons = []Comparison{{0, Less, Operand{Value: vec.IntValue(5)}}}
	b.ReportAllocs()
	for b.Loop() {
		scanCount(b, s, q)
	}
}
