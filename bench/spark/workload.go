package main

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/bench/internal/rig"
	"github.com/sqlc-gen/sqlc-gen/internal/cluster"
	"github.com/sqlc-gen/sqlc-gen/internal/formats"
	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/internal/spark"
	"github.com/sqlc-gen/sqlc-gen/optimize"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

// inDuck gives use a DuckDB database for as long as it takes.
func inDuck(use func(rig.Duck) error) error {
	duck, err := rig.OpenDuck(2)
	if err != nil {
		return err
	}
	defer duck.Close()
	return use(duck)
}

// generate makes a folder of TPC-H's tables as Parquet files.
func generate(ctx context.Context, dir string, scale float64, rowGroup int) error {
	return inDuck(func(duck rig.Duck) error {
		return duck.Run(ctx, fmt.Sprintf("CALL dbgen(sf = %v); EXPORT DATABASE %s (FORMAT parquet, ROW_GROUP_SIZE %d)", scale, rig.Quote(dir), rowGroup))
	})
}

type query struct{ name, sql string }

// queries returns those of TPC-H whose names match a pattern, each on one line.
func queries(ctx context.Context, pattern string) (found []query, err error) {
	wanted, err := regexp.Compile("^(?:" + pattern + ")$")
	if err != nil {
		return nil, err
	}
	err = inDuck(func(duck rig.Duck) error {
		all, err := duck.Answer(ctx, "SELECT 'Q' || query_nr, query FROM tpch_queries()")
		for _, row := range all.Rows {
			if wanted.MatchString(row[0]) {
				found = append(found, query{row[0], strings.Join(strings.Fields(strings.TrimRight(row[1], "; \n")), " ")})
			}
		}
		return err
	})
	return found, err
}

// forEachTable fills in a statement's two verbs with the name and the quoted path of each Parquet file in dir.
func forEachTable(dir, statement string) (statements []string) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.parquet")) // with no tables, the queries say what is missing
	for _, path := range paths {
		statements = append(statements, fmt.Sprintf(statement, strings.TrimSuffix(filepath.Base(path), ".parquet"), rig.Quote(path)))
	}
	return statements
}

// ours is a session of sqlc-gen.
type ours struct {
	*rig.Product
	cluster *cluster.Cluster
	// stop ends Spark's driver, which frees the cluster for another. The next query starts it again.
	stop func()
}

// openOurs starts a session with the tables in dir. It runs on this machine if master is empty.
func openOurs(ctx context.Context, master, dir string) (*ours, error) {
	o := &ours{Product: rig.OpenProduct(program.Settings{}, optimize.Options{}, ""), stop: func() {}}
	if master != "" {
		scheduler, err := spark.New(master, nil, o.Tools)
		if err != nil {
			return nil, err
		}
		o.cluster, o.stop = &cluster.Cluster{Scheduler: scheduler}, scheduler.Close
		runner := program.NewRunner(program.Settings{}, files.Config{Formats: formats.All()})
		o.Planner = planner.New(planner.Config{Runner: runner, Engine: o.Engine, Cluster: o.cluster})
	}
	return o, o.Run(ctx, strings.Join(forEachTable(dir, "CREATE TABLE %s USING parquet LOCATION %s;"), ""))
}

// openSparkSQL starts spark-sql with the tables in dir.
func openSparkSQL(ctx context.Context, master, dir string, conf ...string) (*spark.Shell, error) {
	command, err := spark.Find()
	if err != nil {
		return nil, err
	}
	shell, err := spark.StartShell(command, spark.Args(master, conf))
	if err != nil {
		return nil, err
	}
	for _, view := range forEachTable(dir, "CREATE TEMPORARY VIEW %s USING parquet OPTIONS (path %s)") {
		if err := shell.Run(ctx, view, nil); err != nil {
			shell.Close()
			return nil, err
		}
	}
	return shell, nil
}
