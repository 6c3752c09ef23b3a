package optimize

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func columnsOf(n logical.Node) logical.ColSet { return logical.PropsOf(n).Out }
func outerOf(n logical.Node) logical.ColSet   { return logical.PropsOf(n).Outer }

func inputsNotNull(n logical.Node) (notNull logical.ColSet) {
	for _, in := range n.Inputs() {
		notNull = notNull.Union(logical.PropsOf(in).NotNull)
	}
	return notNull
}

// contains reports whether test holds for any node of a plan.
func contains(n logical.Node, test func(logical.Node) bool) bool {
	return test(n) || slices.ContainsFunc(n.Inputs(), func(in logical.Node) bool { return contains(in, test) })
}

// isDependent reports whether a join's right input uses the columns of its left.
func isDependent(j *logical.Join) bool { return outerOf(j.Right).Overlaps(columnsOf(j.Left)) }

// keepsLeft reports whether every left row appears in a join's result.
func keepsLeft(k logical.JoinKind) bool {
	return k != logical.InnerJoin && k != logical.SemiJoin && k != logical.AntiJoin
}

// testsExistence reports whether a join asks only if a row has a match.
func testsExistence(k logical.JoinKind) bool { return !k.GivesRight() }

// edited returns a changed copy of a node.
func edited[T any](n *T, edit func(*T)) *T {
	copied := *n
	edit(&copied)
	return &copied
}

func crossJoin(left, right logical.Node) *logical.Join {
	return &logical.Join{Left: left, Right: right}
}
func oneRow() *logical.Values { return &logical.Values{Rows: [][]vec.Value{{}}} }

// padded returns input with cols added, all NULL.
func padded(input logical.Node, cols []*logical.Column) logical.Node {
	return logical.Extend(input, mapped(cols, func(c *logical.Column) logical.Item { return logical.Item{Column: c, Expr: logical.Null(c.Type)} })...)
}

// aliases returns the items that give each of from as its counterpart in to.
func aliases(to, from []*logical.Column) []logical.Item {
	items := make([]logical.Item, len(to))
	for i, c := range to {
		items[i] = logical.Item{Column: c, Expr: logical.Ref(from[i])}
	}
	return items
}

// definitions maps the columns that items compute to their expressions.
func definitions(items []logical.Item) map[*logical.Column]*logical.Expr {
	defs := map[*logical.Column]*logical.Expr{}
	for _, it := range items {
		if !it.Passes() {
			defs[it.Column] = it.Expr
		}
	}
	return defs
}

// passing returns a projection of items that also hands on cols.
func passing(input logical.Node, items []logical.Item, cols ...*logical.Column) *logical.Project {
	return &logical.Project{Input: input, Items: distinctBy(slices.Concat(items, logical.Pass(cols...)), itemColumn)}
}

func itemColumn(it logical.Item) *logical.Column     { return it.Column }
func itemExpr(it logical.Item) *logical.Expr         { return it.Expr }
func callColumn(c logical.AggCall) *logical.Column   { return c.Column }
func sortedColumn(k logical.SortKey) *logical.Column { return k.Column }

// computer gives expressions columns, for the nodes that take only those.
type computer struct {
	ids   *logical.IDs
	items []logical.Item
}

func (c *computer) column(name string, e *logical.Expr) *logical.Column {
	if e.Op == logical.OpColumn {
		return e.Column
	}
	if i := slices.IndexFunc(c.items, func(it logical.Item) bool { return it.Expr.Equal(e) }); i >= 0 {
		return c.items[i].Column
	}
	col := c.ids.NewColumn(name, e.Type)
	c.items = append(c.items, logical.Item{Column: col, Expr: e})
	return col
}

// renaming replaces some columns by others of the same type.
type renaming map[*logical.Column]*logical.Column

func renamingOf(from, to []*logical.Column) renaming {
	r := make(renaming, len(from))
	for i, c := range from {
		r[c] = to[i]
	}
	return r
}

func (r renaming) column(c *logical.Column) *logical.Column { return cmp.Or(r[c], c) }

func (r renaming) expr(e *logical.Expr) *logical.Expr {
	return e.Transform(func(e *logical.Expr) *logical.Expr {
		if to := r[e.Column]; to != nil {
			return logical.Ref(to)
		}
		return e
	})
}

// node renames in n's own parts. Columns that become the same are listed once.
func (r renaming) node(n logical.Node) logical.Node {
	n = logical.Mapper{Expr: r.expr, Column: r.column}.Apply(n)
	switch n := n.(type) {
	case *logical.Project:
		n.Items = distinctBy(n.Items, itemColumn)
	case *logical.Aggregate:
		n.Keys = distinct(n.Keys)
	case *logical.Sort:
		n.Keys = distinctBy(n.Keys, sortedColumn)
	}
	return n
}

// plan renames in all the nodes that read a renamed column.
func (r renaming) plan(root logical.Node) logical.Node {
	from := logical.SetOf(slices.Collect(maps.Keys(r))...)
	var visit func(logical.Node) logical.Node
	visit = func(n logical.Node) logical.Node {
		props := logical.PropsOf(n)
		if n = logical.MapInputs(n, visit); props.Uses.Overlaps(from) || props.Out.Overlaps(from) {
			return r.node(n)
		}
		return n
	}
	return visit(root)
}

// sharing is a plan that runs once for several readers.
type sharing struct {
	ids  *logical.IDs
	id   int
	name string
	def  logical.Branch
}

func (o *optimizer) share(name string, input logical.Node) *sharing {
	return &sharing{o.ids, o.ids.NewShared(), name, logical.Branch{Input: input, Columns: logical.PropsOf(input).Columns}}
}

// readAs returns a reader that gives the rows as cols.
func (s *sharing) readAs(cols []*logical.Column) *logical.Shared {
	reader := &logical.Shared{ID: s.id, Name: s.name, Columns: cols}
	for i, c := range s.def.Columns {
		reader.Indexes = append(reader.Indexes, i)
		if logical.PropsOf(s.def.Input).NotNull.Has(c) {
			reader.NotNull.Add(cols[i])
		}
	}
	return reader
}

// read returns a reader with new columns, and the renaming to them.
func (s *sharing) read() (logical.Node, renaming) {
	twins := s.ids.Twins(s.def.Columns)
	return s.readAs(twins), renamingOf(s.def.Columns, twins)
}

// around returns body, which holds the readers, with the shared plan in scope.
func (s *sharing) around(body logical.Node) logical.Node {
	return &logical.With{ID: s.id, Name: s.name, Def: s.def, Body: body}
}

// shareInPlace is share for a plan whose columns others use. It also returns the reader that takes its place.
func (o *optimizer) shareInPlace(name string, input logical.Node) (*sharing, logical.Node) {
	twin, _ := logical.Clone(input, o.ids)
	s := o.share(name, twin)
	return s, s.readAs(logical.PropsOf(input).Columns)
}

// mapReaders replaces the Shared nodes that have an ID.
func mapReaders(root logical.Node, id int, replace func(*logical.Shared) logical.Node) logical.Node {
	return logical.TransformUp(root, func(n logical.Node) logical.Node {
		if s, ok := n.(*logical.Shared); ok && s.ID == id {
			return replace(s)
		}
		return n
	})
}
