package keys

import (
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Index finds the rows of a join's build side by key. Rows with one key form a chain.
type Index struct {
	table
	lanes []lane
	// strict holds the NULL flags that keep a row from matching.
	strict [][]bool
	// next holds the following row of each row's chain, or Missing.
	next    []int32
	repeats atomic.Bool
	// filter holds the slots' keys, once look-ups have missed often enough to pay for it.
	filter    atomic.Pointer[simd.Bloom]
	filtering atomic.Bool
}

// indexTaskRows is the rows that one task inserts.
const indexTaskRows = 16 * vec.BatchSize

// NewIndex prepares an index over n rows, of which there is at least one. A NULL matches another
// only in the columns that nullsMatch marks. The index is ready once all its Tasks have been run.
func NewIndex(account *mem.Account, cols []*vec.Vector, n int, nullsMatch []bool) *Index {
	x := &Index{table: table{account: account}, next: mem.Make[int32](account, n)}
	x.start(account, cols, 4*n+vec.BatchSize)
	for i, v := range cols {
		if v.Nulls != nil && (nullsMatch == nil || !nullsMatch[i]) {
			x.strict = append(x.strict, v.Nulls)
		}
	}
	x.lanes = x.split(new(Scratch), cols, n, true)
	x.layout = x.widened(x.lanes)
	if x.suitsArray(n) {
		x.array = newArray(account, x.size)
		return x
	}
	x.slots, x.keys = newSlots(account, n), make(packed, x.words)
	for w := range x.keys {
		x.keys[w] = mem.Make[uint64](account, n)
	}
	return x
}

// Tasks returns the number of parts in which the index is filled, and whether they may run side by side.
// Filling an array is quicker on one thread than with atomic stores on several.
func (x *Index) Tasks() (n int, parallel bool) {
	return (len(x.next) + indexTaskRows - 1) / indexTaskRows, x.array == nil
}

// Fill runs one task. Shared says that other threads may be running theirs.
func (x *Index) Fill(s *Scratch, task int, shared bool) {
	end := min((task+1)*indexTaskRows, len(x.next))
	for from := task * indexTaskRows; from < end; from += vec.BatchSize {
		to := min(from+vec.BatchSize, end)
		lanes := vec.Sized(&s.lanes, len(x.lanes))
		for i, l := range x.lanes {
			part := vec.Data{Ints: l.values, Nulls: l.nulls}.Slice(from, to)
			lanes[i] = lane{values: part.Ints, nulls: part.Nulls}
		}
		if x.array != nil {
			batch := s.room(1, to-from)
			x.pack(batch, lanes)
			x.fillArray(batch[0], from)
		} else {
			batch := x.keys.part(from, to)
			x.pack(batch, lanes)
			x.fillSlots(s, batch, from, shared)
		}
	}
}

func (x *Index) unmatchable(row int) bool {
	for _, nulls := range x.strict {
		if nulls[row] {
			return true
		}
	}
	return false
}

func (x *Index) fillArray(keys []uint64, first int) {
	array, next := x.array, x.next[first:][:len(keys)]
	var displaced int32
	for i, key := range keys {
		if x.strict == nil || !x.unmatchable(first+i) {
			displaced |= array[key]
			next[i], array[key] = array[key]-1, int32(first+i+1)
		} else {
			next[i] = Missing
		}
	}
	if displaced != 0 {
		x.repeats.Store(true)
	}
}

// claimed is the entry of a slot whose key another thread is about to write.
const claimed = -1

func (x *Index) fillSlots(scratch *Scratch, batch packed, first int, shared bool) {
	s, keys, exact := x.slots, batch.slotKeys(&scratch.hashes), len(batch) == 1
	homes, repeats := vec.Sized(&scratch.ids, len(keys)), false
	s.locate(homes, keys)
	for i, key := range keys {
		row := int32(first + i)
		if x.strict != nil && x.unmatchable(first+i) {
			x.next[row] = Missing
			continue
		}
		for at := int(homes[i]); ; {
			entry := atomic.LoadInt32(&s[at].entry)
			if entry == claimed {
				continue
			}
			if entry != 0 && (s[at].key != key || !exact && !batch.equal(i, x.keys, int(entry-1))) {
				at = s.after(at)
				continue
			}
			if !shared {
				s[at] = slot{key, row + 1}
			} else if !s[at].take(entry, key, row+1) {
				continue
			}
			x.next[row], repeats = entry-1, repeats || entry != 0
			break
		}
	}
	if repeats {
		x.repeats.Store(true)
	}
}

// take replaces the slot's entry if it is still old.
func (s *slot) take(old int32, key uint64, entry int32) bool {
	if old != 0 {
		return atomic.CompareAndSwapInt32(&s.entry, old, entry)
	}
	if !atomic.CompareAndSwapInt32(&s.entry, 0, claimed) {
		return false
	}
	s.key = key
	atomic.StoreInt32(&s.entry, entry)
	return true
}

// Find returns for each of n rows the first row of its key's chain, or Missing.
// The result is valid until s is used again. It is safe for concurrent use.
func (x *Index) Find(s *Scratch, cols []*vec.Vector, n int) []int32 {
	ids := x.find(s, cols, n, x.filterAfter(s.missed))
	if s.missed += n; x.slots == nil || !mostlyMissing(ids) {
		s.missed = 0
	}
	return ids
}

// Chains gives each row's successor or Missing. It is nil if no key repeats.
func (x *Index) Chains() []int32 {
	if x.repeats.Load() {
		return x.next
	}
	return nil
}
