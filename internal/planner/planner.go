// Package planner compiles statements to the steps of package script, against a
// catalog that earlier statements have built, and runs them. It is the machinery
// behind a Session, and behind the commands that compile a script without running it.
package planner

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/distribute"
	"github.com/sqlc-gen/sqlc-gen/internal/cluster"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/bind"
	"github.com/sqlc-gen/sqlc-gen/optimize"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/progress"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Config is what a Planner starts from.
type Config struct {
	Runner *program.Runner
	Engine *engine.Engine
	// Data holds the path of each table that a data folder supplies, by name.
	Data     map[string]string
	Optimize optimize.Options
	// Fixed makes plans that stay right whatever rows their tables will hold. Use Declare with it, and not Run.
	Fixed bool
	// Cluster, if set, runs the queries that read files. Distribute sizes their tasks.
	Cluster    *cluster.Cluster
	Distribute distribute.Options
	// OnLimit, if set, is told how much memory the tables and one query may take, when that may have changed.
	OnLimit func(bytes int64)
}

// Planner is a catalog, and the tables in it. It is safe for concurrent use:
// queries run side by side, each on the tables as they were when it started.
type Planner struct {
	config Config
	mutex  sync.Mutex

	relations map[string]relation // by name in lower case
	paths     map[string]int      // the tables that FROM clauses have named by path
	prepared  map[string]*Template
	functions map[string]bind.Function
	facts     map[int]*facts
	// implied holds the declarations of the tables that no statement created.
	implied []*script.Step

	numbers int // the last that a table was given
	version int // counts the changes to all of the above that plans can see
}

// New returns a planner whose tables are those of the data folder and of the runner's Locations.
func New(config Config) *Planner {
	p := &Planner{
		config: config, relations: map[string]relation{}, paths: map[string]int{},
		prepared: map[string]*Template{}, functions: map[string]bind.Function{}, facts: map[int]*facts{},
	}
	for name := range config.Data {
		p.relations[key(name)] = relation{name: name, offered: true}
	}
	for name := range config.Runner.Locations {
		p.relations[name] = relation{name: name, offered: true}
	}
	p.reportLimit()
	return p
}

func key(name string) string { return strings.ToLower(name) }

// Scratch returns a copy for trying statements with Declare. It plans quickly and not well.
func (p *Planner) Scratch() *Planner {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	runner := *p.config.Runner
	scratch := &Planner{
		config:    Config{Runner: &runner, Engine: engine.New(nil), Data: p.config.Data, Optimize: quickly},
		relations: maps.Clone(p.relations), paths: maps.Clone(p.paths), functions: p.functions,
		prepared: map[string]*Template{}, facts: map[int]*facts{}, numbers: p.numbers,
	}
	for name, n := range p.prepared {
		scratch.prepared[name] = &Template{Syntax: n.Syntax}
	}
	return scratch
}

var quickly = optimize.Options{RequiredOnly: true, NoCostModel: true}

// Attach adds or replaces a table whose rows the caller supplies. Fields that are
// NotNull are trusted. Stats may be nil, and so may source if no plan is to be run.
func (p *Planner) Attach(name string, fields []vec.Field, source vec.Table, stats *vec.Stats) (number int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if number = p.relations[key(name)].number; number == 0 {
		number = p.newNumber()
	}
	for k, r := range p.relations {
		if r.uses[key(name)] && k != key(name) { // a cached view, which is now stale
			p.config.Runner.Drop(r.number)
			p.relations[k] = relation{name: r.name, view: r.view}
		}
	}
	p.config.Runner.Attach(number, &script.Table{Name: name, Columns: fields}, source)
	p.relations[key(name)], p.facts[number] = relation{name: name, number: number}, &facts{stats: stats}
	p.version++
	return number
}

// Define adds or replaces a function.
func (p *Planner) Define(name string, f bind.Function) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.functions[key(name)] = f
	p.version++
}

// Names lists the tables and views in order.
func (p *Planner) Names() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.names()
}

func (p *Planner) names() (names []string) {
	for _, k := range slices.Sorted(maps.Keys(p.relations)) {
		names = append(names, p.relations[k].name)
	}
	return names
}

func (p *Planner) newNumber() int {
	p.numbers++
	return p.numbers
}

func (p *Planner) reportLimit() {
	if p.config.OnLimit != nil {
		p.config.OnLimit(p.config.Runner.Footprint())
	}
}

// Prepared is a statement that one planner compiles when it is first needed, and again when what it reads has changed.
type Prepared struct {
	Syntax  ast.Statement
	Options bind.Options
	// Sample has statistics drawn from the rows of files even where no plan depends on them, for estimates that are shown.
	Sample bool

	compiled *Statement
}

// Statement is a compiled statement.
type Statement struct {
	Steps []*script.Step
	// Main is the query whose rows the statement prints, writes or stores, or nil.
	Main *Query

	// commit changes the catalog, once the steps have succeeded.
	commit []func()
	// keepsPlans means that no other statement's plan depends on that change.
	keepsPlans bool
	queries    []*Query

	// The statement is current while the catalog's version and the tables that it reads stay the same.
	version int
	reads   map[int]*program.Table
	// borrowed means that it depends on more than those, and is cheap to compile each time.
	borrowed bool
}

// Query is one query at each stage of its compilation.
type Query struct {
	// Syntax is the query, or the statement that implies it.
	Syntax ast.Node
	Bound  *logical.Query
	// Plan holds the physical plan, whose Query is the optimized one.
	Plan *engine.Plan
	// Stages is set if the query runs on a cluster.
	Stages *distribute.Plan
	// Script is the form that steps hold.
	Script *script.Query

	options optimize.Options
}

func (s *Statement) changesNothing() bool {
	return s.commit == nil && !slices.ContainsFunc(s.Steps, func(step *script.Step) bool { return !step.Prints() && step.Action != script.Copy })
}

// Compile returns a statement's current compiled form. It changes nothing.
func (p *Planner) Compile(ctx context.Context, s *Prepared) (*Statement, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	compiled, err := p.current(ctx, s)
	return compiled, place(s.Syntax, err)
}

func (p *Planner) current(ctx context.Context, s *Prepared) (_ *Statement, err error) {
	defer program.Recover(&err)
	if s.compiled == nil || !p.isCurrent(ctx, s.compiled) {
		s.compiled, err = p.compile(ctx, s)
	}
	return s.compiled, err
}

func (p *Planner) isCurrent(ctx context.Context, s *Statement) bool {
	if s.version != p.version || s.borrowed {
		return false
	}
	for number, planned := range s.reads {
		if p.refresh(ctx, number) != nil || p.config.Runner.Table(number) != planned {
			return false
		}
	}
	return true
}

// place points an error at its statement, unless it is about a part of that, or about the command line.
func place(statement ast.Node, err error) error {
	if _, ok := errors.AsType[program.UsageError](err); ok {
		return err
	}
	return diag.At(statement.Pos(), err)
}

// Run runs a statement.
func (p *Planner) Run(ctx context.Context, s *Prepared, call program.Call) error {
	return p.apply(ctx, s, func(compiled *Statement, r *program.Runner) error {
		call, finish := holdBack(compiled, r, call)
		for _, step := range compiled.Steps {
			if err := r.Do(ctx, step, call); err != nil {
				return finish(err)
			}
		}
		return nil
	})
}

// Try gives use a compiled statement and a snapshot of the tables, and leaves the catalog as it is.
// If use finds an inferred schema too narrow, that is widened and use is called again.
func (p *Planner) Try(ctx context.Context, s *Prepared, use func(*Statement, *program.Runner) error) error {
	return p.retry(ctx, s, false, use)
}

// apply is Try, after which the snapshot takes the tables' place and the statement has its effect.
func (p *Planner) apply(ctx context.Context, s *Prepared, run func(*Statement, *program.Runner) error) error {
	return p.retry(ctx, s, true, run)
}

func (p *Planner) retry(ctx context.Context, s *Prepared, commit bool, run func(*Statement, *program.Runner) error) error {
	for {
		err := p.attempt(ctx, s, commit, run)
		narrow, ok := errors.AsType[*files.WidenError](err)
		if !ok || !p.widen(narrow) {
			return place(s.Syntax, err)
		}
	}
}

func (p *Planner) attempt(ctx context.Context, s *Prepared, commit bool, run func(*Statement, *program.Runner) error) (err error) {
	defer program.Recover(&err)
	defer progress.Begin(ctx, "")()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	compiled, err := p.current(ctx, s)
	if err != nil {
		return err
	}
	snapshot := *p.config.Runner
	if !commit || compiled.changesNothing() {
		p.mutex.Unlock()
		defer p.mutex.Lock()
		return run(compiled, &snapshot)
	}
	if err := run(compiled, &snapshot); err != nil {
		return err
	}
	*p.config.Runner = snapshot
	for _, change := range compiled.commit {
		change()
	}
	if compiled.commit != nil && !compiled.keepsPlans {
		p.version++
	}
	p.reportLimit()
	return nil
}

// Declare compiles a statement and gives it its effect on the catalog, but reads and writes no rows.
// A table with declared columns may lack the parameters of its location.
func (p *Planner) Declare(ctx context.Context, s *Prepared, args program.Args) (declared *Statement, err error) {
	err = p.apply(ctx, s, func(compiled *Statement, r *program.Runner) error {
		declared = compiled
		for _, step := range compiled.Steps {
			if step.Action != script.Declare && step.Action != script.Set {
				continue
			}
			err := r.Do(ctx, step, program.Call{Args: args})
			if _, lacking := errors.AsType[program.UsageError](err); lacking && step.Definition.Columns != nil {
				err = r.Do(ctx, unlocated(step), program.Call{})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return declared, err
}

func unlocated(declare *script.Step) *script.Step {
	table, in := *declare.Definition, *declare.Definition.Files
	table.Files, in.Location = &in, script.Location{}
	return &script.Step{Action: script.Declare, Table: declare.Table, Definition: &table}
}
