package logical

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Props are facts about a node that follow from its subtree.
type Props struct {
	// Columns are the output columns in order, and Out the same as a set.
	Columns []*Column
	Out     ColSet
	// NotNull are the output columns that never hold NULL.
	NotNull ColSet
	// Uses are the columns that the node itself reads, besides those it only passes on.
	Uses ColSet
	// Outer are the columns that the subtree reads and does not define.
	Outer ColSet
}

// cached holds a node's properties. A copy of the node has another address, and derives its own.
type cached struct {
	owner *cached
	props *Props
}

func (c *cached) cache() *cached { return c }

// PropsOf returns n's properties, which must not be changed.
func PropsOf(n Node) *Props {
	c := n.cache()
	if c.owner == c {
		return c.props
	}
	p := &Props{Uses: Uses(Exprs(n)...)}
	n.derive(p)
	p.Out = SetOf(p.Columns...)
	p.NotNull = p.NotNull.Intersect(p.Out)
	var available ColSet
	p.Outer = p.Uses
	for _, in := range n.Inputs() {
		p.Outer, available = p.Outer.Union(PropsOf(in).Outer), available.Union(PropsOf(in).Out)
	}
	p.Outer = p.Outer.Minus(available)
	c.owner, c.props = c, p
	return p
}

func (p *Props) inherit(input Node) {
	in := PropsOf(input)
	p.Columns, p.NotNull = slices.Clip(in.Columns), in.NotNull.Union(ColSet{})
}

func (p *Props) define(c *Column, notNull bool) {
	p.Columns = append(p.Columns, c)
	if notNull {
		p.NotNull.Add(c)
	}
}

func (p *Props) use(cols ...*Column) {
	for _, c := range cols {
		p.Uses.Add(c)
	}
}

func (p *Props) useKeys(keys []SortKey) {
	for _, k := range keys {
		p.use(k.Column)
	}
}

func (n *Scan) derive(p *Props) {
	for i, c := range n.Columns {
		p.define(c, n.Table.Fields[n.Indexes[i]].NotNull)
	}
}

func (n *Values) derive(p *Props) {
	for i, c := range n.Columns {
		p.define(c, !slices.ContainsFunc(n.Rows, func(row []vec.Value) bool { return row[i].Null }))
	}
}

func (n *Series) derive(p *Props) { p.define(n.Column, true) }
func (n *Shared) derive(p *Props) { p.Columns, p.NotNull = n.Columns, n.NotNull }
func (n *Hint) derive(p *Props)   { p.inherit(n.Input) }
func (n *Limit) derive(p *Props)  { p.inherit(n.Input) }

func (n *Sort) derive(p *Props) {
	p.inherit(n.Input)
	p.useKeys(n.Keys)
}

func (n *With) derive(p *Props) {
	p.inherit(n.Body)
	p.use(n.Def.Columns...)
}

func (n *Filter) derive(p *Props) {
	p.inherit(n.Input)
	p.NotNull = p.NotNull.Union(RejectsNull(n.Conds...))
}

func (n *Project) derive(p *Props) {
	for _, it := range n.Items {
		p.define(it.Column, !it.Expr.Nullable(PropsOf(n.Input).NotNull))
	}
}

func (n *Join) derive(p *Props) {
	p.inherit(n.Left)
	right := PropsOf(n.Right)
	if n.Kind.GivesRight() {
		p.Columns = append(p.Columns, right.Columns...)
	}
	matched := p.NotNull.Union(right.NotNull).Union(RejectsNull(n.Conds...))
	switch n.Kind {
	case InnerJoin, SemiJoin:
		p.NotNull = matched
	case FullJoin:
		p.NotNull = ColSet{}
	case MarkJoin:
		p.define(n.Mark, n.Test == nil || !n.Test.Nullable(matched))
	case LeftJoin, SingleJoin:
		if len(n.Conds) == 0 && HasOneRow(n.Right) {
			p.NotNull = matched
		}
	}
}

// HasOneRow reports whether n is known to give exactly one row.
func HasOneRow(n Node) bool {
	switch n := n.(type) {
	case *Aggregate:
		return len(n.Keys) == 0
	case *Values:
		return len(n.Rows) == 1
	case *Project:
		return HasOneRow(n.Input)
	case *Join:
		return (n.Kind == SingleJoin || n.Kind == MarkJoin) && HasOneRow(n.Left) ||
			n.Kind == InnerJoin && len(n.Conds) == 0 && HasOneRow(n.Left) && HasOneRow(n.Right)
	}
	return false
}

func (n *Aggregate) derive(p *Props) {
	notNull := PropsOf(n.Input).NotNull
	p.use(n.Keys...)
	for _, c := range n.Keys {
		p.define(c, notNull.Has(c))
	}
	for _, c := range n.Calls {
		p.define(c.Column, !c.Nullable(notNull, len(n.Keys) > 0))
	}
}

func (n *GroupingSets) derive(p *Props) {
	notNull := PropsOf(n.Input).NotNull
	p.use(n.Keys...)
	for i, c := range n.Grouped {
		omitted := slices.ContainsFunc(n.Sets, func(set []int) bool { return !slices.Contains(set, i) })
		p.define(c, !omitted && notNull.Has(n.Keys[i]))
	}
	p.define(n.SetNumber, true)
	hasTotal := slices.ContainsFunc(n.Sets, func(set []int) bool { return len(set) == 0 })
	for _, c := range n.Calls {
		p.define(c.Column, !c.Nullable(notNull, !hasTotal))
	}
}

func (n *Window) derive(p *Props) {
	p.inherit(n.Input)
	p.use(n.Partition...)
	p.useKeys(n.Order)
	for _, c := range n.Calls {
		p.define(c.Column, !c.nullable(PropsOf(n.Input).NotNull))
	}
}

func (c WindowCall) nullable(notNull ColSet) bool {
	holdsRow := c.Start != exec.Following && c.End != exec.Preceding && c.Exclude == exec.ExcludeNone
	anyNull := slices.ContainsFunc(c.Args, func(a *Expr) bool { return a.Nullable(notNull) })
	switch c.Kind {
	case exec.Aggregated:
		return c.Nullable(notNull, holdsRow)
	case exec.FirstValue, exec.LastValue:
		return anyNull || !holdsRow
	}
	return anyNull || c.Kind == exec.NthValue
}

func (p *Props) unite(cols []*Column, branches ...Branch) {
	for _, b := range branches {
		p.use(b.Columns...)
	}
	for i, c := range cols {
		p.define(c, !slices.ContainsFunc(branches, func(b Branch) bool { return !PropsOf(b.Input).NotNull.Has(b.Columns[i]) }))
	}
}

func (n *Union) derive(p *Props)     { p.unite(n.Columns, n.Branches...) }
func (n *Recursive) derive(p *Props) { p.unite(n.Columns, n.Seed, n.Step) }

func (n *Unnest) derive(p *Props) {
	p.inherit(n.Input)
	p.use(n.Lists...)
	p.Columns = append(p.Columns, n.Elements...)
	if n.Ordinal != nil {
		p.define(n.Ordinal, !n.Outer)
	}
}
