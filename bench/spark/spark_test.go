package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sqlc-gen/sqlc-gen/bench/internal/rig"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
)

var all = flag.Bool("all", false, "test all of TPC-H on the cluster, and not only a few queries")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// pair is two sessions over the same small tables, which are split as finely as large ones would be.
type pair struct {
	local, remote *ours
	master, dir   string
}

func openPair(t *testing.T) pair {
	p := pair{master: os.Getenv("SPARK_MASTER"), dir: filepath.Join(t.TempDir(), "tpch")}
	if p.master == "" {
		t.Skip("there is no cluster; run the tests through cluster.sh")
	}
	if err := generate(t.Context(), p.dir, 0.02, 4096); err != nil {
		t.Fatal(err)
	}
	p.local, p.remote = must(openOurs(t.Context(), "", p.dir)), must(openOurs(t.Context(), p.master, p.dir))
	t.Cleanup(p.remote.stop)
	p.run(t, "SET split_size = '640KB'")
	return p
}

func (p pair) run(t *testing.T, statements string) {
	t.Helper()
	if err := p.remote.Run(t.Context(), statements); err != nil {
		t.Fatal(err)
	}
}

// same checks the answer of one query in a session against that of another on this machine.
func (p pair) same(t *testing.T, session *ours, query, reference string) {
	t.Helper()
	got, err := session.Answer(t.Context(), engine.Off, query)
	if err != nil {
		t.Fatal(err)
	}
	if diff := got.Diff(must(p.local.Answer(t.Context(), engine.Off, reference)), strings.Contains(query, "ORDER BY")); diff != "" {
		t.Error(diff)
	}
}

func TestTPCH(t *testing.T) {
	p, pattern := openPair(t), "Q1|Q3|Q13"
	if *all {
		pattern = ".*"
	}
	for _, q := range must(queries(t.Context(), pattern)) {
		t.Run(q.name, func(t *testing.T) { p.same(t, p.remote, q.sql, q.sql) })
	}
}

// children lists the processes that one has started.
func children(parent string) (found []string) {
	for _, thread := range must(filepath.Glob("/proc/" + parent + "/task/*/children")) {
		list, _ := os.ReadFile(thread) // the thread may have ended
		found = append(found, strings.Fields(string(list))...)
	}
	return found
}

// whenStageRuns calls act once, with the number of an executor of cluster.sh that is running a task of the stage.
// The function that it returns fails the test if that has not happened.
func whenStageRuns(t *testing.T, stage string, act func(executor int)) (check func()) {
	ctx, stop := context.WithCancel(t.Context())
	acted := make(chan bool, 1)
	go func() {
		defer close(acted)
		for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
			for _, executor := range children(os.Getenv("SPARK_WORKER_PID")) {
				for _, task := range children(executor) {
					if args, _ := os.ReadFile("/proc/" + task + "/cmdline"); strings.HasSuffix(string(args), "\x00"+stage+"\x00") {
						act(must(strconv.Atoi(executor)))
						acted <- true
						return
					}
				}
			}
		}
	}()
	return func() {
		if stop(); !<-acted {
			t.Errorf("no task of stage %s was seen", stage)
		}
	}
}

func TestFaults(t *testing.T) {
	const query = "SELECT l_linenumber, l_orderkey, l_comment, row_number() OVER (PARTITION BY l_partkey ORDER BY l_orderkey, l_linenumber) AS n FROM lineitem"
	p := openPair(t)
	p.run(t, "SET shuffle_partitions = 4")
	kill := func(executor int) { _ = syscall.Kill(executor, syscall.SIGKILL) }

	t.Run("killed in a query", func(t *testing.T) {
		defer whenStageRuns(t, "1", kill)()
		p.same(t, p.remote, "SELECT * FROM ("+query+") ORDER BY l_orderkey, l_linenumber", "SELECT * FROM ("+query+") ORDER BY l_orderkey, l_linenumber")
	})
	t.Run("killed in a COPY", func(t *testing.T) {
		target := filepath.Join(t.TempDir(), "it's $HOME; `x`")
		defer whenStageRuns(t, "2", kill)()
		p.run(t, fmt.Sprintf("COPY (%s) TO %s (PARTITION_BY (l_linenumber))", query, rig.Quote(target)))
		p.same(t, p.local, "SELECT l_linenumber, l_orderkey, l_comment, n FROM "+rig.Quote(target), "SELECT * FROM ("+query+")")
		if entries := must(os.ReadDir(target)); len(entries) != 7 {
			t.Errorf("the target holds %v, and not just 7 partitions", entries)
		}
	})
	t.Run("a SQL error", func(t *testing.T) {
		const failing = "SELECT max(CAST(l_shipmode AS INTEGER)) FROM lineitem WHERE l_shipmode = 'MAIL'"
		if got, want := p.remote.Run(t.Context(), failing), p.local.Run(t.Context(), failing); got == nil || got.Error() != want.Error() {
			t.Errorf("got the error %v, want %v", got, want)
		}
	})
	t.Run("cancelled", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		defer whenStageRuns(t, "1", func(int) { cancel() })()
		dir := t.TempDir()
		err := p.remote.Run(ctx, fmt.Sprintf("COPY (%s) TO %s", query, rig.Quote(filepath.Join(dir, "out.parquet"))))
		if left := must(os.ReadDir(dir)); !errors.Is(err, context.Canceled) || len(left) > 0 {
			t.Errorf("got the error %v, and the files %v", err, left)
		}
	})
}

func TestFilesPassBetweenEngines(t *testing.T) {
	const columns = "o_orderkey, o_totalprice, o_orderdate, o_comment, o_orderpriority, flag"
	const rows = "SELECT o_orderkey, o_totalprice, o_orderdate, o_comment, o_orderpriority, nullif(o_orderstatus, 'P') AS flag FROM orders"
	p, dir := openPair(t), t.TempDir()
	shell := must(openSparkSQL(t.Context(), p.master, p.dir))
	defer shell.Close()

	for _, format := range []string{"parquet", "orc"} {
		t.Run("Spark writes "+format, func(t *testing.T) {
			path := rig.Quote(filepath.Join(dir, format))
			create := fmt.Sprintf("CREATE TABLE in_%s USING %[1]s PARTITIONED BY (o_orderpriority, flag) LOCATION %s AS %s", format, path, rows)
			if err := shell.Run(t.Context(), create, nil); err != nil {
				t.Fatal(err)
			}
			p.same(t, p.local, "SELECT "+columns+" FROM "+path, rows)
		})
	}
	t.Run("Spark reads parquet", func(t *testing.T) {
		path := filepath.Join(dir, "ours")
		if err := p.local.Run(t.Context(), fmt.Sprintf("COPY (%s) TO %s (PARTITION_BY (o_orderpriority, flag))", rows, rig.Quote(path))); err != nil {
			t.Fatal(err)
		}
		var got rig.Answer
		err := shell.Run(t.Context(), "SELECT 'row', "+columns+" FROM parquet.`"+path+"`", func(line []byte) error {
			if cells := strings.Split(strings.ReplaceAll(string(line), "NULL", rig.Null), "\t"); cells[0] == "row" {
				got.Rows = append(got.Rows, cells[1:])
			}
			return nil
		})
		want := must(p.local.Answer(t.Context(), engine.Off, rows)).Rows
		slices.SortFunc(got.Rows, slices.Compare)
		slices.SortFunc(want, slices.Compare)
		if err != nil || !slices.EqualFunc(got.Rows, want, slices.Equal) {
			t.Errorf("Spark read %d rows, which are not the %d written; error: %v", len(got.Rows), len(want), err)
		}
	})
}
