// Package jsonfile reads and writes JSON: one document a line, one array of
// them, or any number one after another, however they are indented.
package jsonfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/chunk"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/jsonlex"
	"github.com/sqlc-gen/sqlc-gen/runtime/output"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// The formats read alike.
var (
	// Format is "json", which writes an array.
	Format files.Format = &format{name: "json", extensions: []string{"json", "geojson"}, array: true}
	// Lines is "jsonl", which writes an object a line.
	Lines files.Format = &format{name: "jsonl", extensions: []string{"jsonl", "ndjson"}}
)

var readOptions = slices.Concat([]string{"array", "multiline"}, chunk.Options)

type format struct {
	name       string
	extensions []string
	array      bool
}

func (f *format) Name() string { return f.name }

func (f *format) Extensions() []string { return f.extensions }

func (f *format) Inspect(ctx context.Context, source *files.Source) (*files.Layout, error) {
	in, err := chunk.NewInput(source)
	if err = errors.Join(err, source.Options.Check(f.name, readOptions...)); err != nil {
		return nil, err
	}
	head, _, err := in.Head(func(head string) bool { return strings.Trim(head, "[ \t\r\n") != "" })
	if err != nil {
		return nil, err
	}
	a, err := arrangementOf(head, source.Options)
	if err != nil {
		return nil, err
	}
	s := &sampler{rowReader: rowReader{arrangement: a}}
	layout, err := in.Sample(ctx, a.framing(), s, func(int) error { return nil })
	if err != nil {
		return nil, err
	}
	switch {
	case a.objects && s.root.excess != nil && source.Declared == nil:
		return nil, fmt.Errorf("the rows have more than %d different keys; declare the columns to read", chunk.MaxColumns)
	case a.objects:
		layout.Fields, layout.Partial = s.root.fields(layout.Sampled), layout.Sampled || s.root.excess != nil
	case len(source.Declared) == 1:
		layout.Fields = source.Declared
	default:
		layout.Fields = []vec.Field{{Name: "value", Type: s.root.typeOf(layout.Sampled)}}
	}
	a.oneLine = a.oneLine && !s.multiline
	layout.Detail = a
	return layout, nil
}

// sampler is the chunk.Rower that infers.
type sampler struct {
	rowReader
	root      shape
	multiline bool
}

func (s *sampler) NextBatch() (int, error) {
	return s.readRows(vec.BatchSize, func(_, start int) (end int) {
		if s.objects {
			end = s.root.addObject(&s.Lexer, start, chunk.MaxColumns)
		} else {
			end = s.root.add(&s.Lexer, start)
		}
		s.multiline = s.multiline || end != jsonlex.Failed && strings.Contains(s.Text[start:end], "\n")
		return end
	})
}

func (f *format) Scan(ctx context.Context, request *files.Request) (vec.Scanner, error) {
	in, err := chunk.NewInput(&request.Source)
	if err != nil {
		return nil, err
	}
	a := request.Layout.Detail.(arrangement)
	return in.Scan(ctx, f, request, a.framing(), func() chunk.Parser { return newParser(request, a) })
}

func (f *format) NewWriter(w io.Writer, fields []vec.Field, options files.Options) (files.Writer, error) {
	array, err := options.Bool("array", f.array)
	if err = errors.Join(err, options.Check(f.name, "array", "compression")); err != nil {
		return nil, err
	}
	encoder := output.NewJSONLines
	if array {
		encoder = output.NewJSONArray
	}
	return chunk.Compress(w, options, func(w io.Writer) files.Writer { return encoder(w, fields) })
}
