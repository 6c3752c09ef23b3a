package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-gen/sqlc-gen/bench/internal/report"
	"github.com/sqlc-gen/sqlc-gen/bench/internal/tool"
)

// mark is the line that a script prints between two executions, by which they are timed from outside.
const mark = "end of an execution"

func compareInterfaces(ctx context.Context, w *workload) error {
	dir, err := os.MkdirTemp("", "interfaces")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	commands, err := buildInterfaces(w, dir)
	if err != nil {
		return err
	}
	times := make([][][]time.Duration, len(commands)) // by command, query and run
	for i, argv := range commands {
		// Each has a cache of its own, in which only the runtime is compiled already.
		env := append(os.Environ(), "SQLC_GEN_CACHE="+filepath.Join(dir, fmt.Sprint("cache", i)))
		if _, err := timeMarks(ctx, env, []string{filepath.Join(dir, "sqlc-gen"), "run", "--codegen=on", "-e", "SELECT sum(range) FROM range(9)"}); err != nil {
			return err
		}
		gaps, err := timeMarks(ctx, env, argv)
		if err != nil {
			return err
		}
		times[i] = slices.Collect(slices.Chunk(gaps, 1+*runs))
	}
	names := []string{"Executable", "Plugin", "Generated function", "`run`, on", "`run`, auto", "`run`, off"}
	// A mark that is read late makes the next gap too short, so the least would mislead.
	printTimes(w, "Median later execution, ms", names, times, func(runs []time.Duration) time.Duration {
		later := slices.Sorted(slices.Values(runs[1:]))
		return later[len(later)/2]
	})
	printTimes(w, "First execution, ms", names, times, func(runs []time.Duration) time.Duration { return runs[0] })
	return nil
}

func buildInterfaces(w *workload, dir string) (commands [][]string, err error) {
	sql := w.setUp() + "PREPARE mark AS SELECT '" + mark + "' AS m; EXECUTE mark;\n"
	for _, q := range w.queries {
		sql += fmt.Sprintf("PREPARE %s AS %s;\n", q.name, q.sql) + strings.Repeat("EXECUTE "+q.name+"; EXECUTE mark;\n", 1+*runs)
	}
	script, executable, plugin := filepath.Join(dir, "all.sql"), filepath.Join(dir, "all"), filepath.Join(dir, "all.so")
	sqlcGen, err := tool.Build(tool.Product, "sqlc-gen", dir)
	if err = errors.Join(err, os.WriteFile(script, []byte(sql), 0o644)); err != nil {
		return nil, err
	}
	if _, err = tool.Output(sqlcGen, "build", script, "-o", executable); err == nil {
		_, err = tool.Output(sqlcGen, "build", script, "--plugin", "-o", plugin)
	}
	if err != nil {
		return nil, err
	}
	caller, err := buildGenerated(w, sqlcGen, dir)
	commands = [][]string{{executable}, {sqlcGen, "run", plugin}, {caller}}
	for _, mode := range []string{"on", "auto", "off"} {
		commands = append(commands, []string{sqlcGen, "run", script, "--codegen", mode})
	}
	return commands, err
}

// timeMarks runs a program, and returns the time from each of its marks to the next.
func timeMarks(ctx context.Context, env, argv []string) (gaps []time.Duration, err error) {
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Env, command.Stderr = env, os.Stderr
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, err
	}
	var last time.Time
	lines := bufio.NewScanner(output)
	for lines.Scan() {
		if string(lines.Bytes()) != mark {
			continue
		}
		if !last.IsZero() {
			gaps = append(gaps, time.Since(last))
		}
		last = time.Now()
	}
	return gaps, errors.Join(lines.Err(), command.Wait())
}

func printTimes(w *workload, title string, names []string, times [][][]time.Duration, choose func([]time.Duration) time.Duration) {
	report.Header(append([]string{title}, names...)...)
	totals := make([]time.Duration, len(times))
	for i, q := range w.queries {
		cells := []string{q.name}
		for command := range times {
			t := choose(times[command][i])
			cells, totals[command] = append(cells, report.Millis(t)), totals[command]+t
		}
		report.Row(cells...)
	}
	cells := []string{"Total"}
	for _, t := range totals {
		cells = append(cells, report.Millis(t))
	}
	report.Row(cells...)
}
