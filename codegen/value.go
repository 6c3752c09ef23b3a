package codegen

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// value is a SQL value in the generated program.
type value struct {
	vec.Type
	// code is in the type's Go form, and null is false for a value that is never NULL.
	code, null code
	// guarded means that code may be evaluated only where null is false.
	guarded bool
	// costly means that code does work, and so should be evaluated once.
	costly bool
	// constant means that code is an untyped Go constant.
	constant bool
	// magnitude, if it has a key, bounds the absolute value throughout the batch.
	magnitude code
}

// form says how generated code holds the values of one kind.
type form struct {
	goType, read, make, fromValue string
}

var forms = [...]form{
	vec.IntKind:      {"int64", "Ints", "MakeInts", "Int"},
	vec.FloatKind:    {"float64", "Floats()", "MakeFloats", "Float()"},
	vec.WideKind:     {"Int128", "Wides", "MakeWides", "Wide()"},
	vec.IntervalKind: {"Period", "Periods()", "MakePeriods", "Period()"},
	vec.TextKind:     {"string", "Texts()", "MakeTexts", "Str"},
}

// vec refers to a name in package vec.
func (f *File) vec(name string) code {
	return primary("vec."+name, func() *jen.Statement { return f.Runtime("vec", name) })
}

func (f *File) symbol(s logical.Symbol) code {
	return primary(s.Package+"."+s.Name, func() *jen.Statement { return f.qualified(s.Package, s.Name) })
}

// data spells a struct or enumeration of the runtime. Its key must identify it.
func (f *File) data(key string, v any) code {
	return primary(key, func() *jen.Statement { return jen.Add(f.Literal(v)) })
}

func (f *File) goType(t vec.Type) code {
	switch kind := t.Kind(); {
	case t.ID == vec.Boolean:
		return ident("bool")
	case kind == vec.WideKind || kind == vec.IntervalKind:
		return f.vec(forms[kind].goType)
	default:
		return ident(forms[kind].goType)
	}
}

// loaded converts what a vector holds to its Go form, and stored converts back. Only BOOLEAN differs.
func loaded(t vec.Type, c code) code {
	if t.ID == vec.Boolean {
		return infix("!=", c, intCode(0))
	}
	return c
}

func (f *File) stored(t vec.Type, c code) code {
	if t.ID == vec.Boolean {
		return f.vec("Bit").call(c)
	}
	return c
}

func (b *block) literalValue(t vec.Type, v vec.Value) value {
	out := value{Type: t, null: no, constant: true}
	if v.Null {
		out.null, v = yes, vec.Value{}
	}
	key := strconv.FormatInt(v.High, 10) + ":" + strconv.FormatInt(v.Int, 10)
	switch t.Kind() {
	case vec.FloatKind:
		out.code = floatCode(v.Float())
	case vec.TextKind:
		out.code = stringCode(v.Str)
	case vec.WideKind:
		// A composite literal is not allowed everywhere in a condition, and a call or variable is.
		if small, fits := v.Wide().Narrow(); fits {
			out.code = b.vec("Widen").call(intCode(small))
		} else {
			out.code = b.constant("number", b.data("wide "+key, v.Wide()))
		}
	case vec.IntervalKind:
		out.code = b.constant("interval", b.data("period "+key, v.Period()))
	default:
		out.code, out.magnitude = intCode(v.Int), floatCode(max(float64(v.Int), -float64(v.Int)))
		if t.ID == vec.Boolean {
			out.code = ident(strconv.FormatBool(v.Bool()))
		}
	}
	return out
}

// settle makes v cheap and safe to evaluate anywhere in b.
func (b *block) settle(hint string, v value) value {
	switch {
	case v.guarded && !v.null.is(no):
		held := b.variable(hint, b.goType(v.Type))
		b.when(not(v.null), func(b *block) { b.assign(held.target(), v.code) })
		v.code = held.read()
	case v.costly:
		v.code = b.let(hint, v.code)
	default:
		return v
	}
	v.guarded, v.costly, v.constant = false, false, false
	return v
}

// holder is a pair of variables that several branches assign a value to.
type holder struct {
	vec.Type
	code, null *local
}

// newHolder declares a holder. If nullable, it is NULL until assigned.
func (b *block) newHolder(hint string, t vec.Type, nullable bool) holder {
	h := holder{Type: t, code: b.variable(hint, b.goType(t))}
	if nullable {
		h.null = b.define(yes, h.code.name+"Null")[0]
	}
	return h
}

func (b *block) set(h holder, v value) {
	b.when(not(v.null), func(b *block) {
		if b.assign(h.code.target(), v.code); h.null != nil {
			b.assign(h.null.target(), no)
		}
	})
}

func (h holder) value() value {
	if h.null == nil {
		return value{Type: h.Type, code: h.code.read(), null: no}
	}
	return value{Type: h.Type, code: h.code.read(), null: h.null.read()}
}

// strictOver returns the value of c, which is NULL if any of its operands is.
func strictOver(t vec.Type, c code, operands ...value) value {
	v := value{Type: t, code: c, null: no}
	for _, o := range operands {
		v.null, v.guarded, v.costly = or(v.null, o.null), v.guarded || o.guarded, v.costly || o.costly
	}
	return v
}

var comparisons = map[logical.Op]string{
	logical.OpEq: "==", logical.OpNe: "!=", logical.OpLt: "<", logical.OpLe: "<=", logical.OpGt: ">", logical.OpGe: ">=",
}

// compare orders two values that are not NULL, as SQL does.
func (b *block) compare(op logical.Op, x, y value) code {
	operator, isEquality := comparisons[op], op == logical.OpEq || op == logical.OpNe
	switch kind := x.Kind(); {
	case kind == vec.FloatKind:
		return b.compareFloats(op, x, y)
	case kind == vec.IntervalKind:
		x.code, y.code = x.code.dot("Key").call(), y.code.dot("Key").call()
		fallthrough
	case kind == vec.WideKind:
		if !isEquality {
			return infix(operator, x.code.dot("Compare").call(y.code), intCode(0))
		}
	case !isEquality:
		x.code, y.code = b.stored(x.Type, x.code), b.stored(y.Type, y.code)
	}
	return infix(operator, x.code, y.code)
}

// compareFloats puts NaN above all else. Against an ordinary constant, Go's own operators can do that.
func (b *block) compareFloats(op logical.Op, x, y value) code {
	if _, err := strconv.ParseFloat(y.code.key, 64); err != nil || !y.constant {
		key := b.vec("FloatKey")
		return infix(comparisons[op], key.call(x.code), key.call(y.code))
	}
	if op == logical.OpGt || op == logical.OpGe {
		return not(infix(opposites[comparisons[op]], x.code, y.code).opaque())
	}
	return infix(comparisons[op], x.code, y.code).opaque()
}
