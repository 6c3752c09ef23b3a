package exec

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/store"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// scanSource is a column of a test table. It gives each row's value.
type scanSource struct {
	id    vec.ID
	value func(r *rand.Rand, row int) vec.Value
}

func scanInts(value func(r *rand.Rand, row int) int64) scanSource {
	return scanSource{vec.BigInt, func(r *rand.Rand, row int) vec.Value { return vec.IntValue(value(r, row)) }}
}

func scanUniform(n int64) scanSource {
	return scanInts(func(r *rand.Rand, _ int) int64 { return r.Int64N(n) })
}

func scanTexts(distinct int) scanSource {
	words := []string{"red", "green", "blue", "", "grey", "evergreen"}
	return scanSource{vec.Varchar, func(r *rand.Rand, _ int) vec.Value {
		n := r.IntN(distinct)
		return vec.TextValue(fmt.Sprint(words[n%6], n/6, words[n/6%6]))
	}}
}

func (s scanSource) withNulls() scanSource {
	return scanSource{s.id, func(r *rand.Rand, row int) vec.Value {
		v := s.value(r, row)
		v.Null = r.IntN(8) == 0 && row/5000%2 == 0
		return v
	}}
}

func scanOneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// scanFixture is a cached table, with its values by column.
type scanFixture struct {
	*store.Table
	columns []*vec.Vector
}

func newScanFixture(t testing.TB, n int, sources ...scanSource) scanFixture {
	fields := make([]vec.Field, len(sources))
	for i, s := range sources {
		fields[i].Type = s.id.Type()
	}
	r, all, view := rand.New(rand.NewPCG(1, 2)), vec.NewBatch(vec.Kinds(fields)), vec.NewBatch(vec.Kinds(fields))
	for i, v := range all.Cols {
		v.Make(n)
		for row := range n {
			v.Set(row, sources[i].value(r, row))
		}
	}
	builder := store.NewBuilder(fields, nil)
	part := builder.NewPart()
	for from := 0; from < n; from += vec.BatchSize {
		view.View(all, from, min(n, from+vec.BatchSize))
		scanMust(t, part.Add(view))
	}
	scanMust(t, part.Commit())
	table, err := builder.Finish()
	scanMust(t, err)
	return scanFixture{table, all.Cols}
}

func scanMust(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func (f scanFixture) scan(outputs int, indexes ...int) *Scan {
	s := &Scan{Outputs: outputs}
	for _, i := range indexes {
		s.Columns = append(s.Columns, ScanColumn{i, f.columns[i].Kind})
	}
	return s
}

// scanLoop makes a filtering loop from a test of one value.
func scanLoop(passes func(vec.Value) bool) vec.Loop {
	return func(f *vec.Frame) error {
		passed, n := f.MakePassed(f.In.Len), 0
		for row := range f.In.Len {
			passed[n] = int32(row)
			n += int(vec.Bit(passes(f.In.Cols[0].Get(row))))
		}
		f.Pass(n)
		return nil
	}
}

// spiedTable counts batches. It can hide packing, as a file format may, and the order of dictionaries.
type spiedTable struct {
	vec.Table
	opaque  bool
	batches atomic.Int64
	request *vec.ScanRequest
}

type spiedScanner struct {
	vec.Scanner
	table *spiedTable
}

type spiedReader struct {
	vec.Reader
	table   *spiedTable
	decoded map[int]bool
	dicts   map[*vec.Dict]*vec.Dict
}

func (t *spiedTable) Scan(ctx context.Context, request *vec.ScanRequest) (vec.Scanner, error) {
	t.request = request
	scanner, err := t.Table.Scan(ctx, request)
	return spiedScanner{scanner, t}, err
}

func (s spiedScanner) NewReader() vec.Reader {
	return spiedReader{s.Scanner.NewReader(), s.table, map[int]bool{}, map[*vec.Dict]*vec.Dict{}}
}

func (r spiedReader) NextBatch() (int, error) {
	clear(r.decoded)
	n, err := r.Reader.NextBatch()
	r.table.batches.Add(int64(min(n, 1)))
	return n, err
}

func (r spiedReader) Packed(column int) (vec.Packed, bool) {
	p, ok := r.Reader.Packed(column)
	return p, ok && !r.table.opaque
}

func (r spiedReader) Column(column int, rows []int32, out *vec.Vector) error {
	if r.decoded[column] {
		return vec.Fault("a column was decoded twice")
	}
	r.decoded[column] = true
	err := r.Reader.Column(column, rows, out)
	if out.Dict != nil && r.table.opaque {
		if r.dicts[out.Dict] == nil {
			r.dicts[out.Dict] = &vec.Dict{Values: out.Dict.Values}
		}
		out.Dict = r.dicts[out.Dict]
	}
	return err
}

// scanCase is a random scan, with what each of its tests means for one value.
type scanCase struct {
	*Scan
	q                  *query
	required, optional [][]func(vec.Value) bool // by column
}

func (c *scanCase) addTest(r *rand.Rand, column int, values *vec.Vector) {
	kind, x := values.Kind, values.Get(r.IntN(values.Len()))
	require := func(passes func(vec.Value) bool) { c.required[column] = append(c.required[column], passes) }
	switch id := len(c.KeyFilters) + len(c.Thresholds) + 1; r.IntN(6) {
	case 0, 1, 2:
		op := CompareOp(r.IntN(5))
		c.q.Params = append(c.q.Params, x)
		c.Comparisons = append(c.Comparisons, Comparison{column, op, scanOneOf(r, Operand{Value: x}, Operand{Param: len(c.q.Params)})})
		require(func(v vec.Value) bool {
			order := kind.Compare(v, x)
			return !v.Null && !x.Null && [...]bool{order == 0, order < 0, order <= 0, order > 0, order >= 0}[op]
		})
	case 3:
		p, nulls := Predicate{Column: column, Loop: len(c.q.loops)}, r.IntN(2) == 0
		passes := func(v vec.Value) bool { return v.Int%3 != 0 || strings.HasSuffix(v.Str, "e") }
		if like := func(v vec.Value) bool { return strings.Contains(v.Str, "green1") }; kind == vec.TextKind && r.IntN(3) > 0 {
			if p.Contains, passes = "green", like; r.IntN(2) == 0 {
				p.Contains, p.Excludes, passes = "", "green", func(v vec.Value) bool { return !like(v) }
			}
		}
		if p.Contains+p.Excludes == "" && (kind == vec.IntKind || kind == vec.TextKind) && r.IntN(2) == 0 {
			for range 1 + r.IntN(4) {
				if member := values.Get(r.IntN(values.Len())); !member.Null {
					p.Among = append(p.Among, member)
				}
			}
			slices.SortFunc(p.Among, kind.Compare)
			nulls, passes = false, func(v vec.Value) bool { return slices.Contains(p.Among, v) }
		}
		orNull := func(v vec.Value) bool { return v.Null && nulls || !v.Null && passes(v) }
		c.Predicates, c.q.loops = append(c.Predicates, p), append(c.q.loops, scanLoop(orNull))
		require(orNull)
	case 4:
		rows, set, keys := make([]int32, scanOneOf(r, 0, 1, 50, 5000, 100_000)), map[vec.Value]bool{}, vec.Vector{Kind: kind}
		for i := range rows {
			rows[i] = r.Int32N(int32(values.Len()))
			set[values.Get(int(rows[i]))] = true
		}
		keys.Gather(&values.Data, rows)
		c.q.keyFilters.set(id, newKeyFilter(c.q, &mem.Account{Budget: c.q.Budget}, &keys))
		c.KeyFilters = append(c.KeyFilters, Hint{column, id})
		c.optional[column] = append(c.optional[column], func(v vec.Value) bool { return !v.Null && set[v] })
	default:
		bound := &threshold{descending: r.IntN(2) == 0}
		if !x.Null {
			bound.value.Store(&x)
		}
		c.q.thresholds.set(id, bound)
		c.Thresholds = append(c.Thresholds, Hint{column, id})
		c.optional[column] = append(c.optional[column], func(v vec.Value) bool {
			order := kind.Compare(v, x)
			return x.Null || v.Null || order == 0 || order > 0 == bound.descending
		})
	}
}

func (c *scanCase) passes(tests [][]func(vec.Value) bool, f scanFixture, row int) bool {
	for column, list := range tests {
		for _, passes := range list {
			if !passes(f.columns[c.Columns[column].Index].Get(row)) {
				return false
			}
		}
	}
	return true
}

// check runs a scan whose first column is the row's number, and compares it with a test of each row.
func (c *scanCase) check(t *testing.T, f scanFixture) {
	given, last := make([]bool, f.Rows()), -1
	scanMust(t, c.produce(c.q, inTurn(InOrder(func(b *vec.Batch) error {
		for i, row := range b.Cols[0].Ints {
			if int(row) <= last {
				return fmt.Errorf("row %d came after %d", row, last)
			}
			given[row], last = true, int(row)
			for column, v := range b.Cols {
				if got, want := v.Get(i), f.columns[c.Columns[column].Index].Get(int(row)); got != want || v.Len() != b.Len {
					return fmt.Errorf("row %d, column %d: got %v, want %v", row, column, got, want)
				}
			}
		}
		return nil
	}))))
	for row, got := range given {
		if may := c.passes(c.required, f, row); got && !may || !got && may && c.passes(c.optional, f, row) {
			t.Fatalf("row %d: given is %v, by %+v", row, got, *c.Scan)
		}
	}
}

func TestScanAgreesWithNaiveFilter(t *testing.T) {
	wide := func(shift int) scanSource {
		return scanSource{vec.HugeInt, func(r *rand.Rand, _ int) vec.Value {
			return vec.WideValue(vec.Product(r.Int64N(100)-50, 1<<shift))
		}}
	}
	sources := []scanSource{
		scanInts(func(_ *rand.Rand, row int) int64 { return int64(row) }),
		scanInts(func(_ *rand.Rand, row int) int64 { return int64(row / 7 * 5) }).withNulls(),
		scanUniform(10), scanUniform(3000).withNulls(), scanUniform(1 << 31),
		scanInts(func(r *rand.Rand, _ int) int64 { return scanOneOf(r, math.MinInt64, math.MaxInt64, int64(r.Uint64())) }).withNulls(),
		scanSource{vec.Double, func(r *rand.Rand, _ int) vec.Value {
			return vec.FloatValue(scanOneOf(r, 0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), r.NormFloat64()))
		}}.withNulls(),
		wide(0).withNulls(), wide(60),
		{vec.Interval, func(r *rand.Rand, _ int) vec.Value {
			return vec.PeriodValue(vec.Period{Months: r.Int32N(3), Days: r.Int32N(70)})
		}},
		scanTexts(20), scanTexts(9000).withNulls(), scanTexts(1 << 30).withNulls(),
	}
	for _, size := range []struct{ rows, cases int }{{1, 100}, {100, 600}, {5000, 400}, {270_000, 50}} {
		f := newScanFixture(t, size.rows, sources...)
		for seed := range size.cases {
			t.Run(fmt.Sprint(size.rows, "/", seed), func(t *testing.T) {
				r := rand.New(rand.NewPCG(uint64(seed), uint64(size.rows)))
				indexes := []int{0}
				for _, i := range r.Perm(len(sources) - 1)[:3] {
					indexes = append(indexes, i+1)
				}
				c := scanCase{
					Scan:     f.scan(1+r.IntN(4), indexes...),
					q:        newQuery(t.Context(), nil, Env{Tables: []vec.Table{&spiedTable{Table: f, opaque: r.IntN(3) == 0}}, Threads: 3}),
					required: make([][]func(vec.Value) bool, 4), optional: make([][]func(vec.Value) bool, 4),
				}
				for range 1 + r.IntN(4) {
					column := r.IntN(4)
					c.addTest(r, column, f.columns[indexes[column]])
				}
				c.check(t, f)
			})
		}
	}
}

// scanCount returns how many rows a scan gives.
func scanCount(t testing.TB, s *Scan, q *query) int {
	var n atomic.Int64
	scanMust(t, s.produce(q, func(*worker) consumer {
		return collector(func(b *vec.Batch) error { n.Add(int64(b.Len)); return nil })
	}))
	return int(n.Load())
}

func TestScanSkipsWork(t *testing.T) {
	const n, morselRows = 100_000, 16 * vec.BatchSize
	f := newScanFixture(t, n, scanInts(func(_ *rand.Rand, row int) int64 { return int64(row) }), scanTexts(20), scanUniform(50))
	var calls atomic.Int64
	loops := []vec.Loop{scanLoop(func(v vec.Value) bool { calls.Add(1); return v.Str != "red0red" })}
	for _, test := range []struct {
		name                 string
		setUp                func(s *Scan, q *query)
		rows, batches, calls int
	}{
		{"no test", func(*Scan, *query) {}, n, 49, 0},
		{"range", func(s *Scan, _ *query) { s.Comparisons = []Comparison{{0, Less, Operand{Value: vec.IntValue(10)}}} }, 10, 16, 0},
		{"keys", func(s *Scan, q *query) {
			keys := &vec.Vector{Data: vec.Data{Ints: []int64{5, 2*morselRows + 500}}}
			s.KeyFilters = []Hint{{0, 1}}
			q.keyFilters.set(1, newKeyFilter(q, &mem.Account{Budget: q.Budget}, keys))
		}, 2, 32, 0},
		{"threshold", func(s *Scan, q *query) {
			s.Thresholds = []Hint{{0, 1}}
			q.thresholds.set(1, &threshold{descending: true})
			q.thresholds.get(1).value.Store(&vec.Value{Int: n - 3})
		}, 3, 1, 0},
		{"small range", func(s *Scan, _ *query) { s.Predicates = []Predicate{{Column: 2}} }, n, 49, 50},
	} {
		table := &spiedTable{Table: f}
		s, q := f.scan(0, 0, 1, 2), newQuery(t.Context(), loops, Env{Tables: []vec.Table{table}, Threads: 2})
		test.setUp(s, q)
		got := []int{scanCount(t, s, q), int(table.batches.Load()), int(calls.Swap(0))}
		if want := []int{test.rows, test.batches, test.calls}; !slices.Equal(got, want) {
			t.Errorf("%s: rows, batches and loop calls are %v, want %v", test.name, got, want)
		}
	}

	table, s := &spiedTable{Table: f}, f.scan(0, 1)
	s.Predicates = []Predicate{{}}
	if scanCount(t, s, newQuery(t.Context(), loops, Env{Tables: []vec.Table{table}})); calls.Load() != 20 {
		t.Errorf("a dictionary of 20 was tested %d times", calls.Load())
	}
	if matches := table.request.Matches; matches(1, vec.TextValue("red0red")) || !matches(1, vec.TextValue("other")) {
		t.Error("Matches disagrees with the predicate")
	}
}

func TestKeyFilterIsExactWhereItSays(t *testing.T) {
	probes := vec.Vector{Data: vec.Data{Ints: []int64{math.MinInt64, 0, 1, 2, 3, 4, 1 << 40, math.MaxInt64}}}
	for _, test := range []struct {
		keys  []int64
		exact bool
	}{
		{nil, true}, {[]int64{2}, true}, {[]int64{1, 2, 3}, true}, {[]int64{1, 1, 3}, true},
		{[]int64{0, 1 << 40}, false}, {[]int64{math.MinInt64, math.MaxInt64}, false},
	} {
		q := newQuery(t.Context(), nil, Env{})
		f := newKeyFilter(q, &mem.Account{Budget: q.Budget}, &vec.Vector{Data: vec.Data{Ints: test.keys}})
		s, mask := (&columnTest{condition: f}).newSieve(), simd.Mask{0xFF}
		scanMust(t, s.siftVector(mask, &probes, 8))
		for i, x := range probes.Ints {
			exact := f.full || f.bitmap.Bits != nil
			if key := slices.Contains(test.keys, x); exact != test.exact || mask.Has(i) != key && (key || exact) {
				t.Errorf("keys %v: exact is %v, and %d passing is %v", test.keys, exact, x, mask.Has(i))
			}
		}
	}
}
