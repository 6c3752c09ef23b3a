package cluster_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/cluster"
	"github.com/sqlc-gen/sqlc-gen/internal/cluster/clustertest"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
	"github.com/sqlc-gen/sqlc-gen/internal/formats"
	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

type session struct {
	*testing.T
	planner   *planner.Planner
	scheduler *clustertest.Scheduler
	warnings  []string
}

const makeFiles = `
	COPY (SELECT range AS id, nullif(range * 7 % 3001, 5) AS k, if(range % 3 = 0, range, 42) AS skewed, 'g' || range % 5 AS g FROM range(9000)) TO 'a.csv';
	COPY (SELECT nullif(range * 2, 10) AS k, range % 11 AS v, 'text ' || range % 997 AS s FROM range(7000)) TO 'b.csv';
	COPY (SELECT 'g' || range AS g, range AS w FROM range(7)) TO 'small.csv';`

const declare = `
	CREATE TABLE a USING csv LOCATION 'a.csv'; CREATE TABLE b USING csv LOCATION 'b.csv'; CREATE TABLE small USING csv LOCATION 'small.csv';
	CREATE TABLE memory AS SELECT 'g' || range AS g, [range] AS l FROM range(3); SET split_size = '32KB';`

// openPair returns sessions over the same files, on one machine and on a cluster.
func openPair(t *testing.T) (local, remote *session) {
	t.Chdir(t.TempDir())
	local, remote = &session{T: t}, &session{T: t, scheduler: &clustertest.Scheduler{}}
	for _, s := range []*session{local, remote} {
		config := planner.Config{Runner: program.NewRunner(program.Settings{}, files.Config{Formats: formats.All()}), Engine: engine.New(nil)}
		if config.Engine.SetMode(engine.Off); s == remote {
			config.Cluster = &cluster.Cluster{Scheduler: s.scheduler, Warn: func(w string) { s.warnings = append(s.warnings, w) }}
		}
		s.planner = planner.New(config)
	}
	local.rows(makeFiles + declare)
	remote.rows(declare)
	return local, remote
}

func (s *session) try(sql string) (rows []string, err error) {
	statements, err := ast.Parse(context.Background(), &diag.Source{Name: "<sql>", Text: sql})
	results := func(_ context.Context, fields []vec.Field) (files.Output, error) {
		return program.Output(exec.InOrder(func(b *vec.Batch) error {
			for r := range b.Len {
				var row []byte
				for i, f := range fields {
					if v := b.Cols[i].Get(r); !v.Null {
						row = spell.Append(row, f.Type, v)
					}
					row = append(row, '|')
				}
				rows = append(rows, string(row))
			}
			return nil
		}), func() error { return nil }), nil
	}
	for i := 0; i < len(statements) && err == nil; i++ {
		err = s.planner.Run(s.Context(), &planner.Prepared{Syntax: statements[i]}, program.Call{Results: results})
	}
	return rows, err
}

func (s *session) rows(sql string) []string {
	s.Helper()
	rows, err := s.try(sql)
	if err != nil {
		s.Fatal(err)
	}
	return rows
}

func (s *session) sorted(sql string) []string { return slices.Sorted(slices.Values(s.rows(sql))) }

// exchanges lists where each stage's rows go, without the columns and numbers.
func (s *session) exchanges(query string) string {
	var kinds []string
	for line := range strings.Lines(s.rows("EXPLAIN " + query)[0]) {
		if strings.HasPrefix(line, "== exchange") {
			kind := strings.TrimSuffix(strings.Fields(line)[3], ",")
			if strings.Contains(line, "salted") {
				kind = "salt"
			}
			kinds = append(kinds, kind)
		}
	}
	return strings.Join(kinds, " ")
}

func TestQueries(t *testing.T) {
	const ordered, unordered = true, false
	tests := []struct {
		exchanges string
		ordered   bool
		query     string
	}{
		{"", ordered, "SELECT id, g FROM a WHERE k % 2 = 0"},
		{"", ordered, "SELECT sum(w) FROM small"},
		{"gather", ordered, "SELECT count(*), sum(k), avg(k), min(g) FROM a"},
		{"gather", ordered, "SELECT count(*), sum(k), min(g) FROM a WHERE id * 2 = 1"},
		{"gather", unordered, "SELECT g, count(k) FILTER (id > 9) FROM a GROUP BY g"},
		{"hash", unordered, "SELECT k, sum(id) FROM a GROUP BY k"},
		{"hash", unordered, "SELECT k, median(id), list(id) FROM a GROUP BY k"},
		{"hash gather", ordered, "SELECT count(DISTINCT k) FROM a"},
		{"hash", unordered, "SELECT id, sum(id) OVER (PARTITION BY k ORDER BY id) FROM a"},
		{"gather", unordered, "SELECT id, rank() OVER (ORDER BY k) FROM a"},
		{"gather", ordered, "SELECT id + 1 FROM a ORDER BY k DESC, id LIMIT 5 OFFSET 3"},
		{"gather", ordered, "SELECT id FROM a LIMIT 4000 OFFSET 3000"},
		{"gather", ordered, "SELECT * FROM a ORDER BY g, id DESC"},
		{"", unordered, "SELECT id, w FROM a LEFT JOIN small USING (g)"},
		{"", unordered, "SELECT id, unnest(l) FROM a JOIN memory USING (g)"},
		{"gather broadcast", unordered, "SELECT id FROM a WHERE k > (SELECT avg(v) * 500 FROM b)"},
		{"hash hash", unordered, "SELECT id, s FROM a JOIN b USING (k)"},
		{"hash hash", unordered, "SELECT id, s FROM a JOIN b ON a.k + 1 = b.k"},
		{"hash hash", unordered, "SELECT id, s FROM a JOIN b ON a.k IS NOT DISTINCT FROM b.k"},
		{"hash hash", unordered, "SELECT b.k, count(s) FROM a JOIN b USING (k) GROUP BY 1"},
		{"hash hash hash", unordered, "SELECT b.k, count(*) FROM a LEFT JOIN b USING (k) GROUP BY 1"},
		{"hash hash hash", unordered, "SELECT a.k, count(s) FROM a FULL JOIN b USING (k) GROUP BY 1"},
		{"hash hash", unordered, "SELECT id FROM a WHERE NOT EXISTS (FROM b WHERE b.k = a.k)"},
		{"hash hash", unordered, "SELECT id, (SELECT s FROM b WHERE b.k = a.k) FROM a"},
		{"broadcast", unordered, "SELECT id, k IN (SELECT k FROM b) FROM a"},
		{"gather", unordered, "SELECT w, count(id) FROM small LEFT JOIN a ON id < w GROUP BY w"},
		{"gather", unordered, "SELECT id, w FROM a FULL JOIN small ON id < w"},
		{"salt hash", unordered, "SELECT id, s FROM a LEFT JOIN b ON skewed = b.k"},
		{"hash hash", unordered, "SELECT id, s FROM a FULL JOIN b ON skewed = b.k"},
		{"hash", unordered, "SELECT k FROM a UNION ALL SELECT k FROM b UNION ALL SELECT w FROM small"},
		{"hash hash", unordered, "WITH t AS MATERIALIZED (SELECT k, sum(id) AS n FROM a GROUP BY k) SELECT x.k, y.n FROM t x JOIN t y USING (k)"},
		{"", unordered, "WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT k FROM r JOIN a ON id = n WHERE n < 100) FROM r"},
		{"", unordered, "SELECT count(*) FROM a WHERE random() < 2"},
	}
	local, remote := openPair(t)
	for _, test := range tests {
		if got := remote.exchanges(test.query); got != test.exchanges {
			t.Errorf("%s\nhas the exchanges %q, want %q", test.query, got, test.exchanges)
		}
	}
	for _, partitions := range []string{"auto", "1", "3"} {
		remote.rows("SET shuffle_partitions = " + partitions)
		remote.scheduler.Remote = partitions == "3"
		for _, test := range tests {
			answer := (*session).sorted
			if test.ordered {
				answer = (*session).rows
			}
			if got, want := answer(remote, test.query), answer(local, test.query); !slices.Equal(got, want) {
				t.Errorf("%s\ngives other rows with %s partitions: %d, want %d", test.query, partitions, len(got), len(want))
			}
		}
	}
}

func TestParametersAndLongRows(t *testing.T) {
	local, remote := openPair(t)
	const script = `PREPARE q AS SELECT repeat($1, 1000) || id FROM a WHERE id < 2000 ORDER BY id DESC LIMIT $2; EXECUTE q('''; $(x)', 1500)`
	if !slices.Equal(remote.rows(script), local.rows(script)) {
		t.Error("the rows differ")
	}
}

func TestSaltingEvensTheTasks(t *testing.T) {
	_, remote := openPair(t)
	remote.rows("SET shuffle_partitions = 4; SELECT id, s FROM a LEFT JOIN b ON skewed = b.k")
	if received := remote.scheduler.Received[2]; len(received) != 4 || slices.Max(received) > slices.Min(received)*5/4 {
		t.Errorf("the tasks of the join received %v bytes", received)
	}
}

func TestOneTaskIsAnnounced(t *testing.T) {
	_, remote := openPair(t)
	for query, want := range map[string][]string{
		"SELECT * FROM a ORDER BY k":                 {"ORDER BY runs as one task"},
		"SELECT * FROM a ORDER BY k LIMIT 1":         nil,
		"SELECT id FROM a WHERE random() < 0.5":      {"a query with random values runs as one task"},
		"SELECT *, sum(k) OVER (ORDER BY id) FROM a": {"a window without PARTITION BY runs as one task"},
	} {
		remote.warnings = nil
		if remote.rows(query); !slices.Equal(remote.warnings, want) {
			t.Errorf("%s\nwarns %q, want %q", query, remote.warnings, want)
		}
	}
}

func TestCopy(t *testing.T) {
	local, remote := openPair(t)
	const rows = "SELECT id, k, CASE g WHEN 'g0' THEN NULL WHEN 'g1' THEN '__HIVE_DEFAULT_PARTITION__' ELSE g END AS g FROM a"
	for _, to := range []string{"'%s.csv.gz'", "'%s.parquet'", "'%s' (PARTITION_BY (g))", "'%s' (PARTITION_BY (g), OVERWRITE)"} {
		local.rows("COPY (" + rows + ") TO " + fmt.Sprintf(to, "want"))
		remote.rows("SET shuffle_partitions = 16; COPY (" + rows + ") TO " + fmt.Sprintf(to, "got"))
		if from := "FROM " + strings.Fields(to)[0]; !slices.Equal(local.sorted(fmt.Sprintf(from, "got")), local.sorted(fmt.Sprintf(from, "want"))) {
			t.Errorf("COPY TO %s wrote other rows", to)
		}
	}

	before := tree(t)
	for statement, want := range map[string]string{
		"COPY (" + rows + ") TO 'got' (PARTITION_BY (g))":                                "holds files already",
		"COPY (SELECT id * 1100000000000000 FROM a) TO 'got.parquet'":                    "overflow",
		"COPY (SELECT id * 1100000000000000, g FROM a) TO 'new/deep' (PARTITION_BY (g))": "overflow",
	} {
		if _, err := remote.try(statement); err == nil || !strings.Contains(strings.ToLower(err.Error()), want) {
			t.Errorf("%s\ngives the error %v, want %q", statement, err, want)
		}
	}
	if after := tree(t); !slices.Equal(before, after) || strings.Contains(strings.Join(after, " "), ".tmp") {
		t.Errorf("the files were\n%q\nand are\n%q", before, after)
	}
}

// tree lists all that is in the working folder.
func tree(t *testing.T) (entries []string) {
	err := filepath.Walk(".", func(path string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			path += fmt.Sprint(" ", info.Size())
		}
		entries = append(entries, path)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return entries
}
