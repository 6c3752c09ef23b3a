package function

import (
	"errors"
	"fmt"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn/nested"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func init() {
	one, keyed := takes(anyMap), takes(anyMap, anything)
	register("Maps",
		row("map", "Makes a map of a list of keys and a list of values, or of keys and values in turn. Also written MAP {k: v}.",
			"map(['a', 'b'], [1, 2])", "{a=1, b=2}", takes(anything).repeated().builds(makeMap)),
		row("map_from_arrays", "map of two lists.", "map_from_arrays([1], ['a'])", "{1=a}", takes(anyList, anyList).builds(mapOfLists)),
		row("map_from_entries", "Makes a map of a list of pairs.", "map_from_entries([('a', 1)])", "{a=1}", takes(anyList).builds(mapOfEntries)),
		row("map_extract_value array_extract", "The value for a key, or NULL. Also written map[key].", "MAP {'a': 1}['a']", "1",
			keyed.builds(lookup(func(c call, found *logical.Expr) *logical.Expr { return c.onlyElement(found) }))),
		row("map_extract element_at", "The list of just the value for a key, or an empty list.", "map_extract(MAP {'a': 1}, 'a')", "[1]",
			keyed.builds(lookup(func(_ call, found *logical.Expr) *logical.Expr { return found }))),
		row("map_contains map_contains_key contains", "Whether a map has a key.", "map_contains(MAP {'a': 1}, 'b')", "false",
			keyed.builds(func(c call) (*logical.Expr, error) { return apply("list_contains", c.mapPart(0), c.args[1]) })),
		row("map_keys", "The list of keys.", "map_keys(MAP {'a': 1})", "[a]", one.builds(func(c call) (*logical.Expr, error) { return c.mapPart(0), nil })),
		row("map_values", "The list of values.", "map_values(MAP {'a': 1})", "[1]", one.builds(func(c call) (*logical.Expr, error) { return c.mapPart(1), nil })),
		row("map_entries", "The list of entries, as structs.", "map_entries(MAP {'a': 1})", "[{'key': a, 'value': 1}]",
			one.builds(func(c call) (*logical.Expr, error) {
				return logical.Retype(c.args[0], vec.ListOf(c.args[0].Type.Elem())), nil
			})),
		row("map_concat", "Merges maps. Of equal keys the last wins.", "map_concat(MAP {'a': 1}, MAP {'a': 2, 'b': 3})", "{a=2, b=3}",
			takes(anyMap, anyMap).repeated().builds(mergeMaps)),
		row("cardinality", "Number of entries or elements.", "cardinality(MAP {'a': 1})", "1", one.builds(cardinality), takes(anyList).builds(cardinality)),
	)
	register("Structs",
		row("struct_keys", "The list of the members' names.", "struct_keys({a: 1, b: 2})", "[a, b]", takes(anyStruct).builds(structKeys)),
	)
}

func mapOfLists(c call) (*logical.Expr, error) {
	return c.invoke(fallible2(nested.Map), vec.MapOf(c.args[0].Type.Elem(), c.args[1].Type.Elem()), c.args...), nil
}

var errUnpaired = errors.New("each key needs a value")

func makeMap(c call) (*logical.Expr, error) {
	if len(c.args) == 2 && openList.accepts(c.args[0].Type) && openList.accepts(c.args[1].Type) {
		return apply("map_from_arrays", c.args...)
	}
	if len(c.args)%2 != 0 {
		return nil, errUnpaired
	}
	var sides [2][]*logical.Expr
	for i, arg := range c.args {
		sides[i%2] = append(sides[i%2], arg)
	}
	keys, err := listValue(c.with(sides[0]...))
	if err != nil {
		return nil, err
	}
	values, err := listValue(c.with(sides[1]...))
	if err != nil {
		return nil, err
	}
	return mapOfLists(c.with(keys, values))
}

func mapOfEntries(c call) (*logical.Expr, error) {
	pair := c.args[0].Type.Elem()
	if pair.ID == vec.Null {
		pair = anyMap.typ.Elem()
	}
	if pair.ID != vec.Struct || len(pair.Fields) != 2 {
		return nil, fmt.Errorf("%s takes a list of pairs, not %s", c.name, c.args[0].Type)
	}
	return c.invoke(fallible1(nested.MapOfEntries), vec.MapOf(pair.Fields[0].Type, pair.Fields[1].Type), c.args...), nil
}

// lookup gives finish the list of the value for a key.
func lookup(finish func(c call, found *logical.Expr) *logical.Expr) builder {
	return func(c call) (*logical.Expr, error) {
		m, value := c.args[0], c.args[0].Type.Fields[1].Type
		key, err := elementType(m.Type, c.args[1])
		if err != nil {
			return nil, err
		}
		return finish(c, c.invoke(total2(nested.Lookup), vec.ListOf(value), convert(m, vec.MapOf(key, value)), element(convert(c.args[1], key)))), nil
	}
}

// mapPart lists the first argument's keys (0) or values (1).
func (c call) mapPart(i int) *logical.Expr {
	f := []*logical.Func{logical.Total1("map_keys", nested.Keys), logical.Total1("map_values", nested.Values)}[i]
	return logical.Call(f, vec.ListOf(c.args[0].Type.Fields[i].Type), c.args[0])
}

func mergeMaps(c call) (*logical.Expr, error) {
	maps, err := listValue(c)
	if err != nil {
		return nil, err
	}
	return c.invoke(partial1(nested.Merge), maps.Type.Elem(), maps), nil
}

func cardinality(c call) (*logical.Expr, error) {
	return c.invoke(total1(fn.Unsigned), ubigint.typ, logical.Call(logical.Total1("len", fn.ElementCount), bigint.typ, c.args...)), nil
}

func structKeys(c call) (*logical.Expr, error) {
	var names []byte
	for _, f := range c.args[0].Type.Fields {
		names = vec.AppendText(names, f.Name)
	}
	return logical.Case(logical.IsNull(c.args[0]), logical.Null(textList.typ), logical.Const(textList.typ, vec.TextValue(string(names)))), nil
}
