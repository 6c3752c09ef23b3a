// Package volcano is the engine that needs no compiler. It runs the same plans
// on the same operators and threads as generated code, but each loop is a tree
// of iterators that pull one row at a time and interpret its expressions.
package volcano

import (
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/eval"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Plan returns p with interpreted loops.
func Plan(p *physical.Plan) *exec.Plan {
	plan := &exec.Plan{Root: p.Root}
	for _, l := range p.Loops {
		plan.Loops = append(plan.Loops, interpret(l))
	}
	return plan
}

// interpret returns a loop that sets up its iterators, which hold the current row, once for each frame.
func interpret(l *physical.Loop) vec.Loop {
	open := [...]func(*physical.Loop, *eval.Scope) vec.Loop{
		physical.Compute: compute, physical.Update: update, physical.Merge: merge, physical.Finish: finish,
	}[l.Role]
	return func(f *vec.Frame) error {
		run, opened := f.Scratch.(*openLoop)
		if !opened || run.of != l {
			run = &openLoop{l, open(l, &eval.Scope{Params: f.Params, Pad: &f.Pad})}
			f.Scratch = run
		}
		f.Pad.Wipe()
		return run.loop(f)
	}
}

type openLoop struct {
	of   *physical.Loop
	loop vec.Loop
}

func compute(l *physical.Loop, scope *eval.Scope) vec.Loop {
	source, top := iterators(l, scope)
	outputs, filters := registers(scope, l.Outputs), l.Filters()
	return func(f *vec.Frame) error {
		source.open(f.In)
		for _, v := range f.Out {
			v.Make(f.In.Len)
		}
		passed := f.MakePassed(f.In.Len)
		for n := 0; ; n++ {
			if more, err := top.next(); !more {
				if filters {
					f.Pass(n)
				}
				return err
			}
			passed[n] = int32(source.row)
			for i, value := range outputs {
				f.Out[i].Set(n, *value)
			}
		}
	}
}

func registers(scope *eval.Scope, cols []*logical.Column) []*vec.Value {
	values := make([]*vec.Value, len(cols))
	for i, c := range cols {
		values[i] = scope.Register(c)
	}
	return values
}
