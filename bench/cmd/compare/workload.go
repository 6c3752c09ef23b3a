package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/bench/internal/rig"
	"github.com/sqlc-gen/sqlc-gen/bench/internal/tool"
	"github.com/sqlc-gen/sqlc-gen/optimize"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

// suite is the source of a workload.
type suite struct {
	title string
	// tables makes them in DuckDB, at the scale factor $SF, and queries lists the names and the SQL.
	tables, queries string
}

//go:embed mixed.sql
var mixed string

var suites = map[string]suite{
	"tpch":  {"TPC-H", "CALL dbgen(sf = $SF)", "SELECT 'Q' || query_nr, query FROM tpch_queries()"},
	"tpcds": {"TPC-DS", "CALL dsdgen(sf = $SF)", "SELECT 'Q' || query_nr, query FROM tpcds_queries()"},
	"mixed": fromScript("Mixed queries", mixed),
}

// fromScript takes the statements before the first name as those that make the tables.
func fromScript(title, script string) suite {
	parts := strings.Split(script, "-- name: ")
	var rows []string
	for _, part := range parts[1:] {
		name, sql, _ := strings.Cut(part, "\n")
		rows = append(rows, "("+rig.Quote(name)+", "+rig.Quote(sql)+")")
	}
	return suite{title, parts[0], "VALUES " + strings.Join(rows, ", ")}
}

type workload struct {
	name string
	// files are Parquet, each named after its table.
	files   []string
	queries []query
}

type query struct{ name, sql string }

func openWorkload(ctx context.Context, name string) (*workload, error) {
	wanted, err := regexp.Compile("^(?:" + *only + ")$")
	if err != nil {
		return nil, err
	}
	duck, err := rig.OpenDuck(*threads)
	if err != nil {
		return nil, err
	}
	defer duck.Close()
	folder := fmt.Sprint(name, "-", *scale)
	if *shuffled {
		folder += "-shuffled"
	}
	dir, err := tool.Data(folder, func(dir string) error { return generate(ctx, duck, name, dir) })
	if err != nil {
		return nil, err
	}
	w := &workload{name: name}
	if w.files, err = filepath.Glob(filepath.Join(dir, "*.parquet")); err != nil {
		return nil, err
	}
	all, err := duck.Answer(ctx, suites[name].queries)
	for _, row := range all.Rows {
		if *only == "" || wanted.MatchString(row[0]) {
			w.queries = append(w.queries, query{row[0], strings.TrimRight(row[1], "; \n")})
		}
	}
	if err == nil && w.queries == nil {
		err = fmt.Errorf("no query's name matches %q", *only)
	}
	return w, err
}

func generate(ctx context.Context, duck rig.Duck, name, dir string) error {
	if err := errors.Join(os.Mkdir(dir, 0o755), duck.Run(ctx, strings.ReplaceAll(suites[name].tables, "$SF", fmt.Sprint(*scale)))); err != nil {
		return err
	}
	// Keys are multiplied by a large prime, which keeps their order. Those of dates stay, since queries do sums with them.
	tables, err := duck.Answer(ctx, `SELECT table_name, string_agg(
		if(regexp_matches(column_name, '(key|_sk|_number)$') AND NOT regexp_matches(column_name, 'date_sk') AND data_type LIKE '%INT%',
			format('CAST({0} AS BIGINT) * 1000000007 AS {0}', column_name), column_name), ', ' ORDER BY column_index)
		FROM duckdb_columns() WHERE NOT internal GROUP BY table_name`)
	if err != nil {
		return err
	}
	for _, t := range tables.Rows {
		rows := "FROM " + t[0]
		if *shuffled {
			rows = fmt.Sprintf("SELECT %s FROM %s ORDER BY hash(rowid)", t[1], t[0])
		}
		if err := duck.Run(ctx, fmt.Sprintf("COPY (%s) TO %s", rows, rig.Quote(filepath.Join(dir, t[0]+".parquet")))); err != nil {
			return err
		}
	}
	return nil
}

func (w *workload) title() string {
	parts := []string{fmt.Sprintf("%s at scale factor %v", suites[w.name].title, *scale), "cached tables", fmt.Sprint("threads: ", *threads)}
	if *parquet {
		parts[1] = "Parquet files"
	}
	if *shuffled {
		parts = append(parts, "shuffled rows and sparse keys")
	}
	return strings.Join(parts, ", ")
}

// forEachTable repeats statements, with $table and $path filled in.
func (w *workload) forEachTable(statements string) (script string) {
	for _, path := range w.files {
		script += strings.NewReplacer("$table", strings.TrimSuffix(filepath.Base(path), ".parquet"), "$path", rig.Quote(path)).Replace(statements)
	}
	return script
}

// setUp returns the statements that give sqlc-gen the tables and settings.
func (w *workload) setUp() string {
	declare := "CREATE TABLE $table USING parquet LOCATION $path;\n"
	if !*parquet {
		declare += "CACHE TABLE $table;\n"
	}
	return fmt.Sprintf("SET threads = %d;\n", *threads) + w.forEachTable(declare)
}

func (w *workload) openProduct(ctx context.Context) (*rig.Product, error) {
	product := rig.OpenProduct(program.Settings{}, optimize.Options{}, "")
	return product, product.Run(ctx, w.setUp())
}

// openDuck keeps the tables in a database file in dir. DuckDB compresses those, and is faster on them than on tables in memory.
func (w *workload) openDuck(ctx context.Context, dir string) (rig.Duck, error) {
	duck, err := rig.OpenDuck(*threads)
	if err != nil {
		return duck, err
	}
	declare := "CREATE TABLE $table AS FROM $path;"
	if *parquet {
		declare = "CREATE VIEW $table AS FROM $path;"
	}
	attach := "ATTACH " + rig.Quote(filepath.Join(dir, "stored.duckdb")) + "; USE stored;"
	return duck, duck.Run(ctx, attach+w.forEachTable(declare)+"CHECKPOINT")
}
