package ast

import (
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/diag"
)

func source(text string) *diag.Source { return &diag.Source{Name: "q.sql", Text: text} }

var exprCases = []struct{ sql, want string }{
	{"1 + 2 * 3 - 4", "((1 + (2 * 3)) - 4)"},
	{"-2 ^ 2 ** 3", "pow(pow(-2, 2), 3)"},
	{"- - 1 + -a::int", "((-(-1)) + (-(CAST(a AS INT))))"},
	{"-9223372036854775808 + 1_000 + .5 + 1e3", "(((-9223372036854775808 + 1000) + .5) + 1e3)"},
	{"a || b + 1 >> 2 > c", "(((a || (b + 1)) >> 2) > c)"},
	{"a DIV 2 // 3 % 4", "(((a // 2) // 3) % 4)"},
	{"a OR b AND NOT c = d AND e OR f", "(a OR (b AND (NOT (c = d)) AND e) OR f)"},
	{"a NOT BETWEEN 1 AND 2 AND b", "((NOT (a BETWEEN 1 AND 2)) AND b)"},
	{"a = b IN (1, NULL, TRUE, 'x', 1.5, 2 + 1,) IS NOT NULL", "((a = (b IN (1, NULL, true, 'x', 1.5, (2 + 1)))) IS NOT NULL)"},
	{"a <> b IS NOT TRUE", "(CAST((a != b) AS BOOLEAN) IS DISTINCT FROM true)"},
	{"a <=> b OR a IS DISTINCT FROM b OR a NOTNULL", "((a IS NOT DISTINCT FROM b) OR (a IS DISTINCT FROM b) OR (a IS NOT NULL))"},
	{"a NOT ILIKE 'it''s' ESCAPE '!'", "(NOT ilike_escape(a, 'it''s', '!'))"},
	{"a RLIKE b AND a !~ b", "(regexp_matches(a, b) AND (NOT regexp_full_match(a, b)))"},
	{"a IN ((SELECT 1) UNION (SELECT 2))", "(a = ANY((SELECT 1) UNION (SELECT 2)))"},
	{"a IN ((SELECT 1))", "(a = ANY(SELECT 1))"},
	{"((SELECT 1) + 2) > ALL (FROM t)", "(((SELECT 1) + 2) > ALL(FROM t))"},
	{"t.order.\"a\"\"b\".`c d`.重さ", `t.order.a"b.c d.重さ`},
	{"year + values + interval + position + array + first", "(((((year + values) + interval) + position) + array) + first)"},
	{"f(x).y[1][2:][:3][:i][: n]", "array_slice(array_extract(array_slice(array_slice(array_extract((f(x)).y, 1), 2, -1), 1, 3), $i), 1, n)"},
	{"[:a, $2, ?, $b, :end, ?]", "list_value($a, $2, $1, $b, $end, $2)"},
	{"(a, ARRAY[1], {k: 1, 'l':b}, MAP {1: 2, 3: 4})", "row(a, list_value(1), struct_pack(k := 1, l := b), map(list_value(1, 3), list_value(2, 4)))"},
	{"CASE a WHEN 1 THEN 2 END", "CASE a WHEN (1) THEN (2) ELSE NULL END"},
	{"EXTRACT(YEAR FROM current_date)", "date_part('year', current_date())"},
	{"SUBSTRING(s FOR 2) || substring(s, 2) || POSITION('a' IN s)", "((substring(s, 1, 2) || substring(s, 2)) || strpos(s, 'a'))"},
	{"[TRIM(LEADING 'x' FROM s), trim(s, 'x'), TRIM(FROM s), LEFT(s, 1)]", "list_value(ltrim(s, 'x'), trim(s, 'x'), trim(s), left(s, 1))"},
	{"TIMESTAMP WITH TIME ZONE 'x' AT TIME ZONE z", "timezone(z, CAST('x' AS TIMESTAMPTZ))"},
	{"INTERVAL '1' DAY + INTERVAL -2 hours + INTERVAL (n) MONTH", "((CAST('1 day' AS INTERVAL) + CAST('-2 hour' AS INTERVAL)) + to_months(n))"},
	{"coalesce(a, j -> 'k' ->> 0)", "coalesce(a, json_extract_string(json_extract(j, 'k'), 0))"},
	{"list_filter(j -> 'k', x -> x -> 'n' > 1)", "list_filter(json_extract(j, 'k'), (lambda x: (json_extract(x, 'n') > 1)))"},
	{"reduce(l, (a, b) -> a + b, lambda c, d: c)", "reduce(l, (lambda a, b: (a + b)), (lambda c, d: c))"},
	{"COUNT(*) FILTER (WHERE a) OVER w", "count_star() FILTER (WHERE a) OVER w"},
	{"list(DISTINCT a ORDER BY b DESC NULLS FIRST)", "list(DISTINCT a ORDER BY b DESC NULLS FIRST)"},
	{"lag(a, n => 1) IGNORE NULLS OVER (ORDER BY b)", "lag(a, n := 1 IGNORE NULLS) OVER (ORDER BY b)"},
	{"percentile_cont(0.5) WITHIN GROUP (ORDER BY a)", "quantile_cont(a, 0.5)"},
	{"TRY_CAST(a AS DECIMAL(10, 2)) < b::double precision", "(TRY_CAST(a AS DECIMAL(10, 2)) < CAST(b AS DOUBLE))"},
}

func TestExpressions(t *testing.T) {
	for _, c := range exprCases {
		e, err := ParseExpr(source(c.sql))
		if err != nil {
			t.Error(err)
		} else if got := Format(e); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.sql, got, c.want)
		}
	}
}

func TestTypes(t *testing.T) {
	for sql, want := range map[string]string{
		"int[][]":                          "INT[][]",
		"character varying(5)":             "VARCHAR(5)",
		"timestamp without time zone":      "TIMESTAMP",
		"STRUCT(a INT, b MAP(text, date))": "STRUCT(a INT, b MAP(TEXT, DATE))",
		"array<struct<end:map<int,int>>>":  "STRUCT(end MAP(INT, INT))[]",
	} {
		if got, err := ParseType(source(sql)); err != nil || got.String() != want {
			t.Errorf("%s: got %v, %v; want %s", sql, got, err, want)
		}
	}
}
