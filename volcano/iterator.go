package volcano

import (
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/eval"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// iterator is an operator in the Volcano model. The current row is in the scope's registers.
type iterator interface {
	// next moves to the following row. It returns false at the end, and with an error.
	next() (bool, error)
}

// iterators builds the tree for a loop's steps, and returns its two ends.
func iterators(l *physical.Loop, scope *eval.Scope) (*batchRows, iterator) {
	source, reads := new(batchRows), logical.Uses(l.Exprs()...)
	for c, at := range l.Inputs {
		if reads.Has(c) {
			source.columns = append(source.columns, loadedColumn{at, scope.Register(c)})
		}
	}
	var top iterator = source
	for _, step := range l.Steps {
		e := scope.Compile(step.Expr)
		if step.Column == nil {
			top = &filter{top, e}
		} else {
			scope.Define(step.Column, e.Value)
			top = &project{top, e}
		}
	}
	return source, top
}

// batchRows reads the rows of a batch.
type batchRows struct {
	batch   *vec.Batch
	row     int
	columns []loadedColumn
}

type loadedColumn struct {
	at       int
	register *vec.Value
}

func (r *batchRows) open(b *vec.Batch) { r.batch, r.row = b, -1 }

func (r *batchRows) next() (bool, error) {
	if r.row++; r.row == r.batch.Len {
		return false, nil
	}
	for _, c := range r.columns {
		*c.register = r.batch.Cols[c.at].Get(r.row)
	}
	return true, nil
}

type filter struct {
	input iterator
	cond  eval.Expr
}

func (f *filter) next() (bool, error) {
	for {
		if more, err := f.input.next(); !more {
			return false, err
		}
		if passes, err := f.cond.Passes(); passes || err != nil {
			return err == nil, err
		}
	}
}

type project struct {
	input iterator
	expr  eval.Expr
}

func (p *project) next() (bool, error) {
	more, err := p.input.next()
	if more {
		err = p.expr.Eval()
	}
	return more && err == nil, err
}
