package optimize

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/bind"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/store"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/volcano"
)

// database holds the tables of testdata/tables.sql.
type database map[string]*storedTable

type storedTable struct {
	logical.Table
	rows *store.Table
}

func (db database) Relation(name string) (bind.Relation, error) {
	if db[name] == nil {
		return bind.Relation{}, nil
	}
	return bind.Relation{Table: &db[name].Table}, nil
}

func (db database) Files(bind.Files) (*logical.Table, error) { return nil, os.ErrNotExist }
func (db database) Names() []string                          { return nil }
func (db database) Function(string) bind.Function            { return nil }

func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

var testDatabase = sync.OnceValue(func() database {
	db := database{}
	for _, statement := range must(ast.Parse(context.Background(), &diag.Source{Text: string(must(os.ReadFile("testdata/tables.sql")))})) {
		create := statement.(*ast.CreateTable)
		q := must(Optimize(context.Background(), must(bind.Query(context.Background(), create.As, db, bind.Options{})), Options{Check: true}))
		builder := store.NewBuilder(q.Fields(), nil)
		if err := db.run(q, builder); err != nil {
			panic(err)
		}
		rows := must(builder.Finish())
		db[create.Name.Name] = &storedTable{logical.Table{Name: create.Name.Name, Fields: rows.Fields(), Stats: rows.Stats, Exact: true}, rows}
	}
	return db
})

func (db database) run(q *logical.Query, out vec.Sink) error {
	plan := physical.New(q)
	tables := mapped(plan.Tables, func(t *logical.Table) vec.Table { return db[t.Name].rows })
	return volcano.Plan(plan).Run(context.Background(), exec.Env{Tables: tables, Threads: 1}, out)
}

func (db database) bind(t testing.TB, sql string) *logical.Query {
	t.Helper()
	statements, err := ast.Parse(context.Background(), &diag.Source{Name: "query", Text: sql})
	if err != nil {
		t.Fatal(err)
	}
	q, err := bind.Query(context.Background(), statements[0].(*ast.Query), db, bind.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func (db database) optimize(t testing.TB, sql string, options Options) *logical.Query {
	t.Helper()
	options.Check = true
	q, err := Optimize(t.Context(), db.bind(t, sql), options)
	if err != nil {
		t.Fatalf("%s\n%v", sql, err)
	}
	return q
}

// answer returns a query's rows in sorted order, or its error.
func (db database) answer(t testing.TB, q *logical.Query) (rows []string) {
	t.Helper()
	fields := q.Fields()
	err := db.run(q, exec.InOrder(func(b *vec.Batch) error {
		for i := range b.Len {
			values := make([]string, len(fields))
			for c, f := range fields {
				if values[c] = "NULL"; !b.Cols[c].IsNull(i) {
					values[c] = string(spell.Append(nil, f.Type, b.Cols[c].Get(i)))
				} else if f.NotNull {
					t.Errorf("%s is NULL, against the plan\n%s", f.Name, logical.Format(q, nil))
				}
			}
			rows = append(rows, strings.Join(values, " "))
		}
		return nil
	}))
	if err != nil {
		return []string{"error: " + err.Error()}
	}
	slices.Sort(rows)
	return rows
}

// agreedAnswer returns a query's answer, which must be the same however much it is optimized.
func (db database) agreedAnswer(t testing.TB, sql string) []string {
	t.Helper()
	want := db.answer(t, db.optimize(t, sql, Options{RequiredOnly: true}))
	for _, options := range []Options{{NoCostModel: true}, {}} {
		q := db.optimize(t, sql, options)
		if got := db.answer(t, q); !slices.Equal(got, want) {
			t.Fatalf("%s\ngives %s\nwhere the required rules alone give %s\n%s", sql, summary(got), summary(want), logical.Format(q, nil))
		}
	}
	return want
}

func summary(rows []string) string {
	const shown = 8
	if len(rows) > shown {
		return fmt.Sprintf("(%s), ... %d rows", strings.Join(rows[:shown/2], "), ("), len(rows))
	}
	return "(" + strings.Join(rows, "), (") + ")"
}
