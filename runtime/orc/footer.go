package orc

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/sqlc-gen/sqlc-gen/runtime/codec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// footer is what a file's tail says.
type footer struct {
	// decompress is nil if streams are not in chunks.
	decompress codec.Func
	chunkBytes int

	fields  []vec.Field
	columns []*node
	// root is the struct of the columns, or nil if the file's type is its one column.
	root  *node
	types int

	rows       int64
	stripes    []stripeInfo
	statistics []message // by node
	// metadata is where the stripes' statistics lie.
	metadata extent

	writerVersion uint64
	// byJava means that the Java library wrote the file, and julian that its early dates are in that calendar.
	byJava, julian bool
}

// extent is some bytes of the file.
type extent struct{ offset, length int64 }

func (e extent) end() int64 { return e.offset + e.length }

type stripeInfo struct {
	streams, footer extent
	rows            int64
}

// codecs are listed by CompressionKind.
var codecs = []codec.Func{nil, codec.Deflate, codec.Snappy, codec.LZO, codec.LZ4, codec.Zstd}

const (
	defaultChunkBytes = 256 << 10
	hybridCalendar    = 1
	gregorianCalendar = 2
)

var errFooter = damaged("its footer makes no sense; it may be cut off")

func readFooter(file io.ReaderAt, size int64) (*footer, error) {
	f := &footer{}
	if size == 0 { // Hive leaves such a file for an empty bucket
		return f, nil
	}
	postscript, err := readPostscript(file, size)
	if err != nil {
		return nil, err
	}
	if err := f.configure(postscript); err != nil {
		return nil, err
	}
	place := extent{length: postscript.size(postscriptFooterLength)}
	place.offset = size - 1 - int64(len(postscript)) - place.length
	f.metadata.length = postscript.size(postscriptMetadataLength)
	if f.metadata.offset = place.offset - f.metadata.length; f.metadata.offset < 0 {
		return nil, errFooter
	}
	m, err := f.readMessage(file, place)
	if err != nil {
		return nil, err
	}
	if _, encrypted := m.find(footerEncryption); encrypted {
		return nil, errors.New("an encrypted ORC file is not supported")
	}
	calendar := m.number(footerCalendar)
	f.byJava = m.number(footerWriter) == 0
	f.julian = calendar == hybridCalendar || f.byJava && calendar != gregorianCalendar
	f.statistics = m.list(footerStatistics)
	return f, cmp.Or(f.readSchema(m.list(footerTypes)), f.readStripes(m))
}

func readPostscript(file io.ReaderAt, size int64) (message, error) {
	head, tail := make([]byte, min(size, int64(len(magic)))), make([]byte, min(size, 256))
	if err := cmp.Or(readAt(file, head, 0), readAt(file, tail, size-int64(len(tail)))); err != nil {
		return nil, err
	}
	if !bytes.Equal(head, []byte(magic)) {
		return nil, errors.New("this is not an ORC file")
	}
	end := len(tail) - 1
	if length := int(tail[end]); length <= end && message(tail[end-length:end]).valid() {
		return tail[end-length : end], nil
	}
	return nil, errFooter
}

func readAt(file io.ReaderAt, b []byte, offset int64) error {
	_, err := file.ReadAt(b, offset)
	if err == io.EOF {
		return errShort
	}
	return err
}

func (f *footer) configure(postscript message) error {
	compression, version := postscript.number(postscriptCompression), postscript.numbers(postscriptVersion)
	chunkBytes := cmp.Or(postscript.size(postscriptChunkSize), defaultChunkBytes)
	switch {
	case compression >= uint64(len(codecs)):
		return fmt.Errorf("ORC's compression number %d is not supported", compression)
	case len(version) > 0 && version[0] > 0:
		return fmt.Errorf("ORC version %d is not supported", version[0])
	}
	f.decompress, f.chunkBytes = codecs[compression], int(min(chunkBytes, maxChunkBytes))
	f.writerVersion = postscript.number(postscriptWriterVersion)
	return nil
}

func (f *footer) readMessage(file io.ReaderAt, place extent) (message, error) {
	s := stream{stripe: &stripe{file: file, footer: f}, unread: place}
	switch s.fill(maxFooterBytes + 1); {
	case s.err != nil:
		return nil, s.err
	case len(s.plain) > maxFooterBytes:
		return nil, fmt.Errorf("a footer is past the limit of %d MiB", maxFooterBytes>>20)
	case !message(s.plain).valid():
		return nil, errFooter
	}
	return bytes.Clone(s.plain), nil // without the room that it was read in
}

// readStripes checks that the stripes lie in order, and that their rows add up.
func (f *footer) readStripes(m message) error {
	f.rows = m.size(footerRows)
	rows, end := f.rows, int64(len(magic))
	for field := range m.all(footerStripes) {
		info := field.bytes
		s := stripeInfo{rows: info.size(stripeRows)}
		s.streams = extent{info.size(stripeOffset), info.size(stripeIndexLength) + info.size(stripeDataLength)}
		s.footer = extent{s.streams.end(), info.size(stripeFooterLength)}
		if !info.valid() || s.streams.offset < end || s.footer.length == 0 || s.footer.end() > f.metadata.offset || s.rows > rows {
			return errFooter
		}
		f.stripes, rows, end = append(f.stripes, s), rows-s.rows, s.footer.end()
	}
	if rows != 0 {
		return errFooter
	}
	return nil
}
