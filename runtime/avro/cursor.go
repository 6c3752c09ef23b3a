package avro

import (
	"encoding/binary"
	"fmt"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// cursor reads Avro's binary encoding. After its first error it stands at the end, and gives zeros.
type cursor struct {
	data []byte
	at   int
	err  error
}

func (c *cursor) fail(err error) {
	if c.at = len(c.data); c.err == nil {
		c.err = err
	}
}

func (c *cursor) long() int64 {
	if c.at < len(c.data) && c.data[c.at] < 0x80 {
		b := int64(c.data[c.at])
		c.at++
		return b>>1 ^ -(b & 1)
	}
	x, n := binary.Varint(c.data[c.at:])
	if c.at += n; n <= 0 {
		c.fail(errShort)
	}
	return x
}

func (c *cursor) take(n int64) []byte {
	if uint64(n) > uint64(len(c.data)-c.at) {
		c.fail(errShort)
		return nil
	}
	c.at += int(n)
	return c.data[c.at-int(n) : c.at]
}

func (c *cursor) bytes() []byte { return c.take(c.long()) }

// index reads a number below n.
func (c *cursor) index(n int) int {
	i := c.long()
	if uint64(i) >= uint64(n) {
		c.fail(errBadValue)
		return 0
	}
	return int(i)
}

// count reads the number of items in the next block of an array or map.
func (c *cursor) count() int {
	n := c.long()
	if n < 0 {
		n = -n
		c.long() // the block's size in bytes
	}
	if uint64(n) > uint64(len(c.data)-c.at+maxEmptyItems) {
		c.fail(errShort)
		return 0
	}
	return int(n)
}

// branch reads which of a union's types follows.
func (c *cursor) branch(n *node) *node {
	if i := c.index(len(n.children)); c.err == nil {
		return n.children[i]
	}
	return null
}

func (c *cursor) skip(n *node) {
	switch n.shape {
	case fixed:
		c.take(int64(n.size))
	case varint:
		c.long()
	case counted:
		c.take(c.long())
	case record:
		for _, member := range n.children {
			c.skip(member)
		}
	case blocks:
		for count := c.count(); count > 0; count = c.count() {
			// If one item takes no bytes, none does.
			for before := -1; count > 0 && c.at != before; count-- {
				before = c.at
				c.skip(n.children[0])
			}
		}
	default:
		c.skip(c.branch(n))
	}
}

// resolve reads as far as the value itself, and returns its type and, for a union, its branch.
func (c *cursor) resolve(n *node) (actual, branch *node) {
	switch n.shape {
	case optional:
		return c.resolve(c.branch(n))
	case union:
		if branch = c.branch(n); branch == null {
			return null, nil
		}
	}
	return n, branch
}

// appendElement appends a value as an element of a nested one.
func (c *cursor) appendElement(dst []byte, n *node) []byte {
	if len(dst) > maxExpandedBytes {
		c.fail(fmt.Errorf("a batch of nested values is past the limit of %d MiB", maxExpandedBytes>>20))
		return dst
	}
	n, branch := c.resolve(n)
	if n.read != nil {
		return vec.AppendElement(dst, n.typ, n.read(c))
	}
	return vec.CloseNested(c.appendParts(vec.OpenNested(dst), n, branch))
}

// appendParts appends the elements of a nested value that has been resolved.
func (c *cursor) appendParts(dst []byte, n, branch *node) []byte {
	if n.shape == blocks {
		for count := c.count(); count > 0; count = c.count() {
			for ; count > 0 && c.err == nil; count-- {
				dst = c.appendElement(dst, n.children[0])
			}
		}
		return dst
	}
	for _, member := range n.children {
		if n.shape == record || member == branch {
			dst = c.appendElement(dst, member)
		} else if member != null {
			dst = vec.AppendNull(dst)
		}
	}
	return dst
}
