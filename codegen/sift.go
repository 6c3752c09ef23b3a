package codegen

import (
	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// A branch on a filter is mispredicted whenever the rows that pass are scattered.
// So the cheap filters at either end of a loop are counted instead.

// passed is where a loop lists the rows that pass.
func (f *function) passed() code { return f.hoist("passed", frame.dot("MakePassed").call(rowCount)) }

// sift gives the first filters a loop of their own, which lists the rows that b is to see.
// It returns the other steps, and a function that puts b in its loop, after that one.
func (b *block) sift(steps []physical.Step) (rest []physical.Step, loops func() []jen.Code) {
	var conds []code
	for ; len(steps) > 0 && steps[0].Column == nil && isPlain(steps[0].Expr, b.mayInline); steps = steps[1:] {
		trial := b.newBlock(nil)
		cond := trial.holds(steps[0].Expr, true)
		if len(trial.statements) > 0 { // they may fail on a row that an earlier filter drops
			break
		}
		conds = append(conds, cond)
	}
	if len(conds) == 0 {
		return steps, func() []jen.Code { return []jen.Code{overRows(b)} }
	}

	passes, first := and(conds...), b.newBlock(nil)
	passed, sifted := b.passed(), b.prelude.let("sifted", intCode(0))
	first.assign(passed.index(sifted), ident("int32").call(row))
	first.add(sifted.jen().Op("+=").Int().Call(b.bit(passes).jen()))
	b.assume(passes)
	b.readsRow = false
	return steps, func() []jen.Code {
		each := jen.List(jen.Id("_"), row.jen()).Op(":=").Range().Add(passed.upTo(sifted).jen())
		if !b.readsRow {
			each = jen.Range().Add(sifted.jen())
		}
		return []jen.Code{overRows(first), jen.For(each).Block(b.statements...)}
	}
}

// splitLastTests takes off the final filters that need no branch.
func splitLastTests(steps []physical.Step) (before, last []physical.Step) {
	at := len(steps)
	for at > 0 && steps[at-1].Column == nil && (at == len(steps) || isCheap(steps[at].Expr)) {
		at--
	}
	return steps[:at], steps[at:]
}

// passing returns 1 if a row passes all the tests, and otherwise 0.
func (b *block) passing(tests []physical.Step) code {
	if len(tests) == 0 {
		return intCode(1)
	}
	var bits []code
	for _, test := range tests {
		if cond := b.holds(test.Expr, true); isCheap(test.Expr) {
			bits = append(bits, b.bit(cond))
		} else {
			bits = append(bits, b.vec("Bit").call(cond))
		}
	}
	return infix("&", bits...)
}

// bit returns 1 if cond holds, and otherwise 0. It evaluates all of cond.
func (b *block) bit(cond code) code {
	if cond.operator != "&&" && cond.operator != "||" {
		return b.vec("Bit").call(cond)
	}
	bits := make([]code, len(cond.operands))
	for i, term := range cond.operands {
		bits[i] = b.bit(term)
	}
	return infix(cond.operator[:1], bits...)
}

// isCheap reports whether a condition is better evaluated for every row than jumped around.
func isCheap(e *logical.Expr) bool { return isPlain(e, func(*logical.Func) bool { return false }) }

// mayInline reports whether a call can be one of Go's operators.
func (f *function) mayInline(called *logical.Func) bool {
	return called.Operator != "" && (f.proof != nil || called.Shape == logical.Total)
}

// isPlain reports whether e is short, has no text and no choice, and calls only what is allowed.
func isPlain(e *logical.Expr, allowed func(*logical.Func) bool) bool {
	const maxSize = 32
	size := 0
	return !e.Any(func(e *logical.Expr) bool {
		size++
		return size > maxSize || e.Op == logical.OpCall && !allowed(e.Func) ||
			e.Op == logical.OpCase || e.Op == logical.OpCoalesce || e.Type.Kind() == vec.TextKind
	})
}
