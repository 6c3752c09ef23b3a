// Package store holds cached tables, and gathers statistics on any table.
//
// A table is cut into segments, which are the morsels of its scans. Each column
// of a segment is stored as narrowly as its values allow, free of pointers, and
// with its range, by which scans skip it.
package store

import (
	"context"
	"slices"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// segmentRows is small enough to share work evenly, and large enough to read memory in long strides.
const segmentRows = 16 * vec.BatchSize

// Table is an immutable vec.Table in memory.
type Table struct {
	fields   []vec.Field
	runs     []*run
	segments []segment // of all the runs
	rows     int
	columns  []vec.ColumnStats

	sampled sync.Once
	stats   vec.Stats
}

// run is rows that were built together, and so share dictionaries.
type run struct {
	segments []segment
	rows     int
	bytes    int64
	columns  []vec.ColumnStats
}

type segment struct {
	rows   int
	chunks []chunk
}

func newTable(fields []vec.Field, runs []*run) *Table {
	t := &Table{fields: slices.Clone(fields), runs: runs, columns: make([]vec.ColumnStats, len(fields))}
	for _, r := range runs {
		for i, f := range fields {
			t.columns[i] = follow(f.Type.Kind(), t.columns[i], r.columns[i])
		}
		t.segments = append(t.segments, r.segments...)
		t.rows += r.rows
	}
	for i, c := range t.columns {
		t.fields[i].NotNull = c.Nulls == 0
	}
	return t
}

// Fields returns the columns, which are NotNull if they hold no NULL.
func (t *Table) Fields() []vec.Field { return t.fields }

// Rows returns the number of rows.
func (t *Table) Rows() int { return t.rows }

// Bytes returns the memory that the table's values take.
func (t *Table) Bytes() (n int64) {
	for _, r := range t.runs {
		n += r.bytes
	}
	return n
}

// Stats describes the table. All is exact but some distinct counts.
func (t *Table) Stats() *vec.Stats {
	t.sampled.Do(func() {
		t.stats = vec.Stats{Rows: float64(t.rows), Columns: t.columns, Sample: t.sample()}
	})
	return &t.stats
}

// sample draws a row from each of some equal stretches of the table.
func (t *Table) sample() *vec.Batch {
	n := min(t.rows, sampleRows)
	sample, one := newSample(t.fields, n), vec.NewBatch(vec.Kinds(t.fields))
	segments, start := t.segments, 0
	for i := range n {
		from, to := int64(i)*int64(t.rows)/int64(n), int64(i+1)*int64(t.rows)/int64(n)
		row := int(from) + int(mix(uint64(i))%uint64(to-from))
		for row >= start+segments[0].rows {
			segments, start = segments[1:], start+segments[0].rows
		}
		rows := []int32{int32(row - start)}
		for c, v := range one.Cols {
			segments[0].chunks[c].read(0, segments[0].rows, rows, v)
			sample.Cols[c].Set(i, v.Get(0))
		}
	}
	return sample
}

// smallRun is the size below which a run is always rebuilt with the rows that follow it.
const smallRun = 256

// Append returns a table of the rows of t and then those of more, which has the same column types.
// Each run is kept over twice as long as the next, so there are few, and a row is seldom rebuilt.
func (t *Table) Append(more *Table) *Table {
	runs := slices.Concat(t.runs, more.runs)
	if len(runs) < 2 {
		return newTable(t.fields, runs)
	}
	first, rows := len(runs)-1, runs[len(runs)-1].rows
	for first > 0 && (first > len(t.runs) || runs[first-1].rows <= max(2*rows, smallRun)) {
		first--
		rows += runs[first].rows
	}
	if first < len(runs)-1 {
		var pieces []segment
		for _, r := range runs[first:] {
			for _, s := range r.segments {
				pieces = append(pieces, segment{s.rows, slices.Clone(s.chunks)})
			}
		}
		runs = slices.Replace(runs, first, len(runs), buildRun(t.fields, pieces))
	}
	return newTable(t.fields, runs)
}

// Scan implements vec.Table.
func (t *Table) Scan(_ context.Context, request *vec.ScanRequest) (vec.Scanner, error) {
	return &scanner{table: t, request: request}, nil
}
