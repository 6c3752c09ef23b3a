package exec

import (
	"sync"
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// domain is all the values that a column can have: a dictionary's codes, or a range of integers.
type domain struct {
	dict   *vec.Dict
	lo, hi int64
}

// verdicts holds a condition's result for each value of a domain. The workers that need it share the work.
type verdicts struct {
	domain
	passing simd.Bitmap
	claimed atomic.Int64
	pending sync.WaitGroup
}

// latestVerdicts lets workers find the verdicts that another has started.
type latestVerdicts struct {
	mutex    sync.Mutex
	verdicts *verdicts
}

// verdictCache decides when a worker should test a whole domain instead of rows.
// It waits until rows have cost a fair part of that, so a scan that ends early loses little.
type verdictCache struct {
	shared *latestVerdicts

	ready  *verdicts
	domain domain
	tested int // rows of the domain
}

const (
	maxIntDomain = 1 << 22
	// entriesPerRow is high because entries are read in order, and may be searched in bulk.
	entriesPerRow = 16
)

// keep clears the bits of the rows that fail by looking them up, if that pays.
// Rows count towards a domain when they are decoded, as its bounds are then the column's.
func (c *verdictCache) keep(mask simd.Mask, test condition, e *encoded, decoded bool, live int) (int, error) {
	if e.ints.Width == 0 {
		return noShortcut, nil
	}
	if c.ready == nil || c.ready.dict != e.dict || e.dict == nil && (e.lo < c.ready.lo || c.ready.hi < e.hi) {
		if !c.pays(e, decoded, live) {
			return noShortcut, nil
		}
		c.ready = c.shared.of(c.domain)
		if err := c.ready.complete(test); err != nil {
			return noShortcut, err
		}
	}
	mask.KeepIn(e.ints, &c.ready.passing)
	return bitmapCost, nil
}

func (c *verdictCache) pays(e *encoded, decoded bool, live int) bool {
	d := domain{lo: e.lo, hi: e.hi}
	if e.dict != nil {
		d = domain{dict: e.dict, hi: int64(len(e.dict.Values) - 1)}
	} else if !decoded || uint64(d.hi-d.lo) >= maxIntDomain {
		return false
	}
	if d != c.domain {
		c.domain, c.tested = d, 0
	}
	rows, size := c.tested+live, int(d.hi-d.lo)+1
	if decoded {
		c.tested = rows
	}
	if rows < minSharedRows {
		return false
	}
	return rows >= 2*size || d.dict != nil && rows*entriesPerRow >= size
}

// minSharedRows is the fewest rows that repay setting up verdicts.
const minSharedRows = 64

func (l *latestVerdicts) of(d domain) *verdicts {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.verdicts == nil || l.verdicts.domain != d {
		size := int(d.hi-d.lo) + 1
		l.verdicts = &verdicts{domain: d, passing: simd.Bitmap{Min: d.lo, Max: d.hi, Bits: make(simd.Mask, simd.MaskWords(size))}}
		l.verdicts.pending.Add((size + vec.BatchSize - 1) / vec.BatchSize)
	}
	return l.verdicts
}

// complete tests batches of the domain until all are claimed, and waits for the other workers' batches.
func (v *verdicts) complete(test condition) error {
	var values vec.Vector
	for size := v.hi - v.lo + 1; ; {
		from := v.claimed.Add(vec.BatchSize) - vec.BatchSize
		if from >= size {
			v.pending.Wait()
			return nil
		}
		if err := v.testBatch(test, &values, int(from), int(min(from+vec.BatchSize, size))); err != nil {
			return err
		}
	}
}

func (v *verdicts) testBatch(test condition, values *vec.Vector, from, to int) error {
	defer v.pending.Done()
	mask := v.passing.Bits[from/64 : simd.MaskWords(to)]
	mask.Fill(to - from)
	if v.dict == nil {
		for i := range values.MakeInts(to - from) {
			values.Ints[i] = v.lo + int64(from+i)
		}
		values.Bounded, values.Min, values.Max = true, v.lo, v.hi
	} else {
		if v.dict.Joined.Starts != nil {
			if cost, err := test.keepEncoded(mask, &encoded{text: v.dict.Joined.Slice(from, to)}); cost != noShortcut || err != nil {
				return err
			}
		}
		values.Kind, values.Strs = vec.TextKind, v.dict.Values[from:to]
	}
	_, err := test.keep(mask, values)
	return err
}
