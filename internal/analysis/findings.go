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
	if strings.Contains(name, "#") {
		name, _, _ = strings.Cut(name, " ")
	}
	return name
}

// judge marks the lowest operators whose estimates are far off, as those above only inherit the mistake. It also
// returns the run-time filters that n's rows have passed and whose source is above it. Those, or a limit
// above, make an operator give fewer rows than were estimated, which is no mistake.
func (p *Plan) judge(n *physical.Node, limited bool) (wrong bool, filters []exec.Hint) {
	op := p.operators[n]
	_, limits := n.Operator.(*exec.Limit)
	for _, in := range n.Inputs {
		inputWrong, inputFilters := p.judge(in, limits || limited && !holdsRows(n.Operator))
		wrong, filters = wrong || inputWrong, append(filters, inputFilters...)
		if sort, ok := in.Operator.(*exec.Sort); ok && limits && sort.Top != nil {
			p.operators[in].Estimate = op.Estimate
		}
	}
	var published []exec.Hint
	switch operator := n.Operator.(type) {
	case *exec.Scan:
		filters = slices.Concat(operator.KeyFilters, operator.Thresholds)
	case *exec.HashJoin:
		published = operator.KeyFilters
	case *exec.Sort:
		published = []exec.Hint{{ID: operator.Threshold}}
	}
	filters = slices.DeleteFunc(filters, func(f exec.Hint) bool {
		return slices.ContainsFunc(published, func(h exec.Hint) bool { return h.ID == f.ID })
	})
	if op.thinned = len(filters) > 0; wrong || op.Count == nil || op.Count.Runs != 1 {
		return wrong, filters
	}
	actual := float64(op.Count.Rows)
	op.Misjudged = farMore(actual, op.Estimate) || farMore(op.Estimate, actual) && !limited && !op.thinned
	return op.Misjudged, filters
}

func farMore(a, b float64) bool { return a > max(misjudgedRows, misjudgedFactor*b) }

// holdsRows reports whether an operator takes all its input, however few of its own rows are wanted.
func holdsRows(op exec.Operator) bool {
	switch op.(type) {
	case *exec.Aggregate, *exec.Sort, *exec.Window:
		return true
	}
	return false
}
