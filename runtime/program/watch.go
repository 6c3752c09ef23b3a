package program

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"runtime/pprof"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/progress"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// The labels of a CPU profile's samples.
const (
	stageLabel = "stage"
	queryLabel = "query"
)

// Profiled calls run, under a CPU profile if the flags ask for one.
func (f *Flags) Profiled(ctx context.Context, run func(context.Context) error) (err error) {
	if f.CPUProfile == "" {
		return run(ctx)
	}
	file, err := os.Create(f.CPUProfile)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if err := pprof.StartCPUProfile(file); err != nil {
		return err
	}
	defer pprof.StopCPUProfile()
	pprof.Do(ctx, pprof.Labels(stageLabel, "outside stages"), func(ctx context.Context) { err = run(ctx) })
	return err
}

// Profiling reports whether ctx comes from Profiled, so that plans should label their stages.
func Profiling(ctx context.Context) bool {
	_, labelled := pprof.Label(ctx, stageLabel)
	return labelled
}

// labelStep has the samples of a step's stages name it.
func labelStep(ctx context.Context, step *script.Step) context.Context {
	if name := cmp.Or(step.Name, step.Place); name != "" && Profiling(ctx) {
		return pprof.WithLabels(ctx, pprof.Labels(queryLabel, name))
	}
	return ctx
}

// execute runs q into out. It labels the stages and shows the progress, as far as ctx asks for those.
func (r *Runner) execute(ctx context.Context, q *script.Query, env exec.Env, out vec.Sink) error {
	if Profiling(ctx) {
		env.OnStage = func(name string) { pprof.SetGoroutineLabels(pprof.WithLabels(ctx, pprof.Labels(stageLabel, name))) }
		defer pprof.SetGoroutineLabels(ctx)
	}
	if progress.Wanted(ctx) {
		defer progress.Track(ctx, r.watch(q, &env))()
	}
	return q.Plan.Run(ctx, env, out)
}

// watch has env count its scans, and returns what tells of them.
func (r *Runner) watch(q *script.Query, env *exec.Env) func() progress.Status {
	var latest atomic.Pointer[watchedScan]
	env.Scanning = func(table int) *exec.Reads {
		scan := &watchedScan{table: r.tables[q.Tables[table]].Definition.Name}
		latest.Store(scan)
		return &scan.Reads
	}
	budget := env.Budget
	return func() progress.Status {
		status := latest.Load().status()
		if spilled := budget.Spilled(); spilled > 0 {
			status.Details = append(status.Details, humanize.Bytes(uint64(spilled))+" spilled")
		}
		return status
	}
}

type watchedScan struct {
	table string
	exec.Reads
}

// status describes the latest scan, which is nil if there has been none.
func (s *watchedScan) status() progress.Status {
	if s == nil {
		return progress.Status{}
	}
	status := progress.Status{Doing: "scanning " + s.table, Details: []string{humanize.Comma(atomic.LoadInt64(&s.Rows)) + " rows read"}}
	switch expected := atomic.LoadInt64(&s.Expected); {
	case atomic.LoadInt64(&s.Closed) > 0:
		status.Doing = "working on " + s.table
	case expected > 1 && expected < math.MaxInt16: // a stream, whose length is unknown, claims that many
		status.Done = min(0.99, float64(atomic.LoadInt64(&s.Morsels)-1)/float64(expected))
	}
	return status
}
