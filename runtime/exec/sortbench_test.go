package exec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

type sortDiscard struct{}

func (sortDiscard) NewPart() vec.Part    { return sortDiscard{} }
func (sortDiscard) Add(*vec.Batch) error { return nil }
func (sortDiscard) Commit() error        { return nil }

// sortBenchColumn gives a column's value in a row.
type sortBenchColumn func(row int) vec.Value

func sortBenchInput(n int, columns ...sortBenchColumn) (in sortInput) {
	for from := 0; from < n; from += vec.BatchSize {
		b := &vec.Batch{Len: min(vec.BatchSize, n-from)}
		for _, column := range columns {
			v := &vec.Vector{}
			if column(0).Str != "" {
				v.Kind = vec.TextKind
			}
			v.Make(b.Len)
			for i := range b.Len {
				v.Set(i, column(from+i))
			}
			v.Stable = true
			b.Cols = append(b.Cols, v)
		}
		in = append(in, b)
	}
	return in
}

func BenchmarkSorting(b *testing.B) {
	const n = 4 << 20
	r := rand.New(rand.NewPCG(1, 1))
	skewed := func(n float64) uint64 { return uint64(math.Pow(r.Float64(), 4)*n) * 0x9e3779b97f4a7c15 }
	serial := func(row int) vec.Value { return vec.IntValue(int64(row)) }
	below := func(n int64) sortBenchColumn { return func(int) vec.Value { return vec.IntValue(r.Int64N(n)) } }
	sparse := func(int) vec.Value { return vec.IntValue(int64(skewed(500_000))) }
	path := func(int) vec.Value {
		return vec.TextValue(fmt.Sprintf("/home/shared/documents/%04x/%x", skewed(5)>>48, skewed(800_000)))
	}
	type columns = []sortBenchColumn
	keys, both := []SortKey{{Column: 0}, {Column: 1}}, []int{0, 1}
	sortBy := func(keys []SortKey, top ...Operand) func(Operator) Operator {
		return func(in Operator) Operator { return &Sort{Input: in, Keys: keys, Columns: both[:len(keys)], Top: top} }
	}
	numbered := func(in Operator) Operator {
		return &Window{Input: in, Order: keys[:1], Calls: []WindowCall{{Func: RowNumber}}, Columns: both[:1]}
	}
	partitioned := func(top int, call WindowCall) func(Operator) Operator {
		return func(in Operator) Operator {
			return &Window{Input: in, Partition: both[:1], Order: keys[1:], Calls: []WindowCall{call}, Columns: both, Top: top}
		}
	}
	aggregated := func(start FrameBound) WindowCall {
		return WindowCall{Func: Aggregated, Aggregates: windowDigestAggregates, Frame: WindowFrame{Unit: Rows, Start: start, End: FrameBound{Edge: CurrentRow}}}
	}
	for _, bench := range []struct {
		name    string
		rows    int
		limit   int64
		columns columns
		root    func(Operator) Operator
	}{
		{"tiny", 10, 0, columns{below(100)}, sortBy(keys[:1])},
		{"bytes", n, 0, columns{below(256)}, numbered},
		{"words", n, 0, columns{below(math.MaxInt64)}, numbered},
		{"presorted", n, 0, columns{serial}, sortBy(keys[:1])},
		{"text", n, 0, columns{path, serial}, sortBy(keys)},
		{"pairs", 4 * n, 0, columns{below(math.MaxInt64), serial}, sortBy(keys)},
		{"pairs_spilled", 4 * n, 4 * n * 16 / 10, columns{below(math.MaxInt64), serial}, sortBy(keys)},
		{"top", n, 0, columns{below(n), serial}, sortBy(keys, Operand{Value: vec.IntValue(25)})},
		{"top_of_groups", n, 0, columns{below(100), below(n)}, partitioned(2, WindowCall{Func: RowNumber})},
		{"lag", n, 0, columns{sparse, below(n)}, partitioned(0, WindowCall{Func: Lag, Args: []WindowArg{{Column: 1}}})},
		{"running", n, 0, columns{below(1000), serial}, partitioned(0, aggregated(FrameBound{}))},
		{"sliding", n, 0, columns{below(1000), serial}, partitioned(0, aggregated(FrameBound{Preceding, windowConstant(vec.IntValue(100))}))},
		{"merge_join", n, 0, columns{below(n)}, func(in Operator) Operator { return &MergeJoin{in, in, both[:1], both[:1], nil, nil} }},
	} {
		b.Run(bench.name, func(b *testing.B) {
			plan := Plan{Root: bench.root(sortBenchInput(bench.rows, bench.columns...)), Loops: windowDigestLoops(false)}
			b.ReportAllocs()
			for b.Loop() {
				if err := plan.Run(b.Context(), Env{Budget: &mem.Budget{Limit: bench.limit}}, sortDiscard{}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*bench.rows), "ns/row")
		})
	}
}
