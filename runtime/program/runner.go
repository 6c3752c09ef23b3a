// Package program runs the steps of a script, and holds what the sqlc-gen command
// and the executables that it builds have in common: flags, output and exit.
package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/progress"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Runner holds the tables and settings that steps work on. A copy of it is a
// snapshot, which later steps on the original leave unchanged.
type Runner struct {
	Settings
	Files files.Config
	// Locations overrides where tables lie, by their names in lower case.
	Locations map[string][]string

	tables map[int]*Table // replaced, never changed
	// opened keeps what is known of each definition's files, and above all the start of a pipe.
	opened map[string]*files.Table
}

// NewRunner returns a runner with no tables, and the default memory limit unless settings has one.
func NewRunner(settings Settings, config files.Config) *Runner {
	if settings.MemoryLimit == 0 {
		settings.MemoryLimit = mem.DefaultLimit()
	}
	return &Runner{Settings: settings, Files: config, opened: map[string]*files.Table{}}
}

// Results opens the destination of a result that has the given columns.
type Results func(ctx context.Context, fields []vec.Field) (files.Output, error)

// Call is what one execution takes from its caller, and gives back.
type Call struct {
	// Args may be nil if there are no parameters.
	Args Args
	// Results may be nil to discard them.
	Results Results
	// Plans, if set, takes the text of EXPLAIN, which otherwise is a result of one value.
	Plans io.Writer
}

// Do runs a step. If that fails, the runner is as it was.
func (r *Runner) Do(ctx context.Context, step *script.Step, call Call) (err error) {
	defer Recover(&err)
	ctx = labelStep(ctx, step)
	args, err := r.Args(ctx, step, call.Args)
	if err != nil {
		return err
	}
	switch step.Action {
	case script.Declare:
		return r.declare(ctx, step.Table, step.Definition, args)
	case script.Insert, script.Cache:
		return r.load(ctx, step, args)
	case script.Uncache:
		r.change(step.Table, func(t *Table) { t.Rows = nil })
	case script.Drop:
		r.Drop(step.Table)
	case script.Set:
		return r.Set(step.Setting, step.Text)
	case script.Copy:
		return r.copy(ctx, step, args)
	case script.List:
		return r.write(ctx, r.listing(step.Listing), nil, call.Results)
	case script.Explain:
		return r.explain(ctx, step, args, call)
	case script.Print:
		return r.write(ctx, step.Query, args, call.Results)
	}
	return nil
}

func (r *Runner) explain(ctx context.Context, step *script.Step, args Args, call Call) error {
	text := step.Text
	if step.Query != nil {
		row, err := r.row(ctx, step.Query, args)
		if err != nil {
			return err
		}
		text = row[0].Str
	}
	if call.Plans == nil {
		return r.write(ctx, Explanation(text), nil, call.Results)
	}
	_, err := io.WriteString(call.Plans, text)
	return err
}

// Recover, when deferred, turns a panic into an internal error. $SQLC_GEN_DEBUG adds the stack.
func Recover(err *error) {
	if p := recover(); p != nil {
		if *err = fmt.Errorf("internal error: %v", p); os.Getenv("SQLC_GEN_DEBUG") != "" {
			*err = fmt.Errorf("%w\n%s", *err, debug.Stack())
		}
	}
}

// Env returns what one execution of q works on.
func (r *Runner) Env(q *script.Query, args Args) (exec.Env, error) {
	env := exec.Env{Threads: r.Threads, Budget: r.budget()}
	for _, number := range q.Tables {
		source, err := r.tables[number].source()
		if err != nil {
			return env, err
		}
		env.Tables = append(env.Tables, source)
	}
	for _, p := range q.Params {
		value := vec.IntValue(time.Now().UnixMicro())
		if !p.Clock {
			var err error
			if value, err = args.value(p); err != nil {
				return env, err
			}
		}
		env.Params = append(env.Params, value)
	}
	return env, nil
}

func (r *Runner) write(ctx context.Context, q *script.Query, args Args, open Results) error {
	env, err := r.Env(q, args)
	if err != nil {
		return err
	}
	if open == nil {
		return r.execute(ctx, q, env, Discard)
	}
	out, err := open(ctx, q.Fields)
	if err != nil {
		return err
	}
	defer out.Abort()
	if err := r.execute(ctx, q, env, out); err != nil {
		return err
	}
	return out.Commit()
}

// Copier is a plan that runs elsewhere, and writes its files from there.
type Copier interface {
	Copy(ctx context.Context, env exec.Env, target files.Target) error
}

func (r *Runner) copy(ctx context.Context, step *script.Step, args Args) error {
	to := step.Target
	paths, err := r.locate(ctx, to.Location, args)
	if err != nil {
		return err
	}
	target := files.Target{Path: paths[0], Options: to.Options, PartitionBy: to.PartitionBy, Overwrite: to.Overwrite, TempDir: r.TempDir}
	if target.Format, err = TargetFormat(r.Files.Formats, to, target.Path); err != nil {
		return err
	}
	if _, err := os.Lstat(target.Path); err == nil && to.MustBeNew && to.PartitionBy == nil {
		return fmt.Errorf("%s exists already; CREATE OR REPLACE overwrites it", target.Path)
	}
	defer progress.Begin(ctx, "writing "+target.Path)()
	if remote, ok := step.Query.Plan.(Copier); ok && !files.IsStream(target.Path) {
		env, err := r.Env(step.Query, args)
		if err != nil {
			return err
		}
		return remote.Copy(ctx, env, target)
	}
	return r.write(ctx, step.Query, args, func(ctx context.Context, fields []vec.Field) (files.Output, error) {
		return files.Create(ctx, target, fields)
	})
}

// TargetFormat returns the format in which to write path. A folder of partitions holds Parquet unless the target says otherwise.
func TargetFormat(formats files.Formats, to *script.Target, path string) (files.Format, error) {
	format := formats.Named(cmp.Or(to.Format, files.NameOf(path).Extension))
	switch {
	case format != nil:
		return format, nil
	case to.Format != "":
		return nil, fmt.Errorf("the format %q is not supported; the formats are %s", to.Format, formats)
	case len(to.PartitionBy) > 0:
		return formats.Named("parquet"), nil
	}
	return nil, fmt.Errorf("the name %q does not tell the format; add (FORMAT csv), or another of %s", path, formats)
}

func (r *Runner) locate(ctx context.Context, location script.Location, args Args) ([]string, error) {
	if location.Query == nil {
		return location.Paths, nil
	}
	row, err := r.row(ctx, location.Query, args)
	if err != nil {
		return nil, err
	}
	if row[0].Null || row[0].Str == "" {
		return nil, errors.New("the path is empty")
	}
	return []string{row[0].Str}, nil
}

// Discard is a sink that keeps nothing.
var Discard vec.Sink = discard{}

type discard struct{}

func (discard) NewPart() vec.Part    { return discard{} }
func (discard) Add(*vec.Batch) error { return nil }
func (discard) Commit() error        { return nil }
