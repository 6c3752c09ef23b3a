//go:build unix

package main

import (
	"fmt"
	"path/filepath"

	"github.com/sqlc-gen/sqlc-gen/bench/internal/report"
	"github.com/sqlc-gen/sqlc-gen/bench/internal/tool"
)

const (
	salesColumns = `i AS id, DATE '2024-01-01' + CAST(hash(i) % 700 AS INTEGER) AS day, 'region ' || hash(i + 1) % 20 AS region,
		'customer ' || hash(i + 2) % 100000 AS customer, hash(i + 3) % 9 AS quantity, hash(i + 4) % 100000 / 100 AS price`
	salesRowBytes = 53
	salesReport   = "SELECT region, count(*) AS n, sum(quantity) AS sold, max(price) AS top FROM '%s' WHERE day >= DATE '2024-06-01' GROUP BY region"
)

func (b bench) files() error {
	report.Header("Job", "Built, ms", "MB", "`run`, ms", "MB", "DuckDB, ms", "MB")
	for _, job := range []struct {
		name, query, output string
		bytes               int64
	}{
		{"Report on 1 kB of CSV", salesReport, "out.csv", 1000},
		{fmt.Sprintf("Report on %d MB of CSV", *size), salesReport, "out.csv", *size * 1e6},
		{fmt.Sprintf("%d MB of CSV to Parquet", *size), "SELECT * FROM '%s'", "out.parquet", *size * 1e6},
	} {
		input, err := b.input("sales.csv", salesColumns, job.bytes/salesRowBytes)
		if err != nil {
			return err
		}
		output := filepath.Join(b.dir, job.output)
		sql := fmt.Sprintf("COPY (%s) TO '%s'", fmt.Sprintf(job.query, input), output)
		script, executable, err := b.build(sql)
		if err != nil {
			return err
		}
		if err := b.row(job.name, output, []string{executable}, []string{b.sqlcGen, "run", script}, []string{b.duck, sql}); err != nil {
			return err
		}
	}
	return nil
}

const (
	// Each job reads all five columns of eight bytes.
	factsColumns  = "i AS id, CAST(hash(i) >> 1 AS BIGINT) AS k, CAST(hash(-i) >> 44 AS BIGINT) AS g, CAST(hash(i + 1) >> 8 AS BIGINT) AS x, CAST(hash(i + 2) >> 8 AS BIGINT) AS y"
	factsRowBytes = 40
)

func (b bench) spill() error {
	input, err := b.input("facts.parquet", factsColumns, *size*1e6/factsRowBytes)
	if err != nil {
		return err
	}
	limit, output := fmt.Sprint(*size/10, "MB"), filepath.Join(b.dir, "out.parquet")
	report.Header(fmt.Sprintf("Job on %d MB", *size), "No limit, ms", "MB", "Limit of "+limit+", ms", "MB", "DuckDB with no limit, ms", "MB")
	for _, job := range [][2]string{
		{"Sort", "SELECT * FROM facts ORDER BY k"},
		{"Group", "SELECT max(xor(xor(k, a), xor(b, c))) AS m, max(d) AS n FROM (SELECT k, min(x) a, max(y) b, min(id) c, max(g) d FROM facts GROUP BY k)"},
		{"Join", "SELECT max(xor(a.x, b.y)) AS m, max(xor(a.y, b.x)) AS n, max(a.id + b.g) AS p, max(a.g + b.id) AS q FROM facts a JOIN facts b ON a.k = b.k"},
		{"Window", "SELECT max(xor(xor(y, before), id)) AS m FROM (SELECT id, y, lag(x) OVER (PARTITION BY g ORDER BY k) AS before FROM facts)"},
	} {
		sql := fmt.Sprintf("CREATE VIEW facts AS FROM '%s'; COPY (%s) TO '%s'", input, job[1], output)
		_, executable, err := b.build(sql)
		if err != nil {
			return err
		}
		if err := b.row(job[0], output, []string{executable}, []string{executable, "--memory-limit", limit}, []string{b.duck, sql}); err != nil {
			return err
		}
	}
	return nil
}

// row measures commands that must all write the same rows to output.
func (b bench) row(name, output string, commands ...[]string) error {
	cells, first := []string{name}, ""
	for _, argv := range commands {
		u, err := measure(argv)
		if err != nil {
			return err
		}
		digest, err := tool.Output(b.duck, fmt.Sprintf("COPY (SELECT count(*), sum(hash(t)) FROM '%s' t) TO '/dev/stdout'", output))
		if err != nil {
			return err
		}
		if first == "" {
			first = digest
		} else if digest != first {
			return fmt.Errorf("%s: %q wrote other rows than %q", name, argv, commands[0])
		}
		cells = append(cells, report.Millis(u.elapsed), report.Megabytes(u.peak))
	}
	report.Row(cells...)
	return nil
}
