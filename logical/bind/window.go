package bind

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// windowing is the window calls that share a partitioning and an order.
type windowing struct {
	partition []*logical.Expr
	order     []function.OrderArg
	calls     []logical.WindowCall
}

var windowFunctions = map[string]struct {
	kind        exec.WindowFunc
	least, most int // arguments
}{
	"row_number":   {exec.RowNumber, 0, 0},
	"rank":         {exec.Rank, 0, 0},
	"dense_rank":   {exec.DenseRank, 0, 0},
	"rank_dense":   {exec.DenseRank, 0, 0},
	"percent_rank": {exec.PercentRank, 0, 0},
	"cume_dist":    {exec.CumeDist, 0, 0},
	"ntile":        {exec.Ntile, 1, 1},
	"lag":          {exec.Lag, 1, 3},
	"lead":         {exec.Lead, 1, 3},
	"first_value":  {exec.FirstValue, 1, 1},
	"first":        {exec.FirstValue, 1, 1},
	"last_value":   {exec.LastValue, 1, 1},
	"last":         {exec.LastValue, 1, 1},
	"nth_value":    {exec.NthValue, 2, 2},
}

func (s *scope) declareWindows(declared []ast.NamedWindow) {
	s.block.namedWindows = map[string]*ast.Window{}
	for _, w := range declared {
		if s.block.namedWindows[folded(w.Name.Name)] != nil {
			fail(w.Name, "window %q is defined twice", w.Name.Name)
		}
		s.block.namedWindows[folded(w.Name.Name)] = s.block.withBase(w.Window)
	}
}

// withBase fills in what a window takes from the one that it extends.
func (b *block) withBase(w *ast.Window) *ast.Window {
	name := w.Base.Name
	if name == "" {
		return w
	}
	base := b.namedWindows[folded(name)]
	switch {
	case base == nil:
		fail(w.Base, "unknown window %q%s", name, diag.Suggest(name, slices.Sorted(maps.Keys(b.namedWindows))))
	case w.PartitionBy != nil && base.PartitionBy != nil, w.OrderBy != nil && base.OrderBy != nil, w.Frame != nil && base.Frame != nil:
		fail(w, "a window cannot replace a clause of %q, which it extends", name)
	}
	return &ast.Window{
		Loc: w.Loc, Frame: cmp.Or(w.Frame, base.Frame),
		PartitionBy: slices.Concat(base.PartitionBy, w.PartitionBy), OrderBy: slices.Concat(base.OrderBy, w.OrderBy),
	}
}

func (s *scope) windowCall(c *ast.Call) *logical.Expr {
	s.use(c, windows)
	defer s.enter(clause{name: "a window function", allows: aggregates, seesKeys: true, prefersAliases: s.clause.prefersAliases})()
	over := s.block.withBase(c.Over)
	w := &windowing{partition: s.exprs(over.PartitionBy), order: s.orderArgs(over, over.OrderBy)}
	call := s.frame(over.Frame, w.order)
	name := c.Name.Name

	isAggregate := function.IsAggregate(name)
	f, ok := windowFunctions[name]
	if hasParts := c.Distinct || c.Filter != nil || len(c.OrderBy) > 0; ok && !hasParts {
		requireArgs(c, f.least, f.most)
		var t vec.Type
		call.Kind, call.IgnoreNulls = f.kind, c.IgnoreNulls
		call.Args, t = s.windowArgs(c, f.kind)
		return s.addWindowCall(w, call, name, t)
	}
	switch {
	case ok && !isAggregate:
		fail(c, "DISTINCT, FILTER or ORDER BY in a call of %s is not supported", name)
	case !isAggregate && slices.Contains(function.Names(), name):
		requirePlain(c)
	case !isAggregate:
		fail(c.Name, "unknown function %q%s", name, diag.Suggest(name, append(slices.Sorted(maps.Keys(windowFunctions)), function.Names()...)))
	}
	return lowerAggregate(c, s.aggregateArgs(c), func(primitive logical.AggCall, t vec.Type) *logical.Expr {
		if primitive.Func.IgnoresDuplicates {
			primitive.Distinct = nil
		}
		if primitive.Distinct != nil && !holdsFirstCopies(call) {
			fail(c, "DISTINCT over this frame is not supported")
		}
		call.Kind, call.AggCall = exec.Aggregated, primitive
		return s.addWindowCall(w, call, primitive.Func.Name, t)
	})
}

// holdsFirstCopies reports whether a frame that holds a value also holds the first row that has it, however ties fall.
func holdsFirstCopies(c logical.WindowCall) bool {
	return c.Start == exec.Unbounded && c.Exclude == exec.ExcludeNone && (c.Unit != exec.Rows || c.End == exec.Unbounded)
}

// windowArgs returns all the arguments that package exec wants, and the result's type.
func (s *scope) windowArgs(c *ast.Call, kind exec.WindowFunc) ([]*logical.Expr, vec.Type) {
	args, bigint := s.exprs(c.Args), vec.BigInt.Type()
	switch kind {
	case exec.PercentRank, exec.CumeDist:
		return nil, vec.Double.Type()
	case exec.Ntile:
		return []*logical.Expr{cast(c.Args[0], args[0], bigint)}, bigint
	case exec.Lag, exec.Lead:
		t := args[0].Type
		args = append(args, []*logical.Expr{logical.BigInt(1), logical.Null(t)}[len(args)-1:]...)
		return []*logical.Expr{args[0], cast(c, args[1], bigint), cast(c, args[2], t)}, t
	case exec.NthValue:
		return []*logical.Expr{args[0], cast(c.Args[1], args[1], bigint)}, args[0].Type
	case exec.FirstValue, exec.LastValue:
		return args, args[0].Type
	}
	return nil, bigint
}

func (s *scope) addWindowCall(over *windowing, call logical.WindowCall, name string, t vec.Type) *logical.Expr {
	b := s.block
	i := slices.IndexFunc(b.windows, over.sameAs)
	if i < 0 {
		i, b.windows = len(b.windows), append(b.windows, over)
	}
	w := b.windows[i]
	for _, other := range w.calls {
		if sameWindowCall(other, call) && other.Column.Type.Equal(t) {
			return logical.Ref(other.Column)
		}
	}
	call.Column = s.newComputed(name, t)
	w.calls = append(w.calls, call)
	return logical.Ref(call.Column)
}

func (w *windowing) sameAs(v *windowing) bool {
	return sameExprs(w.partition, v.partition) && slices.EqualFunc(w.order, v.order, func(a, b function.OrderArg) bool {
		return a.Expr.Bare().Equal(b.Expr.Bare()) && a.Descending == b.Descending && a.NullsFirst == b.NullsFirst
	})
}

func sameWindowCall(a, b logical.WindowCall) bool {
	return a.Kind == b.Kind && a.IgnoreNulls == b.IgnoreNulls && sameAggregate(a.AggCall, b.AggCall) &&
		a.Unit == b.Unit && a.Start == b.Start && a.End == b.End && a.Exclude == b.Exclude &&
		a.StartOffset.Equal(b.StartOffset) && a.EndOffset.Equal(b.EndOffset)
}

func (st *stage) window(w *windowing) {
	node := &logical.Window{Partition: st.keys(w.partition), Order: st.sortKeys(w.order)}
	for _, c := range w.calls {
		c.Args, c.Filter = mapped(c.Args, st.operand), st.operand(c.Filter)
		c.StartOffset, c.EndOffset = st.operand(c.StartOffset), st.operand(c.EndOffset)
		if c.Distinct != nil {
			c.Filter, c.Distinct = st.firstCopies(node, c.AggCall), nil
		}
		node.Calls = append(node.Calls, c)
	}
	node.Input = st.plan()
	st.input = node
}

// firstCopies returns a filter that passes one row for each of a call's distinct values.
func (st *stage) firstCopies(node *logical.Window, c logical.AggCall) *logical.Expr {
	alike, conds := slices.Concat(refs(node.Partition), c.Distinct), []*logical.Expr(nil)
	if c.Filter != nil {
		alike, conds = append(alike, c.Filter), append(conds, c.Filter)
	}
	return st.operand(logical.And(append(conds, st.isFirst(st.keys(alike), node.Order))...))
}

// operand returns e, which may be nil, as a column, constant or parameter.
func (st *stage) operand(e *logical.Expr) *logical.Expr {
	if e = st.place(e); e == nil || isOperand(e) || e.Op == logical.OpType || e.Op == logical.OpPrepared {
		return e
	}
	if v, ok := valueOf(e); ok {
		return logical.Const(e.Type, v)
	}
	return logical.Ref(st.define("arg", e))
}
