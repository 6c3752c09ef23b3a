package program

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Args gives the value of a parameter, in its type.
type Args func(script.Param) (vec.Value, error)

func (a Args) value(p script.Param) (vec.Value, error) {
	if a == nil {
		a = Params(nil).Value
	}
	value, err := a(p)
	if err == nil && value.Null && !p.Nullable {
		err = Usagef("parameter %s cannot be NULL", p.Name)
	}
	return value, err
}

// Args returns the values of a step's parameters: those that EXECUTE lists, or else the given ones.
func (r *Runner) Args(ctx context.Context, step *script.Step, given Args) (Args, error) {
	if step.Args == nil {
		return given, nil
	}
	row, err := r.row(ctx, step.Args, given)
	return func(p script.Param) (vec.Value, error) {
		return row[slices.IndexFunc(step.Args.Fields, func(f vec.Field) bool { return f.Name == p.Name })], nil
	}, err
}

// row runs a query that gives one row.
func (r *Runner) row(ctx context.Context, q *script.Query, args Args) (row []vec.Value, err error) {
	env, err := r.Env(q, args)
	if err != nil {
		return nil, err
	}
	err = r.execute(ctx, q, env, exec.InOrder(func(b *vec.Batch) error {
		for _, column := range b.Cols {
			value := column.Get(0)
			value.Str = strings.Clone(value.Str)
			row = append(row, value)
		}
		return nil
	}))
	return row, err
}

// Params holds parameters as a command line gives them: as text, by name in lower case, with several texts for a list.
type Params map[string][]string

// Value is an Args that casts each text to its parameter's type.
func (given Params) Value(p script.Param) (vec.Value, error) {
	texts := given[strings.ToLower(p.Name)]
	switch {
	case len(texts) == 0:
		return vec.Value{}, Usagef("parameter %s has no value; give one of type %s with -p %[1]s=VALUE", p.Name, p.Type)
	case p.Type.ID == vec.List:
		var list []byte
		for _, text := range texts {
			element, err := parseParam(p.Name, p.Type.Elem(), text)
			if err != nil {
				return element, err
			}
			list = vec.AppendElement(list, p.Type.Elem(), element)
		}
		return vec.TextValue(string(list)), nil
	case len(texts) > 1:
		return vec.Value{}, Usagef("parameter %s takes one value, and is given %d", p.Name, len(texts))
	}
	return parseParam(p.Name, p.Type, texts[0])
}

// parseParam is a cast that refuses to round, since n > 1.5 is not n > 2.
func parseParam(name string, t vec.Type, text string) (vec.Value, error) {
	value, err := spell.Parse(t, text)
	if err != nil {
		return value, Usagef("parameter %s: %w", name, err)
	}
	if given, ok := spell.ParseFloat(text); ok && (t.IsInteger() || t.ID == vec.Decimal) {
		if kept, _ := spell.ParseFloat(string(spell.Append(nil, t, value))); kept != given {
			return value, Usagef("parameter %s: %s would be rounded to fit %s", name, spell.Quote(text), t)
		}
	}
	return value, nil
}

// Check returns an error unless each of needed has a valid value.
func (given Params) Check(needed []script.Param) error {
	for _, p := range needed {
		if _, err := given.Value(p); err != nil {
			return err
		}
	}
	return nil
}

// CheckKnown returns an error if a name is given that is not among the known parameters.
func (given Params) CheckKnown(known []script.Param) error {
	names := map[string]bool{}
	for _, p := range known {
		names[strings.ToLower(p.Name)] = true
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !names[name] {
			return Usagef("there is no parameter %q%s", name, choices("parameters", slices.Sorted(maps.Keys(names))))
		}
	}
	return nil
}

// choices ends a message about a name that is not there.
func choices(plural string, names []string) string {
	if len(names) == 0 {
		return "; the script has none"
	}
	return fmt.Sprintf("; the %s are %s", plural, strings.Join(names, ", "))
}

// UnknownName returns the error for a statement's name that is not among a script's.
func UnknownName(name string, names []string) error {
	return Usagef("there is no statement named %q%s", name, choices("names", names))
}
