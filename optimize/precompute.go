package optimize

import (
	"cmp"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// computeBeforeJoin evaluates the parts of n's expressions that read one small input
// of the joins beneath it there, once for each of its rows and not for each match.
func computeBeforeJoin(o *optimizer, n logical.Node) logical.Node {
	switch n.(type) {
	case *logical.Project, *logical.Aggregate:
	default:
		return n
	}
	const leastSaving = 4
	input := n.Inputs()[0]
	if !leadsToJoin(input, logical.ColSet{}) {
		return n
	}
	places := map[logical.Node]*computer{}
	var moved func(e *logical.Expr) *logical.Expr
	moved = func(e *logical.Expr) *logical.Expr {
		if isWorthPrecomputing(e) {
			if place := o.smallestWith(input, logical.Uses(e)); o.estimator.Rows(place)*leastSaving < o.estimator.Rows(input) {
				places[place] = cmp.Or(places[place], &computer{ids: o.ids})
				return logical.Ref(places[place].column("early", e))
			}
		}
		if args := mapped(e.Args, moved); !slices.Equal(args, e.Args) {
			return withArgs(e, args...)
		}
		return e
	}
	var extended func(logical.Node) logical.Node
	extended = func(n logical.Node) logical.Node {
		result := logical.MapInputs(n, extended)
		if c := places[n]; c != nil {
			return logical.Extend(result, c.items...)
		}
		return result
	}
	if n = logical.MapExprs(n, moved); len(places) == 0 {
		return n
	}
	return logical.WithInputs(n, extended(input))
}

// isWorthPrecomputing reports whether e is safe to evaluate for rows that have no
// match, does some work, and is no more to carry through a join than its columns.
func isWorthPrecomputing(e *logical.Expr) bool {
	const maxSize = 100
	if isTrivial(e) || e.Op == logical.OpPrepared || size(e) > maxSize || e.CanFail() || e.IsGuarded() {
		return false
	}
	works := e.Any(func(e *logical.Expr) bool {
		return e.Op == logical.OpCall || e.Op == logical.OpIn || e.Type.Kind() == vec.TextKind
	})
	return works && e.Type.Kind() != vec.TextKind && widthOf(e.Type) <= width(columnsIn(e))
}

// smallestWith returns the node with the fewest rows from which cols reach n through joins, unpadded.
func (o *optimizer) smallestWith(n logical.Node, cols logical.ColSet) logical.Node {
	var inputs []logical.Node
	switch n := n.(type) {
	case *logical.Filter:
		inputs = n.Inputs()
	case *logical.Join:
		if n.Kind == logical.InnerJoin {
			inputs = n.Inputs()
		} else if n.Kind != logical.FullJoin {
			inputs = n.Inputs()[:1]
		}
	}
	for _, in := range inputs {
		if cols.SubsetOf(columnsOf(in)) {
			if below := o.smallestWith(in, cols); o.estimator.Rows(below) < o.estimator.Rows(n) {
				return below
			}
		}
	}
	return n
}
