package function

import (
	"strings"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func init() {
	one, two := takes(varchar), takes(varchar, varchar)
	counted := takes(varchar, bigint)
	register("Text",
		row("||", "Joins texts or lists. Other values become text, and NULL gives NULL.", "'a' || 1", "a1",
			takes(anything, anything).builds(concatenate)),
		row("concat", "Joins values as text, passing over NULL.", "concat('a', NULL, 1)", "a1", takes(anything, anything).repeated().builds(concat)),
		row("length len char_length character_length", "Number of characters.", "length('été')", "3", one.gives(bigint, total1(fn.Length))),
		row("substring substr", "Characters from a position, which counts from 1 or back from -1.", "substring('héllo', 2, 3)", "éll",
			takes(varchar, bigint, bigint).gives(varchar, total3(fn.Substring)), counted.gives(varchar, total2(fn.SubstringFrom))),
		row("left", "The first n characters, or all but the last -n.", "left('héllo', 2)", "hé", counted.gives(varchar, total2(fn.Left))),
		row("right", "The last n characters, or all but the first -n.", "right('héllo', -1)", "éllo", counted.gives(varchar, total2(fn.Right))),
		row("upper ucase", "Converts to upper case.", "upper('été')", "ÉTÉ", one.gives(varchar, total1(strings.ToUpper))),
		row("lower lcase", "Converts to lower case.", "lower('ÉTÉ')", "été", one.gives(varchar, total1(strings.ToLower))),
		row("contains", "Whether text holds another.", "contains('hello', 'ell')", "true", two.gives(boolean, total2(strings.Contains))),
		row("starts_with prefix startswith ^@", "Whether text starts with another.", "starts_with('hello', 'he')", "true",
			two.gives(boolean, total2(strings.HasPrefix))),
		row("ends_with suffix endswith", "Whether text ends with another.", "ends_with('hello', 'he')", "false",
			two.gives(boolean, total2(strings.HasSuffix))),
	)
}

// concatenationType returns the type of the lists or BLOBs being joined, and otherwise VARCHAR.
func concatenationType(args []*logical.Expr) (vec.Type, error) {
	for _, arg := range args {
		if arg.Type.ID == vec.List {
			return commonType(args...)
		}
	}
	if t, err := commonType(args...); err == nil && t.ID == vec.Blob {
		return t, nil
	}
	return varchar.typ, nil
}

func concatenate(c call) (*logical.Expr, error) {
	t, err := concatenationType(c.args)
	if err != nil {
		return nil, err
	}
	args := convertAll(c.args, t)
	if left := args[0]; left.Op == logical.OpCall && left.Func.Name == c.name && len(left.Args) == 2 {
		return c.joined(t, left.Args[0], left.Args[1], args[1]), nil // one allocation for two
	}
	return c.joined(t, args...), nil
}

func concat(c call) (*logical.Expr, error) {
	t, err := concatenationType(c.args)
	if err != nil {
		return nil, err
	}
	if t.ID == vec.Blob {
		t = varchar.typ
	}
	args := convertAll(c.args, t)
	for i, arg := range args {
		args[i] = logical.Coalesce(arg, logical.Const(t, vec.TextValue("")))
	}
	return c.joined(t, args...), nil
}
