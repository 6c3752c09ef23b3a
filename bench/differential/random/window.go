package random

import "fmt"

func (g *Generator) windowed(from relation, s scope) shape {
	shape, input := g.plain(from, s), s.local()
	// Rows that are alike may be numbered either way, which does no harm so long as it is done only once.
	mayNumber := true
	call := func(c class) *node {
		if !mayNumber || g.chance(45) {
			return g.peerWindow(c, input)
		}
		mayNumber = from.unique
		return g.rowWindow(c, input, from.identity)
	}
	if g.chance(25) {
		rank := sql(pick(g, "rank()", "dense_rank()")+" OVER (%sORDER BY %s)", g.partition(input), g.sortKeys(input))
		if g.chance(50) {
			mayNumber = from.unique
			rank = sql("row_number() OVER (%sORDER BY %s, %s)", g.partition(input), g.sortKeys(input), tuple(from.identity))
		}
		shape.clauses = optional(" QUALIFY %s"+pick(g, " = 1", " <= 2", " < 5", " > 1", " = 3"), rank)
	}
	shape.item = func(c class) column {
		if g.chance(30) {
			return g.value(c, input, 1)
		}
		return column{call(c).or(g.leaf(c, input)), c, 1}
	}
	shape.inexact = func() *node {
		return sql("%s OVER (%sORDER BY %s)", g.form("inexact.window", "float", input, 1), g.partition(input), g.sortKeys(input))
	}
	return shape
}

func (g *Generator) partition(s scope) *node {
	if g.chance(30) {
		return sql("")
	}
	return optional("PARTITION BY %s ", list(", ", several(pick(g, 1, 1, 2), func() *node { return g.key(s) })))
}

func (g *Generator) key(s scope) *node {
	if g.chance(85) {
		return pick(g, s.columns...).sql
	}
	return g.expr(g.class(s), s, 1)
}

func (g *Generator) sortKeys(s scope) *node {
	return list(", ", several(pick(g, 1, 1, 2), func() *node { return sql("%s"+g.direction(), g.key(s)) }))
}

func (g *Generator) windowAggregate(c class, s scope) *node {
	symbol := c + ".window"
	if forms[symbol] == nil || g.chance(25) {
		symbol = "window"
	}
	return g.filtered(g.form(symbol, c, s, 1), s)
}

// peerWindow gives the same result for rows that tie in its order.
func (g *Generator) peerWindow(c class, s scope) *node {
	if c == "int" && g.chance(25) {
		return sql(pick(g, "rank()", "dense_rank()")+" OVER (%sORDER BY %s)", g.partition(s), g.sortKeys(s))
	}
	order := sql("")
	switch n := g.rand.IntN(100); {
	case n < 25:
		order = sql("ORDER BY %s", g.sortKeys(s))
	case n < 45:
		order = sql("ORDER BY %s%s", g.sortKeys(s), g.frame("GROUPS", ""))
	case n < 65:
		key := sql("TRY_CAST(%s AS "+pick(g, "SMALLINT) + 100000", "DOUBLE)", "DECIMAL(9,2))"), g.leaf(pick[class](g, "int", "decimal"), s))
		order = sql("ORDER BY %s"+g.direction()+"%s", key, g.frame("RANGE", ""))
	case n < 72:
		order = sql("ORDER BY %s"+g.direction()+"%s", g.leaf("date", s), g.frame("RANGE", "INTERVAL %d DAY"))
	}
	return sql("%s OVER (%s%s)", g.windowAggregate(c, s), g.partition(s), order)
}

// rowWindow tells all rows apart.
func (g *Generator) rowWindow(c class, s scope, identity []*node) *node {
	call, frame := g.windowAggregate(c, s), g.frame("ROWS", "")
	switch n := g.rand.IntN(100); {
	case n < 20 && c == "int":
		call, frame = sql(pick(g, "row_number()", "row_number()", "ntile(3)", "ntile(100)")), sql("")
	case n < 40:
		call, frame = g.form("neighbour", c, s, 1), sql("")
	case n < 60:
		call = g.form("framed", c, s, 1)
	}
	return sql("%s OVER (%sORDER BY %s%s%s)", call, g.partition(s), optional("%s, ", g.sortKeys(s)), tuple(identity), frame)
}

// frame makes a frame in the given unit. Distance, if set, is the format of its offsets.
func (g *Generator) frame(unit, distance string) *node {
	if distance == "" {
		distance = "%d"
	}
	offset := func() string { return fmt.Sprintf(distance, pick(g, 0, 1, 1, 2, 3, 10, 2500)) }
	bounds := func() []string {
		return []string{"UNBOUNDED PRECEDING", offset() + " PRECEDING", "CURRENT ROW", offset() + " FOLLOWING", "UNBOUNDED FOLLOWING"}
	}
	start := pick(g, 0, 0, 1, 1, 1, 2, 3)
	exclude := ""
	if g.chance(15) {
		exclude = " EXCLUDE " + pick(g, "CURRENT ROW", "GROUP", "TIES")
	}
	return optional(" "+unit+" BETWEEN "+bounds()[start]+" AND "+bounds()[g.between(max(start, 1), 4)]+"%s", optional(exclude))
}
