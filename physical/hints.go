package physical

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

// hint travels from a join or a top-N down to the scans that can use it. It says that
// rows whose column fails a filter, which is known only at run time, will be dropped anyway.
type hint struct {
	column *logical.Column
	*channel
}

// channel is the number under which a filter is published, taken only once a scan wants it.
type channel struct {
	id int
	// threshold marks a top-N's bound, which tightens as rows arrive; the rest are joins' keys.
	threshold bool
}

type hints []hint

func (p *planner) subscribe(c *channel) int {
	if c.id == 0 {
		p.hints++
		c.id = p.hints
	}
	return c.id
}

// on keeps the hints about cols.
func (hs hints) on(cols logical.ColSet) hints {
	return slices.DeleteFunc(slices.Clone(hs), func(h hint) bool { return !cols.Has(h.column) })
}

// keysOnly drops the thresholds, which are of no use to a scan that ends before the top-N starts.
func (hs hints) keysOnly() hints {
	return slices.DeleteFunc(slices.Clone(hs), func(h hint) bool { return h.threshold })
}

// renamed moves each hint to another column, or drops it if that is nil.
func (hs hints) renamed(to func(*logical.Column) *logical.Column) (moved hints) {
	for _, h := range hs {
		if h.column = to(h.column); h.column != nil && !slices.Contains(moved, h) {
			moved = append(moved, h)
		}
	}
	return moved
}
