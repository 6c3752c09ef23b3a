// Package distribute cuts a query at exchanges into stages, which a cluster runs as tasks.
//
// Each stage is an ordinary query, over files and over tables that stand for the rows
// of earlier stages, so the same planner and generator serve one machine and many.
// The walk goes from the leaves up, and keeps track of how rows lie: either every
// task that runs a piece of the plan finds all of its rows, or they are divided
// among the tasks, perhaps by the hash of some keys. An exchange is put where
// an operator needs them to lie otherwise.
package distribute

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/optimize"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/task"
)

// Table is a table that the query reads, with the bytes of its files, or 0 if it cannot be split.
type Table struct {
	*logical.Table
	Bytes int64
}

// Plan is a query in stages.
type Plan struct {
	// Stages has each stage after those that feed it.
	Stages []*Stage
	// Notes tells of large work that has to be done in one task.
	Notes []string
}

// Stage is a task.Stage with its plan.
type Stage struct {
	task.Stage
	Physical *physical.Plan
}

// Cut plans an optimized query, which reads the given tables.
func Cut(q *logical.Query, tables []Table, options Options) *Plan {
	ids := *q.IDs
	options.SplitBytes = options.Split()
	c := &cutter{Options: options, query: q, ids: &ids, tables: tables, inputs: map[*logical.Table]task.Input{}, origins: map[*logical.Column]origin{}}
	for i, t := range tables {
		c.inputs[t.Table] = task.Input{From: task.WholeTable, Index: i}
	}
	c.seal(c.placeQuery(), q.Output, task.Route{Tasks: 1})
	c.Stages[len(c.Stages)-1].Fields = q.Fields()
	return &c.Plan
}

type cutter struct {
	Plan
	Options
	query     *logical.Query
	ids       *logical.IDs // a copy, so that cutting leaves the query as it was
	estimator *optimize.Estimator

	tables  []Table
	inputs  map[*logical.Table]task.Input
	origins map[*logical.Column]origin
}

func (c *cutter) placeQuery() piece {
	root, output := c.query.Root, c.query.Output
	if !c.readsMuch(root) {
		return piece{node: root, tasks: 1}
	}
	if obstacle := obstacle(root); obstacle != "" {
		c.note("a query with " + obstacle)
		return piece{node: root, tasks: 1}
	}
	root = c.inlineShared(root)
	c.estimator = optimize.NewEstimator(root)
	p := c.place(root, logical.SetOf(output...), nil)
	if c.OneWriter {
		return c.gather(p, "writing one file")
	}
	var keys []*logical.Column
	for _, i := range c.WriteBy {
		keys = append(keys, output[i])
	}
	if len(keys) > 0 {
		return c.group(p, keys, "writing the partitions")
	}
	return p
}

func (c *cutter) note(work string) {
	if note := work + " runs as one task"; !slices.Contains(c.Notes, note) {
		c.Notes = append(c.Notes, note)
	}
}

// String prints each stage's plan, and the exchange that takes its rows.
func (p *Plan) String() string {
	var sections []string
	for i, s := range p.Stages {
		tasks := fmt.Sprint(s.Tasks, " tasks")
		if s.Tasks == 1 {
			tasks = "1 task"
		}
		end := "result"
		if i < len(p.Stages)-1 {
			end = exchangeName(i) + ": " + s.describeRoute()
		}
		sections = append(sections, fmt.Sprintf("== %s, from %s ==\n%s", end, tasks, s.Physical))
	}
	for _, note := range p.Notes {
		sections = append(sections, "note: "+note+"\n")
	}
	return strings.Join(sections, "\n")
}

func exchangeName(stage int) string { return fmt.Sprint("exchange ", stage+1) }

func (s *Stage) describeRoute() string {
	switch {
	case s.Route.Tasks == 1:
		return "gather"
	case !s.Route.Hashed:
		return fmt.Sprint("broadcast to ", s.Route.Tasks)
	}
	var keys []*logical.Column
	for _, i := range s.Route.Keys {
		keys = append(keys, s.Physical.Query.Output[i])
	}
	text := fmt.Sprintf("hash [%s] to %d", logical.List(keys), s.Route.Tasks)
	switch {
	case s.Route.Salted:
		text += ", heavy keys salted"
	case s.Route.Heavy != nil:
		text += ", heavy keys to all"
	}
	return text
}
