package govalues

import (
	"context"
	"iter"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Seq returns a table that streams rows, for a plan that scans it once.
func Seq[T any](rows iter.Seq2[T, error], load Loader[T]) vec.Table { return &seq[T]{rows, load} }

type seq[T any] struct {
	rows iter.Seq2[T, error]
	load Loader[T]
}

func (s *seq[T]) Scan(ctx context.Context, _ *vec.ScanRequest) (vec.Scanner, error) {
	next, stop := iter.Pull2(s.batches(ctx))
	return &seqScan[T]{load: s.load, next: next, stop: stop}, nil
}

// batches starts with short ones, so that a LIMIT or a slow source gives its first rows soon.
func (s *seq[T]) batches(ctx context.Context) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		var batch []T
		size := 1
		for row, err := range s.rows {
			if err == nil {
				err = ctx.Err()
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if batch = append(batch, row); len(batch) < size {
				continue
			}
			if !yield(batch, nil) {
				return
			}
			batch, size = batch[:0], min(2*size, vec.BatchSize)
		}
		yield(batch, nil)
	}
}

type seqScan[T any] struct {
	load    Loader[T]
	next    func() ([]T, error, bool)
	stop    func()
	claimed int
}

// Morsels asks for a single reader, so that the iterator is never resumed from another goroutine.
func (s *seqScan[T]) Morsels() int          { return 1 }
func (s *seqScan[T]) NewReader() vec.Reader { return &reader[T]{source: s, load: s.load} }

func (s *seqScan[T]) Close() error {
	s.stop()
	return nil
}

func (s *seqScan[T]) claim() (int, []T, error) {
	rows, err, ok := s.next()
	if !ok || err != nil {
		return -1, nil, err
	}
	s.claimed++
	return s.claimed - 1, rows, nil
}

// Replayed is Seq for a plan that scans the table several times. The first scan keeps all the rows.
func Replayed[T any](rows iter.Seq2[T, error], load Loader[T]) vec.Table {
	return &replayed[T]{seq: seq[T]{rows, load}}
}

type replayed[T any] struct {
	seq[T]
	kept vec.Table
}

func (r *replayed[T]) Scan(ctx context.Context, request *vec.ScanRequest) (vec.Scanner, error) {
	if r.kept == nil {
		var all []T
		for batch, err := range r.batches(ctx) {
			if err != nil {
				return nil, err
			}
			all = append(all, batch...)
		}
		r.kept = Slice(all, r.load)
	}
	return r.kept.Scan(ctx, request)
}
