package bind

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// stage is a plan under construction.
type stage struct {
	*binder
	input logical.Node
	// items are columns that are yet to be added to input, in one projection.
	items   []logical.Item
	defined logical.ColSet
	// placed gives the value of each placeholder that the plan now has.
	placed map[*logical.Column]*logical.Expr
	// grouping is set above an aggregation.
	grouping *grouping
}

func (b *binder) stageOn(input logical.Node) *stage {
	return &stage{binder: b, input: input, placed: map[*logical.Column]*logical.Expr{}}
}

// oneRow is the input of a SELECT without FROM.
func oneRow() logical.Node { return &logical.Values{Rows: [][]vec.Value{{}}} }

// plan returns all that was built so far.
func (st *stage) plan() logical.Node {
	st.input, st.items, st.defined = logical.Extend(st.input, st.items...), nil, logical.ColSet{}
	return st.input
}

// has reports whether e is a column of the plan, and not of an outer query.
func (st *stage) has(e *logical.Expr) bool {
	return e.Op == logical.OpColumn && (st.defined.Has(e.Column) || logical.PropsOf(st.input).Out.Has(e.Column))
}

// define returns a column with the value of e, which is already placed.
func (st *stage) define(name string, e *logical.Expr) *logical.Column {
	if st.has(e) {
		return e.Column
	}
	if logical.Uses(e).Overlaps(st.defined) {
		st.plan()
	}
	c := st.ids.NewColumn(name, e.Type)
	st.items = append(st.items, logical.Item{Column: c, Expr: e})
	st.defined.Add(c)
	return c
}

// key returns a column that groups and sorts as e does.
func (st *stage) key(e *logical.Expr) *logical.Column { return st.define("key", st.place(e).Bare()) }

func (st *stage) keys(exprs []*logical.Expr) (keys []*logical.Column) {
	for _, e := range exprs {
		if c := st.key(e); !slices.Contains(keys, c) {
			keys = append(keys, c)
		}
	}
	return keys
}

func (st *stage) sortKeys(order []function.OrderArg) (keys []logical.SortKey) {
	for _, o := range order {
		c := st.key(o.Expr)
		if !slices.ContainsFunc(keys, func(k logical.SortKey) bool { return k.Column == c }) {
			keys = append(keys, logical.SortKey{Column: c, Descending: o.Descending, NullsFirst: o.NullsFirst})
		}
	}
	return keys
}

// project ends the stage with just these expressions, each in a column of its own.
func (st *stage) project(names []string, exprs []*logical.Expr) relation {
	r := relation{names: names}
	var items []logical.Item
	var passed logical.ColSet
	for i, e := range st.placeAll(exprs) {
		c := e.Column
		if st.has(e) && !passed.Has(c) {
			passed.Add(c)
		} else {
			c = st.ids.NewColumn(names[i], e.Type)
		}
		if e.Op == logical.OpParam && e.Type.ID == vec.Null {
			st.untyped[c] = e
		}
		items, r.columns = append(items, logical.Item{Column: c, Expr: e}), append(r.columns, c)
	}
	r.plan = &logical.Project{Input: st.plan(), Items: items}
	return r
}

// filter applies conds in order, but for plain ones going before subqueries, to meet the joins beneath.
func (st *stage) filter(conds []*logical.Expr) {
	var first, rest []*logical.Expr
	inOrder := false
	for _, e := range conds {
		inOrder = inOrder || st.isGuarded(e) || len(rest) > 0 && e.IsVolatile()
		if inOrder || st.isDeferred(e) {
			rest = append(rest, e)
		} else {
			first = append(first, e)
		}
	}
	st.where(st.placeAll(first)...)
	for _, e := range rest {
		st.where(st.place(e))
	}
}

func (st *stage) where(conds ...*logical.Expr) { st.input = logical.Where(st.plan(), conds...) }

// rowNumber numbers the rows of each partition from 1.
func (st *stage) rowNumber(partition []*logical.Column, order []logical.SortKey) *logical.Column {
	number := st.ids.NewColumn("row_number", vec.BigInt.Type())
	st.input = &logical.Window{
		Input: st.plan(), Partition: partition, Order: order,
		Calls: []logical.WindowCall{{AggCall: logical.AggCall{Column: number}, Kind: exec.RowNumber}},
	}
	return number
}

// isFirst tests whether a row is the first of its partition.
func (st *stage) isFirst(partition []*logical.Column, order []logical.SortKey) *logical.Expr {
	return logical.Compare(logical.OpEq, logical.Ref(st.rowNumber(partition, order)), logical.BigInt(1))
}
