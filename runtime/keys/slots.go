package keys

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
)

// Missing is the number given to a key that is not there.
const Missing = -1

// slots is a hash table with linear probing, from one word to a number.
type slots []slot

type slot struct {
	// key is a packed key if that is one word, and otherwise a hash of it.
	key uint64
	// entry is the number plus one, so that zero is an empty slot.
	entry int32
}

// cachedSlots is the size up to which a table stays in the processor's cache.
const cachedSlots = 1 << 15

// newSlots returns a table for up to n keys. Small tables are kept sparser, so that the first probe nearly always settles it.
func newSlots(a *mem.Account, n int) slots {
	return mem.Zeroed[slot](a, max(min(4*n, cachedSlots), n+n*3/4)+1)
}

// grown returns a table for up to n keys with the entries of s, which it frees.
// Homes keep their order, so both tables are gone through from end to end.
func (s slots) grown(a *mem.Account, n int) slots {
	larger := newSlots(a, n)
	for _, old := range s {
		if old.entry != 0 {
			larger.put(larger.home(old.key), old.key, int(old.entry-1))
		}
	}
	mem.Free(a, s)
	return larger
}

func (s slots) home(key uint64) int {
	at, _ := bits.Mul64(mix(key), uint64(len(s)))
	return int(at)
}

func (s slots) after(at int) int {
	if at++; at == len(s) {
		return 0
	}
	return at
}

// locate gives each key's first slot.
func (s slots) locate(homes []int32, keys []uint64) {
	homes = homes[:len(keys)]
	for i, key := range keys {
		homes[i] = int32(s.home(key))
	}
	if len(s) > cachedSlots {
		// The probing loop's branches would keep the cache misses from overlapping.
		simd.PrefetchEach(s, 1, homes)
	}
}

// prefetchKeys asks for the stored words that the keys at these slots will be compared with.
func (s slots) prefetchKeys(homes []int32, stored packed) {
	if len(s) <= cachedSlots {
		return
	}
	var offsets [256]uint64
	for _, word := range stored[:len(stored)-1] {
		for part := range slices.Chunk(homes, len(offsets)) {
			for i, at := range part {
				offsets[i] = 8 * uint64(max(s[at].entry, 1)-1)
			}
			simd.Prefetch(unsafe.Pointer(unsafe.SliceData(word)), offsets[:len(part)])
		}
	}
}

// put stores a key that is known not to be there.
func (s slots) put(at int, key uint64, id int) {
	for s[at].entry != 0 {
		at = s.after(at)
	}
	s[at] = slot{key, int32(id + 1)}
}

// find gives the number of each packed key, or Missing. Stored holds the keys by number.
func (s slots) find(ids []int32, batch, stored packed, hashes *[]uint64) {
	keys := batch.slotKeys(hashes)
	s.locate(ids, keys)
	s.prefetchKeys(ids, stored)
	exact := len(batch) == 1
	for i, key := range keys {
		at := int(ids[i])
		for s[at].entry != 0 && (s[at].key != key || !exact && !batch.equal(i, stored, int(s[at].entry-1))) {
			at = s.after(at)
		}
		ids[i] = s[at].entry - 1
	}
}

// array is a table indexed by the packed key. It holds numbers plus one, and ends with an extra zero.
type array []int32

func newArray(a *mem.Account, size uint64) array { return mem.Zeroed[int32](a, int(size)+1) }

// find gives the number of each key, or Missing, and reports whether any is missing.
//
//go:noinline
func (t array) find(ids []int32, keys []uint64) (missing bool) {
	ids = ids[:len(keys)]
	var all int32
	last := uint64(len(t) - 1)
	for i, key := range keys {
		id := t[min(key, last)] - 1
		ids[i] = id
		all |= id
	}
	return all < 0
}
