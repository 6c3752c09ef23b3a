package bench

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/bench/internal/rig"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
	"github.com/sqlc-gen/sqlc-gen/optimize"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

const rows = 1 << 22

// BenchmarkOperators times each operator on one thread, over cached columns unless it reads Parquet.
func BenchmarkOperators(b *testing.B) {
	product := rig.OpenProduct(program.Settings{Threads: 1}, optimize.Options{}, "")
	must(b, product.Run(b.Context(), fmt.Sprintf(`
		CREATE TABLE facts AS SELECT i * 2654435761 %% 4294967311 AS x, i * 40503 %% 65537 AS k FROM range(%d) r(i);
		CREATE TABLE keys AS SELECT i AS k, i %% 7 AS weight FROM range(65537) r(i);
		COPY (FROM facts) TO %[2]s;
		CREATE TABLE file USING parquet LOCATION %[2]s`, rows, rig.Quote(filepath.Join(b.TempDir(), "facts.parquet")))))
	for _, operator := range [][2]string{
		{"filter", "SELECT count(*) FROM facts WHERE (x + k) & 3 = 0"},
		{"sum", "SELECT sum(x) FROM facts"},
		{"grouped_sum", "SELECT k, sum(x) FROM facts GROUP BY k"},
		{"hash_join", "SELECT max(x + weight) FROM facts JOIN keys USING (k)"},
		{"sort", "SELECT x FROM facts ORDER BY x"},
		{"parquet", "SELECT sum(x) FROM file"},
	} {
		q, err := product.Prepare(b.Context(), operator[1])
		must(b, err)
		for _, mode := range []engine.Mode{engine.On, engine.Off} {
			b.Run(operator[0]+"/codegen="+mode.String(), func(b *testing.B) {
				must(b, q.Run(b.Context(), mode, nil))
				for b.Loop() {
					must(b, q.Run(b.Context(), mode, nil))
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/rows, "ns/row")
			})
		}
	}
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
