package distribute

import (
	"math"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/task"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// piece is the part of a stage's plan that has been made so far.
type piece struct {
	node logical.Node
	// need is the columns that are used above, and rows an estimate for all tasks together.
	need logical.ColSet
	rows float64

	// divided means that each row is in just one of the stage's tasks. Otherwise every
	// task computes them all, which costs it as much as receiving work bytes would.
	divided bool
	work    float64
	// tasks is the least that the stage should have. Exchanges into it are given the final number.
	tasks int
	// keys, if any, is what the rows were hashed by. For each key it has the columns that are equal to it.
	keys []logical.ColSet
}

// partitionBytes is how much one task should receive. Rows take several times as much once they are unpacked.
func (c *cutter) partitionBytes() float64 { return float64(c.SplitBytes) / 4 }

// partitions returns the number of tasks that should share some bytes.
func (c *cutter) partitions(bytes float64) int {
	if c.Partitions > 0 {
		return c.Partitions
	}
	return int(min(max(1, math.Ceil(bytes/c.partitionBytes())), maxPartitions))
}

func (p piece) columns() []*logical.Column { return p.need.Among(logical.PropsOf(p.node).Columns) }

// bytes estimates what an exchange of the piece would carry.
func (p piece) bytes() float64 { return p.rows * width(p.columns()) }

// width guesses the bytes of a row in a compressed block.
func width(cols []*logical.Column) float64 {
	bytes := 1.0
	for _, c := range cols {
		switch c.Type.Kind() {
		case vec.TextKind:
			bytes += 16
		case vec.IntKind:
			bytes += 4
		default:
			bytes += 8
		}
	}
	return bytes
}

// over returns p with n, a node of one input, on top.
func (p piece) over(n logical.Node) piece {
	p.node = logical.WithInputs(n, p.node)
	return p
}

// seal makes a stage of p.
func (c *cutter) seal(p piece, cols []*logical.Column, route task.Route) {
	q := &logical.Query{Root: p.node, Output: cols, Params: c.query.Params, IDs: c.ids}
	for _, col := range cols {
		q.Names = append(q.Names, col.Name)
	}
	s := &Stage{Stage: task.Stage{Tasks: p.tasks, Fields: q.Fields(), Route: route}, Physical: physical.New(q)}
	for _, t := range s.Physical.Tables {
		input := c.inputs[t]
		if s.Inputs = append(s.Inputs, input); input.From == task.Exchange {
			c.Stages[input.Index].Route.Tasks = s.Tasks
		}
	}
	c.Stages = append(c.Stages, s)
}

// exchange ends p's stage, and starts the next with the rows that a task receives.
func (c *cutter) exchange(p piece, route task.Route) piece {
	scan, index := &logical.Scan{Columns: p.columns()}, len(c.Stages)
	for i := range scan.Columns {
		scan.Indexes = append(scan.Indexes, i)
	}
	c.seal(p, scan.Columns, route)
	scan.Table = &logical.Table{Name: exchangeName(index), Fields: c.Stages[index].Fields}
	c.inputs[scan.Table] = task.Input{From: task.Exchange, Index: index}
	return piece{node: scan, need: p.need, rows: p.rows, work: p.bytes(), tasks: 1}
}

// gather brings all the rows together for some work, and says so if they are many.
func (c *cutter) gather(p piece, work string) piece {
	if !p.divided {
		return p
	}
	if p.bytes() > float64(c.SplitBytes) {
		c.note(work)
	}
	return c.exchange(p, task.Route{})
}

// hash divides the rows by keys. Route may name heavy ones.
func (c *cutter) hash(p piece, keys []*logical.Column, route task.Route) piece {
	p.need, route.Hashed = p.need.Union(logical.SetOf(keys...)), true
	var sets []logical.ColSet
	for _, key := range keys {
		route.Keys, sets = append(route.Keys, slices.Index(p.columns(), key)), append(sets, logical.SetOf(key))
	}
	p = c.exchange(p, route)
	p.divided, p.tasks, p.keys = true, c.partitions(p.work), sets
	return p
}

// groupedBy reports whether rows that are equal in keys are in one task.
func (p piece) groupedBy(keys []*logical.Column) bool {
	given := logical.SetOf(keys...)
	return !p.divided || len(p.keys) > 0 && !slices.ContainsFunc(p.keys, func(key logical.ColSet) bool { return !key.Overlaps(given) })
}

// group brings together the rows that are equal in keys. If they are few, that is simply all of them.
func (c *cutter) group(p piece, keys []*logical.Column, work string) piece {
	switch {
	case p.groupedBy(keys):
		return p
	case len(keys) == 0 || c.partitions(p.bytes()) == 1:
		return c.gather(p, work)
	}
	return c.hash(p, keys, task.Route{})
}

// alias records that b is equal to a in every row.
func (p *piece) alias(a *logical.Expr, b *logical.Column) {
	p.keys = slices.Clone(p.keys)
	for i, key := range p.keys {
		if holds(key, a) && b != nil {
			p.keys[i] = key.Union(logical.SetOf(b))
		}
	}
}

// holds reports whether e is one of the columns. A change of type that keeps the bits keeps the hash too.
func holds(cols logical.ColSet, e *logical.Expr) bool {
	return e.Bare().Op == logical.OpColumn && cols.Has(e.Bare().Column)
}
