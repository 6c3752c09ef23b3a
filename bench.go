package sqlcgen

import (
	"cmp"
	"context"
	"hash/maphash"
	"math"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Timing compares the two engines on one query.
type Timing struct {
	// Name is the statement's own, or else its position.
	Name string
	// Scanned counts the rows that the query's tables gave, and Rows those of its result.
	Scanned, Rows int64
	// Compile is the time to generate, build and load the code, which the build cache may shorten.
	Compile time.Duration
	// On and Off hold the time of each run, with codegen and without.
	On, Off []time.Duration
	// Agree reports whether both engines gave the same rows.
	Agree bool
}

// Bench times each query of a script in both engines, and gives report the figures. Other statements
// that set up tables are run once. Results are discarded, and those of COPY are not written.
func (s *Session) Bench(ctx context.Context, sql *Script, args program.Args, runs int, report func(Timing) error) error {
	for _, statement := range sql.Statements {
		prepared, timing := &planner.Prepared{Syntax: statement}, Timing{Name: cmp.Or(nameOf(statement), statement.Pos().String())}
		if !givesRows(sql.action(statement)) {
			if err := s.planner.Run(ctx, prepared, Call{Args: args}); err != nil {
				return err
			}
			continue
		}
		err := s.planner.Try(ctx, prepared, func(compiled *planner.Statement, r *program.Runner) error {
			args, err := r.Args(ctx, compiled.Steps[0], args)
			if err != nil {
				return err
			}
			env, err := r.Env(compiled.Main.Script, args)
			if err != nil {
				return err
			}
			return timing.measure(ctx, compiled.Main, env, runs)
		})
		if err == nil {
			err = report(timing)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Timing) measure(ctx context.Context, q *planner.Query, env exec.Env, runs int) error {
	start := time.Now()
	compiled, err := q.Plan.Compiled(ctx)
	if err != nil {
		return err
	}
	t.Compile, t.On, t.Off = time.Since(start), nil, nil
	engines := []struct {
		plan  script.Plan
		times *[]time.Duration
		sum   maphash.Hash
	}{{plan: compiled, times: &t.On}, {plan: q.Plan.Interpreted(), times: &t.Off}}

	seed := maphash.MakeSeed()
	for i := range engines {
		engines[i].sum.SetSeed(seed)
		if err := t.digest(ctx, engines[i].plan, q.Script.Fields, env, &engines[i].sum); err != nil {
			return err
		}
	}
	t.Scanned += seriesRows(q.Plan.Physical.Query.Root)
	t.Agree = engines[0].sum.Sum64() == engines[1].sum.Sum64()
	for range runs {
		for i := range engines {
			runtime.GC()
			start := time.Now()
			if err := engines[i].plan.Run(ctx, env, program.Discard); err != nil {
				return err
			}
			*engines[i].times = append(*engines[i].times, time.Since(start))
		}
	}
	return nil
}

// digest hashes a plan's result, and counts its rows. It uses one thread, with which
// the order of rows and the last digits of sums are the same every time.
func (t *Timing) digest(ctx context.Context, plan script.Plan, fields []vec.Field, env exec.Env, sum *maphash.Hash) error {
	var scanned atomic.Int64
	tables := env.Tables
	env.Threads, env.Tables, t.Rows = 1, nil, 0
	for _, table := range tables {
		env.Tables = append(env.Tables, countedTable{table, &scanned})
	}
	var encoded []byte
	err := plan.Run(ctx, env, exec.InOrder(func(b *vec.Batch) error {
		t.Rows, encoded = t.Rows+int64(b.Len), encoded[:0]
		for row := range b.Len {
			for i, f := range fields {
				encoded = vec.AppendElement(encoded, f.Type, b.Cols[i].Get(row))
			}
		}
		_, err := sum.Write(encoded)
		return err
	}))
	t.Scanned = scanned.Load()
	return err
}

// seriesRows counts the rows of a plan's range(n) tables, as far as their bounds are constants.
func seriesRows(root logical.Node) (rows int64) {
	logical.Walk(root, func(n logical.Node) {
		s, ok := n.(*logical.Series)
		if ok && s.Start.Op == logical.OpConst && s.Stop.Op == logical.OpConst && s.Step.Op == logical.OpConst && s.Step.Value.Int != 0 {
			rows += int64(max(0, math.Ceil((float64(s.Stop.Value.Int)-float64(s.Start.Value.Int))/float64(s.Step.Value.Int))))
		}
	})
	return rows
}

// countedTable counts the rows that it gives.
type countedTable struct {
	vec.Table
	rows *atomic.Int64
}

func (t countedTable) Scan(ctx context.Context, request *vec.ScanRequest) (vec.Scanner, error) {
	scanner, err := t.Table.Scan(ctx, request)
	return countedScanner{scanner, t.rows}, err
}

type countedScanner struct {
	vec.Scanner
	rows *atomic.Int64
}

func (s countedScanner) NewReader() vec.Reader { return countedReader{s.Scanner.NewReader(), s.rows} }

type countedReader struct {
	vec.Reader
	rows *atomic.Int64
}

func (r countedReader) NextBatch() (int, error) {
	n, err := r.Reader.NextBatch()
	r.rows.Add(int64(n))
	return n, err
}
