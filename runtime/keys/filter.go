package keys

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// A miss in a hash table costs a mispredicted branch, and often a cache miss. A Bloom filter costs neither.
// A join sends one to its scans where it can; this is for the rest, such as outer joins and keys of several columns.

// mostlyMissing judges a batch by its first rows.
func mostlyMissing(ids []int32) bool {
	sample, missing := ids[:min(len(ids), 32)], 0
	for _, id := range sample {
		missing += int(vec.Bit(id == Missing))
	}
	return 3*missing > 2*len(sample)
}

// filterAfter returns the filter for a thread that has mostly missed with so many rows in a row, or nil.
func (x *Index) filterAfter(missed int) simd.Bloom {
	if missed > max(len(x.next)/2, 4*vec.BatchSize) && len(x.next) <= simd.MaxBloomKeys && !x.filtering.Load() && !x.filtering.Swap(true) {
		x.filter.Store(new(x.slots.filter(len(x.next))))
	}
	if filter := x.filter.Load(); filter != nil && missed > 0 {
		return *filter
	}
	return nil
}

// filter summarizes a table of at most n keys.
func (s slots) filter(n int) simd.Bloom {
	filter := make(simd.Bloom, simd.BloomWords(n))
	var keys [vec.BatchSize]int64
	for part := range slices.Chunk(s, len(keys)) {
		used := 0
		for _, slot := range part {
			keys[used] = int64(slot.key)
			used += int(vec.Bit(slot.entry != 0))
		}
		filter.AddAll(keys[:used])
	}
	return filter
}

// findLikely looks up only the keys that pass the filter. It overwrites batch.
func (t *table) findLikely(s *Scratch, ids []int32, batch packed, filter simd.Bloom) {
	mask := simd.Mask(vec.Sized(&s.mask, simd.MaskWords(len(ids))))
	mask.Fill(len(ids))
	mask.KeepLikely(simd.IntsOf(vec.Recast[int64](batch.slotKeys(&s.hashes))), filter)
	rows := mask.Select(vec.Sized(&s.likely, len(ids)))
	for w, word := range batch {
		for i, row := range rows {
			word[i] = word[row]
		}
		batch[w] = word[:len(rows)]
	}
	found := vec.Sized(&s.found, len(rows))
	t.slots.find(found, batch, t.keys, &s.hashes)
	for i := range ids {
		ids[i] = Missing
	}
	for i, row := range rows {
		ids[row] = found[i]
	}
}
