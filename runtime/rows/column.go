// Package rows keeps rows beyond their batch: in memory while the budget
// allows, and in temporary files after that.
package rows

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Store is the memory behind some columns. It belongs to one goroutine at a time.
type Store struct {
	mem.Account
	text mem.Arena
}

// NewStore returns a store that draws on budget.
func NewStore(budget *mem.Budget) Store { return Store{Account: mem.Account{Budget: budget}} }

// Close releases the store's columns. It can then be used again.
func (s *Store) Close() {
	s.Account.Close()
	s.text = mem.Arena{}
}

const stringBytes = 16

// Append adds the given rows of src, or all if rows is nil, to a column of the
// store, with room for capacity values when it must grow. Codes stay codes while
// all come from one stable dictionary; text that is not stable is copied.
func (s *Store) Append(dst *vec.Data, src *vec.Vector, rows []int32, capacity int) {
	had, n := dst.Len(), len(rows)
	if rows == nil {
		n = src.Len()
	}
	capacity = max(capacity, had+n)
	if had == 0 {
		dst.Stable, dst.Bounded, dst.Min, dst.Max = src.Stable, src.Bounded, src.Min, src.Max
		if src.Stable {
			dst.Dict = src.Dict
		}
	}
	dst.Bounded, dst.Min, dst.Max = dst.Bounded && src.Bounded, min(dst.Min, src.Min), max(dst.Max, src.Max)

	switch {
	case src.Kind == vec.WideKind || src.Kind == vec.IntervalKind:
		dst.Wides = extend(mem.Grow(&s.Account, dst.Wides, capacity), src.Wides, rows)
	case src.Kind != vec.TextKind || dst.Dict != nil && dst.Dict == src.Dict:
		dst.Ints = extendInts(mem.Grow(&s.Account, dst.Ints, capacity), src.Ints, rows)
	default:
		s.appendText(dst, src, rows, capacity)
	}

	if src.Nulls != nil && dst.Nulls == nil {
		dst.Nulls = mem.Zeroed[bool](&s.Account, capacity)[:had]
	}
	if dst.Nulls != nil {
		dst.Nulls = mem.Grow(&s.Account, dst.Nulls, capacity)
		if src.Nulls != nil {
			dst.Nulls = extend(dst.Nulls, src.Nulls, rows)
		} else {
			dst.Nulls = dst.Nulls[:had+n]
			clear(dst.Nulls[had:])
		}
	}
}

func (s *Store) appendText(dst *vec.Data, src *vec.Vector, rows []int32, capacity int) {
	if capacity > cap(dst.Strs) {
		grown := make([]string, 0, max(capacity, 2*cap(dst.Strs)))
		s.Charge(int64(cap(grown)-cap(dst.Strs)) * stringBytes)
		dst.Strs = append(grown, dst.Strs...)
	}
	for _, code := range dst.Ints {
		dst.Strs = append(dst.Strs, dst.Dict.Values[code])
	}
	had := len(dst.Strs)
	dst.Ints, dst.Dict, dst.Bounded = nil, nil, false
	dst.Strs = extend(dst.Strs, src.Texts(), rows)
	if !src.Stable {
		dst.Stable = false
		for i, text := range dst.Strs[had:] {
			dst.Strs[had+i] = s.text.Keep(&s.Account, text)
		}
	}
}

func extendInts(dst, src []int64, rows []int32) []int64 {
	if rows == nil {
		return append(dst, src...)
	}
	simd.IntsOf(src).Gather(dst[len(dst):][:len(rows)], rows)
	return dst[:len(dst)+len(rows)]
}

// extend appends to dst, which has the room.
//
//go:noinline
func extend[T any](dst, src []T, rows []int32) []T {
	if rows == nil {
		return append(dst, src...)
	}
	added := dst[len(dst):][:len(rows)]
	for i, row := range rows {
		added[i] = src[row]
	}
	return dst[:len(dst)+len(rows)]
}

// AppendBatch is Append for every column. An empty dst takes on the kinds of src.
func (s *Store) AppendBatch(dst, src *vec.Batch, rows []int32, capacity int) {
	if dst.Cols == nil {
		dst.Cols = vec.NewBatch(src.Kinds()).Cols
	}
	for i, v := range src.Cols {
		s.Append(&dst.Cols[i].Data, v, rows, capacity)
	}
	if rows == nil {
		dst.Len += src.Len
	} else {
		dst.Len += len(rows)
	}
}
