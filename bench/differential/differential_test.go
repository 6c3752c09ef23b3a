package differential

import (
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/bench/differential/random"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

func TestRandomQueriesAgree(t *testing.T) {
	for name, config := range map[string]Config{
		"compiled": {Seed: 1, Queries: 100, Compiled: true, Large: 8, Settings: program.Settings{Threads: 1}},
		"threads":  {Seed: 2, Queries: 400, Large: 8, Settings: program.Settings{Threads: 3}},
		"spilling": {Seed: 3, Queries: 150, Large: 8, Settings: program.Settings{Threads: 2, MemoryLimit: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config.Dir = t.TempDir()
			config.Report = func(f Finding) {
				if f.Verdict.IsFault() {
					t.Errorf("seed %d, %s", config.Seed, f)
				}
			}
			tally, err := Run(t.Context(), config)
			if err != nil {
				t.Fatal(err)
			}
			if tally[Agreed] < config.Queries*9/10 {
				t.Errorf("too few queries gave rows to compare: %v", tally)
			}
		})
	}
}

// DuckDB is given one row more than sqlc-gen, which the tester must notice and show briefly.
func TestFindsAndShrinksADifference(t *testing.T) {
	generator := random.New(4)
	tester, err := newTester(t.Context(), Config{Dir: t.TempDir()}, generator.Tables)
	if err != nil {
		t.Fatal(err)
	}
	defer tester.close()
	if err := tester.duck.Run(t.Context(), "INSERT INTO t4 SELECT * REPLACE (1000 AS id) FROM t4 LIMIT 1"); err != nil {
		t.Fatal(err)
	}
	for range 200 {
		q := &trial{Query: generator.Query()}
		if before := q.String(); len(before) > 400 && strings.Contains(before, " t4 ") {
			if f := tester.examine(t.Context(), q); f.Verdict == WrongRows {
				if len(f.SQL) >= len(before) || !strings.Contains(f.SQL, " t4 ") {
					t.Errorf("%s\nwas shrunk to\n%s", before, f.SQL)
				}
				return
			}
		}
	}
	t.Error("no query showed the extra row")
}
