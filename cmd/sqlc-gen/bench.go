package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/runtime/output"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

// benchFormat prints timings as they come.
type benchFormat struct {
	header string
	print  func(io.Writer, sqlcgen.Timing) error
}

const benchColumns = "%-24s %12v %16v %16v %10v %10v %7v %10v\n"

var benchFormats = map[string]benchFormat{
	"text": {fmt.Sprintf(benchColumns, "query", "rows scanned", "codegen on", "codegen off", "on ns/row", "off ns/row", "ratio", "compile"), printTiming},
	"go":   {fmt.Sprintf("goos: %s\ngoarch: %s\n", runtime.GOOS, runtime.GOARCH), printGoTiming},
}

func benchCommand(process *program.Process) *cobra.Command {
	command := &cobra.Command{
		Use:   "bench [FILE.sql | -e SQL] [NAME]",
		Short: "Time each query with codegen on and off",
		Long: "Time each query with codegen on and off, and check that the answers agree.\n" +
			"Times are the median of the runs, and the greatest departure from it. No file is written.",
		Example: `  sqlc-gen bench -e "SELECT sum(range) FROM range(100000000) WHERE range % 3 = 0"`,
	}
	o, flags := newOptions(process, command), command.Flags()
	o.AddLimits(flags)
	formatName := flags.String("format", "text", "print as `FORMAT`: text, or go for benchstat")
	runs := flags.Int("runs", 6, "time `N` runs of each engine, after one that checks the answer")

	command.RunE = func(command *cobra.Command, _ []string) error {
		format, ok := benchFormats[*formatName]
		if !ok || *runs < 1 {
			return program.Usagef("--format must be text or go, and --runs at least 1")
		}
		script, err := o.script()
		if err != nil {
			return err
		}
		return o.inSession(func(session *sqlcgen.Session, call sqlcgen.Call) error {
			if err := o.check(command.Context(), session, script); err != nil {
				return err
			}
			header := format.header
			err := session.Bench(command.Context(), script, call.Args, *runs, func(t sqlcgen.Timing) error {
				if !t.Agree {
					o.Report(errors.New("the answers of " + t.Name + " differ with codegen on and off"))
				}
				_, err := io.WriteString(o.Stdout, header)
				header = ""
				return errors.Join(err, format.print(o.Stdout, t))
			})
			if err == nil && header != "" {
				return program.Usagef("%s has no query to time", script.Name)
			}
			return err
		})
	}
	return command
}

func median(times []time.Duration) time.Duration {
	sorted := slices.Sorted(slices.Values(times))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

func withSpread(times []time.Duration) string {
	middle := median(times)
	spread := max(slices.Max(times)-middle, middle-slices.Min(times))
	return fmt.Sprintf("%s ±%2.0f%%", milliseconds(middle), 100*float64(spread)/float64(max(middle, 1)))
}

func printTiming(w io.Writer, t sqlcgen.Timing) error {
	perRow := func(times []time.Duration) string {
		if t.Scanned == 0 {
			return "-"
		}
		return fmt.Sprintf("%.2f", float64(median(times))/float64(t.Scanned))
	}
	ratio := fmt.Sprintf("%.1fx", float64(median(t.Off))/float64(max(median(t.On), 1)))
	_, err := fmt.Fprintf(w, benchColumns, output.Printable(t.Name, ""), t.Scanned,
		withSpread(t.On), withSpread(t.Off), perRow(t.On), perRow(t.Off), ratio, fmt.Sprint(t.Compile.Milliseconds(), " ms"))
	return err
}

// printGoTiming prints a line for each run, as go test -bench does.
func printGoTiming(w io.Writer, t sqlcgen.Timing) error {
	name := strings.Join(strings.FieldsFunc(t.Name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "_")
	var lines []byte
	for i, times := range [][]time.Duration{t.On, t.Off} {
		for _, elapsed := range times {
			lines = fmt.Appendf(lines, "BenchmarkQuery/name=%s/codegen=%s\t1\t%d ns/op", name, []string{"on", "off"}[i], elapsed)
			if t.Scanned > 0 {
				lines = fmt.Appendf(lines, "\t%.3f ns/row", float64(elapsed)/float64(t.Scanned))
			}
			lines = append(lines, '\n')
		}
	}
	_, err := w.Write(lines)
	return err
}
