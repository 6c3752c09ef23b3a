package engine

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// patience is how long a plan's loops are interpreted, over all threads and
// executions, before they are compiled. It is near what a build costs, so neither
// a short query nor a long one can lose much, and no estimate has to be right.
const patience = 200 * time.Millisecond

// adaptive is what mode Auto knows about a plan that is not compiled yet.
type adaptive struct {
	interpreting atomic.Int64 // nanoseconds
	// expected is the forecast for one thread.
	expected time.Duration
	foreseen sync.Once
	// build starts the build in the background if it is the first to ask, and returns what is closed when that ends.
	build func() <-chan struct{}
}

// What it takes to build a plugin, and the executable of a child process.
const pluginTime, childTime = 400 * time.Millisecond, 3 * time.Second

// compileIfLong leaves the processors to the compiler if the plan's first execution looks longer than a build.
// A build with cold caches is slow, so it waits no longer than that execution would take.
func (p *Plan) compileIfLong(ctx context.Context, threads int) {
	p.foreseen.Do(func() {
		expected := p.expected / time.Duration(cmp.Or(threads, runtime.GOMAXPROCS(0)))
		if expected < pluginTime || p.engine.Children && expected < childTime {
			return
		}
		ctx, cancel := context.WithTimeout(ctx, expected)
		defer cancel()
		select {
		case <-p.build():
		case <-ctx.Done():
		}
	})
}

// adapting returns a plan that starts out interpreted, has itself compiled in the
// background if that takes long, and then changes over between two batches.
func (p *Plan) adapting() *exec.Plan {
	interpreted := p.Interpreted()
	plan := &exec.Plan{Root: interpreted.Root, Loops: make([]vec.Loop, len(interpreted.Loops))}
	portable := sync.OnceValue(func() bool { return statesArePortable(p.Physical.Query.Root) })
	for i, interpret := range interpreted.Loops {
		plan.Loops[i] = func(f *vec.Frame) error {
			if c := p.compiled.Load(); c != nil && (f.States.Words == nil || portable()) {
				return c.loops[i](f)
			}
			start := time.Now()
			err := interpret(f)
			if p.interpreting.Add(int64(time.Since(start))) > int64(patience) {
				p.build()
			}
			return err
		}
	}
	return plan
}

func (p *Plan) compileInBackground() <-chan struct{} {
	ended := make(chan struct{})
	p.engine.building.Go(func() {
		defer close(ended)
		// Whatever goes wrong, the interpreter carries on.
		defer func() { _ = recover() }()
		_ = p.engine.Compile(p.engine.background, p)
	})
	return ended
}

// statesArePortable reports whether compiled loops can take over the aggregates' states from
// interpreted ones. They cannot if any keeps objects in a heap, whose types differ between the copies
// of the runtime. A state that can be rebuilt from a result of fixed size keeps none.
func statesArePortable(root logical.Node) bool {
	portable := true
	check := func(c logical.AggCall) {
		portable = portable && (c.Func == nil || c.Func.Rollup != nil && c.Column.Type.Kind() != vec.TextKind)
	}
	logical.Walk(root, func(n logical.Node) {
		switch n := n.(type) {
		case *logical.Aggregate:
			for _, c := range n.Calls {
				check(c)
			}
		case *logical.Window:
			for _, c := range n.Calls {
				check(c.AggCall)
			}
		}
	})
	return portable
}
