package agg

import (
	"strings"
	"unsafe"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Rough sizes of Go's own bookkeeping.
const (
	headerBytes   = 16
	mapEntryBytes = 48
)

// textPool is a heap's first object. It spares each group that holds a text an allocation of its own.
type textPool struct {
	arena mem.Arena
	texts []string
}

func poolOf(h *vec.Heap) *textPool {
	if len(h.Objects) == 0 {
		h.Objects = append(h.Objects, new(textPool))
	}
	return h.Objects[0].(*textPool)
}

// keep returns a lasting copy of s.
func keep(h *vec.Heap, s string) string {
	h.Bytes += int64(len(s))
	return poolOf(h).arena.Keep(nil, s)
}

// text is a string in a heap, numbered from 1.
type text struct{ number int }

func (t *text) isSet() bool { return t.number != 0 }

// Result returns the text.
func (t *text) Result(h *vec.Heap) (string, bool) {
	if !t.isSet() {
		return "", false
	}
	return t.get(h), true
}

func (t *text) get(h *vec.Heap) string { return h.Objects[0].(*textPool).texts[t.number-1] }

// put never overwrites bytes, since an earlier result may still refer to them.
func (t *text) put(h *vec.Heap, s string) {
	pool := poolOf(h)
	if t.isSet() {
		h.Bytes += int64(len(s) - len(t.get(h)))
		pool.texts[t.number-1] = strings.Clone(s)
		return
	}
	h.Bytes += headerBytes
	pool.texts = append(pool.texts, keep(h, s))
	t.number = len(pool.texts)
}

func (t *text) passTo(h, from *vec.Heap, add func(*vec.Heap, string)) {
	if t.isSet() {
		add(h, t.get(from))
	}
}

// object is a T in a heap, or none yet.
type object[T any] struct{ index int }

func (o *object[T]) isSet() bool { return o.index != 0 }

func (o *object[T]) get(h *vec.Heap) *T { return h.Objects[o.index].(*T) }

// need returns the object, making it if there is none.
func (o *object[T]) need(h *vec.Heap) *T {
	if !o.isSet() {
		made := new(T)
		poolOf(h)
		o.index, h.Objects = len(h.Objects), append(h.Objects, made)
		h.Bytes += headerBytes + int64(unsafe.Sizeof(*made))
	}
	return o.get(h)
}

// AnyText is the first value of TextKind.
type AnyText struct{ text }

// Add takes in a value.
func (s *AnyText) Add(h *vec.Heap, x string) {
	if s.number == 0 {
		s.put(h, x)
	}
}

// Merge takes in another state.
func (s *AnyText) Merge(h *vec.Heap, other *AnyText, from *vec.Heap) { other.passTo(h, from, s.Add) }
