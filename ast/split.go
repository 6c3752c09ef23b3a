package ast

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/grammar"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
)

// Splitter cuts a stream into statements. Unlike the lexer it never looks ahead,
// so a statement can run as soon as its semicolon arrives.
type Splitter struct {
	input        *bufio.Reader
	name         string
	line, column int
}

// NewSplitter returns a Splitter whose sources have the given name.
func NewSplitter(name string, r io.Reader) *Splitter {
	return &Splitter{input: bufio.NewReader(r), name: name}
}

// Next returns the text up to and including the next semicolon, or what remains of
// the stream, and then io.EOF. The text may hold only comments.
func (s *Splitter) Next() (*diag.Source, error) {
	var text strings.Builder
	var state splitState
	for text.Len() <= MaxStatementBytes {
		c, err := s.input.ReadByte()
		if errors.Is(err, io.EOF) && strings.TrimSpace(text.String()) != "" {
			return s.source(text.String()), nil
		} else if err != nil {
			return nil, err
		}
		text.WriteByte(c)
		if state.endsStatement(c) {
			return s.source(text.String()), nil
		}
	}
	source := s.source(text.String())
	start := len(source.Text) - len(strings.TrimLeft(source.Text, " \t\r\n"))
	return nil, errTooLong(diag.Span{Source: source, Start: start, End: start})
}

// source places text in the stream, and moves past it.
func (s *Splitter) source(text string) *diag.Source {
	source := &diag.Source{Name: s.name, Text: text, Line: s.line, Column: s.column}
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		s.line, s.column, text = s.line+strings.Count(text, "\n"), 0, text[last+1:]
	}
	s.column += utf8.RuneCountInString(text)
	return source
}

// splitState follows quotes and comments. A doubled quote needs no care: it closes and reopens.
type splitState struct {
	closer   byte // the last byte of the open quote or comment, or 0
	previous byte
}

func (s *splitState) endsStatement(c byte) bool {
	previous := s.previous
	s.previous = c
	switch {
	case s.closer != 0:
		if c == s.closer && (c != '/' || previous == '*') {
			*s = splitState{}
		}
	case c == '\'', c == '"', c == '`':
		s.closer = c
	case c == '-' && previous == '-':
		s.closer = '\n'
	case c == '*' && previous == '/':
		*s = splitState{closer: '/'}
	case c == '/' && previous == '/':
		s.previous = 0 // the operator // cannot start a comment
	default:
		return c == ';'
	}
	return false
}

// Complete reports whether text ends with a semicolon, comments aside.
func Complete(text string) bool {
	complete := false
	for t := range lex(text) {
		if !t.isComment() {
			complete = t.kind == grammar.SQLParserSEMICOLON
		}
	}
	return complete
}
