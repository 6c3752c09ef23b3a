package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// decompressor fills dst exactly, or fails.
type decompressor func(dst, src []byte) bool

// The most that a byte can expand to in the block codecs.
const (
	maxSnappyRatio = 32
	maxLZ4Ratio    = 256
)

// decompressorFor also checks that src can hold size bytes, before they are allocated.
func decompressorFor(codec format.CompressionCodec, src []byte, size int) (decompressor, error) {
	var decompress decompressor
	plausible := size <= maxLZ4Ratio*len(src)
	switch codec {
	case format.Uncompressed:
		decompress, plausible = func(dst, src []byte) bool { return copy(dst, src) == len(dst) }, size == len(src)
	case format.Snappy:
		decompress, plausible = unsnappy, size <= maxSnappyRatio*len(src)
	case format.Lz4Raw:
		decompress = unLZ4
	case format.Lz4:
		decompress = func(dst, src []byte) bool { return unHadoopLZ4(dst, src) || unLZ4(dst, src) }
	case format.Zstd:
		decompress, plausible = unzstd, plausible || expandsTo(openZstd, src, size)
	case format.Gzip:
		decompress, plausible = streamed(openGzip), plausible || expandsTo(openGzip, src, size)
	case format.Brotli:
		decompress, plausible = streamed(openBrotli), plausible || expandsTo(openBrotli, src, size)
	default:
		return nil, fmt.Errorf("the compression %s is not supported", codec)
	}
	if !plausible {
		return nil, errCompression
	}
	return decompress, nil
}

var errCompression = damaged("a page does not decompress to its stated size")

func unLZ4(dst, src []byte) bool {
	n, err := lz4.UncompressBlock(src, dst[:len(dst):len(dst)])
	return err == nil && n == len(dst)
}

// unHadoopLZ4 reads blocks that each follow their two sizes.
func unHadoopLZ4(dst, src []byte) bool {
	for len(src) >= 8 {
		plain, packed := uint64(binary.BigEndian.Uint32(src)), uint64(binary.BigEndian.Uint32(src[4:]))
		if src = src[8:]; plain > uint64(len(dst)) || packed > uint64(len(src)) || !unLZ4(dst[:plain], src[:packed]) {
			return false
		}
		dst, src = dst[plain:], src[packed:]
	}
	return len(dst) == 0 && len(src) == 0
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxMemory(maxPageBytes))
})

func unzstd(dst, src []byte) bool {
	decoder, err := zstdDecoder()
	if err != nil {
		return false
	}
	out, err := decoder.DecodeAll(src, dst[:0])
	return err == nil && len(out) == len(dst) && copy(dst, out) == len(dst)
}

// opener starts a decompressing stream that needs no closing.
type opener func(io.Reader) (io.Reader, error)

func openGzip(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }

func openBrotli(r io.Reader) (io.Reader, error) { return brotli.NewReader(r), nil }

func openZstd(r io.Reader) (io.Reader, error) {
	return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
}

func streamed(open opener) decompressor {
	return func(dst, src []byte) bool {
		r, err := open(bytes.NewReader(src))
		if err != nil {
			return false
		}
		if _, err := io.ReadFull(r, dst); err != nil {
			return false
		}
		_, err = io.ReadFull(r, make([]byte, 1)) // reaches the checksum
		return errors.Is(err, io.EOF)
	}
}

// expandsTo tries out a large claim without keeping what comes out.
func expandsTo(open opener, src []byte, size int) bool {
	const harmless = 8 << 20
	if size <= harmless {
		return true
	}
	r, err := open(bytes.NewReader(src))
	if err == nil {
		_, err = io.CopyN(io.Discard, r, int64(size))
	}
	return err == nil
}
