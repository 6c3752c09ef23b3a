package physical

import (
	"fmt"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// New plans an optimized query.
// Its Tables start with the given ones, so that several plans can share them.
func New(q *logical.Query, tables ...*logical.Table) *Plan {
	p := &planner{Plan: &Plan{Query: q, Tables: tables[:len(tables):len(tables)]}, ids: *q.IDs}
	root := p.lower(q.Root, logical.SetOf(q.Output...), nil).only(q.Output)
	p.end(root.stage, "output")
	p.Root, p.Tree = root.op, root.node
	return p.Plan
}

type planner struct {
	*Plan
	ids   logical.IDs // a copy, so that planning leaves the query as it was
	hints int
}

// stream is a planned subtree: an operator, the layout of its batches, and the stage that they are in.
type stream struct {
	op    exec.Operator
	at    map[*logical.Column]int // several columns may share a position
	width int
	stage *Stage
	node  *Node
}

// laidOut returns s with an operator that gives cols.
func (s stream) laidOut(op exec.Operator, cols ...[]*logical.Column) stream {
	s.op, s.at, s.width = op, map[*logical.Column]int{}, 0
	for _, c := range slices.Concat(cols...) {
		s.at[c] = s.width
		s.width++
	}
	return s
}

func (s stream) position(c *logical.Column) int {
	at, ok := s.at[c]
	if !ok {
		panic(fmt.Sprintf("physical: column %s is not in the input", c))
	}
	return at
}

func (s stream) positions(cols []*logical.Column) []int { return mapped(cols, s.position) }

// only narrows the stream to cols, in their order.
func (s stream) only(cols []*logical.Column) stream {
	positions := s.positions(cols)
	same := len(positions) == s.width
	for i, at := range positions {
		same = same && at == i
	}
	if same {
		return s.laidOut(s.op, cols)
	}
	return s.laidOut(&exec.Select{Input: s.op, Columns: positions}, cols)
}

// lean narrows the stream to the columns in need, each position once, for an operator that stores its rows.
func (s stream) lean(need logical.ColSet) stream {
	cols := s.among(need)
	var distinct []*logical.Column
	moved := map[int]int{}
	for _, c := range cols {
		if _, seen := moved[s.at[c]]; !seen {
			moved[s.at[c]] = len(distinct)
			distinct = append(distinct, c)
		}
	}
	narrowed := s.only(distinct)
	for _, c := range cols {
		narrowed.at[c] = moved[s.at[c]]
	}
	return narrowed
}

// among returns the stream's columns that are in set, by position.
func (s stream) among(set logical.ColSet) (cols []*logical.Column) {
	for c := range s.at {
		if set.Has(c) {
			cols = append(cols, c)
		}
	}
	slices.SortFunc(cols, func(a, b *logical.Column) int {
		if s.at[a] != s.at[b] {
			return s.at[a] - s.at[b]
		}
		return a.ID - b.ID
	})
	return cols
}

// shown adds a line to the printed plan and to the stream's stage. Others are further inputs.
func (s stream) shown(n logical.Node, label string, others ...stream) stream {
	node := &Node{Label: label, Stage: s.stage, Logical: n, Operator: s.op}
	for _, in := range append([]stream{s}, others...) {
		if in.node != nil {
			node.Inputs = append(node.Inputs, in.node)
		}
	}
	s.node, s.stage.Steps = node, append(s.stage.Steps, label)
	return s
}

// source starts a stage.
func source(op exec.Operator, cols []*logical.Column) stream {
	return stream{stage: &Stage{Source: op}}.laidOut(op, cols)
}

// end finishes a stage with a last step, if there is one, and numbers it.
func (p *planner) end(s *Stage, step string) {
	if step != "" {
		s.Steps = append(s.Steps, step)
	}
	p.Stages = append(p.Stages, s)
	s.Number = len(p.Stages)
}

// broken ends the stream's stage at an operator that holds its rows, and starts the next from that operator.
func (p *planner) broken(s stream, gives string) stream {
	p.end(s.stage, "")
	s.stage = &Stage{Steps: []string{fmt.Sprintf("%s of stage %d", gives, s.stage.Number)}, Source: s.op, After: s.stage}
	return s
}

func (p *planner) addLoop(s *Stage, l *Loop) int {
	p.Loops, s.Loops = append(p.Loops, l), append(s.Loops, l)
	return len(p.Loops) - 1
}

// lower plans n so that it gives at least the columns in need.
func (p *planner) lower(n logical.Node, need logical.ColSet, hints hints) stream {
	switch n := n.(type) {
	case *logical.Scan, *logical.Filter, *logical.Project:
		in, c := p.fuse(n, need, hints)
		return p.compute(in, c, need)
	case *logical.Values:
		return values(n)
	case *logical.Series:
		op := &exec.Series{Start: operand(n.Start), Stop: operand(n.Stop), Step: operand(n.Step)}
		return source(op, []*logical.Column{n.Column}).shown(n, logical.Describe(n))
	case *logical.Join:
		return p.join(n, need, hints)
	case *logical.Aggregate:
		return p.aggregate(n, hints)
	case *logical.Window:
		return p.window(n, need, hints)
	case *logical.Sort:
		return p.sort(n, need, hints, nil)
	case *logical.Limit:
		return p.limit(n, need)
	case *logical.Union:
		return p.union(n, need, hints)
	case *logical.Unnest:
		return p.unnest(n, need, hints)
	case *logical.With:
		def := p.branch(n.Def, nil, "keep as "+logical.Printable(n.Name))
		body := p.lower(n.Body, need, hints)
		body.op = &exec.With{ID: n.ID, Def: def.op, Body: body.op}
		body.node = &Node{Label: logical.Describe(n), Stage: body.stage, Logical: n, Operator: body.op, Inputs: []*Node{def.node, body.node}}
		return body
	case *logical.Shared:
		return source(&exec.Select{Input: &exec.Shared{ID: n.ID}, Columns: n.Indexes}, n.Columns).shown(n, logical.Describe(n))
	case *logical.Recursive:
		seed, step := p.branch(n.Seed, nil, "start the recursion"), p.branch(n.Step, nil, "feed the next round")
		op := &exec.Recursive{ID: n.ID, Seed: seed.op, Step: step.op, Distinct: n.Distinct}
		return source(op, n.Columns).shown(n, logical.Describe(n), seed, step)
	}
	panic(fmt.Sprintf("physical: the optimizer left a %T", n))
}

// branch plans an input that must give exactly its columns, and ends its stage.
func (p *planner) branch(b logical.Branch, hints hints, lastStep string) stream {
	s := p.lower(b.Input, logical.SetOf(b.Columns...), hints).only(b.Columns)
	p.end(s.stage, lastStep)
	return s
}

func (p *planner) union(n *logical.Union, need logical.ColSet, hints hints) stream {
	op, cols := &exec.Union{}, need.Among(n.Columns)
	var branches []stream
	for _, b := range n.Branches {
		counterpart := func(c *logical.Column) *logical.Column { return b.Columns[slices.Index(n.Columns, c)] }
		s := p.branch(logical.Branch{Input: b.Input, Columns: mapped(cols, counterpart)}, hints.renamed(counterpart), "go on into the union")
		op.Inputs, branches = append(op.Inputs, s.op), append(branches, s)
	}
	return source(op, cols).shown(n, "union ["+logical.List(cols)+"]", branches...)
}

func (p *planner) unnest(n *logical.Unnest, need logical.ColSet, hints hints) stream {
	has := logical.PropsOf(n.Input).Out
	in := p.lower(n.Input, need.Intersect(has).Union(logical.SetOf(n.Lists...)), hints.on(has))
	kept, ordinal := in.among(need), n.Ordinal
	if ordinal == nil {
		ordinal = p.ids.NewColumn("ordinal", vec.BigInt.Type())
	}
	op := &exec.Unnest{Input: in.op, Kept: in.positions(kept), Lists: in.positions(n.Lists), Elements: kinds(n.Elements), Outer: n.Outer}
	return in.laidOut(op, kept, n.Elements, []*logical.Column{ordinal}).shown(n, logical.Describe(n))
}

func values(n *logical.Values) stream {
	op := &exec.Values{Len: len(n.Rows), Kinds: kinds(n.Columns)}
	for i, c := range n.Columns {
		var list []byte
		for _, row := range n.Rows {
			list = vec.AppendExact(list, c.Type, row[i])
		}
		op.Columns = append(op.Columns, string(list))
	}
	return source(op, n.Columns).shown(n, logical.Describe(n))
}

// operand converts a constant or parameter. Nil is NULL.
func operand(e *logical.Expr) exec.Operand {
	switch {
	case e == nil:
		return exec.Operand{Value: vec.NullValue}
	case e.Bare().Op == logical.OpParam:
		return exec.Operand{Param: e.Bare().Param.Index + 1}
	case e.Bare().Op == logical.OpConst:
		return exec.Operand{Value: e.Bare().Value}
	}
	panic(fmt.Sprintf("physical: %s is not a constant or parameter", e))
}

func isOperand(e *logical.Expr) bool {
	return e.Bare().Op == logical.OpParam || e.Bare().Op == logical.OpConst
}

func kinds(cols []*logical.Column) []vec.Kind {
	return mapped(cols, func(c *logical.Column) vec.Kind { return c.Type.Kind() })
}

func mapped[T, U any](s []T, f func(T) U) (out []U) {
	for _, x := range s {
		out = append(out, f(x))
	}
	return out
}
