package parquet

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/parquet-go/parquet-go/format"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// dictionary is a column chunk's dictionary page, decoded when a data page first needs it.
type dictionary struct {
	page   *page
	loaded bool
	// entries are values, or for text the codes of the values in entries.Dict.
	entries vec.Vector
	shared  *sharedTexts
}

var errBadIndex = damaged("a value is not in its dictionary")

func (d *dictionary) load(leaf *leaf, ps *pages) error {
	if d.loaded {
		return nil
	}
	if d.page == nil {
		return damaged("a dictionary is missing")
	}
	body, err := ps.body(d.page)
	if err != nil {
		return err
	}
	defer ps.free(body)
	n, plain := int(d.page.DictionaryPageHeader.V.NumValues), plainValues{storage: &leaf.storage}
	if plain.rest, err = leaf.toPlain(format.Plain, body, n); err != nil {
		return err
	}
	if n < 0 || n > len(plain.rest)/cmp.Or(leaf.width, lengthBytes) {
		return errShortPage
	}
	d.loaded = true
	if d.entries.Kind = leaf.typ.Kind(); d.entries.Kind == vec.TextKind {
		return d.loadTexts(plain, n)
	}
	d.entries.Make(n)
	if err := plain.read(&d.entries.Data, run{n: n}); err != nil {
		return err
	}
	return leaf.bound(&d.entries.Data)
}

// bound finds the range of integers, and checks it against their type, which operators trust.
func (s *storage) bound(d *vec.Data) error {
	if s.typ.Kind() != vec.IntKind || len(d.Ints) == 0 {
		return nil
	}
	d.Bounded = true
	d.Min, d.Max = simd.MinMax(d.Ints)
	lo, hi := s.typ.Range()
	if s.typ.ID == vec.Time {
		lo, hi = 0, vec.MicrosPerDay
	}
	if d.Min < lo || d.Max > hi {
		return errBadValue
	}
	return nil
}

func (d *dictionary) loadTexts(plain plainValues, n int) error {
	plain.rest = bytes.Clone(plain.rest) // a Dict must outlive the page
	texts := vec.Data{Strs: make([]string, n, n+1)}
	if err := plain.read(&texts, run{n: n}); err != nil {
		return err
	}
	codes := d.entries.MakeInts(n)
	if d.entries.Dict = d.shared.encode(codes, texts.Strs); d.entries.Dict != nil {
		d.entries.Stable = true
		return nil
	}
	d.entries.Dict = &vec.Dict{Values: texts.Strs[:max(n, 1)]}
	for i := range codes {
		codes[i] = int64(i)
	}
	return nil
}

func (d *dictionary) lookUp(dst *vec.Data, indexes []uint32) error {
	var ok bool
	switch {
	case dst.Wides != nil:
		ok = lookUp(dst.Wides, d.entries.Wides, indexes)
	case dst.Strs != nil:
		ok = lookUp(dst.Strs, d.entries.Texts(), indexes)
	default:
		done := lookUpBulk(dst.Ints, d.entries.Ints, indexes)
		ok = lookUp(dst.Ints[done:], d.entries.Ints, indexes[done:])
	}
	if !ok {
		return errBadIndex
	}
	return nil
}

// sharedTexts merges a column's small dictionaries into one for the whole scan.
// Operators can then keep codes, and what they work out for a dictionary stays useful.
type sharedTexts struct {
	mutex    sync.Mutex
	dict     *vec.Dict
	codes    map[string]int64
	bytes    int
	versions int
}

// Every version may be kept until the query ends, so they are few and small.
const (
	maxSharedTexts    = 8192
	maxSharedBytes    = 256 << 10
	maxSharedVersions = 16
)

// encode finds the codes of texts, or returns nil if they are too many to share.
func (s *sharedTexts) encode(codes []int64, texts []string) *vec.Dict {
	if s == nil || len(texts) == 0 || len(texts) > maxSharedTexts {
		return nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.versions > maxSharedVersions {
		return nil
	}
	if missing := s.find(codes, texts); missing != nil {
		if !s.add(missing) {
			s.versions = maxSharedVersions + 1
			return nil
		}
		s.find(codes, texts)
	}
	return s.dict
}

func (s *sharedTexts) find(codes []int64, texts []string) (missing []string) {
	for i, text := range texts {
		var ok bool
		if codes[i], ok = s.codes[text]; !ok {
			missing = append(missing, text)
		}
	}
	return missing
}

func (s *sharedTexts) add(texts []string) bool {
	for i, text := range texts {
		if s.bytes += len(text); s.bytes > maxSharedBytes || len(s.codes)+i >= maxSharedTexts {
			return false
		}
		texts[i] = strings.Clone(text)
	}
	if s.dict != nil {
		texts = append(texts, s.dict.Values...)
	}
	slices.Sort(texts)
	s.dict, s.codes = &vec.Dict{Values: slices.Compact(texts), Sorted: true}, make(map[string]int64, len(texts))
	for code, text := range s.dict.Values {
		s.codes[text] = int64(code)
	}
	s.versions++
	return true
}
