package bind

import (
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
)

// block is what the clauses of one SELECT have asked for.
type block struct {
	items   []*item
	aliases map[string]*item

	grouping     grouping
	namedWindows map[string]*ast.Window
	windows      []*windowing
	unnests      []*unnesting
	// computed are the results of aggregates and window functions.
	computed logical.ColSet
}

// item is an entry of the select list, or a hidden one to sort by.
type item struct {
	name  string
	expr  *logical.Expr
	found feature
}

func (b *block) alias(name string) *item {
	if b == nil {
		return nil
	}
	return b.aliases[folded(name)]
}

func (b *block) aliasNames() (names []string) {
	if b != nil {
		names = mapped(b.items, func(it *item) string { return it.name })
	}
	return slices.DeleteFunc(names, func(name string) bool { return b.alias(name) == nil })
}

// reuse returns the value of an item for a use of its alias.
func (s *scope) reuse(at ast.Node, it *item) *logical.Expr {
	s.use(at, it.found)
	if !s.repeatable(it.expr, 2) {
		it.expr = s.postpone(it.expr.Type, &deferred{value: it.expr})
	}
	return it.expr
}

func (s *scope) blockScope(at ast.Node, names *namespace) *scope {
	inner := s.nested(names)
	inner.block = &block{aliases: map[string]*item{}, grouping: grouping{source: at, spelled: spellings[*item]{}}}
	return inner
}

// selectBlock binds a SELECT together with its ORDER BY, which may use what the select list can.
func (s *scope) selectBlock(sel *ast.Select, orderBy []ast.OrderItem) relation {
	s.count(sel)
	input := s.from(sel)
	s = s.blockScope(sel, input.names)
	b := s.block
	s.declareWindows(sel.Windows)
	if sel.GroupBy != nil {
		s.expectKeys(sel)
	}
	s.selectList(sel.Items)

	where := s.conjuncts(clause{name: "WHERE"}, sel.Where)
	s.found = 0
	if sel.GroupBy != nil {
		s.groupBy(sel.GroupBy)
	}
	groupsElements := s.found&unnests != 0
	// In HAVING an alias hides a column even within a key's spelling.
	having := s.conjuncts(clause{name: "HAVING", allows: aggregates, seesKeys: !s.aliasHidesColumn(), prefersAliases: true}, sel.Having)
	qualify := s.conjuncts(clause{name: "QUALIFY", allows: aggregates | windows, seesKeys: true, prefersAliases: b.isGrouped(sel)}, sel.Qualify)
	end := s.ending(sel, orderBy)
	if sel.Qualify != nil && len(b.windows) == 0 {
		fail(sel.Qualify, "QUALIFY needs a window function, in it or in the select list")
	}

	st := s.stageOn(input.plan)
	st.filter(where)
	if groupsElements {
		st.unnest(b.unnests)
		b.unnests = nil
	}
	if b.isGrouped(sel) {
		st = st.aggregate(&b.grouping)
		st.filter(having)
	}
	for _, w := range b.windows {
		st.window(w)
	}
	st.filter(qualify)
	st.unnest(b.unnests)
	return st.finish(b.items, end)
}

func (s *scope) aliasHidesColumn() bool {
	return slices.ContainsFunc(s.block.aliasNames(), func(name string) bool { return s.names.byName[folded(name)] != nil })
}

func (b *block) isGrouped(sel *ast.Select) bool {
	return sel.GroupBy != nil || sel.Having != nil || len(b.grouping.calls)+len(b.grouping.masks) > 0
}

func (s *scope) selectList(list []ast.SelectItem) {
	defer s.enter(clause{name: "the select list", allows: aggregates | windows | unnests, seesKeys: true})()
	for _, entry := range list {
		if star, ok := entry.Expr.(*ast.Star); ok {
			s.block.items = append(s.block.items, s.star(star)...)
			continue
		}
		it := s.item(entry)
		s.block.items = append(s.block.items, it)
		if entry.Alias.Name != "" {
			s.block.aliases[folded(it.name)] = it
		}
	}
}

func (s *scope) item(entry ast.SelectItem) *item {
	s.found = 0
	it := &item{name: entry.Alias.Name, expr: s.expr(entry.Expr)}
	it.found = s.found
	if it.name == "" {
		it.name = s.heading(entry.Expr)
	}
	return it
}

// heading names a result column that has no alias. A column keeps the spelling of its declaration.
func (s *scope) heading(e ast.Expr) string {
	c, ok := e.(*ast.Column)
	if !ok {
		return ast.Format(e)
	}
	name := lastPart(c)
	if same := s.names.byName[folded(name)]; same != nil && strings.EqualFold(same[0].name, name) {
		return same[0].name
	}
	return name
}

func lastPart(c *ast.Column) string { return c.Parts[len(c.Parts)-1].Name }
