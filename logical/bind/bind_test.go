package bind

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

var update = flag.Bool("update", false, "rewrite golden files")

const schema = `
CREATE TABLE t (a INTEGER NOT NULL, b INTEGER, s VARCHAR);
CREATE TABLE u (a BIGINT, c DOUBLE);
CREATE TABLE n (d DATE, l INTEGER[], p STRUCT(x INTEGER, y VARCHAR), m MAP(VARCHAR, INTEGER));
CREATE VIEW v (total) AS SELECT sum(c) FROM u;
CREATE VIEW loop AS SELECT * FROM loop;
`

type testCatalog map[string]Relation

func (c testCatalog) Relation(name string) (Relation, error) { return c[folded(name)], nil }
func (c testCatalog) Names() []string                        { return slices.Sorted(maps.Keys(c)) }

func (c testCatalog) Files(f Files) (*logical.Table, error) {
	if f.Paths[0] == "missing.csv" {
		return nil, errors.New("no such file")
	}
	return &logical.Table{Name: fmt.Sprint(f.Format, f.Paths), Fields: c["u"].Table.Fields}, nil
}

func (c testCatalog) Function(name string) Function {
	if name != "shout" {
		return nil
	}
	return func(args []*logical.Expr) (*logical.Expr, error) { return function.Scalar("upper", args) }
}

func parse(text string) ([]ast.Statement, error) {
	return ast.Parse(context.Background(), &diag.Source{Name: "q.sql", Text: text})
}

func newCatalog(t testing.TB, declarations string) testCatalog {
	t.Helper()
	statements, err := parse(declarations)
	if err != nil {
		t.Fatal(err)
	}
	catalog := testCatalog{}
	for _, statement := range statements {
		switch s := statement.(type) {
		case *ast.CreateView:
			catalog[s.Name.Name] = Relation{View: s}
		case *ast.CreateTable:
			table := &logical.Table{Name: s.Name.Name}
			for _, c := range s.Columns {
				columnType, err := Type(c.Type)
				if err != nil {
					t.Fatal(err)
				}
				table.Fields = append(table.Fields, vec.Field{Name: c.Name.Name, Type: columnType, NotNull: c.NotNull})
			}
			catalog[table.Name] = Relation{Table: table}
		}
	}
	return catalog
}

// bind binds a query or an INSERT, and gives neither plan nor error for anything else.
func (c testCatalog) bind(text string) (*logical.Query, error) {
	statements, err := parse(text)
	if err != nil || len(statements) == 0 {
		return nil, err
	}
	switch s := statements[0].(type) {
	case *ast.Query:
		return Query(context.Background(), s, c, Options{})
	case *ast.Insert:
		return Insert(context.Background(), s, c["t"].Table.Fields, c, Options{})
	}
	return nil, nil
}

// verify checks that each column is defined once, beneath its uses.
func verify(t testing.TB, q *logical.Query) {
	t.Helper()
	root := logical.PropsOf(q.Root)
	if !root.Outer.Empty() || !logical.SetOf(q.Output...).SubsetOf(root.Out) {
		t.Errorf("a column is not defined in\n%s", logical.Format(q, nil))
	}
	var defined logical.ColSet
	logical.Walk(q.Root, func(n logical.Node) {
		own := logical.PropsOf(n).Out
		for _, in := range n.Inputs() {
			own = own.Minus(logical.PropsOf(in).Out)
		}
		if own.Overlaps(defined) {
			t.Errorf("%s defines a column again in\n%s", logical.Describe(n), logical.Format(q, nil))
		}
		defined = defined.Union(own)
	})
}

func describe(q *logical.Query) string {
	column := func(name string, t vec.Type, notNull bool) string {
		return name + " " + t.String() + map[bool]string{true: " NOT NULL"}[notNull]
	}
	text := "(" + strings.Join(mapped(q.Fields(), func(f vec.Field) string { return column(f.Name, f.Type, f.NotNull) }), ", ") + ")\n"
	for _, p := range q.Params {
		text += ":" + column(p.Name, p.Type, !p.Nullable) + "\n"
	}
	return text + logical.Format(q, nil)
}

// goldenCases reads files of cases, each of which is SQL, a line of dashes, its plan or error, and a blank line.
func goldenCases(t testing.TB) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[path] = string(text)
	}
	return files
}

func queriesOf(file string) []string {
	return mapped(strings.Split(strings.TrimSpace(file), "\n\n"), func(c string) string {
		sql, _, _ := strings.Cut(c, "\n----")
		return sql
	})
}

func TestGolden(t *testing.T) {
	catalog := newCatalog(t, schema)
	for path, want := range goldenCases(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			got := strings.Join(mapped(queriesOf(want), func(sql string) string {
				q, err := catalog.bind(sql)
				if (err != nil) != strings.Contains(path, "errors") {
					t.Errorf("%s: error is %v", sql, err)
				}
				if err != nil {
					return sql + "\n----\n" + err.Error() + "\n"
				}
				verify(t, q)
				return sql + "\n----\n" + describe(q)
			}), "\n")
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func FuzzBind(f *testing.F) {
	catalog := newCatalog(f, schema)
	for _, file := range goldenCases(f) {
		for _, sql := range queriesOf(file) {
			f.Add(sql)
		}
	}
	f.Fuzz(func(t *testing.T, sql string) {
		q, err := catalog.bind(sql)
		if q != nil {
			verify(t, q)
		}
		if placed, ok := errors.AsType[*diag.Error](err); err != nil && (!ok || placed.Span.Source == nil) {
			t.Errorf("error without a position: %v", err)
		}
	})
}

func TestConstant(t *testing.T) {
	for _, c := range []struct {
		text   string
		want   vec.Type
		result string
	}{
		{"1 + 2", vec.Type{}, "3 INTEGER"},
		{"2147483648", vec.Type{}, "2147483648 BIGINT"},
		{"9223372036854775808", vec.Type{}, "9223372036854775808 HUGEINT"},
		{"-00.10", vec.Type{}, "-0.10 DECIMAL(4,2)"},
		{"1e3", vec.Type{}, "1000.0 DOUBLE"},
		{"'7'", vec.BigInt.Type(), "7 BIGINT"},
		{":p", vec.Type{}, "this expression must be a constant"},
		{"(SELECT 1)", vec.Type{}, "a subquery is not supported here"},
	} {
		e, err := ast.ParseExpr(&diag.Source{Text: c.text})
		if err != nil {
			t.Fatal(err)
		}
		v, typ, err := Constant(context.Background(), e, c.want)
		got := fmt.Sprint(logical.Const(typ, v), " ", typ)
		if err != nil {
			got = errors.Unwrap(err).Error()
		}
		if got != c.result {
			t.Errorf("%s gives %s, want %s", c.text, got, c.result)
		}
	}
}

func TestParameterOptions(t *testing.T) {
	statements, err := parse("SELECT :free IS NULL AND :fixed > 1 AND :inferred > 1")
	if err != nil {
		t.Fatal(err)
	}
	date, double := vec.Date.Type(), vec.Double.Type()
	q, err := Query(t.Context(), statements[0].(*ast.Query), nil, Options{
		NullableParams: true,
		ParamTypes:     map[string]vec.Type{"free": date, "inferred": date},
		FixedTypes:     map[string]vec.Type{"fixed": double},
	})
	if err != nil {
		t.Fatal(err)
	}
	want := []*logical.Param{
		{Index: 0, Name: "free", Type: date, Nullable: true},
		{Index: 1, Name: "fixed", Type: double, Nullable: true},
		{Index: 2, Name: "inferred", Type: vec.Integer.Type(), Nullable: true},
	}
	if diff := cmp.Diff(want, q.Params); diff != "" {
		t.Errorf("parameters (-want +got):\n%s", diff)
	}
}

func numbered(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("#", fmt.Sprint(i+1), "@", fmt.Sprint(i)).Replace(format)
	}
	return strings.Join(parts, separator)
}

func nest(before, after string) string {
	const n = 60
	return strings.Repeat(before, n) + "a" + strings.Repeat(after, n)
}

// largeQueries would each have a plan of more than linear size, if they were lowered naively.
var largeQueries = map[string]string{
	"between": "SELECT " + nest("(", " BETWEEN 1 AND b)::INT") + " FROM t",
	"nullif":  "SELECT " + nest("nullif(", ", b)") + " FROM t",
	"case":    "SELECT " + nest("CASE ", " WHEN 1 THEN 2 WHEN 2 THEN b END") + " FROM t",
	"in":      "SELECT " + nest("(", " IN (b, b + 1))::INT") + " FROM t",
	"aliases": "SELECT a AS x0, " + numbered(100, "x@ + x@ AS x#", ", ") + " FROM t",
	"list":    "SELECT a IN (" + numbered(5000, "#", ", ") + ") FROM t",
	"union":   numbered(500, "SELECT a + # FROM t", " UNION ALL "),
	"wide":    "SELECT " + numbered(1000, "a + # AS c#", ", ") + " FROM t GROUP BY ALL ORDER BY ALL",
	"values":  "VALUES " + numbered(5000, "(#, 'x', #.5)", ", "),
}

func TestPlansStaySmall(t *testing.T) {
	catalog := newCatalog(t, schema)
	for name, sql := range largeQueries {
		q, err := catalog.bind(sql)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		verify(t, q)
		if size := len(logical.Format(q, nil)); size > 100*len(sql) {
			t.Errorf("%s: %d bytes of SQL give a plan of %d", name, len(sql), size)
		}
	}
}

func TestEndlessViewsAreRefused(t *testing.T) {
	catalog := newCatalog(t, "CREATE VIEW v0 AS SELECT 1;"+numbered(40, "CREATE VIEW v# AS SELECT * FROM v@ UNION ALL SELECT * FROM v@", ";"))
	if _, err := catalog.bind("SELECT * FROM v40"); err == nil || !strings.Contains(err.Error(), "more than 20000 SELECTs") {
		t.Errorf("error is %v", err)
	}
}

func BenchmarkLargeQueries(b *testing.B) {
	catalog := newCatalog(b, schema)
	for name, sql := range largeQueries {
		statements, err := parse(sql)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Query(context.Background(), statements[0].(*ast.Query), catalog, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
