package function

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/eval"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// param is what a parameter takes: arguments that it accepts as they are, and others that convert to its type.
type param struct {
	name    string
	typ     vec.Type
	accepts func(vec.Type) bool
}

func exactly(t vec.Type) param { return param{t.String(), t, t.Equal} }

func family(name string, otherwise vec.Type, ids ...vec.ID) param {
	return param{name, otherwise, func(t vec.Type) bool { return slices.Contains(ids, t.ID) }}
}

// The parameters. Those of one type also stand for results.
var (
	boolean     = exactly(vec.Boolean.Type())
	tinyint     = exactly(vec.TinyInt.Type())
	integer     = exactly(vec.Integer.Type())
	bigint      = exactly(vec.BigInt.Type())
	hugeint     = exactly(vec.HugeInt.Type())
	ubigint     = exactly(vec.UBigInt.Type())
	float       = exactly(vec.Float.Type())
	double      = exactly(vec.Double.Type())
	varchar     = exactly(vec.Varchar.Type())
	blob        = exactly(vec.Blob.Type())
	date        = exactly(vec.Date.Type())
	timeOfDay   = exactly(vec.Time.Type())
	timestamp   = exactly(vec.Timestamp.Type())
	timestampTZ = exactly(vec.TimestampTZ.Type())
	interval    = exactly(vec.Interval.Type())

	anything   = param{name: "any", accepts: func(vec.Type) bool { return true }}
	anyInteger = param{"integer", bigint.typ, vec.Type.IsInteger}
	anyExact   = param{"integer or DECIMAL", bigint.typ, isExact}
	anyNumber  = param{"number", double.typ, vec.Type.IsNumeric}
	// operand is a number, or an untyped NULL or parameter that is to take its neighbour's type.
	operand      = param{"number", double.typ, func(t vec.Type) bool { return t.IsNumeric() || t.ID == vec.Null }}
	anyDecimal   = family("DECIMAL", vec.Type{}, vec.Decimal)
	anyTimestamp = family("TIMESTAMP", timestamp.typ, vec.Timestamp, vec.TimestampTZ)
	anyList      = family("list", vec.ListOf(vec.Type{}), vec.List)
	anyMap       = family("map", vec.MapOf(vec.Type{}, vec.Type{}), vec.Map)
	anyStruct    = family("struct", vec.Type{}, vec.Struct)

	// same is the result whose type is that of the first argument.
	same = param{}
)

// cost says how poor a match arg is, if it is one.
func (p param) cost(arg *logical.Expr) (int, bool) {
	switch {
	case arg.Type.ID == vec.Null:
		return int(vec.Bit(p.typ.IsNested())), p.accepts(arg.Type) || p.typ.ID != vec.Null // length(:s) is of text
	case p.accepts(arg.Type):
		return 0, true
	case isTextLiteral(arg):
		return textLiteralCost, p.typ.ID != vec.Null && !p.typ.IsNested()
	}
	return conversionCost(p.typ), widens(arg.Type, p.typ) || literalFits(arg, p.typ)
}

// overload is one way to call a function.
type overload struct {
	params []param
	// defaults are the values of the last parameters, where they are left out.
	defaults []*logical.Expr
	// variadic lets the last parameter stand for any number of arguments, none included.
	variadic bool
	build    builder
}

// builder makes the expression for a call whose arguments suit the overload.
type builder func(c call) (*logical.Expr, error)

func takes(params ...param) overload { return overload{params: params} }

func (o overload) repeated() overload {
	o.variadic = true
	return o
}

func (o overload) defaulting(values ...*logical.Expr) overload {
	o.defaults = values
	return o
}

func (o overload) builds(build builder) overload {
	o.build = build
	return o
}

// gives makes the overload a call of f with the arguments, and then any constants.
func (o overload) gives(result param, f *logical.Func, constants ...*logical.Expr) overload {
	return o.builds(func(c call) (*logical.Expr, error) {
		t := result.typ
		if result.accepts == nil {
			t = c.args[0].Type
		}
		return c.invoke(f, t, slices.Concat(c.args, constants)...), nil
	})
}

// swapped returns an overload of two parameters that takes its arguments the other way round.
func (o overload) swapped() overload {
	return takes(o.params[1], o.params[0]).builds(func(c call) (*logical.Expr, error) {
		return o.build(c.with(c.args[1], c.args[0]))
	})
}

// unchanged is the builder that returns the first argument.
func unchanged(c call) (*logical.Expr, error) { return c.args[0], nil }

func (o overload) param(i int) param { return o.params[min(i, len(o.params)-1)] }

func (o overload) cost(args []*logical.Expr) (total int, ok bool) {
	if len(args) < len(o.params)-len(o.defaults)-int(vec.Bit(o.variadic)) || len(args) > len(o.params) && !o.variadic {
		return 0, false
	}
	for i, arg := range args {
		cost, ok := o.param(i).cost(arg)
		if !ok {
			return 0, false
		}
		total += cost
	}
	return total, true
}

func (o overload) String() string {
	names := make([]string, len(o.params))
	for i, p := range o.params {
		if names[i] = p.name; i >= len(o.params)-len(o.defaults) {
			names[i] = "[" + p.name + "]"
		}
	}
	if o.variadic {
		names[len(names)-1] += "..."
	}
	return strings.Join(names, ", ")
}

// call is a use of a function.
type call struct {
	name string
	args []*logical.Expr
	// aggregation is nil unless the function is an aggregate.
	*aggregation
}

// with returns the call with other arguments.
func (c call) with(args ...*logical.Expr) call {
	c.args = args
	return c
}

// invoke returns a call of f, under this function's name unless f has its own.
func (c call) invoke(f *logical.Func, result vec.Type, args ...*logical.Expr) *logical.Expr {
	return logical.Call(named(c.name, f), result, args...)
}

// constant returns the value of an argument that must be known when the query is planned.
func (c call) constant(i int) (vec.Value, error) {
	if !eval.IsConstant(c.args[i]) {
		return vec.NullValue, fmt.Errorf("argument %d of %s must be a constant", i+1, c.name)
	}
	return eval.Constant(c.args[i])
}

// known returns e's value if it is a constant that can be evaluated and is not NULL.
func known(e *logical.Expr) (vec.Value, bool) {
	if !eval.IsConstant(e) {
		return vec.NullValue, false
	}
	v, err := eval.Constant(e)
	return v, err == nil && !v.Null
}

// resolve builds the cheapest overload. Of equals, the first listed wins.
func resolve(index map[string][]*Entry, name string, args []*logical.Expr, a *aggregation) (*logical.Expr, error) {
	rows := index[strings.ToLower(name)]
	if rows == nil {
		return nil, fmt.Errorf("unknown function %q%s", name, diag.Suggest(name, Names()))
	}
	c := call{args: settled(args), aggregation: a}
	var best overload
	var least int
	for _, e := range rows {
		for _, o := range e.overloads {
			if cost, ok := o.cost(c.args); ok && (best.build == nil || cost < least) {
				c.name, best, least = e.Name, o, cost
			}
		}
	}
	if best.build == nil {
		return nil, mismatch(name, rows, c.args)
	}
	for i, arg := range c.args {
		if p := best.param(i); !p.accepts(arg.Type) {
			c.args[i] = convert(arg, p.typ)
		}
	}
	if missing := len(best.params) - len(args); missing > 0 && !best.variadic {
		c.args = append(c.args, best.defaults[len(best.defaults)-missing:]...)
	}
	return best.build(c)
}

func mismatch(name string, rows []*Entry, args []*logical.Expr) error {
	var given, accepted []string
	for _, arg := range args {
		given = append(given, arg.Type.String())
	}
	for _, e := range rows {
		accepted = append(accepted, e.Signatures()...)
	}
	message := fmt.Sprintf("cannot apply %s to (%s)", name, strings.Join(given, ", "))
	if len(accepted) > 4 {
		return fmt.Errorf("%s; a cast may be needed", message)
	}
	return fmt.Errorf("%s; it takes (%s)", message, strings.Join(accepted, ") or ("))
}
