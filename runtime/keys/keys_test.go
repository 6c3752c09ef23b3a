package keys

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/vectest"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// drawKeys returns two sets of key columns that can be compared with each other.
func drawKeys(r *rand.Rand) (a, b []*vectest.Column) {
	for range 1 + r.IntN(3)*r.IntN(2) {
		kind, spread := vec.Kind(r.IntN(5)*r.IntN(2)), vectest.Spreads[r.IntN(len(vectest.Spreads))]
		a, b = append(a, vectest.NewColumn(r, kind, spread)), append(b, vectest.NewColumn(r, kind, spread))
	}
	return a, b
}

func TestGroupsNumberKeysLikeAMap(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		cols, others := drawKeys(r)
		groups, want := NewGroups(&mem.Account{Budget: new(mem.Budget)}), map[string]int32{}
		for range 1 + r.IntN(8) {
			b := vectest.Batch(r, 1+r.IntN(vec.BatchSize>>r.IntN(8)), cols...)
			ids := groups.Insert(b.Cols, b.Len)
			back := vec.NewBatch(b.Kinds())
			groups.Keys(new(Scratch), back.Cols, ids)
			for row, id := range ids {
				key := vectest.Key(b.Cols, row)
				if _, seen := want[key]; !seen {
					want[key] = int32(len(want))
				}
				if id != want[key] || vectest.Key(back.Cols, row) != key {
					t.Fatalf("seed %d: group %d with key %q, want %d with %q", seed, id, vectest.Key(back.Cols, row), want[key], key)
				}
			}
		}
		b := vectest.Batch(r, 500, others...)
		for row, id := range groups.Find(b.Cols, b.Len) {
			if wanted, seen := want[vectest.Key(b.Cols, row)]; seen && id != wanted || !seen && id != Missing {
				t.Fatalf("seed %d: found group %d, want %d (present: %t)", seed, id, wanted, seen)
			}
		}
	}
}

func TestIndexChainsTheRowsOfEachKey(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		buildCols, probeCols := drawKeys(r)
		size := 3000 >> r.IntN(10)
		if seed%30 == 0 {
			size = 3 * indexTaskRows
		}
		build, nullsMatch := vectest.Batch(r, 1+r.IntN(size), buildCols...), make([]bool, len(buildCols))
		for i := range nullsMatch {
			nullsMatch[i] = r.IntN(3) == 0
		}
		want := map[string][]int32{}
		for row := range build.Len {
			matchable := true
			for i, v := range build.Cols {
				matchable = matchable && (nullsMatch[i] || !v.IsNull(row))
			}
			if key := vectest.Key(build.Cols, row); matchable {
				want[key] = append(want[key], int32(row))
			}
		}

		index := filledIndex(build, nullsMatch)
		probe := vectest.Batch(r, 100, probeCols...)
		for _, missed := range []int{0, 1 << 20} { // without a filter, and through one
			for row, head := range index.Find(&Scratch{missed: missed}, probe.Cols, probe.Len) {
				if got, want := chain(index, head), want[vectest.Key(probe.Cols, row)]; !slices.Equal(got, want) {
					t.Fatalf("seed %d, after %d misses: found %d rows, want %d", seed, missed, len(got), len(want))
				}
			}
		}
	}
}

func filledIndex(b *vec.Batch, nullsMatch []bool) *Index {
	index := NewIndex(&mem.Account{Budget: new(mem.Budget)}, b.Cols, b.Len, nullsMatch)
	tasks, parallel := index.Tasks()
	var all sync.WaitGroup
	for task := range tasks {
		if parallel {
			all.Go(func() { index.Fill(new(Scratch), task, true) })
		} else {
			index.Fill(new(Scratch), task, false)
		}
	}
	all.Wait()
	return index
}

func chain(index *Index, row int32) (rows []int32) {
	for ; row != Missing; row = index.Chains()[row] {
		if rows = append(rows, row); index.Chains() == nil {
			break
		}
	}
	slices.Sort(rows)
	return rows
}

func TestHashDependsOnValuesAlone(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 2))
		a, b := drawKeys(r)
		seen := map[string]uint64{}
		for _, batch := range []*vec.Batch{vectest.Batch(r, 300, a...), vectest.Batch(r, 300, b...)} {
			hashes := make([]uint64, batch.Len)
			new(Hasher).Hash(hashes, batch.Cols, 7)
			for row, h := range hashes {
				key := vectest.Key(batch.Cols, row)
				if before, ok := seen[key]; ok && before != h {
					t.Fatalf("seed %d: key %q has two hashes", seed, key)
				}
				seen[key] = h
			}
		}
	}
}
