package physical

import (
	"maps"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
)

// chain is a run of filters and projections that has yet to be put in a loop.
type chain struct {
	steps []Step
	// notNull is about the chain's input.
	notNull logical.ColSet
}

// fuse plans the input beneath the filters and projections at the top of n, and
// returns those as a chain that gives the columns in need. Extra is done last.
func (p *planner) fuse(n logical.Node, need logical.ColSet, hints hints, extra ...logical.Item) (stream, chain) {
	var nodes []logical.Node
	var steps []Step // last first
	define := func(items []logical.Item) {
		for _, it := range slices.Backward(items) {
			if !it.Passes() && need.Has(it.Column) {
				steps, need = append(steps, Step(it)), need.Union(logical.Uses(it.Expr))
			}
		}
		if len(hints) > 0 {
			hints = hints.renamed(func(c *logical.Column) *logical.Column { return renamedFrom(items, c) })
		}
	}
	define(extra)

	var in stream
	for in.op == nil {
		switch node := n.(type) {
		case *logical.Project:
			if node.Tabulated {
				in = p.tabulate(node, need, hints)
				break
			}
			define(node.Items)
			nodes, n = append(nodes, n), node.Input
		case *logical.Filter:
			conds := node.Conds
			scan, overScan := node.Input.(*logical.Scan)
			if overScan {
				in, conds = p.scan(scan, node, need, hints)
				// What the scan has tested is no longer NULL.
				n = logical.Where(scan, slices.DeleteFunc(slices.Clone(node.Conds), func(e *logical.Expr) bool { return slices.Contains(conds, e) })...)
			} else {
				n = node.Input
			}
			for _, cond := range slices.Backward(conds) {
				steps, need = append(steps, Step{Expr: cond}), need.Union(logical.Uses(cond))
			}
			if len(conds) > 0 {
				nodes = append(nodes, &logical.Filter{Input: n, Conds: conds})
			}
		case *logical.Scan:
			in, _ = p.scan(node, nil, need, hints)
		default:
			in = p.lower(n, need.Intersect(logical.PropsOf(n).Out), hints)
		}
	}

	for _, node := range slices.Backward(nodes) {
		if label := describeFused(node); label != "" {
			in = in.shown(node, label)
			in.node.Operator = nil
		}
	}
	slices.Reverse(steps)
	return in, chain{steps, logical.PropsOf(n).NotNull}
}

// tabulate gives a projection a loop of its own, which runs only for values that are new.
func (p *planner) tabulate(n *logical.Project, need logical.ColSet, hints hints) stream {
	below := logical.PropsOf(n.Input)
	loop := &Loop{Role: Compute, NotNull: below.NotNull}
	for _, it := range n.Items {
		if !it.Passes() {
			loop.Steps, loop.Outputs = append(loop.Steps, Step(it)), append(loop.Outputs, it.Column)
		}
	}
	reads := logical.Uses(loop.Exprs()...)
	in := p.lower(n.Input, need.Intersect(below.Out).Union(reads), hints.on(below.Out))
	keys, kept := in.among(reads), in.among(need)
	loop.Inputs = in.laidOut(nil, keys).at
	op := &exec.Tabulate{
		Input: in.op, Keys: in.positions(keys), Loop: p.addLoop(in.stage, loop),
		Computed: kinds(loop.Outputs), Kept: in.positions(kept),
	}
	return in.laidOut(op, kept, loop.Outputs).shown(n, describeFused(n)+" once for each ["+logical.List(keys)+"]")
}

// renamedFrom returns the input column that c is under items, or nil if they compute it.
func renamedFrom(items []logical.Item, c *logical.Column) *logical.Column {
	for _, it := range items {
		if it.Column == c {
			return it.Expr.Bare().Column
		}
	}
	return c
}

func describeFused(n logical.Node) string {
	project, ok := n.(*logical.Project)
	if !ok {
		return logical.Describe(n)
	}
	if defined := slices.DeleteFunc(slices.Clone(project.Items), logical.Item.Passes); len(defined) > 0 {
		return "compute " + logical.List(defined)
	}
	return ""
}

// withoutRenames takes out the steps that only give an input column another name, and adds those names to the stream.
func withoutRenames(in stream, c chain) (stream, chain) {
	in.at = maps.Clone(in.at)
	rest := chain{notNull: c.notNull.Union(logical.ColSet{})}
	for _, s := range c.steps {
		from := s.Expr.Bare().Column
		at, isInput := in.at[from]
		if s.Column == nil || !isInput {
			rest.steps = append(rest.steps, s)
			continue
		}
		if in.at[s.Column] = at; rest.notNull.Has(from) {
			rest.notNull.Add(s.Column)
		}
	}
	return in, rest
}

// MaxFused bounds the steps or aggregates in one generated function, since Go's time to compile it grows faster than its length.
const MaxFused = 64

// compute puts a chain in a loop of its own if it needs one, or in several if it is long.
func (p *planner) compute(in stream, c chain, need logical.ColSet) stream {
	if in, c = withoutRenames(in, c); len(c.steps) == 0 {
		return in
	}
	unclaimed := in.node.Operator == nil
	if cut := len(c.steps) - MaxFused; cut > 0 {
		reads := logical.Uses(mapped(c.steps[cut:], func(s Step) *logical.Expr { return s.Expr })...)
		in, c.steps = p.compute(in, chain{c.steps[:cut], c.notNull}, need.Union(reads)), c.steps[cut:]
	}
	loop := &Loop{Role: Compute, Inputs: in.at, NotNull: c.notNull, Steps: c.steps}
	for _, s := range c.steps {
		if s.Column != nil && need.Has(s.Column) {
			loop.Outputs = append(loop.Outputs, s.Column)
		}
	}
	kept := in.among(need)
	op := &exec.Compute{
		Input: in.op, Loop: p.addLoop(in.stage, loop), Filters: loop.Filters(),
		Computed: kinds(loop.Outputs), Kept: in.positions(kept),
	}
	if unclaimed {
		in.node.Operator = op
	}
	return in.laidOut(op, kept, loop.Outputs)
}

// split divides a chain into what must be done before the keys are known, which includes
// all its filters, and the rest. It also returns the columns that the rest reads.
func (c chain) split(keys logical.ColSet) (early, late chain, reads logical.ColSet) {
	for _, s := range slices.Backward(c.steps) {
		if s.Column == nil || keys.Has(s.Column) {
			early.steps, keys = append(early.steps, s), keys.Union(logical.Uses(s.Expr))
		} else {
			late.steps, reads = append(late.steps, s), reads.Union(logical.Uses(s.Expr))
		}
	}
	slices.Reverse(early.steps)
	slices.Reverse(late.steps)

	early.notNull, late.notNull = c.notNull, c.notNull
	for _, s := range early.steps {
		if s.Column == nil {
			late.notNull = late.notNull.Union(logical.RejectsNull(s.Expr))
		} else if !s.Expr.Nullable(late.notNull) {
			late.notNull = late.notNull.Union(logical.SetOf(s.Column))
		}
	}
	return early, late, reads
}
