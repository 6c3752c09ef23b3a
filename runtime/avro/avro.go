// Package avro reads Avro object container files. Schemas are parsed by twmb/avro.
// Values are decoded here, straight into vectors, and only for the rows that a scan wants.
package avro

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/ulikunitz/xz"

	"github.com/sqlc-gen/sqlc-gen/runtime/codec"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/segment"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Format is the Avro format.
var Format files.Format = format{}

const magic = "Obj\x01"

// Limits on what a file may claim.
const (
	// maxTypes counts a named type at each use.
	maxTypes   = 100_000
	maxNesting = 200
	// maxEmptyItems bounds a block of values that take no bytes, such as nulls.
	maxEmptyItems = 1 << 16
	// maxExpandedBytes bounds a batch of one nested column.
	maxExpandedBytes = 512 << 20
)

func damaged(what string) error { return errors.New("the Avro file is damaged: " + what) }

var (
	errShort    = damaged("a block ends before its values do")
	errBadValue = damaged("a value does not fit its type")
)

type format struct{}

func (format) Name() string { return "avro" }

func (format) Extensions() []string { return []string{"avro"} }

func (format) NewWriter(io.Writer, []vec.Field, files.Options) (files.Writer, error) {
	return nil, errors.New("writing Avro is not supported; Hive and Spark also read Parquet")
}

// header is what a file says of itself.
type header struct {
	marker     segment.Marker
	decompress codec.Func
	// columns are the parts of a row.
	columns []*node
}

func (f format) Inspect(_ context.Context, source *files.Source) (*files.Layout, error) {
	if err := source.Options.Check(f.Name(), "compression"); err != nil {
		return nil, err
	}
	var h header
	var m metadata
	var err error
	if h.marker, err = segment.ReadHeader(source.File, m.parse); err != nil {
		return nil, err
	}
	if h.decompress = codecs[m.codec]; h.decompress == nil {
		return nil, fmt.Errorf("the compression %s is not supported", spell.Quote(m.codec))
	}
	row, err := parseSchema(m.schema)
	if err != nil {
		return nil, err
	}
	h.columns = row.children
	return &files.Layout{Fields: row.typ.Fields, Detail: &h}, nil
}

func (format) Scan(ctx context.Context, request *files.Request) (vec.Scanner, error) {
	h := request.Layout.Detail.(*header)
	return segment.Scan(ctx, request, h.marker, func() segment.Decoder { return newDecoder(h, request) })
}

type metadata struct{ schema, codec string }

func (m *metadata) parse(head []byte) (length int, err error) {
	if !bytes.HasPrefix(head, []byte(magic)) {
		return 0, errors.New("this is not an Avro container file")
	}
	c := cursor{data: head, at: len(magic)}
	for n := c.count(); n > 0; n = c.count() {
		for ; n > 0 && c.err == nil; n-- {
			switch key, value := c.bytes(), c.bytes(); string(key) {
			case "avro.schema":
				m.schema = string(value)
			case "avro.codec":
				m.codec = string(value)
			}
		}
	}
	if errors.Is(c.err, errShort) {
		return 0, segment.ErrCutOff
	}
	return c.at, c.err
}

var codecs = map[string]codec.Func{
	"": codec.None, "null": codec.None, "deflate": codec.Deflate, "snappy": checkedSnappy,
	"zstandard": codec.Zstd, "bzip2": codec.Bzip2, "xz": unXZ,
}

// checkedSnappy reads a block that ends with the checksum of its plain form.
func checkedSnappy(dst, src []byte, limit int) ([]byte, error) {
	end := max(0, len(src)-crc32.Size)
	out, err := codec.Snappy(dst, src[:end], limit)
	if err == nil && crc32.ChecksumIEEE(out[len(dst):]) != binary.BigEndian.Uint32(src[end:]) {
		return nil, codec.ErrDamaged
	}
	return out, err
}

func unXZ(dst, src []byte, limit int) ([]byte, error) {
	if claimsHugeWindow(src) {
		return nil, codec.ErrTooLarge
	}
	r, err := xz.NewReader(bytes.NewReader(src))
	return codec.Drain(dst, limit, r, err)
}

// claimsHugeWindow looks for a block header that would make the library allocate more than codec.MaxWindow.
// Headers start at multiples of 4, and end with LZMA2's filter, zeros and a checksum.
func claimsHugeWindow(src []byte) bool {
	const lzma2, largestCode = "\x21\x01", 30 // a code stands for 2^(12 + code/2) bytes
	for at := 0; at < len(src); at += 4 {
		end := at + 4*int(src[at])
		if end+crc32.Size > len(src) {
			continue
		}
		h := bytes.TrimRight(src[at:end], "\x00")
		if n := len(h) - 1; n > 0 && h[n] > largestCode && bytes.HasSuffix(h[:n], []byte(lzma2)) &&
			crc32.ChecksumIEEE(src[at:end]) == binary.LittleEndian.Uint32(src[end:]) {
			return true
		}
	}
	return false
}
