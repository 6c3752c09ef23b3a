package random

import (
	"fmt"
	"slices"
	"strings"
)

// node is a piece of SQL that knows what simpler pieces could take its place.
// A node may appear twice in a query, as a group key does, and then both shrink as one.
type node struct {
	// text has a %s for each part, unless the node is a list, whose parts it separates.
	text    string
	parts   []*node
	isList  bool
	simpler []*node
}

func sql(text string, parts ...*node) *node { return &node{text: text, parts: parts} }

func word(format string, args ...any) *node { return sql(fmt.Sprintf(format, args...)) }

// list joins parts, of which shrinking may drop all but one.
func list(separator string, parts []*node) *node {
	return &node{text: separator, parts: parts, isList: true}
}

// tuple joins parts that must all stay.
func tuple(parts []*node) *node {
	return sql(strings.TrimSuffix(strings.Repeat("%s, ", len(parts)), ", "), parts...)
}

// optional is a clause that shrinking may leave out.
func optional(text string, parts ...*node) *node { return sql(text, parts...).or(sql("")) }

func (n *node) or(simpler ...*node) *node {
	n.simpler = append(n.simpler, simpler...)
	return n
}

func (n *node) String() string {
	var b strings.Builder
	n.write(&b)
	return b.String()
}

func (n *node) write(b *strings.Builder) {
	rest := n.text
	for i, part := range n.parts {
		if !n.isList {
			before, after, _ := strings.Cut(rest, "%s")
			b.WriteString(before)
			rest = after
		} else if i > 0 {
			b.WriteString(n.text)
		}
		part.write(b)
	}
	if !n.isList {
		b.WriteString(rest)
	}
}

func (n *node) replacements() []*node {
	all := slices.Clone(n.simpler)
	for i := range n.parts {
		if n.isList && len(n.parts) > 1 {
			all = append(all, list(n.text, slices.Delete(slices.Clone(n.parts), i, i+1)))
		}
	}
	return all
}

// shrink simplifies n and its parts in place for as long as accept agrees, and reports whether it did.
func (n *node) shrink(accept func() bool) (changed bool) {
	try := func(replacement *node) bool {
		was := *n
		if *n = *replacement; !accept() {
			*n = was
			return false
		}
		return true
	}
	for slices.ContainsFunc(n.replacements(), try) {
		changed = true
	}
	for _, part := range n.parts {
		changed = part.shrink(accept) || changed
	}
	return changed
}
