package bind

import (
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// deferred is something that an expression needs a node for. A placeholder column
// stands for it until a stage knows where in the plan the expression goes.
type deferred struct {
	// A subquery has a join that lacks its left input, and that join's result.
	join   *logical.Join
	result *logical.Column
	joined bool // the join is in the plan, so that another use needs a copy

	// A value is computed once for several uses. A guarded one is computed only for the
	// rows that reach its first use, and so the others must come behind that.
	value   *logical.Expr
	guarded bool
}

func (b *binder) postpone(t vec.Type, d *deferred) *logical.Expr {
	placeholder := b.ids.NewColumn("deferred", t)
	b.deferred[placeholder] = d
	return logical.Ref(placeholder)
}

// holds reports whether e has a placeholder for which test is true.
func (b *binder) holds(e *logical.Expr, test func(*deferred) bool) bool {
	return len(b.deferred) > 0 && e.Any(func(e *logical.Expr) bool {
		d := b.deferred[e.Column]
		return d != nil && test(d)
	})
}

func (b *binder) isDeferred(e *logical.Expr) bool {
	return b.holds(e, func(*deferred) bool { return true })
}

func (b *binder) isGuarded(e *logical.Expr) bool {
	return b.holds(e, func(d *deferred) bool { return d.guarded })
}

// maxRepeated bounds the nodes that repeating one expression may add. Small ones
// are best repeated, for the optimizer to see, but nesting would double them without end.
const maxRepeated = 200

// share returns an expression with e's value that may be written the given number of times.
func (b *binder) share(e *logical.Expr, uses int) *logical.Expr {
	if b.repeatable(e, uses) {
		return e
	}
	return b.postpone(e.Type, &deferred{value: e, guarded: true})
}

func (b *binder) repeatable(e *logical.Expr, uses int) bool {
	if uses < 2 || len(e.Bare().Args) == 0 && !e.IsVolatile() && !b.isGuarded(e) {
		return true
	}
	added := 0
	tooLarge := e.Any(func(*logical.Expr) bool { added += uses - 1; return added > maxRepeated })
	return !tooLarge && !e.IsVolatile() && !b.isGuarded(e)
}

// inputsOf returns the columns that e reads, looking through placeholders.
func (b *binder) inputsOf(e *logical.Expr) (inputs logical.ColSet) {
	b.addInputs(&inputs, e)
	return inputs
}

func (b *binder) addInputs(inputs *logical.ColSet, exprs ...*logical.Expr) {
	for _, e := range exprs {
		b.addInputs(inputs, e.Args...)
		if e.Op != logical.OpColumn || inputs.Has(e.Column) {
			continue
		}
		inputs.Add(e.Column)
		switch d := b.deferred[e.Column]; {
		case d == nil:
		case d.value != nil:
			b.addInputs(inputs, d.value)
		default:
			b.addInputs(inputs, logical.Exprs(d.join)...)
			logical.Walk(d.join.Right, func(n logical.Node) { b.addInputs(inputs, logical.Exprs(n)...) })
		}
	}
}
