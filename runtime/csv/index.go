package csv

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/cell"
	"github.com/sqlc-gen/sqlc-gen/runtime/chunk"
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// index finds the fields of a text. It marks every delimiter and line break
// with vector instructions, and then clears those that quotes hide.
type index struct {
	*dialect
	text string
	// Field i lies between ends[i] and ends[i+1], and row i between lineEnds[i] and lineEnds[i+1].
	ends, lineEnds []int32
	// plain means that no field is quoted or escaped.
	plain bool

	fieldMarks, lineMarks, specialMarks simd.Mask
	endsBuffer, lineEndsBuffer          []int32
	unescaped                           []byte
}

var (
	errUnclosed   = errors.New("the quote is never closed; if quotes are plain text in this file, set the option quote to ''")
	errAfterQuote = errors.New("text follows a closing quote; double a quote inside quotes, or set the option escape or quote")
)

// build indexes the rows of text that come before any fault.
func (x *index) build(text string) error {
	x.text, x.plain, x.unescaped = text, true, x.unescaped[:0]
	newline := string(x.newline)
	lines := simd.BytesOf(newline)
	x.lineMarks = lines.Mark(x.lineMarks, text)
	if len(x.delimiter) == 1 && x.delimiter[0] < utf8.RuneSelf {
		both := simd.BytesOf(newline + x.delimiter)
		x.fieldMarks = both.Mark(x.fieldMarks, text)
	} else {
		x.markLongDelimiters()
	}
	var fault error
	x.eachHidden(text, func(from, to int, err error) bool {
		if x.plain = false; err != nil {
			at := from
			if errors.Is(err, errAfterQuote) {
				at = to
			}
			fault, to = &chunk.Fault{At: at, Err: err}, len(text)
		}
		x.fieldMarks.ClearRange(from, to)
		x.lineMarks.ClearRange(from, to)
		return err == nil
	})
	x.ends, x.lineEnds = chunk.Ends(x.fieldMarks, &x.endsBuffer), chunk.Ends(x.lineMarks, &x.lineEndsBuffer)
	return fault
}

func (x *index) markLongDelimiters() {
	x.fieldMarks = append(x.fieldMarks[:0], x.lineMarks...)
	for at := 0; ; at += len(x.delimiter) {
		i := strings.Index(x.text[at:], x.delimiter)
		if i < 0 {
			return
		}
		at += i
		x.fieldMarks.Set(at)
	}
}

// eachHidden visits the quoted fields, escaped characters and comments of text, until visit returns false.
func (x *index) eachHidden(text string, visit func(from, to int, err error) bool) {
	if x.escape == x.quote && x.comment == 0 && strings.IndexByte(text, x.quote) < 0 {
		return
	}
	specials := simd.BytesOf(x.specials())
	x.specialMarks = specials.Mark(x.specialMarks, text)
	for at := x.specialMarks.Next(0); at < len(text); at = x.specialMarks.Next(at) {
		var end int
		var err error
		switch c := text[at]; {
		case c == x.comment && (at == 0 || text[at-1] == x.newline):
			end = at + len(firstLine(text[at:], x.newline))
		case c == x.quote && x.startsField(text[:at]):
			end, err = x.closeQuote(text, at)
		case c == x.escape && x.quote == 0:
			end = min(at+2, len(text))
		default: // such as the quote in 5" nail
			at++
			continue
		}
		if !visit(at, end, err) {
			return
		}
		at = end
	}
}

func firstLine(text string, newline byte) string {
	if i := strings.IndexByte(text, newline); i >= 0 {
		return text[:i]
	}
	return text
}

// startsField reports whether only spaces lie between the start of a field and the end of before.
func (x *index) startsField(before string) bool {
	for ; before != ""; before = before[:len(before)-1] {
		switch last := before[len(before)-1]; {
		case last == x.newline || last == x.delimiter[len(x.delimiter)-1] && (len(x.delimiter) == 1 || strings.HasSuffix(before, x.delimiter)):
			return true
		case last != ' ':
			return false
		}
	}
	return true
}

// closeQuote returns the end of the quoted text that opens at start.
func (x *index) closeQuote(text string, start int) (int, error) {
	for at := x.specialMarks.Next(start + 1); at < len(text); at = x.specialMarks.Next(at + 1) {
		switch c := text[at]; {
		case at+1 < len(text) && x.escapes(c, text[at+1]):
			at++
		case c != x.quote:
		case x.endsField(text[at+1:]):
			return at + 1, nil
		default:
			return at + 1, errAfterQuote
		}
	}
	return len(text), errUnclosed
}

// escapes reports whether c stands only for the character after it.
func (d *dialect) escapes(c, next byte) bool {
	if d.quote == 0 {
		return c == d.escape && c != 0
	}
	return c == d.quote && next == c || c == d.escape && c != 0 && (next == c || next == d.quote)
}

func (x *index) endsField(after string) bool {
	for ; after != ""; after = after[1:] {
		switch c := after[0]; {
		case c == x.newline || c == x.delimiter[0] && (len(x.delimiter) == 1 || strings.HasPrefix(after, x.delimiter)):
			return true
		case c != ' ' && c != '\r':
			return false
		}
	}
	return true
}

// Cut implements chunk.Rower.
func (x *index) Cut(text string) int {
	end, open := 0, 0
	lastLineIn := func(to int) {
		if i := strings.LastIndexByte(text[open:to], x.newline); i >= 0 {
			end = open + i + 1
		}
	}
	x.eachHidden(text, func(from, to int, _ error) bool {
		lastLineIn(from)
		open = to
		return true
	})
	lastLineIn(len(text))
	return end
}

// start returns the offset of a field.
func (x *index) start(field int) int {
	before := int(x.ends[field])
	if before < 0 || x.text[before] == x.newline {
		return before + 1
	}
	return min(before+len(x.delimiter), int(x.ends[field+1]))
}

// raw returns a field as it is written.
func (x *index) raw(field int) string {
	end := x.ends[field+1]
	s := x.text[x.start(field):end]
	if x.text[end] == '\n' {
		return strings.TrimSuffix(s, "\r")
	}
	return s
}

// value returns what a field stands for, and whether it is NULL.
func (x *index) value(raw string) (s string, null bool) {
	if x.quoted(raw) {
		return x.unescape(raw[strings.IndexByte(raw, x.quote)+1 : strings.LastIndexByte(raw, x.quote)]), false
	}
	if x.trim {
		raw = cell.Trim(raw)
	}
	switch {
	case raw == x.null:
		return "", true
	case !x.plain && x.quote == 0:
		return x.unescape(raw), false
	}
	return raw, false
}

func (x *index) quoted(raw string) bool {
	for raw != "" && raw[0] == ' ' {
		raw = raw[1:]
	}
	return !x.plain && x.quote != 0 && raw != "" && raw[0] == x.quote
}

func (x *index) unescape(s string) string {
	if strings.IndexByte(s, x.quote) < 0 && (x.escape == x.quote || strings.IndexByte(s, x.escape) < 0) {
		return s
	}
	start := len(x.unescaped)
	for i := 0; i < len(s); i++ {
		if i+1 < len(s) && x.escapes(s[i], s[i+1]) {
			i++
		}
		x.unescaped = append(x.unescaped, s[i])
	}
	return vec.AsString(x.unescaped[start:])
}

// fieldsUpTo counts the fields from first to the line break at end.
func (x *index) fieldsUpTo(first int, end int32) int {
	n := 1
	for x.ends[first+n] != end {
		n++
	}
	return n
}

// blank reports whether the fields from up to to hold nothing but spaces.
func (x *index) blank(from, to int) bool {
	for field := from; field < to; field++ {
		if cell.Trim(x.raw(field)) != "" {
			return false
		}
	}
	return true
}

// hidesLines reports whether some field holds a line break.
func (x *index) hidesLines() bool {
	return !x.plain && strings.Count(x.text, string(x.newline)) >= len(x.lineEnds)
}

func (x *index) isComment(field int) bool {
	return x.comment != 0 && x.text[x.start(field)] == x.comment
}
