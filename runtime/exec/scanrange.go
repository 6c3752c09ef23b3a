package exec

import (
	"math"
	"sort"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// valueRange is the condition that a column's comparisons add up to.
type valueRange struct {
	kind   vec.Kind
	lo, hi rangeEnd
	empty  bool
}

type rangeEnd struct {
	vec.Value
	set, open bool
}

// restrict leaves only the values that compare so with x.
func (r *valueRange) restrict(op CompareOp, x vec.Value) {
	if r.empty = r.empty || x.Null; r.empty {
		return
	}
	end := rangeEnd{x, true, op == Less || op == Greater}
	if op != Less && op != LessEqual && r.fromLo(x) {
		r.lo = end
	}
	if op != Greater && op != GreaterEqual && r.toHi(x) {
		r.hi = end
	}
	r.empty = r.lo.set && r.hi.set && !r.overlaps(r.lo.Value, r.hi.Value)
}

func (r *valueRange) fromLo(x vec.Value) bool {
	return !r.lo.set || r.kind.Compare(x, r.lo.Value) >= int(vec.Bit(r.lo.open))
}

func (r *valueRange) toHi(x vec.Value) bool {
	return !r.hi.set || r.kind.Compare(r.hi.Value, x) >= int(vec.Bit(r.hi.open))
}

func (r *valueRange) overlaps(lo, hi vec.Value) bool { return !r.empty && r.fromLo(hi) && r.toHi(lo) }

func (r *valueRange) passesNull() (bool, error) { return false, nil }

func (r *valueRange) keepEncoded(mask simd.Mask, e *encoded) (int, error) {
	switch {
	case r.empty:
		clear(mask)
	case e.isInts():
		lo, hi := r.ints()
		e.keepBetween(mask, lo, hi)
	case e.dict != nil && e.dict.Sorted:
		texts := e.dict.Values
		first := sort.Search(len(texts), func(i int) bool { return r.fromLo(vec.TextValue(texts[i])) })
		end := sort.Search(len(texts), func(i int) bool { return !r.toHi(vec.TextValue(texts[i])) })
		e.keepBetween(mask, int64(first), int64(end-1))
	case e.text.Starts != nil:
		r.keepTexts(mask, e.text.At)
		return searchCost, nil
	default:
		return noShortcut, nil
	}
	return rangeCost, nil
}

func (r *valueRange) keep(mask simd.Mask, v *vec.Vector) (int, error) {
	switch r.kind {
	case vec.FloatKind:
		nan := vec.FloatValue(math.NaN())
		lo, hi := r.floats()
		mask.KeepFloats(v.Floats(), lo, hi, r.overlaps(nan, nan))
		return 3 * rangeCost, nil
	case vec.TextKind:
		texts := v.Texts()
		r.keepTexts(mask, func(row int) string { return texts[row] })
	default:
		mask.Keep(func(row int) bool { x := v.Get(row); return r.overlaps(x, x) })
	}
	return compareCost, nil
}

func (r *valueRange) keepTexts(mask simd.Mask, text func(row int) string) {
	if r.lo.set && r.lo == r.hi {
		mask.Keep(func(row int) bool { return text(row) == r.lo.Str })
		return
	}
	mask.Keep(func(row int) bool { x := vec.TextValue(text(row)); return r.overlaps(x, x) })
}

// ints returns the least and greatest int64 in a range of IntKind or WideKind.
func (r *valueRange) ints() (lo, hi int64) {
	value := vec.IntValue
	if r.kind == vec.WideKind {
		value = func(x int64) vec.Value { return vec.WideValue(vec.Widen(x)) }
	}
	lo, hi = math.MinInt64, math.MaxInt64
	if !r.overlaps(value(lo), value(hi)) {
		return 0, -1
	}
	if !r.fromLo(value(lo)) {
		lo = r.lo.Int + vec.Bit(r.lo.open)
	}
	if !r.toHi(value(hi)) {
		hi = r.hi.Int - vec.Bit(r.hi.open)
	}
	return lo, hi
}

// floats returns the least and greatest number in a range of FloatKind.
func (r *valueRange) floats() (lo, hi float64) {
	lo, hi = math.Inf(-1), math.Inf(1)
	if !r.overlaps(vec.FloatValue(lo), vec.FloatValue(hi)) {
		return 0, -1
	}
	if !r.fromLo(vec.FloatValue(lo)) {
		lo = r.lo.floatTowards(math.Inf(1))
	}
	if !r.toHi(vec.FloatValue(hi)) {
		hi = r.hi.floatTowards(math.Inf(-1))
	}
	return lo, hi
}

func (e rangeEnd) floatTowards(inside float64) float64 {
	if e.open {
		return math.Nextafter(e.Float(), inside)
	}
	return e.Float()
}

// withinThreshold passes the values that a top-N may still keep.
type withinThreshold struct {
	threshold *threshold
	kind      vec.Kind
}

func (t withinThreshold) current() *valueRange {
	r := valueRange{kind: t.kind}
	t.restrict(&r)
	return &r
}

func (t withinThreshold) restrict(r *valueRange) {
	switch bound := t.threshold.value.Load(); {
	case bound == nil || bound.Null:
	case t.threshold.descending:
		r.restrict(GreaterEqual, *bound)
	default:
		r.restrict(LessEqual, *bound)
	}
}

func (t withinThreshold) overlaps(lo, hi vec.Value) bool { return t.current().overlaps(lo, hi) }

func (t withinThreshold) passesNull() (bool, error) { return true, nil }

func (t withinThreshold) keepEncoded(mask simd.Mask, e *encoded) (int, error) {
	return t.current().keepEncoded(mask, e)
}

func (t withinThreshold) keep(mask simd.Mask, v *vec.Vector) (int, error) {
	return t.current().keep(mask, v)
}
