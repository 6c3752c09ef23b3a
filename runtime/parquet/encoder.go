package parquet

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"math/bits"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// A page ends at either size. Small pages stay in a reader's cache, and let it skip more.
const (
	pageRows  = 10 * vec.BatchSize
	pageBytes = 256 << 10
	// maxBoundBytes is the longest text that goes into statistics.
	maxBoundBytes = 256
)

// encodedChunk is a column chunk, with offsets from its own start until it is placed.
type encodedChunk struct {
	pages    []byte
	metadata format.ColumnMetaData
	index    pageIndex
	err      error
}

type pageIndex struct {
	offsets format.OffsetIndex
	bounds  format.ColumnIndex
	// unbounded means that some page has no statistics, which the index cannot express.
	unbounded bool
}

func (c *encodedChunk) placeAt(offset int64) {
	if c.metadata.DataPageOffset > 0 {
		c.metadata.DictionaryPageOffset = offset
	}
	c.metadata.DataPageOffset += offset
	for i := range c.index.offsets.PageLocations {
		c.index.offsets.PageLocations[i].Offset += offset
	}
}

// encoder holds one thread's buffers for turning shreds into pages.
type encoder struct {
	codec            compressor
	dictionary       dictionaryBuilder
	body, compressed []byte
}

func (e *encoder) encode(out *encodedChunk, s *shreds) error {
	l, kind := s.leaf, s.leaf.typ.Kind()
	*out = encodedChunk{pages: out.pages[:0], metadata: format.ColumnMetaData{
		Type: l.physical, PathInSchema: l.path, Codec: e.codec.id, NumValues: int64(len(s.definitions)),
		Encoding: []format.Encoding{format.Plain, format.RLE},
	}}
	var whole stretch
	for _, batch := range s.batches {
		whole.add(kind, batch)
	}
	stats := &out.metadata.Statistics
	stats.NullCount = int64(whole.entryEnd - whole.values)
	stats.MinValue, stats.MaxValue = l.encodeLimits(whole.limits)

	indexed := e.dictionary.build(l, s.plain, whole.values)
	if indexed {
		stats.DistinctCount = int64(e.dictionary.size)
		out.metadata.Encoding = append(out.metadata.Encoding, format.RLEDictionary)
		header := format.PageHeader{Type: format.DictionaryPage}
		header.DictionaryPageHeader.Set(format.DictionaryPageHeader{NumValues: int32(e.dictionary.size), Encoding: format.Plain})
		if err := e.appendPage(out, header, e.dictionary.plain); err != nil {
			return err
		}
	}
	out.metadata.DataPageOffset = int64(len(out.pages))

	var before, page stretch
	for i, batch := range s.batches {
		if page.add(kind, batch); page.rows >= pageRows || page.plainEnd-before.plainEnd >= pageBytes || i == len(s.batches)-1 {
			if err := e.appendDataPage(out, s, before, page, indexed); err != nil {
				return err
			}
			before.add(kind, page)
			page = stretch{}
		}
	}
	return nil
}

func (s *stretch) add(kind vec.Kind, next stretch) {
	s.rows, s.values, s.entryEnd, s.plainEnd = s.rows+next.rows, s.values+next.values, next.entryEnd, next.plainEnd
	s.limits.merge(kind, next.limits)
}

// encodeLimits returns nil where there are to be no statistics.
func (s *storage) encodeLimits(l limits) (lo, hi []byte) {
	if !l.found || l.hasNaN || s.typ.ID == vec.Interval || max(len(l.lo.Str), len(l.hi.Str)) > maxBoundBytes {
		return nil, nil
	}
	// The specification has a bound of zero cover both zeros.
	if s.typ.Kind() == vec.FloatKind && l.lo.Float() == 0 {
		l.lo = vec.FloatValue(math.Copysign(0, -1))
	}
	if s.typ.Kind() == vec.FloatKind && l.hi.Float() == 0 {
		l.hi = vec.FloatValue(0)
	}
	return s.appendValue([]byte{}, l.lo), s.appendValue([]byte{}, l.hi)
}

func (e *encoder) appendDataPage(out *encodedChunk, s *shreds, before, page stretch, indexed bool) error {
	e.body = e.body[:0]
	if s.leaf.maxRepetition > 0 {
		e.body = appendLevels(e.body, s.repetitions[before.entryEnd:page.entryEnd], s.leaf.maxRepetition)
	}
	e.body = appendLevels(e.body, s.definitions[before.entryEnd:page.entryEnd], s.leaf.maxDefinition)
	data := format.DataPageHeader{
		NumValues: int32(page.entryEnd - before.entryEnd), Encoding: format.Plain,
		DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
	}
	data.Statistics.NullCount = int64(data.NumValues) - int64(page.values)
	switch plain := s.plain[before.plainEnd:page.plainEnd]; {
	case indexed:
		width := max(1, bits.Len(uint(e.dictionary.size-1)))
		data.Encoding = format.RLEDictionary
		e.body = appendHybrid(append(e.body, byte(width)), e.dictionary.indexes[before.values:][:page.values], width)
	case s.leaf.physical == format.Boolean:
		e.body = appendPacked(e.body, plain, 1)
	default:
		e.body = append(e.body, plain...)
	}
	start := len(out.pages)
	if err := e.appendPage(out, format.PageHeader{Type: format.DataPage, DataPageHeader: known(data)}, e.body); err != nil {
		return err
	}
	location := format.PageLocation{Offset: int64(start), CompressedPageSize: int32(len(out.pages) - start), FirstRowIndex: int64(before.rows)}
	out.index.add(s.leaf, location, page, data.Statistics.NullCount)
	return nil
}

func (x *pageIndex) add(l *leaf, location format.PageLocation, page stretch, nulls int64) {
	lo, hi := l.encodeLimits(page.limits)
	x.unbounded = x.unbounded || lo == nil && page.values > 0
	x.offsets.PageLocations = append(x.offsets.PageLocations, location)
	b := &x.bounds
	b.NullPages, b.NullCounts = append(b.NullPages, page.values == 0), append(b.NullCounts, nulls)
	b.MinValues, b.MaxValues = append(b.MinValues, lo), append(b.MaxValues, hi)
}

func appendLevels(b, levels []byte, highest uint32) []byte {
	start := len(b) + 4
	b = appendHybrid(append(b, 0, 0, 0, 0), levels, bits.Len32(highest))
	binary.LittleEndian.PutUint32(b[start-4:], uint32(len(b)-start))
	return b
}

func (e *encoder) appendPage(out *encodedChunk, header format.PageHeader, body []byte) (err error) {
	if len(body) > maxPageBytes/8*7 { // compression may add to it
		return fmt.Errorf("a page would be over the limit of %d MiB", maxPageBytes>>20)
	}
	if e.compressed, err = e.codec.compress(e.compressed[:0], body); err != nil {
		return err
	}
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(body)), int32(len(e.compressed))
	header.CRC = int32(crc32.ChecksumIEEE(e.compressed))
	encoded, err := thrift.Marshal(protocol, &header)
	out.pages = append(append(out.pages, encoded...), e.compressed...)
	out.metadata.TotalUncompressedSize += int64(len(encoded) + len(body))
	out.metadata.TotalCompressedSize = int64(len(out.pages))
	return err
}

// appendHybrid is the inverse of hybrid.
func appendHybrid[T byte | uint32](b []byte, values []T, width int) []byte {
	const (
		minRepeats = 32
		maxPacked  = 4 * vec.BatchSize
	)
	repeats := func(at int) int {
		n := 1
		for at+n < len(values) && values[at+n] == values[at] {
			n++
		}
		return n
	}
	for len(values) > 0 {
		n := repeats(0)
		if n >= minRepeats || n == len(values) {
			b = binary.AppendUvarint(b, uint64(n)<<1)
			b = binary.LittleEndian.AppendUint32(b, uint32(values[0]))[:len(b)+(width+7)/8]
		} else {
			for n = minRepeats; n < min(len(values), maxPacked) && repeats(n) < 4*minRepeats; {
				n += minRepeats
			}
			n = min(n, len(values))
			b = appendPacked(binary.AppendUvarint(b, uint64((n+7)/8)<<1|1), values[:n], width)
		}
		values = values[n:]
	}
	return b
}

// appendPacked appends values in width bits each, padded to whole groups of eight.
func appendPacked[T byte | uint32](b []byte, values []T, width int) []byte {
	size := (len(values) + 7) / 8 * width
	packed := extend(&b, size+8)
	clear(packed)
	var word uint64
	at, filled := 0, uint(0)
	for _, x := range values {
		word |= uint64(x) << (filled & 63)
		if filled += uint(width); filled >= 32 {
			binary.LittleEndian.PutUint32(packed[at:], uint32(word))
			at, filled, word = at+4, filled-32, word>>32
		}
	}
	binary.LittleEndian.PutUint32(packed[at:], uint32(word))
	return b[:len(b)-8]
}
