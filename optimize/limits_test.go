package optimize

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

func repeated(n int, separator, format string) string {
	return strings.Join(mapped(positions(n), func(i int) string { return fmt.Sprintf(format, i, i+1) }), separator)
}

// largeQueries would each take minutes, or all memory, if a rule grew faster than its input.
var largeQueries = map[string]string{
	"chain of joins":   "SELECT count(*) FROM " + repeated(64, ", ", "t t%[1]d") + " WHERE " + repeated(63, " AND ", "t%d.k = t%d.a"),
	"clique of joins":  "SELECT count(*) FROM " + repeated(64, ", ", "t t%[1]d") + " WHERE t0.k < 3 AND " + repeated(63, " AND ", "t%d.k = t%d.k"),
	"hundred joins":    "SELECT count(*) FROM " + repeated(100, ", ", "t t%[1]d") + " WHERE " + repeated(99, " AND ", "t%d.k = t%d.a"),
	"long OR":          "SELECT k FROM t WHERE " + repeated(20_000, " OR ", "a = %[1]d"),
	"long AND":         "SELECT k FROM t WHERE " + repeated(5_000, " AND ", "a + %[1]d <> b"),
	"long CASE":        "SELECT CASE " + repeated(1_000, " ", "WHEN a = %d THEN %d") + " END FROM t",
	"many columns":     "SELECT * FROM (SELECT " + repeated(1_000, ", ", "sum(a + %d) AS c%d") + " FROM t GROUP BY b)",
	"many branches":    "SELECT * FROM (" + repeated(500, " UNION ALL ", "SELECT max(a) + %d AS m FROM t WHERE k > %d") + ") WHERE m > 3",
	"many subqueries":  "SELECT " + repeated(20, ", ", "(SELECT count(*) + %d FROM u WHERE u.a < t.a + %d)") + " FROM t",
	"doubling columns": "WITH c0 AS (SELECT 0.5::DOUBLE * a AS x FROM t), " + repeated(100, ", ", "c%[2]d AS (SELECT x + x AS x FROM c%[1]d)") + " FROM c100 WHERE x > 1",
	"doubling readers": "WITH c0 AS (SELECT k FROM t), " + repeated(60, ", ", "c%[2]d AS (SELECT k FROM c%[1]d JOIN c%[1]d d USING (k))") + " FROM c60",
	"large cube":       "SELECT count(*) FROM (SELECT " + repeated(9, ", ", "a + %[1]d AS c%[1]d") + " FROM t) GROUP BY CUBE (" + repeated(9, ", ", "c%[1]d") + ")",
}

func planSize(root logical.Node) (total int) {
	logical.Walk(root, func(n logical.Node) { total += 1 + size(logical.Exprs(n)...) })
	return total
}

func TestLargeQueriesStayInProportion(t *testing.T) {
	for name, sql := range largeQueries {
		t.Run(name, func(t *testing.T) {
			const allowance = 30_000
			bound := testDatabase().bind(t, sql)
			q := must(Optimize(t.Context(), bound, Options{}))
			if err := errors.Join(checkPlan(q.Root, q.Output), checkLowered(q.Root)); err != nil {
				t.Fatal(err)
			}
			if before, after := planSize(bound.Root), planSize(q.Root); after > before+allowance {
				t.Errorf("the plan grew from %d to %d", before, after)
			}
		})
	}
}

func BenchmarkLargeQueries(b *testing.B) {
	for name, sql := range largeQueries {
		b.Run(name, func(b *testing.B) {
			for q := testDatabase().bind(b, sql); b.Loop(); {
				must(Optimize(b.Context(), q, Options{}))
			}
		})
	}
}
