package engine

import (
	"context"
	"time"

	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

// Measurement is what one execution of a plan found.
type Measurement struct {
	exec.Profile
	// Counters gives the position in Counts of each operator that was counted.
	Counters map[exec.Operator]int
	// Engine says how the loops ran.
	Engine string
	// Compile is the time spent waiting for compiled code.
	Compile time.Duration
}

// Measure runs a copy of the plan that has counters, in the engine's mode, and discards its rows.
func (p *Plan) Measure(ctx context.Context, env exec.Env) (*Measurement, error) {
	physical, counters := p.Physical.Measured()
	plan, m := p.engine.Plan(physical), &Measurement{Counters: counters, Engine: "interpreted"}
	mode := p.engine.Mode()
	if c := p.compiled.Load(); c != nil && c.child == nil {
		plan.compiled.Store(c) // the loops are the same
	}
	if mode == On {
		start := time.Now()
		if _, err := plan.Compiled(ctx); err != nil {
			return nil, err
		}
		m.Compile = time.Since(start)
	}
	compiledBefore := plan.compiled.Load() != nil
	env.Profile = &m.Profile
	err := plan.Run(ctx, env, program.Discard)
	switch {
	case len(physical.Loops) == 0:
		m.Engine = "with no loops to compile"
	case mode != Off && compiledBefore:
		m.Engine = "compiled"
	case mode != Off && plan.compiled.Load() != nil:
		m.Engine = "interpreted and then compiled"
	}
	return m, err
}
