package planner

import (
	"context"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/analysis"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// explainAnalyze replaces a statement's steps with one that measures its query, and neither prints nor stores the rows.
func (c *compilation) explainAnalyze(s *ast.Explain) error {
	switch {
	case c.config.Fixed:
		return diag.Errorf(s.Span, "EXPLAIN ANALYZE is not supported in built code; run the program with --cpuprofile")
	case c.Main.Stages != nil:
		return diag.Errorf(s.Span, "EXPLAIN ANALYZE is not supported on a cluster, whose own pages show its stages")
	}
	measured := *c.Main.Script
	measured.Plan, measured.Fields = measuring{c.Main.Plan}, program.ExplainFields
	c.Steps, c.commit = []*script.Step{{Action: script.Explain, Query: &measured, Args: c.MainStep().Args}}, nil
	return nil
}

// MainStep returns the step that runs Main, or else the first.
func (s *Statement) MainStep() *script.Step {
	return s.Steps[max(0, slices.IndexFunc(s.Steps, func(step *script.Step) bool { return step.Query == s.Main.Script }))]
}

// measuring is a plan whose result is the analysis of another.
type measuring struct{ plan *engine.Plan }

func (m measuring) Run(ctx context.Context, env exec.Env, out vec.Sink) error {
	run, err := m.plan.Measure(ctx, env)
	if err != nil {
		return err
	}
	return program.Explanation(analysis.New(m.plan.Physical, run).String()).Plan.Run(ctx, exec.Env{}, out)
}

// Inspection is all that can be told of one query.
type Inspection struct {
	// Name is the statement's own, or else its position.
	Name, SQL string
	*analysis.Plan
	// Rewrites are the optimizer's changes, in order.
	Rewrites []Rewrite
	// Code is the generated Go.
	Code string
}

// Inspect describes the query's compilation, and its execution unless run is nil.
func (q *Query) Inspect(ctx context.Context, run *engine.Measurement) (_ *Inspection, err error) {
	inspection := &Inspection{Plan: analysis.New(q.Plan.Physical, run)}
	if inspection.Rewrites, err = q.rewrites(ctx); err != nil {
		return nil, err
	}
	inspection.Code, err = explainCode(ctx, q)
	return inspection, err
}
