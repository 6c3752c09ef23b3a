package task

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/gob"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Inbox keeps the blocks that lines bring, in a temporary file, and gives them back in the order in which they were sent.
type Inbox struct {
	spool   *os.File
	size    int64
	tasks   map[int]*mail
	message []byte
}

// mail is what has come for one task.
type mail struct {
	blocks []block
	report Report
}

type block struct {
	header
	offset int64
	length int
}

// NewInbox returns an empty inbox whose file is in tempDir, or the system's temporary folder.
func NewInbox(tempDir string) (*Inbox, error) {
	spool, err := rows.CreateUnnamed(tempDir)
	return &Inbox{spool: spool, tasks: map[int]*mail{}}, err
}

// Close removes the file.
func (in *Inbox) Close() { _ = in.spool.Close() } // nothing in it is needed any more

func (in *Inbox) mail(task int) *mail {
	if in.tasks[task] == nil {
		in.tasks[task] = &mail{}
	}
	return in.tasks[task]
}

// numbers lists the tasks for which a line has come.
func (in *Inbox) numbers() []int { return slices.Sorted(maps.Keys(in.tasks)) }

// Add takes a line.
func (in *Inbox) Add(line []byte) error {
	task, message, err := parseLine(in.message[:0], line)
	if err != nil {
		return err
	}
	m := in.mail(task)
	if in.message = message; len(message) == 0 {
		return nil
	}
	b := block{offset: in.size}
	n, err := binary.Decode(message, binary.LittleEndian, &b.header)
	if err != nil {
		return errDamagedLine
	}
	if b.IsReport {
		var report Report
		err := gob.NewDecoder(bytes.NewReader(message[n:])).Decode(&report)
		m.report.add(report)
		return err
	}
	b.length, err = in.spool.Write(message[n:])
	m.blocks, in.size = append(m.blocks, b), in.size+int64(b.length)
	return err
}

// AddAll takes every line of r.
func (in *Inbox) AddAll(r io.Reader) error {
	lines := NewScanner(r)
	for lines.Scan() {
		if err := in.Add(lines.Bytes()); err != nil {
			return err
		}
	}
	return lines.Err()
}

// Report returns the sum of the last stage's reports.
func (in *Inbox) Report() Report { return in.mail(0).report }

// Result commits to out the rows of a job's last stage.
func (in *Inbox) Result(ctx context.Context, job *Job, out vec.Sink) error {
	last := len(job.Stages) - 1
	table, part := in.table(0, last, vec.Kinds(job.Stages[last].Fields)), out.NewPart()
	for _, b := range table.blocks {
		if err := cmp.Or(ctx.Err(), table.read(b)); err != nil {
			return err
		}
		if err := part.Add(table.batch); err != nil {
			return err
		}
		if err := part.Commit(); err != nil {
			return err
		}
	}
	return nil
}

// table returns the rows that a stage sent to a task.
func (in *Inbox) table(task, stage int, kinds []vec.Kind) *received {
	blocks := slices.DeleteFunc(slices.Clone(in.mail(task).blocks), func(b block) bool { return int(b.Stage) != stage })
	slices.SortFunc(blocks, func(a, b block) int {
		return cmp.Or(cmp.Compare(a.Sender, b.Sender), cmp.Compare(a.Sequence, b.Sequence))
	})
	return &received{spool: in.spool, blocks: blocks, batch: vec.NewBatch(kinds)}
}

// received is a table of one morsel. Each scan of it is a copy that serves as its own reader.
type received struct {
	spool  *os.File
	blocks []block

	claimed       bool
	batch         *vec.Batch
	packed, plain []byte
}

func (r *received) read(b block) (err error) {
	packed := vec.Sized(&r.packed, b.length)
	if _, err := r.spool.ReadAt(packed, b.offset); err != nil {
		return err
	}
	if r.plain, err = s2.Decode(r.plain[:cap(r.plain)], packed); err != nil {
		return rows.ErrDamagedBlock
	}
	return rows.DecodeBlock(r.plain, r.batch)
}

func (r *received) Scan(context.Context, *vec.ScanRequest) (vec.Scanner, error) {
	return &received{spool: r.spool, blocks: r.blocks, batch: vec.NewBatch(r.batch.Kinds())}, nil
}

func (r *received) Morsels() int                  { return 1 }
func (r *received) NewReader() vec.Reader         { return r }
func (r *received) Close() error                  { return nil }
func (r *received) Packed(int) (vec.Packed, bool) { return vec.Packed{}, false }

func (r *received) NextMorsel() (int, error) {
	if r.claimed {
		return -1, nil
	}
	r.claimed = true
	return 0, nil
}

func (r *received) NextBatch() (int, error) {
	if len(r.blocks) == 0 {
		return 0, nil
	}
	err := r.read(r.blocks[0])
	r.blocks = r.blocks[1:]
	return r.batch.Len, err
}

func (r *received) Column(column int, rows []int32, out *vec.Vector) error {
	if rows == nil {
		out.Data = r.batch.Cols[column].Data
	} else {
		out.Gather(&r.batch.Cols[column].Data, rows)
	}
	return nil
}
