package exec

import (
	"math"

	"github.com/sqlc-gen/sqlc-gen/runtime/order"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// topRows returns how many first rows are needed: at least one, and MaxInt for all.
func (s *Sort) topRows(q *query) int {
	if len(s.Top) == 0 {
		return math.MaxInt
	}
	total := 0
	for _, o := range s.Top {
		n := o.in(q)
		if n.Null || n.Int < 0 || n.Int > int64(math.MaxInt-total) {
			return math.MaxInt
		}
		total += int(n.Int)
	}
	return max(total, 1)
}

// sortTop fills a set with the rows of input that top needs, and some others.
func (q *query) sortTop(input Operator, set *order.Set, top order.Top) error {
	sieves := make([]*order.Sieve, q.Threads)
	defer func() {
		for _, s := range sieves {
			if s != nil {
				s.Close()
			}
		}
	}()
	err := input.produce(q, func(w *worker) consumer {
		return collector(func(b *vec.Batch) error {
			if sieves[w.id] == nil {
				sieves[w.id] = set.Pile(w.id).NewSieve(top)
			}
			return sieves[w.id].Add(b)
		})
	})
	for _, s := range sieves {
		if s != nil && err == nil {
			err = s.Flush()
		}
	}
	return err
}
