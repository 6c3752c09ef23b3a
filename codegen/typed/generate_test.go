package typed_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

const (
	orderType = `package shop

type Cents int64

//sqlcgen:table orders
type Order struct {
	ID     int64
	Total  Cents
	Coupon *string
	Done   chan bool
}

type Summary struct {
	ID     int32
	Coupon string
}

//sqlcgen:func
func Half(n int32) int32 { return n / 2 }
`
	totalQuery = "-- name: Total :one\nSELECT sum(total + id), max(half(1)) FROM orders;\n"
)

func newShop(t *testing.T) *module {
	m := newModule(t, "1.26")
	m.write("shop.go", orderType)
	m.write("q.sql", totalQuery)
	return m
}

func TestMistakesAreReportedInPlace(t *testing.T) {
	m := newShop(t)
	query := func(annotation, sql string) string { return "-- name: " + annotation + "\n" + sql }
	for _, c := range []struct{ goText, sql, want string }{
		{"", query("Q", "SELECT totl FROM orders"), `q.sql:2:8: unknown column "totl"`},
		{"", "SELECT 1", "q.sql:1:1: give this query a name"},
		{"", query("Q :exec", "SELECT 1"), "q.sql:1:13: a query's name is followed by :many, :one or :iter, not :exec"},
		{"", query("Q", "DROP TABLE orders"), "q.sql:2:1: this statement is not supported in generated code"},
		{"", query("Half", "SELECT 1"), "q.sql:1:10: Half is declared already, at shop.go:19:6"},
		{"", query("Q", "SELECT 1;\n") + query("Q", "SELECT 2"), "q.sql:3:10: there is a query named Q already"},
		{"", "CREATE TABLE orders (id INT)", `q.sql:1:14: the table "orders" is declared already, at shop.go:5:1`},
		{"", query("Q", "SELECT id FROM orders WHERE done IS NULL"), "q.sql:2:29: the field Done at shop.go:10:2 cannot be used: chan bool has no SQL type"},
		{"", query("Q", "SELECT done + 1 FROM orders"), "q.sql:2:8: the field Done at shop.go:10:2 cannot be used"},
		{"", query("Q", "SELECT * FROM orders"), `list the columns, or tag it db:"-"`},
		{"", query("Q", "SELECT half(id) FROM orders"), "q.sql:2:8: argument 1 of half must be INTEGER, not BIGINT; add a cast"},
		{"", query("Q :many Summery", "SELECT 1"), `q.sql:1:18: the package has no type Summery; did you mean "Summary"?`},
		{"", query("Q :many Summary", "SELECT 1 AS id"), `there is no column "coupon" for the field Coupon`},
		{"", query("Q :many Summary", "SELECT 1 AS id, 2 AS more"), `there is no field for the column "more"`},
		{"", query("Q :many Summary", "SELECT 1 AS id, coupon FROM orders"), `the column "coupon" may be NULL`},
		{"", query("Q :many Summary", "SELECT id, '' AS coupon FROM orders"), "ID: int32 cannot hold a BIGINT"},
		{"//sqlcgen:table t\nvar x int", totalQuery, "shop.go:20:1: //sqlcgen:table belongs directly above a struct type"},
		{"//sqlcgen:table t big\ntype T struct{}", totalQuery, `but not by "big"`},
		{"//sqlcgen:tabel t\ntype T struct{}", totalQuery, "shop.go:20:1: the directives are"},
		{"//sqlcgen:table t\ntype T struct{ UserID, UserId int }", totalQuery, `shop.go:21:24: UserID and UserId are both the column "user_id"`},
		{"//sqlcgen:table t\ntype T struct{ A Missing }", query("Q", "SELECT a FROM t"), "shop.go:21:16 cannot be used: its type does not compile"},
		{"type N struct{ Next *N }\n//sqlcgen:func\nfunc F(N) int", totalQuery, "N contains itself"},
		{"//sqlcgen:func\nfunc F() {}", totalQuery, "F must return one value"},
		{"type T struct{", totalQuery, "shop.go:20:15: syntax error"},
		{"func len() {}", totalQuery, "shop.go:20:6: generated code needs Go's own len"},
	} {
		m.write("shop.go", orderType+c.goText)
		m.write("q.sql", c.sql)
		if _, err := m.plan("q.sql"); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\n%s\n got: %v\nwant: %s", c.goText, c.sql, err, c.want)
		}
	}
}

func TestEarlierOutputDoesNotMatter(t *testing.T) {
	m := newShop(t)
	m.generate("q.sql")
	first := m.read("q_sql.go")
	for _, damaged := range []string{first, first[:len(first)/2], strings.Replace(first, "package shop", "package other\ntype Order int", 1)} {
		m.write("q_sql.go", damaged)
		output, err := m.plan("q.sql")
		m.check(err)
		if stale := output.Stale(); string(output.Files["q_sql.go"]) != first || (len(stale) == 0) != (damaged == first) {
			t.Errorf("the output differs, or %v is wrongly stale", stale)
		}
	}
	m.write("q_sql.go", "package shop\n")
	if _, err := m.plan("q.sql"); err == nil || !strings.Contains(err.Error(), "is not overwritten") {
		t.Errorf("over the user's own file: %v", err)
	}
}

func TestQueriesMoveBetweenFiles(t *testing.T) {
	m := newShop(t)
	m.generate("q.sql")
	m.write("p.sql", totalQuery)
	if _, err := m.plan("p.sql"); err == nil || !strings.Contains(err.Error(), "Total is declared already, at q_sql.go") {
		t.Errorf("with the query in both files: %v", err)
	}
	m.write("q.sql", "")
	m.generate("p.sql")
	m.generate("q.sql")
	m.goCommand("build", ".")
}

func TestDriftStopsCompilation(t *testing.T) {
	m := newShop(t)
	flat := strings.Replace(orderType, "Done   chan bool", "", 1)
	m.write("shop.go", flat)
	m.write("go.mod", "module example.com/shop\n\ngo 1.21\n") // an older language than the output's
	m.generate("q.sql")
	m.goCommand("vet", ".")
	for old, changed := range map[string]string{
		"ID     int64": "ID float64", "Cents int64": "Cents float64", "Coupon *string": "Coupon *string; More int", ") int32 { return n / 2": ") float32 { return 1",
	} {
		m.write("shop.go", strings.Replace(flat, old, changed, 1))
		if out, err := m.tryGo("build", "."); err == nil || !strings.Contains(out, "q_sql.go") {
			t.Errorf("with %s: %v %s", changed, err, out)
		}
	}
	m.write("shop.go", flat)
	m.write("internal/sqlcgen/runtime/copy.go", "package runtime\n")
	if out, err := m.tryGo("build", "."); err == nil || !strings.Contains(out, "undefined: runtime.Copy") {
		t.Errorf("with another runtime: %v %s", err, out)
	}
}

func TestTheCopyHoldsWhatTheModuleNeeds(t *testing.T) {
	m := newShop(t)
	hasReader := func() bool { _, err := os.Stat("internal/sqlcgen/runtime/parquet"); return err == nil }
	m.write("sub/sub.go", "package sub\n")
	m.write("sub/f.sql", "CREATE TABLE t (a INT) USING parquet")
	t.Chdir("sub")
	notes := m.generate("f.sql").Notes
	if len(notes) != 1 || !strings.Contains(notes[0], "go get ") || !strings.Contains(notes[0], "github.com/parquet-go/parquet-go") {
		t.Errorf("notes: %q", notes)
	}
	t.Chdir("..")
	if m.generate("q.sql"); !hasReader() {
		t.Error("what another package needs was removed")
	}
	m.check(os.RemoveAll("sub"))
	if m.generate("q.sql"); hasReader() || strings.Contains(m.read("go.mod"), "require") {
		t.Error("what no package needs was kept, or go.mod was edited")
	}
}

func TestPlansAvoidJoiningRepeatedValues(t *testing.T) {
	m := newShop(t)
	m.write("q.sql", `
		CREATE TABLE sales (id BIGINT, buyer BIGINT, seller BIGINT);
		CREATE TABLE buyers (id BIGINT, town BIGINT);
		CREATE TABLE sellers (id BIGINT, town BIGINT);
		-- name: Local :one
		SELECT count(*) FROM buyers b JOIN sellers s USING (town) JOIN sales ON buyer = b.id AND seller = s.id;
		-- name: Chosen :many
		SELECT town FROM buyers WHERE id = ANY (:ids)`)
	m.generate("q.sql")
	code := m.read("q_sql.go")
	if byTownAlone := regexp.MustCompile(`on town#\d+ = town#\d+,`); byTownAlone.MatchString(code) || !strings.Contains(code, "ids []int64") {
		t.Errorf("got:\n%s", code)
	}
}
