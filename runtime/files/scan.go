package files

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Scan implements vec.Table. It has at most one file open for each reader, and one more.
func (t *Table) Scan(ctx context.Context, request *vec.ScanRequest) (vec.Scanner, error) {
	files, err := t.filesToScan()
	if err != nil {
		return nil, err
	}
	pieces, err := t.planScan(ctx, files, request)
	if err != nil {
		return nil, err
	}
	s := &scanner{ctx: ctx, table: t, waiting: pieces}
	if err := s.advance(); err != nil {
		return nil, err
	}
	if s.current != nil {
		s.morsels = s.current.scanner.Morsels() + len(s.waiting)*max(1, s.current.scanner.Morsels())
	}
	return s, nil
}

func (t *Table) filesToScan() ([]*File, error) {
	if t.splits != nil {
		l := lister{table: t}
		for _, split := range t.splits {
			if err := l.add(split.Path); err != nil {
				return nil, err
			}
		}
		return l.files, nil
	}
	files, passedOver, err := t.list()
	if passedOver != nil {
		t.config.Warn(fmt.Sprintf("files such as %s are passed over, because the table is %s", passedOver.Path, t.format.Name()))
	}
	return files, err
}

// scanner chains the scans of several files, and numbers their morsels as one sequence.
type scanner struct {
	ctx     context.Context
	table   *Table
	morsels int

	mutex   sync.Mutex
	waiting []*piece
	current *openPiece // nil at the end
	open    []*openPiece
	next    int
	err     error
}

type openPiece struct {
	*piece
	scanner vec.Scanner
	users   int // its readers, and one while it is current
}

func (s *scanner) Morsels() int { return s.morsels }

func (s *scanner) NewReader() vec.Reader { return &reader{scanner: s} }

func (s *scanner) Close() error {
	var errs []error
	for _, p := range s.open {
		errs = append(errs, inFile(p.File.Path, p.scanner.Close()))
	}
	s.open = nil
	return errors.Join(errs...)
}

// advance makes the next file current.
func (s *scanner) advance() error {
	err := s.release(s.current)
	if s.current = nil; err != nil || len(s.waiting) == 0 {
		return err
	}
	p := s.waiting[0]
	s.waiting = s.waiting[1:]
	p.File.stream.begin(s.ctx, true)
	scanner, err := s.table.format.Scan(s.ctx, &p.Request)
	if err != nil {
		return s.table.blame(p.File, err)
	}
	s.current = &openPiece{p, scanner, 1}
	s.open = append(s.open, s.current)
	return nil
}

func (s *scanner) release(p *openPiece) error {
	if p == nil {
		return nil
	}
	if p.users--; p.users > 0 {
		return nil
	}
	s.open = slices.DeleteFunc(s.open, func(q *openPiece) bool { return q == p })
	return inFile(p.File.Path, p.scanner.Close())
}

// reader follows the scanner from file to file.
type reader struct {
	*scanner
	piece  *openPiece
	inner  vec.Reader
	rows   int
	stored map[int]*vec.Vector // columns before their conversion
}

func (r *reader) NextMorsel() (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for r.err == nil && r.current != nil {
		var claimed bool
		if claimed, r.err = r.claim(); claimed {
			r.next++
			return r.next - 1, nil
		}
	}
	return -1, r.err
}

// claim takes a morsel of the current file, or else moves all readers on to the next file.
func (r *reader) claim() (bool, error) {
	if err := r.ctx.Err(); err != nil {
		return false, err
	}
	if r.piece != r.current {
		if err := r.release(r.piece); err != nil {
			return false, err
		}
		r.piece, r.inner = r.current, r.current.scanner.NewReader()
		r.piece.users++
	}
	morsel, err := r.inner.NextMorsel()
	if err != nil || morsel >= 0 {
		return err == nil, r.place(err)
	}
	return false, r.advance()
}

func (r *reader) place(err error) error {
	if err == nil {
		return nil
	}
	return r.table.blame(r.piece.File, err)
}

// blame says where a format's error arose.
func (t *Table) blame(file *File, err error) error {
	if widen, ok := errors.AsType[*WidenError](err); ok {
		return &WidenError{widen.Fields, inFile(file.Path, widen.Err), t}
	}
	return inFile(file.Path, err)
}

func (r *reader) NextBatch() (rows int, err error) {
	r.rows, err = r.inner.NextBatch()
	return r.rows, r.place(err)
}

func (r *reader) Column(column int, rows []int32, out *vec.Vector) error {
	switch o := &r.piece.origins[column]; {
	case o.constant && rows == nil:
		out.Fill(r.rows, o.value)
	case o.constant:
		out.Fill(len(rows), o.value)
	case o.convert != nil:
		return r.place(r.converted(column, rows, out))
	default:
		return r.place(r.inner.Column(column, rows, out))
	}
	return nil
}

func (r *reader) converted(column int, rows []int32, out *vec.Vector) error {
	if r.stored == nil {
		r.stored = map[int]*vec.Vector{}
	}
	if r.stored[column] == nil {
		r.stored[column] = &vec.Vector{}
	}
	stored, from := r.stored[column], r.piece.Fields[column].Type
	stored.Kind = from.Kind()
	if err := r.inner.Column(column, rows, stored); err != nil {
		return err
	}
	return r.piece.origins[column].convert.apply(stored, out, from, r.table.fields[column])
}

func (r *reader) Packed(column int) (vec.Packed, bool) {
	if o := &r.piece.origins[column]; o.constant || o.convert != nil {
		return vec.Packed{}, false
	}
	return r.inner.Packed(column)
}
