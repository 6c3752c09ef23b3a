package logical

import (
	"reflect"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// The constructors here make a Func from a top-level Go function or a method
// expression. There is one for each shape and number of parameters, which gives
// the interpreter typed closures where reflection would cost forty times as much.

func newFunc[R any](name string, function any, shape Shape, bind func(args []Slot, result *R) func() error) *Func {
	return &Func{
		Name: name, Symbol: symbolOf(function), Shape: shape, TakesPad: takesPad(reflect.TypeOf(function)),
		Bind:      func(args []Slot, result Slot) func() error { return bind(args, result.(*R)) },
		NewResult: func() Slot { return new(R) },
	}
}

func takesPad(function reflect.Type) bool {
	return function.NumIn() > 0 && function.In(0) == reflect.TypeFor[*vec.Pad]()
}

func failedUnless(ok bool) error {
	if ok {
		return nil
	}
	return ErrFailed
}

// Total0 describes a Total function of no parameters.
func Total0[R any](name string, f func() R) *Func {
	return newFunc(name, f, Total, func(_ []Slot, r *R) func() error {
		return func() error { *r = f(); return nil }
	})
}

// Total1 describes a Total function of one parameter.
func Total1[A, R any](name string, f func(A) R) *Func {
	return newFunc(name, f, Total, func(args []Slot, r *R) func() error {
		a := args[0].(*A)
		return func() error { *r = f(*a); return nil }
	})
}

// Total2 describes a Total function of two parameters.
func Total2[A, B, R any](name string, f func(A, B) R) *Func {
	return newFunc(name, f, Total, func(args []Slot, r *R) func() error {
		a, b := args[0].(*A), args[1].(*B)
		return func() error { *r = f(*a, *b); return nil }
	})
}

// Total3 describes a Total function of three parameters.
func Total3[A, B, C, R any](name string, f func(A, B, C) R) *Func {
	return newFunc(name, f, Total, func(args []Slot, r *R) func() error {
		a, b, c := args[0].(*A), args[1].(*B), args[2].(*C)
		return func() error { *r = f(*a, *b, *c); return nil }
	})
}

// Total4 describes a Total function of four parameters.
func Total4[A, B, C, D, R any](name string, f func(A, B, C, D) R) *Func {
	return newFunc(name, f, Total, func(args []Slot, r *R) func() error {
		a, b, c, d := args[0].(*A), args[1].(*B), args[2].(*C), args[3].(*D)
		return func() error { *r = f(*a, *b, *c, *d); return nil }
	})
}

// Checked1 describes a Checked function of one parameter.
func Checked1[A, R any](name string, f func(A) (R, bool)) *Func {
	return newFunc(name, f, Checked, func(args []Slot, r *R) func() error {
		a := args[0].(*A)
		return func() error { x, ok := f(*a); *r = x; return failedUnless(ok) }
	})
}

// Checked2 describes a Checked function of two parameters.
func Checked2[A, B, R any](name string, f func(A, B) (R, bool)) *Func {
	return newFunc(name, f, Checked, func(args []Slot, r *R) func() error {
		a, b := args[0].(*A), args[1].(*B)
		return func() error { x, ok := f(*a, *b); *r = x; return failedUnless(ok) }
	})
}

// Checked3 describes a Checked function of three parameters.
func Checked3[A, B, C, R any](name string, f func(A, B, C) (R, bool)) *Func {
	return newFunc(name, f, Checked, func(args []Slot, r *R) func() error {
		a, b, c := args[0].(*A), args[1].(*B), args[2].(*C)
		return func() error { x, ok := f(*a, *b, *c); *r = x; return failedUnless(ok) }
	})
}

// Checked4 describes a Checked function of four parameters.
func Checked4[A, B, C, D, R any](name string, f func(A, B, C, D) (R, bool)) *Func {
	return newFunc(name, f, Checked, func(args []Slot, r *R) func() error {
		a, b, c, d := args[0].(*A), args[1].(*B), args[2].(*C), args[3].(*D)
		return func() error { x, ok := f(*a, *b, *c, *d); *r = x; return failedUnless(ok) }
	})
}

// Fallible1 describes a Fallible function of one parameter.
func Fallible1[A, R any](name string, f func(A) (R, error)) *Func {
	return newFunc(name, f, Fallible, func(args []Slot, r *R) func() error {
		a := args[0].(*A)
		return func() (err error) { *r, err = f(*a); return err }
	})
}

// Fallible2 describes a Fallible function of two parameters.
func Fallible2[A, B, R any](name string, f func(A, B) (R, error)) *Func {
	return newFunc(name, f, Fallible, func(args []Slot, r *R) func() error {
		a, b := args[0].(*A), args[1].(*B)
		return func() (err error) { *r, err = f(*a, *b); return err }
	})
}

// Fallible3 describes a Fallible function of three parameters.
func Fallible3[A, B, C, R any](name string, f func(A, B, C) (R, error)) *Func {
	return newFunc(name, f, Fallible, func(args []Slot, r *R) func() error {
		a, b, c := args[0].(*A), args[1].(*B), args[2].(*C)
		return func() (err error) { *r, err = f(*a, *b, *c); return err }
	})
}

// Fallible4 describes a Fallible function of four parameters.
func Fallible4[A, B, C, D, R any](name string, f func(A, B, C, D) (R, error)) *Func {
	return newFunc(name, f, Fallible, func(args []Slot, r *R) func() error {
		a, b, c, d := args[0].(*A), args[1].(*B), args[2].(*C), args[3].(*D)
		return func() (err error) { *r, err = f(*a, *b, *c, *d); return err }
	})
}
