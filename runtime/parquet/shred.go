package parquet

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// shreds are a leaf's levels and plain values, with a byte for each level and boolean.
type shreds struct {
	leaf                     *leaf
	repetitions, definitions []byte
	plain                    []byte
	batches                  []stretch

	// The batch that is being added has these so far.
	values int
	limits limits
}

// stretch is some whole rows of a leaf: a batch, a page or a chunk.
type stretch struct {
	rows, values int
	// Its entries and its plain bytes end here.
	entryEnd, plainEnd int
	limits             limits
}

// limits are the least and greatest of some values.
type limits struct {
	lo, hi vec.Value
	found  bool
	// hasNaN spoils them, because readers disagree on what statistics then mean.
	hasNaN bool
}

func (l *limits) merge(kind vec.Kind, other limits) {
	if other.found && (!l.found || kind.Compare(other.lo, l.lo) < 0) {
		l.lo = other.lo
	}
	if other.found && (!l.found || kind.Compare(other.hi, l.hi) > 0) {
		l.hi = other.hi
	}
	l.found, l.hasNaN = l.found || other.found, l.hasNaN || other.hasNaN
}

func (s *shreds) bytes() int { return len(s.repetitions) + len(s.definitions) + len(s.plain) }

func (s *shreds) reset() {
	s.repetitions, s.definitions, s.plain, s.batches = s.repetitions[:0], s.definitions[:0], s.plain[:0], s.batches[:0]
}

func (s *shreds) endBatch(rows int) {
	s.limits.lo.Str, s.limits.hi.Str = strings.Clone(s.limits.lo.Str), strings.Clone(s.limits.hi.Str)
	s.batches = append(s.batches, stretch{rows, s.values, len(s.definitions), len(s.plain), s.limits})
	s.values, s.limits = 0, limits{}
}

func (s *shreds) copyBatch(from *shreds, i int) {
	var before stretch
	if i > 0 {
		before = from.batches[i-1]
	}
	batch := from.batches[i]
	if s.leaf.maxRepetition > 0 {
		s.repetitions = append(s.repetitions, from.repetitions[before.entryEnd:batch.entryEnd]...)
	}
	s.definitions = append(s.definitions, from.definitions[before.entryEnd:batch.entryEnd]...)
	s.plain = append(s.plain, from.plain[before.plainEnd:batch.plainEnd]...)
	batch.entryEnd, batch.plainEnd = len(s.definitions), len(s.plain)
	s.batches = append(s.batches, batch)
}

// extend lengthens *b by n bytes, and returns those.
func extend(b *[]byte, n int) []byte {
	*b = slices.Grow(*b, n)[:len(*b)+n]
	return (*b)[len(*b)-n:]
}

func (p *part) shred(n *node, v *vec.Vector, rows int) error {
	if n.children != nil {
		for row := range rows {
			if err := p.shredNested(n, v.Get(row), 0); err != nil {
				return err
			}
		}
		return nil
	}
	s := &p.columns[n.leaves[0].index]
	definitions := extend(&s.definitions, rows)
	present, values := vec.Sized(&p.present, rows), 0
	for row, null := range v.NullFlags(rows) {
		definitions[row], present[values] = byte(vec.Bit(!null)), int32(row)
		values += int(vec.Bit(!null))
	}
	data := v.Slice(0, rows)
	if values < rows {
		p.dense.Kind = v.Kind
		p.dense.Gather(&v.Data, present[:values])
		data = p.dense.Data
	}
	return s.addAll(&data, values)
}

func (p *part) shredNested(n *node, v vec.Value, repetition uint32) error {
	switch {
	case v.Null && n.required:
		return errors.New("a Parquet file cannot hold a map with a NULL key")
	case v.Null:
		p.addLevels(n, levels{n.defined - 1, repetition})
	case n.children == nil:
		p.addLevels(n, levels{n.defined, repetition})
		return p.columns[n.leaves[0].index].add(v)
	case v.Str == "":
		p.addLevels(n, levels{n.defined, repetition})
	default:
		for i, rest := 0, v.Str; rest != ""; i++ {
			var e vec.Element
			e, rest = vec.NextElement(rest)
			if err := p.shredNested(n.children[min(i, len(n.children)-1)], e.Value(), repetition); err != nil {
				return err
			}
			if n.typ.ID != vec.Struct {
				repetition = n.repetition
			}
		}
	}
	return nil
}

func (p *part) addLevels(n *node, at levels) {
	for _, leaf := range n.leaves {
		s := &p.columns[leaf.index]
		if s.definitions = append(s.definitions, byte(at.definition)); leaf.maxRepetition > 0 {
			s.repetitions = append(s.repetitions, byte(at.repetition))
		}
	}
}

// addAll is add for n values that are not NULL, with the common types in loops of their own.
func (s *shreds) addAll(d *vec.Data, n int) error {
	switch l := s.leaf; {
	case n == 0:
	case l.typ.Kind() == vec.TextKind:
		s.addTexts(d, n)
	case l.typ.Kind() == vec.IntKind && l.width > 1:
		lo, hi := simd.MinMax(d.Ints)
		s.values, s.limits = n, limits{lo: vec.IntValue(lo), hi: vec.IntValue(hi), found: true}
		if l.width == 8 {
			s.plain = append(s.plain, vec.Recast[byte](d.Ints)...)
			break
		}
		narrow := vec.Recast[int32](extend(&s.plain, 4*n))
		for i, x := range d.Ints {
			narrow[i] = int32(x)
		}
	default:
		for i := range n {
			if err := s.add(d.Get(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *shreds) addTexts(d *vec.Data, n int) {
	plain, lo := s.plain, d.Get(0).Str
	hi := lo
	for i := range n {
		var text string
		if d.Dict != nil {
			text = d.Dict.Values[d.Ints[i]]
		} else {
			text = d.Strs[i]
		}
		plain = append(binary.LittleEndian.AppendUint32(plain, uint32(len(text))), text...)
		// The first byte mostly shows that a text is neither least nor greatest.
		if text == "" || lo == "" || hi == "" || text[0] <= lo[0] || text[0] >= hi[0] {
			lo, hi = min(lo, text), max(hi, text)
		}
	}
	s.plain, s.values, s.limits = plain, n, limits{lo: vec.TextValue(lo), hi: vec.TextValue(hi), found: true}
}

func (s *shreds) add(v vec.Value) error {
	kind := s.leaf.typ.Kind()
	if err := s.leaf.checkWritable(v); err != nil {
		return err
	}
	if s.leaf.width == 0 {
		s.plain = binary.LittleEndian.AppendUint32(s.plain, uint32(len(v.Str)))
	}
	s.plain = s.leaf.appendValue(s.plain, v)
	s.values++
	s.limits.merge(kind, limits{v, v, true, kind == vec.FloatKind && math.IsNaN(v.Float())})
	return nil
}

func (s *storage) checkWritable(v vec.Value) error {
	switch p := v.Period(); {
	case s.typ.ID == vec.Interval && (p.Months < 0 || p.Days < 0 || p.Micros < 0 || p.Micros%1000 != 0 || p.Micros/1000 > math.MaxUint32):
		return errors.New("a Parquet file cannot hold an interval that is negative, finer than a millisecond or has over 1193 hours; cast it to VARCHAR")
	case s.typ.ID == vec.Decimal && s.width == 16 && !wide.Fits(v.Wide(), s.typ):
		return errors.New("a Parquet file cannot hold a number of more than 38 digits; cast it to DOUBLE or VARCHAR")
	}
	return nil
}

// appendValue appends a value as statistics hold it: plain, but with no length before it.
func (s *storage) appendValue(b []byte, v vec.Value) []byte {
	little := binary.LittleEndian
	switch {
	case s.width == 0:
		return append(b, v.Str...)
	case s.physical == format.Float:
		return little.AppendUint32(b, math.Float32bits(float32(v.Float())))
	case s.typ.ID == vec.Interval:
		p := v.Period()
		return little.AppendUint32(little.AppendUint32(little.AppendUint32(b, uint32(p.Months)), uint32(p.Days)), uint32(p.Micros/1000))
	case s.width == 16:
		if s.typ.ID == vec.UUID {
			v.High ^= math.MinInt64
		}
		return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(b, uint64(v.High)), uint64(v.Int))
	}
	return little.AppendUint64(b, uint64(v.Int))[:len(b)+s.width]
}
