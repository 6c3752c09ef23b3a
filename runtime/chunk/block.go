package chunk

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// headroom lies before a block in its buffer, for the end of the block before.
const headroom = 4 << 10

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// block is a run of bytes that a reader has claimed. Blocks are loaded side by
// side, and then joined in order: each takes the unfinished row of the one
// before, and leaves its own. Whoever needs a block joined does it, so no
// reader waits for one that has stopped.
type block struct {
	*scanner
	rower    Rower
	previous *block
	once     sync.Once

	buffer []byte // headroom, then the block
	offset int64  // of the block, in a file that is read directly
	last   bool
	err    error

	// These are set by join.
	rows   string
	origin place // of rows
	rest   unfinished
}

// unfinished is text that has yet to be cut into rows.
type unfinished struct {
	text   []byte
	origin place
	tried  int // its length when it was last found to hold no whole row
}

func (b *block) join() {
	b.once.Do(func() {
		if b.direct != nil {
			b.load()
		}
		firstLine, guess := b.guessCut()
		b.rest.origin = b.first
		if b.previous != nil {
			b.previous.join()
			b.rest, b.err = b.previous.rest, cmp.Or(b.previous.err, b.err)
			b.previous = nil
		}
		if b.err == nil {
			b.cut(firstLine, guess)
		}
	})
}

func (b *block) load() {
	if _, b.err = b.direct.ReadAt(b.buffer[headroom:], b.offset); errors.Is(b.err, io.EOF) {
		b.err = errors.New("the file changed while it was being read")
	}
}

// guessCut finds the end of the block's rows before its turn, supposing that its first line break ends a row.
func (b *block) guessCut() (firstLine, end int) {
	if !b.EndsAtLines || b.last || b.err != nil {
		return 0, 0
	}
	data := b.buffer[headroom:]
	if firstLine = bytes.IndexByte(data, b.Newline) + 1; firstLine == 0 {
		return 0, 0
	}
	return firstLine, firstLine + b.rower.Cut(vec.AsString(data[firstLine:]))
}

func (b *block) cut(firstLine, guess int) {
	carried := len(b.rest.text)
	var text []byte
	if carried <= headroom {
		text = b.buffer[headroom-carried:]
		copy(text, b.rest.text)
	} else {
		text = append(b.rest.text, b.buffer[headroom:]...)
	}
	tooLong := int64(carried) > b.maxRow
	var end int
	switch {
	case b.last:
		if len(text) > 0 && text[len(text)-1] != b.Newline {
			text = append(text, b.Newline)
		}
		end = len(text)
	case len(text) < 2*b.rest.tried && !tooLong: // trying again only on doubling keeps a long row's cost linear
		b.keep(text, carried)
		return
	case firstLine > 0 && b.rower.Cut(vec.AsString(text[:carried+firstLine])) == carried+firstLine:
		end = carried + guess
	default:
		end = b.rower.Cut(vec.AsString(text))
	}
	b.origin = b.rest.origin
	if end == 0 {
		if b.rest.tried = len(text); tooLong && !b.last {
			b.err = b.locate(0, fmt.Errorf("the row is longer than %d bytes; look for an unclosed quote or bracket, or raise the option max_row_bytes", b.maxRow))
		}
		b.keep(text, carried)
		return
	}
	b.rows = vec.AsString(text[:end])
	b.rest = unfinished{text: bytes.Clone(text[end:]), origin: b.after(b.origin, b.rows)}
}

// keep leaves all of text to the next block, in memory that is not this reader's.
func (b *block) keep(text []byte, carried int) {
	if b.rest.text = text; carried <= headroom {
		b.rest.text = bytes.Clone(text)
	}
}
