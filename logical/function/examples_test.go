package function_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// example is a SQL expression of type VARCHAR, and its value.
type example struct{ sql, want string }

func asText(sql string) string { return "coalesce(CAST(" + sql + " AS VARCHAR), 'NULL')" }

// inBothEngines runs a test with codegen off and on, in a session that has run setup.
func inBothEngines(t *testing.T, setup string, test func(*testing.T, *sqlcgen.Session)) {
	for _, mode := range []sqlcgen.Codegen{sqlcgen.CodegenOff, sqlcgen.CodegenOn} {
		t.Run("codegen="+mode.String(), func(t *testing.T) {
			session, err := sqlcgen.NewSession(sqlcgen.Config{Codegen: mode, Threads: 1})
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()
			if err := session.Exec(t.Context(), setup, sqlcgen.Call{}); err != nil {
				t.Fatal(err)
			}
			test(t, session)
		})
	}
}

// lastRow selects texts from t.
func lastRow(t *testing.T, session *sqlcgen.Session, columns ...string) (row []string, err error) {
	sink := exec.InOrder(func(b *vec.Batch) error {
		row = nil
		for _, column := range b.Cols {
			row = append(row, strings.Clone(column.Texts()[b.Len-1]))
		}
		return nil
	})
	results := func(context.Context, []vec.Field) (files.Output, error) {
		return program.Output(sink, func() error { return nil }), nil
	}
	err = session.Exec(t.Context(), "SELECT "+strings.Join(columns, ",\n")+" FROM t", sqlcgen.Call{Results: results})
	return row, err
}

// check runs the examples in one query, so that there is one compilation.
func check(t *testing.T, session *sqlcgen.Session, examples []example) {
	columns := []string{"count(*)::VARCHAR"}
	for _, e := range examples {
		columns = append(columns, e.sql)
	}
	row, err := lastRow(t, session, columns...)
	if err != nil {
		t.Fatal(err)
	}
	for i, e := range examples {
		if got := strings.ReplaceAll(row[i+1], "-nan", "nan"); got != e.want {
			t.Errorf("%s\n got %s\nwant %s", e.sql, got, e.want)
		}
	}
}

func TestDocumentedExamples(t *testing.T) {
	var examples []example
	for _, e := range function.Entries() {
		examples = append(examples, example{asText(e.Example), e.Result})
	}
	inBothEngines(t, "CREATE TABLE t AS SELECT * FROM "+function.ExampleTable, func(t *testing.T, session *sqlcgen.Session) {
		check(t, session, examples)
	})
}

func TestExpressions(t *testing.T) {
	file, err := os.ReadFile("testdata/expressions.txt")
	if err != nil {
		t.Fatal(err)
	}
	var examples, failures []example
	for line := range strings.Lines(string(file)) {
		sql, want, isCase := strings.Cut(strings.TrimSuffix(line, "\n"), " => ")
		if message, fails := strings.CutPrefix(want, "error: "); fails {
			failures = append(failures, example{asText(sql), message})
		} else if isCase {
			examples = append(examples, example{fmt.Sprintf("typeof(%s) || ' ' || %s", sql, asText(sql)), want})
		}
	}
	const table = "CREATE TABLE t AS SELECT * FROM (VALUES (1, 2.0, 'a'), (2, 4.0, 'b'), (6, 9.0, 'b'), (7, 9.5, NULL)) AS v(x, y, s)"
	inBothEngines(t, table, func(t *testing.T, session *sqlcgen.Session) {
		for some := range slices.Chunk(examples, 80) {
			check(t, session, some)
		}
		for _, e := range failures {
			if row, err := lastRow(t, session, e.sql); err == nil || !strings.Contains(err.Error(), e.want) {
				t.Errorf("%s: got %v, %v; want the error %q", e.sql, row, err, e.want)
			}
		}
	})
}
