package chunk

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Fault is a parser's error at an offset in its chunk.
type Fault struct {
	At  int
	Err error
	// Misfit marks valid text that the table's columns do not hold.
	// Column is then the one that is too narrow, or -1 if one is lacking.
	Misfit bool
	Column int
}

func (f *Fault) Error() string { return f.Err.Error() }

// MisfitIn returns the fault for a value that is not of its column's type.
func MisfitIn(fields []vec.Field, column, at int, err error) *Fault {
	return &Fault{At: at, Err: errors.New("column " + vec.QuoteName(fields[column].Name) + ": " + err.Error()), Misfit: true, Column: column}
}

// place is a position in the text. A stream's lines and characters are counted
// as it goes by; a file that can be read again is counted only for an error.
type place struct {
	offset            int64
	lines, characters int64 // before it, and before it in its line
}

func (p place) advance(text string, newline byte) place {
	p.offset += int64(len(text))
	if last := strings.LastIndexByte(text, newline); last >= 0 {
		p.lines += int64(strings.Count(text, string(rune(newline))))
		p.characters, text = 0, text[last+1:]
	}
	for i := range len(text) {
		p.characters += vec.Bit(utf8.RuneStart(text[i]))
	}
	return p
}

// after returns the place that follows some text at p.
func (s *scanner) after(p place, text string) place {
	if s.direct != nil {
		return place{offset: p.offset + int64(len(text))}
	}
	return p.advance(text, s.Newline)
}

// count returns the place at which r ends.
func count(r io.Reader, newline byte) (p place, err error) {
	buffer := make([]byte, 16<<10)
	for err == nil {
		var n int
		n, err = r.Read(buffer)
		p = p.advance(vec.AsString(buffer[:n]), newline)
	}
	if err == io.EOF {
		err = nil
	}
	return p, err
}

// locate gives err the line and column of an offset in the block's rows.
func (b *block) locate(at int, err error) error {
	p := b.origin
	if b.direct != nil {
		var countErr error
		if p, countErr = count(io.NewSectionReader(b.direct, b.start, p.offset-b.start), b.Newline); countErr != nil {
			return err
		}
	}
	p = p.advance(b.rows[:min(at, len(b.rows))], b.Newline)
	return &files.DataError{Path: b.file.Path, Line: p.lines + 1, Column: p.characters + 1, Err: err}
}

// checkUTF8 returns a fault at the first byte that is not UTF-8.
func checkUTF8(text string) error {
	if utf8.ValidString(text) {
		return nil
	}
	at := 0
	for {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size == 1 {
			return &Fault{At: at, Err: errors.New("the text is not UTF-8; name its encoding in an option, such as encoding 'windows-1252'")}
		}
		at += size
	}
}
