package distribute

import (
	"math"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/task"
)

// place plans n so that it gives the columns in need. If top is not nil, only so many of its first rows are wanted.
func (c *cutter) place(n logical.Node, need logical.ColSet, top *logical.Expr) (p piece) {
	need = need.Intersect(logical.PropsOf(n).Out)
	below := need.Union(logical.PropsOf(n).Uses)
	if _, recursive := n.(*logical.Recursive); recursive || !c.readsMuch(n) {
		p = c.whole(n)
	} else {
		p = c.divide(n, below, top)
	}
	p.need, p.rows = need, c.estimator.Rows(n)
	return p
}

func (c *cutter) divide(n logical.Node, below logical.ColSet, top *logical.Expr) piece {
	switch n := n.(type) {
	case *logical.Scan:
		return c.scan(n)
	case *logical.Join:
		return c.join(n, c.place(n.Left, below, nil), c.place(n.Right, below, nil))
	case *logical.Aggregate:
		return c.aggregate(n, c.place(n.Input, logical.PropsOf(n).Uses, nil))
	case *logical.Window:
		return c.group(c.place(n.Input, below, nil), n.Partition, "a window without PARTITION BY").over(n)
	case *logical.Sort:
		in := c.place(n.Input, below, nil)
		if in.divided && top != nil {
			in = in.over(n).first(top)
		}
		return c.gather(in, "ORDER BY").over(n)
	case *logical.Limit:
		top := extent(n)
		in := c.place(n.Input, below, top)
		if in.divided && top != nil {
			in = in.first(top)
		}
		return c.gather(in, "LIMIT").over(n)
	case *logical.Union:
		return c.union(n)
	case *logical.Project:
		p := c.place(n.Input, below, top).over(n)
		for _, item := range n.Items {
			p.alias(item.Expr, item.Column)
			c.origins[item.Column] = c.origins[item.Expr.Bare().Column]
		}
		return p
	}
	return c.place(n.Inputs()[0], below, nil).over(n) // a filter or an unnest takes each row by itself
}

// readsMuch reports whether a table beneath n is too large for one task.
func (c *cutter) readsMuch(n logical.Node) bool {
	if scan, ok := n.(*logical.Scan); ok {
		return c.bytesOf(scan) > c.SplitBytes
	}
	return slices.ContainsFunc(n.Inputs(), c.readsMuch)
}

func (c *cutter) bytesOf(scan *logical.Scan) int64 { return c.tables[c.inputs[scan.Table].Index].Bytes }

// readingShare is the cost of reading a value from a file, beside that of an exchange.
const readingShare = 0.25

// whole leaves a plan as it is.
func (c *cutter) whole(n logical.Node) piece {
	if c.readsMuch(n) {
		c.note("a recursive query")
	}
	p := piece{node: n, tasks: 1}
	logical.Walk(n, func(n logical.Node) {
		if len(n.Inputs()) == 0 {
			p.work += readingShare * c.estimator.Rows(n) * width(logical.PropsOf(n).Columns)
		}
	})
	return p
}

// scan gives each task a share of the files. The share is a table of its own, since the stage may read the whole one too.
func (c *cutter) scan(n *logical.Scan) piece {
	scan, share := *n, *n.Table
	scan.Table, share.Name = &share, "a share of "+share.Name
	c.inputs[&share] = task.Input{From: task.TableShare, Index: c.inputs[n.Table].Index}
	for i, col := range n.Columns {
		c.origins[col] = origin{n.Table, n.Indexes[i]}
	}
	return piece{node: &scan, divided: true, tasks: int((c.bytesOf(n)-1)/c.SplitBytes + 1)}
}

// extent returns the number of rows that a limit looks at, or nil if that cannot be said yet.
func extent(n *logical.Limit) *logical.Expr {
	if n.Count == nil || n.Offset == nil {
		return n.Count
	}
	count, offset := n.Count.Bare(), n.Offset.Bare()
	for _, e := range []*logical.Expr{count, offset} {
		if e.Op != logical.OpConst || e.Value.Null || e.Value.Int < 0 || e.Value.Int > math.MaxInt64/2 {
			return nil
		}
	}
	return logical.BigInt(count.Value.Int + offset.Value.Int)
}

// first keeps so many rows in each task.
func (p piece) first(count *logical.Expr) piece {
	p.node = &logical.Limit{Input: p.node, Count: count}
	if count := count.Bare(); count.Op == logical.OpConst && !count.Value.Null {
		p.rows = min(p.rows, float64(count.Value.Int)*float64(p.tasks))
	}
	return p
}

// aggregate has each task reduce its own rows first, if the calls' partial results can be combined.
func (c *cutter) aggregate(n *logical.Aggregate, in piece) piece {
	indivisible := func(call logical.AggCall) bool { return call.Func.Rollup == nil || call.Func.Ordered }
	if in.groupedBy(n.Keys) || slices.ContainsFunc(n.Calls, indivisible) {
		return c.group(in, n.Keys, "an aggregate that needs all its rows at once").over(n)
	}
	partial, final := &logical.Aggregate{Input: in.node, Keys: n.Keys}, &logical.Aggregate{Keys: n.Keys}
	for _, call := range n.Calls {
		result := call.Column
		call.Column = c.ids.NewColumn("partial", result.Type)
		partial.Calls = append(partial.Calls, call)
		final.Calls = append(final.Calls, logical.AggCall{Column: result, Func: call.Func.Rollup, Args: []*logical.Expr{logical.Ref(call.Column)}})
	}
	in.node, in.need, in.rows = partial, logical.PropsOf(partial).Out, min(in.rows, c.estimator.Rows(n)*float64(in.tasks))
	final.Input = partial
	return c.group(in, n.Keys, "an aggregate").over(final)
}

// union has each task take its share of every branch. A branch that is not divided falls to one task.
func (c *cutter) union(n *logical.Union) piece {
	var branches []piece
	united := piece{tasks: 1}
	for _, b := range n.Branches {
		p := c.place(b.Input, logical.SetOf(b.Columns...), nil)
		branches, united.divided = append(branches, p), united.divided || p.divided
	}
	var inputs []logical.Node
	for _, p := range branches {
		if united.divided && !p.divided {
			p = c.hash(p, nil, task.Route{})
		}
		inputs, united.tasks, united.work = append(inputs, p.node), max(united.tasks, p.tasks), united.work+p.work
	}
	united.node = logical.WithInputs(n, inputs...)
	return united
}
