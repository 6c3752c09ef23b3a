package sqlcgen

import (
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/internal/gotype"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/eval"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// arguments holds a constant for each parameter, by its position or its name in lower case.
type arguments map[string]*logical.Expr

func newArguments(values []any) (arguments, error) {
	args, position := make(arguments, len(values)), 0
	for _, x := range values {
		named, isNamed := x.(sql.NamedArg)
		if isNamed {
			x = named.Value
		}
		name := strings.ToLower(named.Name)
		if name == "" {
			position++
			name = strconv.Itoa(position)
		}
		if args[name] != nil {
			return nil, fmt.Errorf("parameter %s is given twice", name)
		}
		t, value, err := gotype.Value(x)
		if err != nil {
			return nil, fmt.Errorf("parameter %s: %w", name, err)
		}
		args[name] = logical.Const(t, value)
	}
	return args, nil
}

func (a arguments) types() map[string]vec.Type {
	types := make(map[string]vec.Type, len(a))
	for name, given := range a {
		types[name] = given.Type
	}
	return types
}

// checkKnown refuses an argument that no step has a parameter for.
func (a arguments) checkKnown(steps []*script.Step) error {
	var names []string
	unused := maps.Clone(a)
	for _, step := range steps {
		for _, p := range step.Params() {
			names = append(names, p.Name)
			delete(unused, strings.ToLower(p.Name))
		}
	}
	if len(unused) == 0 {
		return nil
	}
	first := slices.Min(slices.Collect(maps.Keys(unused)))
	if _, err := strconv.Atoi(first); err == nil {
		return fmt.Errorf("there is no parameter $%s; a value for :name is given as sql.Named(name, value)", first)
	}
	return fmt.Errorf("there is no parameter %q%s", first, diag.Suggest(first, names))
}

// value is a program.Args.
func (a arguments) value(p script.Param) (vec.Value, error) {
	given := a[strings.ToLower(p.Name)]
	switch {
	case given == nil:
		return vec.Value{}, fmt.Errorf("parameter %s has no value", p.Name)
	case given.Value.Null || given.Type.Equal(p.Type):
		return given.Value, nil
	case given.Type.ID == vec.Varchar && !p.Type.IsNested():
		return program.Params{strings.ToLower(p.Name): {given.Value.Str}}.Value(p)
	case given.Type.ID == vec.List && p.Type.ID == vec.List:
		var list []byte
		for e := range vec.Elements(given.Value.Str) {
			one := arguments{strings.ToLower(p.Name): logical.Const(given.Type.Elem(), e.Value())}
			value, err := one.value(script.Param{Name: p.Name, Type: p.Type.Elem()})
			if err != nil {
				return value, err
			}
			list = vec.AppendElement(list, p.Type.Elem(), value)
		}
		return vec.TextValue(string(list)), nil
	case given.Type.ID == vec.List:
		return vec.Value{}, fmt.Errorf("parameter %s takes one %s and is given a slice; a slice goes to IN (:name)", p.Name, p.Type)
	}
	value, err := castExactly(given, p.Type)
	if err != nil {
		err = fmt.Errorf("parameter %s: %w", p.Name, err)
	}
	return value, err
}

// castExactly refuses to round, since n > 1.5 is not n > 2.
func castExactly(given *logical.Expr, to vec.Type) (vec.Value, error) {
	value, err := cast(given, to)
	if kind := to.Kind(); err != nil || kind == vec.FloatKind || kind == vec.TextKind {
		return value, err
	}
	if back, err := cast(logical.Const(to, value), given.Type); err != nil || given.Type.Kind().Compare(back, given.Value) != 0 {
		return value, fmt.Errorf("%s would be rounded to fit %s", spell.Append(nil, given.Type, given.Value), to)
	}
	return value, nil
}

func cast(constant *logical.Expr, to vec.Type) (vec.Value, error) {
	e, err := function.Cast(constant, to)
	if err != nil {
		return vec.Value{}, err
	}
	return eval.Constant(e)
}
