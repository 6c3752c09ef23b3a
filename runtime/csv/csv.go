// Package csv reads and writes delimited text: CSV, TSV and Hive's text files.
package csv

import (
	"context"
	"io"

	"github.com/sqlc-gen/sqlc-gen/runtime/chunk"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/output"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// The formats differ only in their defaults.
var (
	// Format is "csv", which guesses the delimiter and prefers a comma.
	Format files.Format = &format{name: "csv", extensions: []string{"csv"}, delimiter: ","}
	// TSV is "tsv", which prefers a tab.
	TSV files.Format = &format{name: "tsv", extensions: []string{"tsv", "tab"}, delimiter: "\t"}
	// Hive is "textfile", which guesses nothing about the shape of a file.
	Hive files.Format = &format{name: "textfile", extensions: []string{"textfile"}, defaults: files.Options{
		"delimiter": "\x01", "collection_delimiter": "\x02", "line_delimiter": "\n", "quote": "", "null": `\N`,
		"header": "false", "skip": "0", "trim": "false", "keep_empty_rows": "true", "null_padding": "true",
	}}
)

type format struct {
	name       string
	extensions []string
	delimiter  string
	defaults   files.Options
}

func (f *format) Name() string { return f.name }

func (f *format) Extensions() []string { return f.extensions }

// open returns a source's text, and the source with its options in full.
func (f *format) open(source files.Source) (*chunk.Input, *files.Source, error) {
	var err error
	if source.Options, err = f.settings(source.Options, readOptions); err != nil {
		return nil, nil, err
	}
	in, err := chunk.NewInput(&source)
	return in, &source, err
}

func (f *format) Inspect(ctx context.Context, given *files.Source) (*files.Layout, error) {
	in, source, err := f.open(*given)
	if err != nil {
		return nil, err
	}
	d, err := f.newDialect(source.Options)
	if err != nil {
		return nil, err
	}
	names, err := d.sniff(in, source)
	if err != nil {
		return nil, err
	}
	return d.inferTypes(ctx, in, source, names)
}

func (f *format) Scan(ctx context.Context, request *files.Request) (vec.Scanner, error) {
	in, _, err := f.open(request.Source)
	if err != nil {
		return nil, err
	}
	d := request.Layout.Detail.(*dialect)
	return in.Scan(ctx, f, request, d.framing(), func() chunk.Parser { return &parser{index: index{dialect: d}, request: request} })
}

func (f *format) NewWriter(w io.Writer, fields []vec.Field, options files.Options) (files.Writer, error) {
	options, err := f.settings(options, writeOptions)
	if err != nil {
		return nil, err
	}
	d, err := f.newDialect(options)
	if err != nil {
		return nil, err
	}
	style := output.CSVStyle{Delimiter: d.delimiter, Quote: d.quote, Escape: d.escape, Null: d.null, Header: d.header}
	if d.nesting != "" {
		style.Spell = func(dst []byte, t vec.Type, v vec.Value) []byte { return d.appendHive(dst, t, v, d.nesting) }
	}
	return chunk.Compress(w, options, func(w io.Writer) files.Writer { return output.NewCSV(w, fields, style) })
}
