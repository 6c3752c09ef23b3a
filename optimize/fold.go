package optimize

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/eval"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// maxFoldedText keeps the likes of repeat('x', 1000000) out of plans and generated code.
const maxFoldedText = 1 << 16

// foldConstant evaluates an operation on constants. One that fails stays as it
// is, since no row may ever reach it.
func foldConstant(e *logical.Expr, _ logical.ColSet) *logical.Expr {
	isArgument := func(e *logical.Expr) bool { return e.Op == logical.OpPrepared || e.Op == logical.OpType }
	isKnown := func(e *logical.Expr) bool { return isConst(e) || isArgument(e) }
	if isKnown(e) || !all(e.Args, isKnown) || !eval.IsConstant(e) {
		return e
	}
	v, err := eval.Constant(e)
	if err != nil || len(v.Str) > maxFoldedText {
		return e
	}
	return logical.Const(e.Type, v)
}

// propagateNull settles what depends only on whether an operand is NULL.
func propagateNull(e *logical.Expr, notNull logical.ColSet) *logical.Expr {
	switch {
	case e.Op == logical.OpIsNull && !e.Args[0].Nullable(notNull) && !e.Args[0].CanFail():
		return logical.False
	case e.Op == logical.OpSame && !e.Args[0].Nullable(notNull) && !e.Args[1].Nullable(notNull):
		return logical.Compare(logical.OpEq, e.Args[0], e.Args[1])
	case e.Op == logical.OpSame && isNull(e.Args[1]):
		return logical.IsNull(e.Args[0])
	case e.Op == logical.OpCoalesce:
		return simplifyCoalesce(e, notNull)
	}
	for i, a := range e.Args {
		if isNull(a) && (e.Op.IsComparison() || e.Op == logical.OpCall && !e.Func.TakesNullAt(i)) {
			return logical.Null(e.Type)
		}
	}
	return e
}

func simplifyCoalesce(e *logical.Expr, notNull logical.ColSet) *logical.Expr {
	args := filtered(e.Args, func(a *logical.Expr) bool { return !isNull(a) })
	if last := slices.IndexFunc(args, func(a *logical.Expr) bool { return !a.Nullable(notNull) }); last >= 0 {
		args = args[:last+1]
	}
	switch len(args) {
	case 0:
		return logical.Null(e.Type)
	case 1:
		return args[0]
	case len(e.Args):
		return e
	}
	return withArgs(e, args...)
}

// simplifyConditional drops the branches of a CASE that no row can take.
func simplifyConditional(e *logical.Expr, _ logical.ColSet) *logical.Expr {
	if e.Op != logical.OpCase {
		return e
	}
	var branches []*logical.Expr
	otherwise := e.Args[len(e.Args)-1]
	for branch := range slices.Chunk(e.Args[:len(e.Args)-1], 2) {
		if is(branch[0], true) {
			otherwise = branch[1]
			break
		}
		if !neverPasses(branch[0]) {
			branches = append(branches, branch...)
		}
	}
	switch len(branches) {
	case 0:
		return otherwise
	case len(e.Args) - 1:
		return e
	}
	return withArgs(e, append(branches, otherwise)...)
}

// simplifyComparison puts constants on the right, where other rules and scans look for them.
func simplifyComparison(e *logical.Expr, _ logical.ColSet) *logical.Expr {
	if e.Op == logical.OpIn && len(e.Set) == 1 {
		return logical.Compare(logical.OpEq, e.Args[0], logical.Const(e.Args[0].Type, e.Set[0]))
	}
	if !isComparison(e) {
		return e
	}
	a, b := e.Args[0], e.Args[1]
	switch {
	case isFixed(a) && !isFixed(b):
		return logical.Compare(e.Op.Flipped(), b, a)
	case e.Op == logical.OpSame && a.Op == logical.OpColumn && a.Equal(b):
		return logical.True
	case e.Op == logical.OpEq && b.Type.ID == vec.Boolean && is(b, true):
		return a
	case e.Op == logical.OpEq && b.Type.ID == vec.Boolean && is(b, false):
		return logical.Not(a)
	}
	return e
}

// unwrapCast compares a value in its own type, so that a scan can do it on stored data. The
// binder does so for the constants that it sees; these come from folding and inference.
func unwrapCast(e *logical.Expr, _ logical.ColSet) *logical.Expr {
	if !isComparison(e) || !isConst(e.Args[1]) || e.Args[0].Op != logical.OpRetype && !e.Args[0].IsWideningCast() {
		return e
	}
	operand := e.Args[0].Args[0]
	if unwrapped, err := function.Compare(e.Op, operand, e.Args[1]); err == nil && unwrapped.Args[0] == operand {
		return unwrapped
	}
	return e
}
