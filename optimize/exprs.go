package optimize

import (
	"hash/maphash"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func isConst(e *logical.Expr) bool      { return e.Op == logical.OpConst }
func isNull(e *logical.Expr) bool       { return isConst(e) && e.Value.Null }
func isComparison(e *logical.Expr) bool { return e.Op.IsComparison() || e.Op == logical.OpSame }
func isEquality(e *logical.Expr) bool   { return e.Op == logical.OpEq || e.Op == logical.OpSame }

// is reports whether a condition is the constant truth.
func is(e *logical.Expr, truth bool) bool {
	return isConst(e) && !e.Value.Null && e.Value.Bool() == truth
}

// neverPasses reports whether a condition is the constant FALSE or NULL.
func neverPasses(e *logical.Expr) bool { return isConst(e) && !is(e, true) }

// isTrivial reports whether e costs nothing to repeat.
func isTrivial(e *logical.Expr) bool { return len(e.Bare().Args) == 0 && e.Bare().Op != logical.OpCall }

// isFixed reports whether e has one value throughout an execution.
func isFixed(e *logical.Expr) bool { return logical.Uses(e).Empty() && !e.IsVolatile() }

func truthValue(truth bool) *logical.Expr {
	if truth {
		return logical.True
	}
	return logical.False
}

func withArgs(e *logical.Expr, args ...*logical.Expr) *logical.Expr {
	return edited(e, func(e *logical.Expr) { e.Args = args })
}

// size counts the nodes of an expression.
func size(exprs ...*logical.Expr) int {
	total := len(exprs)
	for _, e := range exprs {
		total += size(e.Args...)
	}
	return total
}

// within returns a test for expressions that read nothing but cols.
func within(cols logical.ColSet) func(*logical.Expr) bool {
	return func(e *logical.Expr) bool { return logical.Uses(e).SubsetOf(cols) }
}

// columnsIn lists the columns that expressions read, in order of appearance.
func columnsIn(exprs ...*logical.Expr) (cols []*logical.Column) {
	for _, e := range exprs {
		e.Any(func(e *logical.Expr) bool {
			if e.Op == logical.OpColumn {
				cols = append(cols, e.Column)
			}
			return false
		})
	}
	return distinct(cols)
}

// equated returns the sides of an equality between an expression of left and one of right.
func equated(cond *logical.Expr, left, right logical.ColSet) (l, r *logical.Expr, ok bool) {
	if !isEquality(cond) {
		return nil, nil, false
	}
	return compared(cond, left, right)
}

// compared is equated for any comparison.
func compared(cond *logical.Expr, left, right logical.ColSet) (l, r *logical.Expr, ok bool) {
	if !isComparison(cond) {
		return nil, nil, false
	}
	l, r = cond.Args[0], cond.Args[1]
	usedLeft, usedRight := logical.Uses(l), logical.Uses(r)
	if !usedLeft.SubsetOf(left) {
		l, r, usedLeft, usedRight = r, l, usedRight, usedLeft
	}
	return l, r, !usedLeft.Empty() && !usedRight.Empty() && usedLeft.SubsetOf(left) && usedRight.SubsetOf(right)
}

// equatedColumns returns the sides of an equality between two columns.
func equatedColumns(cond *logical.Expr) (a, b *logical.Column, ok bool) {
	if !isEquality(cond) {
		return nil, nil, false
	}
	a, b = cond.Args[0].Bare().Column, cond.Args[1].Bare().Column
	return a, b, a != nil && b != nil
}

// allSame returns the conditions that each of a is not distinct from its counterpart in b.
func allSame(a, b []*logical.Column) []*logical.Expr {
	conds := make([]*logical.Expr, len(a))
	for i := range a {
		conds[i] = logical.Compare(logical.OpSame, logical.Ref(a[i]), logical.Ref(b[i]))
	}
	return conds
}

// exprIndex numbers expressions so that equal ones get the same number, in linear
// time. A volatile expression equals no other.
type exprIndex struct {
	exprs  []*logical.Expr
	byHash map[uint64][]int
}

// add returns e's number, and whether it is new.
func (x *exprIndex) add(e *logical.Expr) (number int, isNew bool) {
	h := hashOf(e)
	for _, i := range x.byHash[h] {
		if x.exprs[i].Equal(e) && !e.IsVolatile() {
			return i, false
		}
	}
	if x.byHash == nil {
		x.byHash = map[uint64][]int{}
	}
	x.byHash[h] = append(x.byHash[h], len(x.exprs))
	x.exprs = append(x.exprs, e)
	return len(x.exprs) - 1, true
}

func (x *exprIndex) number(e *logical.Expr) int {
	number, _ := x.add(e)
	return number
}

var hashSeed = maphash.MakeSeed()

func hashOf(e *logical.Expr) uint64 {
	type parts struct {
		op     logical.Op
		column *logical.Column
		param  *logical.Param
		value  vec.Value
	}
	h := maphash.Comparable(hashSeed, parts{e.Op, e.Column, e.Param, e.Value})
	for _, a := range e.Args {
		h = h*31 + hashOf(a)
	}
	for _, v := range e.Set {
		h = h*31 + maphash.Comparable(hashSeed, v)
	}
	return h
}

// distinctExprs keeps the first of equal expressions.
func distinctExprs(exprs []*logical.Expr) []*logical.Expr {
	if len(exprs) < 2 {
		return exprs
	}
	return distinctBy(exprs, new(exprIndex).number)
}
