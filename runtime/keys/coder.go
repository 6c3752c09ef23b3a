package keys

import (
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// coder turns key columns into packed keys.
type coder struct {
	layout
	kinds []vec.Kind
	texts []*interner // by column, if any is text

	accountUse sync.Mutex
}

// start sets the coder up for columns like cols. It takes over a stable dictionary
// of at most maxDict entries, if that is sorted and so repeats none.
func (c *coder) start(account *mem.Account, cols []*vec.Vector, maxDict int) {
	c.kinds = make([]vec.Kind, len(cols))
	for i, v := range cols {
		if c.kinds[i] = v.Kind; v.Kind == vec.TextKind {
			vec.Sized(&c.texts, len(cols))[i] = &interner{account: account, accountUse: &c.accountUse}
			if v.Stable && v.Dict != nil && v.Dict.Sorted && len(v.Dict.Values) <= maxDict {
				c.texts[i].dict = v.Dict
			}
		}
	}
}

// Scratch is one thread's working memory for one table. The zero Scratch is ready.
type Scratch struct {
	lanes   []lane
	columns []columnScratch
	words   packed
	hashes  []uint64
	ids     []int32

	// missed counts the rows since a batch last found many keys in an Index.
	missed        int
	mask          []uint64
	likely, found []int32
}

// Reset readies the memory for another table.
func (s *Scratch) Reset() {
	for _, column := range s.columns[:cap(s.columns)] {
		if column.text != nil {
			column.text.dict = nil // what it knows of one is in the old numbers
		}
	}
	clear(s.lanes)
	s.missed = 0
}

type columnScratch struct {
	low, high []int64
	nulls     []bool
	text      *textCursor
}

// split turns n rows of key columns into lanes. Text that is new gets a number if add is set, and Missing if not.
func (c *coder) split(s *Scratch, cols []*vec.Vector, n int, add bool) []lane {
	lanes, columns := s.lanes[:0], vec.Sized(&s.columns, len(cols))
	for i, v := range cols {
		l, scratch := lane{nulls: v.Nulls}, &columns[i]
		switch v.Kind {
		case vec.IntKind:
			l.values, l.lo, l.hi, l.bounded = v.Ints, v.Min, v.Max, v.Bounded
		case vec.FloatKind:
			l.values = vec.Sized(&scratch.low, n)
			for j, x := range v.Floats() {
				l.values[j] = vec.FloatKey(x)
			}
		case vec.TextKind:
			if scratch.text == nil {
				scratch.text = new(textCursor)
			}
			t := c.texts[i]
			l.values = scratch.text.number(t, v, add, vec.Sized(&scratch.low, n))
			l.hi, l.bounded = int64(t.len()-1), add || v.Dict != nil && v.Dict == t.dict
		default:
			high := lane{values: vec.Sized(&scratch.high, n), nulls: v.Nulls}
			l.values = vec.Sized(&scratch.low, n)
			splitWide(high.values, l.values, v)
			lanes = append(lanes, high)
		}
		lanes = append(lanes, l)
	}
	s.lanes = lanes
	return lanes
}

// splitWide takes the low half as signed, so that the high half of a small value is 0 whatever its sign.
func splitWide(high, low []int64, v *vec.Vector) {
	for i, x := range v.Wides {
		if v.Kind == vec.IntervalKind {
			x = v.Periods()[i].Key()
		}
		high[i], low[i] = x.Hi-int64(x.Lo)>>63, int64(x.Lo)
	}
}

// room returns space for n packed keys.
func (s *Scratch) room(words, n int) packed {
	for len(s.words) < words {
		s.words = append(s.words, nil)
	}
	for w := range s.words[:words] {
		s.words[w] = vec.Sized(&s.words[w], n)
	}
	return s.words[:words]
}

// table is the index over packed keys that Groups and Index share: an array or a hash table.
type table struct {
	coder
	account *mem.Account
	keys    packed // by number
	array   array
	slots   slots
}

// find gives the number of each of n rows' keys, or Missing. The filter may be nil. It is safe for concurrent use.
func (t *table) find(s *Scratch, cols []*vec.Vector, n int, filter simd.Bloom) []int32 {
	lanes := t.split(s, cols, n, false)
	batch, ids := s.room(t.words, n), vec.Sized(&s.ids, n)
	t.pack(batch, lanes)
	switch {
	case t.array != nil:
		t.array.find(ids, batch[0])
	case filter != nil:
		t.findLikely(s, ids, batch, filter)
	default:
		t.slots.find(ids, batch, t.keys, &s.hashes)
	}
	t.exclude(ids, lanes)
	return ids
}

// suitsArray reports whether an array would be no slower than a hash table for n keys.
func (t *table) suitsArray(n int) bool {
	const cachedEntries = 1 << 18
	return t.size <= uint64(max(16*n, min(128*n, cachedEntries)))
}
