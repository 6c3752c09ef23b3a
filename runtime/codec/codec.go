// Package codec decompresses blocks whose plain size is not stated, as Hadoop's
// formats hold them. Memory grows with what comes out, never with what a block claims.
package codec

import (
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// Func appends the plain form of src to dst, unless that is longer than limit.
// It is safe for concurrent use.
type Func func(dst, src []byte, limit int) ([]byte, error)

// The errors of a Func.
var (
	ErrDamaged  = errors.New("a compressed block is damaged")
	ErrTooLarge = errors.New("a compressed block expands past the limit")
)

const (
	// MaxWindow bounds the memory that a block's header can ask for.
	MaxWindow = 128 << 20
	// The most that a byte can expand to.
	maxSnappyRatio, maxLZ4Ratio = 32, 256
)

// None copies a block that is not compressed.
func None(dst, src []byte, limit int) ([]byte, error) {
	if len(src) > limit {
		return nil, ErrTooLarge
	}
	return append(dst, src...), nil
}

// Drain is the body of a Func whose library has a reader. It takes that reader and its error.
func Drain(dst []byte, limit int, r io.Reader, err error) ([]byte, error) {
	for end := len(dst) + limit; err == nil; {
		if len(dst) == cap(dst) {
			dst = slices.Grow(dst, min(len(dst), end-len(dst))+bytes.MinRead)
		}
		var n int
		n, err = r.Read(dst[len(dst):cap(dst)])
		if dst = dst[:len(dst)+n]; len(dst) > end {
			return nil, ErrTooLarge
		}
		if err == io.EOF {
			return dst, nil
		}
	}
	return nil, ErrDamaged
}

// These readers are costly to make.
var inflaters, zstdDecoders sync.Pool

// Deflate reads RFC 1951.
func Deflate(dst, src []byte, limit int) ([]byte, error) {
	r, ok := inflaters.Get().(io.Reader)
	if !ok {
		r = flate.NewReader(bytes.NewReader(nil))
	}
	defer inflaters.Put(r)
	return Drain(dst, limit, r, r.(flate.Resetter).Reset(bytes.NewReader(src), nil))
}

// Zstd reads Zstandard frames.
func Zstd(dst, src []byte, limit int) (_ []byte, err error) {
	r, ok := zstdDecoders.Get().(*zstd.Decoder)
	if !ok {
		// With no goroutines of its own, a decoder needs no closing.
		if r, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxWindow), zstd.WithDecoderMaxMemory(MaxWindow)); err != nil {
			return nil, err
		}
	}
	defer zstdDecoders.Put(r)
	return Drain(dst, limit, r, r.Reset(bytes.NewReader(src)))
}

// Zlib reads RFC 1950.
func Zlib(dst, src []byte, limit int) ([]byte, error) {
	r, err := zlib.NewReader(bytes.NewReader(src))
	return Drain(dst, limit, r, err)
}

// Gzip reads RFC 1952.
func Gzip(dst, src []byte, limit int) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(src))
	return Drain(dst, limit, r, err)
}

// Bzip2 reads a bzip2 stream.
func Bzip2(dst, src []byte, limit int) ([]byte, error) {
	return Drain(dst, limit, bzip2.NewReader(bytes.NewReader(src)), nil)
}

// Snappy reads a block with no framing.
func Snappy(dst, src []byte, limit int) ([]byte, error) {
	size, err := s2.DecodedLen(src)
	switch {
	case err != nil || size > maxSnappyRatio*len(src):
		return nil, ErrDamaged
	case size > limit:
		return nil, ErrTooLarge
	}
	dst = slices.Grow(dst, size)
	if _, err := s2.Decode(dst[len(dst):len(dst)+size], src); err != nil {
		return nil, ErrDamaged
	}
	return dst[:len(dst)+size], nil
}

// LZ4 reads a block with no framing. Its library cannot tell a block that is too large from a damaged one.
func LZ4(dst, src []byte, limit int) ([]byte, error) {
	end := len(dst) + min(limit, maxLZ4Ratio*len(src))
	dst = slices.Grow(dst, end-len(dst))
	n, err := lz4.UncompressBlock(src, dst[len(dst):end:end])
	if err != nil {
		return nil, ErrDamaged
	}
	return dst[:len(dst)+n], nil
}

// Framed reads Hadoop's framing of a block codec: runs of blocks, where a run
// follows its plain size and a block its compressed size.
func Framed(block Func) Func {
	return func(dst, src []byte, limit int) (_ []byte, err error) {
		last, runEnd := len(dst)+limit, len(dst)
		for len(src) >= 4 {
			size := int(binary.BigEndian.Uint32(src))
			switch src = src[4:]; {
			case len(dst) == runEnd:
				if runEnd += size; runEnd > last {
					return nil, ErrTooLarge
				}
			case size > len(src):
				return nil, ErrDamaged
			default:
				if dst, err = block(dst, src[:size], runEnd-len(dst)); err != nil {
					return nil, ErrDamaged
				}
				src = src[size:]
			}
		}
		if len(src) > 0 || len(dst) < runEnd {
			return nil, ErrDamaged
		}
		return dst, nil
	}
}
