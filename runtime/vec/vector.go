package vec

import (
	"bytes"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
)

// BatchSize is the most rows in a batch: enough to spread the cost of a call,
// few enough for a stage's columns to stay in cache.
const BatchSize = 2048

// Batch is a run of rows, held by column. It belongs to its producer, and is
// valid and unchanged until the call that received it returns.
type Batch struct {
	Len  int
	Cols []*Vector
}

// NewBatch returns an empty batch with a vector for each kind.
func NewBatch(kinds []Kind) *Batch {
	vectors := make([]Vector, len(kinds))
	b := &Batch{Cols: make([]*Vector, len(kinds))}
	for i, k := range kinds {
		vectors[i].Kind = k
		b.Cols[i] = &vectors[i]
	}
	return b
}

// Kinds returns the kind of each column.
func (b *Batch) Kinds() []Kind {
	kinds := make([]Kind, len(b.Cols))
	for i, v := range b.Cols {
		kinds[i] = v.Kind
	}
	return kinds
}

// Dict lists the texts that codes stand for. It has at least one, and neither
// it nor its bytes ever change, so its address identifies it.
type Dict struct {
	Values []string
	// Sorted means that the values ascend strictly, so codes compare as their texts do.
	Sorted bool
	// Joined is empty, or holds the same values.
	Joined Joined
}

// Joined is texts laid end to end, so that they can be searched together.
// Text i is Bytes[Starts[i]:Starts[i+1]], less the first Gap bytes.
type Joined struct {
	Bytes  string
	Starts []int
	Gap    int
}

// At returns text i.
func (j Joined) At(i int) string { return j.Bytes[j.Starts[i]+j.Gap : j.Starts[i+1]] }

// Slice returns a view of the texts from up to to.
func (j Joined) Slice(from, to int) Joined { return Joined{j.Bytes, j.Starts[from : to+1], j.Gap} }

// Data is the contents of a column. Beneath a NULL lies an arbitrary valid value.
type Data struct {
	Ints  []int64  // IntKind, the bits of FloatKind, or codes in Dict
	Wides []Int128 // WideKind, or the bits of IntervalKind
	Strs  []string // TextKind; if there is a Dict, empty until Texts is called
	Dict  *Dict
	Nulls []bool // nil if there are none

	// Stable means that the text and Dict outlive the query, so keeping them needs no copy.
	Stable bool
	// Bounded means that Ints lie between Min and Max, except beneath NULLs.
	Bounded  bool
	Min, Max int64
}

// Vector is one column of a batch. Its Data views other memory or the vector's
// own buffers, which the Make methods size, hand out uncleared and reuse.
type Vector struct {
	Kind Kind
	Data

	ints  []int64
	wides []Int128
	strs  []string
	nulls []bool
}

// Sized returns *buffer with length n, replacing it if it is too small.
func Sized[T any](buffer *[]T, n int) []T {
	if cap(*buffer) < n {
		*buffer = make([]T, max(n, min(4*cap(*buffer), BatchSize)))
	}
	return (*buffer)[:n]
}

// MakeInts makes v a column of n integers, none NULL, for the caller to fill.
func (v *Vector) MakeInts(n int) []int64 {
	v.Data = Data{Ints: Sized(&v.ints, n)}
	return v.Ints
}

// MakeFloats is MakeInts for FloatKind.
func (v *Vector) MakeFloats(n int) []float64 { return Recast[float64](v.MakeInts(n)) }

// MakeWides is MakeInts for WideKind.
func (v *Vector) MakeWides(n int) []Int128 {
	v.Data = Data{Wides: Sized(&v.wides, n)}
	return v.Wides
}

// MakePeriods is MakeInts for IntervalKind.
func (v *Vector) MakePeriods(n int) []Period { return Recast[Period](v.MakeWides(n)) }

// MakeTexts is MakeInts for TextKind.
func (v *Vector) MakeTexts(n int) []string {
	v.Data = Data{Strs: Sized(&v.strs, n)}
	return v.Strs
}

// MakeCodes is MakeInts for text that is coded in dict.
func (v *Vector) MakeCodes(n int, dict *Dict) []int64 {
	v.Data = Data{Ints: Sized(&v.ints, n), Dict: dict, Bounded: true, Max: int64(len(dict.Values) - 1)}
	return v.Ints
}

// Make makes v a column of n values of its kind, to be filled with Set.
func (v *Vector) Make(n int) {
	switch v.Kind {
	case TextKind:
		v.MakeTexts(n)
	case WideKind, IntervalKind:
		v.MakeWides(n)
	default:
		v.MakeInts(n)
	}
}

// MakeNulls gives the n values just made a NULL flag each, for the caller to fill.
func (v *Vector) MakeNulls(n int) []bool {
	v.Nulls = Sized(&v.nulls, n)
	return v.Nulls
}

// Len returns the number of values.
func (d *Data) Len() int { return max(len(d.Ints), len(d.Wides), len(d.Strs)) }

// Magnitude bounds the absolute value of a column of integers.
func (d *Data) Magnitude() float64 {
	if !d.Bounded {
		return 1 << 63
	}
	return max(-float64(d.Min), float64(d.Max))
}

// Total returns the sum of a column of integers that has no NULL.
func (d *Data) Total(n int) Int128 {
	lo, hi := simd.Sum(d.Ints[:n])
	return Int128{Lo: lo, Hi: hi}
}

// Floats returns the values of a FloatKind column.
func (d *Data) Floats() []float64 { return Recast[float64](d.Ints) }

// Periods returns the values of an IntervalKind column.
func (d *Data) Periods() []Period { return Recast[Period](d.Wides) }

// Texts returns the values of a TextKind column, looking up codes on first use.
func (v *Vector) Texts() []string {
	if v.Dict != nil && len(v.Strs) == 0 {
		v.Strs = Sized(&v.strs, len(v.Ints))
		if gather(v.Strs, v.Dict.Values, v.Ints); len(v.Dict.Values) > cachedTexts {
			simd.PrefetchTexts(v.Strs)
		}
	}
	return v.Strs
}

var noNulls [BatchSize]bool

// NullFlags returns a flag for each of a batch's n rows, whether or not any is set.
func (d *Data) NullFlags(n int) []bool {
	if d.Nulls == nil {
		return noNulls[:n]
	}
	return d.Nulls[:n]
}

// DropUnusedNulls forgets the NULL flags if none is set, which lets later steps take their quicker paths.
func (d *Data) DropUnusedNulls() {
	if bytes.IndexByte(Recast[byte](d.Nulls), 1) < 0 {
		d.Nulls = nil
	}
}

// IsNull reports whether value i is NULL.
func (d *Data) IsNull(i int) bool { return d.Nulls != nil && d.Nulls[i] }

// Get returns value i.
func (d *Data) Get(i int) Value {
	switch {
	case d.IsNull(i):
		return NullValue
	case d.Dict != nil:
		return TextValue(d.Dict.Values[d.Ints[i]])
	case len(d.Ints) > 0:
		return IntValue(d.Ints[i])
	case len(d.Wides) > 0:
		return WideValue(d.Wides[i])
	}
	return TextValue(d.Strs[i])
}

// Set stores value i of a vector that Make has sized.
func (v *Vector) Set(i int, x Value) {
	switch v.Kind {
	case TextKind:
		v.Strs[i] = x.Str
	case WideKind, IntervalKind:
		v.Wides[i] = x.Wide()
	default:
		v.Ints[i] = x.Int
	}
	if x.Null && v.Nulls == nil {
		clear(v.MakeNulls(v.Len()))
	}
	if v.Nulls != nil {
		v.Nulls[i] = x.Null
	}
}

// Fill makes v a column of n copies of x.
func (v *Vector) Fill(n int, x Value) {
	v.Make(n)
	fill(v.Ints, x.Int)
	fill(v.Wides, x.Wide())
	fill(v.Strs, x.Str)
	if x.Null {
		fill(v.MakeNulls(n), true)
	} else if v.Kind == IntKind {
		v.Bounded, v.Min, v.Max = true, x.Int, x.Int
	}
}

func fill[T any](s []T, x T) {
	for i := range s {
		s[i] = x
	}
}

// Slice returns a view of values from up to to.
func (d Data) Slice(from, to int) Data {
	d.Ints, d.Wides = part(d.Ints, from, to), part(d.Wides, from, to)
	d.Strs, d.Nulls = part(d.Strs, from, to), part(d.Nulls, from, to)
	return d
}

func part[T any](s []T, from, to int) []T {
	if len(s) == 0 {
		return nil
	}
	return s[from:to]
}
