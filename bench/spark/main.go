// Command spark times TPC-H on a Spark cluster, run by sqlc-gen and by Spark SQL from the same files.
//
//	SPARK_HEAP=4g SPARK_OVERHEAD=2g spark/cluster.sh go run ./spark -sf 10
//
// Each time is the best of some runs in a session that has started, so that neither Spark's start-up nor our compiling counts.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/sqlc-gen/sqlc-gen/bench/internal/report"
	"github.com/sqlc-gen/sqlc-gen/bench/internal/tool"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
)

var (
	scale = flag.Float64("sf", 1, "the scale factor")
	data  = flag.String("data", "", "a folder of TPC-H's tables as Parquet files, in place of those that -sf makes")
	only  = flag.String("only", ".*", "a pattern for the names of the queries, such as Q1|Q9")
	runs  = flag.Int("runs", 2, "how often to run each query")
	off   = flag.Bool("off", true, "also time both engines with codegen off")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Getenv("SPARK_MASTER"))
	if stop(); err != nil {
		log.Fatal(err)
	}
}

// column is one way of running the queries, with a figure for each.
type column struct {
	title    string
	times    []time.Duration
	shuffled []int64
}

func run(ctx context.Context, master string) (err error) {
	if master == "" {
		return errors.New("SPARK_MASTER is not set; run this through cluster.sh")
	}
	if *data == "" {
		*data, err = tool.Data(fmt.Sprint("tpch-", *scale), func(dir string) error { return generate(ctx, dir, *scale, 122_880) })
		if err != nil {
			return err
		}
	}
	all, err := queries(ctx, *only)
	if err != nil {
		return err
	}
	onCluster, err := timeOurs(ctx, "sqlc-gen on Spark", master, engine.On, all)
	if err != nil {
		return err
	}
	others, err := timeSparkSQL(ctx, master, all)
	if err != nil {
		return err
	}
	for _, mode := range modes() {
		alone, err := timeOurs(ctx, "sqlc-gen alone, codegen "+mode.String(), "", mode, all)
		if err != nil {
			return err
		}
		others = append(others, alone)
	}
	printTable(all, append([]column{onCluster}, others...))
	return nil
}

func modes() []engine.Mode {
	if *off {
		return []engine.Mode{engine.On, engine.Off}
	}
	return []engine.Mode{engine.On}
}

// measure adds the best time of a query.
func (c *column) measure(q query, run func() error) error {
	var best time.Duration
	for i := range *runs {
		start := time.Now()
		if err := run(); err != nil {
			return fmt.Errorf("%s, %s: %w", c.title, q.name, err)
		}
		if elapsed := time.Since(start); i == 0 || elapsed < best {
			best = elapsed
		}
	}
	log.Printf("%s, %s: %s ms", c.title, q.name, report.Millis(best))
	c.times = append(c.times, best)
	return nil
}

func timeOurs(ctx context.Context, title, master string, mode engine.Mode, all []query) (column, error) {
	c := column{title: title}
	session, err := openOurs(ctx, master, *data)
	if err != nil {
		return c, err
	}
	defer session.stop()
	for _, q := range all {
		if err := c.measure(q, func() error { _, err := session.Answer(ctx, mode, q.sql); return err }); err != nil {
			return c, err
		}
		if session.cluster != nil {
			c.shuffled = append(c.shuffled, session.cluster.Shuffled.Swap(0)/int64(*runs))
		}
	}
	return c, nil
}

func timeSparkSQL(ctx context.Context, master string, all []query) (columns []column, err error) {
	events, err := os.MkdirTemp("", "spark-events-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(events)) }()
	shell, err := openSparkSQL(ctx, master, *data,
		"spark.eventLog.enabled=true", "spark.eventLog.dir="+events, "spark.eventLog.compress=false", "spark.eventLog.rolling.enabled=false")
	if err != nil {
		return nil, err
	}
	defer shell.Close()
	for _, mode := range modes() {
		c := column{title: "Spark SQL, codegen " + mode.String()}
		if err := shell.Run(ctx, fmt.Sprint("SET spark.sql.codegen.wholeStage=", mode == engine.On), nil); err != nil {
			return nil, err
		}
		for _, q := range all {
			if err := c.measure(q, func() error { return shell.Run(ctx, fmt.Sprintf("%s /* %s %s */", q.sql, q.name, mode), nil) }); err != nil {
				return nil, err
			}
		}
		columns = append(columns, c)
	}
	shell.Close()
	written, err := shuffleBytes(events)
	for _, q := range all {
		columns[0].shuffled = append(columns[0].shuffled, written[q.name+" on"]/int64(*runs))
	}
	return columns, err
}

var tagOrBytes = regexp.MustCompile(`/\* (Q\d+ \w+) \*/|"Shuffle Bytes Written":(\d+)`)

// shuffleBytes sums what tasks wrote, by the comment in their query, from Spark's log of events in dir.
func shuffleBytes(dir string) (map[string]int64, error) {
	logs, err := filepath.Glob(filepath.Join(dir, "app-*"))
	if len(logs) != 1 {
		return nil, errors.Join(err, errors.New("there is no log of Spark's events"))
	}
	events, err := os.ReadFile(logs[0])
	written, tag := map[string]int64{}, ""
	for _, match := range tagOrBytes.FindAllSubmatch(events, -1) {
		if bytes, err := strconv.ParseInt(string(match[2]), 10, 64); err == nil {
			written[tag] += bytes
		} else {
			tag = string(match[1])
		}
	}
	return written, err
}

// printTable compares the first two columns, and shows the others beside them.
func printTable(all []query, columns []column) {
	titles := []string{"Query"}
	for _, c := range columns {
		titles = append(titles, c.title+" (ms)")
	}
	report.Header(append(titles, "Speed-up on Spark", "sqlc-gen shuffles (MB)", "Spark SQL shuffles (MB)")...)
	totals := make([]column, len(columns))
	for i, c := range columns {
		totals[i] = column{times: []time.Duration{sum(c.times)}, shuffled: []int64{sum(c.shuffled)}}
	}
	var ratios []float64
	for i, q := range all {
		ratios = append(ratios, printRow(q.name, columns, i))
	}
	printRow("All", totals, 0)
	fmt.Printf("\nGeometric mean of the speed-ups: %s\n", report.Times(report.GeometricMean(ratios)))
}

func printRow(name string, columns []column, row int) (speedUp float64) {
	cells := []string{name}
	for _, c := range columns {
		cells = append(cells, report.Millis(c.times[row]))
	}
	speedUp = float64(columns[1].times[row]) / float64(columns[0].times[row])
	report.Row(append(cells, report.Times(speedUp), report.Megabytes(columns[0].shuffled[row]), report.Megabytes(columns[1].shuffled[row]))...)
	return speedUp
}

func sum[T ~int64](values []T) (total T) {
	for _, v := range values {
		total += v
	}
	return total
}
