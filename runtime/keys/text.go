package keys

import (
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// interner numbers the distinct texts of one key column.
type interner struct {
	account *mem.Account
	// accountUse is shared by a table's interners, which different threads may prepare at once.
	accountUse *sync.Mutex
	// dict is a dictionary whose codes serve as the numbers, for as long as all text comes from it.
	dict *vec.Dict

	texts    []string
	slots    slots
	capacity int
	arena    mem.Arena
	// unpack fills texts and slots from dict, when other text is first met.
	unpack sync.Once
}

const stringBytes = 16

func (t *interner) len() int {
	if t.dict != nil {
		return len(t.dict.Values)
	}
	return len(t.texts)
}

// prepare readies the hash table. It is safe among concurrent lookups.
func (t *interner) prepare() {
	t.unpack.Do(func() {
		t.accountUse.Lock()
		defer t.accountUse.Unlock()
		if t.dict != nil {
			t.texts = t.dict.Values[:len(t.dict.Values):len(t.dict.Values)]
		}
		t.resize(len(t.texts))
		for id, s := range t.texts {
			key := textKey(s)
			t.slots.put(t.slots.home(key), key, id)
		}
	})
}

func (t *interner) resize(capacity int) {
	t.account.Charge(int64(capacity-t.capacity) * stringBytes)
	t.slots, t.capacity = t.slots.grown(t.account, capacity), capacity
}

// textCursor is one thread's use of an interner.
type textCursor struct {
	// known translates the codes of dict: 0 is not yet seen, and otherwise the number plus 2.
	dict  *vec.Dict
	known []int32

	keys   []uint64
	homes  []int32
	codes  []int64
	unseen []string
	ids    []int64

	likely   []int32
	compared []string
}

// number gives the number of each text of v, adding new ones if add is set and giving Missing for them if not.
// Out is room for the result.
func (c *textCursor) number(t *interner, v *vec.Vector, add bool, out []int64) []int64 {
	if v.Dict != nil && v.Dict == t.dict {
		return v.Ints
	}
	t.prepare()
	if add {
		t.dict = nil
	}
	if v.Dict == nil {
		c.numberTexts(t, v.Strs, add, v.Stable, out)
		return out
	}
	if c.dict != v.Dict {
		c.dict = v.Dict
		clear(vec.Sized(&c.known, len(v.Dict.Values)))
	}
	if !translate(out, v.Ints, c.known) {
		c.learn(t, v, add)
		translate(out, v.Ints, c.known)
	}
	return out
}

//go:noinline
func translate(out, codes []int64, known []int32) (complete bool) {
	out = out[:len(codes)]
	var unseen int32
	for i, code := range codes {
		id := known[code] - 1
		out[i] = int64(id - 1)
		unseen |= id
	}
	return unseen >= 0
}

// learn looks up the dictionary entries that v is the first to use.
func (c *textCursor) learn(t *interner, v *vec.Vector, add bool) {
	c.codes, c.unseen = c.codes[:0], c.unseen[:0]
	for _, code := range v.Ints {
		if c.known[code] == 0 {
			c.known[code] = Missing + 2
			c.codes, c.unseen = append(c.codes, code), append(c.unseen, v.Dict.Values[code])
		}
	}
	ids := vec.Sized(&c.ids, len(c.codes))
	c.numberTexts(t, c.unseen, add, v.Stable, ids)
	for i, code := range c.codes {
		c.known[code] = int32(ids[i] + 2)
	}
}

// prefetchKnown asks for the texts that long keys will most likely be compared with: first where they are, then their bytes.
func (c *textCursor) prefetchKnown(t *interner, homes []int32, keys []uint64) {
	c.likely, c.compared = c.likely[:0], c.compared[:0]
	for i, at := range homes {
		if t.slots[at].key != keys[i] {
			at = int32(t.slots.after(int(at)))
		}
		if found := t.slots[at]; found.key == keys[i] && int64(found.key) < 0 {
			c.likely = append(c.likely, found.entry-1)
		}
	}
	simd.PrefetchEach(t.texts, 1, c.likely)
	for _, id := range c.likely {
		c.compared = append(c.compared, t.texts[id])
	}
	simd.PrefetchTexts(c.compared)
}

func (c *textCursor) numberTexts(t *interner, texts []string, add, stable bool, out []int64) {
	if need := len(t.texts) + len(texts); add && need > t.capacity {
		t.resize(max(need, 4*len(t.texts)))
	}
	keys, homes, s := vec.Sized(&c.keys, len(texts)), vec.Sized(&c.homes, len(texts)), t.slots
	for i, text := range texts {
		if isMedium(text) {
			keys[i] = mediumKey(text)
		} else {
			keys[i] = textKey(text)
		}
	}
	if s.locate(homes, keys); len(s) > cachedSlots {
		c.prefetchKnown(t, homes, keys)
	}
	for i, text := range texts {
		at, key := int(homes[i]), keys[i]
		if first := s[at]; first.key == key && len(text) <= maxInlineText && first.entry != 0 {
			out[i] = int64(first.entry - 1)
			continue
		} else if first.key == key && isMedium(text) {
			if known := t.texts[first.entry-1]; len(known) == len(text) && sameMedium(known, text) {
				out[i] = int64(first.entry - 1)
				continue
			}
		}
		for s[at].entry != 0 && (s[at].key != key || len(text) > maxInlineText && t.texts[s[at].entry-1] != text) {
			at = s.after(at)
		}
		if add && s[at].entry == 0 {
			if !stable {
				text = t.arena.Keep(t.account, text)
			}
			if len(t.texts) == cap(t.texts) {
				t.texts = append(make([]string, 0, t.capacity), t.texts...)
			}
			t.texts = append(t.texts, text)
			s[at] = slot{key, int32(len(t.texts))}
		}
		out[i] = int64(s[at].entry - 1)
	}
}
