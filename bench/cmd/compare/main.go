// Command compare measures sqlc-gen on TPC-H, TPC-DS or a mixture of other queries, and prints Markdown tables.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
)

const usage = `usage: compare [flags] tpch|tpcds|mixed

Modes:
  duckdb      time each query compiled, interpreted and on DuckDB, and check the answers
  interfaces  time each query in an executable, in a plugin, as a generated function, and under run with codegen on, auto and off
  estimates   compare the optimizer's estimate for each join with its true size
  cost-model  time each query with cost-based planning off and on
  threads     time each query on one thread and on all
  memory      compare the size of the cached tables with that of DuckDB's in memory

Flags:
`

var (
	mode     = flag.String("mode", "duckdb", "what to compare")
	scale    = flag.Float64("sf", 1, "scale `factor`")
	parquet  = flag.Bool("parquet", false, "read Parquet files for each query, and not cached tables")
	shuffled = flag.Bool("shuffled", false, "shuffle the rows, and spread the keys over 64 bits")
	threads  = flag.Int("threads", runtime.GOMAXPROCS(0), "threads for each engine")
	runs     = flag.Int("runs", 5, "timed runs of each query, of which the fastest counts")
	only     = flag.String("only", "", "run just the queries whose names match this `regexp`, such as 'Q(1|6)'")
	chart    = flag.String("chart", "", "in mode duckdb, draw the ratios in this SVG `file`")
)

var modes = map[string]func(context.Context, *workload) error{
	"duckdb": compareWithDuckDB, "interfaces": compareInterfaces, "estimates": compareEstimates, "memory": compareMemory,
	"threads": func(ctx context.Context, w *workload) error {
		return compareSettings(ctx, w, "threads = 1", fmt.Sprint("threads = ", *threads))
	},
	"cost-model": func(ctx context.Context, w *workload) error {
		return compareSettings(ctx, w, "cost_model = off", "cost_model = on")
	},
}

func main() {
	log.SetFlags(0)
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 1 || suites[flag.Arg(0)].title == "" || modes[*mode] == nil || *runs < 1 {
		flag.Usage()
		os.Exit(2)
	}
	ctx := context.Background()
	w, err := openWorkload(ctx, flag.Arg(0))
	if err == nil {
		fmt.Println(w.title() + ".")
		err = modes[*mode](ctx, w)
	}
	if err != nil {
		log.Fatal(err)
	}
}
