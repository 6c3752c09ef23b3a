package parquet

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// nestedColumn puts lists, structs and maps together from the entries of their leaves.
type nestedColumn struct {
	root *branch
	row  int64

	encoded  []byte
	ends     []int
	elements []vec.Element
	err      error
}

// branch is a node with the cursors of its leaves.
type branch struct {
	node
	first   *cursor
	cursors []*cursor
	parts   []*branch // for node.children
}

func newBranch(n *node, cursors []*cursor) *branch {
	b := &branch{node: *n, first: cursors[0], cursors: cursors}
	for _, child := range n.children {
		from := child.leaves[0].index - n.leaves[0].index
		b.parts = append(b.parts, newBranch(child, cursors[from:][:len(child.leaves)]))
	}
	return b
}

// cursor steps through a leaf's entries, which it decodes a batch at a time.
type cursor struct {
	*chunk
	remaining int64 // entries of the chunk that are not decoded yet

	// Levels are nil if they are all the highest or, for repetition, all zero.
	repetitionLevels, definitionLevels []uint32
	values                             vec.Vector
	entry, entries, value              int

	buffers [2][]uint32
}

var errLevels = damaged("the parts of a nested value do not agree")

func (c *nestedColumn) start(group *rowGroup) {
	c.row = 0
	for _, cursor := range c.root.cursors {
		cursor.start(group)
		cursor.remaining, cursor.entry, cursor.entries = group.Columns[cursor.leaf.index].MetaData.NumValues, 0, 0
	}
}

func (c *cursor) refill() (err error) {
	c.recycle()
	if err = c.turn(); err == nil {
		err = c.load()
	}
	if err != nil {
		return err
	}
	n := int(min(int64(c.left), c.remaining, vec.BatchSize))
	if c.leaf.maxRepetition > 0 {
		if c.repetitionLevels = numbers(&c.buffers[0], n); !c.repetitions.read(c.repetitionLevels) {
			return errShortPage
		}
	}
	var values int
	if c.definitionLevels, values, err = c.readDefinitions(&c.buffers[1], n); err != nil {
		return err
	}
	if c.values.Make(values); values > 0 {
		if err = c.readValues(&c.values.Data, run{n: values}); err == nil {
			err = c.leaf.bound(&c.values.Data)
		}
	}
	if err == nil {
		c.remaining, c.entry, c.entries, c.value = c.remaining-int64(n), 0, n, 0
	}
	return err
}

// more reports whether a cursor has another entry, and makes it current.
func (c *nestedColumn) more(cursor *cursor) bool {
	return cursor.entry < cursor.entries || c.refill(cursor)
}

func (c *nestedColumn) refill(cursor *cursor) bool {
	if cursor.remaining > 0 && c.err == nil {
		c.err = cursor.refill()
	}
	return cursor.entry < cursor.entries
}

// levels returns those of the current entry.
func (c *cursor) levels() (at levels) {
	if c.definitionLevels != nil {
		at.definition = c.definitionLevels[c.entry]
	} else {
		at.definition = c.leaf.maxDefinition
	}
	if c.repetitionLevels != nil {
		at.repetition = c.repetitionLevels[c.entry]
	}
	return at
}

func (c *nestedColumn) require(ok bool) {
	if !ok && c.err == nil {
		c.err = errLevels
	}
}

// pass takes from each leaf the one entry that stands for a NULL or an empty list.
func (c *nestedColumn) pass(b *branch, at levels) {
	for _, cursor := range b.cursors {
		if c.require(c.more(cursor) && cursor.levels() == at); c.err == nil {
			cursor.entry++
		}
	}
}

// appendElement appends the next value of b, whose entries must start at the given repetition level.
func (c *nestedColumn) appendElement(b *branch, repetition uint32) {
	if c.require(c.more(b.first)); c.err != nil {
		return
	}
	switch at := b.first.levels(); {
	case at.repetition != repetition || at.definition > b.leaves[0].maxDefinition:
		c.require(false)
	case at.definition < b.defined:
		c.pass(b, at)
		c.encoded = vec.AppendNull(c.encoded)
	case b.parts == nil:
		c.appendValues(b, 1)
	default:
		c.encoded = vec.OpenNested(c.encoded)
		c.appendContents(b, at)
		c.encoded = vec.CloseNested(c.encoded)
	}
}

// appendValues appends a leaf's next n entries, which are decoded and not NULL.
func (c *nestedColumn) appendValues(b *branch, n int) {
	cursor, encoded := b.first, c.encoded
	for at := cursor.value; at < cursor.value+n && len(encoded) <= maxExpandedBytes; at++ {
		switch values := &cursor.values; values.Kind {
		case vec.IntKind:
			encoded = vec.AppendInt(encoded, values.Ints[at])
		case vec.TextKind:
			encoded = vec.AppendText(encoded, values.Texts()[at])
		default:
			encoded = vec.AppendElement(encoded, b.typ, values.Get(at))
		}
	}
	c.encoded, cursor.entry, cursor.value = encoded, cursor.entry+n, cursor.value+n
}

func (c *nestedColumn) appendContents(b *branch, at levels) {
	switch {
	case b.typ.ID == vec.Struct:
		for _, member := range b.parts {
			c.appendElement(member, at.repetition)
		}
	case at.definition == b.defined:
		c.pass(b, at)
	default:
		for element := b.parts[0]; c.withinBounds(); {
			c.appendElement(element, at.repetition)
			if element.parts == nil && c.err == nil {
				c.appendValues(element, b.first.countAt(levels{element.defined, b.repetition}))
			}
			if !c.more(b.first) {
				return
			}
			if at = b.first.levels(); at.repetition != b.repetition {
				return
			}
		}
	}
}

// countAt counts the decoded entries, from the current one on, that have the given levels. The leaf must be in a list.
func (c *cursor) countAt(at levels) (n int) {
	for i, repetition := range c.repetitionLevels[c.entry:c.entries] {
		if repetition != at.repetition || c.definitionLevels != nil && c.definitionLevels[c.entry+i] != at.definition {
			break
		}
		n++
	}
	return n
}

func (c *nestedColumn) withinBounds() bool {
	if len(c.encoded) > maxExpandedBytes && c.err == nil {
		c.err = errExpansion
	}
	return c.err == nil
}

func (c *nestedColumn) join(int64, int) (vec.Joined, bool) { return vec.Joined{}, false }

func (c *nestedColumn) read(first int64, r run, out *vec.Vector) error {
	c.encoded, c.ends = c.encoded[:0], c.ends[:0]
	for len(c.ends) < r.wanted() {
		next, start := r.at(len(c.ends)), len(c.encoded)
		if c.appendElement(c.root, 0); !c.withinBounds() {
			return c.err
		}
		if c.row++; c.row > first+int64(next) {
			c.ends = append(c.ends, len(c.encoded))
		} else {
			c.encoded = c.encoded[:start]
		}
	}
	elements, start := vec.Sized(&c.elements, len(c.ends)), 0
	for i, end := range c.ends {
		elements[i], start = vec.Element(vec.AsString(c.encoded[start:end])), end
	}
	out.Decode(elements)
	return nil
}
