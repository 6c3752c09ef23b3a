package distribute

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

// maxNodes bounds a plan once its shared parts are written out, which can double it at each level.
const maxNodes = 2000

// obstacle names what keeps a whole query from being divided, if anything does.
func obstacle(root logical.Node) string {
	volatile := false
	logical.Walk(root, func(n logical.Node) {
		volatile = volatile || slices.ContainsFunc(logical.Exprs(n), (*logical.Expr).IsVolatile)
	})
	switch {
	case volatile: // a second attempt at a task would not give the rows of the first
		return "random values"
	case inlinedSize(root, map[int]int{}) > maxNodes:
		return "so many parts"
	}
	return ""
}

// inlinedSize counts the nodes that inlineShared would leave, and stops soon after maxNodes.
func inlinedSize(n logical.Node, defined map[int]int) (size int) {
	switch n := n.(type) {
	case *logical.With:
		defined[n.ID] = inlinedSize(n.Def.Input, defined)
		return inlinedSize(n.Body, defined)
	case *logical.Shared:
		size = defined[n.ID]
	}
	for _, in := range n.Inputs() {
		size += inlinedSize(in, defined)
	}
	return min(size, maxNodes) + 1
}

// inlineShared gives each use of a WITH its own copy, since a stage's rows go to just one other.
// The copies agree, because tasks are repeatable.
func (c *cutter) inlineShared(root logical.Node) logical.Node {
	return logical.TransformUp(root, func(n logical.Node) logical.Node {
		with, ok := n.(*logical.With)
		if !ok {
			return n
		}
		return logical.TransformUp(with.Body, func(n logical.Node) logical.Node {
			use, ok := n.(*logical.Shared)
			if !ok || use.ID != with.ID {
				return n
			}
			copied, twin := logical.Clone(with.Def.Input, c.ids)
			renamed := &logical.Project{Input: copied}
			for i, col := range use.Columns {
				renamed.Items = append(renamed.Items, logical.Item{Column: col, Expr: logical.Ref(twin(with.Def.Columns[use.Indexes[i]]))})
			}
			return renamed
		})
	})
}
