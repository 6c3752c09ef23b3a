package exec

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/vectest"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// sumOfRowNumbers is the three loops of sum(column 0 + 1).
var sumOfRowNumbers = []vec.Loop{
	func(f *vec.Frame) error {
		for i, g := range f.Groups {
			f.States.Words[g] += uint64(f.In.Cols[0].Ints[i] + 1)
		}
		return nil
	},
	func(f *vec.Frame) error {
		for i, g := range f.Groups {
			f.States.Words[g] += f.Other.Words[f.OtherGroups[i]]
		}
		return nil
	},
	func(f *vec.Frame) error {
		f.Out[0].Gather(&vec.Data{Ints: vec.Recast[int64](f.States.Words)}, f.Groups)
		return nil
	},
}

func TestAggregateAgreesWithAMap(t *testing.T) {
	for seed := range uint64(120) {
		r := rand.New(rand.NewPCG(seed, 0))
		a := &Aggregate{Aggregates: Aggregates{Words: 1, Merge: 1, Finish: 2, Results: oneBoolean}, Ordered: r.IntN(8) == 0}
		var cols []*vectest.Column
		for i := range 1 + r.IntN(2) {
			cols = append(cols, vectest.NewColumn(r, vec.Kind(r.IntN(5)*r.IntN(2)), vectest.Spreads[r.IntN(len(vectest.Spreads))]))
			a.Keys = append(a.Keys, i+1)
		}
		rows := r.IntN(20000)
		if seed%40 == 0 {
			// Enough for the parts to be divided again.
			rows, *cols[0] = 300000, vectest.Column{Distinct: 1 << 30, Spread: 37}
		}
		in := drawNumbered(r, rows, cols...)
		a.Input = in

		want, got := map[string]int64{}, map[string]int64{}
		for row, key := range in.keys {
			want[key] += int64(row + 1)
		}
		runUnderPressure(t, r, &Plan{a, sumOfRowNumbers}, func(b *vec.Batch, row int) {
			got[vectest.Key(b.Cols[:len(cols)], row)] = b.Cols[len(cols)].Ints[row]
		})
		if !maps.Equal(got, want) {
			t.Fatalf("seed %d: %d groups, want %d, or their sums differ", seed, len(got), len(want))
		}
	}
}

func TestAggregateMergesSortedInputAtItsSeams(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for _, run := range []int64{3, 5000} {
		in := drawNumbered(r, 40000, &vectest.Column{Distinct: 1})
		for _, b := range in.batches {
			for i, row := range b.Cols[0].Ints {
				b.Cols[1].Ints[i] = row / run
			}
			b.Cols[1].Bounded, b.Cols[1].Min, b.Cols[1].Max = true, 0, 40000
		}
		a := &Aggregate{Input: in, Keys: []int{1}, Aggregates: Aggregates{Words: 1, Merge: 1, Finish: 2, Results: oneBoolean}}
		for range 10 {
			var groups, total int64
			runUnderPressure(t, r, &Plan{a, sumOfRowNumbers}, func(b *vec.Batch, row int) {
				groups, total = groups+1, total+b.Cols[1].Ints[row]
			})
			if groups != (40000+run-1)/run || total != 40000*40001/2 {
				t.Fatalf("runs of %d: %d groups that add up to %d", run, groups, total)
			}
		}
	}
}
