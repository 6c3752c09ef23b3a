// Command differential runs random queries on sqlc-gen and on DuckDB, and prints those whose answers differ.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/bench/differential"
)

var (
	seed     = flag.Uint64("seed", 1, "the first seed")
	seeds    = flag.Uint64("seeds", 1, "how many seeds to run, each with tables of its own")
	queries  = flag.Int("queries", 1000, "queries for each seed")
	only     = flag.Int("only", 0, "run just the query with this `number`")
	large    = flag.Int("large", 8, "the `percentage` of queries that may read the largest tables")
	compiled = flag.Bool("compiled", false, "also run each query compiled")
	threads  = flag.Int("threads", 3, "threads for sqlc-gen")
	limit    = flag.Int64("memory-limit", 0, "memory limit in `bytes`; 1 makes every operator spill")
	simd     = flag.Bool("simd", true, "use the vector kernels")
	verbose  = flag.Bool("v", false, "also print the queries that differ for a known reason")
	worker   = flag.Bool("worker", false, "run one seed in this process, and print its tally as JSON")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	run := supervise
	if *worker {
		run = work
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

// supervise gives each seed a process, since plugins never unload and DuckDB may crash.
func supervise() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	total, failed := differential.Tally{}, false
	for s := *seed; s < *seed+*seeds; s++ {
		command := exec.Command(self, append(os.Args[1:], "-worker", fmt.Sprint("-seed=", s))...)
		if command.Stderr = os.Stderr; !*simd {
			command.Env = append(os.Environ(), "SQLC_GEN_SIMD=off")
		}
		var tally differential.Tally
		output, err := command.Output()
		if err == nil {
			err = json.Unmarshal(output, &tally)
		}
		if err != nil {
			log.Printf("seed %d did not finish: %v", s, err)
			failed = true
		}
		for verdict, n := range tally {
			total[verdict] += n
		}
	}
	for _, verdict := range slices.Sorted(maps.Keys(total)) {
		fmt.Printf("%7d  %s\n", total[verdict], verdict)
		failed = failed || verdict.IsFault()
	}
	if failed {
		return errors.New("some queries need looking into")
	}
	return nil
}

func work() error {
	dir, err := os.MkdirTemp("", fmt.Sprintf("differential-%d-", *seed))
	if err != nil {
		return err
	}
	keep := false
	config := differential.Config{Seed: *seed, Queries: *queries, Only: *only, Large: *large, Compiled: *compiled, Dir: dir}
	config.Settings.Threads, config.Settings.MemoryLimit = *threads, *limit
	config.Report = func(f differential.Finding) {
		if f.Verdict.IsFault() || *verbose {
			log.Printf("-- seed %d, %s\n-- tables in %s\n\n", *seed, f, dir)
			keep = true
		}
	}
	tally, err := differential.Run(context.Background(), config)
	if err != nil {
		return err
	}
	if !keep {
		err = os.RemoveAll(dir)
	}
	return errors.Join(err, json.NewEncoder(os.Stdout).Encode(tally))
}
