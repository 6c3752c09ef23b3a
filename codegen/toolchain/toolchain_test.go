package toolchain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"
)

// smallSource is a runtime of three packages, one of which imports another.
func smallSource(t *testing.T) *Source {
	t.Helper()
	source, err := ReadSource(fstest.MapFS{
		"go.mod":             {Data: []byte("module " + Module + "\n\ngo 1.26\n")},
		"go.sum":             {},
		"runtime/pair/a.go":  {Data: []byte("package pair\n\nimport \"" + Module + "/runtime/unit\"\n\ntype Pair struct{ A, B unit.Unit }\n")},
		"runtime/unit/a.go":  {Data: []byte("package unit\n\ntype Unit int\n")},
		"runtime/spare/a.go": {Data: []byte("package spare\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func pairProgram(s *Source, b int) []byte {
	return fmt.Appendf(nil, "package main\n\nimport %q\n\nvar P = pair.Pair{A: 1, B: %d}\n\nfunc main() { println(P.A + P.B) }\n", s.RuntimePath()+"/pair", b)
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error is %v, want one with %q", err, want)
	}
}

func needPlugins(t *testing.T) {
	t.Helper()
	if !PluginsLoad() {
		t.Skip("plugins do not load here")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPluginsLoadSideBySide(t *testing.T) {
	needPlugins(t)
	source := smallSource(t)
	for _, b := range []int{2, 3, 2} {
		p, err := New(source, t.TempDir()).Load(t.Context(), pairProgram(source, b))
		must(t, err)
		got, err := Variable[struct{ A, B int }](p, "P")
		if err != nil || got.B != b {
			t.Errorf("P = %v, %v; want B = %d", got, err, b)
		}
		_, err = Variable[int](p, "P")
		wantError(t, err, "internal error")
	}
}

func TestOpenExplainsMismatch(t *testing.T) {
	needPlugins(t)
	tools := New(smallSource(t), t.TempDir())
	path, err := tools.Plugin(t.Context(), pairProgram(tools.Source, 4))
	must(t, err)
	_, err = tools.Open(path)
	must(t, err)
	_, err = New(&Source{hash: "other"}, t.TempDir()).Open(path)
	wantError(t, err, "another version of sqlc-gen")
	_, err = tools.Open("toolchain.go")
	wantError(t, err, "is not a plugin")
}

func TestCacheIsSharedAndHeals(t *testing.T) {
	source, dir := smallSource(t), t.TempDir()
	build := func() (string, error) {
		return New(source, dir).Executable(t.Context(), pairProgram(source, 2), Native)
	}
	var builders sync.WaitGroup
	for range 3 {
		builders.Go(func() {
			if _, err := build(); err != nil {
				t.Error(err)
			}
		})
	}
	builders.Wait()
	path, err := build()
	must(t, err)
	whole, err := os.ReadFile(path)
	must(t, err)

	must(t, os.Truncate(path, 100))
	w, err := New(source, dir).prepare(t.Context())
	must(t, err)
	must(t, os.WriteFile(filepath.Join(w.dir, "runtime/unit/a.go"), []byte("packa"), 0o600))
	must(t, os.WriteFile(filepath.Join(w.dir, "runtime/unit/stray.go"), []byte("packa"), 0o600))
	_, err = build()
	must(t, err)
	if healed, err := os.ReadFile(path); err != nil || !bytes.Equal(healed, whole) {
		t.Errorf("the second build differs from the first (%v)", err)
	}
	if out, err := exec.Command(path).CombinedOutput(); err != nil || string(out) != "3\n" {
		t.Errorf("the program printed %q, %v", out, err)
	}
}

func TestTrimDropsTheOldest(t *testing.T) {
	dir := t.TempDir()
	for name, age := range map[string]time.Duration{"in use": 0, "also in use": time.Second, "old": time.Hour, "older": 2 * time.Hour} {
		must(t, os.WriteFile(filepath.Join(dir, name), make([]byte, 100), 0o600))
		must(t, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-age)))
	}
	for _, c := range []struct{ limit, left int }{{400, 4}, {399, 3}, {0, 2}} {
		trim(dir, int64(c.limit))
		if entries, _ := os.ReadDir(dir); len(entries) != c.left {
			t.Errorf("under a limit of %d, left %v", c.limit, entries)
		}
	}
}

func TestRefusals(t *testing.T) {
	source := smallSource(t)
	main := pairProgram(source, 5)
	t.Run("compiler error", func(t *testing.T) {
		_, err := New(source, t.TempDir()).Executable(t.Context(), []byte("package main\nfunc main() { secret() }"), Native)
		if wantError(t, err, "internal error"); strings.Contains(fmt.Sprint(err), "secret") {
			t.Errorf("the compiler's message shows: %v", err)
		}
	})
	t.Run("unknown target", func(t *testing.T) {
		_, err := New(source, t.TempDir()).Executable(t.Context(), main, Target{"beos", "amd64"})
		wantError(t, err, "go tool dist list")
	})
	t.Run("no Go", func(t *testing.T) {
		t.Setenv("PATH", t.TempDir())
		_, err := New(source, t.TempDir()).Executable(t.Context(), main, Native)
		wantError(t, err, "no go command in PATH")
	})
	t.Run("other Go", func(t *testing.T) {
		wantError(t, (&workspace{GOVERSION: "go1.1"}).checkPlugins(), "set GOTOOLCHAIN="+hostGo())
	})
	t.Run("no C compiler", func(t *testing.T) {
		needPlugins(t)
		t.Setenv("CC", "no-such-compiler")
		_, err := New(source, t.TempDir()).Plugin(t.Context(), main)
		wantError(t, err, "need a C compiler")
	})
	t.Run("open cache folder", func(t *testing.T) {
		if runtime.GOOS == "windows" {
			t.Skip("no permission bits")
		}
		dir := t.TempDir()
		must(t, os.Chmod(dir, 0o777))
		_, err := New(source, dir).Executable(t.Context(), main, Native)
		wantError(t, err, "other users can write")
	})
	t.Run("cancelled", func(t *testing.T) {
		dir := t.TempDir()
		tools := New(source, dir)
		_, err := tools.prepare(t.Context())
		must(t, err)
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
		defer cancel()
		_, err = tools.Executable(ctx, main, Native)
		if left, _ := os.ReadDir(filepath.Join(dir, "builds")); !errors.Is(err, context.DeadlineExceeded) || len(left) > 0 {
			t.Errorf("error is %v, and %v is left", err, left)
		}
	})
}

func TestCopyTakesOnlyWhatIsImported(t *testing.T) {
	files, err := smallSource(t).Copy("example.com/m/rt", []byte(`package main; import "example.com/m/rt/pair"`))
	must(t, err)
	if names := slices.Sorted(maps.Keys(files)); !slices.Equal(names, []string{"pair/a.go", "unit/a.go"}) {
		t.Errorf("copied %v", names)
	}
}

func TestEmit(t *testing.T) {
	source, dir := smallSource(t), t.TempDir()
	must(t, source.Emit(dir, pairProgram(source, 2)))
	must(t, source.Emit(dir, pairProgram(source, 6)))
	cmd := exec.Command("go", "run", ".")
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil || string(out) != "7\n" {
		t.Errorf("go run printed %q, %v", out, err)
	}
	wantError(t, source.Emit(filepath.Join(dir, "runtime"), pairProgram(source, 2)), "did not emit")
}
