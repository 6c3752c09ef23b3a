// Package task is the executor's side of a distributed query: a process that reads lines,
// runs one stage's plan over its share of the rows, and writes lines for the next stage.
// Whoever schedules it need only bring each line to the task whose number starts it.
//
// A task is repeatable. It works on one thread and reads its blocks in a fixed order, however
// they arrived, so a second attempt sends the same rows to the same places as the first.
package task

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Job is all that tasks must know of one execution, besides the plans.
type Job struct {
	// Stages has each stage after those that feed it. The last gives the result.
	Stages []Stage
	Tables []Table
	Params []vec.Value
	// Dir is the driver's working folder, if some path is relative to it.
	Dir string

	// Allowance is the bytes that all the tasks of an executor may take, and Slots
	// their number, or 0 for one a processor. MemoryLimit, if not 0, bounds each besides.
	Allowance, MemoryLimit int64
	Slots                  int

	// Folder is where the last stage leaves files: a Copy's, or else a large result's.
	Folder string
	Copy   *Copy
}

// Tasks returns the number of tasks in all the stages.
func (j *Job) Tasks() (n int) {
	for _, s := range j.Stages {
		n += s.Tasks
	}
	return n
}

// Stage is a plan that some tasks run, each on other rows.
type Stage struct {
	Tasks int
	// Inputs gives the plan's tables, and Fields its result.
	Inputs []Input
	Fields []vec.Field
	Route  Route
}

// Input is one table of a stage's plan.
type Input struct {
	From Source
	// Index is a position in Job.Stages for an Exchange, and otherwise in Job.Tables.
	Index int
}

// Source says which rows a task finds in an input.
type Source uint8

// The sources.
const (
	WholeTable Source = iota
	TableShare        // a run of the table's splits
	Exchange          // what an earlier stage sent to this task
)

// Route says which of the next stage's Tasks get a row.
type Route struct {
	Tasks int
	// Hashed sends it to the one that the columns at Keys choose, and otherwise all get it.
	Hashed bool
	Keys   []int
	// Heavy lists the hashes of keys with too many rows for one task. On one side of a join those
	// rows are Salted, which deals them to the tasks in turn. On the other, every task gets them.
	Heavy  []uint64
	Salted bool
}

// Table is files that every executor sees, or else rows that come with the job.
type Table struct {
	Definition files.Definition
	// Splits fixes the files, so that one that appears meanwhile changes no attempt's rows.
	Splits []files.Split
	// Lines, if not nil, is what Pack made of a table in memory.
	Lines []byte
}

// Bytes returns the size of the files.
func (t Table) Bytes() (total int64) {
	for _, s := range t.Splits {
		total += s.End - s.Start
	}
	return total
}

// share returns the splits of one of n tasks. Their shares are in order, and about equal in bytes.
func (t Table) share(task, n int) (splits []files.Split) {
	total, before := t.Bytes(), int64(0)
	for _, s := range t.Splits {
		if middle := before + (s.End-s.Start)/2; middle*int64(n)/(total+1) == int64(task) {
			splits = append(splits, s)
		}
		before += s.End - s.Start
	}
	return splits
}

// Copy has the last stage write its rows, as files.Target describes, under Name in a folder of each attempt's own.
type Copy struct {
	Name, Format string
	Options      files.Options
	PartitionBy  []string
}

// Report is what tasks pass on besides rows. Only one attempt's report counts, as only one's rows do.
type Report struct {
	// Tasks counts those whose reports are summed here.
	Tasks int
	// Shuffled is the bytes of the lines that crossed from one stage to another.
	Shuffled int64
	// Files names what the last stage left in Job.Folder.
	Files    []string
	Warnings []string
}

func (r *Report) add(other Report) {
	r.Tasks, r.Shuffled = r.Tasks+other.Tasks, r.Shuffled+other.Shuffled
	r.Files, r.Warnings = append(r.Files, other.Files...), append(r.Warnings, other.Warnings...)
}
