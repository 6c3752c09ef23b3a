package volcano

import (
	"unsafe"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/eval"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// stateLayout locates each call's state among a group's words.
type stateLayout struct {
	offsets []int
	words   int
}

func layoutOf(states *physical.States) (l stateLayout) {
	for _, c := range states.Calls {
		l.offsets = append(l.offsets, l.words)
		l.words += c.Func.Words
	}
	return l
}

func (l *stateLayout) state(s vec.States, group int32, call int) unsafe.Pointer {
	return unsafe.Pointer(&s.Words[int(group)*l.words+l.offsets[call]])
}

// adder adds the current row to one aggregate.
type adder struct {
	filter *eval.Expr
	args   *eval.Arguments
	add    func(state unsafe.Pointer, h *vec.Heap)
}

func newAdder(c logical.AggCall, scope *eval.Scope) adder {
	a := adder{args: scope.Arguments(c.Args, nil)}
	if a.add = c.Func.BindAdd(a.args.Slots); c.Filter != nil {
		a.filter = new(scope.Compile(c.Filter))
	}
	return a
}

func (a *adder) addTo(state unsafe.Pointer, h *vec.Heap) error {
	if a.filter != nil {
		if passes, err := a.filter.Passes(); !passes || err != nil {
			return err
		}
	}
	null, err := a.args.Eval()
	if !null && err == nil {
		a.add(state, h)
	}
	return err
}

func update(l *physical.Loop, scope *eval.Scope) vec.Loop {
	source, top := iterators(l, scope)
	layout, adders := layoutOf(l.States), make([]adder, len(l.States.Calls))
	for i, c := range l.States.Calls {
		adders[i] = newAdder(c, scope)
	}
	return func(f *vec.Frame) error {
		for source.open(f.In); ; {
			if more, err := top.next(); !more {
				return err
			}
			var group int32
			if l.States.Grouped {
				group = f.Groups[source.row]
			}
			for i := range adders {
				if err := adders[i].addTo(layout.state(f.States, group, i), f.States.Heap); err != nil {
					return err
				}
			}
		}
	}
}

func merge(l *physical.Loop, _ *eval.Scope) vec.Loop {
	layout := layoutOf(l.States)
	return func(f *vec.Frame) error {
		for row, group := range f.Groups {
			for i, c := range l.States.Calls {
				c.Func.Merge(layout.state(f.States, group, i), f.States.Heap, layout.state(f.Other, f.OtherGroups[row], i), f.Other.Heap)
			}
		}
		return nil
	}
}

func finish(l *physical.Loop, scope *eval.Scope) vec.Loop {
	layout, values := layoutOf(l.States), registers(scope, l.Outputs)
	results := make([]func(unsafe.Pointer, *vec.Heap) bool, len(values))
	for i, c := range l.States.Calls {
		results[i] = c.Func.BindResult(logical.SlotOf(values[i], c.Column.Type))
	}
	return func(f *vec.Frame) error {
		for _, v := range f.Out {
			v.Make(len(f.Groups))
		}
		for row, group := range f.Groups {
			for i, result := range results {
				values[i].Null = !result(layout.state(f.States, group, i), f.States.Heap)
				f.Out[i].Set(row, *values[i])
			}
		}
		return nil
	}
}
