package sqlcgen

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	goruntime "runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sqlc-gen/sqlc-gen/runtime"
)

func inBothEngines(t *testing.T, test func(*testing.T, *Session)) {
	for _, mode := range []Codegen{CodegenOff, CodegenOn} {
		t.Run("codegen "+mode.String(), func(t *testing.T) {
			if mode == CodegenOn && testing.Short() {
				t.Skip("compiles")
			}
			test(t, newSession(t, Config{Codegen: mode}))
		})
	}
}

func wantCollected[T any](t *testing.T, q Query, want ...T) {
	t.Helper()
	got, err := Collect[T](t.Context(), q)
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(runtime.Decimal{})); err != nil || diff != "" {
		t.Errorf("error %v, difference %s", err, diff)
	}
}

func collectError[T any](q Query) error {
	_, err := Collect[T](context.Background(), q)
	return err
}

type (
	userID int64
	Stamps struct {
		Made time.Time `db:"made_at"`
		Text string    // hidden by everything's own
	}
	point struct {
		X    float64
		Tags []*string
	}
	everything struct {
		Stamps
		UserID   userID
		Yes      bool
		Tiny     int8
		Short    uint16
		Huge     uint64
		Single   float32
		Text     string
		Bytes    []byte
		UUID     [16]byte
		Price    runtime.Decimal `decimal:"12,2"`
		Fortune  runtime.Decimal `decimal:"30,1"`
		Day      runtime.Date
		Clock    runtime.TimeOfDay
		Span     runtime.Interval
		Maybe    *int32
		Note     sql.NullString
		Ratio    sql.Null[float64]
		Points   []point
		Home     *point
		Counts   map[string][]int
		Skipped  int `db:"-"`
		Callback func()
	}
)

func TestValuesMakeTheRoundTrip(t *testing.T) {
	rows := []everything{{
		Stamps{Made: time.UnixMicro(1e15 + 1).UTC()}, 1, true, -128, 65535, math.MaxUint64, 0.1, "a\x00é", []byte{0, 1, 255}, [16]byte{255, 15: 1},
		runtime.NewDecimal(-1999, 2), runtime.NewDecimal(math.MaxInt64, 1), runtime.NewDate(1969, 7, 20), 1e6, runtime.Interval{Micros: 1, Months: -2, Days: 3},
		new(int32(-7)), sql.NullString{String: "n", Valid: true}, sql.Null[float64]{V: 0.5, Valid: true},
		[]point{{1.5, []*string{nil, new("\x01")}}}, &point{-1, []*string{}}, map[string][]int{"b": {1, 2}, "a": {}}, 0, nil,
	}, {
		UserID: 2, Bytes: []byte{}, Price: runtime.NewDecimal(0, 2), Fortune: runtime.NewDecimal(0, 1), Points: []point{}, Counts: map[string][]int{},
	}}
	inBothEngines(t, func(t *testing.T, s *Session) {
		const all = "SELECT * EXCLUDE (callback) REPLACE (user_id * 1 AS user_id) FROM t WHERE user_id % 5 > ?"
		must(t, Register(s, "t", rows))
		wantCollected(t, s.Query(all, 0), rows...)
		must(t, Register(s, "t", []*everything{&rows[0], &rows[1]}))
		wantCollected(t, s.Query(all, 1), &rows[1])
	})
}

type sale struct {
	ID     int32
	Region string
	Amount float64
	Day    runtime.Date
}

func sales(n int) []sale {
	rows := make([]sale, n)
	for i := range rows {
		rows[i] = sale{int32(i), "r" + strconv.Itoa(i%4), float64(i % 100), runtime.Date(i % 10)}
	}
	return rows
}

func TestSlicesJoinFiles(t *testing.T) {
	type total struct {
		Name   string
		Amount float64
		Sales  int
	}
	path := writeFile(t, t.TempDir(), "it's.csv", "region,name\nr0,north\nr1,south\n")
	inBothEngines(t, func(t *testing.T, s *Session) {
		must(t, Register(s, "sales", sales(100_000)))
		must(t, s.RegisterFile(t.Context(), "the regions", path))
		const query = `SELECT name, sum(amount) AS amount, count(*) AS sales FROM sales JOIN "the regions" USING (region) WHERE day IN (:Days) GROUP BY 1 ORDER BY 1`
		wantCollected(t, s.Query(query, sql.Named("days", []string{"1970-01-01", "1970-01-02"})), total{"north", 200_000, 5000}, total{"south", 205_000, 5000})
		wantCollected[total](t, s.Query(query, sql.Named("days", []runtime.Date(nil))))
	})
}

func TestArguments(t *testing.T) {
	s := newSession(t, Config{Codegen: CodegenOff})
	must(t, Register(s, "sales", sales(3)))
	for _, c := range []struct {
		sql       string
		arg, want any
	}{
		{"SELECT count(*) FROM sales WHERE id > ?", 0.5, int64(2)},
		{"SELECT count(*) FROM sales WHERE id < ?", 1 << 40, int64(3)},
		{"SELECT count(*) FROM sales WHERE id = ?", "2", int64(1)},
		{"SELECT count(*) FROM sales WHERE day < ?", time.Unix(1, 0), int64(1)},
		{"SELECT count(*) FROM sales WHERE id IN (:x)", sql.Named("X", []float64{1, 1.5}), int64(1)},
		{"SELECT count(*) FROM sales WHERE :x IS NULL OR id = :x", sql.Named("x", (*int)(nil)), int64(3)},
		{"SELECT count(*) FROM (FROM sales LIMIT ?)", 2, int64(2)},
		{"SELECT max(day + ?) FROM sales", 3, runtime.Date(5)},
		{"SELECT ? + 1", math.MaxInt32, int64(math.MaxInt32 + 1)},
		{"SELECT ?", nil, nil},
		{"SELECT ?", runtime.NewDecimal(-123456, 5), runtime.NewDecimal(-123456, 5)},
		{"SELECT ?", point{1, []*string{nil}}, map[string]any{"x": 1.0, "tags": []any{nil}}},
		{"SELECT ?", map[int]bool{1: true}, map[any]any{int64(1): true}},
		{"SELECT sum(x) FROM unnest(?) t(x)", []int8{100, 100}, int64(200)},
	} {
		t.Run(c.sql, func(t *testing.T) { wantCollected(t, s.Query(c.sql, c.arg), c.want) })
	}
	must(t, s.Exec(t.Context(), "CREATE TABLE t (price DECIMAL(5,2))"))
	must(t, s.Exec(t.Context(), "INSERT INTO t VALUES (?), (?)", 19.99, 5))
	wantCollected(t, s.Query("FROM t"), runtime.NewDecimal(1999, 2), runtime.NewDecimal(500, 2))
}

func TestMistakesAreExplained(t *testing.T) {
	s := newSession(t, Config{Codegen: CodegenOff})
	must(t, Register(s, "t", []everything{{Price: runtime.NewDecimal(1, 3)}}))
	must(t, Register(s, "holes", []*sale{nil}))
	type tree struct{ Children []tree }
	type twins struct {
		A int
		B int `db:"a"`
	}
	for want, err := range map[string]error{
		`the column "tag" has no field in sqlcgen.point; did you mean "tags"?`: collectError[point](s.Query("SELECT 1 AS x, ['a'] AS tag")),
		`sqlcgen.point.Tags needs the column "tags"`:                           collectError[point](s.Query("SELECT 1 AS x")),
		`the column "x" comes twice`:                                           collectError[point](s.Query("SELECT 1 AS x, 2 AS x")),
		`sqlcgen.point.X: the column "x" has the type VARCHAR, which float64`:  collectError[point](s.Query("SELECT 'a' AS x, ['a'] AS tags")),
		`the column "x" is NULL, which int cannot hold`:                        collectError[int](s.Query("SELECT NULL AS x")),
		`an element of the column "x" is NULL`:                                 collectError[[]int](s.Query("SELECT [1, NULL] AS x")),
		`overflow: the column "x" is -1, which uint64 cannot hold`:             collectError[uint64](s.Query("SELECT -1 AS x")),
		"the result has 2 columns":                                             collectError[int](s.Query("SELECT 1, 2")),
		"the field Callback cannot be used: func() has no SQL type":            collectError[Row](s.Query("SELECT callback FROM t")),
		"0.001 does not fit DECIMAL(12,2)":                                     collectError[Row](s.Query("SELECT price FROM t")),
		"a row of a table is a nil pointer":                                    collectError[Row](s.Query("FROM holes")),
		"parameter 2 has no value":                                             collectError[Row](s.Query("SELECT ?, ?", 1)),
		"there is no parameter $1":                                             collectError[Row](s.Query("SELECT :a", 1)),
		`there is no parameter "totl"; did you mean "total"?`:                  collectError[Row](s.Query("SELECT :total", sql.Named("totl", 1))),
		"would be rounded to fit":                                              collectError[Row](s.Query("SELECT day + ? FROM t", 1.5)),
		"a slice goes to IN (:name)":                                           collectError[Row](s.Query("SELECT 1 IN (?)", []int{1})),
		"sqlcgen.tree contains itself":                                         collectError[Row](s.Query("SELECT ?", tree{})),
		"a query is one statement, not 2":                                      collectError[Row](s.Query("SELECT 1; SELECT 2")),
		"the query is the zero value":                                          collectError[Row](Query{}),
		"structs or pointers to structs, not int":                              Register(s, "u", []int{1}),
		`A and B of sqlcgen.twins are both the column "a"`:                     Register(s, "u", []twins{}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v; want one with %s", err, want)
		}
	}
}

func TestOneWantsOneRow(t *testing.T) {
	s := newSession(t, Config{Codegen: CodegenOff})
	for rows, want := range map[int]error{0: sql.ErrNoRows, 1: nil, 1e12: ErrManyRows} {
		if _, err := One[int](t.Context(), s.Query(fmt.Sprintf("FROM range(%d)", rows))); !errors.Is(err, want) {
			t.Errorf("%d rows gave %v", rows, err)
		}
	}
	wantCollected(t, s.Query("SELECT {x: 1, tags: ['a']} AS p"), point{1, []*string{new("a")}})
}

func TestRegisteringAgainReplacesTheRows(t *testing.T) {
	s := newSession(t, Config{Codegen: CodegenOff})
	must(t, Register(s, "sales", sales(2)))
	must(t, s.Exec(t.Context(), "CREATE VIEW v AS FROM sales; CACHE TABLE v"))
	count, err := s.Prepare(t.Context(), "SELECT count(*) FROM v")
	must(t, err)
	for _, n := range []int{0, 5} {
		must(t, Register(s, "SALES", sales(n)))
		wantCollected(t, count.Query(), n)
	}
}

func TestStreamStopsAndKeepsItsRows(t *testing.T) {
	inBothEngines(t, func(t *testing.T, s *Session) {
		endless := s.Query("SELECT 'row ' || range FROM range(1000000000000)")
		var kept []string
		for text, err := range Stream[string](t.Context(), endless) {
			must(t, err)
			if kept = append(kept, text); len(kept) == 200_000 {
				break
			}
		}
		stacks := make([]byte, 1<<20)
		if running := string(stacks[:goruntime.Stack(stacks, true)]); strings.Contains(running, "(*Series)") {
			t.Errorf("the query goes on:\n%s", running)
		}
		for i, text := range kept {
			if text != "row "+strconv.Itoa(i) {
				t.Fatalf("row %d has become %q", i, text)
			}
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var last error
		for _, last = range Stream[string](ctx, endless) {
			cancel()
		}
		if !errors.Is(last, context.Canceled) {
			t.Errorf("cancelling gave %v", last)
		}
	})
}

func TestCollectSeesOnlyTheWidenedSchema(t *testing.T) {
	s := newSession(t, Config{Codegen: CodegenOff})
	must(t, s.RegisterFile(t.Context(), "t", writeFile(t, t.TempDir(), "late.csv", "n,tag\n"+strings.Repeat("1,x\n", 300_000)+"1.5,y\n")))
	if got, err := Collect[any](t.Context(), s.Query("SELECT n FROM t")); err != nil || len(got) != 300_001 || got[0] != 1.0 {
		t.Errorf("got %d rows, and %v", len(got), err)
	}
}

func TestPluginQueries(t *testing.T) {
	dir := t.TempDir()
	given := func(name, text string) Config {
		return Config{Tables: map[string][]string{"T": {writeFile(t, dir, name, text)}, "other": {"absent.csv"}}}
	}
	builder, path := newSession(t, given("a.csv", "n,tag\n1,a\n")), filepath.Join(dir, "q.so")
	if testing.Short() || builder.engine.Children {
		t.Skip("needs to build and load a plugin")
	}
	source, err := Parse(t.Context(), "q.sql", "-- name: Tags\nSELECT tag || '!' FROM t WHERE n > :least")
	must(t, err)
	must(t, builder.Build(t.Context(), source, BuildOptions{Output: path, Plugin: true}))
	plugin, err := newSession(t, given("b.csv", "n,tag\n1,b\n2,c\n")).LoadPlugin(path)
	must(t, err)
	wantCollected(t, plugin.Query("Tags", sql.Named("least", 1)), "c!")
	for want, q := range map[string]Query{"the names are Tags": plugin.Query("Tag"), "1.5 would be rounded": plugin.Query("Tags", sql.Named("least", 1.5))} {
		if err := q.Exec(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v; want one with %q", err, want)
		}
	}
}

func BenchmarkCollect(b *testing.B) {
	type total struct {
		Region string
		Amount float64
	}
	const query = "SELECT region, sum(amount) AS amount FROM sales WHERE amount > ? GROUP BY region"
	for _, rows := range []int{10, 1_000_000} {
		for _, mode := range []Codegen{CodegenOff, CodegenOn} {
			s := newSession(b, Config{Codegen: mode})
			must(b, Register(s, "sales", sales(rows)))
			prepared, err := s.Prepare(b.Context(), query)
			must(b, err)
			measure := func(way string, q func() Query) {
				b.Run(fmt.Sprintf("rows=%d/codegen=%s/%s", rows, mode, way), func(b *testing.B) {
					b.ReportAllocs()
					must(b, collectError[total](q()))
					for b.Loop() {
						must(b, collectError[total](q()))
					}
				})
			}
			measure("prepared", func() Query { return prepared.Query(5.0) })
			measure("text", func() Query { return s.Query(query, 5.0) })
		}
	}
}
