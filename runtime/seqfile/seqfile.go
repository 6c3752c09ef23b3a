// Package seqfile reads Hadoop SequenceFiles of version 6, either as pairs of
// key and value, or as a Hive table whose values are delimited rows.
package seqfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/codec"
	"github.com/sqlc-gen/sqlc-gen/runtime/csv"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/segment"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Format is the SequenceFile format.
var Format files.Format = format{}

const (
	magic   = "SEQ"
	version = 6
)

func damaged(what string) error { return errors.New("the SequenceFile is damaged: " + what) }

type format struct{}

func (format) Name() string { return "sequencefile" }

func (format) Extensions() []string { return []string{"seq", "sequencefile"} }

func (format) NewWriter(io.Writer, []vec.Field, files.Options) (files.Writer, error) {
	return nil, errors.New("writing a SequenceFile is not supported; Hive and Spark also read Parquet")
}

// The two halves of a record.
const (
	key = iota
	value
)

// header is what a file says of itself, and how its table reads it.
type header struct {
	marker  segment.Marker
	classes [2]writable
	// decompress is nil if nothing is compressed. It applies to blocks of records, or else to each value.
	decompress codec.Func
	inBlocks   bool
	// rows is nil unless the values are Hive's rows.
	rows *csv.HiveRows
}

func (f format) Inspect(_ context.Context, source *files.Source) (_ *files.Layout, err error) {
	h := &header{}
	if h.marker, err = segment.ReadHeader(source.File, h.parse); err != nil {
		return nil, err
	}
	pair := []vec.Field{{Name: "key", Type: h.classes[key].id.Type()}, {Name: "value", Type: h.classes[value].id.Type()}}
	isPair := slices.EqualFunc(source.Declared, pair, func(a, b vec.Field) bool { return strings.EqualFold(a.Name, b.Name) && a.Type.Equal(b.Type) })
	hasRows, err := source.Options.Bool("hive_rows", source.Declared != nil && h.classes[value].holdsText && !isPair)
	rest := *source
	switch rest.Options = source.Options.Without("hive_rows"); {
	case err != nil:
		return nil, err
	case !hasRows:
		return &files.Layout{Fields: pair, Detail: h}, source.Options.Check(f.Name(), "hive_rows", "compression")
	case source.Declared == nil || !h.classes[value].holdsText:
		return nil, errors.New("the option hive_rows needs declared columns, and values that are Text or BytesWritable")
	}
	rows, err := csv.NewHiveRows(f.Name(), &rest)
	h.rows = &rows
	return &files.Layout{Fields: source.Declared, Guessed: true, Detail: h}, err
}

func (format) Scan(ctx context.Context, request *files.Request) (vec.Scanner, error) {
	h := request.Layout.Detail.(*header)
	return segment.Scan(ctx, request, h.marker, func() segment.Decoder {
		if h.rows != nil {
			return newRowDecoder(h, request)
		}
		return newPairDecoder(h, request)
	})
}

// codecs are listed by the name of their class. LZO's is not among Hadoop's own.
var codecs = map[string]codec.Func{
	"DefaultCodec": codec.Zlib, "DeflateCodec": codec.Zlib, "GzipCodec": codec.Gzip, "BZip2Codec": codec.Bzip2, "ZStandardCodec": codec.Zstd,
	"SnappyCodec": codec.Framed(codec.Snappy), "Lz4Codec": codec.Framed(codec.LZ4), "LzoCodec": codec.Framed(codec.LZO),
}

func (h *header) parse(head []byte) (length int, err error) {
	if !bytes.HasPrefix(head, []byte(magic)) {
		return 0, errors.New("this is not a SequenceFile")
	}
	in := input{rest: head[len(magic):]}
	if v := in.number(1); v != version && !in.short {
		return 0, fmt.Errorf("SequenceFile version %d is not supported", v)
	}
	h.classes = [2]writable{writableOf(string(in.text())), writableOf(string(in.text()))}
	compressed := in.number(1) != 0
	if h.inBlocks = in.number(1) != 0; compressed {
		class := string(in.text())
		if h.decompress = codecs[class[strings.LastIndexByte(class, '.')+1:]]; h.decompress == nil && !in.short {
			return 0, fmt.Errorf("the compression %s is not supported", spell.Quote(class))
		}
	}
	for n := 2 * in.number(4); n > 0 && !in.short; n-- {
		in.text() // the names and values of the writer's notes
	}
	switch {
	case in.short:
		return 0, segment.ErrCutOff
	case h.inBlocks && !compressed:
		return 0, damaged("it has compressed blocks but no compression")
	}
	return len(head) - len(in.rest), nil
}
