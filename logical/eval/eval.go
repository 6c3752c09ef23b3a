// Package eval interprets expressions, one row at a time. It serves the Volcano
// engine, constant folding, and estimates made on samples.
package eval

import (
	"errors"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Expr is an expression that is ready to evaluate. Each call of Eval leaves the result in *Value.
type Expr struct {
	Value *vec.Value
	Eval  func() error
}

// Passes evaluates a condition under SQL's test, where NULL does not pass.
func (e Expr) Passes() (bool, error) {
	err := e.Eval()
	return !e.Value.Null && e.Value.Bool(), err
}

// Scope holds the registers from which expressions read columns and parameters.
// It and its expressions belong to one goroutine.
type Scope struct {
	Params []vec.Value
	// Pad may be nil.
	Pad       *vec.Pad
	registers map[*logical.Column]*vec.Value
}

// Register returns where the current row's value of c is held.
func (s *Scope) Register(c *logical.Column) *vec.Value {
	if s.registers[c] == nil {
		s.Define(c, new(vec.Value))
	}
	return s.registers[c]
}

// Define has c be read from register.
func (s *Scope) Define(c *logical.Column, register *vec.Value) {
	if s.registers == nil {
		s.registers = map[*logical.Column]*vec.Value{}
	}
	s.registers[c] = register
}

// Constant evaluates an expression that has no columns or parameters.
func Constant(e *logical.Expr) (vec.Value, error) {
	if e.Op == logical.OpConst {
		return e.Value, nil
	}
	compiled := new(Scope).Compile(e)
	if err := compiled.Eval(); err != nil || compiled.Value.Null {
		return vec.NullValue, err
	}
	return *compiled.Value, nil
}

// IsConstant reports whether Constant can evaluate e, and it gives the same every time.
func IsConstant(e *logical.Expr) bool {
	return !e.IsVolatile() && !e.Any(func(e *logical.Expr) bool {
		return e.Op == logical.OpColumn || e.Op == logical.OpParam || e.Op == logical.OpCall && e.Func.Bind == nil
	})
}

func ready() error { return nil }

// Compile prepares e for evaluation.
func (s *Scope) Compile(e *logical.Expr) Expr {
	switch e.Op {
	case logical.OpColumn:
		return Expr{s.Register(e.Column), ready}
	case logical.OpConst:
		return Expr{&e.Value, ready}
	case logical.OpParam:
		return Expr{&s.Params[e.Param.Index], ready}
	case logical.OpRetype:
		return s.Compile(e.Args[0])
	case logical.OpCall:
		return s.call(e)
	}
	args := make([]Expr, len(e.Args))
	for i, a := range e.Args {
		args[i] = s.Compile(a)
	}
	switch e.Op {
	case logical.OpAnd, logical.OpOr:
		return connective(args, e.Op == logical.OpOr)
	case logical.OpCase:
		return choice(args)
	case logical.OpCoalesce:
		return coalesce(args)
	case logical.OpNot:
		return unary(args[0], func(v vec.Value) vec.Value { return vec.Value{Int: v.Int ^ 1, Null: v.Null} })
	case logical.OpIsNull:
		return unary(args[0], func(v vec.Value) vec.Value { return vec.BoolValue(v.Null) })
	case logical.OpIn:
		kind := e.Args[0].Type.Kind()
		set := vec.NewSet(kind, e.Set...)
		return unary(args[0], func(v vec.Value) vec.Value { return vec.Value{Int: vec.Bit(set.Has(v)), Null: v.Null} })
	}
	return comparison(e.Op, e.Args[0].Type.Kind(), args[0], args[1])
}

func unary(arg Expr, f func(vec.Value) vec.Value) Expr {
	out := new(vec.Value)
	return Expr{out, func() error {
		err := arg.Eval()
		*out = f(*arg.Value)
		return err
	}}
}

// outcomes gives each comparison's result for less, equal and greater.
var outcomes = map[logical.Op][3]int64{
	logical.OpEq: {0, 1, 0}, logical.OpNe: {1, 0, 1}, logical.OpSame: {0, 1, 0},
	logical.OpLt: {1, 0, 0}, logical.OpLe: {1, 1, 0},
	logical.OpGt: {0, 0, 1}, logical.OpGe: {0, 1, 1},
}

func comparison(op logical.Op, kind vec.Kind, a, b Expr) Expr {
	out, outcome := new(vec.Value), outcomes[op]
	return Expr{out, func() error {
		if err := a.Eval(); err != nil {
			return err
		}
		if err := b.Eval(); err != nil {
			return err
		}
		switch {
		case !a.Value.Null && !b.Value.Null:
			out.Int, out.Null = outcome[kind.Compare(*a.Value, *b.Value)+1], false
		case op == logical.OpSame:
			out.Int = vec.Bit(a.Value.Null == b.Value.Null)
		default:
			out.Null = true
		}
		return nil
	}}
}

// connective is OR if the decisive value is true, and AND if it is false.
func connective(args []Expr, decisive bool) Expr {
	out := new(vec.Value)
	return Expr{out, func() error {
		out.Int, out.Null = vec.Bit(!decisive), false
		for _, a := range args {
			if err := a.Eval(); err != nil {
				return err
			}
			if a.Value.Null {
				out.Null = true
			} else if a.Value.Bool() == decisive {
				out.Int, out.Null = vec.Bit(decisive), false
				break
			}
		}
		return nil
	}}
}

func choice(args []Expr) Expr {
	out := new(vec.Value)
	return Expr{out, func() error {
		chosen := args[len(args)-1]
		for i := 0; i+1 < len(args); i += 2 {
			passes, err := args[i].Passes()
			if err != nil {
				return err
			}
			if passes {
				chosen = args[i+1]
				break
			}
		}
		err := chosen.Eval()
		*out = *chosen.Value
		return err
	}}
}

func coalesce(args []Expr) Expr {
	out := new(vec.Value)
	return Expr{out, func() error {
		for _, a := range args {
			if err := a.Eval(); err != nil {
				return err
			}
			if *out = *a.Value; !out.Null {
				break
			}
		}
		return nil
	}}
}

// Arguments are the compiled arguments of a function.
type Arguments struct {
	Slots []logical.Slot
	exprs []Expr
	// strict holds the values that make the result NULL if they are.
	strict []*vec.Value
}

// Arguments compiles args. Those that takesNull marks get a second slot, for their NULL flag.
func (s *Scope) Arguments(args []*logical.Expr, takesNull []bool) *Arguments {
	a := &Arguments{}
	for i, arg := range args {
		switch arg.Op {
		case logical.OpType:
			a.Slots = append(a.Slots, &arg.Type)
		case logical.OpPrepared:
			prepared := arg.Func.NewResult()
			_ = arg.Func.Bind(s.Arguments(arg.Args, nil).Slots, prepared)() // it is Total
			a.Slots = append(a.Slots, prepared)
		default:
			e := s.Compile(arg)
			if len(arg.Bare().Args) > 0 || arg.Bare().Op == logical.OpCall {
				a.exprs = append(a.exprs, e)
			}
			a.Slots = append(a.Slots, logical.SlotOf(e.Value, arg.Type))
			if i < len(takesNull) && takesNull[i] {
				a.Slots = append(a.Slots, &e.Value.Null)
			} else {
				a.strict = append(a.strict, e.Value)
			}
		}
	}
	return a
}

// Eval fills the slots, and reports whether a NULL among them rules out the call.
func (a *Arguments) Eval() (null bool, err error) {
	for _, e := range a.exprs {
		if err := e.Eval(); err != nil {
			return false, err
		}
	}
	for _, v := range a.strict {
		null = null || v.Null
	}
	return null, nil
}

func (s *Scope) call(e *logical.Expr) Expr {
	f, out := e.Func, new(vec.Value)
	args := s.Arguments(e.Args, f.TakesNull)
	if f.TakesPad {
		args.Slots = append([]logical.Slot{&s.Pad}, args.Slots...)
	}
	invoke := f.Bind(args.Slots, logical.SlotOf(out, e.Type))
	return Expr{out, func() (err error) {
		if out.Null, err = args.Eval(); out.Null || err != nil {
			return err
		}
		switch err := invoke(); {
		case err == nil:
		case f.FailsToNull || errors.Is(err, vec.ErrNull):
			out.Null = true
		case f.Shape == logical.Checked:
			return vec.Fault(f.Failure)
		default:
			return err
		}
		return nil
	}}
}
