package parquet

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/vectest"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

type row = vectest.Row

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func encodeRows(fields []vec.Field, rows []row, options files.Options, batch int) ([]byte, error) {
	var file bytes.Buffer
	w, err := Format.NewWriter(&file, fields, options)
	if err == nil {
		err = vectest.WriteRows(w, fields, rows, batch)
	}
	if err == nil {
		err = w.Close()
	}
	return file.Bytes(), err
}

func openBytes(t testing.TB, file []byte) (*files.Table, error) {
	path := filepath.Join(t.TempDir(), "t.parquet")
	must(t, os.WriteFile(path, file, 0o600))
	return files.Open(t.Context(), files.Definition{Paths: []string{path}}, files.Config{Formats: files.Formats{Format}})
}

func tableOf(t testing.TB, fields []vec.Field, rows []row, options files.Options) *files.Table {
	file, err := encodeRows(fields, rows, options, 1500)
	must(t, err)
	table, err := openBytes(t, file)
	must(t, err)
	return table
}

func checkRows(t *testing.T, table *files.Table, request vec.ScanRequest, want []row) {
	t.Helper()
	got, err := vectest.ReadRows(t.Context(), table, table.Fields(), request)
	if must(t, err); len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
	for i := range want {
		if !slices.Equal(got[i], want[i]) {
			t.Fatalf("row %d is %v, want %v", i, got[i], want[i])
		}
	}
}

func fieldsOf(types ...vec.Type) []vec.Field {
	fields := make([]vec.Field, len(types))
	for i, t := range types {
		fields[i] = vec.Field{Name: fmt.Sprint("c", i), Type: t}
	}
	return fields
}

func everyType() []vec.Field {
	integer, text := vec.Integer.Type(), vec.Varchar.Type()
	types := []vec.Type{
		vec.DecimalOf(4, 1), vec.DecimalOf(18, 3), vec.DecimalOf(38, 10), vec.ListOf(integer), vec.ListOf(vec.ListOf(text)),
		vec.MapOf(text, vec.StructOf(fieldsOf(vec.Double.Type(), vec.ListOf(vec.Boolean.Type()))...)),
		vec.StructOf(fieldsOf(vec.StructOf(fieldsOf(vec.UUID.Type())...), vec.ListOf(vec.StructOf(fieldsOf(text)...)))...),
	}
	for id := vec.Null; id < vec.List; id++ {
		if id != vec.Decimal && id != vec.HugeInt {
			types = append(types, id.Type())
		}
	}
	return fieldsOf(types...)
}

// habit is how values are drawn, which decides the encodings that they get.
type habit struct {
	distinct, repeats int
	nullShare         float64
}

func (h habit) draw(r *rand.Rand, t vec.Type) vec.Value {
	if r.Float64() < h.nullShare || t.ID == vec.Null {
		return vec.NullValue
	}
	x := uint64(r.IntN(h.distinct)) * 0x9e3779b97f4a7c15
	switch lo, hi := t.Range(); {
	case t.IsNested():
		return vec.TextValue(string(h.drawNested(r, t)))
	case t.Kind() == vec.TextKind:
		return vec.TextValue(strings.Repeat(fmt.Sprintf("é%x", x>>40), int(x%4)))
	case t.Kind() == vec.FloatKind:
		return vec.FloatValue([]float64{float64(int16(x)) / 4, 0, math.Inf(-1)}[x>>8%3])
	case t.ID == vec.Interval:
		return vec.PeriodValue(vec.Period{Months: int32(x % 99), Days: int32(x % 7), Micros: int64(x>>40) * 1000})
	case t.ID == vec.UBigInt:
		return vec.IntValue(int64(x))
	case t.Kind() == vec.WideKind:
		return vec.WideValue(vec.Product(int64(x), 1<<60))
	case t.ID == vec.Date || t.ID == vec.Time:
		return vec.IntValue(int64(x >> 44))
	case hi < math.MaxInt64:
		return vec.IntValue(lo + int64(x%uint64(hi-lo+1)))
	}
	return vec.IntValue(int64(x))
}

func (h habit) drawNested(r *rand.Rand, t vec.Type) (b []byte) {
	if t.ID == vec.Struct {
		for _, member := range t.Fields {
			b = vec.AppendElement(b, member.Type, h.draw(r, member.Type))
		}
		return b
	}
	for i := range r.IntN(4) {
		if t.ID == vec.List {
			b = vec.AppendElement(b, t.Elem(), h.draw(r, t.Elem()))
		} else {
			value := t.Fields[1].Type
			b = vec.CloseNested(vec.AppendElement(vec.AppendText(vec.OpenNested(b), fmt.Sprint(i)), value, h.draw(r, value)))
		}
	}
	return b
}

func randomRows(r *rand.Rand, fields []vec.Field, n int) []row {
	rows := make([]row, n)
	for _, field := range fields {
		h := habit{[]int{1, 5, 300, 1 << 30}[r.IntN(4)], []int{1, 1, 40, 3000}[r.IntN(4)], []float64{0, 0, 0.001, 0.3, 1}[r.IntN(5)]}
		var v vec.Value
		for i := range rows {
			if r.IntN(h.repeats) == 0 || i == 0 {
				v = h.draw(r, field.Type)
			}
			rows[i] = append(rows[i], v)
		}
	}
	return rows
}

// checkPicks reads a few columns of each batch, at random rows.
func checkPicks(t *testing.T, r *rand.Rand, table *files.Table, want []row) {
	t.Helper()
	request := &vec.ScanRequest{Threads: 1}
	for column := range table.Fields() {
		request.Columns = append(request.Columns, column)
	}
	scanner, err := table.Scan(t.Context(), request)
	must(t, err)
	reader, b := scanner.NewReader(), vec.NewBatch(vec.Kinds(table.Fields()))
	for len(want) > 0 {
		_, err := reader.NextMorsel()
		for must(t, err); ; want = want[b.Len:] {
			b.Len, err = reader.NextBatch()
			if must(t, err); b.Len == 0 {
				break
			}
			for _, column := range r.Perm(len(b.Cols))[r.IntN(len(b.Cols)):] {
				oneIn, v := []int{1, 2, 20, 1000}[r.IntN(4)], b.Cols[column]
				picks := slices.DeleteFunc(slices.Clone(vec.AllRows(b.Len)), func(int32) bool { return r.IntN(oneIn) > 0 })
				for range r.IntN(3) {
					if packed, ok := reader.Packed(column); ok && packed.Text.At(b.Len-1) != want[b.Len-1][column].Str {
						t.Fatalf("column %d is packed wrongly", column)
					}
				}
				must(t, reader.Column(column, picks, v))
				for i, pick := range picks {
					got := v.Get(i)
					if got != want[pick][column] || v.Bounded && !got.Null && (v.Ints[i] < v.Min || v.Ints[i] > v.Max) {
						t.Fatalf("column %d is %v within %d and %d, want %v", column, got, v.Min, v.Max, want[pick][column])
					}
				}
			}
		}
	}
	must(t, scanner.Close())
}

func TestRoundTrip(t *testing.T) {
	fields := everyType()
	for seed, test := range []struct {
		rows                   int
		compression, groupRows string
	}{
		{0, "snappy", "1e6"}, {1, "none", "1e6"}, {77, "gzip", "1e6"}, {7000, "zstd", "3000"}, {7000, "lz4", "1e6"},
		{45_000, "snappy", "1e6"}, {25_000, "snappy", "22000"}, {25_000, "none", "1e6"},
	} {
		t.Run(fmt.Sprint(test), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(uint64(seed), 1))
			rows := randomRows(r, fields, test.rows)
			table := tableOf(t, fields, rows, files.Options{"compression": test.compression, "row_group_size": test.groupRows})
			if got, want := vec.StructOf(table.Fields()...), vec.StructOf(fields...); !got.Equal(want) {
				t.Fatalf("the columns are %s, want %s", got, want)
			}
			checkRows(t, table, vec.ScanRequest{}, rows)
			checkPicks(t, r, table, rows)
		})
	}
}

func counting(n int, value func(i int) vec.Value) []row {
	rows := make([]row, n)
	for i := range rows {
		rows[i] = row{value(i)}
	}
	return rows
}

func ordinal(i int) vec.Value { return vec.IntValue(int64(i)) }

func TestLargeRowGroupIsSharedBetweenThreads(t *testing.T) {
	rows := counting(2*morselRows+5, ordinal)
	table := tableOf(t, fieldsOf(vec.Integer.Type()), rows, files.Options{"row_group_size": "1e7"})
	scanner, err := table.Scan(t.Context(), &vec.ScanRequest{Columns: []int{0}})
	if must(t, err); scanner.Morsels() != 2 {
		t.Errorf("there are %d morsels, want 2", scanner.Morsels())
	}
	must(t, scanner.Close())
	checkRows(t, table, vec.ScanRequest{}, rows)
}

func TestSplitsCoverEachRowOnce(t *testing.T) {
	rows := counting(20_000, ordinal)
	table := tableOf(t, fieldsOf(vec.BigInt.Type()), rows, files.Options{"row_group_size": "1500"})
	splits, err := table.Splits(10_000)
	if must(t, err); len(splits) < 5 {
		t.Fatalf("there are only %d splits", len(splits))
	}
	checkRows(t, table.Only(splits...), vec.ScanRequest{}, rows)
	checkRows(t, table.Only(), vec.ScanRequest{}, nil)
}

func TestStatisticsSkipRows(t *testing.T) {
	const page = 21_000 // the first multiple of the batches' size past pageRows
	withNaN := func(i int) vec.Value { return vec.FloatValue([]float64{float64(i), math.NaN()}[vec.Bit(i == 5)]) }
	for _, test := range []struct {
		name     string
		id       vec.ID
		value    func(int) vec.Value
		sought   vec.Value
		from, to int
	}{
		{"one page", vec.BigInt, ordinal, vec.IntValue(3*page + 1), 3 * page, 4 * page},
		{"nothing", vec.Integer, ordinal, vec.IntValue(-1), 0, 0},
		{"unsigned", vec.UInteger, func(i int) vec.Value { return ordinal(1<<31 - 10 + i) }, vec.IntValue(1 << 31), 0, page},
		{"text", vec.Varchar, func(i int) vec.Value { return vec.TextValue(fmt.Sprintf("%05d", i)) }, vec.TextValue("21000"), page, 2 * page},
		{"NaN may be anywhere", vec.Double, withNaN, vec.FloatValue(math.NaN()), 0, 4 * page},
		{"low floats", vec.Double, withNaN, vec.FloatValue(-1), 0, 2 * page},
	} {
		t.Run(test.name, func(t *testing.T) {
			rows, kind := counting(4*page, test.value), test.id.Type().Kind()
			table := tableOf(t, fieldsOf(test.id.Type()), rows, files.Options{"row_group_size": fmt.Sprint(2 * page)})
			checkRows(t, table, vec.ScanRequest{Filtered: []int{0}, MayMatch: func(_ int, lo, hi vec.Value) bool {
				return kind.Compare(lo, test.sought) <= 0 && kind.Compare(test.sought, hi) <= 0
			}}, rows[test.from:test.to])
		})
	}
}

func TestFooterGivesStats(t *testing.T) {
	rows := counting(9000, func(i int) vec.Value { return vec.Value{Int: int64(i % 100), Null: i%100 == 99} })
	stats := tableOf(t, fieldsOf(vec.Date.Type()), rows, files.Options{"row_group_size": "3000"}).Stats(t.Context())
	want := vec.ColumnStats{Distinct: 99, Nulls: 90, HasRange: true, Max: vec.IntValue(98)}
	if stats.Rows != 9000 || stats.Columns[0] != want {
		t.Errorf("got %+v, want 9000 rows and %+v", stats, want)
	}
}

func TestSmallDictionariesAreShared(t *testing.T) {
	var shared sharedTexts
	codes := make([]int64, 2)
	first := shared.encode(codes, []string{"b", "a"})
	if again := shared.encode(codes, []string{"a", "b"}); again != first || !slices.Equal(codes, []int64{0, 1}) {
		t.Errorf("the same texts gave %v and %v", again, codes)
	}
	grown := shared.encode(codes, []string{"b", "ab"})
	if !slices.Equal(grown.Values, []string{"a", "ab", "b"}) || !slices.Equal(codes, []int64{2, 1}) || len(first.Values) != 2 {
		t.Errorf("a new text gave %v and %v, and left %v", grown, codes, first)
	}
}

func TestWriterRefusesWhatItWouldChange(t *testing.T) {
	nullKey := vec.CloseNested(vec.AppendNull(vec.AppendNull(vec.OpenNested(nil))))
	for _, test := range []struct {
		typ   vec.Type
		value vec.Value
		want  string
	}{
		{vec.Interval.Type(), vec.PeriodValue(vec.Period{Days: -1}), "negative"},
		{vec.Interval.Type(), vec.PeriodValue(vec.Period{Micros: 1}), "millisecond"},
		{vec.HugeInt.Type(), vec.WideValue(vec.Int128{Hi: math.MaxInt64}), "38 digits"},
		{vec.MapOf(vec.Date.Type(), vec.Date.Type()), vec.TextValue(string(nullKey)), "NULL key"},
	} {
		if _, err := encodeRows(fieldsOf(test.typ), []row{{test.value}}, nil, 1); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want an error with %q", test.typ, err, test.want)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	const n = 500_000
	r := rand.New(rand.NewPCG(1, 2))
	for name, column := range map[string]struct {
		id       vec.ID
		distinct int
	}{"PlainIntegers": {vec.Time, 1 << 30}, "CodedIntegers": {vec.Date, 2500}, "PlainText": {vec.Varchar, 1 << 30}, "CodedText": {vec.Varchar, 7}} {
		t := column.id.Type()
		table := tableOf(b, fieldsOf(t), counting(n, func(int) vec.Value { return habit{distinct: column.distinct}.draw(r, t) }), nil)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(b, drain(b, table))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/n, "ns/row")
		})
	}
}

// drain decodes a table's first million rows and keeps none.
func drain(t testing.TB, table *files.Table) error {
	request, b := &vec.ScanRequest{MayMatch: func(int, vec.Value, vec.Value) bool { return true }}, vec.NewBatch(vec.Kinds(table.Fields()))
	for column := range b.Cols {
		request.Columns, request.Filtered = append(request.Columns, column), append(request.Filtered, column)
	}
	scanner, err := table.Scan(t.Context(), request)
	if err != nil {
		return err
	}
	defer func() { must(t, scanner.Close()) }()
	reader := scanner.NewReader()
	for rows := 0; rows < 1e6 && err == nil; rows += b.Len {
		if b.Len == 0 {
			if morsel, err := reader.NextMorsel(); morsel < 0 {
				return err
			}
		}
		b.Len, err = reader.NextBatch()
		for column := 0; column < len(b.Cols) && b.Len > 0 && err == nil; column++ {
			err = reader.Column(column, nil, b.Cols[column])
		}
	}
	return err
}
