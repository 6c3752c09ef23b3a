package function

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func init() {
	register("Lists",
		row("list_value list_pack array", "Makes a list. Also written [a, b].", "[1, 2.5]", "[1.0, 2.5]",
			takes(anything).repeated().builds(listValue)),
		row("list_extract array_extract list_element", "The element at a position, from 1 or back from -1. Also written list[n].", "[4, 5, 6][-1]", "6",
			takes(anyList, bigint).builds(func(c call) (*logical.Expr, error) {
				return c.elementAt(c.args[0], c.args[1], c.args[0].Type.Elem()), nil
			}),
			takes(varchar, bigint).gives(varchar, total3(fn.Substring), logical.BigInt(1)),
			takes(anyStruct, varchar).builds(structExtract), takes(anyStruct, bigint).builds(structExtract)),
	)
	register("Structs",
		row("named_struct", "Makes a struct of names and values. Also written {a: 1} and struct_pack(a := 1).", "named_struct('a', 1)", "{'a': 1}",
			takes(varchar, anything, anything).repeated().builds(namedStruct)),
		row("row struct", "Makes a struct whose members have no names.", "row(1, 'a')", "(1, a)",
			takes(anything, anything).repeated().builds(func(c call) (*logical.Expr, error) {
				return c.tuple(c.args), nil
			})),
		row("struct_extract", "A struct's member, by name or position. Also written s.name.", "struct_extract({a: 1, b: 2}, 'b')", "2",
			takes(anyStruct, varchar).builds(structExtract), takes(anyStruct, bigint).builds(structExtract)),
	)
}

func encoder[T any](f func(*vec.Pad, T, bool) string) *logical.Func {
	return takingNull(logical.Total3("element", f), true)
}

var (
	encoders = funcs{
		encoder(fn.EncodeBool), encoder(fn.EncodeInt), encoder(fn.EncodeFloat),
		encoder(fn.EncodeWide), encoder(fn.EncodePeriod), encoder(fn.EncodeText),
	}
	extractors = funcs{
		fallible2(fn.BoolAt), fallible2(fn.IntAt), fallible2(fn.FloatAt),
		fallible2(fn.WideAt), fallible2(fn.PeriodAt), fallible2(fn.TextAt),
	}
)

// element returns the list of just e, which may be NULL. Its bytes are e's encoding, and compare as e does.
func element(e *logical.Expr) *logical.Expr {
	if e.Bare().Op == logical.OpConst {
		return logical.Const(vec.ListOf(e.Type), vec.TextValue(string(vec.AppendElement(nil, e.Type, e.Bare().Value))))
	}
	f := encoders.of(e.Type)
	if e.Type.IsNested() {
		f = encoder(fn.EncodeNested)
	}
	return logical.Call(f, vec.ListOf(e.Type), e)
}

// elementAt returns the element of type t at a position in a nested value, or NULL.
func (c call) elementAt(value, position *logical.Expr, t vec.Type) *logical.Expr {
	f := extractors.of(t).OrNull() // its only error is vec.ErrNull
	return c.invoke(f, t, value, position)
}

// joined returns the bytes of the parts, one after another, as a value of type t. Many make a shallow tree.
func (c call) joined(t vec.Type, parts ...*logical.Expr) *logical.Expr {
	if !slices.ContainsFunc(parts, func(e *logical.Expr) bool { return e.Op != logical.OpConst || e.Value.Null }) {
		var whole []byte
		for _, part := range parts {
			whole = append(whole, part.Value.Str...)
		}
		return logical.Const(t, vec.TextValue(string(whole)))
	}
	switch n := len(parts); n {
	case 1:
		return logical.Retype(parts[0], t)
	case 2:
		return c.invoke(total3(fn.Concat2), t, parts...)
	default:
		return c.invoke(total4(fn.Concat3), t, c.group(t, parts[:n/3]), c.group(t, parts[n/3:2*n/3]), c.group(t, parts[2*n/3:]))
	}
}

// group joins some of the parts of a t. Those of a struct are no value of any type, and pass as a BLOB.
func (c call) group(t vec.Type, parts []*logical.Expr) *logical.Expr {
	if len(parts) == 1 {
		return parts[0]
	}
	if t.ID == vec.Struct {
		t = blob.typ
	}
	return c.joined(t, parts...)
}

func elements(values []*logical.Expr) []*logical.Expr {
	encoded := make([]*logical.Expr, len(values))
	for i, v := range values {
		encoded[i] = element(v)
	}
	return encoded
}

func listValue(c call) (*logical.Expr, error) {
	t, err := commonType(c.args...)
	if err != nil {
		return nil, err
	}
	return c.joined(vec.ListOf(t), elements(convertAll(c.args, t))...), nil
}

func (c call) structOf(names []string, values []*logical.Expr) *logical.Expr {
	members := make([]vec.Field, len(values))
	for i, v := range values {
		members[i] = vec.Field{Name: names[i], Type: v.Type}
	}
	return c.joined(vec.StructOf(members...), elements(values)...)
}

func namedStruct(c call) (*logical.Expr, error) {
	var names []string
	var values []*logical.Expr
	seen := map[string]bool{}
	for pair := range slices.Chunk(c.args, 2) {
		name, ok := known(pair[0])
		if !ok || len(pair) < 2 || pair[0].Type.ID != vec.Varchar || name.Str == "" {
			return nil, errors.New("each member of a struct needs a constant name and a value")
		}
		if seen[strings.ToLower(name.Str)] {
			return nil, fmt.Errorf("the struct has two members named %q", name.Str)
		}
		seen[strings.ToLower(name.Str)] = true
		names, values = append(names, name.Str), append(values, pair[1])
	}
	return c.structOf(names, values), nil
}

func structExtract(c call) (*logical.Expr, error) {
	key, err := c.constant(1)
	if err != nil {
		return nil, err
	}
	t, at := c.args[0].Type, key.Int-1
	if c.args[1].Type.ID == vec.Varchar && !key.Null {
		if at = int64(memberIndex(t, key.Str)); at < 0 {
			var names []string
			for _, f := range t.Fields {
				names = append(names, f.Name)
			}
			return nil, fmt.Errorf("the struct has no member %q%s", key.Str, diag.Suggest(key.Str, names))
		}
	}
	if at < 0 || at >= int64(len(t.Fields)) {
		return nil, fmt.Errorf("the position of a member must be from 1 to %d", len(t.Fields))
	}
	c.name = "struct_extract"
	return c.elementAt(c.args[0], logical.BigInt(at+1), t.Fields[at].Type), nil
}
