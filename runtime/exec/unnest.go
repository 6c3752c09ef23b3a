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
			consumer: next(w), worker: w, plan: u, rest: make([]string, len(u.Lists)),
			added: vec.NewBatch(append(slices.Clone(u.Elements), vec.IntKind)).Cols,
		}
	})
}

type unnester struct {
	consumer
	worker *worker
	plan   *Unnest
	rest   []string // of the current row's lists
	rows   []int32  // the input row behind each output row
	added  []*vec.Vector
	kept   picker
	out    vec.Batch
}

func (u *unnester) push(b *vec.Batch) error {
	for row := range b.Len {
		for i, c := range u.plan.Lists {
			u.rest[i] = b.Cols[c].Get(row).Str
		}
		for position := int64(1); u.hasMore() || position == 1 && u.plan.Outer; position++ {
			if u.add(row, position); len(u.rows) == vec.BatchSize {
				if err := u.emit(b); err != nil {
					return err
				}
			}
		}
	}
	return u.emit(b)
}

func (u *unnester) hasMore() bool {
	return slices.ContainsFunc(u.rest, func(list string) bool { return list != "" })
}

func (u *unnester) add(row int, position int64) {
	at := len(u.rows)
	if u.rows = append(u.rows, int32(row)); at == 0 {
		for _, v := range u.added {
			v.Make(vec.BatchSize)
		}
	}
	u.added[len(u.rest)].Set(at, vec.Value{Int: position, Null: !u.hasMore()})
	for i, list := range u.rest {
		element := vec.NullElement
		if list != "" {
			element, u.rest[i] = vec.NextElement(list)
		}
		u.added[i].Set(at, element.Value())
	}
}

func (u *unnester) emit(b *vec.Batch) error {
	if len(u.rows) == 0 {
		return nil
	}
	for _, v := range u.added {
		v.Data = v.Slice(0, len(u.rows))
	}
	u.out = vec.Batch{Len: len(u.rows), Cols: append(u.kept.pick(u.out.Cols[:0], b, u.plan.Kept, u.rows), u.added...)}
	u.rows = u.rows[:0]
	return u.worker.send(u.consumer, &u.out)
}
