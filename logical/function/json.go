package function

import (
	"fmt"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn/jsonpath"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

var (
	wholeDocument = logical.Varchar("$")
	extractText   = fallible3(jsonpath.ExtractText).WithNull()
)

func init() {
	within, values := takes(varchar, varchar).defaulting(wholeDocument), takes(anything).repeated()
	extract := fallible3(jsonpath.Extract).WithNull()
	register("JSON",
		row("json_extract json_extract_path", "The JSON at a path ($.a[0], /a/0, a key or an index), or the list for a path with *. Also written j -> path.",
			`json_extract('{"a": [1, {"b": "x"}]}', '$.a[1]')`, `{"b":"x"}`, extracting(extract, false)...),
		row("json_extract_string json_extract_path_text", "json_extract that gives a string without its quotes, and NULL for null. Also written j ->> path.",
			`'{"a": ["x"]}' -> 'a' ->> 0`, "x", extracting(extractText, true)...),
		row("json", "Checks JSON and drops its spaces.", `json('[1, 2]')`, "[1,2]", takes(varchar).builds(alias("json_extract", wholeDocument))),
		row("json_valid", "Whether text is JSON.", `json_valid('{"a":')`, "false", takes(varchar).gives(boolean, total1(jsonpath.Valid))),
		row("json_exists", "Whether a path leads to a value.", `json_exists('{"a": null}', '$.a')`, "true",
			takes(varchar, varchar).builds(atPath(boolean, fallible3(jsonpath.Exists)))),
		row("json_type", "The type of a document, or of the value at a path.", `json_type('{"a": [1]}', '$.a')`, "ARRAY",
			within.builds(atPath(varchar, fallible3(jsonpath.Type).WithNull()))),
		row("json_array_length", "Number of elements in an array.", "json_array_length('[1, 2]')", "2",
			within.builds(atPath(ubigint, fallible3(jsonpath.ArrayLength).WithNull()))),
		row("json_keys json_object_keys", "The list of an object's keys.", `json_keys('{"a": 1, "b": 2}')`, "[a, b]",
			within.builds(atPath(textList, fallible3(jsonpath.Keys).WithNull()))),
		row("to_json json_quote row_to_json array_to_json", "A value as JSON.", "to_json({a: [1, NULL]})", `{"a":[1,null]}`,
			takes(anything).builds(func(c call) (*logical.Expr, error) { return toJSON(c.args[0]), nil })),
		row("json_array", "Makes an array.", "json_array(1, 'a', NULL)", `[1,"a",null]`, values.builds(jsonArray)),
		row("json_object", "Makes an object of keys and values in turn.", "json_object('a', json_array(1))", `{"a":[1]}`, values.builds(jsonObject)),
	)
}

// isJSON reports whether e is known to give JSON. It has no type of its own, so only the function that makes it tells.
func isJSON(e *logical.Expr) bool {
	return e.Op == logical.OpCall && e.Type.ID == vec.Varchar &&
		slices.Contains([]string{"json_extract", "to_json", "json_array", "json_object"}, e.Func.Name)
}

func preparedPath(source string) *logical.Expr {
	return logical.Prepared(total1(jsonpath.NewPath), logical.Varchar(source))
}

// unquoted returns the text that JSON stands for, which is what a cast reads.
func unquoted(json *logical.Expr) *logical.Expr {
	return logical.Call(named("json_extract_string", extractText), varchar.typ, json, wholeDocument, preparedPath(wholeDocument.Value.Str))
}

func atPath(result param, f *logical.Func) builder {
	return func(c call) (*logical.Expr, error) {
		path, _ := known(c.args[1])
		many, err := jsonpath.NewPath(path.Str).Many()
		if many {
			err = fmt.Errorf("a path with * is not supported in %s", c.name)
		}
		return c.invoke(f, result.typ, c.args[0], c.args[1], preparedPath(path.Str)), err
	}
}

func extracting(f *logical.Func, asText bool) []overload {
	byPath := func(c call) (*logical.Expr, error) {
		path, _ := known(c.args[1])
		if many, err := jsonpath.NewPath(path.Str).Many(); many {
			return c.invoke(fallible3(jsonpath.ExtractAll), textList.typ, c.args[0], preparedPath(path.Str), boolConst(asText)), err
		}
		return atPath(varchar, f)(c)
	}
	byIndex := func(c call) (*logical.Expr, error) {
		return byPath(c.with(c.args[0], c.joined(varchar.typ, logical.Varchar("$["), convert(c.args[1], varchar.typ), logical.Varchar("]"))))
	}
	return []overload{takes(varchar, varchar).builds(byPath), takes(varchar, bigint).builds(byIndex)}
}

func toJSON(e *logical.Expr) *logical.Expr {
	if isJSON(e) {
		return e
	}
	return logical.Call(named("to_json", partial2(jsonpath.Of)), varchar.typ, element(e), logical.TypeArg(e.Type))
}

func jsonOrNull(e *logical.Expr) *logical.Expr {
	return logical.Coalesce(toJSON(e), logical.Varchar("null"))
}

func jsonArray(c call) (*logical.Expr, error) {
	for i, arg := range c.args {
		c.args[i] = jsonOrNull(arg)
	}
	return c.invoke(total1(jsonpath.Array), varchar.typ, c.joined(textList.typ, elements(c.args)...)), nil
}

func jsonObject(c call) (*logical.Expr, error) {
	if len(c.args)%2 != 0 {
		return nil, errUnpaired
	}
	for pair := range slices.Chunk(c.args, 2) {
		pair[0], pair[1] = convert(pair[0], varchar.typ), jsonOrNull(pair[1])
	}
	return c.invoke(fallible1(jsonpath.Object), varchar.typ, c.joined(textList.typ, elements(c.args)...)), nil
}
