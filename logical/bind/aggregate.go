package bind

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// grouping is a SELECT's aggregation.
type grouping struct {
	source ast.Node
	keys   []*logical.Expr
	// sets list positions in keys. Without GROUP BY there are none.
	sets  [][]int
	calls []logical.AggCall
	masks []groupingMask
	// spellings are the keys as they were written.
	spellings map[string]bool

	// Once the aggregation is placed, columns hold the keys, and consumed are its input's columns.
	columns  []*logical.Column
	consumed logical.ColSet
}

// groupingMask is a call of GROUPING.
type groupingMask struct {
	call   *ast.Call
	args   []*logical.Expr
	result *logical.Column
}

// find returns the position of the key that e is, or -1. A constant is a key only by its alias or position.
func (g *grouping) find(e *logical.Expr) int {
	if g == nil {
		return -1
	}
	return slices.IndexFunc(g.keys, func(key *logical.Expr) bool { return key == e || e.Op != logical.OpConst && key.Equal(e) })
}

func (g *grouping) add(e *logical.Expr) int {
	if i := g.find(e.Bare()); i >= 0 {
		return i
	}
	g.keys = append(g.keys, e.Bare())
	return len(g.keys) - 1
}

func spelling(e ast.Expr) string { return folded(ast.Format(e)) }

// spells reports whether e is written as one of the keys is.
func (g *grouping) spells(e ast.Expr) bool { return len(g.spellings) > 0 && g.spellings[spelling(e)] }

func (s *scope) groupBy(by *ast.GroupBy) {
	g := &s.block.grouping
	defer s.enter(clause{name: "GROUP BY", allows: unnests})()
	if by.All {
		g.sets = [][]int{nil}
		for _, it := range s.block.items {
			if it.found&^unnests == 0 && !logical.Uses(it.expr).Empty() {
				g.sets[0] = append(g.sets[0], s.groupByItem(by, it))
			}
		}
	}
	positions := map[ast.Expr]int{}
	for _, written := range by.Sets {
		var set []int
		for _, e := range written {
			if _, bound := positions[e]; !bound {
				positions[e] = s.groupKey(e)
			}
			set = append(set, positions[e])
		}
		g.sets = append(g.sets, slices.Compact(slices.Sorted(slices.Values(set))))
	}
}

func (s *scope) groupKey(e ast.Expr) int {
	if i, ok := ordinal(e, len(s.block.items), "GROUP BY"); ok {
		return s.groupByItem(e, s.block.items[i])
	}
	s.block.grouping.spelt(e)
	return s.block.grouping.add(s.expr(e))
}

func (s *scope) groupByItem(at ast.Node, it *item) int {
	s.use(at, it.found)
	s.block.grouping.spelt(it.source)
	return s.block.grouping.add(it.expr)
}

func (g *grouping) spelt(e ast.Expr) {
	if _, isName := e.(*ast.Column); !isName {
		g.spellings[spelling(e)] = true
	}
}

// aggregateCall adds an aggregate to the innermost query whose columns it reads.
func (s *scope) aggregateCall(c *ast.Call) *logical.Expr {
	reads := map[*scope]int{}
	for level := s; level != nil; level = level.outer {
		reads[level] = level.reads
	}
	leave := s.enter(clause{name: "the arguments of an aggregate"})
	call := s.aggregateArgs(c)
	leave()
	owner := s
	for owner != nil && owner.reads == reads[owner] {
		owner = owner.outer
	}
	if owner == nil {
		owner = s
	}
	owner.use(c, aggregates)
	return lowerAggregate(c, call, func(primitive logical.AggCall, t vec.Type) *logical.Expr {
		return logical.Ref(owner.addAggregate(c, primitive, t))
	})
}

func (s *scope) aggregateArgs(c *ast.Call) function.AggregateCall {
	call := function.AggregateCall{Name: c.Name.Name, Args: s.exprs(c.Args), Distinct: c.Distinct, Order: s.orderArgs(c, c.OrderBy)}
	var conds []*logical.Expr
	if c.Filter != nil {
		conds = append(conds, s.condition(c.Filter))
	}
	if c.IgnoreNulls && len(call.Args) > 0 {
		conds = append(conds, logical.Not(logical.IsNull(call.Args[0])))
	}
	if conds != nil {
		call.Filter = logical.And(conds...)
	}
	return call
}

func (s *scope) orderArgs(at ast.Node, order []ast.OrderItem) []function.OrderArg {
	return mapped(order, func(o ast.OrderItem) function.OrderArg {
		if o.Expr == nil {
			fail(at, "ORDER BY ALL in a call or window is not supported")
		}
		return orderArg(o, s.expr(o.Expr))
	})
}

func orderArg(o ast.OrderItem, e *logical.Expr) function.OrderArg {
	return function.OrderArg{Expr: e, Descending: o.Descending, NullsFirst: o.NullsFirst}
}

func lowerAggregate(at ast.Node, call function.AggregateCall, add func(logical.AggCall, vec.Type) *logical.Expr) *logical.Expr {
	e, err := function.Aggregate(call, add)
	check(at, err)
	return e
}

func (s *scope) addAggregate(c *ast.Call, call logical.AggCall, t vec.Type) *logical.Column {
	g := &s.block.grouping
	for _, e := range call.Exprs() {
		if s.inputsOf(e).Overlaps(s.block.computed) {
			fail(c, "an aggregate is not allowed in the arguments of an aggregate")
		}
	}
	for _, other := range g.calls {
		if sameAggregate(other, call) && other.Column.Type.Equal(t) {
			return other.Column
		}
	}
	call.Column = s.newComputed(call.Func.Name, t)
	g.calls = append(g.calls, call)
	return call.Column
}

// newComputed makes a column for the result of an aggregate or window function.
func (s *scope) newComputed(name string, t vec.Type) *logical.Column {
	c := s.ids.NewColumn(name, t)
	s.block.computed.Add(c)
	return c
}

func sameAggregate(a, b logical.AggCall) bool {
	sameFunc := a.Func == b.Func || a.Func != nil && b.Func != nil && a.Func.State == b.Func.State && a.Func.Name == b.Func.Name
	return sameFunc && sameExprs(a.Args, b.Args) && sameExprs(a.Distinct, b.Distinct) && a.Filter.Equal(b.Filter) &&
		!slices.ContainsFunc(a.Exprs(), (*logical.Expr).IsVolatile)
}

func sameExprs(a, b []*logical.Expr) bool { return slices.EqualFunc(a, b, (*logical.Expr).Equal) }

// maxGroupingArgs is the number of bits that the result of GROUPING has room for.
const maxGroupingArgs = 63

func (s *scope) groupingCall(c *ast.Call) *logical.Expr {
	requireArgs(c, 1, maxGroupingArgs)
	s.use(c, aggregates)
	defer s.enter(clause{name: "the arguments of GROUPING"})()
	mask := groupingMask{c, s.exprs(c.Args), s.newComputed("grouping", vec.BigInt.Type())}
	s.block.grouping.masks = append(s.block.grouping.masks, mask)
	return logical.Ref(mask.result)
}

// aggregate adds the aggregation, and returns the stage above it.
func (st *stage) aggregate(g *grouping) *stage {
	keys := mapped(g.keys, st.key)
	calls := mapped(g.calls, func(c logical.AggCall) logical.AggCall {
		c.Args, c.Filter, c.Distinct = st.placeAll(c.Args), st.place(c.Filter), st.placeAll(c.Distinct)
		return c
	})
	input := st.plan()
	g.columns, g.consumed = keys, logical.PropsOf(input).Out
	above := st.stageOn(&logical.Aggregate{Input: input, Keys: keys, Calls: calls})
	var setNumber *logical.Column
	if len(g.sets) > 1 {
		g.columns, setNumber = st.ids.Twins(keys), st.ids.NewColumn("set", vec.BigInt.Type())
		above.input = &logical.GroupingSets{Input: input, Keys: keys, Grouped: g.columns, Sets: g.sets, SetNumber: setNumber, Calls: calls}
	}
	above.grouping = g
	for _, mask := range g.masks {
		above.placed[mask.result] = g.maskValue(mask, setNumber)
	}
	return above
}

// maskValue has a bit for each argument of GROUPING, which is 1 if the row's set lacks it.
func (g *grouping) maskValue(mask groupingMask, setNumber *logical.Column) *logical.Expr {
	masks := make([]int64, max(1, len(g.sets)))
	for i, arg := range mask.args {
		key := g.find(arg.Bare())
		if key < 0 {
			fail(mask.call.Args[i], "an argument of GROUPING must be in GROUP BY")
		}
		for n, set := range g.sets {
			masks[n] = masks[n]<<1 | vec.Bit(!slices.Contains(set, key))
		}
	}
	setsWith := map[int64][]vec.Value{}
	for n, bits := range masks {
		if bits != masks[0] {
			setsWith[bits] = append(setsWith[bits], vec.IntValue(int64(n)))
		}
	}
	var branches []*logical.Expr
	for _, bits := range slices.Sorted(maps.Keys(setsWith)) {
		branches = append(branches, logical.In(logical.Ref(setNumber), setsWith[bits]), logical.BigInt(bits))
	}
	if branches == nil {
		return logical.BigInt(masks[0])
	}
	return logical.Case(append(branches, logical.BigInt(masks[0]))...)
}

// requireGrouped refuses a column that the aggregation beneath does not give.
func (st *stage) requireGrouped(e *logical.Expr) {
	if st.grouping == nil || !st.grouping.consumed.Has(e.Column) || slices.Contains(st.grouping.columns, e.Column) {
		return
	}
	at, name := cmp.Or(st.mentions[e], st.grouping.source), e.Column.Name
	if column, ok := at.(*ast.Column); ok {
		name = lastPart(column)
	}
	fail(at, "column %q must be in GROUP BY or inside an aggregate", name)
}
