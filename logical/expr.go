package logical

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Op is the form of an expression. All that is not control flow or comparison is an OpCall.
type Op uint8

// The forms of expression.
const (
	OpColumn Op = iota // Column
	OpConst            // Value
	OpParam            // Param
	OpCall             // Func of Args; NULL if an argument is, unless Func.TakesNull says otherwise

	// Comparisons of two Args of one type.
	OpEq
	OpNe
	OpLt
	OpLe
	OpGt
	OpGe
	OpSame // IS NOT DISTINCT FROM

	OpAnd // any number of Args, evaluated in order until the result is known
	OpOr
	OpNot
	OpIsNull
	OpIn       // Args[0] IN Set
	OpCase     // Args are condition, result, ..., and last the ELSE result
	OpCoalesce // evaluates Args until one is not NULL
	OpRetype   // Args[0] unchanged, as another type with the same Go form

	// These two are not SQL values and appear only as arguments of a call.
	OpPrepared // what Func makes of constant Args, once: a compiled pattern, say
	OpType     // Type itself, as a vec.Type
)

// Expr is an immutable, typed scalar expression. It holds no subquery or
// aggregate: the binder turns those into nodes, and refers to their columns.
type Expr struct {
	Op     Op
	Type   vec.Type
	Args   []*Expr
	Column *Column
	Value  vec.Value
	Param  *Param
	Func   *Func
	// Set holds values of Args[0]'s type, none NULL.
	Set []vec.Value
}

// Param is a value that is given anew to each execution.
type Param struct {
	Index int // in Query.Params
	// Name is "min_total" for :min_total, and "1" for $1 or the first ?.
	Name     string
	Type     vec.Type
	Nullable bool
	// Clock marks the TIMESTAMP WITH TIME ZONE at which the execution starts. Users do not give it.
	Clock bool
}

// The constant truth values.
var (
	True  = Const(vec.Boolean.Type(), vec.BoolValue(true))
	False = Const(vec.Boolean.Type(), vec.BoolValue(false))
)

// Ref returns the expression that reads c.
func Ref(c *Column) *Expr { return &Expr{Op: OpColumn, Type: c.Type, Column: c} }

// Const returns a constant.
func Const(t vec.Type, v vec.Value) *Expr { return &Expr{Op: OpConst, Type: t, Value: v} }

// Null returns the NULL of type t.
func Null(t vec.Type) *Expr { return Const(t, vec.NullValue) }

// BigInt returns a BIGINT constant.
func BigInt(x int64) *Expr { return Const(vec.BigInt.Type(), vec.IntValue(x)) }

// Varchar returns a VARCHAR constant.
func Varchar(s string) *Expr { return Const(vec.Varchar.Type(), vec.TextValue(s)) }

// ParamRef returns the expression that reads p, whose type is settled.
func ParamRef(p *Param) *Expr { return &Expr{Op: OpParam, Type: p.Type, Param: p} }

// Call returns a call of f with a result of type t.
func Call(f *Func, t vec.Type, args ...*Expr) *Expr {
	return &Expr{Op: OpCall, Type: t, Func: f, Args: args}
}

// Prepared returns an argument that f, which cannot fail, makes once from constants.
func Prepared(f *Func, constants ...*Expr) *Expr {
	return &Expr{Op: OpPrepared, Func: f, Args: constants}
}

// TypeArg returns an argument that is the type t itself.
func TypeArg(t vec.Type) *Expr { return &Expr{Op: OpType, Type: t} }

func predicate(op Op, args ...*Expr) *Expr {
	return &Expr{Op: op, Type: vec.Boolean.Type(), Args: args}
}

// Compare returns a comparison of two expressions of one type.
func Compare(op Op, a, b *Expr) *Expr { return predicate(op, a, b) }

// And returns the conjunction of args, flattened.
func And(args ...*Expr) *Expr { return connect(OpAnd, True, args) }

// Or returns the disjunction of args, flattened.
func Or(args ...*Expr) *Expr { return connect(OpOr, False, args) }

func connect(op Op, ofNone *Expr, args []*Expr) *Expr {
	var flat []*Expr
	for _, a := range args {
		flat = append(flat, a.Terms(op)...)
	}
	switch len(flat) {
	case 0:
		return ofNone
	case 1:
		return flat[0]
	}
	return predicate(op, flat...)
}

// Not returns the negation of e.
func Not(e *Expr) *Expr { return predicate(OpNot, e) }

// IsNull returns e IS NULL.
func IsNull(e *Expr) *Expr { return predicate(OpIsNull, e) }

// In returns e IN set.
func In(e *Expr, set []vec.Value) *Expr {
	return &Expr{Op: OpIn, Type: vec.Boolean.Type(), Args: []*Expr{e}, Set: set}
}

// Case takes condition, result, ..., and the ELSE result. The results have one type.
func Case(args ...*Expr) *Expr { return &Expr{Op: OpCase, Type: args[len(args)-1].Type, Args: args} }

// Coalesce returns the first of args, which have one type, that is not NULL.
func Coalesce(args ...*Expr) *Expr { return &Expr{Op: OpCoalesce, Type: args[0].Type, Args: args} }

// Retype returns e unchanged as a value of type t: INTEGER as BIGINT, say.
func Retype(e *Expr, t vec.Type) *Expr {
	if e.Op == OpRetype {
		e = e.Args[0]
	}
	if e.Type.Equal(t) {
		return e
	}
	return &Expr{Op: OpRetype, Type: t, Args: []*Expr{e}}
}

// IsComparison reports whether op is one of =, <>, <, <=, > and >=.
func (op Op) IsComparison() bool { return OpEq <= op && op <= OpGe }

// Flipped returns the comparison that holds with its sides exchanged.
func (op Op) Flipped() Op {
	switch op {
	case OpLt, OpLe:
		return op + (OpGt - OpLt)
	case OpGt, OpGe:
		return op - (OpGt - OpLt)
	}
	return op
}

// Terms returns e's operands if it has the form op, and otherwise e alone.
func (e *Expr) Terms(op Op) []*Expr {
	if e.Op == op {
		return e.Args
	}
	return []*Expr{e}
}

// Bare returns e without an OpRetype around it.
func (e *Expr) Bare() *Expr {
	for e.Op == OpRetype {
		e = e.Args[0]
	}
	return e
}

// Any reports whether test holds for e or anything within it.
func (e *Expr) Any(test func(*Expr) bool) bool {
	return test(e) || slices.ContainsFunc(e.Args, func(a *Expr) bool { return a.Any(test) })
}

// Transform rewrites e from the leaves up. It returns e itself if nothing changes.
func (e *Expr) Transform(rewrite func(*Expr) *Expr) *Expr {
	if args, changed := mapSame(e.Args, func(a *Expr) *Expr { return a.Transform(rewrite) }); changed {
		copied := *e
		copied.Args = args
		e = &copied
	}
	return rewrite(e)
}

// Substitute replaces the columns that have an entry in with.
func (e *Expr) Substitute(with map[*Column]*Expr) *Expr {
	return e.Transform(func(e *Expr) *Expr {
		if replacement := with[e.Column]; replacement != nil {
			return replacement
		}
		return e
	})
}

// Equal reports whether e and f are the same expression.
func (e *Expr) Equal(f *Expr) bool {
	return e == f || e != nil && f != nil && e.Op == f.Op && e.Column == f.Column && e.Value == f.Value &&
		e.Param == f.Param && e.Func.Same(f.Func) && e.Type.Equal(f.Type) &&
		slices.Equal(e.Set, f.Set) && slices.EqualFunc(e.Args, f.Args, (*Expr).Equal)
}

// Uses returns the columns that the expressions read.
func Uses(exprs ...*Expr) (cols ColSet) {
	for _, e := range exprs {
		e.Any(func(e *Expr) bool {
			if e.Op == OpColumn {
				cols.Add(e.Column)
			}
			return false
		})
	}
	return cols
}

// CanFail reports whether evaluating e can raise an error, so that it must stay behind its guards.
func (e *Expr) CanFail() bool {
	return e.Any(func(e *Expr) bool { return e.Op == OpCall && e.Func.CanFail() })
}

// IsVolatile reports whether e must be evaluated just where and as often as it is written.
func (e *Expr) IsVolatile() bool {
	return e.Any(func(e *Expr) bool { return e.Op == OpCall && e.Func.Volatile })
}

// Nullable reports whether e can be NULL when the columns in notNull are not.
func (e *Expr) Nullable(notNull ColSet) bool {
	switch e.Op {
	case OpColumn:
		return !notNull.Has(e.Column)
	case OpConst:
		return e.Value.Null
	case OpParam:
		return e.Param.Nullable
	case OpSame, OpIsNull, OpPrepared, OpType:
		return false
	case OpCoalesce:
		return !slices.ContainsFunc(e.Args, func(a *Expr) bool { return !a.Nullable(notNull) })
	}
	for i, a := range e.Args {
		isCondition := e.Op == OpCase && i%2 == 0 && i < len(e.Args)-1
		isAccepted := e.Op == OpCall && e.Func.TakesNullAt(i)
		if !isCondition && !isAccepted && a.Nullable(notNull) {
			return true
		}
	}
	return e.Op == OpCall && e.Func.GivesNull()
}

// Strict returns columns of which any, if NULL, makes e NULL.
func (e *Expr) Strict() (cols ColSet) {
	if e.Op == OpColumn {
		return SetOf(e.Column)
	}
	if e.Op == OpCall || e.Op.IsComparison() || e.Op == OpNot || e.Op == OpIn || e.Op == OpRetype {
		for i, a := range e.Args {
			if e.Op != OpCall || !e.Func.TakesNullAt(i) {
				cols = cols.Union(a.Strict())
			}
		}
	}
	return cols
}

// RejectsNull returns columns that are not NULL wherever all the conditions are true.
func RejectsNull(conds ...*Expr) (cols ColSet) {
	for _, e := range conds {
		switch {
		case e.Op == OpAnd:
			cols = cols.Union(RejectsNull(e.Args...))
		case e.Op == OpOr:
			common := RejectsNull(e.Args[0])
			for _, a := range e.Args[1:] {
				common = common.Intersect(RejectsNull(a))
			}
			cols = cols.Union(common)
		case e.Op == OpNot && e.Args[0].Op == OpIsNull:
			cols = cols.Union(e.Args[0].Args[0].Strict())
		default:
			cols = cols.Union(e.Strict())
		}
	}
	return cols
}

// mapSame applies f to each element, and copies the slice only if one changes.
func mapSame[T comparable](s []T, f func(T) T) (mapped []T, changed bool) {
	mapped = s
	for i, x := range s {
		if y := f(x); y != x {
			if !changed {
				mapped, changed = slices.Clone(s), true
			}
			mapped[i] = y
		}
	}
	return mapped, changed
}
