package analysis

import (
	"fmt"
	"math"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
)

// String is the text of EXPLAIN ANALYZE. The plan must have been run.
func (p *Plan) String() string {
	var b strings.Builder
	b.WriteString(p.physical.Format(func(n *physical.Node) string {
		op := p.operators[n]
		if reads := op.Reads(); reads != "" {
			return "(" + op.Rows() + "; " + reads + ")"
		}
		return "(" + op.Rows() + ")"
	}))
	// A Builder cannot fail.
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, _ = fmt.Fprint(w, "\nstage\ttime\tshare\trows in\trows out\tmemory\tspilled\tthreads\tbalance\t\n")
	for _, s := range p.Stages {
		if !s.Ran() {
			continue
		}
		_, _ = fmt.Fprintf(w, "%d\t%s\t%s\t%s\t%s\t%s\t%s\t%d\t%s\t\n", s.Number, Duration(s.Elapsed), Percent(p.Share(s)),
			Number(s.RowsIn()), Number(s.RowsOut()), Bytes(s.Memory), Bytes(s.Spilled), s.Threads(), s.Evenness())
	}
	_ = w.Flush()
	fmt.Fprintf(&b, "\n%s in %s, %s", Counted(p.Rows(), "row"), Duration(p.Run.Elapsed), p.Run.Engine)
	if p.Run.Compile >= time.Millisecond {
		fmt.Fprintf(&b, " (after %s of compiling)", Duration(p.Run.Compile))
	}
	b.WriteString("\n")
	for _, f := range p.Findings() {
		fmt.Fprintf(&b, "%s in stage %d. %s\n", f.Kind, f.Stage, f.Text)
	}
	return b.String()
}

// Evenness gives the stage's balance, or a dash if it had fewer than two threads.
func (s *Stage) Evenness() string {
	if s.Threads() < 2 {
		return "-"
	}
	return Percent(s.Balance())
}

// Estimated is the estimate as a whole number.
func (o *Operator) Estimated() int64 { return int64(min(math.Round(o.Estimate), 1e18)) }

// Rows sets the operator's actual rows against its estimate.
func (o *Operator) Rows() string {
	estimate := "estimated " + Number(o.Estimated())
	if o.thinned {
		estimate += " before run-time filters"
	}
	switch {
	case o.Count == nil:
		return "estimated " + Counted(o.Estimated(), "row")
	case o.Count.Runs == 0:
		return "not run"
	case o.Count.Runs > 1:
		return fmt.Sprintf("%s in %d runs, each %s", Counted(o.Count.Rows, "row"), o.Count.Runs, estimate)
	}
	return Counted(o.Count.Rows, "row") + ", " + estimate
}

// Reads says what a scan read and skipped. It is empty for other operators.
func (o *Operator) Reads() string {
	if _, scans := o.Operator.(*exec.Scan); !scans || o.Count == nil || o.Count.Runs == 0 {
		return ""
	}
	reads := o.Count.Reads
	text := fmt.Sprintf("read %s, skipped %s of %s", Counted(reads.Rows, "row"), Number(reads.Skipped), Counted(reads.Morsels, "block"))
	if reads.Pruned > 0 {
		text += " and " + Counted(reads.Pruned, "file")
	}
	return text
}

// Number writes n with separators.
func Number(n int64) string { return humanize.Comma(n) }

// Counted writes a number of things.
func Counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Bytes writes a size, or a dash for none.
func Bytes(n int64) string {
	if n <= 0 {
		return "-"
	}
	return humanize.Bytes(uint64(n))
}

// Percent writes a share of 1.
func Percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// Duration writes a time to two or three digits.
func Duration(d time.Duration) string {
	switch ms := d.Seconds() * 1000; {
	case d >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case ms >= 100:
		return fmt.Sprintf("%.0f ms", ms)
	case ms >= 1:
		return fmt.Sprintf("%.1f ms", ms)
	}
	return fmt.Sprintf("%d µs", d.Microseconds())
}
