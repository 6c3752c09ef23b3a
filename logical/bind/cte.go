package bind

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// cte is a name that WITH defines or, within a recursive one's step, its last round of rows.
type cte struct {
	name    string
	id      int
	def     relation
	notNull logical.ColSet
	// correlated says that def reads an outer query's columns, so that each use needs its own copy.
	correlated bool
	used       bool
}

// with binds q's WITH clause around what body binds.
func (s *scope) with(q *ast.Query, body func(*scope) relation) relation {
	if len(q.With) == 0 {
		return body(s)
	}
	s = s.nested(nil)
	s.ctes = map[string]*cte{}
	defined := mapped(q.With, func(entry ast.CTE) *cte {
		if s.ctes[folded(entry.Name.Name)] != nil {
			fail(entry.Name, "WITH defines %q twice", entry.Name.Name)
		}
		def := s.definition(entry, q.Recursive)
		props := logical.PropsOf(def.plan)
		c := &cte{name: entry.Name.Name, id: s.ids.NewShared(), def: def, notNull: props.NotNull, correlated: !props.Outer.Empty()}
		s.ctes[folded(c.name)] = c
		return c
	})
	r := body(s)
	for i, c := range slices.Backward(defined) {
		if c.used && !c.correlated {
			r.plan = &logical.With{ID: c.id, Name: c.name, Def: c.def.branch(), Body: r.plan, Keep: q.With[i].Materialized, Inline: q.With[i].NotMaterialized}
		}
	}
	return r
}

// definition binds one entry of a WITH clause. In a recursive UNION, the last input is the step.
func (s *scope) definition(entry ast.CTE, recursive bool) relation {
	q := entry.Query
	union, ok := unwrapped(q.Body).(*ast.SetOp)
	if !recursive || !ok || union.Kind != ast.Union {
		return s.query(q).renamed(entry.Columns)
	}
	return s.with(q, func(s *scope) relation {
		if union.ByName {
			fail(union, "UNION BY NAME after WITH RECURSIVE is not supported")
		}
		last := len(union.Inputs) - 1
		seed := s.combine(union, mapped(union.Inputs[:last], s.body)).renamed(entry.Columns)
		start := s.conform(union, seed, mapped(typesOf(seed.columns), integerIfUntyped))
		self := &cte{name: entry.Name.Name, id: s.ids.NewShared(), def: start}
		inner := s.nested(nil)
		inner.ctes = map[string]*cte{folded(self.name): self}
		step := inner.body(union.Inputs[last])
		requireWidth(union, union.Inputs[last], step, len(seed.columns))
		if !self.used {
			return s.limited(q, s.sorted(q, s.combine(union, []relation{seed, step})))
		}
		if isOrdered(q) {
			fail(q, "ORDER BY, LIMIT or OFFSET of a recursive query is not supported")
		}
		step = s.conform(union.Inputs[last], step, typesOf(start.columns))
		node := &logical.Recursive{
			ID: self.id, Name: self.name, Columns: s.ids.Twins(start.columns),
			Seed: start.branch(), Step: step.branch(), Distinct: !union.All,
		}
		return relation{node, node.Columns, seed.names}
	})
}

func integerIfUntyped(t vec.Type) vec.Type {
	if t.ID == vec.Null {
		return vec.Integer.Type()
	}
	return t
}

func (b *binder) readCTE(at ast.Node, c *cte) relation {
	c.used = true
	if c.correlated {
		logical.Walk(c.def.plan, func(logical.Node) { b.count(at) })
		plan, twin := logical.Clone(c.def.plan, b.ids)
		return relation{plan, mapped(c.def.columns, twin), c.def.names}
	}
	shared := &logical.Shared{ID: c.id, Name: c.name}
	for i, original := range c.def.columns {
		column := b.ids.NewColumn(c.def.names[i], original.Type)
		shared.Columns, shared.Indexes = append(shared.Columns, column), append(shared.Indexes, i)
		if c.notNull.Has(original) {
			shared.NotNull.Add(column)
		}
	}
	return relation{shared, shared.Columns, c.def.names}
}

// view binds a view's query, which sees none of the names around its use.
func (b *binder) view(at ast.Node, view *ast.CreateView) relation {
	name := folded(view.Name.Name)
	if b.openViews[name] {
		fail(at, "view %q is defined in terms of itself", view.Name.Name)
	}
	b.openViews[name] = true
	defer delete(b.openViews, name)
	return b.topScope().query(view.Query).renamed(view.Columns)
}
