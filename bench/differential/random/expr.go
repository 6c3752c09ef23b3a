package random

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
)

//go:embed forms.txt
var formsText string

// forms holds the alternatives of each symbol of the grammar.
var forms = func() map[class][]string {
	all := map[class][]string{}
	for line := range strings.Lines(formsText) {
		if symbols, alternatives, ok := strings.Cut(strings.TrimSpace(line), ": "); ok && line[0] != '#' {
			for symbol := range strings.FieldsSeq(symbols) {
				all[class(symbol)] = append(all[class(symbol)], strings.Split(strings.ReplaceAll(alternatives, "∅", ""), " ¦ ")...)
			}
		}
	}
	return all
}()

var hole = regexp.MustCompile(`‹[^›]+›`)

// column is a value that is in reach.
type column struct {
	sql      *node
	class    class
	distinct int
}

// scope is where an expression stands.
type scope struct {
	columns, outer []column
	// subqueries is how deep they may nest, and rows is how many rows each may handle.
	subqueries, rows int
	// aggregated, if set, is the scope of the arguments of aggregates.
	aggregated *scope
}

func (s scope) local() scope { return scope{columns: s.columns} }

func ofClass(columns []column, c class) []column {
	return those(columns, func(col column) bool { return col.class == c })
}

// class picks a class, most often one that a column has.
func (g *Generator) class(s scope) class {
	for range 4 {
		if c := pick(g, classes...); len(ofClass(s.columns, c)) > 0 {
			return c
		}
	}
	return "int"
}

func (g *Generator) expr(c class, s scope, depth int) *node {
	var e *node
	switch {
	case s.aggregated != nil && g.chance(55):
		e = g.aggregate(c, *s.aggregated)
	case depth <= 0:
		return g.leaf(c, s)
	case s.subqueries > 0 && g.chance(10):
		e = g.subquery(c, s)
	case g.chance(20):
		e = g.form("any", c, s, depth)
	default:
		e = g.form(c, c, s, depth)
	}
	return e.or(g.leaf(c, s))
}

func (g *Generator) leaf(c class, s scope) *node {
	columns := ofClass(s.columns, c)
	if outer := ofClass(s.outer, c); len(outer) > 0 && g.chance(15) {
		columns = outer
	}
	if len(columns) > 0 && g.chance(88) {
		return sql("%s", pick(g, columns...).sql)
	}
	return g.form(c+".literal", c, s, 0)
}

// form fills in one alternative of a symbol, for a result of class c.
func (g *Generator) form(symbol, c class, s scope, depth int) *node {
	other, n := g.class(s), &node{}
	n.text = hole.ReplaceAllStringFunc(pick(g, forms[symbol]...), func(h string) string {
		name := class(strings.NewReplacer("T", string(c), "U", string(other)).Replace(strings.Trim(h, "‹›")))
		var part *node
		switch {
		case name == "column":
			part = pick(g, s.columns...).sql
		case slices.Contains(classes, name):
			part = g.expr(name, s, g.between(0, max(0, depth-1)))
		default:
			part = g.form(name, c, s, depth)
		}
		if n.parts = append(n.parts, part); name == c && (symbol == c || symbol == "any") {
			n.or(part)
		}
		return "%s"
	})
	return n
}

func (g *Generator) direction() string {
	return pick(g, "", "", " DESC") + pick(g, "", "", "", " NULLS FIRST", " NULLS LAST")
}

// condition is a predicate that a fair share of rows pass.
func (g *Generator) condition(s scope) *node {
	return list(" AND ", several(pick(g, 1, 1, 1, 2, 2, 3), func() *node {
		switch {
		case s.subqueries > 0 && g.chance(30):
			return g.subquery("bool", s)
		case g.chance(55):
			return g.form("filter", "bool", s, 1)
		}
		return g.expr("bool", s, g.between(1, 3))
	}))
}

// aggregate calls an aggregate whose result does not depend on the order of rows.
func (g *Generator) aggregate(c class, s scope) *node {
	if g.chance(20) {
		return g.orderedAggregate(c, s)
	}
	symbol := c + ".aggregate"
	if forms[symbol] == nil || g.chance(25) {
		symbol = "aggregate"
	}
	return g.filtered(g.form(symbol, c, s, g.between(1, 2)), s)
}

// orderedAggregate breaks ties by the value itself, so that it does not matter which row wins.
func (g *Generator) orderedAggregate(c class, s scope) *node {
	call, element := pick(g, "first(%s", "last(%s", "any_value(%s"), c
	switch c {
	case "ints", "texts":
		call, element = "list(%s", c[:len(c)-1]
	case "text":
		call = pick(g, call, "string_agg(%s, '|'")
	}
	value := g.expr(element, s, g.between(0, 1))
	if element == "int" && c != element {
		value = sql("TRY_CAST(%s AS INTEGER)", value)
	}
	return g.filtered(sql(call+" ORDER BY %s, %s"+g.direction()+")", value, g.sortKeys(s), sql("[%s]", value)), s)
}

func (g *Generator) filtered(call *node, s scope) *node {
	if g.chance(15) {
		return sql("%s%s", call, optional(" FILTER (WHERE %s)", g.condition(s)))
	}
	return call
}

// subquery returns an expression that holds a query, which is most often correlated.
func (g *Generator) subquery(c class, s scope) *node {
	r := request{depth: s.subqueries - 1, rows: s.rows}
	if g.chance(70) {
		r.outer = slices.Concat(s.columns, s.outer)
	}
	if c != "bool" || g.chance(15) {
		r.classes = []class{c}
		if g.chance(70) {
			return sql("(%s)", g.selection(r, g.total).sql)
		}
		return sql("(%s ORDER BY 1"+g.direction()+" LIMIT 1)", g.body(r).sql)
	}
	if g.chance(40) {
		return sql("("+pick(g, "", "NOT ")+"EXISTS (%s))", g.query(r).sql)
	}
	r.classes = []class{g.class(s)}
	test := pick(g, "IN", "IN", "IN", "NOT IN", "NOT IN", "= ANY", "<> ALL", "< ANY", ">= ALL", "> ALL", "<> ANY", "= ALL")
	return sql("(%s "+test+" (%s))", g.expr(r.classes[0], s.local(), g.between(0, 1)), g.query(r).sql)
}

// probe applies one function to a few rows.
func (g *Generator) probe() *node {
	t := pick(g, g.Tables[3:7]...)
	c, s := pick(g, classes...), scope{columns: t.columns}
	first := g.rand.IntN(t.rows)
	rows := word("%s WHERE id BETWEEN %d AND %d", t.Name, first, first+pick(g, 0, 2, 30))
	return sql("SELECT %s AS c FROM %s", g.form(pick(g, c, c, c, c, c, "any", "inexact"), c, s, 1), rows)
}
