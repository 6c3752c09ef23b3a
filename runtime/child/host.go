package child

import (
	"context"
	"errors"
	"fmt"
	process "os/exec"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Plan is one of the plans that an executable passes to Main.
type Plan struct {
	Executable string
	Index      int
	// Tables and Result give the kinds of all their columns.
	Tables [][]vec.Kind
	Result []vec.Kind
}

// Run starts the executable, and has the effect of exec.Plan.Run.
func (p *Plan) Run(ctx context.Context, env exec.Env, out vec.Sink) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	cmd := process.CommandContext(ctx, p.Executable)
	toChild, inErr := cmd.StdinPipe()
	fromChild, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	h := &host{Plan: p, env: env, child: newLink(fromChild, toChild), fail: fail, answers: make(chan bool, 1)}
	err := h.converse(ctx, out.NewPart())
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	fail(nil)
	_ = cmd.Wait() // it has said all that matters, or is being killed
	h.feeding.Wait()
	return err
}

// host is the host's side of one execution.
type host struct {
	*Plan
	env     exec.Env
	child   *link
	fail    func(error)
	answers chan bool
	feeding sync.WaitGroup
}

func (h *host) converse(ctx context.Context, out vec.Part) error {
	j := job{Plan: h.Index, Tables: h.Tables, Params: h.env.Params, Threads: h.env.Threads, Measure: h.env.Profile != nil}
	if h.env.Budget != nil {
		j.Limit, j.TempDir = h.env.Budget.Limit, h.env.Budget.TempDir
	}
	if err := h.child.out.Encode(j); err != nil {
		return lost(err)
	}
	result, stopFeed := vec.NewBatch(h.Result), func() {}
	for {
		m, err := h.child.receive()
		switch {
		case err != nil:
			return lost(err)
		case m.Verb == finished && m.Text == "":
			if m.Profile != nil {
				*h.env.Profile = *m.Profile
			}
			return nil
		case m.Verb == finished:
			return errors.New(m.Text)
		case m.Verb == scan:
			stopFeed = h.feed(ctx, m)
		case m.Verb == enough:
			stopFeed()
		case m.Verb == ask:
			h.answers <- m.Value.Bool()
		default:
			if err := deliver(m.Block, result, out); err != nil {
				return err
			}
		}
	}
}

func lost(err error) error {
	return fmt.Errorf("internal error: the process that ran the compiled query ended early: %w", err)
}

func deliver(block []byte, b *vec.Batch, out vec.Part) error {
	if err := rows.DecodeBlock(block, b); err != nil {
		return err
	}
	if err := out.Add(b); err != nil {
		return err
	}
	return out.Commit()
}

// feed starts to send the table that the child asked for, until stop is called.
func (h *host) feed(ctx context.Context, request message) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	root := &exec.Scan{Outputs: len(request.Columns)}
	for _, c := range request.Columns {
		root.Columns = append(root.Columns, exec.ScanColumn{Index: c, Kind: h.Tables[request.Table][c]})
	}
	env := h.env
	env.Tables, env.Profile, env.Scanning = []vec.Table{prunedTable{h, request}}, nil, nil
	h.feeding.Go(func() {
		err := (&exec.Plan{Root: root}).Run(ctx, env, h.child.sink())
		if err == nil || ctx.Err() != nil {
			err = h.child.send(message{Verb: end})
		}
		if err != nil {
			h.fail(err)
		}
	})
	return stop
}

// prunedTable lets the child's filters decide which partitions the host opens.
type prunedTable struct {
	*host
	request message
}

func (t prunedTable) Scan(ctx context.Context, request *vec.ScanRequest) (vec.Scanner, error) {
	pruned := *request
	pruned.Filtered = t.request.Filtered
	pruned.MayMatch = func(int, vec.Value, vec.Value) bool { return true }
	pruned.Matches = func(column int, value vec.Value) bool {
		if t.child.send(message{Verb: ask, Column: column, Value: value}) != nil {
			return false
		}
		select {
		case matches := <-t.answers:
			return matches
		case <-ctx.Done():
			return false
		}
	}
	scanner, err := t.env.Table(t.request.Table).Scan(ctx, &pruned)
	if err == nil {
		_ = t.child.send(message{Verb: opened}) // if the child is gone, the next send fails too
	}
	return scanner, err
}
