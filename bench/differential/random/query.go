package random

import (
	"fmt"
	"slices"
)

// request says what a query must be like.
type request struct {
	// classes lists those of its columns, or is nil for any.
	classes []class
	// outer holds the columns of enclosing queries that it may use.
	outer []column
	// depth is how deep queries may nest in it, and rows is how many rows it may handle.
	depth, rows int
	// inexact allows columns whose last digits depend on the engine.
	inexact bool
	// combined says that it is an input of a set operation.
	combined bool
}

// relation is a query or an item of FROM.
type relation struct {
	sql     *node
	columns []column
	rows    int
	// identity holds columns in which rows differ unless they are alike in all, and unique says that none are alike.
	identity []*node
	unique   bool
	aliases  []string
}

func (r relation) classes() (classes []class) {
	for _, c := range r.columns {
		classes = append(classes, c.class)
	}
	return classes
}

func names(columns []column) (all []*node) {
	for _, c := range columns {
		all = append(all, c.sql)
	}
	return all
}

func (g *Generator) query(r request) relation {
	q := g.body(r)
	if g.chance(15) {
		q.sql = sql("%s%s", q.sql, g.orderAndLimit(q))
	}
	return q
}

func (g *Generator) body(r request) relation {
	switch n := g.rand.IntN(100); {
	case n < 12 && r.depth > 0:
		return g.setOperation(r)
	case n < 40:
		return g.selection(r, g.grouped)
	case n < 47 && (!r.combined || len(r.outer) == 0): // there DuckDB loses the total of no rows
		return g.selection(r, g.total)
	case n < 62:
		return g.selection(r, g.windowed)
	}
	return g.selection(r, g.plain)
}

func (g *Generator) orderAndLimit(q relation) *node {
	var keys []*node
	for _, c := range shuffled(g, q.columns) {
		keys = append(keys, sql("%s"+g.direction(), c.sql))
	}
	limit := pick(g, "", " LIMIT 1", " LIMIT 3", " LIMIT 10", " LIMIT 5 OFFSET 2", " OFFSET 3", " LIMIT 2100", pick(g, " LIMIT 0", " LIMIT 7 OFFSET 2047"))
	return optional(" ORDER BY %s%s", tuple(keys), optional(limit))
}

func (g *Generator) setOperation(r request) relation {
	r.depth, r.inexact, r.combined = r.depth-1, false, true
	left := g.query(r)
	r.classes = left.classes()
	right := g.query(r)
	operator := pick(g, "UNION", "UNION", "INTERSECT", "EXCEPT") + pick(g, "", " ALL")
	left.sql, left.rows = sql("(%s) "+operator+" (%s)", left.sql, right.sql).or(sql("(%s)", left.sql), sql("(%s)", right.sql)), left.rows+right.rows
	return left
}

// shape is the part of a SELECT that makes its results of the rows that pass WHERE.
type shape struct {
	item func(class) column
	// inexact makes an item that depends on rounding.
	inexact func() *node
	// clauses follow WHERE.
	clauses *node
	rows    int
}

func (g *Generator) selection(r request, shaper func(relation, scope) shape) relation {
	from := g.from(r)
	s := scope{columns: from.columns, outer: r.outer, subqueries: r.depth, rows: max(15, r.rows/max(from.rows, 1))}
	where, shape := g.where(s), shaper(from, s)
	if r.classes == nil {
		r.classes = several(g.between(1, 4), func() class { return g.class(s) })
	}
	q := relation{rows: shape.rows}
	var items []*node
	for _, c := range r.classes {
		item, name := shape.item(c), g.name("c")
		items = append(items, sql("%s AS "+name, item.sql))
		q.columns = append(q.columns, column{sql(name), c, item.distinct})
	}
	distinct, order := sql(""), sql("")
	if r.inexact && g.chance(50) {
		items = append(items, sql("%s AS "+g.name("c"), shape.inexact()))
	} else if g.chance(12) {
		distinct = optional("DISTINCT ")
	} else if !r.inexact && g.chance(4) {
		distinct, order = sql("DISTINCT ON (%s) ", q.columns[0].sql), sql(" ORDER BY ALL")
	}
	q.sql = sql("SELECT %s%s%s FROM %s%s%s%s", g.hint(from), distinct, list(", ", items), from.sql, where, shape.clauses, order)
	if order.text != "" {
		q.sql = sql("SELECT * FROM (%s) "+g.name("r"), q.sql)
	}
	return q
}

// hint steers a join, in what DuckDB takes for a comment.
func (g *Generator) hint(from relation) *node {
	if len(from.aliases) < 2 || g.chance(80) {
		return sql("")
	}
	return optional("/*+ " + pick(g, "MERGE", "MERGE", "BROADCAST") + "(" + pick(g, from.aliases...) + ") */ ")
}

func (g *Generator) where(s scope) *node {
	var conditions []*node
	if len(s.outer) > 0 && g.chance(75) {
		link, _ := g.link(s.columns, s.outer, pick(g, "=", "=", "=", "=", "<", "<>", "IS NOT DISTINCT FROM"))
		conditions = append(conditions, link)
	}
	if g.chance(45) {
		conditions = append(conditions, g.condition(s))
	}
	if conditions == nil {
		return sql("")
	}
	return optional(" WHERE %s", list(pick(g, " AND ", " AND ", " AND ", " OR "), conditions))
}

// value is a column of class c as often as not, and otherwise an expression.
func (g *Generator) value(c class, s scope, depth int) column {
	if columns := ofClass(s.columns, c); len(columns) > 0 && g.chance(50) {
		return pick(g, columns...)
	}
	return column{g.expr(c, s, g.between(1, depth)), c, 1}
}

func (g *Generator) plain(from relation, s scope) shape {
	return shape{
		item:    func(c class) column { return g.value(c, s, 3) },
		inexact: func() *node { return g.form("inexact", "float", s, 2) },
		clauses: sql(""), rows: from.rows,
	}
}

// total aggregates all rows into one.
func (g *Generator) total(_ relation, s scope) shape {
	input := s.local()
	return shape{
		item: func(c class) column {
			e := g.aggregate(c, input)
			if g.chance(20) {
				e = sql("coalesce(%s, %s)", e, g.leaf(c, scope{outer: s.outer})).or(e)
			}
			return column{e, c, 1}
		},
		inexact: func() *node { return g.filtered(g.form("inexact.aggregate", "float", input, 1), input) },
		clauses: sql(""), rows: 1,
	}
}

func (g *Generator) grouped(from relation, s scope) shape {
	input, keys := s.local(), shuffled(g, from.columns)[:min(len(from.columns), pick(g, 1, 1, 2, 2, 3, 4))]
	after := scope{columns: keys, outer: s.outer, aggregated: &input}
	grouping, flags := list(", ", names(keys)), sql("0")
	switch n := g.rand.IntN(100); {
	case n < 25 && len(s.outer) == 0: // in a correlated subquery, DuckDB loses the rows of an empty grouping set
		grouping, flags = g.groupingSets(names(keys)), sql("grouping(%s)", list(", ", names(keys)))
	case n < 35:
		keys = append(keys, from.columns[0])
		after.columns, grouping = keys, list(", ", names(keys))
	case n < 55:
		c := g.class(input)
		keys[0] = column{g.form(c, c, input, 2), c, 1}
		grouping = list(", ", names(keys))
	default:
		after.subqueries, after.rows = s.subqueries, s.rows
	}
	having := sql("")
	if g.chance(25) {
		having = optional(" HAVING %s", g.condition(after))
	}
	shape := g.total(from, s)
	shape.item = func(c class) column {
		if c == "int" && flags.parts != nil && g.chance(30) {
			return column{flags, c, 1}
		}
		return g.value(c, after, 1)
	}
	shape.clauses, shape.rows = sql(" GROUP BY %s%s", grouping, having), from.rows
	return shape
}

func (g *Generator) groupingSets(keys []*node) *node {
	if g.chance(60) {
		return sql(pick(g, "ROLLUP", "CUBE")+" (%s)", list(", ", keys))
	}
	sets := several(g.between(1, 3), func() *node { return sql("(%s)", tuple(shuffled(g, keys)[:g.between(0, len(keys))])) })
	return sql("GROUPING SETS (%s)", list(", ", append(sets, sql("(%s)", tuple(keys)))))
}

// with defines common table expressions, and puts them in reach.
func (g *Generator) with(r request) *node {
	if r.depth == 0 || g.chance(75) {
		return sql("")
	}
	keyword := "WITH "
	definitions := several(g.between(1, 2), func() *node {
		name, q := g.name("w"), relation{}
		if g.chance(25) {
			keyword, q = "WITH RECURSIVE ", g.recursion(name)
		} else {
			q = g.query(request{depth: r.depth - 1, rows: r.rows})
		}
		definition := sql(name+" AS "+pick(g, "", "", "MATERIALIZED ")+"(%s)", q.sql)
		q.sql = sql(name)
		g.shared = append(g.shared, q)
		return definition
	})
	return optional(keyword+"%s ", list(", ", definitions))
}

// recursion walks a few steps through a small table.
func (g *Generator) recursion(name string) relation {
	seed, edges := g.base(30), g.base(15)
	own := []column{{sql(name + ".step"), "int", 1}, {sql(name + ".n"), "int", 1}}
	link, _ := g.link(own[1:], edges.columns, "=")
	next := func(columns []column) *node {
		return sql("TRY_CAST(%s AS BIGINT)", g.value("int", scope{columns: columns}, 2).sql)
	}
	text := fmt.Sprintf("SELECT 0 AS step, %%s AS n FROM %%s %s SELECT step + 1, %%s FROM %s %s %%s ON %%s WHERE step < %d",
		pick(g, "UNION", "UNION ALL"), name, pick(g, "JOIN", "LEFT JOIN"), g.between(1, 3))
	return relation{
		sql:     sql(text, next(seed.columns), seed.sql, next(slices.Concat(own, edges.columns)), edges.sql, link),
		columns: []column{{sql("step"), "int", 1}, {sql("n"), "int", 1}}, rows: 300,
	}
}
