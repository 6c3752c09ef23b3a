package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// compressor is a codec for writing. Its function may use the room of an empty dst.
type compressor struct {
	id       format.CompressionCodec
	compress func(dst, src []byte) ([]byte, error)
}

func compressorNamed(name string) (compressor, error) {
	switch strings.ToLower(name) {
	case "", "snappy":
		return compressor{format.Snappy, func(dst, src []byte) ([]byte, error) { return s2.EncodeSnappy(dst[:cap(dst)], src), nil }}, nil
	case "none", "uncompressed":
		return compressor{format.Uncompressed, func(dst, src []byte) ([]byte, error) { return append(dst, src...), nil }}, nil
	case "gzip":
		return compressor{format.Gzip, compressGzip}, nil
	case "zstd":
		return compressor{format.Zstd, compressZstd}, nil
	case "lz4", "lz4_raw":
		return compressor{format.Lz4Raw, compressLZ4}, nil
	}
	return compressor{}, fmt.Errorf("writing Parquet with the compression %q is not supported; use snappy, zstd, gzip, lz4 or none", name)
}

func compressGzip(dst, src []byte) ([]byte, error) {
	buffer := bytes.NewBuffer(dst)
	w := gzip.NewWriter(buffer)
	_, err := w.Write(src)
	err = errors.Join(err, w.Close())
	return buffer.Bytes(), err
}

var zstdEncoder = sync.OnceValues(func() (*zstd.Encoder, error) {
	return zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20))
})

func compressZstd(dst, src []byte) ([]byte, error) {
	encoder, err := zstdEncoder()
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(src, dst), nil
}

func compressLZ4(dst, src []byte) ([]byte, error) {
	n, err := lz4.CompressBlock(src, extend(&dst, lz4.CompressBlockBound(len(src))), nil)
	return dst[:n], err
}
