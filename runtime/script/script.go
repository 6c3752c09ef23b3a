// Package script defines what statements compile to: steps that are plain data,
// around plans. Package program runs them, whether they come from a session one
// at a time, or from a literal in an executable or a plugin.
//
// A host reads a plugin's Script as if it were of its own copy of this package,
// so nothing here may need a type assertion.
package script

import (
	"context"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Script is the steps of a whole SQL file.
type Script struct {
	// Source is the file's name, without its folder.
	Source string
	Steps  []*Step
}

// Action says what a step does, and so which of its fields count.
type Action string

// The actions.
const (
	Declare Action = "declare" // makes Table from Definition
	Insert  Action = "insert"  // adds Query's rows to Table
	Cache   Action = "cache"   // keeps Query's rows, to be read in place of Table's files
	Uncache Action = "uncache"
	Drop    Action = "drop"
	Set     Action = "set"     // changes Setting to Text
	Print   Action = "print"   // gives Query's rows
	Explain Action = "explain" // gives Text, or the one value of Query if that is set
	List    Action = "list"    // gives Listing, with the size of each table
	Copy    Action = "copy"    // writes Query's rows to Target
)

// Step is one effect of a statement.
type Step struct {
	Action Action
	// Name is the statement's own, from a comment above it.
	Name string
	// Place and Excerpt show the statement in errors. A session leaves them empty.
	Place, Excerpt string
	// Table counts from 1. Every CREATE takes a new number, so names matter only when compiling.
	Table      int
	Definition *Table
	Query      *Query
	// Args, if set, gives one row that holds the step's parameters, in columns named after them.
	Args    *Query
	Target  *Target
	Listing []Listed

	Setting, Text string
}

// Table describes a table, which is in memory unless it has Files.
type Table struct {
	Name string
	// Columns may be left for Files to supply.
	Columns []vec.Field
	// Keys lists the sets of columns in which no two rows may be equal.
	Keys  [][]int
	Files *Files
}

// Files says where a table's rows lie, as files.Definition does.
type Files struct {
	Format string
	// Inferred means that Format came from the names of files, so other files' names may overrule it.
	Inferred bool
	// InData means that Location was found in a --data folder, so another such folder must have the table too.
	InData bool
	// Written means that the step before this table's declaration writes its files, so Location cannot be overridden.
	Written    bool
	Location   Location
	Options    map[string]string
	Partitions []vec.Field
}

// Location is some paths, or else a query for the one path that parameters decide.
type Location struct {
	Paths []string
	Query *Query
}

// Target says how to write a result, as files.Target does.
type Target struct {
	// Format is empty if the path's extension decides it.
	Format      string
	Location    Location
	Options     map[string]string
	PartitionBy []string
	Overwrite   bool
	// MustBeNew forbids replacing a file.
	MustBeNew bool
}

// Listed is a line of SHOW TABLES. Table is 0 for one that has no rows in memory.
type Listed struct {
	Name, Kind string
	Table      int
}

// Plan is a query in runnable form, such as an *exec.Plan.
type Plan interface {
	Run(ctx context.Context, env exec.Env, out vec.Sink) error
}

// Query is a plan, with what it needs and what it gives.
type Query struct {
	Plan   Plan
	Tables []int
	Params []Param
	Fields []vec.Field
}

// Param is a parameter of a query.
type Param struct {
	Name     string
	Type     vec.Type
	Nullable bool
	// Clock marks the time at which the execution starts, which users do not give.
	Clock bool
}

// Queries returns all the queries that the step runs.
func (s *Step) Queries() []*Query {
	all := []*Query{s.Args, s.Query}
	if s.Target != nil {
		all = append(all, s.Target.Location.Query)
	}
	if s.Definition != nil && s.Definition.Files != nil {
		all = append(all, s.Definition.Files.Location.Query)
	}
	return slices.DeleteFunc(all, func(q *Query) bool { return q == nil })
}

// Params returns the parameters that whoever runs the step must give. One may be listed twice.
func (s *Step) Params() (params []Param) {
	for _, q := range s.Queries() {
		if params = append(params, q.Params...); q == s.Args {
			break
		}
	}
	return slices.DeleteFunc(params, func(p Param) bool { return p.Clock })
}

// Prints reports whether the step gives a result.
func (s *Step) Prints() bool { return s.Action == Print || s.Action == Explain || s.Action == List }

// Link gives the queries of a literal their plans, in the order of its steps' Queries.
func Link(s *Script, plans ...Plan) *Script {
	for _, step := range s.Steps {
		for _, q := range step.Queries() {
			q.Plan, plans = plans[0], plans[1:]
		}
	}
	return s
}

// Names lists the statements that have a name.
func (s *Script) Names() (all []string) {
	for _, step := range s.Steps {
		if step.Name != "" {
			all = append(all, step.Name)
		}
	}
	return slices.Compact(all)
}

// Only returns the steps of the statement with this name, after those that set up
// the tables it reads. It returns nil if there is no such statement.
func (s *Script) Only(name string) (steps []*Step) {
	needed, found := map[int]bool{}, false
	for _, step := range slices.Backward(s.Steps) {
		found = found || step.Name == name
		if step.Name != name && (!found || step.Action != Set && !needed[step.Table]) {
			continue
		}
		steps = append(steps, step)
		needed[step.Table] = step.Table != 0
		for _, q := range step.Queries() {
			for _, table := range q.Tables {
				needed[table] = true
			}
		}
		for _, listed := range step.Listing {
			needed[listed.Table] = listed.Table != 0
		}
	}
	slices.Reverse(steps)
	return steps
}
