package codegen

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// expr emits what e needs in b, and returns its value.
func (b *block) expr(e *logical.Expr) value {
	v := b.evaluate(e)
	v.Type, v.null = e.Type, b.simplify(v.null)
	return v
}

func (b *block) exprs(exprs []*logical.Expr) []value {
	values := make([]value, len(exprs))
	for i, e := range exprs {
		values[i] = b.expr(e)
	}
	return values
}

func (b *block) evaluate(e *logical.Expr) value {
	switch e.Op {
	case logical.OpColumn:
		return b.column(e.Column)
	case logical.OpConst:
		return b.literalValue(e.Type, e.Value)
	case logical.OpParam:
		return b.param(e.Param)
	case logical.OpRetype:
		return b.expr(e.Args[0])
	case logical.OpCall:
		return b.sharedCall(e)
	case logical.OpPrepared:
		return value{null: no, code: b.constant(lastWord(e.Func.Symbol.Name), b.invoke(e.Func, b.exprs(e.Args)))}
	case logical.OpType:
		return value{null: no, code: b.constant("type", b.data("type "+e.Type.String(), e.Type))}
	case logical.OpAnd, logical.OpOr:
		return b.connective(e)
	case logical.OpCase:
		return b.choice(e)
	case logical.OpCoalesce:
		return b.coalesce(e)
	case logical.OpIn:
		return b.membership(e)
	}

	args := b.exprs(e.Args)
	switch e.Op {
	case logical.OpNot:
		return strictOver(e.Type, not(args[0].code), args...)
	case logical.OpIsNull:
		return value{code: args[0].null, null: no}
	case logical.OpSame:
		x, y := args[0], args[1]
		same := or(and(x.null, y.null), and(not(x.null), not(y.null), b.compare(logical.OpEq, x, y)))
		return value{code: same, null: no, costly: true}
	}
	v := strictOver(e.Type, b.compare(e.Op, args[0], args[1]), args...)
	v.costly = true
	return v
}

func (b *block) column(c *logical.Column) value {
	for scope := b; scope != nil; scope = scope.outer {
		if v, ok := scope.columns[c]; ok {
			return v
		}
	}
	return b.input(c)
}

// sharedCall evaluates a call that occurs several times in a loop only once, where an earlier one is in scope.
func (b *block) sharedCall(e *logical.Expr) value {
	key := e.String()
	if b.occurrences[key] < 2 || e.IsVolatile() {
		return b.call(e)
	}
	for scope := b; scope != nil; scope = scope.outer {
		if i := slices.IndexFunc(scope.shared[key], func(s sharedCall) bool { return s.expr.Equal(e) }); i >= 0 {
			return scope.shared[key][i].value
		}
	}
	v := b.settle(resultName(e.Func), b.call(e))
	b.shared[key] = append(b.shared[key], sharedCall{e, v})
	return v
}

var operatorResults = map[string]string{"+": "sum", "-": "difference", "*": "product", "/": "quotient", "//": "quotient", "%": "remainder", "||": "joined"}

func resultName(f *logical.Func) string {
	if name, ok := operatorResults[f.Name]; ok {
		return name
	}
	return unexported(f.Name)
}

func (b *block) call(e *logical.Expr) value {
	f, args := e.Func, b.exprs(e.Args)
	var strict []value
	for i, arg := range args {
		if f.TakesNullAt(i) {
			args[i] = b.settle("arg", arg)
		} else {
			strict = append(strict, arg)
		}
	}
	v := strictOver(e.Type, b.invoke(f, args), strict...)
	if exact, ok := b.provenArithmetic(e, args); ok {
		return exact
	}
	if f.Shape != logical.Total {
		return b.checkedCall(f, v)
	}
	// The runtime's arithmetic is harmless on whatever lies beneath a NULL, and needs no branch around it.
	harmless := strings.HasPrefix(f.Symbol.Package, RuntimePath) && !f.Volatile &&
		!slices.ContainsFunc(args, func(a value) bool { return a.Kind() == vec.TextKind })
	if v.guarded, v.costly = v.guarded || !harmless, true; f.Volatile {
		return b.settle(resultName(f), v)
	}
	return v
}

func (b *block) invoke(f *logical.Func, args []value) code {
	var codes []code
	if f.TakesPad {
		codes = append(codes, b.hoist("pad", frame.dot("Pad").dot("Wipe").call()))
	}
	for i, arg := range args {
		if codes = append(codes, arg.code); f.TakesNullAt(i) {
			codes = append(codes, arg.null)
		}
	}
	if _, method, ok := strings.Cut(f.Symbol.Name, "."); ok {
		return codes[0].dot(method).call(codes[1:]...)
	}
	return b.symbol(f.Symbol).call(codes...)
}

// checkedCall makes a call that can fail, only if its arguments are not NULL.
func (b *block) checkedCall(f *logical.Func, call value) value {
	if call.null.is(no) {
		return b.attempt(f, call)
	}
	result := b.newHolder(resultName(f), call.Type, true)
	b.when(not(call.null), func(b *block) { b.set(result, b.attempt(f, call)) })
	return result.value()
}

func (b *block) attempt(f *logical.Func, call value) value {
	outcome := map[logical.Shape]string{logical.Checked: "ok", logical.Fallible: "err"}[f.Shape]
	vars := b.define(call.code, resultName(f), outcome)
	v, status := value{Type: call.Type, code: vars[0].read(), null: no}, vars[1].read()
	failed, failure := infix("!=", status, ident("nil")), status
	if f.Shape == logical.Checked {
		failed, failure = not(status), b.vec("Fault").call(stringCode(f.Failure))
	}
	if f.GivesNull() {
		v.null, v.guarded = failed, true
	}
	if f.MayBeNull {
		failed = and(failed, infix("!=", status, b.vec("ErrNull")))
	}
	if f.CanFail() {
		b.add(jen.If(failed.jen()).Block(jen.Return(failure.jen())))
	}
	return v
}

// provenArithmetic uses Go's plain operator, in the variant of a loop that
// runs only on batches whose bounds rule out overflow.
func (b *block) provenArithmetic(e *logical.Expr, args []value) (value, bool) {
	operator := e.Func.Operator
	lowest, highest := e.Type.Range()
	if b.proof == nil || operator == "" || lowest == 0 || args[0].constant && args[1].constant ||
		args[0].magnitude.key == "" || args[1].magnitude.key == "" {
		return value{}, false
	}
	v := strictOver(e.Type, infix(operator, args[0].code, args[1].code), args...)
	v.costly, v.magnitude = true, infix(strings.Replace(operator, "-", "+", 1), args[0].magnitude, args[1].magnitude)
	b.proof.require(v.magnitude, highest)
	return v, true
}

// maxComparedMembers is the length up to which comparing beats looking up.
const maxComparedMembers = 8

var valueConstructors = [...]string{"IntValue", "FloatValue", "WideValue", "PeriodValue", "TextValue"}

func (b *block) membership(e *logical.Expr) value {
	x := b.settle("member", b.expr(e.Args[0]))
	if len(e.Set) <= maxComparedMembers {
		var tests []code
		for _, member := range e.Set {
			tests = append(tests, b.compare(logical.OpEq, x, b.literalValue(x.Type, member)))
		}
		x.costly = true
		return strictOver(e.Type, or(tests...), x)
	}
	var list []byte
	for _, member := range e.Set {
		list = vec.AppendElement(list, x.Type, member)
	}
	kind := x.Kind()
	set := b.constant("set", b.vec("SetOfList").call(b.data(forms[kind].goType, kind), stringCode(string(list))))
	has := set.dot("Has").call(b.vec(valueConstructors[kind]).call(b.stored(x.Type, x.code)))
	if kind == vec.IntKind {
		has = set.dot("HasInt").call(b.stored(x.Type, x.code))
	}
	v := strictOver(e.Type, has, x)
	v.costly = true
	return v
}
