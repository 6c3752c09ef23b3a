package parquet

import (
	"encoding/binary"
	"fmt"

	"github.com/parquet-go/parquet-go/format"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

var errExpansion = fmt.Errorf("a page or a batch of nested values expands beyond the limit of %d MiB", maxExpandedBytes>>20)

// toPlain returns a page's values, of which there are at most limit, in the PLAIN encoding with a byte for each boolean.
func (s *storage) toPlain(encoding format.Encoding, b []byte, limit int) ([]byte, error) {
	bytes := s.physical == format.ByteArray || s.physical == format.FixedLenByteArray
	switch {
	case len(b) == 0:
		return nil, nil
	case s.physical == format.Boolean && (encoding == format.Plain || encoding == format.RLE):
		return expandBooleans(b, limit, encoding == format.RLE)
	case encoding == format.Plain:
		return b, nil
	case encoding == format.ByteStreamSplit && s.width > 1:
		return interleave(b, s.width), nil
	case encoding == format.DeltaBinaryPacked && (s.physical == format.Int32 || s.physical == format.Int64):
		plain, _, err := undelta(b, limit, s.width)
		return plain, err
	case bytes && (encoding == format.DeltaLengthByteArray || encoding == format.DeltaByteArray):
		return s.joinDeltaBytes(b, limit, encoding == format.DeltaByteArray)
	}
	return nil, fmt.Errorf("the encoding %s of %s values is not supported", encoding, s.physical)
}

func expandBooleans(b []byte, limit int, runLength bool) ([]byte, error) {
	h := hybrid{width: 1, left: 8 * len(b), packed: b[:len(b)+slack]}
	if runLength {
		h = hybrid{width: 1, rest: b[min(4, len(b)):]}
	}
	var plain []byte
	var buffer []uint32
	for len(plain) < limit && h.load() {
		if len(plain) > maxExpandedBytes {
			return nil, errExpansion
		}
		bits := numbers(&buffer, min(h.left, limit-len(plain), vec.BatchSize))
		h.read(bits)
		for _, bit := range bits {
			plain = append(plain, byte(bit&1))
		}
	}
	return plain, nil
}

func interleave(streams []byte, width int) []byte {
	n := len(streams) / width
	plain := make([]byte, n*width)
	for k := range width {
		for i, c := range streams[k*n:][:n] {
			plain[i*width+k] = c
		}
	}
	return plain
}

// deltaReader takes apart the DELTA_BINARY_PACKED encoding. After a failure it gives zeros.
type deltaReader struct {
	rest   []byte // followed by slack
	failed bool
}

func (d *deltaReader) take(n uint64) []byte {
	if d.failed = d.failed || n > uint64(len(d.rest)); d.failed {
		return nil
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *deltaReader) unsigned() uint64 {
	x, n := binary.Uvarint(d.rest)
	d.failed = d.failed || n <= 0
	d.take(uint64(n))
	return x
}

func (d *deltaReader) signed() uint64 {
	x := d.unsigned()
	return x>>1 ^ -(x & 1)
}

// undelta returns plain integers of the given width, and the bytes that follow them.
func undelta(b []byte, limit, width int) (plain, rest []byte, err error) {
	const maxBlock = 1 << 24
	d := deltaReader{rest: b}
	block, miniblocks, total, value := d.unsigned(), d.unsigned(), d.unsigned(), d.signed()
	switch {
	case d.failed || total > uint64(limit) || block > maxBlock || miniblocks == 0 || miniblocks > block || block/miniblocks%8 != 0:
		return nil, nil, damaged("a delta-coded page has a wrong header")
	case total > maxExpandedBytes/8:
		return nil, nil, errExpansion
	}
	add := func() { plain = binary.LittleEndian.AppendUint64(plain, value)[:len(plain)+width] }
	if total > 0 {
		add()
		total--
	}
	for total > 0 && !d.failed {
		least := d.signed()
		for _, bits := range d.take(miniblocks) {
			n := min(total, block/miniblocks)
			if n == 0 {
				break
			}
			// The last miniblock may lack its padding.
			packed := d.take(max((n*uint64(bits)+7)/8, min(block/miniblocks/8*uint64(bits), uint64(len(d.rest)))))
			if d.failed || bits > 64 {
				return nil, nil, errShortPage
			}
			for i := range uint(n) {
				value += least + unpackWide(packed[:len(packed)+slack], i, uint(bits))
				add()
			}
			total -= n
		}
	}
	if d.failed {
		return nil, nil, errShortPage
	}
	return plain, d.rest, nil
}

// unpackWide is unpackOne for up to 64 bits.
func unpackWide(packed []byte, i, width uint) uint64 {
	at, shift := i*width/8, i*width%8
	return (binary.LittleEndian.Uint64(packed[at:])>>shift | uint64(packed[at+8])<<(64-shift)) & (1<<width - 1)
}

// joinDeltaBytes decodes values whose lengths come first, and which may each share a prefix with the one before.
func (s *storage) joinDeltaBytes(b []byte, limit int, prefixed bool) (plain []byte, err error) {
	var prefixes, lengths, previous []byte
	if prefixed {
		if prefixes, b, err = undelta(b, limit, 4); err != nil {
			return nil, err
		}
	}
	if lengths, b, err = undelta(b, limit, 4); err != nil {
		return nil, err
	}
	for i, length := range vec.Recast[uint32](lengths) {
		var shared uint32
		if 4*i < len(prefixes) {
			shared = binary.LittleEndian.Uint32(prefixes[4*i:])
		}
		switch {
		case uint64(shared) > uint64(len(previous)) || uint64(length) > uint64(len(b)) || s.width > 0 && int(shared+length) != s.width:
			return nil, errShortPage
		case len(plain) > maxExpandedBytes:
			return nil, errExpansion
		case s.width == 0:
			plain = binary.LittleEndian.AppendUint32(plain, shared+length)
		}
		start := len(plain)
		plain = append(append(plain, previous[:shared]...), b[:length]...)
		previous, b = plain[start:], b[length:]
	}
	return plain, nil
}
