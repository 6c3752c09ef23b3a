package codegen

import (
	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// holds returns the Go condition that e is want, and so not NULL. Asking this
// way keeps three-valued logic out of filters, which care for one outcome only.
func (b *block) holds(e *logical.Expr, want bool) code {
	switch e.Op {
	case logical.OpNot:
		return b.holds(e.Args[0], !want)
	case logical.OpAnd, logical.OpOr:
		return b.inSequence(e.Args, want, e.Op == logical.OpAnd == want)
	}
	v := b.expr(e)
	if !want {
		v.code = not(v.code)
	}
	return and(not(v.null), v.code)
}

// inSequence tests whether all of terms are want, or else whether any is, and stops as soon as it knows.
func (b *block) inSequence(terms []*logical.Expr, want, all bool) code {
	conds := []code{b.holds(terms[0], want)}
	for _, term := range terms[1:] {
		inner := b.nested()
		cond := inner.holds(term, want)
		if len(inner.statements) == 0 {
			conds = append(conds, cond)
			continue
		}
		// The term needs statements, which an operator cannot skip.
		outcome := b.define(connect(all, conds), "holds")[0]
		undecided := outcome.read()
		if !all {
			undecided = not(undecided)
		}
		inner.assign(outcome.target(), cond)
		b.add(jen.If(undecided.jen()).Block(inner.statements...))
		conds = []code{outcome.read()}
	}
	return connect(all, conds)
}

// connective gives the value of AND or OR.
func (b *block) connective(e *logical.Expr) value {
	if !b.nullable(e) {
		return value{code: b.holds(e, true), null: no, costly: true}
	}
	decided, unknown := b.variable("decided", ident("bool")), b.variable("unknown", ident("bool"))
	for _, term := range e.Args {
		b.when(not(decided.read()), func(b *block) {
			v := b.expr(term)
			if e.Op == logical.OpAnd {
				v.code = not(v.code)
			}
			if b.assign(decided.target(), and(not(v.null), v.code)); !v.null.is(no) {
				b.assign(unknown.target(), or(unknown.read(), v.null))
			}
		})
	}
	v := value{code: decided.read(), null: and(unknown.read(), not(decided.read()))}
	if e.Op == logical.OpAnd {
		v.code = not(v.code)
	}
	return v
}

// nullable reports whether e can be NULL, from what is known in b.
func (b *block) nullable(e *logical.Expr) bool {
	var notNull logical.ColSet
	e.Any(func(e *logical.Expr) bool {
		if e.Op == logical.OpColumn && b.simplify(b.column(e.Column).null).is(no) {
			notNull.Add(e.Column)
		}
		return false
	})
	return e.Nullable(notNull)
}

// choice gives the value of CASE.
func (b *block) choice(e *logical.Expr) value {
	if b.canPick(e.Args) {
		return value{code: b.pick(e.Type, e.Args), null: no, costly: true}
	}
	result := b.newHolder("chosen", e.Type, b.nullable(e))
	b.branches(result, e.Args, b.holds(e.Args[0], true))
	return result.value()
}

// canPick reports whether a CASE has a few cheap conditions, and results that are at hand and not NULL.
func (b *block) canPick(args []*logical.Expr) bool {
	const maxConditions = 4
	isAtHand := func(e *logical.Expr) bool {
		op := e.Bare().Op
		return (op == logical.OpColumn || op == logical.OpConst) && !b.nullable(e)
	}
	if len(args) > 2*maxConditions+1 {
		return false
	}
	for ; len(args) > 1; args = args[2:] {
		if !isCheap(args[0]) || !isAtHand(args[1]) {
			return false
		}
	}
	return isAtHand(args[0])
}

// pick gives the value of a CASE without a branch.
func (b *block) pick(t vec.Type, args []*logical.Expr) code {
	if len(args) == 1 {
		return b.expr(args[0]).code
	}
	return b.vec("Pick").index(b.goType(t)).call(b.bit(b.holds(args[0], true)), b.expr(args[1]).code, b.pick(t, args[2:]))
}

// branches emits a switch over the arguments of a CASE, given its first condition.
// A later condition that needs statements starts another switch, in the default case.
func (b *block) branches(result holder, args []*logical.Expr, cond code) {
	var conds []code
	var bodies []*block
	rest := b.nested()
	for {
		body := b.nested()
		body.assume(cond)
		body.set(result, body.expr(args[1]))
		conds, bodies, args = append(conds, cond), append(bodies, body), args[2:]
		if len(args) == 1 {
			rest.set(result, rest.expr(args[0]))
			break
		}
		if cond = rest.holds(args[0], true); len(rest.statements) > 0 {
			rest.branches(result, args, cond)
			break
		}
	}
	if len(conds) == 1 {
		statement := jen.If(conds[0].jen()).Block(bodies[0].statements...)
		if len(rest.statements) > 0 {
			statement.Else().Block(rest.statements...)
		}
		b.add(statement)
		return
	}
	b.add(jen.Switch().BlockFunc(func(g *jen.Group) {
		for i, cond := range conds {
			g.Case(cond.jen()).Block(bodies[i].statements...)
		}
		if len(rest.statements) > 0 {
			g.Default().Block(rest.statements...)
		}
	}))
}

func (b *block) coalesce(e *logical.Expr) value {
	result := b.newHolder("first", e.Type, true)
	b.set(result, b.expr(e.Args[0]))
	for _, arg := range e.Args[1:] {
		b.when(result.null.read(), func(b *block) { b.set(result, b.expr(arg)) })
	}
	v := result.value()
	if !b.nullable(e) {
		v.null = no
	}
	return v
}
