// Package chunk is what the text formats share. It decompresses and decodes a
// file, cuts it into chunks of whole rows for threads to parse, and turns a
// parser's offsets into lines and columns.
package chunk

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// MaxColumns is the most columns that a file may have.
const MaxColumns = 20_000

// Options are those that every text format has.
var Options = []string{"compression", "encoding", "max_row_bytes", "block_bytes", "sample_bytes"}

const (
	// blockBytes leaves room in a core's cache for a chunk, its index and a batch.
	blockBytes = 256 << 10
	// maxRowBytes may be raised to largestRow, which keeps offsets within 32 bits.
	maxRowBytes, largestRow = 64 << 20, 512 << 20
	// A pipe's types cannot be revised, so it has the larger sample.
	fileSampleBytes, pipeSampleBytes = 128 << 10, 4 << 20
	headBytes                        = 64 << 10
	// usualRatio is assumed for a compressed file.
	usualRatio = 5

	byteOrderMark = "\xef\xbb\xbf"
)

// Input is a file of text.
type Input struct {
	file                  *files.File
	compression           string
	encoding              encoding.Encoding // nil for UTF-8
	maxRow, block, sample int64
}

// NewInput reads the shared options of a source.
func NewInput(source *files.Source) (*Input, error) {
	o := source.Options
	in := &Input{file: source.File, sample: fileSampleBytes}
	in.compression = cmp.Or(o["compression"], files.NameOf(in.file.Path).Compression)
	if in.file.Size < 0 && source.Declared == nil {
		in.sample = pipeSampleBytes
	}
	var errs [4]error
	in.maxRow, errs[0] = o.Count("max_row_bytes", maxRowBytes)
	in.block, errs[1] = o.Count("block_bytes", blockBytes)
	in.sample, errs[2] = o.Count("sample_bytes", in.sample)
	if in.maxRow > largestRow || in.block > largestRow {
		errs[3] = fmt.Errorf("the options max_row_bytes and block_bytes can be at most %d", largestRow)
	}
	if source.Whole {
		in.sample = math.MaxInt64
	}
	if name, given := o["encoding"]; given {
		e, err := htmlindex.Get(name)
		if err != nil {
			return nil, fmt.Errorf("the encoding %q is not supported; try a name such as 'windows-1252', 'utf-16le' or 'shift_jis'", name)
		}
		if e != unicode.UTF8 { // whose decoder would hide faults
			in.encoding = e
		}
	}
	return in, errors.Join(errs[:]...)
}

// text is an open input, as UTF-8 that starts after any byte order mark.
type text struct {
	io.Reader
	closers []io.Closer
	// direct is not nil if the text lies in the file as it is, from the offset start.
	direct     io.ReaderAt
	start      int64
	compressed bool
}

func (in *Input) open() (*text, error) {
	file, err := in.file.Open()
	if err != nil {
		return nil, err
	}
	t := &text{closers: []io.Closer{file}}
	if err := in.decode(t, file); err != nil {
		return nil, errors.Join(cutOff(err), t.Close())
	}
	return t, nil
}

func (in *Input) decode(t *text, file io.Reader) error {
	r, head, err := peek(file)
	if err != nil {
		return err
	}
	if compression := cmp.Or(in.compression, compressionOf(head)); compression != "none" && len(head) > 0 {
		plain, err := decompress(compression, bufio.NewReaderSize(r, 64<<10))
		if err != nil {
			return err
		}
		t.closers, t.compressed = append(t.closers, plain), true
		if r, head, err = peek(plain); err != nil {
			return err
		}
	}
	if in.encoding != nil || bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")) {
		t.Reader = transform.NewReader(r, unicode.BOMOverride(cmp.Or(in.encoding, encoding.Nop).NewDecoder()))
		return nil
	}
	if t.Reader = r; in.file.Size > 0 && !t.compressed {
		t.direct, _ = file.(io.ReaderAt)
	}
	if bytes.HasPrefix(head, []byte(byteOrderMark)) {
		t.start, err = io.CopyN(io.Discard, r, int64(len(byteOrderMark)))
	}
	return err
}

// peek returns the first bytes of r, and a reader that still has them.
func peek(r io.Reader) (io.Reader, []byte, error) {
	head, err := io.ReadAll(io.LimitReader(r, signatureBytes))
	return io.MultiReader(bytes.NewReader(head), r), head, err
}

func (t *text) Close() error {
	for _, c := range t.closers[1:] {
		_ = c.Close() // a decompressor only repeats what Read has reported
	}
	return t.closers[0].Close()
}

func cutOff(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is cut off")
	}
	return err
}

// Head returns the start of the text, and whether that is all of it. It reads
// on, as far as the longest row, until enough accepts what it has.
func (in *Input) Head(enough func(head string) bool) (head string, all bool, err error) {
	t, err := in.open()
	if err != nil {
		return "", false, err
	}
	defer func() { err = cmp.Or(cutOff(err), t.Close()) }()
	var buffer bytes.Buffer
	for more := int64(headBytes); ; more = int64(buffer.Len()) {
		n, err := buffer.ReadFrom(io.LimitReader(t, more))
		if head = vec.AsString(buffer.Bytes()); err != nil || n < more || int64(len(head)) >= in.maxRow || enough(head) {
			return head, n < more, err
		}
	}
}
