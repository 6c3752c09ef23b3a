package jsonpath

import (
	"errors"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const errNullKey = vec.Fault("the key of a JSON object cannot be NULL")

// at returns what view makes of the value at a path.
func at[T any](text, path string, expected *Path, view func(value) T) (result T, err error) {
	v, err := find(text, path, expected)
	if err != nil {
		return result, err
	}
	return view(v), nil
}

// Extract returns the JSON at a path. Like the functions after it, it gives vec.ErrNull if nothing is there.
func Extract(text, path string, expected *Path) (string, error) {
	return at(text, path, expected, value.compact)
}

// ExtractText is Extract that takes the quotes off a string, and gives vec.ErrNull for null.
func ExtractText(text, path string, expected *Path) (string, error) {
	v, err := find(text, path, expected)
	switch {
	case err != nil:
		return "", err
	case v == "null":
		return "", vec.ErrNull
	}
	return v.text(), nil
}

// Type names the type of the value at a path.
func Type(text, path string, expected *Path) (string, error) {
	return at(text, path, expected, value.typeName)
}

// ArrayLength counts the elements at a path, which are none unless it holds an array.
func ArrayLength(text, path string, expected *Path) (vec.Int128, error) {
	n, err := at(text, path, expected, value.arrayLength)
	return vec.Widen(n), err
}

// Keys lists the keys at a path, which are none unless it holds an object.
func Keys(text, path string, expected *Path) (string, error) {
	return at(text, path, expected, value.keys)
}

// Exists reports whether a path leads to a value.
func Exists(text, path string, expected *Path) (bool, error) {
	_, err := find(text, path, expected)
	if errors.Is(err, vec.ErrNull) {
		return false, nil
	}
	return err == nil, err
}

// ExtractAll lists what Extract, or else ExtractText, makes of each value that a valid path leads to.
func ExtractAll(text string, p *Path, asText bool) (string, error) {
	var list []byte
	err := walk(text, p.steps, func(v value) {
		switch {
		case !asText:
			list = vec.AppendText(list, v.compact())
		case v == "null":
			list = vec.AppendNull(list)
		default:
			list = vec.AppendText(list, v.text())
		}
	})
	return vec.AsString(list), err
}

// Of returns an element of type t as JSON. It gives false for NULL.
func Of(element string, t vec.Type) (string, bool) {
	e := vec.Element(element)
	return vec.AsString(spell.AppendJSON(nil, t, e.Value())), !e.IsNull()
}

// Array makes an array of a list of JSON texts.
func Array(items string) string { return "[" + fn.JoinList(items, ",") + "]" }

// Object makes an object of a list of keys and JSON texts in turn.
func Object(items string) (string, error) {
	var members []string
	for items != "" {
		var key, member vec.Element
		key, items = vec.NextElement(items)
		if member, items = vec.NextElement(items); key.IsNull() {
			return "", errNullKey
		}
		members = append(members, string(spell.AppendJSONString(nil, key.Text()))+":"+member.Text())
	}
	return "{" + strings.Join(members, ",") + "}", nil
}
