package exec

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Unnest repeats each row for the elements of its lists, side by side, padding the shorter with NULL.
// It gives the Kept columns, an element of each list, and their position from 1.
type Unnest struct {
	Input Operator
	Kept  []int
	Lists []int
	// Elements are the kinds of the lists' elements.
	Elements []vec.Kind
	// Outer gives a row of NULLs where there would be none.
	Outer bool
}

func (u *Unnest) produce(q *query, next pipeline) error {
	return u.Input.produce(q, func(w *worker) consumer {
		return &unnester{
			consumer: next(w), worker: w, plan: u, rest: make([]string, len(u.Lists)), elements: make([][]vec.Element, len(u.Lists)),
			added: vec.NewBatch(append(slices.Clone(u.Elements), vec.IntKind)).Cols,
		}
	})
}

// unnester first cuts lists into elements, and then decodes those a column at a time.
type unnester struct {
	consumer
	worker *worker
	plan   *Unnest
	rest   []string // of the current row's lists

	// For each output row: the input row behind it, its position or 0 for padding, and an element of each list.
	rows      []int32
	positions []int64
	elements  [][]vec.Element

	added []*vec.Vector
	kept  picker
	out   vec.Batch
}

func (u *unnester) push(b *vec.Batch) error {
	for row := range b.Len {
		left := 0 // bytes in all the lists
		for i, c := range u.plan.Lists {
			if u.rest[i] = ""; !b.Cols[c].IsNull(row) {
				u.rest[i] = b.Cols[c].Texts()[row]
			}
			left += len(u.rest[i])
		}
		for position := int64(1); left > 0 || position == 1 && u.plan.Outer; position++ {
			u.rows, u.positions = append(u.rows, int32(row)), append(u.positions, position*vec.Bit(left > 0))
			for i, list := range u.rest {
				element := vec.NullElement
				if list != "" {
					element, u.rest[i] = vec.NextElement(list)
					left -= len(element)
				}
				u.elements[i] = append(u.elements[i], element)
			}
			if len(u.rows) == vec.BatchSize {
				if err := u.emit(b); err != nil {
					return err
				}
			}
		}
	}
	return u.emit(b)
}

func (u *unnester) emit(b *vec.Batch) error {
	n := len(u.rows)
	if n == 0 {
		return nil
	}
	for i, elements := range u.elements {
		u.added[i].Decode(elements)
		u.added[i].Stable, u.elements[i] = b.Cols[u.plan.Lists[i]].Stable, elements[:0]
	}
	ordinals := u.added[len(u.elements)]
	if ordinals.Data = (vec.Data{Ints: u.positions}); u.plan.Outer {
		nulls := ordinals.MakeNulls(n)
		for i, position := range u.positions {
			nulls[i] = position == 0
		}
	}
	u.out = vec.Batch{Len: n, Cols: append(u.kept.pick(u.out.Cols[:0], b, u.plan.Kept, u.rows), u.added...)}
	u.rows, u.positions = u.rows[:0], u.positions[:0]
	return u.worker.send(u.consumer, &u.out)
}
