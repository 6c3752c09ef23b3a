package logical

import (
	"reflect"
	"runtime"
	"strings"
	"unsafe"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Func is one plain Go function that implements a SQL operation. The generator
// emits a call to its Symbol, and the interpreter calls it through Bind.
//
// Its parameters and result have the Go form of their SQL types: bool, int64,
// float64, vec.Int128, vec.Period or string. A string argument is valid for the
// batch only: the result may be part of it, but nothing else may keep it.
type Func struct {
	// Name is how plans print it, and how rules know it: "+", "cast", "like", "upper".
	Name   string
	Symbol Symbol
	Shape  Shape
	// Failure is the message for a Checked function's false.
	Failure string
	// FailsToNull turns every failure into NULL.
	FailsToNull bool
	// MayBeNull says that a Fallible function may return vec.ErrNull.
	MayBeNull bool
	// Volatile calls are never folded, shared, or moved.
	Volatile bool
	// TakesNull marks the arguments that may be NULL. Each is passed as its value and then a NULL flag.
	TakesNull []bool
	// TakesPad says that a *vec.Pad, on which to write the result, comes before the arguments.
	TakesPad bool
	// Operator is "+", "-" or "*" for a function of two int64 that is
	// Go's operator, and fails just when the result is outside its type's Range.
	Operator string

	// Bind returns a call that reads its arguments from, and stores its result in,
	// the slots given. A slot is a pointer to the Go type. A Checked function's false is ErrFailed.
	Bind func(args []Slot, result Slot) func() error
	// NewResult returns a slot for the result.
	NewResult func() Slot
}

// Shape is what a Func returns.
type Shape uint8

// The shapes.
const (
	Total    Shape = iota // T
	Checked               // (T, bool): cheap enough to inline
	Fallible              // (T, error)
)

// ErrFailed is a Checked function's false.
const ErrFailed = vec.Fault("failed")

// Symbol names a Go function or type. A method has the name "(*T).Method".
type Symbol struct{ Package, Name string }

// Slot is a pointer to a Go value. Its type is asserted when a call is bound, not when it is made.
type Slot any

// SlotOf returns the slot that views v in the Go form of t.
func SlotOf(v *vec.Value, t vec.Type) Slot {
	bits := unsafe.Pointer(v)
	switch t.Kind() {
	case vec.TextKind:
		return &v.Str
	case vec.FloatKind:
		return (*float64)(bits)
	case vec.WideKind:
		return (*vec.Int128)(bits)
	case vec.IntervalKind:
		return (*vec.Period)(bits)
	}
	if t.ID == vec.Boolean {
		return (*bool)(bits)
	}
	return &v.Int
}

// CanFail reports whether a call can raise an error.
func (f *Func) CanFail() bool { return f.Shape != Total && !f.FailsToNull }

// GivesNull reports whether arguments that are not NULL can give NULL.
func (f *Func) GivesNull() bool { return f.Shape != Total && (f.FailsToNull || f.MayBeNull) }

// TakesNullAt reports whether argument i may be NULL.
func (f *Func) TakesNullAt(i int) bool { return i < len(f.TakesNull) && f.TakesNull[i] }

// Same reports whether f and g, which may be nil, do the same.
func (f *Func) Same(g *Func) bool {
	return f == g || f != nil && g != nil && f.Symbol == g.Symbol && f.Name == g.Name && f.FailsToNull == g.FailsToNull
}

// Failing returns a copy of a Checked function that fails with message.
func (f Func) Failing(message string) *Func {
	f.Failure = message
	return &f
}

// OrNull returns a copy that gives NULL where f fails.
func (f Func) OrNull() *Func {
	f.FailsToNull = true
	return &f
}

// WithNull returns a copy of a Fallible function that may return vec.ErrNull.
func (f Func) WithNull() *Func {
	f.MayBeNull = true
	return &f
}

// symbolOf names a top-level function that is not generic, or a method expression.
func symbolOf(function any) Symbol {
	full := runtime.FuncForPC(reflect.ValueOf(function).Pointer()).Name()
	folder := strings.LastIndexByte(full, '/') + 1
	dot := folder + strings.IndexByte(full[folder:], '.')
	return Symbol{full[:dot], full[dot+1:]}
}
