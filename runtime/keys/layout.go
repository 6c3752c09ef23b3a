package keys

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// lane is a column of integers that is a key, or half of a 128-bit one.
type lane struct {
	values []int64
	nulls  []bool
	// lo and hi bound the values, if bounded is set.
	lo, hi  int64
	bounded bool
}

// bounds returns bounds on the values that are not NULL; lo is above hi if there are none.
func (l *lane) bounds() (lo, hi int64) {
	switch {
	case l.bounded:
	case l.nulls == nil:
		l.lo, l.hi = simd.MinMax(l.values)
	default:
		l.lo, l.hi = math.MaxInt64, math.MinInt64
		for i, x := range l.values {
			if !l.nulls[i] {
				l.lo, l.hi = min(l.lo, x), max(l.hi, x)
			}
		}
	}
	l.bounded = true
	return l.lo, l.hi
}

// packed holds keys by word: word w of key i is packed[w][i].
type packed [][]uint64

// equal compares two keys that have the same slot key. If their other words are equal, so is the last.
func (p packed) equal(i int, q packed, j int) bool {
	for w, word := range p[:len(p)-1] {
		if word[i] != q[w][j] {
			return false
		}
	}
	return true
}

// slotKeys returns the word under which each key goes in a hash table.
func (p packed) slotKeys(buffer *[]uint64) []uint64 {
	keys := p[0]
	for _, word := range p[1:] {
		hashes := vec.Sized(buffer, len(word))
		for i, x := range word {
			hashes[i] = mix(keys[i]) ^ x
		}
		keys = hashes
	}
	return keys
}

// place is where some bits lie in a packed key.
type place struct {
	word  int
	shift uint
}

// field is a lane's part of a packed key: its distance from base, and a bit for NULL once one has been seen.
type field struct {
	base        int64
	span        uint64 // the greatest distance
	fitted      bool
	nullable    bool
	value, null place
}

func (f *field) covers(lo, hi int64) bool {
	return lo > hi || f.fitted && lo >= f.base && uint64(hi-f.base) <= f.span
}

// widen makes the field cover lo to hi too. Its span at least doubles, so that keys are repacked only a few times.
func (f *field) widen(lo, hi int64) {
	if !f.fitted {
		f.base, f.span, f.fitted = lo, uint64(hi-lo), true
		return
	}
	downward := lo < f.base
	lo, hi = min(lo, f.base), max(hi, f.base+int64(f.span))
	span := max(uint64(hi-lo), f.span<<1|1, f.span)
	span = math.MaxUint64 >> bits.LeadingZeros64(span)
	// In these unsigned terms 0 is the least int64.
	const flip = 1 << 63
	start := min(uint64(lo)^flip, math.MaxUint64-span)
	if downward {
		start = max(uint64(hi)^flip, span) - span
	}
	f.base, f.span = int64(start^flip), span
}

// layout says how lanes are packed. The first lane has the highest bits, so that sorted keys stay sorted.
type layout struct {
	fields []field
	words  int
	// size is above every packed key of one word, or the greatest uint64.
	size uint64
}

func (l *layout) covers(lanes []lane) bool {
	for i := range l.fields {
		f := &l.fields[i]
		if !f.covers(lanes[i].bounds()) || !f.nullable && slices.Contains(lanes[i].nulls, true) {
			return false
		}
	}
	return l.words > 0
}

// widened returns a layout that covers the lanes too.
func (l layout) widened(lanes []lane) layout {
	fields := make([]field, len(lanes))
	copy(fields, l.fields)
	var next place
	var greatest uint64
	reserve := func(span uint64) (at place) {
		width := uint(bits.Len64(span))
		if next.shift+width > 64 {
			next = place{word: next.word + 1}
		}
		if width > 0 {
			at, greatest = next, greatest|span<<next.shift|(1<<next.shift-1)
		}
		next.shift += width
		return at
	}
	for i := range slices.Backward(fields) {
		f := &fields[i]
		if lo, hi := lanes[i].bounds(); !f.covers(lo, hi) {
			f.widen(lo, hi)
		}
		f.nullable = f.nullable || slices.Contains(lanes[i].nulls, true)
		f.value, f.null = reserve(f.span), reserve(uint64(vec.Bit(f.nullable)))
	}
	if next.word > 0 || greatest == math.MaxUint64 {
		return layout{fields, next.word + 1, math.MaxUint64}
	}
	return layout{fields, 1, greatest + 1}
}

// pack fills out with the keys of lanes that the layout covers.
func (l *layout) pack(out packed, lanes []lane) {
	if f := &l.fields[0]; len(lanes) == 1 && len(out) == 1 && lanes[0].nulls == nil {
		simd.PackKey(out[0], lanes[0].values, f.base, 0, true)
		return
	}
	for _, word := range out {
		clear(word)
	}
	for i := range l.fields {
		l.fields[i].pack(out, &lanes[i])
	}
}

func (f *field) pack(out packed, l *lane) {
	values := out[f.value.word]
	if l.nulls == nil {
		simd.PackKey(values, l.values, f.base, f.value.shift, false)
		return
	}
	nulls, base, valueShift, nullShift := out[f.null.word], f.base, f.value.shift&63, f.null.shift&63
	for i, x := range l.values {
		null := uint64(vec.Bit(l.nulls[i]))
		values[i] |= uint64(x-base) & (null - 1) << valueShift
		nulls[i] |= null << nullShift
	}
}

// exclude sets to Missing the ids of the rows that the layout does not cover, whose packed keys mean nothing.
func (l *layout) exclude(ids []int32, lanes []lane) {
	for i := range l.fields {
		f, ln := &l.fields[i], &lanes[i]
		// A lone value that is out of range packs to a key that no row has.
		inRange := len(l.fields) == 1 && !f.nullable || f.covers(ln.bounds())
		if inRange && (f.nullable || ln.nulls == nil) {
			continue
		}
		nulls := (&vec.Data{Nulls: ln.nulls}).NullFlags(len(ids))
		badNull := vec.Bit(!f.nullable)
		for j, x := range ln.values {
			null := vec.Bit(nulls[j])
			ids[j] |= -int32(null&badNull | vec.Bit(uint64(x-f.base) > f.span)&^null)
		}
	}
}

// unpack reverses pack for one lane, whose values and nulls are given room.
func (f *field) unpack(l *lane, keys packed, ids []int32) {
	word, base, shift, mask := keys[f.value.word], f.base, f.value.shift&63, uint64(1)<<bits.Len64(f.span)-1
	for i, id := range ids {
		l.values[i] = base + int64(word[id]>>shift&mask)
	}
	for i := range l.nulls {
		l.nulls[i] = keys[f.null.word][ids[i]]>>f.null.shift&1 != 0
	}
	l.lo, l.hi, l.bounded = f.base, f.base+int64(f.span), true
}
