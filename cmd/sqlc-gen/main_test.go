package main

import (
	"compress/gzip"
	"debug/elf"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"sqlc-gen": main}) }

// TestCommands runs the scripts in testdata, each in a folder of its own, far from the checkout.
func TestCommands(t *testing.T) {
	// Scripts get a bare environment, but should find Go's caches warm.
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOTOOLCHAIN"}
	values, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			for i, value := range strings.Split(string(values), "\n")[:len(names)] {
				env.Setenv(names[i], strings.TrimSpace(value))
			}
			env.Setenv("SQLC_GEN_CACHE", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("CHECKOUT", checkout)
			env.Setenv("NATIVE", toolchain.Native.String())
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "plugins" {
				return false, errors.New("unknown condition " + name)
			}
			return toolchain.PluginsLoad(), nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "static": static, "copydir": copyDir, "labels": labels, "example": example,
		},
	})
}

// exits STATUS PROGRAM ARGS... runs a program that must fail with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// static FILE MACHINE checks that a file is a small executable for that processor, and needs no loader.
func static(ts *testscript.TestScript, _ bool, args []string) {
	data := ts.ReadFile(args[0])
	file, err := elf.NewFile(strings.NewReader(data))
	ts.Check(err)
	if file.Machine.String() != args[1] || file.Section(".interp") != nil || len(data) > 12e6 {
		ts.Fatalf("%s is for %s, has %d bytes, and the loader %v", args[0], file.Machine, len(data), file.Section(".interp"))
	}
}

// labels FILE TEXT... checks that a profile has each text among its strings.
func labels(ts *testscript.TestScript, _ bool, args []string) {
	unzipped, err := gzip.NewReader(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	profile, err := io.ReadAll(unzipped)
	ts.Check(err)
	for _, text := range args[1:] {
		if !strings.Contains(string(profile), text) {
			ts.Fatalf("no sample is labelled %q", text)
		}
	}
}

// example PAGE LANGUAGE N FILE writes a page's Nth block of code in that language to a file.
func example(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[2])
	ts.Check(err)
	blocks := strings.Split(ts.ReadFile(filepath.Join(ts.Getenv("CHECKOUT"), args[0])), "```"+args[1]+"\n")
	if n >= len(blocks) {
		ts.Fatalf("%s has only %d such blocks", args[0], len(blocks)-1)
	}
	code, _, _ := strings.Cut(blocks[n], "```")
	ts.Check(os.WriteFile(ts.MkAbs(args[3]), []byte(code), 0o600))
}

// copydir FROM TO copies a folder, but for hidden entries and test data.
func copyDir(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(args[0])
	ts.Check(err)
	ts.Check(os.MkdirAll(ts.MkAbs(args[1]), 0o700))
	for _, entry := range entries {
		from, to := filepath.Join(args[0], entry.Name()), filepath.Join(args[1], entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata":
		case entry.IsDir():
			copyDir(ts, false, []string{from, to})
		default:
			ts.Check(os.WriteFile(ts.MkAbs(to), []byte(ts.ReadFile(from)), 0o600))
		}
	}
}

func TestEveryCommandHasExamples(t *testing.T) {
	for _, newCommand := range commands {
		if command := newCommand(new(program.Process)); !strings.Contains(command.Example, "sqlc-gen "+command.Name()) {
			t.Errorf("%s has no example", command.Name())
		}
	}
}
