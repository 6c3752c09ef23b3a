package distribute

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/task"
)

// The sides of a join, as positions in arrays.
const left, right = 0, 1

// equality is a condition of a join, with an expression of each side.
type equality [2]*logical.Expr

// strategy is a way to bring together the rows that may match, and the bytes that it moves.
type strategy struct {
	cost  float64
	apply func() [2]piece
}

// join takes the cheapest strategy that is right for its kind.
func (c *cutter) join(n *logical.Join, l, r piece) piece {
	sides, equalities := [2]piece{l, r}, equalitiesOf(n)
	// A side that every task sees must not have its rows given for lack of a match.
	mayRepeat := [2]bool{left: n.Kind == logical.InnerJoin, right: n.Kind != logical.FullJoin}
	if l.divided || r.divided {
		strategies := c.shuffles(sides, equalities, mayRepeat)
		for side := range sides {
			if mayRepeat[side] && (len(equalities) == 0 || sides[side].bytes() <= 2*c.partitionBytes()) {
				strategies = append(strategies, c.broadcast(sides, side))
			}
		}
		strategies = append(strategies, strategy{math.Inf(1), func() [2]piece {
			return [2]piece{c.gather(l, "a FULL join without an equality"), c.gather(r, "a FULL join without an equality")}
		}})
		sides = slices.MinFunc(strategies, func(a, b strategy) int { return cmp.Compare(a.cost, b.cost) }).apply()
	}

	l, r = sides[left], sides[right]
	p := piece{node: logical.WithInputs(n, l.node, r.node), divided: l.divided || r.divided, work: l.work + r.work, tasks: max(l.tasks, r.tasks)}
	if p.keys = l.keys; !l.divided {
		p.keys = r.keys
	}
	switch n.Kind {
	case logical.FullJoin: // either side's keys may be padded with NULL
		p.keys = nil
	case logical.InnerJoin:
		for _, e := range equalities {
			p.alias(e[left], e[right].Bare().Column)
			p.alias(e[right], e[left].Bare().Column)
		}
	}
	return p
}

// equalitiesOf returns the conditions by which a join can be hashed. Each side of one is computed for
// every row, so one that can fail counts only if no condition comes before it.
func equalitiesOf(n *logical.Join) (found []equality) {
	within := func(e *logical.Expr, side logical.Node) bool {
		return !logical.Uses(e).Empty() && logical.Uses(e).SubsetOf(logical.PropsOf(side).Out)
	}
	for i, cond := range n.Conds {
		if cond.Op != logical.OpEq && cond.Op != logical.OpSame || i > 0 && cond.CanFail() {
			continue
		}
		for _, e := range []equality{{cond.Args[0], cond.Args[1]}, {cond.Args[1], cond.Args[0]}} {
			if within(e[left], n.Left) && within(e[right], n.Right) {
				found = append(found, e)
			}
		}
	}
	return found
}

// broadcast gives all of one side to every task of the other. If that is cheaper, they each compute it for themselves.
func (c *cutter) broadcast(sides [2]piece, side int) strategy {
	p, tasks := sides[side], float64(sides[1-side].tasks)
	sent := (tasks + 1) * p.bytes()
	if !p.divided && (tasks-1)*p.work <= sent {
		return strategy{(tasks - 1) * p.work, func() [2]piece { return sides }}
	}
	return strategy{sent, func() [2]piece {
		if p.bytes() > float64(c.SplitBytes) && tasks == 1 {
			c.note("a join without an equality")
		}
		sides[side] = c.exchange(p, task.Route{})
		return sides
	}}
}

// shuffles lists the ways to hash both sides alike: by all the equalities, or as one side is hashed already.
func (c *cutter) shuffles(sides [2]piece, equalities []equality, mayRepeat [2]bool) (strategies []strategy) {
	if len(equalities) == 0 {
		return nil
	}
	choices := [][]equality{equalities}
	for side, p := range sides {
		if by := p.hashedBy(equalities, side); by != nil {
			choices = append(choices, by)
		} else if heavy := c.heavyKeys(equalities, side); heavy != nil && mayRepeat[1-side] {
			return []strategy{c.salt(sides, equalities, side, heavy)}
		}
	}
	for _, by := range choices {
		var moved []int
		var cost float64
		for side, p := range sides {
			if !slices.Equal(p.hashedBy(by, side), by) {
				moved, cost = append(moved, side), cost+2*p.bytes()
			}
		}
		strategies = append(strategies, strategy{cost, func() [2]piece {
			for _, side := range moved {
				sides[side] = c.hashSide(sides[side], by, side, task.Route{})
			}
			return sides
		}})
	}
	return strategies
}

// salt is a shuffle that deals the rows of one side's heavy keys to all the tasks, and repeats the other side's for them.
func (c *cutter) salt(sides [2]piece, by []equality, salted int, heavy []uint64) strategy {
	return strategy{2 * (sides[left].bytes() + sides[right].bytes()), func() [2]piece {
		for side, p := range sides {
			sides[side] = c.hashSide(p, by, side, task.Route{Heavy: heavy, Salted: side == salted})
			sides[side].keys = nil
		}
		return sides
	}}
}

// hashedBy returns an equality for each key by which one side's rows are hashed, or nil if some key has none.
func (p piece) hashedBy(equalities []equality, side int) (by []equality) {
	for _, key := range p.keys {
		i := slices.IndexFunc(equalities, func(e equality) bool { return holds(key, e[side]) })
		if i < 0 {
			return nil
		}
		by = append(by, equalities[i])
	}
	return by
}

func (c *cutter) hashSide(p piece, by []equality, side int, route task.Route) piece {
	var keys []*logical.Column
	for _, e := range by {
		key := e[side].Bare().Column
		if key == nil {
			key = c.ids.NewColumn("key", e[side].Type)
			p.node = logical.Extend(p.node, logical.Item{Column: key, Expr: e[side]})
		}
		keys = append(keys, key)
	}
	return c.hash(p, keys, route)
}
