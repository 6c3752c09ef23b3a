//go:build unix

// Command processes times whole processes beside DuckDB's, and reports their peak resident memory.
//
// It links neither engine, because Linux counts a parent's memory in the peak of its child.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/sqlc-gen/sqlc-gen/bench/internal/tool"
)

var (
	size = flag.Int64("mb", 1000, "the size of the large inputs in `megabytes`; the memory limit is a tenth of it")
	runs = flag.Int("runs", 3, "runs of each process, of which the fastest counts")
	only = flag.String("only", "", "run just one `part`: files or spill")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

// bench holds the programs, in a folder that also takes their output.
type bench struct{ dir, sqlcGen, duck string }

func run() (err error) {
	var b bench
	if b.dir, err = os.MkdirTemp("", "processes"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if b.sqlcGen, err = tool.Build(tool.Product, "sqlc-gen", b.dir); err != nil {
		return err
	}
	if b.duck, err = tool.Build(tool.Bench, "duck", b.dir); err != nil {
		return err
	}
	if *only != "spill" {
		if err := b.files(); err != nil {
			return err
		}
	}
	if *only == "files" {
		return nil
	}
	return b.spill()
}

// input has DuckDB write the rows of a query over range(rows) to a file, unless that is there already.
func (b bench) input(name, items string, rows int64) (string, error) {
	return tool.Data(fmt.Sprintf("%d-%s", rows, name), func(path string) error {
		_, err := tool.Output(b.duck, fmt.Sprintf("COPY (SELECT %s FROM range(%d) r(i)) TO '%s'", items, rows, path))
		return err
	})
}

// build saves a script and compiles it. It returns the paths of both.
func (b bench) build(sql string) (script, executable string, err error) {
	script, executable = filepath.Join(b.dir, "job.sql"), filepath.Join(b.dir, "job")
	if err = os.WriteFile(script, []byte(sql), 0o644); err == nil {
		_, err = tool.Output(b.sqlcGen, "build", script, "-o", executable)
	}
	return script, executable, err
}

type usage struct {
	elapsed time.Duration
	peak    int64
}

// measure returns the least time and the most memory that a process took.
func measure(argv []string) (best usage, err error) {
	var all []usage
	for range max(*runs, 1) {
		command, start := exec.Command(argv[0], argv[1:]...), time.Now()
		if command.Stderr = os.Stderr; command.Run() != nil {
			return best, fmt.Errorf("%s: %v", command, command.ProcessState)
		}
		u := usage{time.Since(start), command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss}
		if runtime.GOOS != "darwin" {
			u.peak *= 1024
		}
		all, best.peak = append(all, u), max(best.peak, u.peak)
	}
	best.elapsed = slices.MinFunc(all, func(a, b usage) int { return cmp.Compare(a.elapsed, b.elapsed) }).elapsed
	return best, nil
}
