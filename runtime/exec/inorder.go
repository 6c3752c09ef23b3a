package exec

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// InOrder returns a sink that calls visit with each batch in order, from one goroutine at a time.
func InOrder(visit func(*vec.Batch) error) vec.Sink { return visitor(visit) }

type visitor func(*vec.Batch) error

func (v visitor) NewPart() vec.Part {
	// What a part holds is bounded, so it stays outside the query's budget.
	return &visitorPart{visit: v, pending: rows.NewBuffer(new(mem.Budget))}
}

type visitorPart struct {
	visit   visitor
	pending *rows.Buffer
	cursor  rows.Cursor
}

func (p *visitorPart) Add(b *vec.Batch) error {
	p.pending.Append(b, nil)
	return nil
}

func (p *visitorPart) Commit() error {
	defer p.pending.Close()
	return p.cursor.Each(p.pending, p.visit)
}
