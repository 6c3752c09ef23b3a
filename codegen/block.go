package codegen

import (
	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

// block is a list of statements, with what is known at its end.
type block struct {
	*function
	outer      *block
	statements []jen.Code

	columns map[*logical.Column]value
	// shared holds the calls that are evaluated already, by their printed form.
	shared map[string][]sharedCall
	// facts holds the keys of conditions that are known to be false here.
	facts map[string]bool
}

type sharedCall struct {
	expr  *logical.Expr
	value value
}

func (f *function) newBlock(outer *block) *block {
	return &block{function: f, outer: outer, columns: map[*logical.Column]value{}, shared: map[string][]sharedCall{}, facts: map[string]bool{}}
}

func (b *block) nested() *block { return b.newBlock(b) }

func (b *block) add(statements ...jen.Code) { b.statements = append(b.statements, statements...) }

// local is a variable of the generated function.
type local struct {
	name string
	used bool
	// after follows its declaration, and becomes a blank use if nothing else reads it, which Go would refuse.
	after *jen.Statement
}

// variables names new variables. Their declaration must be added next, through declare.
func (b *block) variables(hints ...string) (vars []*local) {
	for _, hint := range hints {
		vars = append(vars, &local{name: b.names.fresh(hint), after: jen.Null()})
	}
	b.locals = append(b.locals, vars...)
	return vars
}

func (l *local) read() code {
	return primary(l.name, func() *jen.Statement { l.used = true; return jen.Id(l.name) })
}

// target is the variable on the left of an assignment, which is not a use.
func (l *local) target() code { return ident(l.name) }

// define emits `a, b := c`.
func (b *block) define(c code, hints ...string) []*local {
	vars := b.variables(hints...)
	b.add(jen.ListFunc(func(g *jen.Group) {
		for _, v := range vars {
			g.Id(v.name)
		}
	}).Op(":=").Add(c.jen()))
	for _, v := range vars {
		b.add(v.after)
	}
	return vars
}

// let gives c a name.
func (b *block) let(hint string, c code) code { return b.define(c, hint)[0].read() }

// variable emits `var x T`.
func (b *block) variable(hint string, goType code) *local {
	v := b.variables(hint)[0]
	b.add(jen.Var().Id(v.name).Add(goType.jen()), v.after)
	return v
}

func (b *block) assign(target, c code) { b.add(target.jen().Op("=").Add(c.jen())) }

// when emits then under a condition.
func (b *block) when(cond code, then func(*block)) {
	switch {
	case cond.is(no):
	case cond.is(yes):
		then(b)
	default:
		inner := b.nested()
		inner.assume(cond)
		then(inner)
		b.add(jen.If(cond.jen()).Block(inner.statements...))
	}
}

// leaveUnless emits a jump that is taken unless cond holds.
func (b *block) leaveUnless(cond code, jump *jen.Statement) {
	if !cond.is(yes) {
		b.add(jen.If(not(cond).jen()).Block(jump))
		b.assume(cond)
	}
}

// assume notes that cond holds, so that NULL flags which it tests are not tested again.
func (b *block) assume(cond code) {
	switch cond.operator {
	case "&&":
		for _, term := range cond.operands {
			b.assume(term)
		}
	case "!":
		b.facts[cond.operands[0].key] = true
	}
}

// simplify drops from a NULL test the flags that are known to be false.
func (b *block) simplify(null code) code {
	if null.operator == "||" {
		terms := make([]code, len(null.operands))
		for i, term := range null.operands {
			terms[i] = b.simplify(term)
		}
		return or(terms...)
	}
	for scope := b; scope != nil; scope = scope.outer {
		if scope.facts[null.key] {
			return no
		}
	}
	return null
}
