package orc

import (
	"encoding/binary"
	"math"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// decoder makes out hold a node's next n values, which are valid until its next call.
// It is asked for 1 to vec.BatchSize. What it makes is not to be used if the stripe has an error.
type decoder func(n int, out *vec.Vector)

// decoderOf returns the decoder of a node, from the stripe's first row.
func (s *stripe) decoderOf(n *node) decoder { return s.withNulls(n, s.valuesOf(n)) }

// columnOf is decoderOf for a column of the table, which is NULL where a whole row is.
func (s *stripe) columnOf(n *node) decoder {
	if s.footer.root == nil {
		return s.decoderOf(n)
	}
	return s.withNulls(s.footer.root, s.decoderOf(n))
}

// withNulls spreads values over the rows at which a node is present.
func (s *stripe) withNulls(n *node, values decoder) decoder {
	if s.extents[n.id][presentStream].length == 0 {
		return values
	}
	present := bits{bytes: s.bytes(n, presentStream)}
	var dense vec.Vector
	var flagBuffer []int64
	var sourceBuffer []int32
	return func(rows int, out *vec.Vector) {
		flags, sources, count := vec.Sized(&flagBuffer, rows), vec.Sized(&sourceBuffer, rows), int64(0)
		present.read(flags)
		for i, flag := range flags {
			count += flag
			sources[i] = int32(max(count-1, 0))
		}
		switch dense.Kind = out.Kind; int(count) {
		case rows:
			values(rows, out)
		case 0:
			out.Fill(rows, vec.NullValue)
		default:
			if values(int(count), &dense); s.err == nil {
				spread(&dense, sources, flags, out)
			}
		}
	}
}

func spread(dense *vec.Vector, sources []int32, present []int64, out *vec.Vector) {
	if out.Gather(&dense.Data, sources); out.Nulls == nil {
		clear(out.MakeNulls(len(present)))
	}
	for i, flag := range present {
		out.Nulls[i] = out.Nulls[i] || flag == 0
	}
}

// valuesOf returns the decoder of a node's values that are not NULL.
func (s *stripe) valuesOf(n *node) decoder {
	switch n.kind {
	case booleanKind:
		return s.integers(n, (&bits{bytes: s.bytes(n, dataStream)}).read)
	case byteKind:
		return s.integers(n, s.bytes(n, dataStream).read)
	case shortKind, intKind, longKind:
		return s.integers(n, s.signed(n, dataStream).read)
	case dateKind:
		return s.integers(n, s.dates(n))
	case timestampKind, instantKind:
		return s.integers(n, s.timestamps(n))
	case floatKind:
		return floats(s.stream(n, dataStream))
	case doubleKind:
		return doubles(s.stream(n, dataStream))
	case decimalKind:
		return s.decimals(n)
	case listKind, mapKind:
		return s.lists(n)
	case structKind:
		return s.structs(n)
	case unionKind:
		return s.unions(n)
	}
	if s.encoding(n)&dictionaryEncoding != 0 {
		return s.codes(n)
	}
	return s.texts(n, dataStream)
}

// integers checks what read gives against the node's type, which operators trust.
func (s *stripe) integers(n *node, read func([]int64)) decoder {
	lo, hi := n.typ.Range()
	if n.kind == dateKind {
		lo, hi = -math.MaxInt32, math.MaxInt32
	}
	return func(rows int, out *vec.Vector) {
		read(out.MakeInts(rows))
		out.Bounded = true
		if out.Min, out.Max = simd.MinMax(out.Ints); out.Min < lo || out.Max > hi {
			s.fail(errBadValue)
		}
	}
}

func floats(data *stream) decoder {
	return func(rows int, out *vec.Vector) {
		values, b := out.MakeFloats(rows), data.take(4*rows)
		for i := range len(b) / 4 {
			values[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(b[4*i:])))
		}
	}
}

func doubles(data *stream) decoder {
	return func(rows int, out *vec.Vector) { copy(vec.Recast[byte](out.MakeFloats(rows)), data.take(8*rows)) }
}
