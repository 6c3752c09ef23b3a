package rig

import (
	"context"
	"sync"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
	"github.com/sqlc-gen/sqlc-gen/internal/formats"
	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/optimize"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Product is a session of sqlc-gen with its parts in reach, so that
// plans can be checked, inspected and compiled many to a build.
type Product struct {
	*engine.Engine
	Planner *planner.Planner
}

// OpenProduct starts a session with no tables and codegen off. An empty cacheDir means the usual one.
func OpenProduct(settings program.Settings, options optimize.Options, cacheDir string) *Product {
	e := engine.New(sync.OnceValue(func() *toolchain.Toolchain { return toolchain.New(sqlcgen.RuntimeSource(), cacheDir) }))
	e.SetMode(engine.Off)
	runner := program.NewRunner(settings, files.Config{Formats: formats.All()})
	return &Product{e, planner.New(planner.Config{Runner: runner, Engine: e, Optimize: options})}
}

// Run runs statements and discards what they give.
func (p *Product) Run(ctx context.Context, statements string) error {
	script, err := sqlcgen.Parse(ctx, "<sql>", statements)
	if err != nil {
		return err
	}
	for _, s := range script.Statements {
		if err := p.Planner.Run(ctx, &planner.Prepared{Syntax: s}, program.Call{}); err != nil {
			return err
		}
	}
	return nil
}

// Query is a planned query.
type Query struct {
	// Plan is nil for a statement such as SHOW.
	Plan     *engine.Plan
	Prepared *planner.Prepared
	product  *Product
}

// Prepare plans one query.
func (p *Product) Prepare(ctx context.Context, query string) (*Query, error) {
	script, err := sqlcgen.Parse(ctx, "<sql>", query)
	if err != nil {
		return nil, err
	}
	prepared := &planner.Prepared{Syntax: script.Statements[0]}
	compiled, err := p.Planner.Compile(ctx, prepared)
	if err != nil {
		return nil, err
	}
	q := &Query{Prepared: prepared, product: p}
	if compiled.Main != nil {
		q.Plan = compiled.Main.Plan
	}
	return q, nil
}

// Answer plans and runs a query.
func (p *Product) Answer(ctx context.Context, mode engine.Mode, query string) (Answer, error) {
	q, err := p.Prepare(ctx, query)
	if err != nil {
		return Answer{}, err
	}
	return q.Answer(ctx, mode)
}

// Run runs the query. Results may be nil to discard them.
func (q *Query) Run(ctx context.Context, mode engine.Mode, results program.Results) error {
	q.product.SetMode(mode)
	return q.product.Planner.Run(ctx, q.Prepared, program.Call{Results: results})
}

// Answer runs the query.
func (q *Query) Answer(ctx context.Context, mode engine.Mode) (answer Answer, err error) {
	open := func(_ context.Context, fields []vec.Field) (files.Output, error) {
		answer.Fields = fields
		return program.Output(exec.InOrder(answer.add), func() error { return nil }), nil
	}
	err = q.Run(ctx, mode, open)
	return answer, err
}

func (a *Answer) add(b *vec.Batch) error {
	var spelled []byte
	for r := range b.Len {
		row := make([]string, len(a.Fields))
		for i, f := range a.Fields {
			row[i] = Null
			if v := b.Cols[i].Get(r); !v.Null {
				spelled = spell.Append(spelled[:0], f.Type, v)
				row[i] = string(spelled)
			}
		}
		a.Rows = append(a.Rows, row)
	}
	return nil
}
