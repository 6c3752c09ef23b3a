// Package exec runs physical plans. Both engines use it: a plan is a tree of
// the operators here, which move whole batches, and an engine supplies the
// loops that do the work on each row.
//
// Operators are plain data, so that generated code can spell a plan as a
// literal. They refer to loops, tables and parameters by position, and to
// columns by position in their input.
package exec

import (
	"context"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Plan is a query that is ready to run. It is safe for concurrent use.
type Plan struct {
	Root  Operator
	Loops []vec.Loop
}

// Env is what one execution of a plan works on.
type Env struct {
	Tables []vec.Table
	Params []vec.Value
	// Threads is the most goroutines at work; 0 means GOMAXPROCS.
	Threads int
	// Budget may be nil for no limit.
	Budget *mem.Budget
	// FewRows says that no table has over a batch of rows, so that filters for scans would not repay their making.
	FewRows bool

	// Profile, if set, is filled in.
	Profile *Profile
	// OnStage, if set, is called on each goroutine as it takes up a Stage.
	OnStage func(name string)
	// Scanning, if set, is called as each scan starts, and says where to count what its table gives.
	Scanning func(table int) *Reads
}

// Run executes the plan and commits its rows to out. When it returns, all its
// goroutines have ended and its memory and files are released. A panic in a
// loop or table is raised again on the caller's goroutine.
func (p *Plan) Run(ctx context.Context, env Env, out vec.Sink) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	q := newQuery(ctx, p.Loops, env)
	defer q.meter.enter(0)
	return p.Root.produce(q, inTurn(out))
}

// Operator is a node of a plan.
type Operator interface {
	// produce pushes all the operator's rows to consumers that it gets from next.
	produce(q *query, next pipeline) error
}

// pipeline makes the rest of a stage for one worker. It is called on the
// worker's goroutine, once for each source of rows that the worker drains.
type pipeline func(w *worker) consumer

// consumer takes the rows of one worker.
type consumer interface {
	// push takes a batch that is not empty.
	push(b *vec.Batch) error
	// flush marks the end of a morsel.
	flush() error
}

// collector is a consumer that ends a stage and cares nothing for morsels.
type collector func(b *vec.Batch) error

func (c collector) push(b *vec.Batch) error { return c(b) }
func (c collector) flush() error            { return nil }

// Operand is a value that is fixed for one execution.
type Operand struct {
	Value vec.Value
	// Param, if not 0, is the parameter to use instead, counting from 1.
	Param int
}

func (o Operand) in(q *query) vec.Value {
	if o.Param > 0 {
		return q.Params[o.Param-1]
	}
	return o.Value
}
