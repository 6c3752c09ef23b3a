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
	"github.com/sqlc-gen/sqlc-gen/internal/report"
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
			"Times are the median of the runs, and the greatest departure from it. COPY writes nothing.",
		Example: `  sqlc-gen bench -e "SELECT sum(range) FROM range(100000000) WHERE range % 3 = 0"
  sqlc-gen bench reports.sql --data exports --html bench.html`,
	}
	o, flags := newOptions(process, command), command.Flags()
	o.AddLimits(flags)
	formatName := flags.String("format", "text", "print as `FORMAT`: text, or go for benchstat")
	runs := flags.Int("runs", 6, "time `N` runs of each engine, after one that checks the answer")
	page := flags.String("html", "", "also write charts to the web page `OUT`")

	command.RunE = func(command *cobra.Command, _ []string) error {
		format, ok := benchFormats[*formatName]
		if !ok || *runs < 1 {
			return program.Usagef("--format must be text or go, and --runs at least 1")
		}
		if err := o.checkPage(*page); err != nil {
			return err
		}
		script, err := o.script(command.Context())
		if err != nil {
			return err
		}
		return o.inSession(func(session *sqlcgen.Session, call sqlcgen.Call) error {
			if err := o.check(command.Context(), session, script); err != nil {
				return err
			}
			var timings []sqlcgen.Timing
			header := format.header
			err := session.Bench(command.Context(), script, call.Args, *runs, func(t sqlcgen.Timing) error {
				if !t.Agree {
					o.Report(errors.New("the answers of " + t.Name + " differ with codegen on and off"))
				}
				_, err := io.WriteString(o.Stdout, header)
				header, timings = "", append(timings, t)
				return errors.Join(err, format.print(o.Stdout, t))
			})
			switch {
			case err == nil && timings == nil:
				return program.Usagef("%s has no query to time", script.Name)
			case err != nil || *page == "":
				return err
			}
			return writePage(*page, func(w io.Writer) error { return report.Bench(w, script.Name, timings) })
		})
	}
	return command
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

func withSpread(times []time.Duration) string {
	middle := sqlcgen.Median(times)
	spread := max(slices.Max(times)-middle, middle-slices.Min(times))
	return fmt.Sprintf("%s ±%2.0f%%", milliseconds(middle), 100*float64(spread)/float64(max(middle, 1)))
}

func printTiming(w io.Writer, t sqlcgen.Timing) error {
	perRow := func(times []time.Duration) string {
		if t.Scanned == 0 {
			return "-"
		}
		return fmt.Sprintf("%.2f", float64(sqlcgen.Median(times))/float64(t.Scanned))
	}
	ratio := fmt.Sprintf("%.1fx", t.Ratio())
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
