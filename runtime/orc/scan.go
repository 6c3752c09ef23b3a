package orc

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// batchBytes is about the most of a stripe that one batch stands for, so that long rows make short batches.
const batchBytes = 8 << 20

// scanner hands out a file's stripes.
type scanner struct {
	*files.Request
	ctx    context.Context
	footer *footer
	handle files.Handle
	// statistics are by stripe, and are read only if there is a filter.
	statistics []message

	stripes []int // those in the request's range
	claimed atomic.Int64
}

func (format) Scan(ctx context.Context, request *files.Request) (vec.Scanner, error) {
	handle, _, err := request.File.OpenAt()
	if err != nil {
		return nil, err
	}
	s := &scanner{Request: request, ctx: ctx, footer: request.Layout.Detail.(*footer), handle: handle}
	for i, info := range s.footer.stripes {
		if info.rows > 0 && request.Start <= info.streams.offset && info.streams.offset < request.End {
			s.stripes = append(s.stripes, i)
		}
	}
	if len(request.Filtered) > 0 && len(s.stripes) > 0 {
		metadata, err := s.footer.readMessage(handle, s.footer.metadata)
		if err != nil {
			return nil, errors.Join(err, handle.Close())
		}
		if statistics := metadata.list(metadataStripes); len(statistics) == len(s.footer.stripes) {
			s.statistics = statistics
		}
	}
	return s, nil
}

func (s *scanner) Morsels() int { return len(s.stripes) }

func (s *scanner) NewReader() vec.Reader {
	return &reader{
		scanner: s, columns: make([]column, len(s.Fields)),
		stripe: stripe{file: s.handle, footer: s.footer, streams: map[[2]int]*stream{}},
	}
}

func (s *scanner) Close() error { return s.handle.Close() }

// reader decodes stripes for one thread.
type reader struct {
	scanner *scanner
	stripe  stripe
	columns []column

	number int // of the stripe in the file
	opened bool
	// The batch is the stripe's rows from row on, which end at rows.
	row, rows       int64
	batch, maxBatch int
}

// column is a decoder and the row that it has reached.
type column struct {
	decode decoder
	row    int64
	values vec.Vector
}

func (r *reader) NextMorsel() (int, error) {
	morsel := int(r.scanner.claimed.Add(1) - 1)
	if morsel >= len(r.scanner.stripes) {
		return -1, nil
	}
	r.number, r.opened = r.scanner.stripes[morsel], false
	r.row, r.rows, r.batch = 0, 0, 0
	return morsel, nil
}

func (r *reader) NextBatch() (int, error) {
	if !r.opened && r.scanner.mayMatch(r.number) {
		if err := r.open(r.scanner.footer.stripes[r.number]); err != nil {
			return 0, fmt.Errorf("stripe %d: %w", r.number+1, err)
		}
	}
	r.opened, r.row = true, r.row+int64(r.batch)
	r.batch = int(min(r.rows-r.row, int64(r.maxBatch)))
	return r.batch, nil
}

func (r *reader) open(info stripeInfo) error {
	for i := range r.columns {
		r.columns[i].decode, r.columns[i].row = nil, 0
	}
	rowBytes := 1 + info.streams.length/info.rows
	r.rows, r.maxBatch = info.rows, int(min(1+batchBytes/rowBytes, vec.BatchSize))
	return r.stripe.open(info)
}

func (r *reader) Column(column int, rows []int32, out *vec.Vector) error {
	c, s := &r.columns[column], &r.stripe
	if c.decode == nil {
		c.decode, c.values.Kind = s.columnOf(s.footer.columns[r.scanner.Positions[column]]), out.Kind
	}
	// Batches for which the column was not asked are decoded now, and dropped.
	for ; c.row < r.row && s.err == nil; c.row += int64(r.maxBatch) {
		c.decode(r.maxBatch, &c.values)
		s.fail(r.scanner.ctx.Err())
	}
	if c.row += int64(r.batch); s.err == nil {
		c.decode(r.batch, &c.values)
	}
	switch {
	case s.err != nil:
		return fmt.Errorf("stripe %d, column %s: %w", r.number+1, vec.QuoteName(r.scanner.Fields[column].Name), s.err)
	case rows == nil:
		out.Data = c.values.Data
	default:
		out.Gather(&c.values.Data, rows)
	}
	return nil
}

func (*reader) Packed(int) (vec.Packed, bool) { return vec.Packed{}, false }
