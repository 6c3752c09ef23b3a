package exec

import (
	"context"
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Counted counts the rows of its input, for Env.Profile. Only a plan that is to be measured has any.
type Counted struct {
	Number int
	Input  Operator
}

// Count is what a Counted found, over all its runs.
type Count struct {
	Runs, Rows int64
	// Reads is set if the input is a Scan.
	Reads Reads
}

func (c *Counted) produce(q *query, next pipeline) error {
	var rows atomic.Int64
	reads := entry(&q.Profile.Counts, c.Number).Reads
	if _, scans := c.Input.(*Scan); scans {
		outer := q.Scanning
		q.Scanning = func(int) *Reads { return &reads }
		defer func() { q.Scanning = outer }()
	}
	err := c.Input.produce(q, func(w *worker) consumer { return rowCounter{next(w), &rows} })
	count := entry(&q.Profile.Counts, c.Number)
	*count = Count{count.Runs + 1, count.Rows + rows.Load(), reads}
	return err
}

type rowCounter struct {
	consumer
	rows *atomic.Int64
}

func (c rowCounter) push(b *vec.Batch) error {
	c.rows.Add(int64(b.Len))
	return c.consumer.push(b)
}

// Reads counts what a table gives to scans. While one runs, the fields must be read atomically.
type Reads struct {
	// Rows are counted before the scan's tests.
	Rows int64
	// Morsels were taken, of about Expected, and the Skipped among them gave no rows.
	Morsels, Skipped, Expected int64
	// Pruned counts the files that were ruled out by their partition.
	Pruned int64
	// Closed counts the scans that have ended.
	Closed int64
}

// Table returns a table to scan, which is counted if Scanning asks for that.
func (e *Env) Table(i int) vec.Table {
	if e.Scanning == nil {
		return e.Tables[i]
	}
	return countedTable{e.Tables[i], e.Scanning(i)}
}

type countedTable struct {
	vec.Table
	reads *Reads
}

func (t countedTable) Scan(ctx context.Context, request *vec.ScanRequest) (vec.Scanner, error) {
	counted := *request
	counted.Matches = func(column int, value vec.Value) bool {
		matches := request.Matches(column, value)
		if !matches {
			atomic.AddInt64(&t.reads.Pruned, 1)
		}
		return matches
	}
	scanner, err := t.Table.Scan(ctx, &counted)
	if err != nil {
		return nil, err
	}
	atomic.AddInt64(&t.reads.Expected, int64(scanner.Morsels()))
	return countedScanner{scanner, t.reads}, nil
}

type countedScanner struct {
	vec.Scanner
	reads *Reads
}

func (s countedScanner) Close() error {
	atomic.AddInt64(&s.reads.Closed, 1)
	return s.Scanner.Close()
}

func (s countedScanner) NewReader() vec.Reader {
	return &countedReader{Reader: s.Scanner.NewReader(), reads: s.reads}
}

type countedReader struct {
	vec.Reader
	reads *Reads
	fresh bool // no batch of the morsel has been asked for
}

func (r *countedReader) NextMorsel() (int, error) {
	morsel, err := r.Reader.NextMorsel()
	if r.fresh = morsel >= 0; r.fresh {
		atomic.AddInt64(&r.reads.Morsels, 1)
	}
	return morsel, err
}

func (r *countedReader) NextBatch() (int, error) {
	n, err := r.Reader.NextBatch()
	if atomic.AddInt64(&r.reads.Rows, int64(n)); r.fresh && n == 0 {
		atomic.AddInt64(&r.reads.Skipped, 1)
	}
	r.fresh = false
	return n, err
}
