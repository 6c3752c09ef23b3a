package store

import (
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

type scanner struct {
	table   *Table
	request *vec.ScanRequest
	claimed atomic.Int64
}

func (s *scanner) Morsels() int          { return (s.table.rows + segmentRows - 1) / segmentRows }
func (s *scanner) NewReader() vec.Reader { return &reader{scanner: s} }
func (s *scanner) Close() error          { return nil }

// mayMatch reports whether the ranges of a segment's columns let any row pass.
func (s *scanner) mayMatch(seg segment) bool {
	for _, column := range s.request.Filtered {
		stats, mayMatch := &seg.chunks[column].stats, s.request.MayMatch
		if stats.Nulls == 0 && s.request.MayMatchNotNull != nil {
			mayMatch = s.request.MayMatchNotNull
		}
		if stats.HasRange && !mayMatch(column, stats.Min, stats.Max) {
			return false
		}
	}
	return true
}

type reader struct {
	*scanner
	segment segment
	from, n int // the batch
}

func (r *reader) NextMorsel() (int, error) {
	morsel := int(r.claimed.Add(1) - 1)
	if morsel >= len(r.table.segments) {
		return -1, nil
	}
	r.segment, r.from, r.n = r.table.segments[morsel], 0, 0
	if !r.mayMatch(r.segment) {
		r.segment = segment{}
	}
	return morsel, nil
}

func (r *reader) NextBatch() (int, error) {
	r.from += r.n
	r.n = min(vec.BatchSize, r.segment.rows-r.from)
	return r.n, nil
}

func (r *reader) Column(column int, rows []int32, out *vec.Vector) error {
	r.segment.chunks[column].read(r.from, r.n, rows, out)
	if stats := &r.table.columns[column]; out.Kind == vec.IntKind {
		out.Bounded, out.Min, out.Max = true, stats.Min.Int, stats.Max.Int
	}
	return nil
}

func (r *reader) Packed(column int) (p vec.Packed, ok bool) {
	c, to := &r.segment.chunks[column], r.from+r.n
	switch {
	case c.ints.Width > 0:
		p.Bytes, p.Width = c.ints.Slice(r.from, to).Bytes, c.ints.Width
		p.Base, p.Max, p.Dict = c.ints.Base, c.max, c.dict
	case c.text.Starts != nil:
		p.Text = c.text.Slice(r.from, to)
	default:
		return p, false
	}
	if c.nulls != nil {
		p.Nulls = c.nulls[r.from/64 : (to+63)/64]
	}
	return p, true
}
