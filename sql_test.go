package sqlcgen

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/engine"
	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

var update = flag.Bool("update", false, "write what the interpreter gives into the cases of testdata/sql that expect nothing yet")

// TestSQL runs each file of testdata/sql, whose README gives the format, in every way that a query can run.
func TestSQL(t *testing.T) {
	paths, err := filepath.Glob("testdata/sql/*.test")
	must(t, err)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".test"), func(t *testing.T) {
			t.Parallel()
			file := readCases(t, path)
			plans := file.run(t, "interpreted", newSession(t, Config{Codegen: CodegenOff}))
			if *update {
				must(t, os.WriteFile(path, []byte(file.String()), 0o644))
			}
			unoptimized := newSession(t, Config{Codegen: CodegenOff})
			must(t, unoptimized.Exec(t.Context(), "SET optimizer = off; SET cost_model = off"))
			file.run(t, "unoptimized", unoptimized)
			file.run(t, "spilling", newSession(t, Config{Codegen: CodegenOff, MemoryLimit: 1, Threads: 3}))
			if !testing.Short() {
				// One build holds all the loops, and the same plans find them there when they are made again.
				compiled := newSession(t, Config{Codegen: CodegenOn})
				must(t, compiled.engine.Compile(t.Context(), plans...))
				file.run(t, "compiled", compiled)
			}
		})
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newSession returns a session with a build cache of its own, whose optimizer checks each rewrite.
func newSession(t testing.TB, config Config) *Session {
	t.Helper()
	config.CacheDir = t.TempDir()
	s, err := NewSession(config)
	must(t, err)
	t.Cleanup(s.Close)
	checking, err := s.plannerConfig()
	must(t, err)
	checking.Optimize.Check = true
	s.planner = planner.New(checking)
	return s
}

type caseFile struct {
	path, scratch string
	cases         []*sqlCase
}

type sqlCase struct {
	line int
	sql  string
	// divider is the line of dashes, with its flags, or "" if there is none.
	divider string
	want    []string
}

func (c *sqlCase) has(flag string) bool { return slices.Contains(strings.Fields(c.divider), flag) }

func readCases(t *testing.T, path string) *caseFile {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	file := &caseFile{path: path, scratch: filepath.Join(t.TempDir(), "files")}
	var c *sqlCase
	for i, line := range strings.Split(string(text), "\n") {
		switch {
		case line == "":
			c = nil
		case c == nil:
			c = &sqlCase{line: i + 1, sql: line}
			file.cases = append(file.cases, c)
		case c.divider != "":
			c.want = append(c.want, line)
		case strings.HasPrefix(line, "----"):
			c.divider = line
			for _, flag := range strings.Fields(line)[1:] {
				if !slices.Contains([]string{"error", "unordered", "names", "types"}, flag) {
					t.Fatalf("%s:%d: unknown flag %q", path, i+1, flag)
				}
			}
		default:
			c.sql += "\n" + line
		}
	}
	return file
}

func (f *caseFile) String() string {
	texts := make([]string, len(f.cases))
	for i, c := range f.cases {
		texts[i] = strings.TrimRight(strings.Join(append([]string{c.sql, c.divider}, c.want...), "\n"), "\n") + "\n"
	}
	return strings.Join(texts, "\n")
}

// run checks the cases in order, and returns the plans that they made.
func (f *caseFile) run(t *testing.T, way string, s *Session) (plans []*engine.Plan) {
	t.Helper()
	must(t, os.RemoveAll(f.scratch))
	must(t, os.Mkdir(f.scratch, 0o700))
	s.engine.Observe = func(p *engine.Plan) { plans = append(plans, p) }
	for _, c := range f.cases {
		got, err := answer(t.Context(), s, strings.ReplaceAll(c.sql, "$TMP", filepath.ToSlash(f.scratch)), c.has("names"), c.has("types"))
		if *update && c.divider != "" && c.want == nil && err == nil && way == "interpreted" {
			c.want = got
		}
		if complaint := c.judge(got, err); complaint != "" {
			t.Errorf("%s:%d: %s:\n%s\n%s", f.path, c.line, way, c.sql, complaint)
		}
	}
	return plans
}

func (c *sqlCase) judge(got []string, err error) string {
	want := slices.Clone(c.want)
	if c.has("unordered") {
		got = slices.Sorted(slices.Values(got))
		slices.Sort(want)
	}
	switch text := strings.Join(want, "\n"); {
	case c.has("error") && (err == nil || text == "" || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "internal error")):
		return fmt.Sprintf("got the error: %v\nwant one with: %s", err, text)
	case c.has("error"):
	case err != nil:
		return err.Error()
	case !slices.Equal(got, want):
		return fmt.Sprintf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), text)
	}
	return ""
}

// answer runs sql and returns a line for each row of its results, perhaps after lines of their columns' names and types.
func answer(ctx context.Context, s *Session, sql string, names, types bool) (lines []string, err error) {
	addLine := func(fields []vec.Field, cell func(int, vec.Field) string) {
		cells := make([]string, len(fields))
		for i, f := range fields {
			cells[i] = cell(i, f)
		}
		lines = append(lines, strings.Join(cells, " | "))
	}
	err = s.Exec(ctx, sql, Call{Results: func(_ context.Context, fields []vec.Field) (files.Output, error) {
		if names {
			addLine(fields, func(_ int, f vec.Field) string { return f.Name })
		}
		if types {
			addLine(fields, func(_ int, f vec.Field) string { return f.Type.String() })
		}
		return program.Output(exec.InOrder(func(b *vec.Batch) error {
			for row := range b.Len {
				addLine(fields, func(i int, f vec.Field) string { return spellCell(f, b.Cols[i].Get(row)) })
			}
			return nil
		}), func() error { return nil }), nil
	}})
	return lines, err
}

func spellCell(f vec.Field, v vec.Value) string {
	switch {
	case v.Null && f.NotNull:
		return "NULL in a column that is inferred to have none"
	case v.Null:
		return "NULL"
	}
	if text := string(spell.Append(nil, f.Type, v)); text != "" {
		return strings.ReplaceAll(text, "\n", `\n`)
	}
	return "(empty)"
}
