package task

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Program is what is compiled for a query: a plan for each stage, and the formats of its files.
type Program struct {
	Plans   []*exec.Plan
	Formats files.Formats
}

// Serve runs the tasks of a stage for which in has lines, and writes their lines to out.
func (p Program) Serve(ctx context.Context, job *Job, stage int, in io.Reader, out io.Writer) error {
	inbox, err := NewInbox("")
	if err != nil {
		return err
	}
	defer inbox.Close()
	if err := inbox.AddAll(in); err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(out, 64<<10)
	for _, number := range inbox.numbers() {
		a := &attempt{
			ctx: ctx, program: p, job: job, stage: job.Stages[stage], number: number, inbox: inbox,
			lines:  &lineWriter{out: buffered, next: header{Stage: int32(stage), Sender: int32(number)}},
			report: inbox.mail(number).report,
		}
		if err := a.run(p.Plans[stage], stage == len(job.Stages)-1); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// minMemory is what a task may take however many share an allowance.
const minMemory = 48 << 20

// Memory returns the bytes that one task's process may take.
func (j *Job) Memory() int64 {
	return max(minMemory, j.Allowance/int64(cmp.Or(j.Slots, runtime.NumCPU())))
}

// budget leaves a quarter of the memory for what operators do not count.
func (j *Job) budget() *mem.Budget {
	limit := j.Memory() / 4 * 3
	return &mem.Budget{Limit: min(limit, cmp.Or(j.MemoryLimit, limit))}
}

// attempt is one run of one task.
type attempt struct {
	ctx     context.Context
	program Program
	job     *Job
	stage   Stage
	number  int

	inbox    *Inbox
	unpacked []*Inbox // the tables that came with the job
	lines    *lineWriter
	report   Report
}

func (a *attempt) run(plan *exec.Plan, last bool) error {
	defer func() {
		for _, inbox := range a.unpacked {
			inbox.Close()
		}
	}()
	env := exec.Env{Params: a.job.Params, Threads: 1, Budget: a.job.budget()}
	for _, input := range a.stage.Inputs {
		table, err := a.open(input)
		if err != nil {
			return err
		}
		env.Tables = append(env.Tables, table)
	}
	deliver := a.exchange
	if last && a.job.Copy != nil {
		deliver = a.copy
	} else if last {
		deliver = a.result
	}
	if err := deliver(func(out vec.Sink) error { return plan.Run(a.ctx, env, out) }); err != nil {
		return err
	}
	a.report.Tasks++
	var report bytes.Buffer
	if err := gob.NewEncoder(&report).Encode(a.report); err != nil {
		return err
	}
	a.lines.next.IsReport = true
	_, err := a.lines.send(0, report.Bytes())
	return err
}

func (a *attempt) open(input Input) (vec.Table, error) {
	if input.From == Exchange {
		return a.inbox.table(a.number, input.Index, vec.Kinds(a.job.Stages[input.Index].Fields)), nil
	}
	table := a.job.Tables[input.Index]
	if table.Lines != nil {
		inbox, err := NewInbox("")
		if err != nil {
			return nil, err
		}
		a.unpacked = append(a.unpacked, inbox)
		err = inbox.AddAll(bytes.NewReader(table.Lines))
		return inbox.table(0, 0, vec.Kinds(table.Definition.Columns)), err
	}
	warn := func(message string) { a.report.Warnings = append(a.report.Warnings, message) }
	whole, err := files.Open(a.ctx, table.Definition, files.Config{Formats: a.program.Formats, Warn: warn})
	if err != nil {
		return nil, err
	}
	if input.From == TableShare {
		return whole.Only(table.share(a.number, a.stage.Tasks)...), nil
	}
	return whole.Only(table.Splits...), nil
}

// rowSource commits a task's rows to a sink.
type rowSource = func(vec.Sink) error

func send(rows rowSource, out *outbox) error {
	if err := rows(out); err != nil {
		return err
	}
	return out.flush()
}

// Pack returns the Lines of a table with the given columns.
func Pack(ctx context.Context, table vec.Table, fields []vec.Field) ([]byte, error) {
	scan := &exec.Scan{Outputs: len(fields)}
	for i, f := range fields {
		scan.Columns = append(scan.Columns, exec.ScanColumn{Index: i, Kind: f.Type.Kind()})
	}
	rows := func(out vec.Sink) error {
		return (&exec.Plan{Root: scan}).Run(ctx, exec.Env{Tables: []vec.Table{table}, Threads: 1}, out)
	}
	packed := bytes.NewBufferString("0\t" + Start + "\n")
	err := send(rows, newOutbox(Route{Tasks: 1}, &lineWriter{out: packed}))
	return packed.Bytes(), err
}

func (a *attempt) exchange(rows rowSource) error {
	if a.number == 0 {
		if _, err := fmt.Fprint(a.lines.out, Everyone, "\t"+Start+"\n"); err != nil {
			return err
		}
	}
	out := newOutbox(a.stage.Route, a.lines)
	err := send(rows, out)
	a.report.Shuffled += out.sent
	return err
}

// fileName returns a name in the job's folder that no other attempt has, and reports it.
func (a *attempt) fileName() string {
	name := rand.Text()
	a.report.Files = append(a.report.Files, name)
	return filepath.Join(a.job.Folder, name)
}

func (a *attempt) copy(rows rowSource) error {
	to, folder := a.job.Copy, a.fileName()
	if err := os.Mkdir(folder, 0o777); err != nil {
		return fmt.Errorf("an executor cannot write beside the target: %w", err)
	}
	target := files.Target{Path: filepath.Join(folder, to.Name), Format: a.program.Formats.Named(to.Format), Options: to.Options, PartitionBy: to.PartitionBy}
	out, err := files.Create(a.ctx, target, a.stage.Fields)
	if err != nil {
		return err
	}
	defer out.Abort()
	if err := rows(out); err != nil {
		return err
	}
	return out.Commit()
}

// result leaves the rows in a file, if this machine sees the job's folder, and otherwise sends them to the driver.
func (a *attempt) result(rows rowSource) error {
	file, err := os.Create(a.fileName())
	if err != nil {
		a.report.Files = nil
		return send(rows, newOutbox(Route{Tasks: 1}, a.lines))
	}
	err = send(rows, newOutbox(Route{Tasks: 1}, &lineWriter{out: file, next: a.lines.next}))
	return cmp.Or(err, file.Close())
}
