package optimize

import (
	"slices"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

func TestEstimatesAreWithinAFactorOfTwo(t *testing.T) {
	db := testDatabase()
	for _, sql := range []string{
		"FROM sales WHERE amount < 10",
		"FROM sales WHERE amount BETWEEN 40 AND 44 AND shop = 3",
		"FROM items WHERE title LIKE '%7%'",
		"FROM sales WHERE ticket < 100 AND ticket * 2 < 200",
		"FROM sales JOIN days USING (day) WHERE year = 2021",
		"FROM sales JOIN days USING (day) WHERE month(date) = 5",
		"FROM sales JOIN items USING (item) JOIN shops USING (shop) WHERE brand = 'brand 3' AND region = 1",
		"FROM items WHERE item IN (SELECT item FROM sales WHERE ticket = 3)",
		"FROM items LEFT JOIN sales USING (item)",
		"SELECT item, title, brand FROM sales JOIN items USING (item) GROUP BY ALL",
		"SELECT shop, amount FROM sales GROUP BY ALL",
		"SELECT year FROM days UNION ALL SELECT shop FROM shops",
	} {
		q := db.optimize(t, sql, Options{})
		got, want := NewEstimator(q.Root).Rows(q.Root), float64(len(db.answer(t, q)))
		if got < want/2 || got > want*2 {
			t.Errorf("%s: estimated %.0f rows of %.0f", sql, got, want)
		}
	}
}

func TestTablesNeedNoStatistics(t *testing.T) {
	db := database{}
	for name, table := range testDatabase() {
		db[name] = &storedTable{logical.Table{Name: name, Fields: table.Fields}, table.rows}
	}
	const sql = "SELECT brand, sum(amount) FROM sales JOIN items USING (item) JOIN shops USING (shop) WHERE region = 1 GROUP BY brand"
	if got, want := db.agreedAnswer(t, sql), testDatabase().agreedAnswer(t, sql); !slices.Equal(got, want) {
		t.Errorf("got %s, want %s", summary(got), summary(want))
	}
}

// A join on a column of NULLs keeps no share of its rows, and so may the join above it.
func TestNothingThinnedIsNothing(t *testing.T) {
	for _, share := range []float64{0, 0.5} {
		if s := (spread{distinct: 5, sourceRows: 10}).thinned(10, 0).thinned(1, share); s.distinct != 0 || s.sourceRows != 0 {
			t.Errorf("a share of %v of nothing has %v values in %v rows", share, s.distinct, s.sourceRows)
		}
	}
}
