package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// footer is a file's metadata, checked against the file's size.
type footer struct {
	fileMetadata
	fields  []vec.Field
	columns []*node
	leaves  []*leaf
	// start is where the footer begins, and so where the pages end.
	start int64
}

// trailerBytes is the size of the footer's length and the closing magic number.
const trailerBytes = 4 + len(magic)

var errEncrypted = errors.New("encrypted Parquet files are not supported")

func readAt(file io.ReaderAt, b []byte, offset int64) error {
	n, err := file.ReadAt(b, offset)
	switch {
	case n == len(b):
		return nil
	case errors.Is(err, io.EOF):
		return damaged("it ends too soon")
	}
	return err
}

func readFooter(file io.ReaderAt, size int64) (*footer, error) {
	var trailer [trailerBytes]byte
	if size >= int64(len(magic)+trailerBytes) {
		if err := readAt(file, trailer[:], size-int64(trailerBytes)); err != nil {
			return nil, err
		}
	}
	length := int64(binary.LittleEndian.Uint32(trailer[:]))
	f := &footer{start: size - int64(trailerBytes) - length}
	switch mark := string(trailer[4:]); {
	case mark == "PARE":
		return nil, errEncrypted
	case mark != magic:
		return nil, errors.New("it is not a Parquet file, or it is cut off")
	case f.start < int64(len(magic)):
		return nil, damaged("its footer is longer than the file")
	case length > maxFooterBytes:
		return nil, fmt.Errorf("the footer is over the limit of %d MiB", maxFooterBytes>>20)
	}
	encoded := make([]byte, length)
	if err := readAt(file, encoded, f.start); err != nil {
		return nil, err
	}
	if _, ok := decodeThrift(encoded, &f.fileMetadata); !ok {
		return nil, damaged("its footer cannot be decoded")
	}
	if f.Encryption.Value != nil {
		return nil, errEncrypted
	}
	if err := f.readSchema(); err != nil {
		return nil, err
	}
	for i := range f.RowGroups {
		if err := f.checkRowGroup(&f.RowGroups[i]); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *footer) checkRowGroup(group *rowGroup) error {
	if len(group.Columns) != len(f.leaves) || group.NumRows < 0 {
		return damaged("a row group does not match the schema")
	}
	for i, leaf := range f.leaves {
		chunk := &group.Columns[i]
		meta := &chunk.MetaData
		switch start := chunkStart(meta); {
		case group.NumRows == 0:
		case chunk.FilePath != "":
			return errors.New("a Parquet file whose columns are in other files is not supported")
		case meta.Type != leaf.physical || meta.NumValues < group.NumRows || leaf.maxRepetition == 0 && meta.NumValues != group.NumRows:
			return damaged("column %s does not match its row group", leaf.name)
		case !f.holds(start, meta.TotalCompressedSize):
			return damaged("column %s lies outside the file", leaf.name)
		}
	}
	return nil
}

// holds reports whether a range of bytes lies between the opening magic number and the footer.
func (f *footer) holds(offset, length int64) bool {
	return offset >= int64(len(magic)) && length > 0 && length <= f.start-offset
}

// chunkStart allows for writers that give 0 as the offset of a dictionary that is not there.
func chunkStart(meta *chunkMetadata) int64 {
	if offset := meta.DictionaryPageOffset; offset > 0 && offset < meta.DataPageOffset {
		return offset
	}
	return meta.DataPageOffset
}
