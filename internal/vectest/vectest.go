// Package vectest makes seeded random batches for tests of the runtime.
package vectest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Column draws the values of one column. Columns of one Kind and Spread share their values.
type Column struct {
	Kind     vec.Kind
	Distinct int
	// Spread is the distance between neighbouring values.
	Spread    int64
	NullShare float64
	Ascending bool
	// Dict, if set, codes most batches of text.
	Dict *vec.Dict

	drawn int
}

// NewColumn picks the habits of a column at random.
func NewColumn(r *rand.Rand, kind vec.Kind, spread int64) *Column {
	c := &Column{
		Kind: kind, Spread: spread, Distinct: []int{1, 3, 40, 3000, 200000}[r.IntN(5)],
		NullShare: []float64{0, 0, 0, 0.001, 0.2, 1}[r.IntN(6)], Ascending: r.IntN(3) == 0,
	}
	if kind == vec.TextKind && c.Distinct <= 3000 && r.IntN(2) == 0 {
		c.Dict = &vec.Dict{Sorted: r.IntN(4) > 0}
		for i := range c.Distinct {
			c.Dict.Values = append(c.Dict.Values, c.value(i).Str)
		}
		if c.Dict.Sorted {
			slices.Sort(c.Dict.Values)
			c.Dict.Values = slices.Compact(c.Dict.Values)
			c.Distinct = len(c.Dict.Values)
		}
	}
	return c
}

// Spreads are distances that give dense, sparse and wrapping keys.
var Spreads = []int64{1, 1, -1, 37, 1 << 33, math.MaxInt64/3 | 1}

var oddFloats = []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1)}

func (c *Column) value(i int) vec.Value {
	x := int64(i-2) * c.Spread
	switch c.Kind {
	case vec.FloatKind:
		if i < len(oddFloats) {
			return vec.FloatValue(oddFloats[i])
		}
		return vec.FloatValue(float64(x) / 4)
	case vec.WideKind:
		return vec.WideValue(vec.Product(x, c.Spread))
	case vec.IntervalKind:
		return vec.PeriodValue(vec.Period{Months: int32(i % 3), Days: int32(i/3) * 30})
	case vec.TextKind:
		return vec.TextValue(strings.Repeat("\x00ab", i%9) + fmt.Sprint(x)[min(i, 1)^1:])
	}
	return vec.IntValue(x)
}

// Batch draws n rows.
func Batch(r *rand.Rand, n int, cols ...*Column) *vec.Batch {
	b := &vec.Batch{Len: n}
	for _, c := range cols {
		b.Cols = append(b.Cols, c.vector(r, n))
	}
	return b
}

func (c *Column) vector(r *rand.Rand, n int) *vec.Vector {
	v, codes := &vec.Vector{Kind: c.Kind}, make([]int64, n)
	v.Make(n)
	for i := range n {
		code := r.IntN(c.Distinct)
		if c.drawn++; c.Ascending {
			code = min(c.drawn/3, c.Distinct-1)
		}
		x := c.value(code)
		x.Null, codes[i] = r.Float64() < c.NullShare, int64(code)
		v.Set(i, x)
	}
	if c.Dict != nil && r.IntN(8) > 0 {
		v.Data = vec.Data{Ints: codes, Dict: c.Dict, Nulls: v.Nulls, Stable: true}
	} else if c.Kind == vec.IntKind && r.IntN(2) == 0 {
		v.Bounded, v.Min, v.Max = true, slices.Min(v.Ints), slices.Max(v.Ints)
	}
	return v
}

// Key spells some values of a row so that just those which SQL groups together are equal.
func Key(cols []*vec.Vector, row int) string {
	var b []byte
	for _, v := range cols {
		switch x := v.Get(row); {
		case x.Null:
			b = vec.AppendNull(b)
		case v.Kind == vec.FloatKind:
			b = vec.AppendFloat(b, x.Float())
		case v.Kind == vec.IntervalKind:
			b = vec.AppendWide(b, x.Period().Key())
		default:
			b = vec.AppendText(vec.AppendWide(b, x.Wide()), x.Str)
		}
	}
	return string(b)
}
