package orc

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/klauspost/compress/s2"
	"google.golang.org/protobuf/encoding/protowire"
)

// proto encodes pairs of a field's id and its int, kind or string.
func proto(pairs ...any) string {
	var b []byte
	for pair := range slices.Chunk(pairs, 2) {
		switch id := fieldID(pair[0].(int)); v := pair[1].(type) {
		case int:
			b = protowire.AppendVarint(protowire.AppendTag(b, id, protowire.VarintType), uint64(v))
		case kind:
			b = protowire.AppendVarint(protowire.AppendTag(b, id, protowire.VarintType), uint64(v))
		case string:
			b = protowire.AppendString(protowire.AppendTag(b, id, protowire.BytesType), v)
		}
	}
	return string(b)
}

// literals encodes numbers in version 1, with no repeats.
func literals[T any](appendOne func([]byte, T) []byte, values []T) string {
	var b []byte
	for run := range slices.Chunk(values, 128) {
		b = append(b, byte(-len(run)))
		for _, x := range run {
			b = appendOne(b, x)
		}
	}
	return string(b)
}

func signed(values ...int64) string { return literals(binary.AppendVarint, values) }

func unsigned(values ...uint64) string { return literals(binary.AppendUvarint, values) }

func octets(values ...byte) string {
	return literals(func(b []byte, x byte) []byte { return append(b, x) }, values)
}

// testColumn is a node's part of a stripe.
type testColumn struct {
	streams              map[int]string
	encoding, statistics string
}

type testStripe struct {
	rows    int
	zone    string
	columns []testColumn
}

type testFile struct {
	types   []string
	stripes []testStripe
	// footer is added to the file's.
	footer string
	// chunk is the size of Snappy's chunks, or 0 for no compression.
	chunk int
}

// compress leaves every other chunk as it is.
func (f testFile) compress(plain string) string {
	if f.chunk == 0 {
		return plain
	}
	var out []byte
	original := 0
	for chunk := range slices.Chunk([]byte(plain), f.chunk) {
		if original ^= 1; original == 0 {
			chunk = s2.EncodeSnappy(nil, chunk)
		}
		header := binary.LittleEndian.AppendUint32(nil, uint32(len(chunk)<<1|original))
		out = slices.Concat(out, header[:chunkHeader], chunk)
	}
	return string(out)
}

func (f testFile) encodeStripe(s testStripe) (data, footer, statistics string) {
	footer = proto(stripeFooterZone, s.zone)
	for id, column := range s.columns {
		for _, kind := range slices.Sorted(maps.Keys(column.streams)) {
			stream := f.compress(column.streams[kind])
			data += stream
			footer += proto(stripeFooterStreams, proto(streamKind, kind, streamColumn, id, streamLength, len(stream)))
		}
		footer += proto(stripeFooterEncodings, column.encoding)
		statistics += proto(stripeStatisticsColumns, column.statistics)
	}
	return data, f.compress(footer), statistics
}

func (f testFile) String() string {
	file, footer, metadata, rows := magic, f.footer, "", 0
	for _, s := range f.stripes {
		data, stripeFooter, statistics := f.encodeStripe(s)
		footer += proto(footerStripes, proto(stripeOffset, len(file), stripeDataLength, len(data), stripeFooterLength, len(stripeFooter), stripeRows, s.rows))
		file, metadata, rows = file+data+stripeFooter, metadata+proto(metadataStripes, statistics), rows+s.rows
	}
	for _, t := range f.types {
		footer += proto(footerTypes, t)
	}
	footer, metadata = f.compress(footer+proto(footerRows, rows)), f.compress(metadata)
	postscript := proto(postscriptFooterLength, len(footer), postscriptMetadataLength, len(metadata), postscriptWriterVersion, 9,
		postscriptCompression, 2*min(f.chunk, 1), postscriptChunkSize, f.chunk)
	return file + metadata + footer + postscript + string(rune(len(postscript)))
}
