package chunk

import (
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
)

const (
	// signatureBytes are enough to tell a compression or a byte order mark.
	signatureBytes = 10
	// maxWindow bounds the memory that a zstd header can claim.
	maxWindow = 128 << 20
)

// compressionOf names the compression whose signature starts a file. A pipe has no name to tell it.
func compressionOf(head []byte) string {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return "gzip"
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		return "zstd"
	case bytes.HasPrefix(head, []byte("BZh")) && bytes.HasSuffix(head, []byte("1AY&SY")):
		return "bzip2"
	}
	return "none"
}

func decompress(compression string, r io.Reader) (io.ReadCloser, error) {
	switch strings.ToLower(compression) {
	case "none", "uncompressed":
		return io.NopCloser(r), nil
	case "gzip":
		return gzip.NewReader(r)
	case "zlib":
		return zlib.NewReader(r)
	case "bzip2":
		return io.NopCloser(bzip2.NewReader(r)), nil
	case "zstd":
		decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return nil, fmt.Errorf("the compression %q is not supported; choose gzip, zstd, bzip2, zlib or none", compression)
}

// Compress returns the writer that encode makes, with its bytes passed through the option "compression".
func Compress(w io.Writer, options files.Options, encode func(io.Writer) files.Writer) (files.Writer, error) {
	var compressor io.WriteCloser
	var err error
	switch compression := strings.ToLower(options["compression"]); compression {
	case "", "none", "uncompressed":
		return encode(w), nil
	case "gzip":
		compressor = gzip.NewWriter(w)
	case "zstd": // with no goroutines, so that a writer can be abandoned
		compressor, err = zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20), zstd.WithZeroFrames(true))
	default:
		err = fmt.Errorf("writing with the compression %q is not supported; choose gzip, zstd or none", compression)
	}
	if err != nil {
		return nil, err
	}
	return compressed{encode(compressor), compressor}, nil
}

type compressed struct {
	files.Writer
	compressor io.Closer
}

func (c compressed) Close() error { return errors.Join(c.Writer.Close(), c.compressor.Close()) }
