package chunk

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// reader walks over the batches of blocks, which are its morsels.
type reader struct {
	scanner *scanner
	rower   Rower
	buffer  *[]byte
	block   *block
	started bool
}

func (r *reader) NextMorsel() (morsel int, err error) {
	if r.block != nil {
		r.block.join() // before its buffer is reused
	}
	if err := r.scanner.ctx.Err(); err != nil {
		return -1, err
	}
	r.block, morsel = r.scanner.claim(r)
	r.started = false
	return morsel, nil
}

func (r *reader) NextBatch() (int, error) {
	if b := r.block; !r.started {
		if b.join(); b.err != nil {
			return 0, b.err
		}
		r.started = true
		if err := checkUTF8(b.rows); err != nil {
			return 0, r.explain(err)
		}
		if err := r.rower.Start(b.rows, b.last); err != nil {
			return 0, r.explain(err)
		}
	}
	n, err := r.rower.NextBatch()
	return n, r.explain(err)
}

// parsingReader is a vec.Reader.
type parsingReader struct {
	*reader
	parser Parser
}

func (r parsingReader) Column(column int, rows []int32, out *vec.Vector) error {
	return r.explain(r.parser.Column(column, rows, out))
}

func (parsingReader) Packed(int) (vec.Packed, bool) { return vec.Packed{}, false }

func (r *reader) explain(err error) error {
	fault, ok := errors.AsType[*Fault](err)
	if !ok {
		return err
	}
	err = r.block.locate(fault.At, fault.Err)
	if w := r.scanner.widener; w != nil && fault.Misfit {
		return w.widen(r.scanner.ctx, fault.Column, err)
	}
	return err
}

// widener infers a file's columns from all its rows, so that one new plan answers every misfit in it.
type widener struct {
	format  files.Format
	request *files.Request

	once   sync.Once
	layout *files.Layout
	err    error
}

func (w *widener) widen(ctx context.Context, column int, misfit error) error {
	w.once.Do(func() {
		source := w.request.Source
		source.Whole, source.Warn = true, func(string) {}
		w.layout, w.err = w.format.Inspect(ctx, &source)
	})
	if w.err != nil {
		return w.err
	}
	fields := w.layout.Fields
	if column >= 0 {
		// No type short of text may hold this file's values together with those of the others.
		if narrow := w.request.Fields[column]; files.MergeFields(w.request.Fields, fields)[column].Type.Equal(narrow.Type) {
			fields = append(slices.Clone(fields), vec.Field{Name: narrow.Name, Type: vec.Varchar.Type()})
		}
	}
	return &files.WidenError{Fields: fields, Err: misfit}
}

// Sample runs a rower over the first rows, or over all if the source asks for the whole file,
// and calls visit with the size of each batch. It returns a layout that lacks only fields and detail.
func (in *Input) Sample(ctx context.Context, framing Framing, rower Rower, visit func(rows int) error) (layout *files.Layout, err error) {
	s, err := in.newScanner(ctx, framing, 0, math.MaxInt64)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, s.Close()) }()
	s.blockSize = max(1, min(s.blockSize, in.sample))
	var rows, read int64
	for r := s.newReader(rower); !s.finished && (rows == 0 || read < in.sample); read += int64(len(r.block.rows)) {
		n, err := r.visitMorsel(visit)
		if err != nil {
			return nil, err
		}
		rows += n
	}
	layout = &files.Layout{Guessed: true, Sampled: !s.finished, Stats: &vec.Stats{Rows: float64(rows)}}
	if layout.Sampled {
		layout.Stats.Rows *= max(1, float64(s.size())/float64(read))
	}
	return layout, nil
}

func (r *reader) visitMorsel(visit func(rows int) error) (rows int64, err error) {
	if _, err := r.NextMorsel(); err != nil {
		return 0, err
	}
	for {
		n, err := r.NextBatch()
		if n == 0 || err != nil {
			return rows, err
		}
		if err := visit(n); err != nil {
			return 0, r.explain(err)
		}
		rows += int64(n)
	}
}

var allRows = func() (rows [vec.BatchSize]int32) {
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}()

// Rows returns the rows that vec.Reader.Column is asked for in a batch of n.
func Rows(rows []int32, n int) []int32 {
	if rows == nil {
		return allRows[:n]
	}
	return rows
}

// Ends lists -1 and then the positions that a mask marks, so that each piece of text lies between two neighbours.
func Ends(marks simd.Mask, buffer *[]int32) []int32 {
	n := 1 + marks.Count()
	if room := n + 64; cap(*buffer) < room { // Select is fastest with a word's worth to spare
		*buffer = make([]int32, room+room/8)
	}
	(*buffer)[0] = -1
	marks.Select((*buffer)[1:])
	return (*buffer)[:n]
}
