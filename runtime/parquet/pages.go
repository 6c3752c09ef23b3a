package parquet

import (
	"fmt"
	"hash/crc32"
	"io"

	"github.com/parquet-go/parquet-go/format"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
)

// input is one thread's way into a file. Its columns share the buffer for compressed bytes.
type input struct {
	file       io.ReaderAt
	account    mem.Account
	compressed []byte
}

func newInput(file io.ReaderAt) *input {
	return &input{file: file, account: mem.Account{Budget: &mem.Budget{}}}
}

// buffer returns n bytes with slack behind them.
func (in *input) buffer(n int) []byte { return mem.Make[byte](&in.account, n+slack)[:n] }

func (in *input) free(b []byte) {
	if b != nil {
		mem.Free(&in.account, b)
	}
}

// resize returns *b with length n and arbitrary contents.
func (in *input) resize(b *[]byte, n int) []byte {
	if cap(*b) < n+slack {
		in.free(*b)
		*b = in.buffer(n + n/8)
	}
	*b = (*b)[:n]
	return *b
}

// page is a page's header and where its body lies.
type page struct {
	format.PageHeader
	offset int64
}

// entries returns the number of values in a data page, NULLs included.
func (p *page) entries() int {
	switch p.Type {
	case format.DataPage:
		return int(p.DataPageHeader.V.NumValues)
	case format.DataPageV2:
		return int(p.DataPageHeaderV2.V.NumValues)
	}
	return 0
}

// pages walks over the pages of a column chunk. It reads a body only when asked to.
type pages struct {
	*input
	codec       format.CompressionCodec
	offset, end int64

	// ahead holds bytes from aheadOffset, so that small pages do not cost a system call each.
	ahead       []byte
	aheadOffset int64
}

const readAhead = 8 << 10

func (ps *pages) start(meta *chunkMetadata) {
	ps.codec, ps.offset, ps.ahead = meta.Codec, chunkStart(meta), ps.ahead[:0]
	ps.end = ps.offset + meta.TotalCompressedSize
}

// buffered returns what has been read from offset on.
func (ps *pages) buffered(offset int64) []byte {
	if skip := offset - ps.aheadOffset; skip >= 0 && skip < int64(len(ps.ahead)) {
		return ps.ahead[skip:]
	}
	return nil
}

func (ps *pages) next(p *page) error {
	const maxHeaderBytes = 16 << 20
	for size := int64(readAhead); ; size *= 8 {
		*p = page{}
		b := ps.buffered(ps.offset)
		if n, ok := decodeThrift(b, &p.PageHeader); ok {
			p.offset = ps.offset + int64(n)
			ps.offset = p.offset + int64(p.CompressedPageSize)
			return ps.check(p)
		}
		if ps.offset >= ps.end {
			return damaged("a column has fewer values than its row group")
		}
		if int64(len(b)) >= min(ps.end-ps.offset, maxHeaderBytes) {
			return damaged("a page's header cannot be decoded")
		}
		ps.aheadOffset = ps.offset
		if err := readAt(ps.file, ps.resize(&ps.ahead, int(min(size, ps.end-ps.offset))), ps.offset); err != nil {
			return err
		}
	}
}

func (ps *pages) check(p *page) error {
	switch {
	case p.CompressedPageSize < 0 || p.UncompressedPageSize < 0 || p.entries() < 0 || ps.offset > ps.end:
		return damaged("a page does not fit in its column")
	case max(p.CompressedPageSize, p.UncompressedPageSize) > maxPageBytes:
		return fmt.Errorf("a page is over the limit of %d MiB", maxPageBytes>>20)
	}
	return nil
}

// body returns a page's checked and decompressed bytes, in a buffer for the caller to free.
func (ps *pages) body(p *page) ([]byte, error) {
	stored, size := ps.buffered(p.offset), int(p.CompressedPageSize)
	if len(stored) < size {
		have := copy(ps.resize(&ps.compressed, size), stored)
		if stored = ps.compressed; have < size {
			if err := readAt(ps.file, stored[have:], p.offset+int64(have)); err != nil {
				return nil, err
			}
		}
	}
	if stored = stored[:size]; p.CRC != 0 && crc32.ChecksumIEEE(stored) != uint32(p.CRC) {
		return nil, damaged("a page does not match its checksum")
	}
	codec, levels := ps.codec, 0
	if v2 := &p.DataPageHeaderV2.V; p.Type == format.DataPageV2 {
		levels = int(v2.RepetitionLevelsByteLength) + int(v2.DefinitionLevelsByteLength)
		if min(v2.RepetitionLevelsByteLength, v2.DefinitionLevelsByteLength) < 0 || levels > min(size, int(p.UncompressedPageSize)) {
			return nil, errShortPage
		}
		if v2.IsCompressed == known(false) {
			codec = format.Uncompressed
		}
	}
	decompress, err := decompressorFor(codec, stored[levels:], int(p.UncompressedPageSize)-levels)
	if err != nil {
		return nil, err
	}
	body := ps.buffer(int(p.UncompressedPageSize))
	if copy(body, stored[:levels]); len(body) > levels && !decompress(body[levels:], stored[levels:]) {
		return nil, errCompression
	}
	return body, nil
}
