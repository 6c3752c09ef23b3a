// Package lines reads and writes text as a table of one column, with a row for each line.
package lines

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/cell"
	"github.com/sqlc-gen/sqlc-gen/runtime/chunk"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/output"
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Format is the format "text". Its column is "value", unless one is declared.
var Format files.Format = format{}

var framing = chunk.Framing{Newline: '\n', Splittable: true}

type format struct{}

func (format) Name() string { return "text" }

func (format) Extensions() []string { return []string{"txt", "log"} }

func (f format) Inspect(ctx context.Context, source *files.Source) (*files.Layout, error) {
	in, err := chunk.NewInput(source)
	if err = errors.Join(err, source.Options.Check(f.Name(), chunk.Options...)); err != nil {
		return nil, err
	}
	layout, err := in.Sample(ctx, framing, &parser{}, func(int) error { return nil })
	if err != nil {
		return nil, err
	}
	// With declared columns the layout stays Guessed, so that lines are parsed as their type.
	layout.Fields, layout.Sampled = []vec.Field{{Name: "value", Type: vec.Varchar.Type()}}, false
	if layout.Guessed = source.Declared != nil; len(source.Declared) == 1 {
		layout.Fields = source.Declared
	}
	return layout, nil
}

func (f format) Scan(ctx context.Context, request *files.Request) (vec.Scanner, error) {
	in, err := chunk.NewInput(&request.Source)
	if err != nil {
		return nil, err
	}
	return in.Scan(ctx, f, request, framing, func() chunk.Parser { return &parser{fields: request.Fields} })
}

func (f format) NewWriter(w io.Writer, fields []vec.Field, options files.Options) (files.Writer, error) {
	if len(fields) != 1 {
		return nil, fmt.Errorf("a text file holds one column, not %d", len(fields))
	}
	if err := options.Check(f.Name(), "compression"); err != nil {
		return nil, err
	}
	return chunk.Compress(w, options, func(w io.Writer) files.Writer { return output.NewCSV(w, fields, output.CSVStyle{}) })
}

type parser struct {
	fields []vec.Field
	text   string
	marks  simd.Mask
	// ends holds the end of the line before the batch, and then of each line left in the chunk.
	ends, buffer []int32
	batch        int
	texts        []string
}

func (*parser) Cut(text string) int { return strings.LastIndexByte(text, '\n') + 1 }

func (p *parser) Start(text string, _ bool) error {
	newline := simd.BytesOf("\n")
	p.text, p.batch, p.marks = text, 0, newline.Mark(p.marks, text)
	p.ends = chunk.Ends(p.marks, &p.buffer)
	return nil
}

func (p *parser) NextBatch() (int, error) {
	p.ends = p.ends[p.batch:]
	p.batch = min(len(p.ends)-1, vec.BatchSize)
	return p.batch, nil
}

func (p *parser) Column(column int, rows []int32, out *vec.Vector) error {
	rows = chunk.Rows(rows, p.batch)
	values := cell.Parser{Type: p.fields[column].Type}
	if values.Type.ID == vec.Varchar {
		p.lines(rows, out.MakeTexts(len(rows)))
		return nil
	}
	p.lines(rows, vec.Sized(&p.texts, len(rows)))
	if bad := values.Column(p.texts[:len(rows)], out); bad >= 0 {
		return chunk.MisfitIn(p.fields, column, int(p.ends[rows[bad]])+1, values.Misfit(p.texts[bad]))
	}
	return nil
}

func (p *parser) lines(rows []int32, texts []string) {
	for i, row := range rows {
		texts[i] = strings.TrimSuffix(p.text[p.ends[row]+1:p.ends[row+1]], "\r")
	}
}
