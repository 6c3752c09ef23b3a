package govalues

import (
	"context"
	"database/sql"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Call is one execution of a query. It fails if its Converter has, on the parameters.
type Call struct {
	Converter
	Plan    *exec.Plan
	Tables  []vec.Table
	Params  []vec.Value
	Options []runtime.Option

	budget mem.Budget
}

// Largest returns the position of the first of the greatest sizes.
func Largest(sizes ...int) int { return slices.Index(sizes, slices.Max(sizes)) }

func (c *Call) env() exec.Env {
	o := runtime.Apply(c.Options)
	if o.MemoryLimit <= 0 {
		o.MemoryLimit = mem.DefaultLimit()
	}
	c.budget.Limit, c.budget.TempDir = o.MemoryLimit, o.TempDir
	return exec.Env{Tables: c.Tables, Params: c.Params, Threads: o.Threads, Budget: &c.budget, FewRows: !slices.ContainsFunc(c.Tables, mayBeLarge)}
}

// Many returns all the rows of a call.
func Many[R any](ctx context.Context, call *Call, read Reader[R]) ([]R, error) {
	if call.err != nil {
		return nil, call.err
	}
	all := &collector[R]{read: read}
	if err := call.Plan.Run(ctx, call.env(), all); err != nil {
		return nil, err
	}
	return all.rows(), nil
}

// ErrManyRows is the error of a query that is to give one row, and gives a second.
const ErrManyRows = vec.Fault("the query gave more than one row")

// One returns the only row of a call. If there is none, the error is sql.ErrNoRows.
func One[R any](ctx context.Context, call *Call, read Reader[R]) (only R, err error) {
	if call.err != nil {
		return only, call.err
	}
	all := &collector[R]{read: read, wantsOne: true}
	switch err := call.Plan.Run(ctx, call.env(), all); {
	case err != nil:
		return only, err
	case all.first == nil:
		return only, sql.ErrNoRows
	}
	return all.first[0], nil
}
