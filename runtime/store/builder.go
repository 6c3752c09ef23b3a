package store

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Builder is a vec.Sink that makes a Table. It packs each batch as it comes, and
// joins those pieces into segments at the end, when it knows each whole column.
type Builder struct {
	fields []vec.Field
	pieces []segment

	mutex   sync.Mutex
	account mem.Account
}

// NewBuilder returns a builder whose rows count against budget until Finish. Budget may be nil.
func NewBuilder(fields []vec.Field, budget *mem.Budget) *Builder {
	if budget == nil {
		budget = new(mem.Budget)
	}
	return &Builder{fields: fields, account: mem.Account{Budget: budget}}
}

// NewPart implements vec.Sink.
func (b *Builder) NewPart() vec.Part {
	return &part{builder: b, dicts: make([]*vec.Dict, len(b.fields))}
}

// Finish returns the table of the rows committed. The builder cannot be used again.
func (b *Builder) Finish() (*Table, error) {
	defer b.account.Close()
	if len(b.pieces) == 0 {
		return newTable(b.fields, nil), nil
	}
	r := buildRun(b.fields, b.pieces)
	b.pieces = nil
	if err := b.charge(r.bytes - b.account.Held()); err != nil {
		return nil, err
	}
	return newTable(b.fields, []*run{r}), nil
}

func (b *Builder) charge(bytes int64) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.account.Charge(bytes)
	return b.account.Budget.Check("a cached table")
}

type part struct {
	builder *Builder
	packer  packer
	pieces  []segment
	dicts   []*vec.Dict // the last that each column was charged for
}

func (p *part) Add(b *vec.Batch) error {
	if b.Len == 0 {
		return nil
	}
	piece := segment{b.Len, make([]chunk, len(b.Cols))}
	var bytes int64
	for i, v := range b.Cols {
		column := vec.Vector{Kind: v.Kind, Data: v.Slice(0, b.Len)}
		piece.chunks[i] = p.packer.pack(&column)
		bytes += piece.chunks[i].size()
		if v.Dict != nil && !v.Stable && v.Dict != p.dicts[i] {
			p.dicts[i] = v.Dict
			bytes += dictSize(v.Dict)
		}
	}
	p.pieces = append(p.pieces, piece)
	return p.builder.charge(bytes)
}

func (p *part) Commit() error {
	p.builder.pieces = append(p.builder.pieces, p.pieces...)
	p.pieces = p.pieces[:0]
	return nil
}

// buildRun joins pieces into segments, and empties the pieces as it goes.
func buildRun(fields []vec.Field, pieces []segment) *run {
	r := &run{columns: make([]vec.ColumnStats, len(fields))}
	var groups [][]segment // the pieces of each segment
	for len(pieces) > 0 {
		n, rows := 1, pieces[0].rows
		for ; n < len(pieces) && rows+pieces[n].rows <= segmentRows; n++ {
			rows += pieces[n].rows
		}
		groups, pieces = append(groups, pieces[:n]), pieces[n:]
		r.segments = append(r.segments, segment{rows, make([]chunk, len(fields))})
		r.rows += rows
	}
	var claimed, bytes atomic.Int64
	together(min(runtime.GOMAXPROCS(0), len(fields), len(groups)), func(int) {
		for i := int(claimed.Add(1) - 1); i < len(fields); i = int(claimed.Add(1) - 1) {
			c := columnBuilder{run: r, groups: groups, column: i, kind: fields[i].Type.Kind()}
			bytes.Add(c.build())
		}
	})
	r.bytes = bytes.Load()
	return r
}

// together calls work with 0 on this goroutine, and with each other number below n on its own.
func together(n int, work func(i int)) {
	var others sync.WaitGroup
	defer others.Wait()
	for i := 1; i < n; i++ {
		others.Go(func() { work(i) })
	}
	work(0)
}
