package jsonfile

import (
	"errors"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/chunk"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/jsonlex"
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
)

// arrangement is how a file holds its rows.
type arrangement struct {
	// array means that they are the elements of one array, which starts after skip bytes.
	// Otherwise they follow each other.
	array bool
	skip  int
	// objects means that each is an object, whose members are the columns. Otherwise there is one column.
	objects bool
	// oneLine means that each is taken to be on one line.
	oneLine bool
}

func (a arrangement) framing() chunk.Framing {
	return chunk.Framing{Skip: int64(a.skip), Newline: '\n', Splittable: a.oneLine}
}

// arrangementOf looks at the start of a file, for what options leave open.
func arrangementOf(head string, options files.Options) (a arrangement, err error) {
	var l jsonlex.Lexer
	l.Reset(head)
	start := l.SkipSpace(0)
	if l.ByteAt(start) == '[' {
		end := l.Value(start)
		a.array, err = options.Bool("array", end == jsonlex.Failed || l.SkipSpace(end) == len(head))
	}
	if a.array {
		a.skip = start + 1
		start = l.SkipSpace(a.skip)
	}
	multiline, multilineErr := options.Bool("multiline", false)
	a.objects, a.oneLine = strings.IndexByte("{]\x00", l.ByteAt(start)) >= 0, !a.array && !multiline
	return a, errors.Join(err, multilineErr)
}

var structural = simd.BytesOf(`"\{}[],`)

// rowReader walks over the rows of chunks.
type rowReader struct {
	jsonlex.Lexer
	arrangement
	at             int
	open, last     bool // the array is open; the chunk is the last
	structureMarks simd.Mask
}

// Cut implements chunk.Rower.
func (r *rowReader) Cut(text string) int {
	if !r.array {
		// A line break lies between rows if no comma, colon or bracket ties its two sides together.
		for end := len(text); ; {
			if end = strings.LastIndexByte(text[:end], '\n'); end < 0 {
				break
			}
			before, after := strings.TrimRight(text[:end], " \t\r\n"), strings.TrimLeft(text[end:], " \t\r\n")
			if before == "" || after != "" && !strings.Contains(",:[{", before[len(before)-1:]) && !strings.Contains(",:]}", after[:1]) {
				return end + 1
			}
			end = len(before)
		}
	}
	return r.cutByDepth(text)
}

// cutByDepth counts the brackets outside strings.
func (r *rowReader) cutByDepth(text string) (end int) {
	r.structureMarks = structural.Mark(r.structureMarks, text)
	depth, quoted := 0, false
	for at := r.structureMarks.Next(0); at < len(text) && depth >= 0; at = r.structureMarks.Next(at + 1) {
		switch c := text[at]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			at++
		case quoted:
		case c == ',':
			if depth == 0 && r.array {
				end = at + 1
			}
		case c == '{' || c == '[':
			depth++
		default:
			if depth--; depth == 0 && !r.array {
				end = at + 1
			}
		}
	}
	return end
}

// Start implements chunk.Rower.
func (r *rowReader) Start(text string, last bool) error {
	r.Reset(text)
	r.at, r.open, r.last = 0, r.array, last
	return nil
}

// readRows calls read, which returns the end of a row, with the start of each up to a limit. It returns their number.
func (r *rowReader) readRows(limit int, read func(row, start int) int) (int, error) {
	n := 0
	for ; n < limit && r.nextRow(); n++ {
		if r.at = read(n, r.at); r.at == jsonlex.Failed || r.open && !r.passComma() {
			break
		}
	}
	if lack, ok := errors.AsType[noColumn](r.Err); ok {
		return 0, &chunk.Fault{At: r.ErrAt, Err: lack.error, Misfit: true, Column: -1}
	} else if r.Err != nil {
		return 0, &chunk.Fault{At: r.ErrAt, Err: r.Err}
	}
	return n, nil
}

// nextRow moves to the start of a row, if there is one.
func (r *rowReader) nextRow() bool {
	if r.at = r.SkipSpace(r.at); r.open && r.ByteAt(r.at) == ']' {
		r.open, r.at = false, r.SkipSpace(r.at+1)
	}
	switch {
	case r.at == len(r.Text):
		if r.open && r.last {
			r.Expected(r.at, "']'")
		}
	case r.array && !r.open:
		r.Expected(r.at, "nothing after the array")
	case r.objects && r.Text[r.at] != '{':
		r.Expected(r.at, "an object like the first row")
	default:
		return true
	}
	return false
}

func (r *rowReader) passComma() bool {
	switch r.at = r.SkipSpace(r.at); r.ByteAt(r.at) {
	case ',':
		r.at++
	case ']':
	default:
		r.Expected(r.at, "',' or ']'")
	}
	return r.Err == nil
}
