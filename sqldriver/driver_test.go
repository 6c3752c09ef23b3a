package sqldriver

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, name string) *sql.DB {
	t.Helper()
	t.Setenv("SQLC_GEN_CACHE", t.TempDir())
	db, err := sql.Open("sqlcgen", name)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

func TestParameters(t *testing.T) {
	for _, mode := range []string{"off", "on"} {
		if mode == "on" && testing.Short() {
			continue
		}
		db := open(t, "threads=2&memory_limit=1GB&codegen=off")
		db.SetMaxIdleConns(0) // each statement has a new connection
		_, err := db.Exec("CREATE TABLE t (id INTEGER, note VARCHAR); INSERT INTO t VALUES (1, 'a')")
		must(t, err)
		_, err = db.Exec("INSERT INTO t VALUES (?, ?), (?, ?)", 2, sql.NullString{}, 3, "c")
		must(t, err)
		_, err = db.Exec("SET codegen = " + mode)
		must(t, err)
		prepared, err := db.Prepare("SELECT count(note) + $1 FROM t WHERE id IN (:ids)")
		must(t, err)
		var n int
		if err := prepared.QueryRow(sql.Named("ids", []int{2, 3}), 10).Scan(&n); err != nil || n != 11 {
			t.Errorf("codegen %s: got %d, %v", mode, n, err)
		}
	}
}

func TestColumnTypes(t *testing.T) {
	rows, err := open(t, "codegen=off").Query(`SELECT 1 AS a, 1.50 AS b, DATE '2026-03-01' AS c, [1.5] AS d, NULL::VARCHAR AS e,
		'00000000-0000-0000-0000-0000000000ff'::UUID AS f, INTERVAL 2 DAY AS g, 1::UBIGINT AS h`)
	must(t, err)
	types, err := rows.ColumnTypes()
	must(t, err)
	var into []any
	for _, c := range types {
		into = append(into, reflect.New(c.ScanType()).Interface())
	}
	rows.Next()
	must(t, errors.Join(rows.Scan(into...), rows.Close()))
	for i, want := range []string{
		"a INTEGER 1", "b DECIMAL 1.50", "c DATE 2026-03-01 00:00:00 +0000 UTC", "d LIST [1.5]", "e VARCHAR <nil>",
		"f UUID 00000000-0000-0000-0000-0000000000ff", "g INTERVAL 2 days", "h UBIGINT 1",
	} {
		if got := fmt.Sprint(types[i].Name(), " ", types[i].DatabaseTypeName(), " ", reflect.ValueOf(into[i]).Elem()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if precision, scale, ok := types[1].DecimalSize(); precision != 3 || scale != 2 || !ok {
		t.Errorf("1.50 has the size %d, %d, %t", precision, scale, ok)
	}
}

func TestFailures(t *testing.T) {
	db := open(t, "codegen=off")
	var n int
	if placed, ok := errors.AsType[*sqlcgen.Error](db.QueryRow("SELECT nothing").Scan(&n)); !ok || placed.Column != 8 {
		t.Errorf("a mistake gave %v", placed)
	}
	if err := db.QueryRow("FROM range(0)").Scan(&n); !errors.Is(err, sql.ErrNoRows) {
		t.Errorf("no rows gave %v", err)
	}
	if _, err := sql.Open("sqlcgen", "thread=2"); err == nil || !strings.Contains(err.Error(), "the settings are") {
		t.Errorf("a misspelt setting gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	rows, err := db.QueryContext(ctx, "FROM range(1000000000000)")
	must(t, err)
	for rows.Next() {
		cancel()
	}
	if !errors.Is(rows.Err(), context.Canceled) {
		t.Errorf("cancelling gave %v", rows.Err())
	}
}
