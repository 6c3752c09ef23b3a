package ast

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/antlr4-go/antlr/v4"
	"github.com/google/go-cmp/cmp"

	"github.com/sqlc-gen/sqlc-gen/grammar"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
)

var update = flag.Bool("update", false, "rewrite golden files")

func readFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// dump prints a tree without its spans and zero fields.
func dump(v reflect.Value) string {
	switch node := v.Interface().(type) {
	case Ident:
		return node.Name
	case *Type:
		return node.String()
	case *Star: // its clauses are not part of a column's name
	case Expr:
		return strings.ReplaceAll(Format(node), "\x01", "^A")
	}
	var parts []string
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return dump(v.Elem())
	case reflect.Slice:
		for _, element := range v.Seq2() {
			parts = append(parts, dump(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case reflect.Struct:
		for field, value := range v.Fields() {
			if !field.Anonymous && !value.IsZero() {
				parts = append(parts, field.Name+": "+dump(value))
			}
		}
		return v.Type().Name() + "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(v)
}

func TestStatements(t *testing.T) {
	statements, err := Parse(t.Context(), source(readFile(t, "testdata/statements.sql")))
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, s := range statements {
		fmt.Fprintf(&got, "%s\n  %s\n", s.Pos().Text(), dump(reflect.ValueOf(s)))
	}
	const golden = "testdata/statements.golden"
	if *update {
		if err := os.WriteFile(golden, []byte(got.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(readFile(t, golden), got.String()); diff != "" {
		t.Error(diff)
	}
}

func TestValidSQLNeedsNoLLRetry(t *testing.T) {
	texts := strings.Split(strings.TrimSuffix(readFile(t, "testdata/statements.sql"), ";\n"), ";\n")
	for _, c := range exprCases {
		texts = append(texts, "SELECT "+c.sql)
	}
	for _, text := range texts {
		b := readAll(source(text))
		b.tokens = append(b.tokens, token{kind: antlr.TokenEOF})
		b.markContext()
		if _, err := attempt(b, antlr.PredictionModeSLL, (*grammar.SQLParser).WholeStatement); err != nil {
			t.Error(err)
		}
	}
}

func TestEveryKeywordCanBeAnAlias(t *testing.T) {
	for _, word := range Keywords() {
		if _, err := Parse(t.Context(), source(fmt.Sprintf("SELECT t.%s AS %[1]s, :%[1]s", word))); err != nil {
			t.Error(err)
		}
	}
}

func TestErrors(t *testing.T) {
	repeat := strings.Repeat
	for _, c := range []struct{ sql, want string }{
		{"SELEC 1", `1:1: syntax error at "SELEC"; did you mean "SELECT"?`},
		{"SELECT 1;\nSELECT 'é' + FROM t", `2:14: syntax error at "FROM"`},
		{"SELECT (1", `1:10: syntax error at the end of the statement`},
		{"SELECT 1 ORDER a", `1:16: syntax error at "a"; expected BY`},
		{"CACHE TABLE 1", `1:13: syntax error at "1"; expected a name`},
		{"SELECT 'a", `1:8: syntax error: this quote is never closed`},
		{"SELECT 1 /* a", `1:10: syntax error: this comment is never closed`},
		{"SELECT 10L", `1:8: syntax error at "10L"`},
		{"SELECT 1 > > 2", `1:10: syntax error at "> >"`},
		{"SELECT '\xff'", `1:8: this text is not valid UTF-8`},
		{"FROM a LEFT JOIN b", `1:8: syntax error: this join needs ON or USING`},
		{"VALUES (1), (1, 2)", `1:13: rows of VALUES differ in length`},
		{"SELECT f() OVER (ROWS 1 FOLLOWING)", `1:18: a frame cannot start after it ends`},
		{"-- name: Q :all\nSELECT 1", `1:13: unknown annotation :all`},
		{"-- name: Q :one\n", `1:1: this name has no statement below it`},
		{"UPDATE t SET a = 1", `1:1: UPDATE is not supported`},
		{"FROM a ASOF JOIN b ON x", `1:8: ASOF is not supported`},
		{"SELECT a COLLATE nocase", `1:10: COLLATE is not supported`},
		{"INSERT INTO a BY NAME FROM b", `1:15: BY NAME is not supported`},
		{"FROM t SORT BY a", `1:8: SORT BY is not supported`},
		{"CREATE TABLE t (a INT DEFAULT 1)", `1:23: DEFAULT is not supported`},
		{"CREATE UNIQUE INDEX i ON t (a)", `1:1: CREATE UNIQUE INDEX is not supported`},
		{"SELECT " + repeat("(", 1e5), `1:1008: brackets and CASE nest deeper than the limit`},
		{"SELECT " + repeat("CASE WHEN :end + ", 2000), `brackets and CASE nest deeper than the limit`},
		{"SELECT a::" + repeat("ARRAY<", 2000), `brackets and CASE nest deeper than the limit`},
		{"SELECT 1" + repeat("+1", MaxDepth), `nest deeper than the limit`},
		{"SELECT " + repeat("NOT ", MaxDepth) + "a", `nest deeper than the limit`},
		{"FROM t" + repeat(", t", MaxDepth), `nest deeper than the limit`},
		{"FROM t GROUP BY CUBE (a" + repeat(", a", 40) + ")", `more grouping sets than the limit`},
		{"SELECT " + repeat("+", MaxTokens), `more tokens than the limit`},
		{"SELECT '" + repeat("a", MaxStatementBytes) + "'", `1:1: statement is longer than the limit`},
	} {
		if _, err := Parse(t.Context(), source(c.sql)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60s\n got %v\nwant %s", c.sql, err, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for line := range strings.Lines(readFile(f, "testdata/statements.sql")) {
		f.Add(line)
	}
	for _, c := range exprCases {
		f.Add("SELECT " + c.sql)
	}
	f.Fuzz(func(t *testing.T, text string) {
		statements, err := Parse(t.Context(), source(text))
		if err != nil {
			if placed, ok := errors.AsType[*diag.Error](err); !ok || !strings.HasPrefix(placed.Error(), "q.sql:") {
				t.Fatalf("error has no position: %v", err)
			}
		}
		for _, s := range statements {
			dump(reflect.ValueOf(s))
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, c := range []struct{ name, sql string }{
		{"execute", "EXECUTE q"},
		{"in", "SELECT a IN (1" + strings.Repeat(", 1", 20_000) + ")"},
		{"case", "SELECT CASE" + strings.Repeat(" WHEN a = 1 THEN 2", 1000) + " END"},
		{"union", "SELECT 1" + strings.Repeat(" UNION ALL SELECT 1", 500)},
		{"insert", "INSERT INTO t VALUES " + strings.Repeat("(1, 'abc', 2.5, NULL), ", 100_000)},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Parse(b.Context(), source(c.sql)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
