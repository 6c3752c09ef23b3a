package exec

import (
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// scanCursor is one worker's place in a scan.
//
// Sieves clear bits in a mask of the batch's rows, which lets them work on packed
// columns. Once few bits are left, the cursor narrows to a list of those rows,
// and starts a new mask over the list.
type scanCursor struct {
	*Scan
	reader  vec.Reader
	sieves  []sieve
	batches int

	columns []cursorColumn
	out     vec.Batch

	rows []int32 // nil for all of the batch
	n    int     // rows in the list or batch
	mask simd.Mask
	live int // bits set

	maskWords         [vec.BatchSize / 64]uint64
	rowBuffer, picked []int32
}

type cursorColumn struct {
	vec.Vector
	decoded bool // at the cursor's rows
	// uses counts the sieves on the column, and the output; pending, those yet to come for this batch.
	uses, pending int
}

// idleCursors keeps cursors for their buffers, which would be most of a small scan's cost.
var idleCursors sync.Pool

func newScanCursor(r *scanRun, reader vec.Reader) *scanCursor {
	c, ok := idleCursors.Get().(*scanCursor)
	if !ok {
		c = new(scanCursor)
	}
	c.Scan, c.reader, c.batches = r.Scan, reader, 0
	c.columns, c.out.Cols = vec.Sized(&c.columns, len(r.Columns)), vec.Sized(&c.out.Cols, r.Outputs)
	for i, column := range r.Columns {
		c.columns[i].Kind, c.columns[i].uses = column.Kind, 0
		if i < r.Outputs {
			c.out.Cols[i], c.columns[i].uses = &c.columns[i].Vector, 1
		}
	}
	for i := range r.tests {
		c.sieves = append(c.sieves, r.tests[i].newSieve())
		c.columns[r.tests[i].column].uses++
	}
	return c
}

func (c *scanCursor) release() {
	for i := range c.columns {
		c.columns[i].Data = vec.Data{}
	}
	clear(c.sieves)
	c.Scan, c.reader, c.sieves = nil, nil, c.sieves[:0]
	idleCursors.Put(c)
}

// drain pushes morsels to out until the scan has no more.
func (c *scanCursor) drain(w *worker, out consumer) error {
	for {
		morsel, err := c.reader.NextMorsel()
		if morsel < 0 || err != nil {
			return err
		}
		w.morsel = morsel
		if err := c.pushMorsel(w, out); err != nil {
			return err
		}
		if err := w.endMorsel(out); err != nil {
			return err
		}
	}
}

func (c *scanCursor) pushMorsel(w *worker, out consumer) error {
	for {
		if err := w.check(); err != nil {
			return err
		}
		n, err := c.reader.NextBatch()
		if n == 0 || err != nil {
			return err
		}
		if err := c.load(n); err != nil {
			return err
		}
		if c.out.Len > 0 {
			if err := out.push(&c.out); err != nil {
				return err
			}
		}
	}
}

// reviewInterval is the number of batches for which the order of sieves stands.
const reviewInterval = 8

// load makes c.out hold the rows that pass, of the reader's batch of n.
func (c *scanCursor) load(n int) error {
	c.rows = nil
	c.startMask(n)
	for i := range c.columns {
		c.columns[i].decoded, c.columns[i].pending = false, c.columns[i].uses
	}
	if c.batches++; c.batches%reviewInterval == 2 {
		c.review()
	}
	for i := 0; i < len(c.sieves) && c.live > 0; i++ {
		s := &c.sieves[i]
		if s.asleep == 0 {
			if err := c.apply(s); err != nil {
				return err
			}
		}
		c.columns[s.column].pending--
	}
	if c.out.Len = c.live; c.live == 0 || c.Outputs == 0 {
		return nil
	}
	c.narrow()
	for i := range c.Outputs {
		if err := c.decode(i); err != nil {
			return err
		}
	}
	return nil
}

// review puts first the sieves that have lately dropped most rows for their cost.
func (c *scanCursor) review() {
	for i := range c.sieves {
		c.sieves[i].review()
	}
	sortFew(c.sieves, func(a, b *sieve) bool { return a.dropRate*float64(b.cost) > b.dropRate*float64(a.cost) })
}

// sortFew sorts a short list stably, in a tenth of the code that package slices adds to a program for each type.
func sortFew[T any](s []T, before func(a, b *T) bool) {
	for i := 1; i < len(s); i++ {
		for j := i; j > 0 && before(&s[j], &s[j-1]); j-- {
			s[j], s[j-1] = s[j-1], s[j]
		}
	}
}

func (c *scanCursor) apply(s *sieve) (err error) {
	if (fetchCost+s.cost)*c.live < s.cost*c.n {
		c.narrow()
	}
	done := false
	if c.rows == nil && !c.columns[s.column].decoded {
		if packed, ok := c.reader.Packed(c.Columns[s.column].Index); ok {
			if done, err = s.siftPacked(c.mask, &packed, c.live); err != nil {
				return err
			}
		}
	}
	if !done {
		if err := c.decode(s.column); err != nil {
			return err
		}
		if err := s.siftVector(c.mask, &c.columns[s.column].Vector, c.live); err != nil {
			return err
		}
	}
	s.seen += c.live
	c.live = c.mask.Count()
	s.passed += c.live
	return nil
}

func (c *scanCursor) startMask(n int) {
	c.n, c.live, c.mask = n, n, c.maskWords[:simd.MaskWords(n)]
	c.mask.Fill(n)
}

// narrow forgets the rows whose bits are clear.
func (c *scanCursor) narrow() {
	if c.live == c.n {
		return
	}
	var picked []int32
	if c.rows == nil {
		picked = c.mask.Select(vec.Sized(&c.rowBuffer, c.n))
		c.rows = picked
	} else {
		picked = c.mask.Select(vec.Sized(&c.picked, c.n))
		for i, at := range picked {
			c.rows[i] = c.rows[at]
		}
		c.rows = c.rows[:len(picked)]
	}
	for i := range c.columns {
		if column := &c.columns[i]; column.decoded && column.pending > 0 {
			all := column.Data
			column.Gather(&all, picked)
		}
	}
	c.startMask(c.live)
}

func (c *scanCursor) decode(i int) error {
	column := &c.columns[i]
	if column.decoded {
		return nil
	}
	column.decoded = true
	return c.reader.Column(c.Columns[i].Index, c.rows, &column.Vector)
}
