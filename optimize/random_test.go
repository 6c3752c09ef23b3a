package optimize

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var randomQueries = flag.Int("queries", 120, "how many random queries to try")

func TestRandomQueriesKeepTheirAnswers(t *testing.T) {
	for seed := range *randomQueries {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
		testDatabase().agreedAnswer(t, g.query(nil, 1+seed%3))
	}
}

// generator writes queries that cannot fail. Each gives two integer columns, x and y.
type generator struct {
	*rand.Rand
	names int
}

func (g *generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) name() string {
	g.names++
	return fmt.Sprint("r", g.names)
}

// query may use the outer columns, and nests others depth deep.
func (g *generator) query(outer []string, depth int) string {
	from, own := g.from(outer, depth)
	cols := slices.Concat(own, own, outer)
	if len(outer) > 0 && g.IntN(2) == 0 {
		from += fmt.Sprintf(" WHERE %s = %s AND %s", g.oneOf(own...), g.oneOf(outer...), g.condition(cols, depth))
	} else if g.IntN(3) > 0 {
		from += " WHERE " + g.condition(cols, depth)
	}
	key, other := g.oneOf(own...), g.oneOf(own...)
	plain := fmt.Sprintf("%s AS x, %s AS y FROM %s", g.value(cols, depth), g.value(cols, 0), from)
	switch g.IntN(12) {
	case 0:
		return fmt.Sprintf("SELECT %s AS x, %s AS y FROM %s", g.aggregate(own), g.aggregate(own), from)
	case 1, 2:
		return fmt.Sprintf("SELECT %s AS x, %s AS y FROM %s GROUP BY %s", key, g.aggregate(own), from, g.oneOf(key, key+", "+other, "ROLLUP ("+key+")"))
	case 3:
		return fmt.Sprintf("SELECT %s AS x, rank() OVER (PARTITION BY %[1]s ORDER BY %s) AS y FROM %s", key, other, from)
	case 4:
		return fmt.Sprintf("FROM (SELECT %s) %s ORDER BY x, y LIMIT %d OFFSET %d", plain, g.name(), 1+g.IntN(3), g.IntN(2))
	case 5:
		return fmt.Sprintf("(SELECT %s) %s (%s)", plain, g.oneOf("UNION ALL", "UNION", "EXCEPT", "INTERSECT"), g.query(outer, 0))
	case 6:
		return fmt.Sprintf("WITH %s AS (SELECT %s) SELECT p.x, q.y FROM %[1]s p JOIN %[1]s q ON p.y = q.x WHERE %[3]s",
			g.name(), plain, g.condition([]string{"p.x", "q.y"}, 0))
	}
	return "SELECT " + g.oneOf("", "", "DISTINCT ") + plain
}

func (g *generator) from(outer []string, depth int) (string, []string) {
	from, cols := g.table(outer, depth)
	for range g.IntN(3) {
		kind := g.oneOf("JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "JOIN LATERAL", "LEFT JOIN LATERAL")
		right, more := g.table(outer, depth)
		if strings.HasSuffix(kind, "LATERAL") {
			alias := g.name()
			right, more = "("+g.query(slices.Concat(outer, cols), max(0, depth-2))+") "+alias, []string{alias + ".x", alias + ".y"}
			if depth == 0 {
				break
			}
		}
		from += fmt.Sprintf(" %s %s ON %s = %s", kind, right, g.oneOf(cols...), g.oneOf(more...))
		if cols = append(cols, more...); g.IntN(4) == 0 {
			from += " AND " + g.condition(cols, 0)
		}
	}
	return from, cols
}

func (g *generator) table(outer []string, depth int) (string, []string) {
	alias := g.name()
	if depth > 0 && g.IntN(4) == 0 {
		return "(" + g.query(outer, depth-1) + ") " + alias, []string{alias + ".x", alias + ".y"}
	}
	table := strings.Fields(g.oneOf("t k a b", "u k a c", "v a a d"))
	return table[0] + " " + alias, mapped(table[1:], func(c string) string { return alias + "." + c })
}

func (g *generator) aggregate(cols []string) string {
	call := g.oneOf("count(%s)", "count(DISTINCT %s)", "sum(%s)", "sum(DISTINCT %s)", "min(%s)", "max(%s)")
	if call = fmt.Sprintf(call, g.oneOf(cols...)); g.IntN(5) == 0 {
		call += " FILTER (WHERE " + g.oneOf(cols...) + " > 1)"
	}
	return call + "::BIGINT"
}

func (g *generator) constant() string { return g.oneOf("0", "1", "2", "3", "10", "20") }

func (g *generator) value(cols []string, depth int) string {
	switch g.IntN(8) {
	case 0:
		return "(" + g.oneOf(cols...) + " + " + g.constant() + ")"
	case 1:
		return "coalesce(" + g.oneOf(cols...) + ", " + g.constant() + ")"
	case 2:
		return "CASE WHEN " + g.condition(cols, depth) + " THEN " + g.oneOf(cols...) + " END"
	case 3:
		if alias := g.name(); depth > 0 {
			return fmt.Sprintf("(SELECT %s FROM (%s) %s)", g.aggregate([]string{alias + ".x", alias + ".y"}), g.query(cols, depth-1), alias)
		}
	}
	return g.oneOf(cols...)
}

func (g *generator) condition(cols []string, depth int) string {
	not, comparison := g.oneOf("", "", "NOT "), g.oneOf("=", "=", "<>", "<", ">=", "IS NOT DISTINCT FROM")
	switch choice := g.IntN(10); {
	case choice < 2:
		return not + "(" + g.condition(cols, depth) + g.oneOf(" AND ", " OR ") + g.condition(cols, 0) + ")"
	case choice == 2:
		return "(" + g.oneOf(cols...) + " IS " + not + "NULL)"
	case choice < 5:
		return "(" + g.value(cols, depth) + " " + comparison + " " + g.oneOf(cols...) + ")"
	case choice < 7 && depth > 0:
		return not + "EXISTS (" + g.query(cols, depth-1) + ")"
	case choice < 9 && depth > 0:
		return fmt.Sprintf("%s(%s %s (SELECT x FROM (%s) %s))", not, g.oneOf(cols...), g.oneOf("IN", "IN", "> ANY"), g.query(cols, depth-1), g.name())
	}
	return "(" + g.oneOf(cols...) + " " + comparison + " " + g.constant() + ")"
}
