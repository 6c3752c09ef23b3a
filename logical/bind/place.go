package bind

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

// place returns e, which may be nil, as an expression over the plan's columns. It adds
// nodes for e's placeholders and, above an aggregation, replaces group keys with their columns.
func (st *stage) place(e *logical.Expr) *logical.Expr {
	if e == nil || st.grouping == nil && !st.isDeferred(e) {
		return e
	}
	return st.placeWhere(logical.True, e)
}

func (st *stage) placeAll(exprs []*logical.Expr) []*logical.Expr { return mapped(exprs, st.place) }

// placeWhere places an expression that is evaluated only for the rows for which reached is true.
func (st *stage) placeWhere(reached, e *logical.Expr) *logical.Expr {
	if i := st.grouping.find(e); i >= 0 {
		return logical.Ref(st.grouping.columns[i])
	}
	if e.Op == logical.OpColumn {
		return st.placeColumn(reached, e)
	}
	if len(e.Args) == 0 {
		return e
	}
	if e.Op == logical.OpRetype {
		return logical.Retype(st.placeWhere(reached, e.Args[0]), e.Type)
	}
	placed := *e
	if goesOn[e.Op] != nil && slices.ContainsFunc(e.Args[1:], st.awaitsGuard) {
		placed.Args = st.placeBranches(reached, e)
	} else {
		placed.Args = mapped(e.Args, func(arg *logical.Expr) *logical.Expr { return st.placeWhere(reached, arg) })
	}
	return &placed
}

// goesOn tells, for the forms that may skip arguments, whether evaluation continues after one.
var goesOn = map[logical.Op]func(*logical.Expr) *logical.Expr{
	logical.OpAnd:      isNot(logical.False),
	logical.OpOr:       isNot(logical.True),
	logical.OpCase:     isNot(logical.True),
	logical.OpCoalesce: logical.IsNull,
}

func isNot(truth *logical.Expr) func(*logical.Expr) *logical.Expr {
	return func(e *logical.Expr) *logical.Expr { return logical.Not(logical.Compare(logical.OpSame, e, truth)) }
}

// placeBranches moves e's tests to columns for as long as a later argument holds a value that they must guard.
func (st *stage) placeBranches(reached, e *logical.Expr) []*logical.Expr {
	args := make([]*logical.Expr, len(e.Args))
	for i, arg := range e.Args {
		if e.Op == logical.OpCase && i%2 == 1 {
			args[i] = st.placeWhere(args[i-1], arg)
			continue
		}
		args[i] = st.placeWhere(reached, arg)
		if slices.ContainsFunc(e.Args[i+1:], st.awaitsGuard) {
			args[i] = st.compute(reached, args[i])
			reached = logical.Ref(st.define("reached", logical.And(reached, goesOn[e.Op](args[i]))))
		}
	}
	return args
}

// awaitsGuard reports whether e has a guarded value that is yet to be placed.
func (st *stage) awaitsGuard(e *logical.Expr) bool {
	return e.Any(func(e *logical.Expr) bool {
		d := st.deferred[e.Column]
		return d != nil && d.guarded && st.placed[e.Column] == nil
	})
}

// compute puts e, which is already placed, in a column that is NULL unless reached is true.
func (st *stage) compute(reached, e *logical.Expr) *logical.Expr {
	if reached != logical.True {
		e = logical.Case(reached, e, logical.Null(e.Type))
	}
	return logical.Ref(st.define("value", e))
}

func (st *stage) placeColumn(reached, e *logical.Expr) *logical.Expr {
	c := e.Column
	if value := st.placed[c]; value != nil {
		return value
	}
	switch d := st.deferred[c]; {
	case d == nil:
		st.requireGrouped(e)
		return e
	case d.join != nil:
		st.placed[c] = logical.Ref(st.joinSubquery(d))
	case d.guarded:
		st.placed[c] = st.compute(reached, st.placeWhere(reached, d.value))
	default:
		st.placed[c] = st.compute(logical.True, st.place(d.value))
	}
	return st.placed[c]
}

func (st *stage) joinSubquery(d *deferred) *logical.Column {
	join, result := *d.join, d.result
	join.Right = logical.TransformUp(join.Right, func(n logical.Node) logical.Node { return logical.MapExprs(n, st.place) })
	join.Test = st.place(join.Test)
	if d.joined {
		result = st.renumber(&join, result)
	}
	d.joined = true
	join.Left = st.plan()
	st.input = &join
	return result
}

// renumber gives a subquery's join columns of its own, and returns the counterpart of result.
func (b *binder) renumber(join *logical.Join, result *logical.Column) *logical.Column {
	originals := logical.PropsOf(join.Right).Columns
	right, twin := logical.Clone(join.Right, b.ids)
	join.Right = right
	if join.Mark != nil {
		join.Mark = twin(join.Mark)
	}
	if join.Test != nil {
		twins := map[*logical.Column]*logical.Expr{}
		for _, c := range originals {
			twins[c] = logical.Ref(twin(c))
		}
		join.Test = join.Test.Substitute(twins)
	}
	return twin(result)
}

func mapped[T, U any](s []T, f func(T) U) (results []U) {
	for _, x := range s {
		results = append(results, f(x))
	}
	return results
}
