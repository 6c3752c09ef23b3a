package bind

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
)

// ending is a query's DISTINCT and ORDER BY, in terms of its items.
type ending struct {
	visible  int // the items after these are hidden
	distinct bool
	on       []int
	order    []sortedItem
}

type sortedItem struct {
	ast.OrderItem
	position int
}

func (s *scope) ending(sel *ast.Select, orderBy []ast.OrderItem) ending {
	end := ending{visible: len(s.block.items), distinct: sel.Distinct}
	position := func(name string, e ast.Expr) int {
		defer s.enter(clause{name: name, allows: aggregates | windows | unnests, seesKeys: true, prefersAliases: s.block.isGrouped(sel)})()
		return s.itemFor(e, end.visible)
	}
	for _, e := range sel.DistinctOn {
		end.on = append(end.on, position("DISTINCT ON", e))
	}
	end.order = sortedItems(orderBy, end.visible, func(e ast.Expr) int { return position("ORDER BY", e) })
	return end
}

func sortedItems(orderBy []ast.OrderItem, visible int, position func(ast.Expr) int) (order []sortedItem) {
	for _, o := range orderBy {
		if o.Expr != nil {
			order = append(order, sortedItem{o, position(o.Expr)})
			continue
		}
		for i := range visible {
			order = append(order, sortedItem{o, i})
		}
	}
	return order
}

// itemFor returns the position of the item that a sort key names or equals, and adds a hidden one if need be.
func (s *scope) itemFor(e ast.Expr, visible int) int {
	b := s.block
	if i, ok := ordinal(e, visible, s.clause.name); ok {
		return i
	}
	if c, ok := e.(*ast.Column); ok && len(c.Parts) == 1 {
		alias, name := b.alias(c.Parts[0].Name), c.Parts[0].Name
		named := func(it *item) bool { return it == alias || alias == nil && strings.EqualFold(it.name, name) }
		if i := slices.IndexFunc(b.items[:visible], named); i >= 0 {
			return i
		}
	}
	if l, ok := e.(*ast.Literal); ok && l.Kind == ast.String {
		fail(e, "a string in %s has no effect; a column's name goes in double quotes", s.clause.name)
	}
	bound := s.expr(e)
	if i := slices.IndexFunc(b.items, func(it *item) bool { return it.expr.Equal(bound) }); i >= 0 {
		return i
	}
	b.items = append(b.items, &item{name: "key", expr: bound})
	return len(b.items) - 1
}

// ordinal returns the position, from 0, that an integer in GROUP BY or ORDER BY stands for.
func ordinal(e ast.Expr, items int, clause string) (position int, ok bool) {
	l, ok := e.(*ast.Literal)
	if !ok || l.Kind != ast.Integer {
		return 0, false
	}
	n, err := strconv.Atoi(l.Text)
	if err != nil || n < 1 || n > items {
		fail(e, "a position in %s must be between 1 and %d", clause, items)
	}
	return n - 1, true
}

// finish computes the items, drops duplicates and sorts.
func (st *stage) finish(items []*item, end ending) relation {
	r := st.project(mapped(items, func(it *item) string { return it.name }), mapped(items, func(it *item) *logical.Expr { return it.expr }))
	visible := r.columns[:end.visible]
	st = st.stageOn(r.plan)
	order := st.sortKeys(mapped(end.order, func(o sortedItem) function.OrderArg {
		return orderArg(o.OrderItem, logical.Ref(r.columns[o.position]))
	}))
	switch {
	case end.distinct && len(items) == end.visible:
		st.input = &logical.Aggregate{Input: r.plan, Keys: visible}
	case end.distinct:
		st.where(st.isFirst(visible, order))
	case end.on != nil:
		st.where(st.isFirst(st.keys(mapped(end.on, func(i int) *logical.Expr { return logical.Ref(r.columns[i]) })), order))
	}
	if order != nil {
		st.input = &logical.Sort{Input: st.input, Keys: order}
	}
	if len(items) > end.visible || end.on != nil {
		st.input = &logical.Project{Input: st.input, Items: logical.Pass(visible...)}
	}
	return relation{st.input, visible, r.names[:end.visible]}
}

// sorted applies ORDER BY to the result of something other than a SELECT.
func (s *scope) sorted(q *ast.Query, r relation) relation {
	s = s.blockScope(q, namespaceOf("", r))
	s.clause = clause{name: "this ORDER BY"}
	for i, c := range r.columns {
		s.block.items = append(s.block.items, &item{name: r.names[i], expr: logical.Ref(c)})
	}
	positions := spellings[int]{}
	branchSpellings(q.Body, positions)
	order := sortedItems(q.OrderBy, len(r.columns), func(e ast.Expr) int {
		c, isName := e.(*ast.Column)
		isOutput := isName && len(c.Parts) == 1 && s.names.byName[folded(lastPart(c))] != nil
		if i, ok := positions.get(e); ok && !isOutput {
			return i
		}
		return s.itemFor(e, len(r.columns))
	})
	return s.stageOn(r.plan).finish(s.block.items, ending{visible: len(r.columns), order: order})
}

// branchSpellings notes the position of each alias and expression in the select lists of a set operation.
func branchSpellings(body ast.QueryBody, positions spellings[int]) {
	switch body := body.(type) {
	case *ast.Query:
		branchSpellings(body.Body, positions)
	case *ast.SetOp:
		for _, input := range body.Inputs {
			branchSpellings(input, positions)
		}
	case *ast.Select:
		for i, entry := range body.Items {
			switch entry.Expr.(type) {
			case *ast.Star:
				return
			case *ast.Literal:
			default:
				positions.add(entry.Expr, i)
			}
			positions.add(&ast.Column{Parts: []ast.Ident{entry.Alias}}, i)
		}
	}
}
