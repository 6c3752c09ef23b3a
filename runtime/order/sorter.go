package order

import (
	"math/bits"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// scratch is the memory for putting one batch's rows in another order.
type scratch struct {
	account      mem.Account
	rows         []int32
	words, spare []uint64
}

// reset makes room for n rows, and lists them in their present order.
func (s *scratch) reset(n int) {
	if n > cap(s.rows) {
		room := max(n, cap(s.rows)+cap(s.rows)/2)
		s.account.Close()
		all := mem.Make[uint64](&s.account, 2*room+(room+1)/2)
		s.words, s.spare, s.rows = all[:room], all[room:2*room], vec.Recast[int32](all[2*room:])[:room:room]
	}
	s.rows = s.rows[:n]
	for i := range s.rows {
		s.rows[i] = int32(i)
	}
}

// Close releases the memory.
func (s *scratch) Close() {
	s.account.Close()
	s.rows, s.words, s.spare = nil, nil, nil
}

// Sorter sorts batches of any length on one thread, best when they fit in the cache.
//
// It works in rounds. Each packs the next digits of some rows, cut down to the
// bits in which those rows differ, into a word above the row's number, and
// sorts the words. Rows that still tie get a round of their own.
type Sorter struct {
	scratch
	batch   *vec.Batch
	keys    []Key
	rowBits int
	radix   *radix
}

// NewSorter returns a sorter that draws on budget until it is closed.
func NewSorter(budget *mem.Budget) Sorter {
	return Sorter{scratch: scratch{account: mem.Account{Budget: budget}}}
}

// Sort lists the rows of b in order, ties as they came. The list is valid until the next call.
func (s *Sorter) Sort(b *vec.Batch, keys []Key) []int32 {
	s.reset(b.Len)
	s.batch, s.keys, s.rowBits = b, keys, bits.Len(uint(b.Len))
	if s.radix == nil && b.Len > maxInsertion {
		s.radix = new(radix)
	}
	s.round(0, b.Len, position{})
	return s.rows
}

// round sorts a range of the rows, which are equal before a position.
func (s *Sorter) round(from, to int, at position) {
	if to-from < 2 {
		return
	}
	at, packed := s.pack(from, to, at)
	if !packed {
		if at.key < len(s.keys) {
			s.roundWithNulls(from, to, at)
		}
		return
	}
	rows, words, rowBits := s.rows[from:to], s.words[from:to], uint(s.rowBits)&63
	for i, row := range rows {
		words[i] = words[i]<<rowBits | uint64(row)
	}
	s.radix.sort(words, s.spare[from:to], s.rowBits)
	for i, w := range words {
		rows[i] = int32(w & (1<<rowBits - 1))
	}
	if at.key < len(s.keys) {
		eachTie(words, s.rowBits, func(i, j int) { s.round(from+i, from+j, at) })
	}
}

func (s *Sorter) roundWithNulls(from, to int, at position) {
	c := newColumn(s.batch, s.keys[at.key])
	middle := from + c.splitNulls(s.rows[from:to], s.spare[from:to])
	first, second := at, at.nextKey()
	if c.nullsFirst {
		first, second = second, first
	}
	s.round(from, middle, first)
	s.round(middle, to, second)
}

// spareBits is how many bits a round wants beyond those that could just tell its rows apart.
const spareBits = 10

// pack fills a range of the words with digits, up to a key with NULLs. It
// returns the position from which ties must be broken, and whether any digit varied.
func (s *Sorter) pack(from, to int, at position) (next position, packed bool) {
	rows, words, digits := s.rows[from:to], s.words[from:to], s.spare[from:to]
	used, room := 0, 64-s.rowBits
	for enough := min(room, bits.Len(uint(len(rows)))+spareBits); at.key < len(s.keys) && used < enough; at = next {
		c := newColumn(s.batch, s.keys[at.key])
		if at.depth == 0 && c.hasNull(rows) {
			break
		}
		if !c.spelled {
			next = c.numberDigits(digits, rows, at)
		} else if prefix, equal := c.commonPrefix(rows, at.depth); equal {
			next = at.nextKey()
			continue
		} else {
			at.depth += len(prefix)
			c.textDigits(digits, rows, at.depth, "")
		}
		if used == 0 {
			clear(words)
		}
		width, whole := appendDigits(words, digits, room-used)
		if used += width; !whole || c.spelled {
			break
		}
	}
	return at, used > 0
}

// appendDigits shifts into each word its digit's distance from the least digit,
// or the highest bits of that if they need more than room.
//
//go:noinline
func appendDigits(words, digits []uint64, room int) (width int, whole bool) {
	lo, hi := digits[0], digits[0]
	for _, d := range digits {
		lo, hi = min(lo, d), max(hi, d)
	}
	needed := bits.Len64(hi - lo)
	if width = min(needed, room); width > 0 {
		words = words[:len(digits)]
		for i, d := range digits {
			words[i] = words[i]<<(uint(width)&63) | (d-lo)>>(uint(needed-width)&63)
		}
	}
	return width, width == needed
}
