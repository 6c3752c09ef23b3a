package parquet

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// dictionaryBuilder finds the distinct values of a column chunk.
type dictionaryBuilder struct {
	size    int
	plain   []byte   // the distinct values
	indexes []uint32 // for each value of the chunk

	// slots is an open hash table of indexes, each one higher so that 0 is free.
	slots   []uint32
	numbers []uint64
	texts   []string
}

const (
	// valuesPerEntry is how often values must repeat for a dictionary to pay.
	valuesPerEntry     = 5
	maxDictionaryBytes = 1 << 20
)

// build reports whether n plain values are better stored with a dictionary.
func (d *dictionaryBuilder) build(l *leaf, plain []byte, n int) bool {
	limit := min(n/valuesPerEntry, maxDictionaryBytes/4)
	if limit == 0 || l.width == 1 {
		return false
	}
	d.slots, d.indexes, d.plain = vec.Sized(&d.slots, 4<<bits.Len(uint(limit))), vec.Sized(&d.indexes, n), d.plain[:0]
	clear(d.slots)
	switch l.width {
	case 4:
		return internNumbers(d, vec.Recast[uint32](plain), limit)
	case 8:
		return internNumbers(d, vec.Recast[uint64](plain), limit)
	}
	return d.internTexts(plain, l.width, limit)
}

func internNumbers[T uint32 | uint64](d *dictionaryBuilder, values []T, limit int) bool {
	const golden = 0x9e3779b97f4a7c15
	slots, entries := d.slots, d.numbers[:0]
	for i, value := range values {
		x := uint64(value)
		hi, lo := bits.Mul64(x, golden)
		slot := int((hi^lo)>>32) & (len(slots) - 1)
		for slots[slot] != 0 && entries[slots[slot]-1] != x {
			slot = (slot + 1) & (len(slots) - 1)
		}
		if slots[slot] == 0 {
			if d.numbers = entries; len(entries) == limit {
				return false
			}
			entries, d.plain = append(entries, x), append(d.plain, vec.Recast[byte](values[i:i+1])...)
			slots[slot] = uint32(len(entries))
		}
		d.indexes[i] = slots[slot] - 1
	}
	d.size = len(entries)
	return true
}

// internTexts takes values that follow their lengths, if width is 0, together with those.
func (d *dictionaryBuilder) internTexts(plain []byte, width, limit int) bool {
	slots, seed := d.slots, maphash.MakeSeed()
	d.texts = d.texts[:0]
	for i := range d.indexes {
		size := width
		if width == 0 {
			size = 4 + int(binary.LittleEndian.Uint32(plain))
		}
		text := vec.AsString(plain[:size])
		plain = plain[size:]
		slot := int(maphash.String(seed, text)) & (len(slots) - 1)
		for slots[slot] != 0 && d.texts[slots[slot]-1] != text {
			slot = (slot + 1) & (len(slots) - 1)
		}
		if slots[slot] == 0 {
			if len(d.texts) == limit || len(d.plain)+size > maxDictionaryBytes {
				return false
			}
			d.texts, d.plain = append(d.texts, text), append(d.plain, text...)
			slots[slot] = uint32(len(d.texts))
		}
		d.indexes[i] = slots[slot] - 1
	}
	d.size = len(d.texts)
	return true
}
