package physical

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
)

// Name tells a stage from the others of its plan, and says where its rows come from.
func (s *Stage) Name() string {
	source, _, _ := strings.Cut(s.Steps[0], " [")
	return fmt.Sprintf("stage %d: %.60s", s.Number, source)
}

// Nodes visits the lines of the printed plan in order.
func (p *Plan) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { p.Tree.visit(yield) }
}

func (n *Node) visit(yield func(*Node) bool) bool {
	more := yield(n)
	for _, in := range n.Inputs {
		more = more && in.visit(yield)
	}
	return more
}

// Labelled returns a copy of the plan that tells a profiler which stage it is in. It runs as fast.
func (p *Plan) Labelled() *Plan { return p.wrapped(nil) }

// Measured returns a labelled copy that also counts the rows of each node that has an operator,
// under the number that the map gives for that operator. It must be run with an exec.Profile.
func (p *Plan) Measured() (*Plan, map[exec.Operator]int) {
	counters := map[exec.Operator]int{}
	for n := range p.Nodes() {
		if _, known := counters[n.Operator]; !known && n.Operator != nil {
			counters[n.Operator] = len(counters)
		}
	}
	return p.wrapped(counters), counters
}

func (p *Plan) wrapped(counters map[exec.Operator]int) *Plan {
	starts := map[exec.Operator]*Stage{}
	for _, s := range p.Stages {
		starts[s.Source] = s
	}
	var wrap func(exec.Operator) exec.Operator
	wrap = func(original exec.Operator) exec.Operator {
		op := withInputs(original, wrap)
		if number, ok := counters[original]; ok {
			op = &exec.Counted{Number: number, Input: op}
		}
		if s := starts[original]; s != nil {
			op = &exec.Stage{Number: s.Number, Name: s.Name(), Input: op}
		}
		return op
	}
	wrapped := *p
	wrapped.plain = cmp.Or(p.plain, p.Root)
	wrapped.Root = wrap(wrapped.plain)
	return &wrapped
}

// withInputs copies an operator, with its inputs replaced. Operators are plain data, so a new one needs nothing here.
func withInputs(op exec.Operator, replace func(exec.Operator) exec.Operator) exec.Operator {
	original := reflect.ValueOf(op).Elem()
	copied := reflect.New(original.Type())
	copied.Elem().Set(original)
	for _, field := range copied.Elem().Fields() {
		switch input := field.Addr().Interface().(type) {
		case *exec.Operator:
			*input = replace(*input)
		case *[]exec.Operator:
			*input = mapped(*input, replace)
		}
	}
	return copied.Interface().(exec.Operator)
}
