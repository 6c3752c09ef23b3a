package sqlcgen

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/engine"
	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func wantRows(t *testing.T, s *Session, sql string, want ...string) {
	t.Helper()
	if got, err := answer(t.Context(), s, sql, false, false); err != nil || !slices.Equal(got, want) {
		t.Errorf("%s\ngave %.10q, %v; want %q", sql, got[:min(len(got), 10)], err, want)
	}
}

func wantFailure(t *testing.T, s *Session, sql, want string) {
	t.Helper()
	if err := s.Exec(t.Context(), sql); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s\ngave the error %v; want one with %q", sql, err, want)
	}
}

func writeFile(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return filepath.ToSlash(path)
}

func TestWholeRuntimeIsEmbedded(t *testing.T) {
	must(t, fs.WalkDir(os.DirFS("."), "runtime", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if _, nested := os.Stat(filepath.Join(path, "go.mod")); entry.IsDir() && (entry.Name() == "testdata" || nested == nil) {
			return fs.SkipDir
		}
		wanted := filepath.Ext(path) == ".s" || filepath.Ext(path) == ".go" && !strings.HasSuffix(path, "_test.go")
		if _, err := runtimeTree.ReadFile(path); wanted && err != nil {
			t.Errorf("%s is not embedded; add a pattern in source.go", path)
		}
		return nil
	}))
}

func TestLateValuesWidenTheSchema(t *testing.T) {
	// The long result outgrows what is held back, so the rest of its file is checked first.
	for name, rows := range map[string]int{"short": 300_000, "long": 1_500_000} {
		t.Run(name, func(t *testing.T) {
			path := writeFile(t, t.TempDir(), "late.csv", "n,tag\n"+strings.Repeat("1,x\n", rows/3)+"1.5,y\n"+strings.Repeat("1,x\n", rows*2/3)+"2b,z\n")
			got, err := answer(t.Context(), newSession(t, Config{Codegen: CodegenOff}), "SELECT * FROM '"+path+"'", false, false)
			if err != nil || len(got) != rows+2 || got[0] != "1 | x" || got[rows/3] != "1.5 | y" || got[rows+1] != "2b | z" {
				t.Errorf("got %d rows, from %q, and %v", len(got), got[:min(len(got), 2)], err)
			}
		})
	}
	path := writeFile(t, t.TempDir(), "late.jsonl", strings.Repeat(`{"n": 1}`+"\n", 300_000)+`{"n": 0.5, "late": 7}`)
	for _, c := range [][2]string{
		{"SELECT sum(late) FROM t", "7"},
		{"CACHE TABLE t; SELECT sum(n), max(late) FROM t", "300000.5 | 7"},
		{"CREATE TABLE u AS SELECT n FROM t; SELECT min(n) FROM u", "0.5"},
	} {
		wantRows(t, newSession(t, Config{Codegen: CodegenOff, Tables: map[string][]string{"T": {path}}}), c[0], c[1])
	}
}

func TestAutoChangesOverWhileRunning(t *testing.T) {
	s := newSession(t, Config{})
	if s.engine.Children {
		t.Skip("plugins do not load here")
	}
	// The table compiles the plan when it is half read, as a build in the background would.
	var plan *engine.Plan
	s.engine.Observe = func(p *engine.Plan) { plan = p }
	must(t, s.Exec(t.Context(), "CREATE TABLE stored AS SELECT range AS n FROM range(100000)"))
	for _, c := range [][2]string{
		{"SELECT sum(n * 2), count(*), max(n), avg(n) FROM t WHERE n % 2 = 1 GROUP BY n < 0", "5000000000 | 50000 | 99999 | 50000.0"},
		{"SELECT max(CAST(n AS VARCHAR)), median(n), len(list(n + 1)) FROM t", "99999 | 49999.5 | 100000"},
	} {
		attachWatched(t, s, func(batches int) error {
			if batches != 20 {
				return nil
			}
			return s.engine.Compile(t.Context(), plan)
		})
		wantRows(t, s, c[0], c[1])
	}
}

// attachWatched makes t a view of the table called stored that calls watch before each batch of a reader.
func attachWatched(t *testing.T, s *Session, watch func(batches int) error) {
	t.Helper()
	statement, err := s.Prepare(t.Context(), "SELECT * FROM stored")
	must(t, err)
	must(t, s.planner.Try(t.Context(), &planner.Prepared{Syntax: statement.template.Syntax}, func(compiled *planner.Statement, r *program.Runner) error {
		rows := r.Table(compiled.Main.Script.Tables[0]).Rows
		s.planner.Attach("t", rows.Fields(), watchedTable{rows, watch}, nil)
		return nil
	}))
}

type watchedTable struct {
	vec.Table
	watch func(int) error
}

func (w watchedTable) Scan(ctx context.Context, request *vec.ScanRequest) (vec.Scanner, error) {
	scanner, err := w.Table.Scan(ctx, request)
	return watchedScanner{scanner, w.watch}, err
}

type watchedScanner struct {
	vec.Scanner
	watch func(int) error
}

func (w watchedScanner) Morsels() int { return 1 }
func (w watchedScanner) NewReader() vec.Reader {
	return &watchedReader{Reader: w.Scanner.NewReader(), watch: w.watch}
}

type watchedReader struct {
	vec.Reader
	watch   func(int) error
	batches int
}

func (w *watchedReader) NextBatch() (int, error) {
	w.batches++
	if err := w.watch(w.batches); err != nil {
		return 0, err
	}
	return w.Reader.NextBatch()
}

func TestCompiledInAChildProcess(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "days/day=1/a.csv", "n\n\"unclosed")
	writeFile(t, dir, "days/day=2/a.csv", "n\n5\n6\n")
	s := newSession(t, Config{Codegen: CodegenOff, DataDir: dir})
	s.engine.Children = true
	must(t, s.Exec(t.Context(), "CREATE TABLE t AS SELECT range AS n, nullif('v' || range % 3, 'v0') AS v FROM range(100000); SET codegen = on"))
	wantRows(t, s, `
		SELECT a.v, sum(b.n + 1) FROM t a JOIN t b USING (n) WHERE n < 6 GROUP BY 1 ORDER BY 1;
		SELECT n * 2 FROM t LIMIT 2;
		SELECT sum(n * day) FROM days WHERE day = 2`,
		"v1 | 7", "v2 | 9", "NULL | 5", "0", "2", "22")
	wantFailure(t, s, "SELECT sum(CAST(v AS INTEGER) + d.n) FROM t, days d WHERE day = 2", `cannot convert "v`)
	wantFailure(t, s, "SELECT sum(n + 1) FROM days", "a.csv")
}

func TestQueriesRunBesideInserts(t *testing.T) {
	s := newSession(t, Config{Codegen: CodegenOff})
	must(t, s.Exec(t.Context(), "CREATE TABLE t (n INTEGER)"))
	balance, err := s.Prepare(t.Context(), "SELECT error('a query saw half an insert') FROM t HAVING sum(n) <> 0")
	must(t, err)
	var users sync.WaitGroup
	for range 4 {
		users.Go(func() {
			for i := range 50 {
				err := s.Exec(t.Context(), fmt.Sprintf("INSERT INTO t VALUES (%d), (-%[1]d)", i))
				if err = errors.Join(err, balance.Query().Exec(t.Context())); err != nil {
					t.Error(err)
				}
			}
		})
	}
	users.Wait()
	wantRows(t, s, "SELECT count(*) FROM t", "400")
}

func TestFailuresLeaveTheSessionUsable(t *testing.T) {
	s := newSession(t, Config{Codegen: CodegenOff, MemoryLimit: 1})
	s.planner.Define("faulty", func([]*logical.Expr) (*logical.Expr, error) { panic("in planning") })
	wantFailure(t, s, "SELECT faulty()", "<sql>:1:1: internal error: in planning")
	wantFailure(t, s, "CREATE TABLE t AS SELECT range * 2654435761 FROM range(10000000)", "a cached table needs more than the memory limit")

	err := s.Exec(t.Context(), "SELECT 1", Call{Results: func(context.Context, []vec.Field) (files.Output, error) { panic("in running") }})
	if err == nil || !strings.Contains(err.Error(), "internal error: in running") {
		t.Errorf("a panic gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	err = s.Exec(ctx, "SELECT * FROM range(1000000000000)", Call{Results: func(context.Context, []vec.Field) (files.Output, error) {
		cancel()
		return program.Output(program.Discard, func() error { return nil }), nil
	}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
	wantRows(t, s, "CREATE TABLE t AS SELECT 1; FROM t", "1")
}

func BenchmarkWarmExecute(b *testing.B) {
	s := newSession(b, Config{Codegen: CodegenOff})
	must(b, s.Exec(b.Context(), "CREATE TABLE t AS SELECT 1 AS n; PREPARE plain AS FROM t; PREPARE given AS FROM t WHERE n = $1"))
	for _, sql := range []string{"EXECUTE plain", "EXECUTE given(1)"} {
		b.Run(sql, func(b *testing.B) {
			for b.Loop() {
				must(b, s.Exec(b.Context(), sql))
			}
		})
	}
}
