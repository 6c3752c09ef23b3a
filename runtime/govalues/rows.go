package govalues

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Reader fills rows, which are zero, from a batch of as many. It may keep the batch's text.
type Reader[R any] func(c *Converter, b *vec.Batch, rows []R)

// receiver takes chunks of rows, in order and one at a time.
type receiver[R any] interface{ receive(rows []R) error }

// collector is a sink that keeps all rows. It copies them at most once, when their number is known.
type collector[R any] struct {
	read  Reader[R]
	first []R
	rest  [][]R
	// wantsOne makes a second row an error.
	wantsOne bool
}

func (c *collector[R]) NewPart() vec.Part { return newPart(c.read, c) }

func (c *collector[R]) receive(rows []R) error {
	if c.wantsOne && len(c.first)+len(rows) > 1 {
		return ErrManyRows
	}
	if c.first == nil {
		c.first = rows
	} else {
		c.rest = append(c.rest, rows)
	}
	return nil
}

func (c *collector[R]) rows() []R {
	if c.rest == nil {
		return c.first
	}
	return slices.Concat(slices.Insert(c.rest, 0, c.first)...)
}

// forwarder is a sink that passes rows to a function.
type forwarder[R any] struct {
	read Reader[R]
	to   func([]R) error
}

// Forward returns a sink that passes rows to a function, in order and one call at a time.
func Forward[R any](read Reader[R], to func([]R) error) vec.Sink { return &forwarder[R]{read, to} }

func (f *forwarder[R]) NewPart() vec.Part      { return newPart(f.read, f) }
func (f *forwarder[R]) receive(rows []R) error { return f.to(rows) }

// part builds rows on one of a query's threads.
type part[R any] struct {
	Converter
	read    Reader[R]
	to      receiver[R]
	pending [][]R
	room    [1][]R // spares a small result the allocation of pending
	owned   *vec.Batch
}

func newPart[R any](read Reader[R], to receiver[R]) *part[R] {
	p := &part[R]{read: read, to: to}
	p.pending = p.room[:0]
	return p
}

func (p *part[R]) Add(b *vec.Batch) error {
	rows := make([]R, b.Len)
	p.read(&p.Converter, p.own(b), rows)
	p.pending = append(p.pending, rows)
	return p.err
}

// own returns b with text that outlives the query.
func (p *part[R]) own(b *vec.Batch) *vec.Batch {
	isBorrowed := func(v *vec.Vector) bool { return v.Kind == vec.TextKind && !v.Stable }
	if !slices.ContainsFunc(b.Cols, isBorrowed) {
		return b
	}
	if p.owned == nil {
		p.owned = vec.NewBatch(b.Kinds())
	}
	p.owned.View(b, 0, b.Len)
	for i, v := range b.Cols {
		if isBorrowed(v) {
			own := p.owned.Cols[i]
			copies := own.MakeTexts(b.Len)
			for row, text := range v.Texts()[:b.Len] {
				if copies[row] = ""; !v.IsNull(row) {
					copies[row] = p.arena.Keep(nil, text)
				}
			}
			own.Nulls = v.Nulls
		}
	}
	return p.owned
}

func (p *part[R]) Commit() error {
	for _, rows := range p.pending {
		if err := p.to.receive(rows); err != nil {
			return err
		}
	}
	clear(p.pending)
	p.pending = p.pending[:0]
	return nil
}
