package govalues

import (
	"context"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const errAbandoned = vec.Fault("the rows are no longer wanted")

// Stream yields the rows of a call, and then its error if it has one. Yield runs on
// the caller's goroutine. When Stream returns or panics, the query has released all it held.
func Stream[R any](ctx context.Context, call *Call, read Reader[R], yield func(R, error) bool) {
	abandoned := false
	deliver := func(rows []R) error {
		for _, row := range rows {
			if abandoned = abandoned || !yield(row, nil); abandoned {
				return errAbandoned
			}
		}
		return nil
	}
	err, env := call.err, call.env()
	switch {
	case err != nil:
	case env.Threads == 1 || len(env.Tables) > 0 && !slices.ContainsFunc(env.Tables, mayBeLarge):
		env.Threads = 1
		err = call.Plan.Run(ctx, env, &forwarder[R]{read, deliver})
	default:
		err = Aside(ctx, deliver, func(ctx context.Context, send func([]R) error) error {
			return call.Plan.Run(ctx, env, Forward(read, send))
		})
	}
	if err != nil && !abandoned {
		var none R
		yield(none, err)
	}
}

func mayBeLarge(t vec.Table) bool {
	known, ok := t.(interface{ isSmall() bool })
	return !ok || !known.isSmall()
}

// Aside runs a query on other goroutines, any of which may send rows, and delivers them on this one.
// It returns once the query has stopped.
func Aside[R any](ctx context.Context, deliver func([]R) error, run func(ctx context.Context, send func([]R) error) error) error {
	ctx, cancel := context.WithCancel(ctx)
	var (
		chunks   = make(chan []R, 1)
		err      = error(vec.Fault("a function or iterator ended its goroutine"))
		panicked any
	)
	go func() {
		defer close(chunks)
		defer func() { panicked = recover() }()
		err = run(ctx, func(rows []R) error {
			chunks <- rows
			return nil
		})
	}()
	defer func() {
		cancel()
		for range chunks { // until the plan has stopped
		}
		if panicked != nil {
			panic(panicked)
		}
	}()
	for rows := range chunks {
		if err := deliver(rows); err != nil {
			return err
		}
	}
	return err
}
