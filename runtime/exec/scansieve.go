package exec

import (
	"math"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// condition is a test on the values of one column. The keep methods clear the
// bits of the rows that fail, may do either for NULLs, and return their cost.
type condition interface {
	// overlaps reports whether a value from lo to hi may pass. It is safe for concurrent use.
	overlaps(lo, hi vec.Value) bool
	passesNull() (bool, error)
	// keepEncoded returns noShortcut if it needs the values decoded.
	keepEncoded(mask simd.Mask, e *encoded) (cost int, err error)
	keep(mask simd.Mask, v *vec.Vector) (cost int, err error)
}

// Rough costs for each row, in tenths of a cycle.
const (
	noShortcut  = 0
	rangeCost   = 1
	bitmapCost  = 7
	bloomCost   = 16
	loopCost    = 25
	searchCost  = 50
	missCost    = 100 // of a look-up outside the cache
	compareCost = 150 // of values one at a time
	fetchCost   = 25  // to list a row and decode its value
)

// encoded is a batch's column as integers from lo to hi, which may be codes, or else as joined text.
type encoded struct {
	ints   simd.Ints
	lo, hi int64
	dict   *vec.Dict
	text   vec.Joined
}

func (e *encoded) isInts() bool { return e.ints.Width > 0 && e.dict == nil }

// keepBetween clears the bits of the rows that are not from lo to hi, unless the bounds show there are none.
func (e *encoded) keepBetween(mask simd.Mask, lo, hi int64) {
	if e.lo < lo || hi < e.hi {
		mask.KeepBetween(e.ints, lo, hi)
	}
}

// columnTest is a condition on a scan's column, as all workers share it.
type columnTest struct {
	column int
	condition
	// optional means that the rows it drops would be dropped later anyway.
	optional bool
	latest   latestVerdicts
}

// sieve is one worker's use of a test, and its record of how that pays.
type sieve struct {
	column int
	condition
	optional bool

	input    encoded
	verdicts verdictCache

	cost         int
	seen, passed int // rows since the last review
	dropRate     float64
	asleep, nap  int // in reviews
}

func (t *columnTest) newSieve() sieve {
	s := sieve{column: t.column, condition: t.condition, optional: t.optional, cost: rangeCost}
	s.verdicts.shared = &t.latest
	if loop, ok := t.condition.(*loopCondition); ok {
		s.condition, s.cost = loop.forWorker(), loopCost
	}
	return s
}

// review updates the drop rate. An optional sieve that drops little rests, for longer each time.
func (s *sieve) review() {
	const minDropRate, maxNap = 0.1, 32
	s.asleep = max(0, s.asleep-1)
	if s.seen == 0 {
		return
	}
	rate := 1 - float64(s.passed)/float64(s.seen)
	s.dropRate, s.seen, s.passed = (s.dropRate+3*rate)/4, 0, 0
	if s.optional && rate < minDropRate {
		s.asleep, s.nap = s.nap, min(2*s.nap+1, maxNap)
	} else {
		s.nap = 0
	}
}

// siftPacked clears the bits of the rows that fail, if it can do so without decoding.
func (s *sieve) siftPacked(mask simd.Mask, p *vec.Packed, live int) (done bool, err error) {
	s.input = encoded{simd.Ints{Bytes: p.Bytes, Width: p.Width, Base: p.Base}, p.Base, p.Max, p.Dict, p.Text}
	return s.sift(mask, p.Nulls, nil, live)
}

// siftVector clears the bits of the rows that fail.
func (s *sieve) siftVector(mask simd.Mask, v *vec.Vector, live int) error {
	s.input = encoded{}
	if v.Kind == vec.IntKind || v.Dict != nil {
		s.input = encoded{ints: simd.IntsOf(v.Ints), lo: math.MinInt64, hi: math.MaxInt64, dict: v.Dict}
		if v.Bounded {
			s.input.lo, s.input.hi = v.Min, v.Max
		}
	}
	var nulls simd.Mask
	if v.Nulls != nil {
		nulls = make(simd.Mask, vec.BatchSize/64)[:len(mask)]
		nulls.SetTo(v.Nulls[:v.Len()])
	}
	_, err := s.sift(mask, nulls, v, live)
	return err
}

// sift tests s.input, or failing that v, and gives NULLs the condition's verdict.
func (s *sieve) sift(mask, nulls simd.Mask, v *vec.Vector, live int) (done bool, err error) {
	if nulls == nil {
		return s.siftValues(mask, v, live)
	}
	passesNull, err := s.passesNull()
	if err != nil {
		return false, err
	}
	var passing [vec.BatchSize / 64]uint64
	for i, word := range mask {
		if mask[i] &^= nulls[i]; passesNull {
			passing[i] = word & nulls[i]
		}
	}
	done, err = s.siftValues(mask, v, live)
	for i := range mask {
		mask[i] |= passing[i]
	}
	return done, err
}

func (s *sieve) siftValues(mask simd.Mask, v *vec.Vector, live int) (done bool, err error) {
	cost, err := s.keepEncoded(mask, &s.input)
	if cost == noShortcut && err == nil {
		cost, err = s.verdicts.keep(mask, s.condition, &s.input, v != nil, live)
	}
	if cost == noShortcut && err == nil {
		if v == nil {
			return false, nil
		}
		cost, err = s.keep(mask, v)
	}
	s.cost = cost
	return true, err
}
