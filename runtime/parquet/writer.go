package parquet

import (
	"encoding/binary"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const (
	defaultGroupRows = 60 * vec.BatchSize
	// maxGroupBytes ends a row group of wide rows early.
	maxGroupBytes = 32 << 20
)

// writer gathers rows into a group, and has its columns encoded side by side while it gathers the next.
// Only Commit and Close write, so a writer that is dropped leaves nothing running for long.
type writer struct {
	out       io.Writer
	offset    int64
	schema    *footer
	codec     compressor
	groupRows int64

	filling, encoding *draft
	encoders          chan *encoder // one for each thread that may encode

	metadata format.FileMetaData
	indexes  []pageIndex // for every chunk, in order
}

// draft is some rows on their way to a row group.
type draft struct {
	rows    int64
	columns []shreds // by leaf
	encoded []encodedChunk
	done    sync.WaitGroup
}

func (parquetFormat) NewWriter(out io.Writer, fields []vec.Field, options files.Options) (files.Writer, error) {
	err := options.Check("parquet", "compression", "row_group_size")
	if err != nil {
		return nil, err
	}
	w := &writer{out: out, schema: &footer{}, encoders: make(chan *encoder, runtime.GOMAXPROCS(0))}
	if w.groupRows, err = options.Count("row_group_size", defaultGroupRows); err != nil {
		return nil, err
	}
	if w.codec, err = compressorNamed(options["compression"]); err != nil {
		return nil, err
	}
	// Reading the schema back gives the levels of every column.
	w.schema.Schema = schemaOf(fields)
	if err := w.schema.readSchema(); err != nil {
		return nil, err
	}
	for range cap(w.encoders) {
		w.encoders <- &encoder{codec: w.codec}
	}
	w.filling, w.encoding = w.newDraft(), w.newDraft()
	w.metadata = format.FileMetaData{Version: 1, Schema: w.schema.Schema, RowGroups: []format.RowGroup{}, CreatedBy: "sqlc-gen"}
	w.metadata.ColumnOrders = slices.Repeat([]format.ColumnOrder{{Value: &format.TypeDefinedOrder{}}}, len(w.schema.leaves))
	return w, nil
}

func (w *writer) newDraft() *draft {
	d := &draft{columns: make([]shreds, len(w.schema.leaves)), encoded: make([]encodedChunk, len(w.schema.leaves))}
	for i, leaf := range w.schema.leaves {
		d.columns[i].leaf = leaf
	}
	return d
}

func (w *writer) NewPart() vec.Part { return &part{writer: w, draft: w.newDraft()} }

// part takes one thread's batches apart into levels and plain values.
type part struct {
	writer *writer
	*draft
	present []int32
	dense   vec.Vector
}

func (p *part) Add(b *vec.Batch) error {
	if b.Len == 0 {
		return nil
	}
	for i, n := range p.writer.schema.columns {
		if err := p.shred(n, b.Cols[i], b.Len); err != nil {
			return fmt.Errorf("column %s: %w", n.leaves[0].name, err)
		}
	}
	p.rows += int64(b.Len)
	for i := range p.columns {
		p.columns[i].endBatch(b.Len)
	}
	return nil
}

func (p *part) Commit() error {
	w := p.writer
	// All leaves have the same batches, and a row group may end after any.
	for batch := 0; p.rows > 0; batch++ {
		bytes := 0
		for i := range p.columns {
			w.filling.columns[i].copyBatch(&p.columns[i], batch)
			bytes += w.filling.columns[i].bytes()
		}
		rows := int64(p.columns[0].batches[batch].rows)
		p.rows -= rows
		if w.filling.rows += rows; w.filling.rows >= w.groupRows || bytes >= maxGroupBytes {
			if err := w.rotate(); err != nil {
				return err
			}
		}
	}
	p.reset()
	return nil
}

func (d *draft) reset() {
	d.rows = 0
	for i := range d.columns {
		d.columns[i].reset()
	}
}

// rotate starts to encode the group that was filling, and writes the one before it.
func (w *writer) rotate() error {
	d := w.filling
	for i := 0; i < len(d.columns) && d.rows > 0; i++ {
		d.done.Go(func() {
			e := <-w.encoders
			d.encoded[i].err = e.encode(&d.encoded[i], &d.columns[i])
			w.encoders <- e
		})
	}
	w.filling, w.encoding = w.encoding, d
	defer w.filling.reset()
	return w.writeGroup(w.filling)
}

func (w *writer) write(b []byte) error {
	n, err := w.out.Write(b)
	w.offset += int64(n)
	return err
}

func (w *writer) begin() error {
	if w.offset > 0 {
		return nil
	}
	return w.write([]byte(magic))
}

func (w *writer) writeGroup(d *draft) error {
	if err := w.begin(); err != nil || d.rows == 0 {
		return err
	}
	d.done.Wait()
	group := format.RowGroup{NumRows: d.rows, FileOffset: w.offset, Ordinal: int16(len(w.metadata.RowGroups))}
	for i := range d.encoded {
		chunk := &d.encoded[i]
		if chunk.err != nil {
			return fmt.Errorf("column %s: %w", d.columns[i].leaf.name, chunk.err)
		}
		chunk.placeAt(w.offset)
		if err := w.write(chunk.pages); err != nil {
			return err
		}
		group.Columns = append(group.Columns, format.ColumnChunk{MetaData: chunk.metadata})
		group.TotalByteSize += chunk.metadata.TotalUncompressedSize
		group.TotalCompressedSize += chunk.metadata.TotalCompressedSize
		w.indexes = append(w.indexes, chunk.index)
	}
	w.metadata.RowGroups = append(w.metadata.RowGroups, group)
	w.metadata.NumRows += d.rows
	return nil
}

// writeThrift returns where it put the message.
func (w *writer) writeThrift(message any) (offset int64, length int32, err error) {
	b, err := thrift.Marshal(protocol, message)
	if offset = w.offset; err == nil {
		err = w.write(b)
	}
	return offset, int32(len(b)), err
}

// writeIndexes keeps the indexes of each kind together, since readers load them in one piece.
func (w *writer) writeIndexes() (err error) {
	leaves := len(w.schema.leaves)
	chunkOf := func(i int) *format.ColumnChunk { return &w.metadata.RowGroups[i/leaves].Columns[i%leaves] }
	for i := 0; i < len(w.indexes) && err == nil; i++ {
		if chunk := chunkOf(i); !w.indexes[i].unbounded {
			chunk.ColumnIndexOffset, chunk.ColumnIndexLength, err = w.writeThrift(&w.indexes[i].bounds)
		}
	}
	for i := 0; i < len(w.indexes) && err == nil; i++ {
		chunk := chunkOf(i)
		chunk.OffsetIndexOffset, chunk.OffsetIndexLength, err = w.writeThrift(&w.indexes[i].offsets)
	}
	return err
}

func (w *writer) Close() error {
	for _, step := range []func() error{w.rotate, w.rotate, w.writeIndexes} {
		if err := step(); err != nil {
			return err
		}
	}
	_, length, err := w.writeThrift(&w.metadata)
	if err != nil {
		return err
	}
	return w.write(append(binary.LittleEndian.AppendUint32(nil, uint32(length)), magic...))
}
