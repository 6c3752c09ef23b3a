package govalues

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Loader makes out hold one column of the given rows of a batch. The text in it must never change.
type Loader[T any] func(c *Converter, batch []T, column int, rows []int32, out *vec.Vector)

// morselRows is about as much work as makes it worth starting a goroutine.
const morselRows = 16 * vec.BatchSize

// Slice returns a table that reads rows in place.
func Slice[T any](rows []T, load Loader[T]) vec.Table { return &slice[T]{rows: rows, load: load} }

// Pointers is Slice for rows behind pointers, none of which may be nil.
func Pointers[T any](rows []*T, load Loader[*T]) vec.Table {
	return &slice[*T]{rows: rows, load: load, hasNil: func(rows []*T) bool { return slices.Contains(rows, nil) }}
}

type slice[T any] struct {
	rows   []T
	load   Loader[T]
	hasNil func([]T) bool
}

func (s *slice[T]) isSmall() bool { return len(s.rows) <= vec.BatchSize }

func (s *slice[T]) Scan(context.Context, *vec.ScanRequest) (vec.Scanner, error) {
	return &sliceScan[T]{slice: s}, nil
}

type sliceScan[T any] struct {
	*slice[T]
	claimed atomic.Int64
	// only is the reader of a table too small for a second.
	only reader[T]
}

func (s *sliceScan[T]) Morsels() int { return (len(s.rows) + morselRows - 1) / morselRows }
func (s *sliceScan[T]) Close() error { return nil }

func (s *sliceScan[T]) NewReader() vec.Reader {
	r := &s.only
	if s.Morsels() > 1 {
		r = new(reader[T])
	}
	r.source, r.load = s, s.load
	return r
}

func (s *sliceScan[T]) claim() (int, []T, error) {
	morsel := int(s.claimed.Add(1) - 1)
	if morsel >= s.Morsels() {
		return -1, nil, nil
	}
	rows := s.rows[morsel*morselRows:]
	rows = rows[:min(len(rows), morselRows)]
	if s.hasNil != nil && s.hasNil(rows) {
		return -1, nil, vec.Fault("a row of a table is a nil pointer")
	}
	return morsel, rows, nil
}

// morsels hands out a table's rows.
type morsels[T any] interface {
	// claim returns the next morsel and its number, which is -1 at the end.
	claim() (int, []T, error)
}

type reader[T any] struct {
	Converter
	source      morsels[T]
	load        Loader[T]
	batch, rest []T
}

func (r *reader[T]) NextMorsel() (morsel int, err error) {
	morsel, r.rest, err = r.source.claim()
	return morsel, err
}

func (r *reader[T]) NextBatch() (int, error) {
	n := min(len(r.rest), vec.BatchSize)
	r.batch, r.rest = r.rest[:n], r.rest[n:]
	return n, nil
}

func (r *reader[T]) Column(column int, rows []int32, out *vec.Vector) error {
	if rows == nil {
		rows = vec.AllRows(len(r.batch))
	}
	r.load(&r.Converter, r.batch, column, rows, out)
	out.Stable = true
	out.DropUnusedNulls()
	return r.err
}

func (r *reader[T]) Packed(int) (vec.Packed, bool) { return vec.Packed{}, false }
