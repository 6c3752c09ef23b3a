package sqlcgen

import (
	"context"
	"hash/maphash"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/progress"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Timing compares the two engines on one query.
type Timing struct {
	// Name is the statement's own, or else its position.
	Name, SQL string
	// Scanned counts the rows that the query's tables gave, and Rows those of its result.
	Scanned, Rows int64
	// Compile is the time to generate, build and load the code, which the build cache may shorten.
	Compile time.Duration
	// On and Off hold the time of each run, with codegen and without.
	On, Off []time.Duration
	// Agree reports whether both engines gave the same rows.
	Agree bool
}

// Median returns the middle of some times.
func Median(times []time.Duration) time.Duration {
	sorted := slices.Sorted(slices.Values(times))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Ratio is how many times as fast the query is with codegen.
func (t *Timing) Ratio() float64 { return float64(Median(t.Off)) / float64(max(Median(t.On), 1)) }

// Bench times each query of a script in both engines, and gives report the figures. Other statements
// that set up tables are run once. Results are discarded, and those of COPY are not written.
func (s *Session) Bench(ctx context.Context, sql *Script, args program.Args, runs int, report func(Timing) error) error {
	return s.eachQuery(ctx, sql, args, func(statement ast.Statement, q *planner.Query, newEnv envMaker) error {
		timing := Timing{Name: titleOf(statement), SQL: unnamed(statement).Pos().Text()}
		defer progress.Begin(ctx, "timing "+timing.Name)()
		env, err := newEnv()
		if err == nil {
			err = timing.measure(ctx, q, env, runs)
		}
		if err != nil {
			return err
		}
		return report(timing)
	})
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
	var scanned exec.Reads
	env.Threads, env.Scanning, t.Rows = 1, func(int) *exec.Reads { return &scanned }, 0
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
	t.Scanned = scanned.Rows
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
