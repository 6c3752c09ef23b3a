// Package engine runs physical plans: compiled, interpreted, or first one and then the other.
package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/volcano"
)

// Mode says whether plans are compiled.
type Mode uint8

// The modes. On and Off never fall back.
const (
	Auto Mode = iota
	On
	Off
)

var modeNames = []string{"auto", "on", "off"}

func (m Mode) String() string { return modeNames[m] }

// Set reads a mode's name, so that a Mode can be a flag.
func (m *Mode) Set(name string) error {
	i := slices.Index(modeNames, name)
	if i < 0 {
		return fmt.Errorf("codegen must be on, off or auto, not %q", name)
	}
	*m = Mode(i)
	return nil
}

// Type names the flag's value in help.
func (*Mode) Type() string { return "on|off|auto" }

// Engine makes plans runnable. It is safe for concurrent use.
type Engine struct {
	// Tools is called only when something is to be compiled.
	Tools func() *toolchain.Toolchain
	// Children has compiled plans run in child processes, as they must where plugins do not load.
	Children bool
	// Observe, if set, is shown each new plan.
	Observe func(*Plan)

	mode atomic.Uint32

	background context.Context
	stop       func()
	building   sync.WaitGroup
}

// New returns an engine in mode Auto.
func New(tools func() *toolchain.Toolchain) *Engine {
	e := &Engine{Tools: tools, Children: !toolchain.PluginsLoad()}
	e.background, e.stop = context.WithCancel(context.Background())
	return e
}

// Mode returns the mode in which plans now run.
func (e *Engine) Mode() Mode { return Mode(e.mode.Load()) }

// SetMode changes the mode, also for the plans that exist.
func (e *Engine) SetMode(m Mode) { e.mode.Store(uint32(m)) }

// Close ends any build that is going on in the background.
func (e *Engine) Close() {
	e.stop()
	e.building.Wait()
}

// Plan is a physical plan, with whichever runnable forms it has been given so far.
type Plan struct {
	Physical *physical.Plan
	// Interpreted returns the form that needs no compiler.
	Interpreted func() *exec.Plan

	engine   *Engine
	compiled atomic.Pointer[compiled]
	adaptive
}

// compiled is a plan's generated code: its loops, or else a child process.
type compiled struct {
	loops []vec.Loop
	child script.Plan
}

// Plan wraps a physical plan.
func (e *Engine) Plan(p *physical.Plan) *Plan {
	plan := &Plan{Physical: p, engine: e, Interpreted: sync.OnceValue(func() *exec.Plan { return volcano.Plan(p) })}
	if plan.build = sync.OnceValue(plan.compileInBackground); len(p.Loops) == 0 {
		plan.compiled.Store(&compiled{})
	} else if e.Mode() == Auto {
		plan.expected = forecast(p.Query.Root) // now, while the planner guards its statistics
	}
	if e.Observe != nil {
		e.Observe(plan)
	}
	return plan
}

// Compiled returns the form that runs generated code, which it builds if need be.
func (p *Plan) Compiled(ctx context.Context) (script.Plan, error) {
	if p.compiled.Load() == nil {
		if err := p.engine.Compile(ctx, p); err != nil {
			return nil, err
		}
	}
	c := p.compiled.Load()
	if c.child != nil {
		return c.child, nil
	}
	return &exec.Plan{Root: p.Physical.Root, Loops: c.loops}, nil
}

// Run implements script.Plan, in the engine's mode.
func (p *Plan) Run(ctx context.Context, env exec.Env, out vec.Sink) error {
	mode := p.engine.Mode()
	if mode == Auto && p.compiled.Load() == nil {
		p.compileIfLong(ctx, env.Threads)
	}
	switch pending := mode == Auto && p.compiled.Load() == nil; {
	case mode == Off, pending && p.engine.Children:
		return p.Interpreted().Run(ctx, env, out)
	case pending:
		return p.adapting().Run(ctx, env, out)
	}
	plan, err := p.Compiled(ctx)
	if err != nil {
		return err
	}
	return plan.Run(ctx, env, out)
}
