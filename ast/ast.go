// Package ast turns SQL text into a syntax tree.
//
// The tree is small because special syntax becomes ordinary calls and casts,
// under DuckDB's function names:
//
//	EXTRACT(year FROM d)          date_part('year', d)
//	SUBSTRING(s FROM a FOR b)     substring(s, a, b)
//	POSITION(a IN s)              strpos(s, a)
//	TRIM(LEADING c FROM s)        ltrim(s, c), and so trim and rtrim
//	t AT TIME ZONE z              timezone(z, t)
//	s LIKE p [ESCAPE e]           like(s, p), like_escape(s, p, e), and so ilike and ilike_escape
//	s RLIKE p, s REGEXP p         regexp_matches(s, p)
//	s SIMILAR TO p, s ~ p         regexp_full_match(s, p)
//	j -> p, j ->> p               json_extract(j, p), json_extract_string(j, p)
//	a ^ b, a ** b                 pow(a, b)
//	DATE '2026-01-01'             CAST('2026-01-01' AS DATE)
//	INTERVAL '3' DAY, 3 DAY       CAST('3 day' AS INTERVAL)
//	INTERVAL (n) DAY              to_days(n), and so for each unit
//	current_date                  current_date(), and so current_time and current_timestamp
//	count(*)                      count_star()
//	[a, b], ARRAY[a, b]           list_value(a, b)
//	[f FOR x IN l IF c]           list_transform(list_filter(l, x -> c), x -> f)
//	a IN l, a IN [b, c]           contains(l, a)
//	(a, b)                        row(a, b)
//	{k: v}                        struct_pack(k := v)
//	MAP {k: v}                    map([k], [v])
//	l[i], l[a:b]                  array_extract(l, i), array_slice(l, a, b) with 1 and -1 for missing bounds
//	l[:i]                         array_extract(l, :i), with a parameter; the slice is l[: i]
//	percentile_cont(p) WITHIN GROUP (ORDER BY x)   quantile_cont(x, p), and so quantile_disc and mode
//	a NOT IN, NOT LIKE, NOT BETWEEN ...            NOT (...)
//	a IS TRUE                     CAST(a AS BOOLEAN) IS NOT DISTINCT FROM true
//	a IN (query)                  a = ANY (query)
package ast

import "github.com/sqlc-gen/sqlc-gen/internal/diag"

// Limits on the text that is accepted.
const (
	// MaxStatementBytes bounds the size of one statement.
	MaxStatementBytes = 16 << 20
	// MaxTokens bounds the tokens of one statement, commas and the plain constants of VALUES and IN aside.
	MaxTokens = 2_000_000
	// MaxNesting bounds how deeply brackets and CASE expressions nest.
	MaxNesting = 1000
	// MaxDepth bounds the height of a tree, which chains of operators and joins add to.
	// AND, OR and UNION chains count once, however long.
	MaxDepth = 5000
)

// Node is any part of the tree.
type Node interface {
	// Pos returns the text that the node was parsed from.
	Pos() diag.Span
}

// Loc is embedded in every node to give it a Span.
type Loc struct{ Span diag.Span }

// Pos implements Node.
func (l Loc) Pos() diag.Span { return l.Span }

// Ident is a name as it was written, less its quotes. An absent one has an empty Name.
type Ident struct {
	Loc
	Name string
}
