package order

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Reader loads and sorts pieces on one thread. All have the same columns.
type Reader struct {
	sorter Sorter
	store  rows.Store
	cursor rows.Cursor
	batch  vec.Batch
	view   *vec.Batch
	near   nearTexts
}

// NewReader returns a reader that draws on budget until it is closed.
func NewReader(budget *mem.Budget) *Reader {
	return &Reader{sorter: NewSorter(budget), store: rows.NewStore(budget)}
}

// Close releases the reader's memory.
func (r *Reader) Close() {
	r.sorter.Close()
	r.store.Close()
}

// Read returns a piece's rows and the list of them in order, valid until the next call.
func (r *Reader) Read(p Piece) (*vec.Batch, []int32, error) {
	b, err := r.load(p)
	if err != nil {
		return nil, nil, err
	}
	if p.Tied {
		return b, r.sorter.Sort(b, nil), nil
	}
	if b == &r.batch && len(p.set.keys) > 0 && p.runs[0].spilled == nil {
		return b, r.sorter.Sort(r.near.of(b, p.set.keys[0].Column, &r.store.Account), p.set.keys), nil
	}
	return b, r.sorter.Sort(b, p.set.keys), nil
}

func (r *Reader) load(p Piece) (*vec.Batch, error) {
	first := p.runs[0]
	if first.spilled == nil && first.ends == nil && first.len == p.Len {
		return &first.batch, nil
	}
	r.store.Close()
	r.batch.Len = 0
	for _, v := range r.batch.Cols {
		v.Data = vec.Data{Strs: v.Strs[:0]}
	}
	if first.spilled != nil {
		return &r.batch, r.loadFiles(p)
	}
	r.loadMemory(p)
	return &r.batch, nil
}

func (r *Reader) loadMemory(p Piece) {
	if r.view == nil {
		r.view = vec.NewBatch(p.runs[0].batch.Kinds())
	}
	// The set's own copies of text outlast the piece, so they pass for stable while it is loaded.
	borrowed := false
	for _, run := range p.runs {
		if from, to := span(run.ends, p.Bucket, run.len); from < to {
			r.view.View(&run.batch, from, to)
			for _, v := range r.view.Cols {
				if v.Kind == vec.TextKind && !v.Stable {
					v.Stable, borrowed = true, true
				}
			}
			r.store.AppendBatch(&r.batch, r.view, nil, p.Len)
		}
	}
	for _, v := range r.batch.Cols {
		v.Stable = v.Stable && (v.Dict != nil || !borrowed)
	}
}

func (r *Reader) loadFiles(p Piece) error {
	for _, run := range p.runs {
		from, to := span(run.chunkEnds, p.Bucket, run.spilled.Chunks())
		for i := from; i < to; i++ {
			chunk, err := r.cursor.Read(run.spilled, i)
			if err != nil {
				return err
			}
			r.store.AppendBatch(&r.batch, chunk, nil, p.Len)
		}
	}
	return nil
}
