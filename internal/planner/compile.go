package planner

import (
	"context"
	"fmt"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/bind"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/optimize"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// compilation is the compiling of one statement, and the catalog as its binder sees it.
type compilation struct {
	*Planner
	*Statement
	ctx     context.Context
	options bind.Options

	tables   map[int]*logical.Table
	numberOf map[*logical.Table]int
	// named holds the keys of the tables and views that were looked up.
	named map[string]bool
	// thorough has schemas inferred from whole files, and not from their starts.
	thorough bool
	// declaredOnly hides from the binder what is true only of the rows that tables now hold.
	declaredOnly bool
	// sample has statistics of files drawn from their rows, which only a choice among joins repays.
	sample bool
}

func (p *Planner) compile(ctx context.Context, s *Prepared) (*Statement, error) {
	attempt := func(thorough bool) (*compilation, error) {
		c := &compilation{
			Planner: p, Statement: &Statement{version: p.version, reads: map[int]*program.Table{}},
			ctx: ctx, options: s.Options, thorough: thorough, declaredOnly: p.config.Fixed, sample: s.Sample,
			tables: map[int]*logical.Table{}, numberOf: map[*logical.Table]int{}, named: map[string]bool{},
		}
		return c, c.statement(s.Syntax)
	}
	// Neither a built program nor an executor can have a schema widened.
	c, err := attempt(p.config.Fixed || p.config.Cluster != nil)
	if err != nil && !c.thorough && c.mayBeMistaken(err) {
		c, err = attempt(true)
	}
	if err != nil {
		return nil, err
	}
	return c.Statement, nil
}

func (c *compilation) statement(s ast.Statement) error {
	switch s := s.(type) {
	case *ast.Named:
		err := c.statement(s.Statement)
		c.editSteps(func(step *script.Step) { step.Name = s.Name.Name })
		return err
	case *ast.Query:
		return c.rows(s, &script.Step{Action: script.Print})
	case *ast.Copy:
		return c.copy(s)
	case *ast.CreateTable:
		return c.createTable(s)
	case *ast.CreateView:
		return c.createView(s)
	case *ast.CreateIndex:
		return c.createIndex(s)
	case *ast.Drop:
		return c.drop(s)
	case *ast.Insert:
		return c.insert(s)
	case *ast.Cache:
		return c.cache(s)
	case *ast.Uncache:
		return c.uncache(s)
	case *ast.Analyze:
		return c.analyze(s)
	case *ast.Describe:
		return c.describe(s)
	case *ast.ShowTables:
		c.showTables()
		return nil
	case *ast.Prepare:
		return c.prepare(s)
	case *ast.Execute:
		return c.execute(s)
	case *ast.Deallocate:
		return c.deallocate(s)
	case *ast.Set:
		return c.set(s)
	case *ast.Explain:
		return c.explain(s)
	}
	return fmt.Errorf("internal error: no way to run a %T", s)
}

func (c *compilation) add(step *script.Step) { c.Steps = append(c.Steps, step) }

func (c *compilation) onCommit(change func()) { c.commit = append(c.commit, change) }

// editSteps changes copies of the steps, which a prepared statement may share.
func (c *compilation) editSteps(edit func(*script.Step)) {
	c.Steps = slices.Clone(c.Steps)
	for i, step := range c.Steps {
		edited := *step
		edit(&edited)
		c.Steps[i] = &edited
	}
}

// rows adds a step that takes the rows of a query.
func (c *compilation) rows(syntax *ast.Query, step *script.Step) error {
	bound, err := bind.Query(c.ctx, syntax, c, c.options)
	if err != nil {
		return err
	}
	return c.boundRows(syntax, bound, step)
}

func (c *compilation) boundRows(syntax ast.Node, bound *logical.Query, step *script.Step) (err error) {
	if c.Main, err = c.plan(syntax, bound, c.config.Optimize); err != nil {
		return err
	}
	step.Query = c.Main.Script
	c.add(step)
	if step.Action == script.Print || step.Action == script.Insert {
		return c.distribute(c.config.Distribute)
	}
	return nil
}

// plan takes a bound query the rest of the way.
func (c *compilation) plan(syntax ast.Node, bound *logical.Query, options optimize.Options) (*Query, error) {
	scans := 0
	logical.Walk(bound.Root, func(n logical.Node) {
		if _, ok := n.(*logical.Scan); ok {
			scans++
		}
	})
	c.sample = c.sample || scans > 1 || c.config.Cluster != nil
	optimized, err := optimize.Optimize(c.ctx, bound, options)
	if err != nil {
		return nil, err
	}
	lowered := physical.New(optimized)
	if program.Profiling(c.ctx) {
		lowered = lowered.Labelled()
	}
	plan := c.config.Engine.Plan(lowered)
	q := &Query{Syntax: syntax, Bound: bound, Plan: plan, options: options, Script: &script.Query{Plan: plan, Fields: optimized.Fields()}}
	for _, t := range plan.Physical.Tables {
		q.Script.Tables = append(q.Script.Tables, c.numberOf[t])
	}
	for _, p := range optimized.Params {
		q.Script.Params = append(q.Script.Params, script.Param{Name: p.Name, Type: p.Type, Nullable: p.Nullable, Clock: p.Clock})
	}
	c.queries = append(c.queries, q)
	return q, c.ctx.Err()
}

// bindRow binds expressions as a query of one row.
func (c *compilation) bindRow(exprs ...ast.Expr) (*logical.Query, error) {
	at := ast.Loc{Span: exprs[0].Pos()}
	row := &ast.Select{Loc: at}
	for _, e := range exprs {
		row.Items = append(row.Items, ast.SelectItem{Expr: e})
	}
	return bind.Query(c.ctx, &ast.Query{Loc: at, Body: row}, c, c.options)
}

// planRow plans what bindRow gave for exprs, cast to the given fields. Like the folding of
// constants it is left to the interpreter, so that new values need no new build.
func (c *compilation) planRow(row *logical.Query, exprs []ast.Expr, fields []vec.Field) (*script.Query, error) {
	cast := &logical.Query{Params: row.Params, IDs: row.IDs}
	var items []logical.Item
	for i, f := range fields {
		e, err := function.Cast(logical.Ref(row.Output[i]), f.Type)
		if err != nil {
			return nil, diag.At(exprs[i].Pos(), err)
		}
		items = append(items, logical.Item{Column: row.IDs.NewColumn(f.Name, f.Type), Expr: e})
		cast.Output, cast.Names = append(cast.Output, items[i].Column), append(cast.Names, f.Name)
	}
	cast.Root = &logical.Project{Input: row.Root, Items: items}
	q, err := c.plan(exprs[0], cast, quickly)
	if err != nil {
		return nil, err
	}
	q.Script.Plan = q.Plan.Interpreted()
	return q.Script, nil
}

// location compiles the path after LOCATION or TO.
func (c *compilation) location(path ast.Expr) (script.Location, error) {
	if literal, ok := path.(*ast.Literal); ok && literal.Kind == ast.String {
		return script.Location{Paths: []string{literal.Text}}, nil
	}
	row, err := c.bindRow(path)
	if err != nil {
		return script.Location{}, err
	}
	q, err := c.planRow(row, []ast.Expr{path}, []vec.Field{{Name: "path", Type: vec.Varchar.Type()}})
	return script.Location{Query: q}, err
}

// selectAll returns SELECT * FROM name.
func selectAll(name ast.Ident) *ast.Query {
	return &ast.Query{Loc: name.Loc, Body: &ast.Select{
		Loc: name.Loc, Items: []ast.SelectItem{{Expr: &ast.Star{Loc: name.Loc}}}, From: &ast.TableName{Loc: name.Loc, Name: name},
	}}
}
