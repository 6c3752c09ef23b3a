package orc

import "github.com/sqlc-gen/sqlc-gen/runtime/vec"

// child gives a nested value's parts one at a time. It decodes a batch of them
// at most, so no allocation follows from the lengths that a file claims.
type child struct {
	*stripe
	typ    vec.Type
	decode decoder
	values vec.Vector
	// next is a position in values, and owed counts the parts that the parent's batch needs after those.
	next, owed int
}

func (s *stripe) childrenOf(n *node) []*child {
	children := make([]*child, len(n.children))
	for i, c := range n.children {
		children[i] = &child{stripe: s, typ: c.typ, decode: s.decoderOf(c), values: vec.Vector{Kind: c.typ.Kind()}}
	}
	return children
}

func (c *child) appendNext(dst []byte) []byte {
	if c.next == c.values.Len() && c.err == nil {
		n := min(c.owed, vec.BatchSize)
		c.decode(n, &c.values)
		c.next, c.owed = 0, c.owed-n
	}
	if len(dst) > maxExpandedBytes {
		c.fail(errTooLarge)
	}
	if c.err != nil {
		return dst
	}
	c.next++
	return vec.AppendElement(dst, c.typ, c.values.Get(c.next-1))
}

func owe(children []*child, n int) {
	for _, c := range children {
		c.owed = n
	}
}

func appendEach(dst []byte, children []*child) []byte {
	for _, c := range children {
		dst = c.appendNext(dst)
	}
	return dst
}

// assemble returns a decoder that prepares for a batch, and then has the parts of each of its rows appended.
func assemble(prepare func(rows int), appendRow func(dst []byte, row int) []byte) decoder {
	var encoded []byte
	return func(rows int, out *vec.Vector) {
		prepare(rows)
		encoded = encoded[:0]
		for row := range out.MakeTexts(rows) {
			start := len(encoded)
			encoded = appendRow(encoded, row)
			out.Strs[row] = vec.AsString(encoded[start:])
		}
	}
}

func (s *stripe) structs(n *node) decoder {
	members := s.childrenOf(n)
	if len(members) == 0 {
		return func(rows int, out *vec.Vector) { out.Fill(rows, vec.BoolValue(true)) }
	}
	return assemble(func(rows int) { owe(members, rows) }, func(dst []byte, _ int) []byte { return appendEach(dst, members) })
}

// lists also decodes maps, whose entries have two parts.
func (s *stripe) lists(n *node) decoder {
	parts, lengthRuns := s.childrenOf(n), s.unsigned(n, lengthStream)
	var lengths []int64
	prepare := func(rows int) {
		lengths = vec.Sized(&lengths, rows)
		lengthRuns.read(lengths)
		owe(parts, s.sum(lengths))
	}
	return assemble(prepare, func(dst []byte, row int) []byte {
		for i := int64(0); i < lengths[row] && s.err == nil; i++ {
			if n.kind == mapKind {
				dst = vec.CloseNested(appendEach(vec.OpenNested(dst), parts))
			} else {
				dst = parts[0].appendNext(dst)
			}
		}
		return dst
	})
}

// unions gives structs in which only the member that a row's tag names is not NULL.
func (s *stripe) unions(n *node) decoder {
	members, tagRuns := s.childrenOf(n), s.bytes(n, dataStream)
	var tags []int64
	prepare := func(rows int) {
		tags = vec.Sized(&tags, rows)
		tagRuns.read(tags)
		for _, tag := range tags {
			if int(uint8(tag)) >= len(members) {
				s.fail(errBadValue)
				return
			}
			members[uint8(tag)].owed++
		}
	}
	return assemble(prepare, func(dst []byte, row int) []byte {
		for i, member := range members {
			if i == int(uint8(tags[row])) {
				dst = member.appendNext(dst)
			} else {
				dst = vec.AppendNull(dst)
			}
		}
		return dst
	})
}
