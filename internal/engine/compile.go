package engine

import (
	"context"
	"crypto/sha256"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/codegen/program"
	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/child"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// loadedLoops holds the []vec.Loop of every plan compiled in this process, by the
// hash of its source. Plugins never unload, so a plan made again finds its code here.
var loadedLoops sync.Map

// Compile generates and builds the code of several plans at once, for little more than the time of one.
func (e *Engine) Compile(ctx context.Context, plans ...*Plan) error {
	var pending []*Plan
	for _, p := range plans {
		if p.compiled.Load() == nil {
			pending = append(pending, p)
		}
	}
	switch {
	case len(pending) == 0:
		return nil
	case e.Children:
		return e.buildChild(ctx, pending)
	}
	return e.loadLoops(ctx, pending)
}

func (e *Engine) loadLoops(ctx context.Context, plans []*Plan) error {
	tools := e.Tools()
	var missing []*physical.Plan
	var missingKeys []any
	var source []byte
	keys, seen := make([]any, len(plans)), map[any]bool{}
	for i, p := range plans {
		own, err := program.Loops(tools.RuntimePath(), p.Physical)
		if err != nil {
			return err
		}
		keys[i] = sha256.Sum256(own)
		if _, loaded := loadedLoops.Load(keys[i]); !loaded && !seen[keys[i]] {
			missing, missingKeys, source, seen[keys[i]] = append(missing, p.Physical), append(missingKeys, keys[i]), own, true
		}
	}
	if len(missing) > 0 {
		loops, err := buildLoops(ctx, tools, missing, source)
		if err != nil {
			return err
		}
		for i, key := range missingKeys {
			loadedLoops.Store(key, loops[i])
		}
	}
	for i, p := range plans {
		loops, _ := loadedLoops.Load(keys[i])
		p.compiled.Store(&compiled{loops: loops.([]vec.Loop)})
	}
	return nil
}

// buildLoops loads one plugin for all the plans. It is given the source of the last, which serves if that is the only one.
func buildLoops(ctx context.Context, tools *toolchain.Toolchain, plans []*physical.Plan, source []byte) (_ [][]vec.Loop, err error) {
	if len(plans) > 1 {
		if source, err = program.Loops(tools.RuntimePath(), plans...); err != nil {
			return nil, err
		}
	}
	plugin, err := tools.Load(ctx, source)
	if err != nil {
		return nil, err
	}
	return toolchain.Variable[[][]vec.Loop](plugin, program.LoopsVariable)
}

func (e *Engine) buildChild(ctx context.Context, plans []*Plan) error {
	tools, physicals := e.Tools(), make([]*physical.Plan, len(plans))
	for i, p := range plans {
		physicals[i] = p.Physical
	}
	source, err := program.Child(tools.RuntimePath(), physicals...)
	if err != nil {
		return err
	}
	path, err := tools.Executable(ctx, source, toolchain.Native)
	if err != nil {
		return err
	}
	for i, p := range plans {
		remote := &child.Plan{Executable: path, Index: i, Result: vec.Kinds(p.Physical.Query.Fields())}
		for _, t := range p.Physical.Tables {
			remote.Tables = append(remote.Tables, vec.Kinds(t.Fields))
		}
		p.compiled.Store(&compiled{child: remote})
	}
	return nil
}
