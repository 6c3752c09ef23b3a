// Package segment scans files that a sync marker divides, as it does Avro's and
// Hadoop's SequenceFiles. Any byte range can be read alone: a segment belongs to
// the range in which the marker before it starts.
package segment

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Limits on what a file may hold.
const (
	// MaxBytes bounds a segment, as it is stored and once it is decompressed.
	MaxBytes = 256 << 20
	// MaxHeaderBytes bounds what comes before the first marker.
	MaxHeaderBytes = 16 << 20
)

const (
	// MarkerBytes is the length of a marker.
	MarkerBytes = 16
	// morselBytes is the size of a thread's range.
	morselBytes = 1 << 20
	// readBytes is the least that is read at once.
	readBytes = 64 << 10
	// groupBytes of short segments are decoded together, so that they fill batches.
	groupBytes = 512 << 10
)

// ErrCutOff is the error of a file that ends too soon.
var ErrCutOff = errors.New("the file is cut off")

// Marker is a file's sync marker.
type Marker struct {
	Bytes [MarkerBytes]byte
	// First is the offset at which it ends the header.
	First int64
}

// Decoder turns segments into rows, for one thread.
type Decoder interface {
	// Add takes in what follows a marker, up to the next or else to the file's end, and returns
	// how many bytes it then holds. The segment is valid only during the call.
	Add(segment []byte, endsFile bool) (held int, err error)
	// NextBatch and Column are as in vec.Reader. Once NextBatch returns 0, nothing is held.
	NextBatch() (int, error)
	Column(column int, rows []int32, out *vec.Vector) error
}

// ReadHeader calls parse with ever more of a file's start while it gives ErrCutOff.
// Parse returns the length of what comes before the marker.
func ReadHeader(file *files.File, parse func(head []byte) (int, error)) (m Marker, err error) {
	handle, size, err := file.OpenAt()
	if err != nil {
		return m, err
	}
	defer func() { err = cmp.Or(err, handle.Close()) }()
	for n := int64(MaxHeaderBytes >> 12); n <= MaxHeaderBytes; n *= 8 {
		head := make([]byte, min(n, size))
		if _, err := io.ReadFull(io.NewSectionReader(handle, 0, size), head); err != nil {
			return m, err
		}
		length, err := parse(head)
		if err == nil && copy(m.Bytes[:], head[length:]) < MarkerBytes {
			err = ErrCutOff
		}
		if m.First = int64(length); !errors.Is(err, ErrCutOff) || n >= size {
			return m, err
		}
	}
	return m, fmt.Errorf("the header is longer than the limit of %d MiB", MaxHeaderBytes>>20)
}

type scanner struct {
	ctx        context.Context
	handle     files.Handle
	marker     []byte
	newDecoder func() Decoder

	start, end, size int64
	claimed          atomic.Int64
}

// Scan reads the segments in a request's range.
func Scan(ctx context.Context, request *files.Request, marker Marker, newDecoder func() Decoder) (vec.Scanner, error) {
	handle, size, err := request.File.OpenAt()
	if err != nil {
		return nil, err
	}
	return &scanner{
		ctx: ctx, handle: handle, marker: marker.Bytes[:], newDecoder: newDecoder,
		start: max(request.Start, marker.First), end: min(request.End, size), size: size,
	}, nil
}

func (s *scanner) Morsels() int { return int(max(0, s.end-s.start+morselBytes-1) / morselBytes) }

func (s *scanner) NewReader() vec.Reader { return &reader{scanner: s, Decoder: s.newDecoder()} }

func (s *scanner) Close() error { return s.handle.Close() }

type reader struct {
	*scanner
	Decoder

	// window holds the file's bytes from offset on, and lies within buffer.
	window, buffer []byte
	offset         int64
	// limit is where the morsel ends, and atMarker is whether its first marker has been found.
	limit    int64
	atMarker bool
	// group is the offset of the segments that the decoder holds.
	group int64
	// holding means that the decoder may have more rows.
	holding bool
}

func (r *reader) NextMorsel() (int, error) {
	number := r.claimed.Add(1) - 1
	if number >= int64(r.Morsels()) {
		return -1, nil
	}
	if r.holding { // the last morsel was left unfinished
		r.Decoder, r.holding = r.newDecoder(), false
	}
	r.offset, r.window, r.atMarker = r.start+number*morselBytes, nil, false
	r.limit = min(r.offset+morselBytes, r.end)
	return int(number), nil
}

func (r *reader) NextBatch() (int, error) {
	for {
		n, err := r.Decoder.NextBatch()
		if r.holding = n > 0; r.holding || err != nil || r.offset >= r.limit {
			return n, r.place(err)
		}
		if err := r.addGroup(); err != nil {
			return 0, r.place(err)
		}
	}
}

func (r *reader) Column(column int, rows []int32, out *vec.Vector) error {
	return r.place(r.Decoder.Column(column, rows, out))
}

func (*reader) Packed(int) (vec.Packed, bool) { return vec.Packed{}, false }

func (r *reader) place(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("after byte %d: %w", r.group, err)
}

func (r *reader) addGroup() error {
	if !r.atMarker {
		if err := r.findMarker(); err != nil {
			return err
		}
	}
	r.group = r.offset
	for held := 0; held < groupBytes && r.offset < r.limit; {
		start := r.offset
		segment, err := r.nextSegment()
		if err == nil {
			held, err = r.Add(segment, r.offset == r.size)
		}
		if err = cmp.Or(err, r.ctx.Err()); err != nil {
			r.group = start
			return err
		}
	}
	return nil
}

// findMarker moves to the first marker of the morsel, or else past its end.
func (r *reader) findMarker() error {
	if err := r.extend(int(r.limit-r.offset) + MarkerBytes - 1); err != nil {
		return err
	}
	at := bytes.Index(r.window, r.marker)
	if at < 0 {
		at = len(r.window)
	}
	r.window, r.offset, r.atMarker = r.window[at:], r.offset+int64(at), true
	return nil
}

// nextSegment moves from one marker to the next, and returns what lies between them.
func (r *reader) nextSegment() ([]byte, error) {
	for {
		length := bytes.Index(r.window[MarkerBytes:], r.marker)
		if length < 0 && r.offset+int64(len(r.window)) == r.size {
			length = len(r.window) - MarkerBytes
		}
		if length >= 0 {
			segment := r.window[MarkerBytes:][:length]
			r.window, r.offset = r.window[MarkerBytes+length:], r.offset+int64(MarkerBytes+length)
			return segment, nil
		}
		if len(r.window) > MaxBytes {
			return nil, fmt.Errorf("there is no sync marker within the limit of %d MiB", MaxBytes>>20)
		}
		if err := cmp.Or(r.ctx.Err(), r.extend(min(len(r.window), MaxBytes-len(r.window))+readBytes)); err != nil {
			return nil, err
		}
	}
}

// extend adds up to n bytes to the window.
func (r *reader) extend(n int) error {
	held := len(r.window)
	n = int(min(int64(n), r.size-r.offset-int64(held)))
	r.buffer = slices.Grow(append(r.buffer[:0], r.window...), n)
	r.window = r.buffer[:held+n]
	_, err := r.handle.ReadAt(r.window[held:], r.offset+int64(held))
	if errors.Is(err, io.EOF) {
		return ErrCutOff
	}
	return err
}
