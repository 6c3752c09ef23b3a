package bind

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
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
	// spelled has an entry for each key that is an expression, which is bound where it is first met.
	spelled spellings[*item]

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

// expectKeys notes how the keys that are expressions are spelled, in GROUP BY or in the items that it refers to.
func (s *scope) expectKeys(sel *ast.Select) {
	seen := map[ast.Expr]bool{}
	for _, e := range slices.Concat(sel.GroupBy.Sets...) {
		if seen[e] {
			continue
		}
		seen[e] = true
		switch key := s.referredItem(e, sel.Items).(type) {
		case *ast.Column, *ast.Literal, *ast.Param, *ast.Star:
		default:
			s.block.grouping.spelled.add(key, &item{})
		}
	}
}

// referredItem returns the item that a position or alias in GROUP BY stands for, or else e.
func (s *scope) referredItem(e ast.Expr, list []ast.SelectItem) ast.Expr {
	name, afterStar := "", false
	if c, ok := e.(*ast.Column); ok && len(c.Parts) == 1 && s.names.byName[folded(lastPart(c))] == nil {
		name = lastPart(c)
	}
	l, isLiteral := e.(*ast.Literal)
	for i, entry := range list {
		_, isStar := entry.Expr.(*ast.Star)
		afterStar = afterStar || isStar
		if isLiteral && !afterStar && l.Text == strconv.Itoa(i+1) || name != "" && strings.EqualFold(name, entry.Alias.Name) {
			return entry.Expr
		}
	}
	return e
}

// spelledKey returns the group key that is written as e is, or nil. Binding it once gives its names one
// meaning and its subqueries one identity, and the wrapper keeps AND, OR and || from taking it apart.
func (s *scope) spelledKey(e ast.Expr) *logical.Expr {
	if !s.clause.seesKeys || len(s.block.grouping.spelled) == 0 {
		return nil
	}
	key, ok := s.block.grouping.spelled.get(e)
	if !ok {
		return nil
	}
	if key.expr == nil {
		found, leave := s.found, s.enter(clause{name: "GROUP BY", allows: unnests})
		s.found = 0
		bound := s.form(e)
		leave()
		key.expr = &logical.Expr{Op: logical.OpRetype, Type: bound.Type, Args: []*logical.Expr{bound}}
		key.found, s.found = s.found, found
	}
	s.use(e, key.found)
	return key.expr
}

func (s *scope) groupBy(by *ast.GroupBy) {
	g := &s.block.grouping
	defer s.enter(clause{name: "GROUP BY", allows: unnests, seesKeys: true})()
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
	return s.block.grouping.add(s.expr(e))
}

func (s *scope) groupByItem(at ast.Node, it *item) int {
	s.use(at, it.found)
	return s.block.grouping.add(it.expr)
}

// maxGroupingArgs is the number of bits that the result of GROUPING has room for.
const maxGroupingArgs = 63

func (s *scope) groupingCall(c *ast.Call) *logical.Expr {
	requireArgs(c, 1, maxGroupingArgs)
	s.use(c, aggregates)
	defer s.enter(clause{name: "the arguments of GROUPING", seesKeys: true})()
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
