package physical

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
)

// sort plans a sort of which only the rows within limit are needed, if that is not nil.
func (p *planner) sort(n *logical.Sort, need logical.ColSet, above hints, limit *logical.Limit) stream {
	op, bound, label := &exec.Sort{}, &channel{threshold: true}, logical.Describe(n)
	hints := above.keysOnly()
	if limit != nil && len(n.Keys) > 0 {
		hints, label = append(hints, hint{n.Keys[0].Column, bound}), "top-n "+logical.List(n.Keys)
		if op.Top = []exec.Operand{operand(limit.Count)}; limit.Offset != nil {
			op.Top = append(op.Top, operand(limit.Offset))
		}
	}
	held := need.Union(logical.PropsOf(n).Uses)
	in := p.lower(n.Input, held, hints).lean(held)
	cols := in.among(need)
	op.Input, op.Keys, op.Columns, op.Threshold = in.op, in.sortKeys(n.Keys), in.positions(cols), bound.id
	return p.broken(in.laidOut(op, cols).shown(n, label), "sorted rows")
}

func (s stream) sortKeys(keys []logical.SortKey) []exec.SortKey {
	return mapped(keys, func(k logical.SortKey) exec.SortKey {
		return exec.SortKey{Column: s.position(k.Column), Descending: k.Descending, NullsFirst: k.NullsFirst}
	})
}

// limit moves beneath projections, so that it meets the sort that it makes a top-N, and they run on fewer rows.
func (p *planner) limit(n *logical.Limit, need logical.ColSet) stream {
	if project, ok := n.Input.(*logical.Project); ok {
		return p.lower(logical.WithInputs(project, logical.WithInputs(n, project.Input)), need, nil)
	}
	var in stream
	if sort, ok := n.Input.(*logical.Sort); ok && n.Count != nil {
		in = p.sort(sort, need, nil, n)
	} else {
		in = p.lower(n.Input, need, nil)
	}
	in.op = &exec.Limit{Input: in.op, Count: operand(n.Count), Offset: operand(n.Offset)}
	return in.shown(n, logical.Describe(n))
}

func (p *planner) window(n *logical.Window, need logical.ColSet, hints hints) stream {
	below := logical.PropsOf(n.Input)
	held := need.Intersect(below.Out).Union(logical.PropsOf(n).Uses)
	in := p.lower(n.Input, held, hints.keysOnly().on(logical.SetOf(n.Partition...))).lean(held)
	kept := in.among(need)
	op := &exec.Window{
		Input: in.op, Partition: in.positions(n.Partition), Order: in.sortKeys(n.Order),
		Columns: in.positions(kept), Top: n.Top,
	}

	// Aggregates over one frame share their states, and so their passes over it.
	var frames []exec.WindowFrame
	var states []*States
	var added []*logical.Column
	for _, c := range n.Calls {
		frame := in.frame(c)
		if c.Kind != exec.Aggregated {
			op.Calls = append(op.Calls, exec.WindowCall{
				Func: c.Kind, Args: mapped(c.Args, in.windowArg), Kind: c.Column.Type.Kind(), IgnoreNulls: c.IgnoreNulls, Frame: frame,
			})
			added = append(added, c.Column)
			continue
		}
		if !slices.Contains(frames, frame) {
			frames, states = append(frames, frame), append(states, &States{Grouped: true})
		}
		shared := states[slices.Index(frames, frame)]
		shared.Calls = append(shared.Calls, c.AggCall)
	}
	for i, frame := range frames {
		aggregates := p.aggregates(in, chain{notNull: below.NotNull}, states[i])
		op.Calls = append(op.Calls, exec.WindowCall{Func: exec.Aggregated, Aggregates: aggregates, Frame: frame})
		added = append(added, results(states[i].Calls)...)
	}
	return p.broken(in.laidOut(op, kept, added).shown(n, logical.Describe(n)), "windowed rows")
}

func (s stream) frame(c logical.WindowCall) exec.WindowFrame {
	return exec.WindowFrame{
		Unit: c.Unit, Exclude: c.Exclude,
		Start: exec.FrameBound{Edge: c.Start, Offset: s.windowArg(c.StartOffset)},
		End:   exec.FrameBound{Edge: c.End, Offset: s.windowArg(c.EndOffset)},
	}
}

func (s stream) windowArg(e *logical.Expr) exec.WindowArg {
	if e != nil && e.Bare().Op == logical.OpColumn {
		return exec.WindowArg{Column: s.position(e.Bare().Column)}
	}
	return exec.WindowArg{Column: -1, Operand: operand(e)}
}
