package store

import (
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// describer finds the NULLs, range and order of vectors. It belongs to one goroutine.
type describer struct {
	rows    []int32
	present vec.Vector
	keys    []int64
}

// describe leaves Distinct and Unique unset. A vector with a NULL is not Sorted.
func (d *describer) describe(v *vec.Vector) (s vec.ColumnStats) {
	if v.Nulls != nil {
		d.rows = d.rows[:0]
		for i, null := range v.Nulls {
			if !null {
				d.rows = append(d.rows, int32(i))
			}
		}
		s.Nulls = float64(len(v.Nulls) - len(d.rows))
		d.present.Kind = v.Kind
		d.present.Gather(&v.Data, d.rows)
		v = &d.present
	}
	if s.HasRange = v.Len() > 0; !s.HasRange {
		return s
	}
	switch {
	case v.Kind == vec.IntKind:
		s.Min, s.Max, s.Sorted = describeKeys(v.Ints, vec.IntValue)
	case v.Dict != nil && v.Dict.Sorted:
		s.Min, s.Max, s.Sorted = describeKeys(v.Ints, func(code int64) vec.Value { return vec.TextValue(v.Dict.Values[code]) })
	case v.Kind == vec.FloatKind:
		keys := vec.Sized(&d.keys, v.Len())
		for i, x := range v.Floats() {
			keys[i] = vec.FloatKey(x)
		}
		s.Min, s.Max, s.Sorted = describeKeys(keys, func(key int64) vec.Value { return vec.FloatValue(vec.FloatOfKey(key)) })
	case v.Kind == vec.TextKind:
		s.Min, s.Max, s.Sorted = describeValues(v.Texts(), strings.Compare, vec.TextValue)
	case v.Kind == vec.WideKind:
		s.Min, s.Max, s.Sorted = describeValues(v.Wides, vec.Int128.Compare, vec.WideValue)
	default:
		compare := func(a, b vec.Period) int { return a.Key().Compare(b.Key()) }
		s.Min, s.Max, s.Sorted = describeValues(v.Periods(), compare, vec.PeriodValue)
	}
	s.Min.Str, s.Max.Str = strings.Clone(s.Min.Str), strings.Clone(s.Max.Str)
	s.Sorted = s.Sorted && s.Nulls == 0
	return s
}

func describeKeys(keys []int64, value func(int64) vec.Value) (lo, hi vec.Value, sorted bool) {
	least, greatest := simd.MinMax(keys)
	return value(least), value(greatest), slices.IsSorted(keys)
}

func describeValues[T any](values []T, compare func(a, b T) int, value func(T) vec.Value) (lo, hi vec.Value, sorted bool) {
	return value(slices.MinFunc(values, compare)), value(slices.MaxFunc(values, compare)), slices.IsSortedFunc(values, compare)
}

// follow describes the values of a followed by those of b. The zero ColumnStats describes no values.
func follow(kind vec.Kind, a, b vec.ColumnStats) vec.ColumnStats {
	s := a
	switch {
	case !a.HasRange:
		s = b
	case b.HasRange:
		order := kind.Compare(a.Max, b.Min)
		apart := order < 0 || kind.Compare(b.Max, a.Min) < 0
		s.Sorted, s.Unique = a.Sorted && b.Sorted && order <= 0, a.Unique && b.Unique && apart
		if s.Distinct = max(a.Distinct, b.Distinct); apart {
			s.Distinct = a.Distinct + b.Distinct
		}
		if kind.Compare(b.Min, a.Min) < 0 {
			s.Min = b.Min
		}
		if kind.Compare(b.Max, a.Max) > 0 {
			s.Max = b.Max
		}
	}
	if s.Nulls = a.Nulls + b.Nulls; s.Nulls > 0 {
		s.Sorted, s.Unique = false, false
	}
	return s
}

// sampleRows is the size of a table's sample.
const sampleRows = 2000

// newSample returns a batch of n rows to be filled with Set, with text that outlives any query.
func newSample(fields []vec.Field, n int) *vec.Batch {
	sample := vec.NewBatch(vec.Kinds(fields))
	sample.Len = n
	for _, v := range sample.Cols {
		v.Make(n)
		v.Stable = true
	}
	return sample
}
