package random

import (
	"slices"
)

func (g *Generator) from(r request) relation {
	from := g.source(r)
	for range pick(g, 0, 0, 0, 0, 1, 1, 1, 2, 2, 4) {
		from = g.join(from, r)
	}
	return from
}

func (g *Generator) source(r request) relation {
	shared := those(g.shared, func(q relation) bool { return q.rows <= r.rows })
	switch n := g.rand.IntN(100); {
	case len(shared) > 0 && g.chance(50):
		return g.aliased(pick(g, shared...))
	case n < 25 && r.depth > 0:
		return g.derived(request{depth: r.depth - 1, rows: r.rows, outer: r.outer})
	case n > 94 && n < 97:
		return g.using(r.rows)
	case n > 96:
		return g.literalRows()
	}
	return g.base(r.rows)
}

// base picks a table of at most the given size, and seldom a trivial one.
func (g *Generator) base(rows int) relation {
	fitting := those(g.Tables, func(t *Table) bool { return t.rows <= max(rows, 15) })
	t := pick(g, fitting[2:]...)
	if g.chance(6) {
		t = pick(g, fitting[:2]...)
	} else if rows > smallWork && g.chance(70) {
		t = pick(g, fitting[len(fitting)-2:]...)
	}
	table := g.aliased(relation{sql: sql(t.Name), columns: t.columns, rows: t.rows})
	table.identity, table.unique = table.identity[:1], true
	return table
}

func (g *Generator) derived(r request) relation {
	q := g.query(r)
	q.sql = sql("(%s)", q.sql)
	return g.aliased(q)
}

// using joins two queries by the name of a column.
func (g *Generator) using(rows int) relation {
	key, left, right := pick[class](g, "int", "int", "text", "decimal"), g.base(min(rows, 60)), g.base(60)
	side := func(from relation, name string) (*node, column) {
		s := scope{columns: from.columns}
		other := pick(g, from.columns...)
		return sql("(SELECT %s AS k, %s AS "+name+" FROM %s) "+g.name("r"), g.leaf(key, s), other.sql, from.sql), column{sql(name), other.class, 1}
	}
	l, a := side(left, "a")
	r, b := side(right, "b")
	kind := pick(g, "", "LEFT ", "RIGHT ", "FULL ")
	text := pick(g, "%s NATURAL "+kind+"JOIN %s", "%s "+kind+"JOIN %s USING (k)")
	return g.aliased(relation{sql: sql("(SELECT * FROM "+text+")", l, r), columns: []column{{sql("k"), key, 1}, a, b}, rows: max(1, left.rows*right.rows/2)})
}

func (g *Generator) literalRows() relation {
	if g.chance(40) {
		return g.aliased(relation{sql: word("range(%d)", g.between(0, 12)), columns: []column{{sql("range"), "int", 12}}, rows: 12})
	}
	c := pick(g, classes...)
	rows := several(g.between(1, 4), func() *node { return sql("(%s, %s)", g.leaf("int", scope{}), g.leaf(c, scope{})) })
	return g.aliased(relation{
		sql:     sql("(SELECT * FROM (VALUES %s) v(k, v))", list(", ", rows)),
		columns: []column{{sql("k"), "int", 1}, {sql("v"), c, 1}}, rows: len(rows),
	})
}

func (g *Generator) aliased(q relation) relation {
	alias := g.name("r")
	q.sql, q.columns = sql("%s "+alias, q.sql), slices.Clone(q.columns)
	for i, c := range q.columns {
		q.columns[i].sql = sql(alias+".%s", c.sql)
	}
	q.identity, q.aliases = names(q.columns), []string{alias}
	return q
}

// link compares a column of each side, and returns about how many values the more varied has.
func (g *Generator) link(left, right []column, operator string) (*node, int) {
	for range 20 {
		c := pick(g, classes...)
		if l, r := ofClass(left, c), ofClass(right, c); len(l) > 0 && len(r) > 0 {
			a, b := pick(g, l...), pick(g, r...)
			if g.chance(35) {
				b = r[0] // in a table, the first integer column is its key
			}
			return sql("(%s "+operator+" %s)", a.sql, b.sql), max(a.distinct, b.distinct, 1)
		}
	}
	return sql("true"), 1
}

// join adds a source to left, unless it finds none that keeps the result small enough.
func (g *Generator) join(left relation, r request) relation {
	spare := r.rows / max(left.rows, 1)
	if g.chance(8) && spare >= 4 {
		return g.lateral(left, request{depth: r.depth - 1, rows: spare, outer: slices.Concat(left.columns, r.outer)})
	}
	for range 5 {
		right := g.source(r)
		if g.chance(10) {
			right = g.nested(right, r)
		}
		on, distinct := g.joinCondition(left, right, r)
		if rows := left.rows * right.rows / distinct; rows <= r.rows {
			return g.joined(left, right, on, max(rows, left.rows, right.rows))
		}
	}
	return left
}

// nested makes a join that is to be the right side of another.
func (g *Generator) nested(first relation, r request) relation {
	tree := g.join(first, request{rows: r.rows})
	if tree.sql != first.sql {
		tree.sql = sql("(%s)", tree.sql).or(first.sql)
	}
	return tree
}

func (g *Generator) joinCondition(left, right relation, r request) (on *node, distinct int) {
	both := scope{columns: slices.Concat(left.columns, right.columns)}
	var first *node
	switch n := g.rand.IntN(100); {
	case n < 65:
		first, distinct = g.link(left.columns, right.columns, "=")
	case n < 85:
		first, _ = g.link(left.columns, right.columns, pick(g, "<", "<=", ">", "<>", "IS NOT DISTINCT FROM", "IS NOT DISTINCT FROM"))
	case n < 93:
		c := g.class(both)
		first = sql("(%s = %s)", g.expr(c, scope{columns: left.columns}, 1), g.expr(c, scope{columns: right.columns}, 1))
	default:
		first = g.condition(both)
	}
	conditions := []*node{first}
	if g.chance(20) {
		second, _ := g.link(left.columns, right.columns, pick(g, "=", "=", "<", ">=", "<>"))
		conditions = append(conditions, second)
	}
	if g.chance(20) {
		if both.rows = r.rows / max(1, left.rows*right.rows); both.rows >= 15 {
			both.subqueries = min(r.depth, 1)
		}
		conditions = append(conditions, g.condition(both))
	}
	if left.rows*right.rows <= r.rows && g.chance(10) {
		return list(" OR ", conditions), 1
	}
	return list(" AND ", conditions).or(sql("true")), max(distinct, 1)
}

func (g *Generator) joined(left, right relation, on *node, rows int) relation {
	kind := pick(g, "", "", "", "", "LEFT ", "LEFT ", "LEFT ", "RIGHT ", "FULL ", "SEMI ", "ANTI ")
	if kind == "SEMI " || kind == "ANTI " {
		left.sql = sql("%s "+kind+"JOIN %s ON %s", left.sql, right.sql, on).or(left.sql)
		return left
	}
	return relation{
		sql:     sql("%s %sJOIN %s ON %s", left.sql, optional(kind), right.sql, on).or(left.sql, right.sql),
		columns: slices.Concat(left.columns, right.columns), rows: rows,
		identity: slices.Concat(left.identity, right.identity), unique: left.unique && right.unique,
		aliases: slices.Concat(left.aliases, right.aliases),
	}
}

func (g *Generator) lateral(left relation, r request) relation {
	var right relation
	if r.depth >= 0 && g.chance(70) {
		right = g.derived(r)
	} else {
		alias, element := g.name("r"), pick[class](g, "int", "text")
		right.columns, right.rows = []column{{sql(alias + ".e"), element, 1}}, 3
		right.sql = sql("(SELECT unnest(%s) AS e) "+alias, g.expr(element+"s", scope{columns: left.columns}, 1))
	}
	return relation{
		sql:     sql("%s "+pick(g, "", "LEFT ")+"JOIN LATERAL %s ON true", left.sql, right.sql).or(left.sql),
		columns: slices.Concat(left.columns, right.columns), rows: left.rows * max(right.rows, 1),
		identity: slices.Concat(left.identity, names(right.columns)),
	}
}
