package logical

import (
	"reflect"
	"unsafe"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// AggFunc is an aggregate function: one pointer-free Go struct, not generic,
// whose zero value is the state of no rows, with the methods
//
//	Add(h *vec.Heap, args...)                     // not called if an argument is NULL
//	Merge(h *vec.Heap, other *S, from *vec.Heap)  // other's rows come after; other stays as it is
//	Result(h *vec.Heap) (R, bool)                 // false is NULL; more rows may be added afterwards
type AggFunc struct {
	// Name is how plans print it, and how rules know it: "count", "sum", "min", "max", "any_value".
	Name  string
	State Symbol
	Words int
	Null  AggNull
	// Rollup, if set, gives this function's result over all rows from its results
	// over their parts. Its argument and its result have this function's result type.
	Rollup *AggFunc
	// Weighted, if set, gives this function's result from each distinct argument and its number of rows.
	Weighted *AggFunc
	// IgnoresDuplicates says that DISTINCT makes no difference.
	IgnoresDuplicates bool
	// Ordered says that the result depends on the order of the rows, which one thread must then add.
	Ordered bool
	// Totals says that the state has a method AddTotal, which takes many rows at once: the sum of the argument,
	// if there is one, and their number. A loop can keep those in registers. Integers are summed in 128 bits
	// from zero, and floats from what the state's TakeTotal gives.
	Totals bool

	BindAdd    func(args []Slot) func(state unsafe.Pointer, h *vec.Heap)
	Merge      func(state unsafe.Pointer, h *vec.Heap, other unsafe.Pointer, from *vec.Heap)
	BindResult func(result Slot) func(state unsafe.Pointer, h *vec.Heap) bool
}

// AggNull says when an aggregate is NULL.
type AggNull uint8

// The cases.
const (
	NullIfEmpty AggNull = iota // just when no row was added
	ZeroIfEmpty                // never; with no rows it is the zero value, like count
	MayBeNull                  // with no rows, and with some too
)

type state[S, R any] interface {
	*S
	Merge(h *vec.Heap, other *S, from *vec.Heap)
	Result(h *vec.Heap) (R, bool)
}

func newAggFunc[S, R any, P state[S, R]](name string, bindAdd func([]Slot) func(unsafe.Pointer, *vec.Heap)) *AggFunc {
	t := reflect.TypeFor[S]()
	if t.Size()%8 != 0 {
		panic("logical: the size of " + t.Name() + " is not a whole number of words")
	}
	return &AggFunc{
		Name: name, State: Symbol{t.PkgPath(), t.Name()}, Words: int(t.Size()) / 8,
		BindAdd: bindAdd,
		Merge: func(s unsafe.Pointer, h *vec.Heap, other unsafe.Pointer, from *vec.Heap) {
			P((*S)(s)).Merge(h, (*S)(other), from)
		},
		BindResult: func(result Slot) func(unsafe.Pointer, *vec.Heap) bool {
			r := result.(*R)
			return func(s unsafe.Pointer, h *vec.Heap) (valid bool) {
				*r, valid = P((*S)(s)).Result(h)
				return valid
			}
		},
	}
}

// Agg0 describes an aggregate of no arguments by its Add method, as in Agg0("count", (*agg.Count).Add).
func Agg0[S, R any, P state[S, R]](name string, add func(P, *vec.Heap)) *AggFunc {
	return newAggFunc[S, R, P](name, func([]Slot) func(unsafe.Pointer, *vec.Heap) {
		return func(s unsafe.Pointer, h *vec.Heap) { add((*S)(s), h) }
	})
}

// Agg1 is Agg0 for one argument.
func Agg1[S, R, A any, P state[S, R]](name string, add func(P, *vec.Heap, A)) *AggFunc {
	return newAggFunc[S, R, P](name, func(args []Slot) func(unsafe.Pointer, *vec.Heap) {
		a := args[0].(*A)
		return func(s unsafe.Pointer, h *vec.Heap) { add((*S)(s), h, *a) }
	})
}

// Agg2 is Agg0 for two arguments.
func Agg2[S, R, A, B any, P state[S, R]](name string, add func(P, *vec.Heap, A, B)) *AggFunc {
	return newAggFunc[S, R, P](name, func(args []Slot) func(unsafe.Pointer, *vec.Heap) {
		a, b := args[0].(*A), args[1].(*B)
		return func(s unsafe.Pointer, h *vec.Heap) { add((*S)(s), h, *a, *b) }
	})
}

// AggCall is one use of an aggregate function.
type AggCall struct {
	Column *Column
	Func   *AggFunc
	Args   []*Expr
	// Filter, if set, picks the rows to add. So count(x) is count() with the filter x IS NOT NULL.
	Filter *Expr
	// Distinct, if set, has only one row added for each value of these expressions, which determine Args.
	Distinct []*Expr
}

// Exprs returns all the call's expressions.
func (c AggCall) Exprs() []*Expr {
	exprs := append(append([]*Expr(nil), c.Args...), c.Distinct...)
	if c.Filter != nil {
		exprs = append(exprs, c.Filter)
	}
	return exprs
}

func (c AggCall) mapped(m Mapper) AggCall {
	c.Column, c.Args, c.Filter, c.Distinct = m.column(c.Column), m.exprs(c.Args), m.expr(c.Filter), m.exprs(c.Distinct)
	return c
}

// Nullable reports whether the result can be NULL, given the input's notNull columns and whether it has a row.
func (c AggCall) Nullable(notNull ColSet, hasRow bool) bool {
	if c.Func.Null != NullIfEmpty {
		return c.Func.Null == MayBeNull
	}
	for _, a := range c.Args {
		hasRow = hasRow && !a.Nullable(notNull)
	}
	return !hasRow || c.Filter != nil
}
