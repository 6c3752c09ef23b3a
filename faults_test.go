package sqlcgen

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// spillers has a query for each way of spilling. Each gives one number, which depends on every row.
var spillers = map[string]string{
	"group":      "SELECT sum(k % 1000 * n) FROM (SELECT k, s, count(*) n FROM t GROUP BY ALL)",
	"distinct":   "SELECT count(DISTINCT s) FROM t",
	"lists":      "SELECT sum(g * len(l) + l[2]) FROM (SELECT g, list(i ORDER BY i) l FROM t GROUP BY g)",
	"sort":       "SELECT sum(i) FROM (SELECT i FROM t ORDER BY s, i OFFSET 7000)",
	"window":     "SELECT sum(i * r) FROM (SELECT i, rank() OVER (PARTITION BY g ORDER BY s) r FROM t)",
	"join":       "SELECT sum(coalesce(a.i, 1) * coalesce(b.g, 2)) FROM t a FULL JOIN t b ON a.k = b.k + b.i % 2",
	"one key":    "SELECT sum(b.i) FROM t a LEFT JOIN t b ON a.i = b.i // 1000000",
	"no key":     "SELECT count(*) FROM t a WHERE i < 20 AND EXISTS (FROM t b WHERE b.i * a.i > 100000)",
	"shared CTE": "WITH c AS MATERIALIZED (FROM t) SELECT sum(length(s)) FROM (FROM c UNION ALL FROM c)",
	"recursion":  "WITH RECURSIVE r(n, s) AS (SELECT 0, s FROM t UNION ALL SELECT n + 1, s FROM r WHERE n < 2) SELECT sum(n * length(s)) FROM r",
}

// disk watches a query's temporary files, and has one use of them meet a fault.
type disk struct {
	uses, open atomic.Int64
	at         int64
	fault      func() error
}

func (d *disk) intercept(file mem.TempFile) mem.TempFile {
	d.open.Add(1)
	return faultyFile{file, d}
}

type faultyFile struct {
	mem.TempFile
	*disk
}

// use transfers only half of p if there is a fault.
func (f faultyFile) use(transfer func([]byte, int64) (int, error), p []byte, offset int64) (int, error) {
	if f.uses.Add(1) == f.at {
		if err := f.fault(); err != nil {
			n, _ := transfer(p[:len(p)/2], offset)
			return n, err
		}
	}
	return transfer(p, offset)
}

func (f faultyFile) ReadAt(p []byte, at int64) (int, error)  { return f.use(f.TempFile.ReadAt, p, at) }
func (f faultyFile) WriteAt(p []byte, at int64) (int, error) { return f.use(f.TempFile.WriteAt, p, at) }

func (f faultyFile) Close() error {
	f.open.Add(-1)
	return f.TempFile.Close()
}

// runWithin returns the numbers in a query's first column.
func runWithin(ctx context.Context, s *Session, query *planner.Prepared, budget *mem.Budget) (numbers []vec.Value, err error) {
	err = s.planner.Try(ctx, query, func(compiled *planner.Statement, r *program.Runner) error {
		env, err := r.Env(compiled.Main.Script, nil)
		if err != nil {
			return err
		}
		env.Budget = budget
		return compiled.Main.Script.Plan.Run(ctx, env, exec.InOrder(func(b *vec.Batch) error {
			numbers = append(numbers, b.Cols[0].Get(0))
			return nil
		}))
	})
	return numbers, err
}

func TestFaultsWhileSpilling(t *testing.T) {
	s := newSession(t, Config{Codegen: CodegenOff, Threads: 2})
	must(t, s.Exec(t.Context(), "CREATE TABLE t AS SELECT i, i % 97 g, i * 7919 % 1000003 k, 'text ' || i * 31 % 9001 s FROM range(12000) r(i)"))
	for name, sql := range spillers {
		t.Run(name, func(t *testing.T) {
			syntax, err := parseOne(t.Context(), sql)
			must(t, err)
			query, dir := &planner.Prepared{Syntax: syntax}, t.TempDir()
			want, err := runWithin(t.Context(), s, query, new(mem.Budget))
			must(t, err)

			// Try runs with a fault at one use of the disk, and returns the number of uses.
			try := func(at int64, fault string) int64 {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				d := &disk{at: at}
				budget := &mem.Budget{Limit: 1, TempDir: dir, Intercept: d.intercept}
				ballast := mem.Account{Budget: budget}
				d.fault = map[string]func() error{
					"no space left": func() error { return syscall.ENOSPC },
					"canceled":      func() error { cancel(); return nil },
					"needs more":    func() error { ballast.Charge(1 << 40); return nil },
				}[fault]
				got, err := runWithin(ctx, s, query, budget)
				if err == nil && !slices.Equal(got, want) || err != nil && (at == 0 || !strings.Contains(err.Error(), fault)) {
					t.Errorf("with %q at use %d: got %v and %v, want %v", fault, at, got, err, want)
				}
				ballast.Close()
				if left, _ := os.ReadDir(dir); len(left) > 0 || d.open.Load() != 0 || budget.Used() != 0 {
					t.Errorf("%q at use %d left %d names, %d open files and %d bytes", fault, at, len(left), d.open.Load(), budget.Used())
				}
				return d.uses.Load()
			}
			uses := try(0, "")
			if uses == 0 {
				t.Fatal("nothing spilled")
			}
			for at := int64(1); at <= uses; at += 1 + uses/faultPoints {
				for _, fault := range []string{"no space left", "canceled", "needs more"} {
					try(at, fault)
				}
			}
		})
	}
}

// faultPoints is how many uses of the disk, spread over a query, meet each fault.
const faultPoints = 12

func TestMissingTempDirIsExplained(t *testing.T) {
	s := newSession(t, Config{Codegen: CodegenOff, MemoryLimit: 1, TempDir: t.TempDir() + "/missing"})
	wantFailure(t, s, "SELECT * FROM range(100000) ORDER BY range % 7, 1", "over its memory limit and cannot create a temporary file")
}

func TestWhatCannotSpillNamesItselfAndTheLimit(t *testing.T) {
	const long = "(SELECT repeat('x', 1000) || range AS s FROM range(60000))"
	s := newSession(t, Config{Codegen: CodegenOff, MemoryLimit: 32e6, Threads: 2})
	for sql, operator := range map[string]string{
		"SELECT len(list(s)) FROM " + long:                                            "such as list or median,",
		"WITH RECURSIVE r AS (FROM " + long + " UNION FROM r) SELECT count(*) FROM r": "a recursive UNION",
		"CREATE TABLE t AS FROM " + long:                                              "a cached table",
	} {
		wantFailure(t, s, sql, operator+" needs more than the memory limit of 32 MB")
	}
	// Lists that are too large only together do spill.
	wantRows(t, s, "SELECT sum(len(l)) FROM (SELECT list(s) l FROM "+long+" GROUP BY right(s, 3))", "60000")
}

// impatient is a context that is cancelled when it is asked for the nth time, and counts the questions.
type impatient struct {
	context.Context
	cancel func()
	left   atomic.Int64
}

func (c *impatient) Err() error {
	if c.left.Add(-1) == 0 {
		c.cancel()
	}
	return c.Context.Err()
}

func TestEndlessQueriesCanBeCancelled(t *testing.T) {
	const endless = "range(1000000000000)"
	s := newSession(t, Config{Codegen: CodegenOff, Threads: 2, MemoryLimit: 10e6})
	for name, sql := range map[string]string{
		"cross join": "SELECT max(xor(a.range, b.range)) FROM range(10000) a, " + endless + " b",
		"sort":       "FROM " + endless + " ORDER BY range % 1001, 1",
		"join build": "SELECT count(*) FROM " + endless + " a FULL JOIN " + endless + " b ON a.range = b.range",
		"recursion":  "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL FROM r) SELECT count(*) FROM r",
		"copy":       "COPY (FROM " + endless + ") TO '$TMP/out.csv'",
		"partitions": "COPY (SELECT range, range % 3 AS p FROM " + endless + ") TO '$TMP/out' (PARTITION_BY (p))",
		"cache":      "CREATE TABLE t AS FROM " + endless + " WHERE range % 1000 = 1",
	} {
		t.Run(name, func(t *testing.T) {
			dir, ctx := t.TempDir(), &impatient{}
			ctx.Context, ctx.cancel = context.WithCancel(t.Context())
			ctx.left.Store(300)
			planned, err := s.Prepare(t.Context(), strings.ReplaceAll(sql, "$TMP", dir))
			if err != nil {
				t.Fatal(err)
			}
			if err := planned.Query().Exec(ctx); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
			if late := -ctx.left.Load(); late > 10 {
				t.Errorf("the query saw %d times that it was cancelled", late)
			}
			if left, _ := os.ReadDir(dir); len(left) > 0 {
				t.Errorf("%v is left", left)
			}
			wantNoGoroutineIn(t, "runtime/exec.(*query)")
		})
	}
}

func TestPlanningCanBeCancelledAtAnyPoint(t *testing.T) {
	const sql = `WITH t AS (SELECT range AS k, range % 7 AS g FROM range(100))
		SELECT a.g, count(DISTINCT b.k) FROM t a JOIN t b USING (k) WHERE a.k > (SELECT avg(k) FROM t WHERE g = a.g) GROUP BY ROLLUP (1)`
	s := newSession(t, Config{Codegen: CodegenOff})
	for questions := int64(1); ; questions += 1 + questions/16 {
		ctx := &impatient{}
		ctx.Context, ctx.cancel = context.WithCancel(t.Context())
		ctx.left.Store(questions)
		switch _, err := s.Prepare(ctx, sql); {
		case ctx.left.Load() > 0 && err == nil && questions > 1000:
			return
		case !errors.Is(err, context.Canceled):
			t.Fatalf("cancelled at question %d: got %v", questions, err)
		}
	}
}

// wantNoGoroutineIn allows for goroutines that have done their work and have yet to exit.
func wantNoGoroutineIn(t *testing.T, function string) {
	t.Helper()
	stacks := make([]byte, 1<<20)
	for range 1000 {
		if !strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), function) {
			return
		}
		runtime.Gosched()
	}
	t.Errorf("a goroutine is left in %s", function)
}

func repeated(n int, separator, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}

func TestLargeStatements(t *testing.T) {
	wide := writeFile(t, t.TempDir(), "wide.csv", repeated(1000, ",", "c%d")+"\n"+repeated(1000, ",", "%d")+"\n")
	counted := strings.TrimPrefix(repeated(1001, " | ", "%d"), "0 | ")
	for _, codegen := range []Codegen{CodegenOff, CodegenOn} {
		if codegen == CodegenOn && testing.Short() {
			continue
		}
		s := newSession(t, Config{Codegen: codegen})
		for _, c := range [][2]string{
			{"SELECT count(*) FROM range(3000) WHERE range * 7 IN (" + repeated(20_000, ",", "%d") + ")", "2858"},
			{"SELECT " + repeated(1000, ",", "c%d + 1") + " FROM '" + wide + "' WHERE c1 + c2 > 0", counted},
			{"SELECT " + repeated(1000, ",", "sum(c%d + 1)") + " FROM '" + wide + "' WHERE c1 + c2 > 0 GROUP BY c0", counted},
			{"SELECT " + repeated(100, ",", "sum(c%d + 1)") + " FROM '" + wide + "'", counted[:strings.Index(counted, " | 101")]},
			{"SELECT sum(CASE " + repeated(1000, " ", "WHEN range * 2 = %d THEN range + %[1]d") + " END) FROM range(3000)", "374250"},
			{"SELECT sum(n) FROM (" + repeated(500, " UNION ALL ", "SELECT range + %d AS n FROM range(2)") + ")", "250000"},
			{"CREATE TABLE t (n INTEGER); INSERT INTO t VALUES " + repeated(100_000, ",", "(%d)") + "; SELECT sum(n) FROM t", "4999950000"},
		} {
			if got, err := answer(t.Context(), s, c[0], false, false); err != nil || !slices.Equal(got, c[1:]) {
				t.Errorf("%.80s gave %.80q and %.200v", c[0], got, err)
			}
		}
	}
}
