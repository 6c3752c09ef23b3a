// Package cluster is the driver's side of a distributed query. It cuts the query, describes
// each execution as a job for a Scheduler, and takes the result or commits the files.
package cluster

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/distribute"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/task"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Scheduler runs jobs, as Spark does.
type Scheduler interface {
	// Run runs each task of the job to its end, as often as it likes, and passes on the lines of
	// just one attempt. Those of the last stage go to result. Plans has an element for each stage.
	Run(ctx context.Context, plans []*physical.Plan, job *task.Job, result func(line []byte) error) error
}

// Cluster plans queries for a scheduler.
type Cluster struct {
	Scheduler Scheduler
	// Warn may be nil.
	Warn func(message string)
	// Shuffled counts the bytes that have passed between stages.
	Shuffled atomic.Int64
}

func (c *Cluster) warn(messages ...string) {
	for _, message := range messages {
		if c.Warn != nil {
			c.Warn(message)
		}
	}
}

// maxPackedBytes bounds a table in memory that is sent to every task.
const maxPackedBytes = 32 << 20

// Plan is a query that runs on a cluster. It is a script.Plan and a program.Copier.
type Plan struct {
	*distribute.Plan
	cluster *Cluster
	tables  []task.Table
}

// Plan cuts a query, given the state of each table that it reads. It returns nil for one that must run in this process.
func (c *Cluster) Plan(local *physical.Plan, tables []*program.Table, options distribute.Options) (*Plan, error) {
	inFiles := func(t *program.Table) bool { return t.Files != nil && t.Rows == nil }
	if !slices.ContainsFunc(tables, inFiles) {
		return nil, nil
	}
	p, sized := &Plan{cluster: c}, make([]distribute.Table, len(tables))
	for i, t := range tables {
		table := task.Table{Definition: files.Definition{Columns: t.Fields()}}
		switch {
		case inFiles(t) && !t.Files.Piped() && len(t.Files.Definition().Paths) > 0:
			var err error
			if table.Splits, err = t.Files.Splits(options.Split()); err != nil {
				return nil, err
			}
			table.Definition = t.Files.Definition()
		case t.Rows == nil || t.Rows.Bytes() > maxPackedBytes:
			c.warn("executors cannot read " + vec.QuoteName(t.Definition.Name) + ", so the query runs as one task, on this machine")
			return nil, nil
		}
		p.tables, sized[i] = append(p.tables, table), distribute.Table{Table: local.Tables[i], Bytes: table.Bytes()}
	}
	p.Plan = distribute.Cut(local.Query, sized, options)
	return p, nil
}

// Run implements script.Plan.
func (p *Plan) Run(ctx context.Context, env exec.Env, out vec.Sink) (err error) {
	job := &task.Job{}
	if job.Folder, err = os.MkdirTemp(env.Budget.TempDir, "sqlc-gen-result-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(job.Folder)) }()
	inbox, err := p.run(ctx, env, job)
	if err != nil {
		return err
	}
	defer inbox.Close()
	for _, name := range inbox.Report().Files {
		file, err := os.Open(filepath.Join(job.Folder, name))
		if err != nil {
			return err
		}
		if err := errors.Join(inbox.AddAll(file), file.Close(), os.Remove(file.Name()), ctx.Err()); err != nil {
			return err
		}
	}
	return inbox.Result(ctx, job, out)
}

// Copy implements program.Copier. Each attempt writes in a folder of its own, and those that count are moved into place.
func (p *Plan) Copy(ctx context.Context, env exec.Env, target files.Target) error {
	staging, err := files.Stage(ctx, target, p.Stages[len(p.Stages)-1].Fields)
	if err != nil {
		return err
	}
	defer staging.Abort()
	to := &task.Copy{Name: "piece", Format: target.Format.Name(), Options: target.Options, PartitionBy: target.PartitionBy}
	if len(to.PartitionBy) == 0 {
		to.Name = filepath.Base(target.Path) // it may imply a compression
	}
	inbox, err := p.run(ctx, env, &task.Job{Folder: staging.Dir, Copy: to})
	if err != nil {
		return err
	}
	defer inbox.Close()
	var pieces []string
	for _, name := range inbox.Report().Files {
		pieces = append(pieces, filepath.Join(staging.Dir, name, to.Name))
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return staging.Commit(pieces)
}

// run completes the job, and returns what its last stage sent.
func (p *Plan) run(ctx context.Context, env exec.Env, job *task.Job) (_ *task.Inbox, err error) {
	p.cluster.warn(p.Notes...)
	var plans []*physical.Plan
	for _, s := range p.Stages {
		job.Stages, plans = append(job.Stages, s.Stage), append(plans, s.Physical)
	}
	job.Params, job.MemoryLimit = env.Params, env.Budget.Limit
	if job.Folder, err = filepath.Abs(job.Folder); err != nil {
		return nil, err
	}
	if err := p.addTables(ctx, env, job); err != nil {
		return nil, err
	}
	inbox, err := task.NewInbox(env.Budget.TempDir)
	if err != nil {
		return nil, err
	}
	if err = p.cluster.Scheduler.Run(ctx, plans, job, inbox.Add); err == nil && inbox.Report().Tasks != job.Tasks() {
		err = errors.New("the cluster did not run every task exactly once")
	}
	if err != nil {
		inbox.Close()
		return nil, err
	}
	p.cluster.Shuffled.Add(inbox.Report().Shuffled)
	p.cluster.warn(inbox.Report().Warnings...)
	return inbox, nil
}

func (p *Plan) addTables(ctx context.Context, env exec.Env, job *task.Job) (err error) {
	job.Tables = slices.Clone(p.tables)
	for i, t := range job.Tables {
		if t.Definition.Paths == nil {
			job.Tables[i].Lines, err = task.Pack(ctx, env.Tables[i], t.Definition.Columns)
		} else if slices.ContainsFunc(t.Definition.Paths, func(path string) bool { return !filepath.IsAbs(path) }) {
			job.Dir, err = os.Getwd()
		}
		if err != nil {
			return err
		}
	}
	return nil
}
