package exec

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Compute runs a loop of fused filters and projections.
type Compute struct {
	Input Operator
	Loop  int
	// Filters says that the loop drops rows.
	Filters bool
	// Computed are the kinds of the loop's results.
	Computed []vec.Kind
	// Kept are the input columns to pass on. The computed ones follow them.
	Kept []int
}

func (c *Compute) produce(q *query, next pipeline) error {
	return c.Input.produce(q, func(w *worker) consumer {
		return &computer{consumer: next(w), plan: c, loop: q.loops[c.Loop], frame: q.newFrame(c.Computed)}
	})
}

type computer struct {
	consumer
	plan  *Compute
	loop  vec.Loop
	frame *vec.Frame
	kept  picker
	out   vec.Batch
}

func (c *computer) push(b *vec.Batch) error {
	c.frame.In = b
	if err := c.loop(c.frame); err != nil {
		return err
	}
	var passed []int32
	if c.out.Len = b.Len; c.plan.Filters && len(c.frame.Passed) < b.Len {
		if passed, c.out.Len = c.frame.Passed, len(c.frame.Passed); c.out.Len == 0 {
			return nil
		}
	}
	c.out.Cols = appendResults(c.kept.pick(c.out.Cols[:0], b, c.plan.Kept, passed), c.frame)
	return c.consumer.push(&c.out)
}

// appendResults appends the columns that a loop has computed.
func appendResults(out []*vec.Vector, f *vec.Frame) []*vec.Vector {
	for _, v := range f.Out {
		v.DropUnusedNulls()
	}
	return append(out, f.Out...)
}

// picker takes some columns and rows of batches.
type picker struct {
	copies []vec.Vector
	// narrowed may hold, for each column picked, its integers in fewer bytes.
	narrowed []simd.Ints
}

// pick appends to out the given columns of b at rows, or the columns themselves if rows is nil.
func (p *picker) pick(out []*vec.Vector, b *vec.Batch, columns []int, rows []int32) []*vec.Vector {
	if rows == nil {
		return appendColumns(out, b, columns)
	}
	for i, c := range columns {
		v := &vec.Sized(&p.copies, len(columns))[i]
		v.Kind = b.Cols[c].Kind
		if p.narrowed != nil && p.narrowed[i].Width > 0 {
			v.GatherFrom(&b.Cols[c].Data, p.narrowed[i], rows)
		} else {
			v.Gather(&b.Cols[c].Data, rows)
		}
		v.DropUnusedNulls()
		out = append(out, v)
	}
	return out
}

// forget drops all but the buffers.
func (p *picker) forget() {
	for i := range p.copies {
		p.copies[i].Data = vec.Data{}
	}
	p.narrowed = nil
}

func appendColumns(out []*vec.Vector, b *vec.Batch, columns []int) []*vec.Vector {
	for _, c := range columns {
		out = append(out, b.Cols[c])
	}
	return out
}

// Select drops, repeats or reorders columns, at no cost for each row.
type Select struct {
	Input   Operator
	Columns []int
}

func (s *Select) produce(q *query, next pipeline) error {
	return s.Input.produce(q, func(w *worker) consumer { return &selector{consumer: next(w), columns: s.Columns} })
}

type selector struct {
	consumer
	columns []int
	out     vec.Batch
}

func (s *selector) push(b *vec.Batch) error {
	s.out = vec.Batch{Len: b.Len, Cols: appendColumns(s.out.Cols[:0], b, s.columns)}
	return s.consumer.push(&s.out)
}

// Union gives the rows of each input in turn.
type Union struct{ Inputs []Operator }

func (u *Union) produce(q *query, next pipeline) error {
	for _, in := range u.Inputs {
		if err := in.produce(q, next); err != nil {
			return err
		}
	}
	return nil
}
