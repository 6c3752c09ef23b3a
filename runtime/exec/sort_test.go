package exec

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// checkSorted wants got to start with n of the table's rows, each once, in the place of one that it ties with.
func (t sortTrial) checkSorted(table *sortTable, keys []SortKey, got []sortRow, n int) {
	t.Helper()
	if len(got) < n {
		t.Fatalf("got %d rows, want %d", len(got), n)
	}
	seen := make([]bool, len(table.rows))
	for i, want := range table.sorted(keys)[:n] {
		id := got[i][0].Int
		if seen[id] || !slices.Equal(got[i], table.rows[id]) || table.compare(keys, got[i], want) != 0 {
			t.Fatalf("by %v, row %d is %v, want %v", keys, i, got[i], want)
		}
		seen[id] = true
	}
}

func TestSortOrdersAnyKeys(t *testing.T) {
	sortTrials(t, func(t sortTrial) {
		table := newSortTable(t.r, t.size, sortRandomKinds(t.r, 3)...)
		keys := sortRandomKeys(t.r, 1, 2+t.r.IntN(3))
		got := t.run(&Sort{Input: table.input(t.r), Keys: keys, Columns: table.allColumns()})
		if len(got) != t.size {
			t.Fatalf("got %d rows, want %d", len(got), t.size)
		}
		t.checkSorted(table, keys, got, t.size)
		if b := t.env.Budget; b.Limit == 1 && t.size > 15_000 && b.Spilled() == 0 {
			t.Error("nothing was spilled")
		}
	})
}

func TestTopNGivesFirstRows(t *testing.T) {
	sortTrials(t, func(t sortTrial) {
		table := newSortTable(t.r, t.size, sortRandomKinds(t.r, 2)...)
		keys := sortRandomKeys(t.r, 1, 2+t.r.IntN(2))
		count, offset := t.r.Int64N(1<<t.r.IntN(19)), t.r.Int64N(3)
		top := []Operand{{Value: vec.IntValue(count)}, {Value: vec.IntValue(offset)}}
		if t.r.IntN(8) == 0 {
			count, top[0].Value = int64(t.size), []vec.Value{vec.NullValue, vec.IntValue(math.MaxInt64)}[t.r.IntN(2)]
		}
		got := t.run(&Sort{Input: table.input(t.r), Keys: keys, Columns: table.allColumns(), Top: top, Threshold: 1})
		t.checkSorted(table, keys, got, min(t.size, int(count+offset)))
	})
}

// sortSpy calls a function with the query once its input has ended.
type sortSpy struct {
	Operator
	after func(*query)
}

func (s sortSpy) produce(q *query, next pipeline) error {
	defer s.after(q)
	return s.Operator.produce(q, next)
}

func TestTopNPublishesThreshold(t *testing.T) {
	trial := sortTrial{T: t, r: rand.New(rand.NewPCG(1, 1)), env: Env{Threads: 1, Budget: new(mem.Budget)}}
	for descending, want := range map[bool]int64{false: 4, true: 995} {
		b := vec.NewBatch([]vec.Kind{vec.IntKind})
		b.Len = 1000
		for i := range b.Cols[0].MakeInts(b.Len) {
			b.Cols[0].Ints[i] = int64(i * 7 % 1000)
		}
		var got *vec.Value
		input := sortSpy{sortInput{b}, func(q *query) { got = q.thresholds.get(1).value.Load() }}
		trial.run(&Sort{Input: input, Keys: []SortKey{{Descending: descending}}, Top: []Operand{{Value: vec.IntValue(5)}}, Threshold: 1})
		if got == nil || got.Int != want {
			t.Errorf("descending %v: the threshold is %v, want %d", descending, got, want)
		}
	}
}

func TestSortFailsCleanly(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	input := newSortTable(r, 60_000).input(r)
	run := func(ctx context.Context, input Operator, budget *mem.Budget) error {
		plan := Plan{Root: &Sort{Input: input, Keys: []SortKey{{}}}}
		err := plan.Run(ctx, Env{Budget: budget}, InOrder(func(*vec.Batch) error { return errors.New("a row came out") }))
		if budget.Used() != 0 {
			t.Errorf("%d bytes are still in use", budget.Used())
		}
		return err
	}
	for _, limit := range []int64{0, 1} {
		ctx, cancel := context.WithCancel(t.Context())
		if err := run(ctx, sortSpy{input, func(*query) { cancel() }}, &mem.Budget{Limit: limit}); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled with limit %d: got %v", limit, err)
		}
	}
	err := run(t.Context(), input, &mem.Budget{Limit: 1, TempDir: filepath.Join(t.TempDir(), "missing")})
	if err == nil || !strings.Contains(err.Error(), "cannot create a temporary file") {
		t.Errorf("with no folder to spill to: got %v", err)
	}
}

func TestMergeJoinFindsAllPairs(t *testing.T) {
	sortTrials(t, func(t sortTrial) {
		kinds := sortRandomKinds(t.r, 1+t.r.IntN(2))
		left := newSortTable(t.r, t.size, kinds...)
		keys, columns := sortRandomKeys(t.r, 1, 1+len(kinds)), left.allColumns()[1:]
		// The right side is some of the same rows, few enough of each key to bound the result.
		right := &sortTable{kinds: left.kinds, dicts: left.dicts}
		want, sorted := 0, left.sorted(keys)
		for from, to := 0, 0; from < len(sorted); from = to {
			for to < len(sorted) && left.compare(keys, sorted[from], sorted[to]) == 0 {
				to++
			}
			n := min(t.r.IntN(4), to-from)
			if right.rows = append(right.rows, sorted[from:from+n]...); !slices.Contains(sorted[from], vec.NullValue) {
				want += n * (to - from)
			}
		}
		a, b := left, right
		if t.r.IntN(2) == 0 {
			a, b = b, a
		}
		got := t.run(&MergeJoin{a.input(t.r), b.input(t.r), columns, columns, []int{0}, []int{0}})
		seen := map[[2]int64]bool{}
		for _, row := range got {
			pair := [2]int64{row[0].Int, row[1].Int}
			if seen[pair] || left.compare(keys, left.rows[pair[0]], left.rows[pair[1]]) != 0 {
				t.Fatalf("the pair %v repeats or does not match", pair)
			}
			seen[pair] = true
		}
		if len(got) != want {
			t.Fatalf("got %d pairs, want %d", len(got), want)
		}
	})
}
