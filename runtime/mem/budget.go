// Package mem counts a query's memory and recycles its pointer-free buffers,
// which spares the garbage collector and the page faults of fresh memory.
package mem

import (
	"io"
	"strconv"
	"sync/atomic"
)

// Budget is the memory that one query may use. It is safe for concurrent use.
//
// Allocating never fails. Operators ask between batches whether memory is
// Tight and then spill; those that cannot spill call Check.
type Budget struct {
	// Limit is in bytes; 0 means none.
	Limit int64
	// TempDir is where rows spill; "" means the system's temporary folder.
	TempDir string
	// Intercept, if set, is given each temporary file, and returns what to use in its place.
	Intercept func(TempFile) TempFile

	used, peak, spilled atomic.Int64
}

// TempFile is what rows spill to.
type TempFile interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
}

// Used returns the bytes in use.
func (b *Budget) Used() int64 { return b.used.Load() }

// Peak returns the most bytes that were in use at once.
func (b *Budget) Peak() int64 { return b.peak.Load() }

// RestartPeak returns Peak, which then starts again from the bytes in use.
func (b *Budget) RestartPeak() int64 { return b.peak.Swap(b.used.Load()) }

// Spilled returns the bytes written to temporary files.
func (b *Budget) Spilled() int64 { return b.spilled.Load() }

// AddSpilled counts bytes written to a temporary file.
func (b *Budget) AddSpilled(n int64) { b.spilled.Add(n) }

// Tight reports whether operators should spill. Half of the limit is left
// for reading spilled rows back, and for buffers that are not counted.
func (b *Budget) Tight() bool { return !b.Fits(0) }

// Fits reports whether n more bytes can be taken before memory is Tight.
func (b *Budget) Fits(n int64) bool { return b.Limit == 0 || b.used.Load()+n <= b.Limit/2 }

// workingMinimum is what any query may use, so that a tiny limit makes everything spill and nothing fail.
const workingMinimum = 32 << 20

// Check returns a LimitError if the limit is passed.
func (b *Budget) Check(operator string) error {
	if b.Limit > 0 && b.used.Load() > max(b.Limit, workingMinimum) {
		return &LimitError{operator, b.Limit}
	}
	return nil
}

func (b *Budget) add(n int64) {
	used := b.used.Add(n)
	for peak := b.peak.Load(); used > peak && !b.peak.CompareAndSwap(peak, used); {
		peak = b.peak.Load()
	}
}

// LimitError reports an operator that cannot work within the memory limit.
type LimitError struct {
	Operator string
	Limit    int64
}

func (e *LimitError) Error() string {
	return e.Operator + " needs more than the memory limit of " +
		strconv.FormatFloat(float64(e.Limit)/1e6, 'f', -1, 64) + " MB"
}
