package analysis

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
)

// What it takes to be worth a finding.
const (
	misjudgedFactor = 10
	misjudgedRows   = 10_000
	skewedBalance   = 0.7
	skewedShare     = 0.2
	skewedTime      = 50 * time.Millisecond
)

// Finding is something that may explain a slow query.
type Finding struct {
	// Kind is "Bad estimate", "Skew" or "Spill".
	Kind  string
	Stage int
	Text  string
}

// Findings returns what stands out in the execution, by stage.
func (p *Plan) Findings() (findings []Finding) {
	for _, s := range p.Stages {
		add := func(kind, format string, args ...any) {
			findings = append(findings, Finding{kind, s.Number, fmt.Sprintf(format, args...)})
		}
		for _, op := range s.Operators {
			if op.Misjudged {
				add("Bad estimate", "The planner expected %s from %q, which gave %s. Joins above it may be in a poor order; "+
					"ANALYZE TABLE or CACHE TABLE gives better statistics.", Counted(op.Estimated(), "row"), op.Name(), Number(op.Count.Rows))
			}
		}
		if s.Balance() < skewedBalance && s.Elapsed > skewedTime && p.Share(s) > skewedShare {
			add("Skew", "One thread worked for %s and another for only %s. Usual causes are an input that cannot be divided, "+
				"such as a compressed file, or one key with most of the rows.", Duration(slices.Max(s.Busy)), Duration(slices.Min(s.Busy)))
		}
		if s.Spilled > 0 {
			add("Spill", "Memory ran short, so %s went to disk and back. A higher --memory-limit avoids that.", Bytes(s.Spilled))
		}
	}
	return findings
}

// Name is the start of the operator's label, without its columns and conditions.
func (o *Operator) Name() string {
	name := o.Label
	for _, detail := range []string{" [", " on ", " by ", ", ", " ("} {
		name, _, _ = strings.Cut(name, detail)
	}
	return name
}

// judge marks the lowest operators whose estimates are far off, as those above only inherit the mistake.
// A limit above an operator, or a run-time filter beneath it, makes it give fewer rows than it has, which is no mistake.
func (p *Plan) judge(n *physical.Node, limited bool) (wrong, thinned bool) {
	switch op := n.Operator.(type) {
	case *exec.Limit:
		limited = true
	case *exec.Scan:
		thinned = len(op.KeyFilters)+len(op.Thresholds) > 0
	}
	for _, in := range n.Inputs {
		inputWrong, inputThinned := p.judge(in, limited)
		wrong, thinned = wrong || inputWrong, thinned || inputThinned
	}
	op := p.operators[n]
	if wrong || op.Count == nil || op.Count.Runs != 1 {
		return wrong, thinned
	}
	actual := float64(op.Count.Rows)
	op.Misjudged = farMore(actual, op.Estimate) || farMore(op.Estimate, actual) && !limited && !thinned
	return op.Misjudged, thinned
}

func farMore(a, b float64) bool { return a > max(misjudgedRows, misjudgedFactor*b) }
