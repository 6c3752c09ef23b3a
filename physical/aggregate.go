package physical

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
)

// aggregate fuses into the loop that updates the states all that need not precede the search for groups.
func (p *planner) aggregate(n *logical.Aggregate, hints hints) stream {
	keys, need := logical.SetOf(n.Keys...), logical.PropsOf(n).Uses
	in, c := p.fuse(n.Input, need, hints.keysOnly().on(keys))
	if max(len(n.Calls), len(c.steps)) > MaxFused {
		in, c = p.compute(in, c, need), chain{notNull: logical.PropsOf(n.Input).NotNull}
	}
	if len(n.Keys) > 0 {
		early, late, reads := c.split(keys)
		need = need.Union(reads)
		in, c = p.compute(in, early, need).lean(need), late
	}
	in, c = withoutRenames(in, c)

	op := &exec.Aggregate{
		Input: in.op, Keys: in.positions(n.Keys),
		Aggregates: p.aggregates(in, c, &States{Calls: n.Calls, Grouped: len(n.Keys) > 0}),
		Ordered:    slices.ContainsFunc(n.Calls, func(c logical.AggCall) bool { return c.Func.Ordered }),
	}
	return p.broken(in.laidOut(op, n.Keys, results(n.Calls)).shown(n, logical.Describe(n)), "groups")
}

func (p *planner) aggregates(in stream, c chain, states *States) (a exec.Aggregates) {
	if len(states.Calls) == 0 {
		return a
	}
	for _, call := range states.Calls {
		a.Words += call.Func.Words
	}
	outputs := results(states.Calls)
	a.Update = p.addLoop(in.stage, &Loop{Role: Update, Inputs: in.at, NotNull: c.notNull, Steps: c.steps, States: states})
	a.Merge = p.addLoop(in.stage, &Loop{Role: Merge, States: states})
	a.Finish = p.addLoop(in.stage, &Loop{Role: Finish, States: states, Outputs: outputs})
	a.Results = kinds(outputs)
	return a
}

func results(calls []logical.AggCall) []*logical.Column {
	return mapped(calls, func(c logical.AggCall) *logical.Column { return c.Column })
}
