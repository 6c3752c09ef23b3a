package rows

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Buffer is a sequence of rows in chunks of at most a batch. One goroutine
// fills it; after that any number may read it, each with its own Cursor.
type Buffer struct {
	store   Store
	kinds   []vec.Kind
	spilled []extent // the first chunks
	chunks  []chunk  // the rest
	len     int
}

type chunk struct {
	len  int
	cols []vec.Data
}

// NewBuffer returns an empty buffer that draws on budget.
func NewBuffer(budget *mem.Budget) *Buffer { return &Buffer{store: NewStore(budget)} }

// Len returns the number of rows.
func (b *Buffer) Len() int { return b.len }

// Chunks returns the number of chunks.
func (b *Buffer) Chunks() int { return len(b.spilled) + len(b.chunks) }

// Held returns the bytes in memory.
func (b *Buffer) Held() int64 { return b.store.Held() }

// Size returns roughly the bytes that all the rows would take in memory.
func (b *Buffer) Size() int64 {
	size := b.Held()
	for _, e := range b.spilled {
		size += e.size
	}
	return size
}

// Append copies the given rows of src, or all if rows is nil.
func (b *Buffer) Append(src *vec.Batch, rows []int32) {
	n := len(rows)
	if rows == nil {
		n = src.Len
	}
	if n == 0 {
		return
	}
	if b.kinds == nil {
		b.kinds = src.Kinds()
	}
	if len(b.chunks) == 0 || b.chunks[len(b.chunks)-1].len+n > vec.BatchSize {
		b.chunks = append(b.chunks, chunk{cols: make([]vec.Data, len(src.Cols))})
	}
	// The first chunk grows with its rows, which keeps small buffers small.
	capacity := vec.BatchSize * min(1, len(b.chunks)-1)
	last := &b.chunks[len(b.chunks)-1]
	for i, v := range src.Cols {
		b.store.Append(&last.cols[i], v, rows, capacity)
	}
	last.len += n
	b.len += n
}

// Spill moves the rows that are in memory to a file, which must stay open while they are needed.
func (b *Buffer) Spill(to *File) error {
	view := vec.NewBatch(b.kinds)
	for _, c := range b.chunks {
		c.show(view)
		e, err := to.write(view)
		if err != nil {
			return err
		}
		b.spilled = append(b.spilled, e)
	}
	b.chunks = nil
	b.store.Close()
	return nil
}

// Close empties the buffer. It can then be used again.
func (b *Buffer) Close() {
	b.store.Close()
	b.spilled, b.chunks, b.len = nil, nil, 0
}

func (c chunk) show(view *vec.Batch) {
	view.Len = c.len
	for i, v := range view.Cols {
		v.Data = c.cols[i]
	}
}

// Cursor reads chunks of buffers that all have the same columns. The zero Cursor is ready.
type Cursor struct {
	batch *vec.Batch
	block []byte
}

// Read returns chunk i of b, valid until the cursor's next use.
func (c *Cursor) Read(b *Buffer, i int) (*vec.Batch, error) {
	if c.batch == nil {
		c.batch = vec.NewBatch(b.kinds)
	}
	if i >= len(b.spilled) {
		b.chunks[i-len(b.spilled)].show(c.batch)
		return c.batch, nil
	}
	e := b.spilled[i]
	block := vec.Sized(&c.block, e.length)
	if err := e.file.read(block, e.offset); err != nil {
		return nil, err
	}
	return c.batch, DecodeBlock(block, c.batch)
}

// Each calls visit with every chunk of b in order.
func (c *Cursor) Each(b *Buffer, visit func(*vec.Batch) error) error {
	for i := range b.Chunks() {
		batch, err := c.Read(b, i)
		if err == nil {
			err = visit(batch)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Kinds returns the kinds of the columns, once there is a row.
func (b *Buffer) Kinds() []vec.Kind { return b.kinds }

// Write adds src as a chunk of its own, straight to a file. No rows may be in memory.
func (b *Buffer) Write(src *vec.Batch, to *File) error {
	if b.kinds == nil {
		b.kinds = src.Kinds()
	}
	e, err := to.write(src)
	if err != nil {
		return err
	}
	b.spilled = append(b.spilled, e)
	b.len += src.Len
	return nil
}
