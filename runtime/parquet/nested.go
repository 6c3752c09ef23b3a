package parquet

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// nestedColumn puts lists, structs and maps together from the entries of their leaves.
type nestedColumn struct {
	root    *node
	cursors []*cursor // for root.leaves
	row     int64

	encoded  []byte
	ends     []int
	elements []vec.Element
	err      error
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
	for _, cursor := range c.cursors {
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

// more reports whether a leaf has another entry, and makes it current.
func (c *nestedColumn) more(leaf *leaf) (*cursor, bool) {
	cursor := c.cursors[leaf.index-c.root.leaves[0].index]
	if cursor.entry == cursor.entries && cursor.remaining > 0 && c.err == nil {
		c.err = cursor.refill()
	}
	return cursor, cursor.entry < cursor.entries && c.err == nil
}

// peek returns the levels of a leaf's current entry, which must exist.
func (c *nestedColumn) peek(leaf *leaf) (*cursor, levels) {
	cursor, ok := c.more(leaf)
	if !ok {
		c.require(false)
		return cursor, levels{}
	}
	return cursor, cursor.levels()
}

func (c *cursor) levels() levels {
	at := levels{definition: c.leaf.maxDefinition}
	if c.definitionLevels != nil {
		at.definition = c.definitionLevels[c.entry]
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
func (c *nestedColumn) pass(n *node, at levels) {
	for _, leaf := range n.leaves {
		cursor, own := c.peek(leaf)
		if c.require(own == at); c.err == nil {
			cursor.entry++
		}
	}
}

// appendElement appends the next value of n, whose entries must start at the given repetition level.
func (c *nestedColumn) appendElement(n *node, repetition uint32) {
	cursor, at := c.peek(n.leaves[0])
	switch c.require(at.repetition == repetition && at.definition <= cursor.leaf.maxDefinition); {
	case c.err != nil:
	case at.definition < n.defined:
		c.pass(n, at)
		c.encoded = vec.AppendNull(c.encoded)
	case n.children == nil:
		if values := &cursor.values; values.Kind == vec.IntKind {
			c.encoded = vec.AppendInt(c.encoded, values.Ints[cursor.value])
		} else if values.Kind == vec.TextKind {
			c.encoded = vec.AppendText(c.encoded, values.Texts()[cursor.value])
		} else {
			c.encoded = vec.AppendElement(c.encoded, n.typ, values.Get(cursor.value))
		}
		cursor.entry, cursor.value = cursor.entry+1, cursor.value+1
	default:
		c.encoded = vec.OpenNested(c.encoded)
		c.appendContents(n, at)
		c.encoded = vec.CloseNested(c.encoded)
	}
	if len(c.encoded) > maxExpandedBytes {
		c.err = errExpansion
	}
}

func (c *nestedColumn) appendContents(n *node, at levels) {
	switch {
	case n.typ.ID == vec.Struct:
		for _, member := range n.children {
			c.appendElement(member, at.repetition)
		}
	case at.definition == n.defined:
		c.pass(n, at)
	default:
		for {
			c.appendElement(n.children[0], at.repetition)
			cursor, ok := c.more(n.leaves[0])
			if !ok {
				return
			}
			if at = cursor.levels(); at.repetition != n.repetition {
				return
			}
		}
	}
}

func (c *nestedColumn) join(int64, int) (vec.Joined, bool) { return vec.Joined{}, false }

func (c *nestedColumn) read(first int64, r run, out *vec.Vector) error {
	c.encoded, c.ends = c.encoded[:0], c.ends[:0]
	for len(c.ends) < r.wanted() {
		next, start := r.at(len(c.ends)), len(c.encoded)
		if c.appendElement(c.root, 0); c.err != nil {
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
