package frame

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
)

const awkward = `a"b'; -- $1 ?`

func shop(t *testing.T, mode sqlcgen.Codegen) (orders, users Frame) {
	t.Helper()
	s, err := sqlcgen.NewSession(sqlcgen.Config{Codegen: mode, CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	type order struct{ ID, User, Total int }
	type user struct {
		ID   int
		Name string `db:"a\"b'; -- $1 ?"`
	}
	for _, err := range []error{
		sqlcgen.Register(s, "orders", []order{{1, 1, 30}, {2, 2, 10}, {3, 1, 20}, {4, 9, 40}}),
		sqlcgen.Register(s, awkward, []user{{1, "Ada"}, {2, awkward}}),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return Table(s, "orders"), Table(s, awkward)
}

func answer(t *testing.T, f Frame) string {
	rows, err := sqlcgen.Collect[sqlcgen.Row](t.Context(), f.Query())
	if err != nil {
		return err.Error()
	}
	var text strings.Builder
	for _, row := range rows {
		fmt.Fprint(&text, row.Values)
	}
	return text.String()
}

func TestFrames(t *testing.T) {
	id, total := Col("id"), Col("total")
	for _, mode := range []sqlcgen.Codegen{sqlcgen.CodegenOff, sqlcgen.CodegenOn} {
		if mode == sqlcgen.CodegenOn && testing.Short() {
			continue
		}
		orders, users := shop(t, mode)
		byTotal, theirs := orders.OrderBy(total.Desc()), Col("user").Eq(Col("u", "id"))
		for name, c := range map[string]struct {
			frame Frame
			want  string
		}{
			"filter after limit": {byTotal.Limit(3).Where(total.Lt(40)).Limit(5).Select(id), "[1][3]"},
			"hidden sort key":    {byTotal.Select(id.As("total")).Where(total.In([]int{1, 2, 4})), "[4][1][2]"},
			"computed key":       {orders.GroupBy(total.Gt(15.5).As("big")).Agg(Count(), Call("round", Avg(total), 1)).OrderBy(Col("big")), "[false 1 10][true 3 30]"},
			"outer join": {
				orders.Where(id.Ne(2)).Join(Left, users.As("u"), theirs).OrderBy(Col("orders", "id")).Select(Col(awkward), SQL("total + 1")),
				"[Ada 31][Ada 21][<nil> 41]",
			},
			"text stays text": {users.Where(Col(awkward).Eq(awkward).And(Call("contains", Col(awkward), "'; --"))).Select(id), "[2]"},
		} {
			if got := answer(t, c.frame); got != c.want {
				t.Errorf("%s, codegen %s: got %s, want %s", name, mode, got, c.want)
			}
		}
	}
}

func TestMistakes(t *testing.T) {
	orders, _ := shop(t, sqlcgen.CodegenOff)
	other, _ := shop(t, sqlcgen.CodegenOff)
	for want, f := range map[string]Frame{
		`did you mean "total"?`: orders.Select(Col("totl")),
		`unknown column "id"`:   orders.Select(Col("total")).OrderBy(Col("id")),
		"syntax error":          orders.Where(SQL("total >")),
		"at least one column":   orders.Select(),
		"different sessions":    orders.Join(Semi, other.As("o"), Value(true)),
		"has no SQL type":       orders.Where(Col("id").Eq(make(chan int))),
		"the zero value":        Frame{}.Limit(1),
	} {
		if got := answer(t, f); !strings.Contains(got, want) {
			t.Errorf("got %s, want an error with %s", got, want)
		}
	}
}

func TestSchemaAndPlan(t *testing.T) {
	orders, _ := shop(t, sqlcgen.CodegenOff)
	totals := orders.Select(Count().As("n"), Max(Col("total")))
	want := []sqlcgen.Column{{Name: "n", Type: "BIGINT"}, {Name: "max(total)", Type: "BIGINT", Nullable: true}}
	if got, err := totals.Schema(t.Context()); err != nil || !slices.Equal(got, want) {
		t.Errorf("the schema is %v, %v", got, err)
	}
	fromSQL, _ := orders.session.Query("SELECT count(*) AS n, max(total) FROM orders").Explain(t.Context())
	if got, err := totals.Explain(t.Context()); err != nil || got != fromSQL {
		t.Errorf("the plan is\n%s%v\nand that of SQL\n%s", got, err, fromSQL)
	}
}
