package exec

import "github.com/sqlc-gen/sqlc-gen/runtime/vec"

// Values gives constant rows.
type Values struct {
	Len int
	// Columns holds each column as a list, so that even a long VALUES is one literal in generated code.
	Columns []string
	Kinds   []vec.Kind
}

func (v *Values) produce(q *query, next pipeline) error {
	return q.emit(min(v.Len, 1), next, func(w *worker, out consumer) func(int) error {
		return func(int) error {
			b, rest := vec.NewBatch(v.Kinds), append([]string(nil), v.Columns...)
			for left := v.Len; left > 0; left -= b.Len {
				b.Len = min(left, vec.BatchSize)
				for c, column := range b.Cols {
					column.Make(b.Len)
					for i := range b.Len {
						var e vec.Element
						e, rest[c] = vec.NextElement(rest[c])
						column.Set(i, e.Value())
					}
				}
				if err := w.send(out, b); err != nil {
					return err
				}
			}
			return nil
		}
	})
}

// send pushes a batch unless the worker should stop.
func (w *worker) send(out consumer, b *vec.Batch) error {
	if err := w.check(); err != nil {
		return err
	}
	return out.push(b)
}

// Series gives the integers from Start by Step, up to but without Stop.
type Series struct{ Start, Stop, Step Operand }

const seriesMorsel = 32 * vec.BatchSize

func (s *Series) produce(q *query, next pipeline) error {
	start, stop, step := s.Start.in(q), s.Stop.in(q), s.Step.in(q)
	var count uint64
	switch {
	case start.Null || stop.Null || step.Null:
	case step.Int == 0:
		return vec.Fault("the step of a range cannot be 0")
	case step.Int > 0 && start.Int < stop.Int:
		count = (uint64(stop.Int-start.Int)-1)/uint64(step.Int) + 1
	case step.Int < 0 && start.Int > stop.Int:
		count = (uint64(start.Int-stop.Int)-1)/uint64(-step.Int) + 1
	}
	morsels := count/seriesMorsel + min(count%seriesMorsel, 1)
	return q.emit(int(morsels), next, func(w *worker, out consumer) func(int) error {
		b := vec.NewBatch([]vec.Kind{vec.IntKind})
		return func(morsel int) error {
			first := uint64(morsel) * seriesMorsel
			x := start.Int + int64(first)*step.Int
			for left := int(min(count-first, seriesMorsel)); left > 0; left -= b.Len {
				b.Len = min(left, vec.BatchSize)
				v := b.Cols[0]
				x = countFrom(v.MakeInts(b.Len), x, step.Int)
				v.Bounded, v.Min, v.Max = true, min(start.Int, stop.Int), max(start.Int, stop.Int)
				if err := w.send(out, b); err != nil {
					return err
				}
			}
			return nil
		}
	})
}

//go:noinline
func countFrom[T int32 | int64](values []T, x, step T) T {
	for i := range values {
		values[i] = x
		x += step
	}
	return x
}
