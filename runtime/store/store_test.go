package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/vectest"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

func fieldsOf(ids ...vec.ID) (fields []vec.Field) {
	for _, id := range ids {
		fields = append(fields, vec.Field{Type: id.Type()})
	}
	return fields
}

func build(fields []vec.Field, budget *mem.Budget, batches ...*vec.Batch) (*Table, error) {
	builder := NewBuilder(fields, budget)
	part := builder.NewPart()
	for _, b := range batches {
		if err := errors.Join(part.Add(b), part.Commit()); err != nil {
			return nil, err
		}
	}
	return builder.Finish()
}

// batchesOf returns n rows of one column.
func batchesOf(kind vec.Kind, n int, value func(row int) vec.Value) (batches []*vec.Batch) {
	for from := 0; from < n; from += vec.BatchSize {
		b := vec.NewBatch([]vec.Kind{kind})
		b.Len = min(n-from, vec.BatchSize)
		b.Cols[0].Make(b.Len)
		for i := range b.Len {
			b.Cols[0].Set(i, value(from+i))
		}
		batches = append(batches, b)
	}
	return batches
}

func tableOf(id vec.ID, n int, value func(row int) vec.Value) *Table {
	return must(build(fieldsOf(id), nil, batchesOf(id.Type().Kind(), n, value)...))
}

func visit(t *Table, column int, f func(v *vec.Vector)) {
	reader := must(t.Scan(context.Background(), &vec.ScanRequest{})).NewReader()
	v := &vec.Vector{Kind: t.fields[column].Type.Kind()}
	for must(reader.NextMorsel()) >= 0 {
		for must(reader.NextBatch()) > 0 {
			f(must(v, reader.Column(column, nil, v)))
		}
	}
}

func appendValues(values []vec.Value, v *vec.Vector) []vec.Value {
	for i := range v.Len() {
		values = append(values, v.Get(i))
	}
	return values
}

// checkColumn compares a column's values, bounds and statistics with those of want.
func checkColumn(t *testing.T, table *Table, column int, want []vec.Value) {
	t.Helper()
	var got []vec.Value
	stats, kind := table.Stats().Columns[column], table.fields[column].Type.Kind()
	visit(table, column, func(v *vec.Vector) {
		got = appendValues(got, v)
		if !v.Stable || kind == vec.IntKind && (!v.Bounded || v.Min != stats.Min.Int || v.Max != stats.Max.Int) {
			t.Fatalf("column %d: a vector is not stable, or lacks the column's bounds", column)
		}
	})
	if !slices.Equal(got, want) {
		t.Fatalf("column %d has other values", column)
	}
	present := slices.DeleteFunc(got, func(v vec.Value) bool { return v.Null })
	nulls := len(want) - len(present)
	if stats.Nulls != float64(nulls) || table.Fields()[column].NotNull != (nulls == 0) || stats.HasRange != (len(present) > 0) {
		t.Fatalf("column %d has %d NULLs in %d rows, but %+v", column, nulls, len(want), stats)
	}
	if len(present) == 0 {
		return
	}
	sorted := nulls == 0 && slices.IsSortedFunc(present, kind.Compare)
	slices.SortFunc(present, kind.Compare)
	present = slices.CompactFunc(present, func(a, b vec.Value) bool { return kind.Compare(a, b) == 0 })
	if kind.Compare(stats.Min, present[0]) != 0 || kind.Compare(stats.Max, present[len(present)-1]) != 0 ||
		stats.Sorted != sorted || stats.Unique && len(present) != len(want) ||
		len(table.runs) == 1 && !within(stats.Distinct, float64(len(present)), 0.04) {
		t.Fatalf("column %d: %+v for %d values from %v, sorted %v", column, stats, len(present), present[0], sorted)
	}
}

func within(got, want, share float64) bool { return math.Abs(got-want) <= share*want }

func TestTableHoldsWhatWasAdded(t *testing.T) {
	fields := fieldsOf(vec.BigInt, vec.Double, vec.HugeInt, vec.Interval, vec.Varchar)
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			var columns []*vectest.Column
			for _, f := range fields {
				columns = append(columns, vectest.NewColumn(r, f.Type.Kind(), vectest.Spreads[r.IntN(len(vectest.Spreads))]))
			}
			table, want := must(build(fields, nil)), make([][]vec.Value, len(fields))
			for range r.IntN(4) {
				batches, size := make([]*vec.Batch, r.IntN(1<<r.IntN(7))), 1<<r.IntN(12)
				for i := range batches {
					batches[i] = vectest.Batch(r, 1+r.IntN(size), columns...)
					for c, v := range batches[i].Cols {
						want[c] = appendValues(want[c], v)
					}
				}
				before, rows := table, table.Rows()
				table = table.Append(must(build(fields, nil, batches...)))
				checkColumn(t, before, 4, want[4][:rows])
			}
			for c := range fields {
				checkColumn(t, table, c, want[c])
			}
			if got := table.Stats().Sample.Len; got != min(len(want[0]), sampleRows) {
				t.Errorf("the sample has %d of %d rows", got, len(want[0]))
			}
		})
	}
}

func TestEncodings(t *testing.T) {
	const n = 300_000
	text := func(distinct int) func(int) vec.Value {
		return func(row int) vec.Value { return vec.TextValue(strconv.Itoa(1e7 + row%distinct)) }
	}
	for _, test := range []struct {
		name        string
		id          vec.ID
		value       func(row int) vec.Value
		bytesPerRow float64
		dicts       int
		unique      bool
		distinct    float64
	}{
		{"dense key", vec.BigInt, func(row int) vec.Value { return vec.IntValue(1e15 + int64(row)) }, 2, 0, true, n},
		{"sparse key", vec.BigInt, func(row int) vec.Value { return vec.IntValue(int64(mix(uint64(row)))) }, 8, 0, true, n},
		{"one repeat", vec.BigInt, func(row int) vec.Value { return vec.IntValue(int64(mix(uint64(row % (n - 1))))) }, 8, 0, false, n},
		{"beneath NULLs", vec.BigInt, func(row int) vec.Value { return vec.Value{Int: int64(row%2) << 50, Null: row%2 == 1} }, 1.125, 0, false, 1},
		{"narrow wide", vec.HugeInt, func(row int) vec.Value { return vec.WideValue(vec.Widen(int64(row%200 - 100))) }, 1, 0, false, 200},
		{"few texts", vec.Varchar, text(100), 1, 1, false, 100},
		{"many texts", vec.Varchar, text(n), 16, 0, false, n},
		{"no texts", vec.Varchar, func(int) vec.Value { return vec.NullValue }, 1.125, 1, false, 0},
	} {
		table, dicts := tableOf(test.id, n, test.value), map[*vec.Dict]bool{}
		visit(table, 0, func(v *vec.Vector) {
			if v.Dict != nil {
				dicts[v.Dict] = true
			}
		})
		stats, size := table.Stats().Columns[0], float64(table.Bytes())/n
		if !within(size, test.bytesPerRow, 0.02) || len(dicts) != test.dicts || stats.Unique != test.unique || !within(stats.Distinct, test.distinct, 0.03) {
			t.Errorf("%s: %.3f bytes a row, %d dictionaries, %+v", test.name, size, len(dicts), stats)
		}
	}
}

func TestManyInsertsLeaveFewRuns(t *testing.T) {
	table := tableOf(vec.BigInt, 0, nil)
	var want []vec.Value
	for i := range int64(5000) {
		want = append(want, vec.IntValue(i))
		table = table.Append(tableOf(vec.BigInt, 1, func(int) vec.Value { return vec.IntValue(i) }))
	}
	checkColumn(t, table, 0, want)
	if stats := table.Stats().Columns[0]; len(table.runs) > 8 || !stats.Unique || stats.Distinct != 5000 {
		t.Errorf("%d runs, %+v", len(table.runs), stats)
	}
}

func TestBuilderHonoursBudget(t *testing.T) {
	batch := batchesOf(vec.FloatKind, vec.BatchSize, func(int) vec.Value { return vec.Value{} })
	budget := &mem.Budget{Limit: 1 << 20}
	if must(build(fieldsOf(vec.Double), budget, batch...)); budget.Used() != 0 {
		t.Errorf("a finished builder still holds %d bytes", budget.Used())
	}
	var limit *mem.LimitError
	if _, err := build(fieldsOf(vec.Double), budget, slices.Repeat(batch, 3000)...); !errors.As(err, &limit) {
		t.Errorf("48 MB within a limit of 1 MB gave %v", err)
	}
}

func TestAnalyze(t *testing.T) {
	const n = 20 * segmentRows
	for _, test := range []struct {
		name            string
		value           func(row int) vec.Value
		distinct, nulls float64
		sorted          bool
	}{
		{"key", func(row int) vec.Value { return vec.IntValue(int64(row)) }, n, 0, true},
		{"clustered", func(row int) vec.Value { return vec.IntValue(int64(row / 4 * 8)) }, n / 4, 0, true},
		{"scattered", func(row int) vec.Value { return vec.IntValue(int64(mix(uint64(row)) % 100_000 * 1000)) }, 100_000, 0, false},
		{"constant", func(int) vec.Value { return vec.IntValue(0) }, 1, 0, true},
		{"few", func(row int) vec.Value { return vec.Value{Int: int64(row % 7 * 1000), Null: row%4 == 0} }, 7, n / 4, false},
	} {
		table := tableOf(vec.BigInt, n, test.value)
		for _, options := range []AnalyzeOptions{{}, {Morsels: 4}, {Morsels: 4, Rows: n}, {Morsels: 1}} {
			options.Threads = 3
			stats := must(Analyze(t.Context(), table, table.Fields(), options))
			if c := stats.Columns[0]; stats.Rows != n || !within(c.Distinct, test.distinct, 0.2) || !within(c.Nulls, test.nulls, 0.01) || c.Sorted != test.sorted || c.Unique {
				t.Errorf("%s with %+v: %v rows, %+v", test.name, options, stats.Rows, c)
			}
			options.Threads = 1
			alone := must(Analyze(t.Context(), table, table.Fields(), options)).Sample
			if alone.Len != sampleRows || !slices.Equal(alone.Cols[0].Ints, stats.Sample.Cols[0].Ints) {
				t.Errorf("%s with %+v: the sample depends on the threads", test.name, options)
			}
		}
	}
}

func TestAnalyzeStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	table := tableOf(vec.BigInt, 10, func(int) vec.Value { return vec.Value{} })
	if _, err := Analyze(ctx, table, table.Fields(), AnalyzeOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkBuild(b *testing.B) {
	const n = 1 << 20
	text := func(distinct uint64) func(int) vec.Value {
		return func(row int) vec.Value { return vec.TextValue(fmt.Sprint("text number ", mix(uint64(row))%distinct)) }
	}
	for _, test := range []struct {
		name  string
		id    vec.ID
		value func(row int) vec.Value
	}{
		{"Ints", vec.BigInt, func(row int) vec.Value { return vec.IntValue(int64(mix(uint64(row)) % 2500)) }},
		{"Floats", vec.Double, func(row int) vec.Value { return vec.FloatValue(float64(row)) }},
		{"FewTexts", vec.Varchar, text(7)},
		{"RepeatedTexts", vec.Varchar, text(n / 5)},
		{"DistinctTexts", vec.Varchar, text(math.MaxInt64)},
	} {
		b.Run(test.name, func(b *testing.B) {
			batches := batchesOf(test.id.Type().Kind(), n, test.value)
			for b.Loop() {
				must(build(fieldsOf(test.id), nil, batches...))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/n, "ns/row")
		})
	}
}
