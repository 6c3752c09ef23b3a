package keys

import (
	"math"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Groups numbers distinct keys from 0, in order of first appearance. NULL is a key like any other.
//
// While keys arrive in ascending order it keeps no index at all, since a key
// can then only be the last one or a new one.
type Groups struct {
	table
	len      int
	capacity int // of the hash table
	scratch  Scratch
	// periods keeps each group's intervals as first written, by column, since their keys lose the months.
	periods map[int][]vec.Period
}

// NewGroups returns an empty table that draws on account.
func NewGroups(account *mem.Account) *Groups { return &Groups{table: table{account: account}} }

// Reset empties a table whose account has been closed, and has it draw on another. It keeps its working memory.
func (g *Groups) Reset(account *mem.Account) {
	g.scratch.Reset()
	*g = Groups{table: table{account: account}, scratch: g.scratch}
}

// Len returns the number of groups.
func (g *Groups) Len() int { return g.len }

// Kinds returns the kinds of the key columns.
func (g *Groups) Kinds() []vec.Kind { return g.kinds }

// Hashed reports whether finding a group takes a hash table, of keys or of their texts.
func (g *Groups) Hashed() bool {
	return g.slots != nil || slices.ContainsFunc(g.texts, func(t *interner) bool { return t != nil && t.dict == nil && t.len() > cachedSlots })
}

// Ascending reports whether the keys have only ascended.
func (g *Groups) Ascending() bool { return g.array == nil && g.slots == nil }

// Insert returns the group of each of n rows, valid until the next call.
func (g *Groups) Insert(cols []*vec.Vector, n int) []int32 {
	if g.kinds == nil {
		g.start(g.account, cols, math.MaxInt)
	}
	s, had := &g.scratch, g.len
	lanes := g.split(s, cols, n, true)
	if !g.covers(lanes) {
		g.repack(g.widened(lanes), n)
	}
	batch, ids := s.room(g.words, n), vec.Sized(&s.ids, n)
	g.pack(batch, lanes)
	for w, word := range g.keys {
		g.keys[w] = mem.Grow(g.account, word[:g.len], g.len+n)[:g.len+n]
	}

	if g.Ascending() && !g.continuesAscent(batch) {
		g.index(n)
	} else if g.slots != nil && g.len+n > g.capacity {
		g.grow(n)
	}
	switch {
	case g.array != nil:
		g.insertInArray(ids, batch[0])
	case g.slots != nil:
		g.insertInSlots(ids, batch)
	default:
		g.insertAscending(ids, batch[0])
	}
	g.keepPeriods(cols, ids, had)
	return ids
}

// Find returns the group of each of n rows or Missing, valid until the next call. Insert must not follow it.
func (g *Groups) Find(cols []*vec.Vector, n int) []int32 {
	if g.Ascending() {
		g.index(0)
	}
	return g.find(&g.scratch, cols, n, nil)
}

func (g *Groups) continuesAscent(batch packed) bool {
	return len(batch) == 1 && (g.len == 0 || g.keys[0][g.len-1] <= batch[0][0]) && slices.IsSorted(batch[0])
}

//go:noinline
func (g *Groups) insertAscending(ids []int32, keys []uint64) {
	stored, last, previous := g.keys[0], g.len-1, ^keys[0]
	if last >= 0 {
		previous = stored[last]
	}
	ids = ids[:len(keys)]
	for i, key := range keys {
		last += int(vec.Bit(key != previous))
		stored[last], ids[i], previous = key, int32(last), key
	}
	g.len = last + 1
}

func (g *Groups) insertInArray(ids []int32, keys []uint64) {
	if !g.array.find(ids, keys) {
		return
	}
	// Without branches, which new keys at random places would mislead.
	array, stored, n := g.array, g.keys[0], int32(g.len)
	for i, key := range keys {
		stored[n] = key
		entry := array[key]
		isNew := int32(vec.Bit(entry == 0))
		n += isNew
		entry |= n & -isNew
		array[key], ids[i] = entry, entry-1
	}
	g.len = int(n)
}

func (g *Groups) insertInSlots(ids []int32, batch packed) {
	s, keys, exact := g.slots, batch.slotKeys(&g.scratch.hashes), len(batch) == 1
	s.locate(ids, keys)
	s.prefetchKeys(ids, g.keys)
	for i, key := range keys {
		at := int(ids[i])
		for s[at].entry != 0 && (s[at].key != key || !exact && !batch.equal(i, g.keys, int(s[at].entry-1))) {
			at = s.after(at)
		}
		if s[at].entry == 0 {
			for w, word := range batch {
				g.keys[w][g.len] = word[i]
			}
			g.len++
			s[at] = slot{key, int32(g.len)}
		}
		ids[i] = s[at].entry - 1
	}
}

// Expect makes room for n groups before the first insertion, to spare the hash table its growth.
func (g *Groups) Expect(n int) { g.capacity = n }

// reserve raises the capacity if n more groups need that, and reports whether they then suit an array.
func (g *Groups) reserve(n int) (suitsArray bool) {
	if g.len+n > g.capacity {
		growth := 4
		if g.len > 16*cachedSlots {
			growth = 2
		}
		g.capacity = growth*g.len + n
	}
	return g.suitsArray(max(g.len+n, g.capacity/2))
}

// grow gives the hash table room for n more groups.
func (g *Groups) grow(n int) {
	if g.reserve(n) {
		g.index(n)
	} else {
		g.slots = g.slots.grown(g.account, g.capacity)
	}
}

// index builds the array or hash table afresh, with room for n more groups.
func (g *Groups) index(n int) {
	mem.Free(g.account, g.array)
	mem.Free(g.account, g.slots)
	g.array, g.slots = nil, nil
	if g.reserve(n) {
		g.array = newArray(g.account, g.size)
		for id, key := range g.keys[0][:g.len] {
			g.array[key] = int32(id + 1)
		}
		return
	}
	g.slots = newSlots(g.account, g.capacity)
	var s Scratch
	for from := 0; from < g.len; from += vec.BatchSize {
		keys := g.keys.part(from, min(from+vec.BatchSize, g.len)).slotKeys(&s.hashes)
		homes := vec.Sized(&s.ids, len(keys))
		g.slots.locate(homes, keys)
		for i, key := range keys {
			g.slots.put(int(homes[i]), key, from+i)
		}
	}
}

func (p packed) part(from, to int) packed {
	part := make(packed, len(p))
	for w, word := range p {
		part[w] = word[from:to]
	}
	return part
}

// repack moves the keys to a wider layout, with room for n more.
func (g *Groups) repack(wider layout, n int) {
	keys := make(packed, wider.words)
	for w := range keys {
		keys[w] = mem.Make[uint64](g.account, g.len+n)
	}
	var s Scratch
	for from := 0; from < g.len; from += vec.BatchSize {
		to := min(from+vec.BatchSize, g.len)
		wider.pack(keys.part(from, to), g.unpack(&s, g.keys.part(from, to), vec.AllRows(to-from)))
	}
	for _, word := range g.keys {
		mem.Free(g.account, word)
	}
	g.layout, g.keys = wider, keys
	if !g.Ascending() {
		g.index(n)
	}
}

func (g *Groups) unpack(s *Scratch, keys packed, ids []int32) []lane {
	lanes, buffers := vec.Sized(&s.lanes, len(g.fields)), vec.Sized(&s.columns, len(g.fields))
	for i := range g.fields {
		lanes[i] = lane{values: vec.Sized(&buffers[i].low, len(ids))}
		if g.fields[i].nullable {
			lanes[i].nulls = vec.Sized(&buffers[i].nulls, len(ids))
		}
		g.fields[i].unpack(&lanes[i], keys, ids)
	}
	return lanes
}

func (g *Groups) keepPeriods(cols []*vec.Vector, ids []int32, had int) {
	for c, v := range cols {
		if v.Kind != vec.IntervalKind || g.len == had {
			continue
		}
		if g.periods == nil {
			g.periods = map[int][]vec.Period{}
		}
		for i, id := range ids {
			if int(id) == len(g.periods[c]) {
				g.periods[c] = append(g.periods[c], v.Periods()[i])
			}
		}
	}
}

// Keys makes out hold the keys of the given groups, valid until s is used again. It is safe for concurrent use.
func (g *Groups) Keys(s *Scratch, out []*vec.Vector, ids []int32) {
	lanes := g.unpack(s, g.keys, ids)
	for c, v := range out {
		l := lanes[0]
		switch v.Kind {
		case vec.IntKind:
			v.Data = vec.Data{Ints: l.values, Bounded: true, Min: l.lo, Max: l.hi}
		case vec.FloatKind:
			floats := v.MakeFloats(len(ids))
			for i, key := range l.values {
				floats[i] = vec.FloatOfKey(key)
			}
		case vec.TextKind:
			g.texts[c].spell(v, l.values)
		case vec.WideKind:
			lanes = lanes[1:]
			wides := v.MakeWides(len(ids))
			for i, low := range lanes[0].values {
				wides[i] = vec.Int128{Lo: uint64(low), Hi: l.values[i] + low>>63}
			}
		case vec.IntervalKind:
			lanes = lanes[1:]
			v.Gather(&vec.Data{Wides: vec.Recast[vec.Int128](g.periods[c])}, ids)
		}
		v.Nulls, lanes = l.nulls, lanes[1:]
	}
}

func (t *interner) spell(v *vec.Vector, ids []int64) {
	if t.dict != nil {
		v.Data = vec.Data{Ints: ids, Dict: t.dict, Stable: true, Bounded: true, Max: int64(t.len() - 1)}
		return
	}
	texts := v.MakeTexts(len(ids))
	for i, id := range ids {
		texts[i] = t.texts[id]
	}
}

// Alike reports whether equal packed keys in g and other stand for equal keys.
func (g *Groups) Alike(other *Groups) bool {
	return slices.Equal(g.fields, other.fields) && slices.EqualFunc(g.texts, other.texts, func(a, b *interner) bool {
		return a == nil || a.dict != nil && a.dict == b.dict
	})
}

// Common returns the groups that have the same key in two Ascending, Alike tables.
func (g *Groups) Common(other *Groups) (here, there []int32) {
	a, b := g.keys[0][:g.len], other.keys[0][:other.len]
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i += gallop(a[i:], b[j])
		case a[i] > b[j]:
			j += gallop(b[j:], a[i])
		default:
			here, there = append(here, int32(i)), append(there, int32(j))
			i, j = i+1, j+1
		}
	}
	return here, there
}

// gallop returns how many of the sorted keys are below bound, quickly if they are few.
func gallop(keys []uint64, bound uint64) int {
	reach := 1
	for reach < len(keys) && keys[reach] < bound {
		reach *= 2
	}
	below, _ := slices.BinarySearch(keys[:min(reach, len(keys))], bound)
	return below
}
