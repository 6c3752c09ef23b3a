package exec

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/vectest"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// numbered is test input: a row number, then key columns.
type numbered struct {
	batches []*vec.Batch
	keys    []string // by row
	hasNull []bool
}

func drawNumbered(r *rand.Rand, rows int, cols ...*vectest.Column) *numbered {
	in := &numbered{}
	for len(in.keys) < rows {
		b, ids := vectest.Batch(r, min(rows-len(in.keys), 1+r.IntN(vec.BatchSize)), cols...), new(vec.Vector)
		countFrom(ids.MakeInts(b.Len), int64(len(in.keys)), 1)
		for row := range b.Len {
			in.keys, in.hasNull = append(in.keys, vectest.Key(b.Cols, row)), append(in.hasNull, b.Cols[0].IsNull(row))
		}
		b.Cols = append([]*vec.Vector{ids}, b.Cols...)
		in.batches = append(in.batches, b)
	}
	return in
}

func (in *numbered) produce(q *query, next pipeline) error {
	return q.emit(len(in.batches), next, func(_ *worker, out consumer) func(int) error {
		return func(i int) error { return out.push(in.batches[i]) }
	})
}

// runUnderPressure runs a plan with threads and a memory limit that vary, and checks that it gives its memory back.
func runUnderPressure(t *testing.T, r *rand.Rand, plan *Plan, visit func(b *vec.Batch, row int)) {
	t.Helper()
	budget := &mem.Budget{Limit: []int64{0, 1, 300 << 10}[r.IntN(3)], TempDir: t.TempDir()}
	err := plan.Run(t.Context(), Env{Threads: 1 + r.IntN(4), Budget: budget}, InOrder(func(b *vec.Batch) error {
		for row := range b.Len {
			visit(b, row)
		}
		return nil
	}))
	if err != nil || budget.Used() != 0 {
		t.Fatalf("error %v, with %d bytes still held", err, budget.Used())
	}
}

func keepsPair(probe, build int64) bool { return (probe+build)%3 != 0 }

func filterPairs(f *vec.Frame) error {
	passed, n := f.MakePassed(f.In.Len), 0
	for i := range f.In.Len {
		passed[n] = int32(i)
		n += int(vec.Bit(keepsPair(f.In.Cols[0].Ints[i], f.In.Cols[1].Ints[i])))
	}
	f.Pass(n)
	return nil
}

// joinByHand gives pairs of row numbers, where -1 is NULL or absent. A mark is 0 or 1.
func joinByHand(j *HashJoin, probe, build *numbered) map[[2]int64]int {
	byKey, buildMatched, pairs := map[string][]int64{}, map[int64]bool{}, map[[2]int64]int{}
	for row, key := range build.keys {
		if !build.hasNull[row] || j.NullsMatch != nil {
			byKey[key] = append(byKey[key], int64(row))
		}
	}
	for row, key := range probe.keys {
		p, found := int64(row), false
		for _, b := range byKey[key] {
			if j.Residual == nil || keepsPair(p, b) {
				if found, buildMatched[b] = true, true; j.Kind.givesPairs() {
					pairs[[2]int64{p, b}]++
				}
			}
		}
		switch {
		case j.Kind == Mark:
			pairs[[2]int64{p, vec.Bit(found)}]++
		case j.Kind.tracksProbe() && found == (j.Kind == ProbeSemi):
			pairs[[2]int64{p, -1}]++
		}
	}
	for b := range int64(len(build.keys)) {
		if j.Kind.tracksBuild() && buildMatched[b] == (j.Kind == BuildSemi) {
			pairs[[2]int64{-1, b}]++
		}
	}
	return pairs
}

func TestJoinsAgreeWithNestedLoops(t *testing.T) {
	kinds := []JoinKind{Inner, ProbeOuter, BuildOuter, FullOuter, ProbeSemi, ProbeAnti, Mark, BuildSemi, BuildAnti}
	for seed := range uint64(180) {
		r := rand.New(rand.NewPCG(seed, 0))
		kind, spread := vec.Kind(r.IntN(5)), vectest.Spreads[r.IntN(len(vectest.Spreads))]
		build := drawNumbered(r, []int{0, 1, 30, 6000, 6000}[r.IntN(5)], vectest.NewColumn(r, kind, spread))
		probe := drawNumbered(r, []int{0, 25, 25, 60000 / (len(build.keys) + 5)}[r.IntN(4)], vectest.NewColumn(r, kind, spread))
		j := &HashJoin{Kind: kinds[int(seed)%len(kinds)], Build: build, Probe: probe, BuildKeys: []int{1}, ProbeKeys: []int{1}}
		if r.IntN(3) == 0 {
			j.NullsMatch = []bool{true}
		}
		if r.IntN(2) == 0 {
			j.Residual = &PairLoop{Probe: []int{0}, Build: []int{0}}
		}
		if j.Padding = make([]vec.Kind, 2); j.Kind < BuildSemi {
			j.ProbeColumns = []int{0}
		}
		if j.Kind.givesPairs() || j.Kind >= BuildSemi {
			j.BuildColumns = []int{0}
		}

		got := map[[2]int64]int{}
		runUnderPressure(t, r, &Plan{j, []vec.Loop{filterPairs}}, func(b *vec.Batch, row int) {
			pair := [2]int64{-1, -1}
			for c, v := range b.Cols {
				if !v.IsNull(row) {
					pair[c+1-len(j.ProbeColumns)] = v.Ints[row]
				}
			}
			got[pair]++
		})
		if want := joinByHand(j, probe, build); !maps.Equal(got, want) {
			t.Fatalf("seed %d, kind %d: %d distinct rows, want %d", seed, j.Kind, len(got), len(want))
		}
	}
}
