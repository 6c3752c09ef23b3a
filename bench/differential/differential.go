// Package differential runs random queries on sqlc-gen, compiled, interpreted and
// unoptimized, and on DuckDB, and reports where the answers differ.
package differential

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/bench/differential/random"
	"github.com/sqlc-gen/sqlc-gen/bench/internal/rig"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
	"github.com/sqlc-gen/sqlc-gen/optimize"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

// Config describes a run.
type Config struct {
	Seed    uint64
	Queries int
	// Only, if not 0, is the number of the one query to run.
	Only int
	// Large is the percentage of queries that may read the largest tables.
	Large    int
	Compiled bool
	Settings program.Settings
	// Dir takes the tables' files, and the scripts that declare them.
	Dir string
	// Report is told of each query that did not simply agree.
	Report func(Finding)
}

// Finding is the verdict on one query, which is shrunken if it shows a fault.
type Finding struct {
	Number  int
	Verdict Verdict
	// Way says how sqlc-gen ran the query.
	Way, SQL, Detail string
}

func (f Finding) String() string {
	return fmt.Sprintf("query %d, %s: %s\n%s;\n%s", f.Number, f.Way, f.Verdict, f.SQL, f.Detail)
}

// Tally counts queries by their verdicts.
type Tally map[Verdict]int

// queriesPerBuild spreads the cost of linking, yet keeps a package small enough to compile quickly.
const queriesPerBuild = 100

// Run tests the queries of one seed.
func Run(ctx context.Context, config Config) (Tally, error) {
	generator := random.New(config.Seed)
	generator.Large = config.Large
	t, err := newTester(ctx, config, generator.Tables)
	if err != nil {
		return nil, err
	}
	defer t.close()
	var trials []*trial
	for number := 1; number <= max(config.Queries, config.Only); number++ {
		if q := generator.Query(); config.Only == 0 || config.Only == number {
			trials = append(trials, &trial{Query: q, number: number})
		}
	}
	tally := Tally{}
	for batch := range slices.Chunk(trials, queriesPerBuild) {
		if config.Compiled {
			t.compileTogether(ctx, batch)
		}
		for _, trial := range batch {
			finding := t.examine(ctx, trial)
			if tally[finding.Verdict]++; finding.Verdict != Agreed {
				config.Report(finding)
			}
		}
	}
	return tally, ctx.Err()
}

type trial struct {
	*random.Query
	number int
}

// way is one way in which sqlc-gen runs queries.
type way struct {
	name    string
	product *rig.Product
	mode    engine.Mode
}

func (w way) answer(ctx context.Context, query string) (rig.Answer, error) {
	return w.product.Answer(ctx, w.mode, query)
}

type tester struct {
	duck rig.Duck
	ways []way
	// tables is the script that fills DuckDB, which an internal error of its own can leave unusable.
	tables string
}

func newTester(ctx context.Context, config Config, tables []*random.Table) (*tester, error) {
	cache := filepath.Join(config.Dir, "cache")
	optimized := rig.OpenProduct(config.Settings, optimize.Options{Check: true}, cache)
	unoptimized := rig.OpenProduct(config.Settings, optimize.Options{Check: true, RequiredOnly: true, NoCostModel: true}, cache)
	t := &tester{ways: []way{{"interpreted", optimized, engine.Off}, {"unoptimized", unoptimized, engine.Off}}}
	if config.Compiled {
		t.ways = append(t.ways, way{"compiled", optimized, engine.On})
	}
	var ours, exports string
	for _, table := range tables {
		own, export := scripts(table, config.Dir)
		t.tables, ours, exports = t.tables+table.SQL, ours+own, exports+export
	}
	if err := t.openDuck(ctx); err != nil {
		return nil, err
	}
	return t, errors.Join(
		os.WriteFile(filepath.Join(config.Dir, "duckdb.sql"), []byte(t.tables), 0o644),
		os.WriteFile(filepath.Join(config.Dir, "tables.sql"), []byte(ours), 0o644),
		t.duck.Run(ctx, exports+"SELECT 1"), optimized.Run(ctx, ours), unoptimized.Run(ctx, ours))
}

// scripts returns the statements that give sqlc-gen a table, and those that DuckDB must run first.
func scripts(t *random.Table, dir string) (ours, export string) {
	if t.Storage == random.Memory {
		return t.SQL, ""
	}
	names := strings.NewReplacer("$table", t.Name, "$path", rig.Quote(filepath.Join(dir, t.Name+".parquet")))
	ours = names.Replace("CREATE TABLE $table USING parquet LOCATION $path;\n")
	switch t.Storage {
	case random.OwnParquet:
		return t.SQL + names.Replace("COPY (FROM $table) TO $path;\nDROP TABLE $table;\n") + ours, ""
	case random.CachedParquet:
		ours += names.Replace("CACHE TABLE $table;\n")
	}
	return ours, names.Replace("COPY $table TO $path (ROW_GROUP_SIZE 10000);\n")
}

func (t *tester) openDuck(ctx context.Context) (err error) {
	if t.duck, err = rig.OpenDuck(1); err != nil {
		return err
	}
	return t.duck.Run(ctx, "SET memory_limit = '2GB'; SET temp_directory = '';"+t.tables)
}

func (t *tester) close() { _ = t.duck.Close() }

// compileTogether builds the code of many queries at once, for each to find when it
// is planned again. Any error is met again by the query that causes it.
func (t *tester) compileTogether(ctx context.Context, trials []*trial) {
	product := t.ways[0].product
	var plans []*engine.Plan
	for _, trial := range trials {
		if q, err := product.Prepare(ctx, trial.String()); err == nil {
			plans = append(plans, q.Plan)
		}
	}
	_ = product.Compile(ctx, plans...)
}
