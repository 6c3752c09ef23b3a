package nested

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

const errSumOverflow = vec.Fault("overflow: the sum of the list is out of range")

// Count returns the number of elements that are not NULL.
func Count(list string) (n int64) {
	for e := range vec.Elements(list) {
		n += vec.Bit(!e.IsNull())
	}
	return n
}

// Extreme returns the list of just the least or greatest element that is not NULL, or an empty list.
func Extreme(list string, greatest bool) string {
	var best vec.Element
	for e := range vec.Elements(list) {
		if !e.IsNull() && (best == "" || e > best == greatest) {
			best = e
		}
	}
	return string(best)
}

// Sum adds up the integers or decimals of type t. It gives vec.ErrNull if there are none.
func Sum(list string, t vec.Type) (sum vec.Int128, err error) {
	add := fn.AddHugeInt
	if t.ID == vec.Decimal {
		add = fn.AddLongDecimal
	}
	err = vec.ErrNull
	for e := range vec.Elements(list) {
		if !e.IsNull() {
			next, ok := add(sum, wide.Of(e.Value(), t))
			if !ok {
				return sum, errSumOverflow
			}
			sum, err = next, nil
		}
	}
	return sum, err
}

// SumFloats adds up floating-point numbers, if there are any.
func SumFloats(list string) (sum float64, ok bool) {
	for e := range vec.Elements(list) {
		if !e.IsNull() {
			sum, ok = sum+e.Float(), true
		}
	}
	return sum, ok
}

// Mean averages floating-point numbers, if there are any.
func Mean(list string) (float64, bool) {
	sum, ok := SumFloats(list)
	return sum / float64(Count(list)), ok
}
