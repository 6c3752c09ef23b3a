package logical

import "slices"

// Mapper says how to copy a node. A nil function leaves its parts as they are.
type Mapper struct {
	Input func(Node) Node
	// Expr is applied to each whole expression.
	Expr func(*Expr) *Expr
	// Column is applied to each column that the node names outside its expressions.
	Column func(*Column) *Column
}

// Apply returns a copy of n with the mapper applied to its own parts.
func (m Mapper) Apply(n Node) Node { return n.mapped(m) }

// MapInputs returns n with f applied to its inputs, or n itself if none changes.
func MapInputs(n Node, f func(Node) Node) Node {
	inputs, changed := mapSame(n.Inputs(), f)
	if !changed {
		return n
	}
	return WithInputs(n, inputs...)
}

// WithInputs returns a copy of n over other inputs.
func WithInputs(n Node, inputs ...Node) Node {
	next := -1
	return n.mapped(Mapper{Input: func(Node) Node { next++; return inputs[next] }})
}

// MapExprs returns n with f applied to its own expressions, or n itself if none changes.
func MapExprs(n Node, f func(*Expr) *Expr) Node {
	changed := false
	copied := n.mapped(Mapper{Expr: func(e *Expr) *Expr {
		mapped := f(e)
		changed = changed || mapped != e
		return mapped
	}})
	if !changed {
		return n
	}
	return copied
}

// Exprs returns n's own expressions.
func Exprs(n Node) (exprs []*Expr) {
	n.mapped(Mapper{Expr: func(e *Expr) *Expr { exprs = append(exprs, e); return e }})
	return exprs
}

// TransformUp rewrites a plan from the leaves up.
func TransformUp(n Node, rewrite func(Node) Node) Node {
	return rewrite(MapInputs(n, func(in Node) Node { return TransformUp(in, rewrite) }))
}

// TransformDown rewrites a plan from the root down.
func TransformDown(n Node, rewrite func(Node) Node) Node {
	return MapInputs(rewrite(n), func(in Node) Node { return TransformDown(in, rewrite) })
}

// Walk visits n and all beneath it, parents first.
func Walk(n Node, visit func(Node)) {
	visit(n)
	for _, in := range n.Inputs() {
		Walk(in, visit)
	}
}

// Clone copies a plan with new columns and shared numbers, so that both can be in
// one query. It also returns the function that gives a column's counterpart.
func Clone(root Node, ids *IDs) (Node, func(*Column) *Column) {
	outer, twins, shared := PropsOf(root).Outer, map[*Column]*Column{}, map[int]int{}
	m := Mapper{Column: func(c *Column) *Column {
		if outer.Has(c) {
			return c
		}
		if twins[c] == nil {
			twins[c] = ids.NewColumn(c.Name, c.Type)
		}
		return twins[c]
	}}
	m.Expr = func(e *Expr) *Expr {
		return e.Transform(func(e *Expr) *Expr {
			if e.Op == OpColumn {
				return Ref(m.Column(e.Column))
			}
			return e
		})
	}
	renumber := func(id *int) {
		shared[*id] = ids.NewShared()
		*id = shared[*id]
	}
	return TransformDown(root, func(n Node) Node {
		n = n.mapped(m)
		switch n := n.(type) {
		case *With:
			renumber(&n.ID)
		case *Recursive:
			renumber(&n.ID)
		case *Shared:
			if id, inside := shared[n.ID]; inside {
				n.ID = id
			}
		}
		return n
	}), m.Column
}

func (m Mapper) input(n Node) Node {
	if m.Input == nil {
		return n
	}
	return m.Input(n)
}

func (m Mapper) expr(e *Expr) *Expr {
	if m.Expr == nil || e == nil {
		return e
	}
	return m.Expr(e)
}

func (m Mapper) column(c *Column) *Column {
	if m.Column == nil || c == nil {
		return c
	}
	return m.Column(c)
}

func each[T any](s []T, f func(T) T) []T {
	s = slices.Clone(s)
	for i, x := range s {
		s[i] = f(x)
	}
	return s
}

func (m Mapper) exprs(s []*Expr) []*Expr       { s, _ = mapSame(s, m.expr); return s }
func (m Mapper) columns(s []*Column) []*Column { s, _ = mapSame(s, m.column); return s }
func (m Mapper) branch(b Branch) Branch        { return Branch{m.input(b.Input), m.columns(b.Columns)} }

func (m Mapper) calls(s []AggCall) []AggCall {
	return each(s, func(c AggCall) AggCall { return c.mapped(m) })
}

func (m Mapper) keys(s []SortKey) []SortKey {
	return each(s, func(k SortKey) SortKey { k.Column = m.column(k.Column); return k })
}

func (n Scan) mapped(m Mapper) Node   { n.Columns = m.columns(n.Columns); return &n }
func (n Values) mapped(m Mapper) Node { n.Columns = m.columns(n.Columns); return &n }
func (n Hint) mapped(m Mapper) Node   { n.Input = m.input(n.Input); return &n }

func (n Series) mapped(m Mapper) Node {
	n.Column, n.Start, n.Stop, n.Step = m.column(n.Column), m.expr(n.Start), m.expr(n.Stop), m.expr(n.Step)
	return &n
}

func (n Filter) mapped(m Mapper) Node {
	n.Input, n.Conds = m.input(n.Input), m.exprs(n.Conds)
	return &n
}

func (n Project) mapped(m Mapper) Node {
	n.Input = m.input(n.Input)
	n.Items, _ = mapSame(n.Items, func(it Item) Item { return Item{m.column(it.Column), m.expr(it.Expr)} })
	return &n
}

func (n Join) mapped(m Mapper) Node {
	n.Left, n.Right = m.input(n.Left), m.input(n.Right)
	n.Conds, n.Mark, n.Test = m.exprs(n.Conds), m.column(n.Mark), m.expr(n.Test)
	return &n
}

func (n Aggregate) mapped(m Mapper) Node {
	n.Input, n.Keys, n.Calls = m.input(n.Input), m.columns(n.Keys), m.calls(n.Calls)
	return &n
}

func (n GroupingSets) mapped(m Mapper) Node {
	n.Input, n.Keys, n.Grouped = m.input(n.Input), m.columns(n.Keys), m.columns(n.Grouped)
	n.SetNumber, n.Calls = m.column(n.SetNumber), m.calls(n.Calls)
	return &n
}

func (n Window) mapped(m Mapper) Node {
	n.Input, n.Partition, n.Order = m.input(n.Input), m.columns(n.Partition), m.keys(n.Order)
	n.Calls = each(n.Calls, func(c WindowCall) WindowCall {
		c.AggCall, c.StartOffset, c.EndOffset = c.mapped(m), m.expr(c.StartOffset), m.expr(c.EndOffset)
		return c
	})
	return &n
}

func (n Sort) mapped(m Mapper) Node {
	n.Input, n.Keys = m.input(n.Input), m.keys(n.Keys)
	return &n
}

func (n Limit) mapped(m Mapper) Node {
	n.Input, n.Count, n.Offset = m.input(n.Input), m.expr(n.Count), m.expr(n.Offset)
	return &n
}

func (n Union) mapped(m Mapper) Node {
	n.Columns, n.Branches = m.columns(n.Columns), each(n.Branches, m.branch)
	return &n
}

func (n Unnest) mapped(m Mapper) Node {
	n.Input, n.Lists, n.Elements, n.Ordinal = m.input(n.Input), m.columns(n.Lists), m.columns(n.Elements), m.column(n.Ordinal)
	return &n
}

func (n With) mapped(m Mapper) Node {
	n.Def, n.Body = m.branch(n.Def), m.input(n.Body)
	return &n
}

func (n Shared) mapped(m Mapper) Node {
	n.Columns, n.NotNull = m.columns(n.Columns), SetOf(m.columns(n.NotNull.Among(n.Columns))...)
	return &n
}

func (n Recursive) mapped(m Mapper) Node {
	n.Columns, n.Seed, n.Step = m.columns(n.Columns), m.branch(n.Seed), m.branch(n.Step)
	return &n
}

func (*Scan) Inputs() []Node           { return nil }
func (*Values) Inputs() []Node         { return nil }
func (*Series) Inputs() []Node         { return nil }
func (*Shared) Inputs() []Node         { return nil }
func (n *Filter) Inputs() []Node       { return []Node{n.Input} }
func (n *Project) Inputs() []Node      { return []Node{n.Input} }
func (n *Hint) Inputs() []Node         { return []Node{n.Input} }
func (n *Aggregate) Inputs() []Node    { return []Node{n.Input} }
func (n *GroupingSets) Inputs() []Node { return []Node{n.Input} }
func (n *Window) Inputs() []Node       { return []Node{n.Input} }
func (n *Sort) Inputs() []Node         { return []Node{n.Input} }
func (n *Limit) Inputs() []Node        { return []Node{n.Input} }
func (n *Unnest) Inputs() []Node       { return []Node{n.Input} }
func (n *Join) Inputs() []Node         { return []Node{n.Left, n.Right} }
func (n *With) Inputs() []Node         { return []Node{n.Def.Input, n.Body} }
func (n *Recursive) Inputs() []Node    { return []Node{n.Seed.Input, n.Step.Input} }

func (n *Union) Inputs() []Node {
	inputs := make([]Node, len(n.Branches))
	for i, b := range n.Branches {
		inputs[i] = b.Input
	}
	return inputs
}
