package exec

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// sortInput is an operator that gives fixed batches, two to a morsel.
type sortInput []*vec.Batch

func (in sortInput) produce(q *query, next pipeline) error {
	return q.emit((len(in)+1)/2, next, func(w *worker, out consumer) func(int) error {
		view := vec.NewBatch(in[0].Kinds())
		return func(morsel int) error {
			for _, b := range in[2*morsel : min(2*morsel+2, len(in))] {
				view.View(b, 0, b.Len)
				if err := out.push(view); err != nil {
					return err
				}
			}
			return nil
		}
	})
}

type sortRow = []vec.Value

// sortTable is test data. Its first column numbers the rows.
type sortTable struct {
	kinds []vec.Kind
	rows  []sortRow
	dicts []*vec.Dict // for the columns that are coded
}

// newSortTable makes n rows with a random column of each kind.
func newSortTable(r *rand.Rand, n int, kinds ...vec.Kind) *sortTable {
	t := &sortTable{rows: make([]sortRow, n)}
	t.addColumn(vec.IntKind, func(i int) vec.Value { return vec.IntValue(int64(i)) })
	for _, kind := range kinds {
		pool := make([]vec.Value, []int{1, 3, 40, 1000, n + 1}[r.IntN(5)])
		style := r.IntN(4)
		for i := range pool {
			pool[i] = sortRandomValue(r, kind, style)
		}
		nulls, skew := []float64{0, 0, 0.0001, 0.1, 0.9}[r.IntN(5)], []float64{1, 1, 12}[r.IntN(3)]
		t.addColumn(kind, func(int) vec.Value {
			if r.Float64() < nulls {
				return vec.NullValue
			}
			return pool[int(math.Pow(r.Float64(), skew)*float64(len(pool)))]
		})
		if column := len(t.kinds) - 1; r.IntN(8) == 0 {
			for i, row := range t.sorted([]SortKey{{Column: column}}) {
				t.rows[i], row[0] = row, vec.IntValue(int64(i))
			}
		}
		if kind == vec.TextKind && r.IntN(2) == 0 {
			t.dicts[len(t.dicts)-1] = sortDictOf(pool, r.IntN(3) > 0)
		}
	}
	return t
}

func (t *sortTable) addColumn(kind vec.Kind, value func(row int) vec.Value) (column int) {
	t.kinds, t.dicts = append(t.kinds, kind), append(t.dicts, nil)
	for i := range t.rows {
		t.rows[i] = append(t.rows[i], value(i))
	}
	return len(t.kinds) - 1
}

func (t *sortTable) truncate(columns int) {
	t.kinds, t.dicts = t.kinds[:columns], t.dicts[:columns]
	for i, row := range t.rows {
		t.rows[i] = row[:columns]
	}
}

func sortDictOf(values []vec.Value, sorted bool) *vec.Dict {
	d := &vec.Dict{Sorted: sorted}
	for _, v := range values {
		d.Values = append(d.Values, v.Str)
	}
	if sorted {
		slices.Sort(d.Values)
		d.Values = slices.Compact(d.Values)
	}
	return d
}

func sortRandomValue(r *rand.Rand, kind vec.Kind, style int) vec.Value {
	extremes := []int64{math.MinInt64, math.MinInt64 + 1, -1, 0, 1, math.MaxInt64 - 1, math.MaxInt64}
	x := []int64{r.Int64N(300) - 100, int64(r.Uint64()), int64(r.Uint64()) >> r.IntN(64), extremes[r.IntN(len(extremes))]}[style]
	switch kind {
	case vec.FloatKind:
		special := []float64{math.NaN(), -math.NaN(), 0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1)}
		if r.IntN(4) == 0 {
			return vec.FloatValue(special[r.IntN(len(special))])
		}
		return vec.FloatValue(float64(x) / 7)
	case vec.WideKind:
		return vec.WideValue(vec.Product(x, []int64{1, r.Int64()}[r.IntN(2)]))
	case vec.IntervalKind:
		return vec.PeriodValue(vec.Period{Micros: x * int64(r.IntN(2)), Months: r.Int32N(3) - 1, Days: 30 * r.Int32N(3)})
	case vec.TextKind:
		tail := make([]byte, r.IntN([]int{3, 9, 20, 9}[style]))
		for i := range tail {
			tail[i] = "\x00ab\xff"[r.IntN(4)]
		}
		if r.IntN(1000) == 0 { // too rare for a sample to see
			style = 0
		}
		return vec.TextValue([]string{"", "", strings.Repeat("/common", 3+r.IntN(3)), "prefix"}[style] + string(tail))
	}
	return vec.IntValue(x)
}

// input cuts the table into batches. In some tables the last batch is not coded like the others.
func (t *sortTable) input(r *rand.Rand) (in sortInput) {
	codes := make([]map[string]int64, len(t.dicts))
	for c, d := range t.dicts {
		if d != nil {
			codes[c] = map[string]int64{}
			for code, s := range d.Values {
				codes[c][s] = int64(code)
			}
		}
	}
	mixed := r.IntN(3) == 0
	for rest := t.rows; len(rest) > 0; {
		b := vec.NewBatch(t.kinds)
		b.Len = min(len(rest), vec.BatchSize, 1+r.IntN(4*vec.BatchSize))
		for c, v := range b.Cols {
			v.Make(b.Len)
			for i, row := range rest[:b.Len] {
				if row[c].Null { // over a value that must not matter
					v.Set(i, vec.Value{Int: int64(i), Str: "beneath"[i%7:], Null: true})
				} else {
					v.Set(i, row[c])
				}
			}
			if t.dicts[c] != nil && (!mixed || b.Len < len(rest)) {
				texts, nulls := v.Strs, v.Nulls
				for i := range v.MakeCodes(b.Len, t.dicts[c]) {
					v.Ints[i] = codes[c][texts[i]]
				}
				v.Nulls, v.Stable = nulls, true
			}
		}
		in, rest = append(in, b), rest[b.Len:]
	}
	return in
}

func (t *sortTable) allColumns() []int {
	columns := make([]int, len(t.kinds))
	for i := range columns {
		columns[i] = i
	}
	return columns
}

func (t *sortTable) compare(keys []SortKey, a, b sortRow) int {
	for _, k := range keys {
		x, y := a[k.Column], b[k.Column]
		c, reverse := int(vec.Bit(x.Null)-vec.Bit(y.Null)), k.NullsFirst
		if !x.Null && !y.Null {
			c, reverse = t.kinds[k.Column].Compare(x, y), k.Descending
		}
		if c != 0 {
			return c * int(1-2*vec.Bit(reverse))
		}
	}
	return 0
}

func (t *sortTable) sorted(keys []SortKey) []sortRow {
	return slices.SortedFunc(slices.Values(t.rows), func(a, b sortRow) int { return t.compare(keys, a, b) })
}

func sortRandomKinds(r *rand.Rand, n int) (kinds []vec.Kind) {
	for range n {
		kinds = append(kinds, []vec.Kind{0, 0, vec.FloatKind, vec.WideKind, vec.IntervalKind, vec.TextKind, vec.TextKind}[r.IntN(7)])
	}
	return kinds
}

// sortRandomKeys orders by the columns from up to to.
func sortRandomKeys(r *rand.Rand, from, to int) (keys []SortKey) {
	for c := from; c < to; c++ {
		keys = append(keys, SortKey{c, r.IntN(2) == 0, r.IntN(2) == 0})
	}
	return keys
}

// sortTrial is one seeded case of a property test.
type sortTrial struct {
	*testing.T
	r    *rand.Rand
	size int
	env  Env
}

// sortTrials runs a property on small tables, on some that spill, and on a few that take several buckets in memory.
func sortTrials(t *testing.T, property func(sortTrial)) {
	for seed := range uint64(90) {
		r := rand.New(rand.NewPCG(seed, 1))
		size, limit := r.IntN(1<<r.IntN(12)), r.Int64N(2)
		switch {
		case seed%30 == 0:
			size, limit = 50_000+r.IntN(30_000), 0
		case seed%6 == 0:
			size, limit = 6000+r.IntN(12_000), []int64{1, 1, 4 << 20}[r.IntN(3)]
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			property(sortTrial{t, r, size, Env{Threads: 1 + r.IntN(3), Budget: &mem.Budget{Limit: limit}}})
		})
	}
}

// run returns the rows of a plan, which must give all its memory back.
func (t sortTrial) run(root Operator, loops ...vec.Loop) (result []sortRow) {
	t.Helper()
	plan := Plan{Root: root, Loops: loops}
	err := plan.Run(context.Background(), t.env, InOrder(func(b *vec.Batch) error {
		for i := range b.Len {
			row := make(sortRow, len(b.Cols))
			for c, v := range b.Cols {
				row[c] = v.Get(i)
			}
			result = append(result, row)
		}
		return nil
	}))
	if err != nil {
		t.Fatal(err)
	}
	if used := t.env.Budget.Used(); used != 0 {
		t.Fatalf("%d bytes are still in use", used)
	}
	return result
}
