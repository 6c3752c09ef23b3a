package planner

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	generated "github.com/sqlc-gen/sqlc-gen/codegen/program"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
)

// Resolve returns the definition of a step that Declare has carried out, with all that was inferred from files filled in.
func (p *Planner) Resolve(declare *script.Step) *script.Table {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	t := p.config.Runner.Table(declare.Table) // Declare never drops one
	if t.Files == nil {
		return declare.Definition
	}
	resolved, table, in := t.Files.Definition(), *declare.Definition, *declare.Definition.Files
	table.Files, table.Columns, in.Format, in.Partitions = &in, resolved.Columns, resolved.Format, resolved.Partitions
	return &table
}

// Script compiles statements for building. It uses up the planner, which must be Fixed.
// Args gives the parameters that decide where the files with the schemas are.
func (p *Planner) Script(ctx context.Context, source string, statements []ast.Statement, args program.Args) (generated.Script, error) {
	var steps []*script.Step
	queries := map[*script.Query]*Query{}
	for _, syntax := range statements {
		s, err := p.Declare(ctx, &Prepared{Syntax: syntax}, args)
		if err != nil {
			return generated.Script{}, err
		}
		for _, step := range s.Steps {
			steps = append(steps, placed(step, syntax.Pos()))
		}
		for _, q := range s.queries {
			queries[q.Script] = q
		}
	}
	built := generated.Script{Script: &script.Script{Source: filepath.Base(source), Steps: slices.Concat(p.implied, steps)}}
	labelled := map[*script.Query]*physical.Plan{} // any program may be profiled
	for _, step := range built.Steps {
		if step.Action == script.Declare {
			step.Definition = p.Resolve(step)
		}
		for _, q := range step.Queries() {
			if labelled[q] == nil {
				labelled[q] = queries[q].Plan.Physical.Labelled()
			}
			q.Plan, built.Plans = nil, append(built.Plans, labelled[q])
		}
	}
	return built, nil
}

// placed returns a copy of step that says where it came from. The file's folder
// is left out, so that a build does not depend on where it was made.
func placed(step *script.Step, span diag.Span) *script.Step {
	source, copied := *span.Source, *step
	source.Name, span.Source = filepath.Base(source.Name), &source
	copied.Place = span.String()
	copied.Excerpt = strings.TrimPrefix(diag.At(span, errors.New("")).Error(), copied.Place+": \n")
	return &copied
}
