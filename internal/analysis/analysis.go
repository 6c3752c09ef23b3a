// Package analysis joins a physical plan with its estimates and with what an
// execution measured, and says in plain words what stands out.
package analysis

import (
	"slices"
	"time"

	"github.com/sqlc-gen/sqlc-gen/internal/engine"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/optimize"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
)

// Plan is an analyzed plan.
type Plan struct {
	// Stages is in the order in which they finish.
	Stages []*Stage
	// Run is nil if the plan was not run.
	Run *engine.Measurement

	physical  *physical.Plan
	operators map[*physical.Node]*Operator
}

// Stage is a stage with its figures.
type Stage struct {
	*physical.Stage
	exec.StageProfile
	// Operators lists the stage's nodes from its end down to its source.
	Operators []*Operator
	// Feeder is the stage whose held rows are this one's source, if any.
	Feeder *Stage
}

// Operator is a node of the plan with its figures.
type Operator struct {
	*physical.Node
	Estimate float64
	// Count is nil if the plan was not run, or if the node's rows exist only inside a loop.
	Count *exec.Count
	// Misjudged marks the place where an estimate goes badly wrong.
	Misjudged bool
	// Sides are the stages that end in this operator, such as a join's build side.
	Sides []*Stage

	// thinned means that run-time filters, which the estimate leaves out, have dropped rows early.
	thinned bool
}

// New analyzes a plan. Run may be nil.
func New(plan *physical.Plan, run *engine.Measurement) *Plan {
	p := &Plan{Run: run, physical: plan, operators: map[*physical.Node]*Operator{}}
	successors := map[*physical.Stage]*Stage{}
	for _, s := range plan.Stages {
		stage := &Stage{Stage: s}
		if run != nil && s.Number < len(run.Stages) {
			stage.StageProfile = run.Stages[s.Number]
		}
		if s.After != nil {
			stage.Feeder, successors[s.After] = p.stage(s.After), stage
		}
		p.Stages = append(p.Stages, stage)
	}
	estimator := optimize.NewEstimator(plan.Query.Root)
	for n := range plan.Nodes() {
		op := &Operator{Node: n, Estimate: estimator.Rows(n.Logical), Count: p.count(n)}
		for _, in := range n.Inputs {
			side := successors[in.Stage]
			if side == nil {
				side = p.stage(in.Stage)
			}
			if in.Stage != n.Stage && side.Stage != n.Stage {
				op.Sides = append(op.Sides, side)
			}
		}
		p.operators[n], p.stage(n.Stage).Operators = op, append(p.stage(n.Stage).Operators, op)
	}
	p.inferCounts(plan.Tree)
	p.judge(plan.Tree, false)
	return p
}

func (p *Plan) stage(s *physical.Stage) *Stage { return p.Stages[s.Number-1] }

func (p *Plan) count(n *physical.Node) *exec.Count {
	if p.Run == nil || n.Operator == nil {
		return nil
	}
	if i := p.Run.Counters[n.Operator]; i < len(p.Run.Counts) {
		return &p.Run.Counts[i]
	}
	return &exec.Count{}
}

// inferCounts gives counts to the fused nodes on either side of a projection, which keeps all its rows.
func (p *Plan) inferCounts(n *physical.Node) {
	_, projects := n.Logical.(*logical.Project)
	share := func(from, to *physical.Node) {
		if known := p.operators[from].Count; projects && known != nil && p.operators[to].Count == nil {
			p.operators[to].Count = &exec.Count{Runs: known.Runs, Rows: known.Rows}
		}
	}
	for _, in := range n.Inputs {
		share(n, in)
		p.inferCounts(in)
		share(in, n)
	}
}

// Ran reports whether the stage was reached, which a join with an empty side may prevent.
func (s *Stage) Ran() bool { return s.Busy != nil }

// End says what becomes of the stage's rows, unless its first operator holds them.
func (s *Stage) End() string {
	last := s.Steps[len(s.Steps)-1]
	if slices.ContainsFunc(s.Operators, func(op *Operator) bool { return op.Label == last }) {
		return ""
	}
	return last
}

// Last returns the operator that gives the stage's result.
func (s *Stage) Last() *Operator {
	if len(s.Operators) == 0 {
		return s.Feeder.Last()
	}
	return s.Operators[0]
}

// RowsIn counts the rows that the stage's source read.
func (s *Stage) RowsIn() int64 {
	if s.Feeder != nil {
		return s.Feeder.Last().rows()
	}
	source := s.Operators[len(s.Operators)-1]
	if source.Count == nil {
		return 0
	}
	return max(source.Count.Rows, source.Count.Reads.Rows)
}

// RowsOut counts the rows of the stage's result.
func (s *Stage) RowsOut() int64 { return s.Last().rows() }

func (o *Operator) rows() int64 {
	if o.Count == nil {
		return 0
	}
	return o.Count.Rows
}

// Threads counts those that took part in the stage.
func (s *Stage) Threads() (n int) {
	for _, busy := range s.Busy {
		if busy > 0 {
			n++
		}
	}
	return n
}

// Balance is the mean of all threads' time in the stage over the busiest one's: 1 if they shared the work evenly.
func (s *Stage) Balance() float64 {
	var total time.Duration
	for _, busy := range s.Busy {
		total += busy
	}
	if total == 0 {
		return 1
	}
	return float64(total) / float64(len(s.Busy)) / float64(slices.Max(s.Busy))
}

// Threads is the most that the execution could use.
func (p *Plan) Threads() (n int) {
	for _, s := range p.Stages {
		n = max(n, len(s.Busy))
	}
	return n
}

// Memory is the most bytes that the execution held at once.
func (p *Plan) Memory() (bytes int64) {
	for _, s := range p.Stages {
		bytes = max(bytes, s.Memory)
	}
	return bytes
}

// Spilled counts the bytes that the execution wrote to disk.
func (p *Plan) Spilled() (bytes int64) {
	for _, s := range p.Stages {
		bytes += s.Spilled
	}
	return bytes
}

// Rows counts those of the result.
func (p *Plan) Rows() int64 { return p.Stages[len(p.Stages)-1].RowsOut() }

// Share returns the part of the execution's time that a stage took.
func (p *Plan) Share(s *Stage) float64 {
	if p.Run == nil {
		return 0
	}
	return float64(s.Elapsed) / float64(max(p.Run.Elapsed, 1))
}
