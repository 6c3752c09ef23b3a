// Package diag holds errors that point at the user's text.
package diag

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Source is a piece of user text: a whole file, or one statement read from a stream.
type Source struct {
	Name string
	Text string
	// Line and Column count what precedes Text in its file, and on its first line.
	Line, Column int
}

// Span is a range of bytes in a Source. The zero Span points nowhere.
type Span struct {
	Source     *Source
	Start, End int
}

// Text returns the text that the span covers.
func (s Span) Text() string {
	if s.Source == nil {
		return ""
	}
	return s.Source.Text[s.Start:s.End]
}

// Position returns where the span starts, counting lines and characters from 1.
func (s Span) Position() (line, column int) {
	before := s.Source.Text[:s.Start]
	newlines := strings.Count(before, "\n")
	column = 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	if newlines == 0 {
		column += s.Source.Column
	}
	return 1 + s.Source.Line + newlines, column
}

// String gives FILE:LINE:COL.
func (s Span) String() string {
	if s.Source == nil {
		return ""
	}
	line, column := s.Position()
	return fmt.Sprintf("%s:%d:%d", s.Source.Name, line, column)
}

// Error is a mistake at a place in the user's text.
type Error struct {
	Span Span
	Err  error
}

// Errorf returns an Error at span.
func Errorf(span Span, format string, args ...any) error {
	return &Error{span, fmt.Errorf(format, args...)}
}

// At places err at span, unless it is nil or has a place already.
func At(span Span, err error) error {
	if _, placed := err.(*Error); placed || err == nil || span.Source == nil { //nolint:errorlint // a wrapper needs its own place
		return err
	}
	return &Error{span, err}
}

// Placed reports whether the message starts with a position.
func (e *Error) Placed() bool { return e.Span.Source != nil }

func (e *Error) Unwrap() error { return e.Err }

// Error gives FILE:LINE:COL: message, then the source line and a caret.
func (e *Error) Error() string {
	if e.Span.Source == nil {
		return e.Err.Error()
	}
	return fmt.Sprintf("%s: %v\n%s", e.Span, e.Err, e.Span.excerpt())
}

// excerptReach bounds the characters shown on each side of a caret.
const excerptReach = 80

func (s Span) excerpt() string {
	text := s.Source.Text
	before := []rune(text[strings.LastIndexByte(text[:s.Start], '\n')+1 : s.Start])
	rest, _, _ := strings.Cut(text[s.Start:], "\n")
	after := []rune(strings.TrimRight(rest, "\r"))
	before, after = before[max(0, len(before)-excerptReach):], after[:min(len(after), excerptReach)]
	carets := max(1, min(len(after), utf8.RuneCountInString(s.Text())))
	line := strings.Map(printable, string(before)+string(after))
	return "  " + line + "\n  " + strings.Repeat(" ", len(before)) + strings.Repeat("^", carets)
}

// printable keeps a source line from steering the terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}
