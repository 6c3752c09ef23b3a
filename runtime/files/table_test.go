package files_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/vectest"
	"github.com/sqlc-gen/sqlc-gen/runtime/csv"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/parquet"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

var formats = files.Formats{csv.Format, parquet.Format}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

// tree is files' contents by path.
type tree map[string]string

// plant makes the files in a new working directory.
func plant(t *testing.T, contents tree) {
	t.Chdir(t.TempDir())
	for path, text := range contents {
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(text), 0o666))
	}
}

func field(name string, id vec.ID) vec.Field { return vec.Field{Name: name, Type: id.Type()} }

func open(t *testing.T, paths ...string) *files.Table {
	table, err := files.Open(t.Context(), files.Definition{Paths: paths}, files.Config{Formats: formats})
	must(t, err)
	return table
}

// show spells a table's columns and rows, or its error. It widens the table as a session would.
func show(ctx context.Context, table *files.Table, request vec.ScanRequest) string {
	rows, err := vectest.ReadRows(ctx, table, table.Fields(), request)
	if widen, ok := errors.AsType[*files.WidenError](err); ok {
		if table, err = widen.Table.Widen(widen); err == nil {
			return show(ctx, table, request)
		}
	}
	if err != nil {
		return filepath.ToSlash(err.Error())
	}
	text := []byte(strings.TrimPrefix(vec.StructOf(table.Fields()...).String(), "STRUCT"))
	for _, row := range rows {
		for i, v := range row {
			if text = append(text, " |"[min(i, 1)]); !v.Null {
				text = spell.Append(text, table.Fields()[i].Type, v)
			}
		}
	}
	return string(text)
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestReading(t *testing.T) {
	plant(t, tree{
		"a/1.csv": "x,y\n1,2\n", "a/2.CSV": "Y,z\n3.5,t\n", "a/_SUCCESS": "", "a/.1.csv.crc": "?", "a/notes.doc": "?",
		"a/_temporary/0.csv": "x\n9\n", "a/deep/er/3.csv": "x\n4\n", "odd[1].csv": "x\n5\n", "bare/000000_0": "x\n6\n", "empty/_SUCCESS": "",
		"p/k=a%2Fb/n=1/f.csv": "x\n1\n", "p/k=c+d%/n=2/f.csv": "x,late\n2,3\n", "p/k=__HIVE_DEFAULT_PARTITION__/n=3/f.csv": "x,early\n3,4\n",
		"zeros/m=01/f.csv": "x\n1\n", "days/_d=2026-01-02/f.csv": "x\n1\n",
	})
	x, missing := field("x", vec.Integer), field("w", vec.Date)
	for _, test := range []struct {
		path       string
		definition files.Definition
		want       string
	}{
		{path: "a", want: "(x BIGINT, y DOUBLE, z VARCHAR) 1|2.0| |3.5|t 4||"},
		{path: "a/*.csv", want: "(x BIGINT, y BIGINT) 1|2"},
		{path: "a/**/[13].csv", want: "(x BIGINT, y BIGINT) 1|2 4|"},
		{path: "odd[1].csv", want: "(x BIGINT) 5"},
		{path: "p", want: "(x BIGINT, late BIGINT, early BIGINT, k VARCHAR, n BIGINT) 3||4||3 1|||a/b|1 2|3||c+d%|2"},
		{path: "zeros", want: "(x BIGINT, m VARCHAR) 1|01"},
		{path: "days", want: "(x BIGINT, _d DATE) 1|2026-01-02"},
		{path: "none.csv", want: "none.csv: no such file or directory"},
		{path: "a/*.parquet", want: "a/*.parquet: no file matches"},
		{path: "empty", want: "empty: there is no data file to take the columns from"},
		{path: "bare", want: "bare/000000_0: the name does not tell the format; declare a table USING one of csv, parquet"},
		{path: "s3://bucket/x.csv", want: "s3://bucket/x.csv: URLs are not supported"},
		{"bare", files.Definition{Format: "CSV"}, "(x BIGINT) 6"},
		{"empty", files.Definition{Format: "csv", Columns: []vec.Field{x}}, "(x INTEGER)"},
		{"zeros", files.Definition{Columns: []vec.Field{field("m", vec.Integer), x}}, "(m INTEGER, x INTEGER) 1|1"},
		{"zeros", files.Definition{Options: files.Options{"hive_partitioning": "false"}}, "(x BIGINT) 1"},
		{"a/1.csv", files.Definition{Columns: []vec.Field{x, missing}}, "a/1.csv: column w is missing; set allow_missing to read it as NULL"},
		{"a/1.csv", files.Definition{Columns: []vec.Field{x, missing}, Options: files.Options{"allow_missing": "true"}}, "(x INTEGER, w DATE) 1|"},
		{"none.csv", files.Definition{Columns: []vec.Field{x}, Options: files.Options{"allow_missing": "true"}}, "(x INTEGER)"},
	} {
		t.Run(test.path, func(t *testing.T) {
			test.definition.Paths = []string{test.path}
			table, err := files.Open(t.Context(), test.definition, files.Config{Formats: formats})
			if err != nil {
				expect(t, filepath.ToSlash(err.Error()), test.want)
			} else {
				expect(t, show(t.Context(), table, vec.ScanRequest{}), test.want)
			}
		})
	}
}

// spy counts the files that are inspected, and those that are being scanned.
type spy struct {
	files.Format
	inspected, open, mostOpen atomic.Int64
}

type spiedScanner struct {
	vec.Scanner
	spy *spy
}

func (s *spy) Inspect(ctx context.Context, source *files.Source) (*files.Layout, error) {
	s.inspected.Add(1)
	return s.Format.Inspect(ctx, source)
}

func (s *spy) Scan(ctx context.Context, request *files.Request) (vec.Scanner, error) {
	s.mostOpen.Store(max(s.open.Add(1), s.mostOpen.Load()))
	scanner, err := s.Format.Scan(ctx, request)
	return spiedScanner{scanner, s}, err
}

func (s spiedScanner) Close() error {
	s.spy.open.Add(-1)
	return s.Scanner.Close()
}

func TestPartitionsArePrunedAndFewFilesAreOpen(t *testing.T) {
	contents := tree{}
	for day := range 60 {
		contents[fmt.Sprintf("t/day=%d/f.csv", day)] = fmt.Sprintf("x\n%d\n", 10*day)
	}
	plant(t, contents)
	format, warnings := &spy{Format: csv.Format}, ""
	table, err := files.Open(t.Context(),
		files.Definition{Paths: []string{"t"}, Columns: []vec.Field{field("x", vec.Integer)}, Partitions: []vec.Field{field("day", vec.Integer)}},
		files.Config{Formats: files.Formats{format}, Warn: func(message string) { warnings += message }})
	must(t, errors.Join(err, table.Check(t.Context())))
	on := func(day int64) vec.ScanRequest {
		return vec.ScanRequest{Filtered: []int{1}, Matches: func(_ int, v vec.Value) bool { return v.Int == day }}
	}
	expect(t, fmt.Sprint(table.Stats(t.Context()).Columns[1].Distinct), "60")
	expect(t, show(t.Context(), table, on(7)), "(x INTEGER, day INTEGER) 70|7")
	expect(t, show(t.Context(), table, on(99))+" "+warnings, "(x INTEGER, day INTEGER) the filters leave no partition of t")
	expect(t, fmt.Sprint(format.inspected.Load()), "1")

	show(t.Context(), table, vec.ScanRequest{})
	if format.inspected.Load() != 60 || format.mostOpen.Load() > 3 || format.open.Load() != 0 {
		t.Errorf("%d inspected, %d open at once, %d left open", format.inspected.Load(), format.mostOpen.Load(), format.open.Load())
	}
}

func TestEachScanSeesTheFilesAsTheyAre(t *testing.T) {
	plant(t, tree{"t/k=1/f.csv": "x\n1\n"})
	table := open(t, "t")
	before, err := table.Fingerprint()
	must(t, errors.Join(err, os.Mkdir("t/k=two", 0o777), os.WriteFile("t/k=two/f.csv", []byte("x\n2.5\n"), 0o666)))
	if after, err := table.Fingerprint(); after == before || err != nil {
		t.Errorf("the fingerprint stayed the same, with error %v", err)
	}
	expect(t, show(t.Context(), table, vec.ScanRequest{}), "(x DOUBLE, k VARCHAR) 1.0|1 2.5|two")
}

func TestPipeIsReadOnce(t *testing.T) {
	table, err := files.Open(t.Context(), files.Definition{Format: "csv", Paths: []string{files.Stdin}},
		files.Config{Formats: formats, Stdin: strings.NewReader("x\n1\n2\n")})
	if must(t, err); !table.Piped() {
		t.Error("the table is not piped")
	}
	expect(t, show(t.Context(), table, vec.ScanRequest{}), "(x BIGINT) 1 2")
	expect(t, show(t.Context(), table, vec.ScanRequest{}), "standard input: a pipe can be read only once; use CACHE TABLE to read it again")
}

func TestStoredTypesAreUnified(t *testing.T) {
	point := func(members ...vec.Field) vec.Type { return vec.ListOf(vec.StructOf(members...)) }
	a, b := field("a", vec.Integer), field("b", vec.Varchar)
	for _, test := range []struct {
		first, second vec.Type
		values        [2]string
		declared      vec.ID
		want          string
	}{
		{vec.TinyInt.Type(), vec.UTinyInt.Type(), [2]string{"-1", "255"}, 0, "(c SMALLINT) -1 255"},
		{vec.BigInt.Type(), vec.UBigInt.Type(), [2]string{"-1", "18446744073709551615"}, 0, "(c HUGEINT) -1 18446744073709551615"},
		{vec.Integer.Type(), vec.DecimalOf(4, 2), [2]string{"-7", "1.25"}, 0, "(c DECIMAL(12,2)) -7.00 1.25"},
		{vec.Float.Type(), vec.DecimalOf(30, 1), [2]string{"0.5", "-2.5"}, 0, "(c DOUBLE) 0.5 -2.5"},
		{vec.Date.Type(), vec.Timestamp.Type(), [2]string{"1969-01-01", "2026-01-01 01:00:00"}, 0, "(c TIMESTAMP) 1969-01-01 00:00:00 2026-01-01 01:00:00"},
		{point(a), point(b, a), [2]string{"[{'a': 1}, NULL]", "[{'b': x, 'a': 2}]"}, 0, "(c STRUCT(a INTEGER, b VARCHAR)[]) [{'a': 1, 'b': NULL}, NULL] [{'a': 2, 'b': x}]"},
		{vec.Varchar.Type(), vec.Date.Type(), [2]string{"x", "2026-01-01"}, 0, "1.parquet: column c is DATE here, but VARCHAR in the table"},
		{vec.Integer.Type(), vec.Double.Type(), [2]string{"1", "2"}, vec.Integer, "1.parquet: column c is DOUBLE here, but INTEGER in the table"},
		{vec.Integer.Type(), vec.BigInt.Type(), [2]string{"1", "300"}, vec.TinyInt, "1.parquet: column c: " + spell.Invalid("300", vec.TinyInt.Type()).Error()},
	} {
		plant(t, nil)
		for i, typ := range []vec.Type{test.first, test.second} {
			v, err := spell.Parse(typ, test.values[i])
			must(t, err)
			must(t, write(t.Context(), files.Target{Path: fmt.Sprint(i, ".parquet")}, []vec.Field{{Name: "c", Type: typ}}, vectest.Row{v}))
		}
		definition := files.Definition{Paths: []string{"*.parquet"}}
		if test.declared != vec.Null {
			definition.Columns = []vec.Field{field("c", test.declared)}
		}
		table, err := files.Open(t.Context(), definition, files.Config{Formats: formats})
		must(t, err)
		expect(t, show(t.Context(), table, vec.ScanRequest{}), test.want)
	}
}

func TestTables(t *testing.T) {
	plant(t, tree{"d/a.CSV.gz": "", "d/b/x.csv": "", "d/c.parquet/part.parquet": "", "d/notes.doc": "", "d/.git/x.csv": ""})
	tables, err := files.Tables("d", formats)
	must(t, err)
	expect(t, filepath.ToSlash(fmt.Sprint(tables)), "map[a:d/a.CSV.gz b:d/b c:d/c.parquet]")
}
