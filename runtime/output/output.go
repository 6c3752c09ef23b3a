// Package output encodes results as text: CSV, JSON, Markdown, or a table for a terminal.
// A writer prints nothing before its first rows or Close, so a query that fails early leaves no header.
package output

import (
	"fmt"
	"io"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Names lists the formats that New knows.
var Names = []string{"table", "csv", "tsv", "json", "jsonl", "markdown"}

// New returns a writer of the named format with its usual settings. Only a table heeds screen.
func New(format string, w io.Writer, fields []vec.Field, screen Screen) (files.Writer, error) {
	switch strings.ToLower(format) {
	case "table":
		return NewTable(w, fields, screen), nil
	case "csv":
		return NewCSV(w, fields, CSVStyle{Delimiter: ",", Quote: '"', Escape: '"', Header: true}), nil
	case "tsv":
		return NewCSV(w, fields, CSVStyle{Delimiter: "\t", Quote: '"', Escape: '"', Header: true}), nil
	case "json":
		return NewJSONArray(w, fields), nil
	case "jsonl":
		return NewJSONLines(w, fields), nil
	case "markdown":
		return NewMarkdown(w, fields), nil
	}
	return nil, fmt.Errorf("there is no format %q; choose from %s", format, strings.Join(Names, ", "))
}

// cell appends value i of a column, which may be NULL.
type cell func(dst []byte, column *vec.Vector, i int) ([]byte, error)

// stream writes rows that do not depend on each other, so that threads can encode them side by side.
type stream struct {
	w io.Writer
	// A file is the header, the rows with the separator between them, and the footer.
	header, separator, footer string
	// A row is each cell after its lead, and then the end.
	leads []string
	cells []cell
	end   string

	started bool
}

func (s *stream) NewPart() vec.Part { return &streamPart{stream: s} }

func (s *stream) Close() error {
	last := s.footer
	if !s.started {
		last = s.header + strings.TrimPrefix(s.footer, "\n")
	}
	return s.write(vec.AsBytes(last))
}

func (s *stream) write(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	_, err := s.w.Write(text)
	return err
}

type streamPart struct {
	*stream
	text []byte // rows, each after a separator
}

func (p *streamPart) Add(b *vec.Batch) (err error) {
	text := p.text
	for row := range b.Len {
		text = append(text, p.separator...)
		for c, appendCell := range p.cells {
			if text, err = appendCell(append(text, p.leads[c]...), b.Cols[c], row); err != nil {
				return err
			}
		}
		text = append(text, p.end...)
	}
	p.text = text
	return nil
}

func (p *streamPart) Commit() error {
	text := p.text
	p.text = text[:0]
	if !p.started && len(text) > 0 {
		p.started = true
		text = append([]byte(p.header), text[len(p.separator):]...)
	}
	return p.write(text)
}
