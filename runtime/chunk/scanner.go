package chunk

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Rower finds the rows in chunks of one format, for one thread. Its errors are each a *Fault.
type Rower interface {
	// Cut returns the length of the whole rows in text, which starts with a row.
	Cut(text string) int
	// Start begins a chunk of whole rows. The last ends with a line break, unless it is empty.
	Start(text string, last bool) error
	// NextBatch is as in vec.Reader.
	NextBatch() (int, error)
}

// Parser is a Rower that also reads the rows' values.
type Parser interface {
	Rower
	Column(column int, rows []int32, out *vec.Vector) error
}

// Framing says where a file's rows lie.
type Framing struct {
	// Skip is the length of the text before the first row.
	Skip    int64
	Newline byte
	// EndsAtLines means that most lines end a row, and that Cut must read all its text to tell which.
	EndsAtLines bool
	// Splittable means that every line is taken to end a row, so that a byte range can be read alone.
	Splittable bool
}

type scanner struct {
	*Input
	*text
	Framing
	ctx       context.Context
	widener   *widener // nil if the columns are fixed
	first     place
	blockSize int64

	mutex    sync.Mutex
	next     int64 // in a file that is read directly,
	end      int64 // as is this
	morsels  int
	latest   *block
	finished bool
	borrowed []*[]byte
}

// Scan starts the scan of a request. If a value does not fit, format infers the columns again from the whole file.
func (in *Input) Scan(ctx context.Context, format files.Format, request *files.Request, framing Framing, newParser func() Parser) (vec.Scanner, error) {
	s, err := in.newScanner(ctx, framing, request.Start, request.End)
	if err != nil {
		return nil, err
	}
	if !request.Fixed {
		s.widener = &widener{format: format, request: request}
	}
	return parsingScanner{s, newParser}, nil
}

type parsingScanner struct {
	*scanner
	newParser func() Parser
}

func (s parsingScanner) NewReader() vec.Reader {
	parser := s.newParser()
	return parsingReader{s.newReader(parser), parser}
}

func (in *Input) newScanner(ctx context.Context, framing Framing, start, end int64) (*scanner, error) {
	t, err := in.open()
	if err != nil {
		return nil, err
	}
	s := &scanner{Input: in, text: t, Framing: framing, ctx: ctx, blockSize: max(in.block, 1)}
	if t.direct == nil || !framing.Splittable {
		s.finished = start > 0
		start, end = 0, math.MaxInt64
	}
	if t.direct == nil {
		s.first, err = count(io.LimitReader(t, framing.Skip), framing.Newline)
	} else if s.next, err = s.lineFrom(start); err == nil {
		s.end, err = s.lineFrom(end)
		s.first.offset = s.next
	}
	if err != nil {
		return nil, errors.Join(cutOff(err), t.Close())
	}
	return s, nil
}

// lineFrom returns the start of the first line of rows that is not before an offset in the file.
func (s *scanner) lineFrom(offset int64) (int64, error) {
	if firstRow := min(s.start+s.Skip, s.file.Size); offset <= firstRow {
		return firstRow, nil
	}
	var buffer [4 << 10]byte
	for offset--; offset < s.file.Size; offset += int64(len(buffer)) {
		n, err := s.direct.ReadAt(buffer[:], offset)
		if i := bytes.IndexByte(buffer[:n], s.Newline); i >= 0 {
			return min(offset+int64(i)+1, s.file.Size), nil
		}
		if err != nil && err != io.EOF {
			return 0, err
		}
	}
	return s.file.Size, nil
}

func (s *scanner) Morsels() int {
	if s.file.Size < 0 {
		return math.MaxInt16
	}
	return int(1 + s.size()/s.blockSize)
}

// size estimates the length of the text to scan.
func (s *scanner) size() int64 {
	switch {
	case s.direct != nil:
		return s.end - s.first.offset
	case s.compressed:
		return s.file.Size * usualRatio
	}
	return s.file.Size
}

func (s *scanner) newReader(rower Rower) *reader {
	r := &reader{scanner: s, rower: rower, buffer: buffers.Get().(*[]byte)}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.borrowed = append(s.borrowed, r.buffer)
	return r
}

func (s *scanner) Close() error {
	for _, buffer := range s.borrowed {
		buffers.Put(buffer)
	}
	s.borrowed = nil
	return s.text.Close()
}

// claim returns the next block, or nil. A stream is read here, by one thread at a time while the others parse.
func (s *scanner) claim(r *reader) (*block, int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.finished {
		return nil, -1
	}
	b := &block{scanner: s, rower: r.rower, previous: s.latest, offset: s.next}
	size := s.blockSize
	if s.direct != nil {
		size = min(size, s.end-s.next)
		s.next += size
		b.last = s.next == s.end
	}
	b.buffer = vec.Sized(r.buffer, headroom+int(size)+1)[:headroom+size]
	if s.direct == nil {
		b.fill()
	}
	s.latest, s.finished = b, b.last
	s.morsels++
	return b, s.morsels - 1
}

// fill reads a block of a stream. Unlike io.ReadFull, it tells the end of the text from a file that is cut off.
func (b *block) fill() {
	filled := headroom
	for filled < len(b.buffer) && !b.last {
		n, err := b.Read(b.buffer[filled:])
		if filled += n; !errors.Is(err, io.EOF) {
			b.err = cutOff(err)
		}
		b.last = err != nil
	}
	b.buffer = b.buffer[:filled]
}
