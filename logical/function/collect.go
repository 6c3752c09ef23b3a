package function

import (
	"fmt"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/agg"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func init() {
	value, keyed := takes(anything), takes(anything, anything)
	registerAggregates("Aggregates",
		row("any_value", "Some value that is not NULL, or the first by an ORDER BY.", "any_value(s ORDER BY x)", "a", value.builds(anyValue)),
		row("first arbitrary", "The first row's value, even if NULL.", "first(x ORDER BY y DESC)", "6", value.builds(atEnd(false))),
		row("last", "The last row's value, even if NULL.", "last(x)", "6", value.builds(atEnd(true))),
		row("arg_min argmin min_by", "The first argument where the second is least, passing over rows with a NULL.", "arg_min(s, x)", "a",
			keyed.builds(atExtreme(false))),
		row("arg_max argmax max_by", "The first argument where the second is greatest, passing over rows with a NULL.", "arg_max(y, x)", "9.0",
			keyed.builds(atExtreme(true))),
		row("list array_agg", "The list of all values, NULLs included.", "list(x ORDER BY s DESC, x)", "[2, 6, 1]", value.builds(list)),
		row("collect_list", "The list of values that are not NULL, which may be empty.", "collect_list(s)", "[a, b, b]", value.builds(collect(false))),
		row("collect_set", "collect_list without duplicates.", "collect_set(s) FILTER (WHERE x > 1)", "[b]", value.builds(collect(true))),
		row("string_agg group_concat listagg", "Joins values as text, with a separator or else a comma.", "string_agg(s, '-' ORDER BY x DESC)", "b-b-a",
			takes(anything, varchar).defaulting(logical.Varchar(",")).builds(stringAgg)),
	)
}

func ordered(f *logical.AggFunc) *logical.AggFunc {
	f.Ordered = true
	return f
}

var (
	listInOrder = ordered(logical.Agg1("list", (*agg.List).Add))
	sortedList  = logical.Agg2("sorted_list", (*agg.SortedList).Add)
	firstRow    = ordered(logical.Agg1("first", (*agg.AnyText).Add))
	lastRow     = ordered(logical.Agg1("last", (*agg.LastText).Add))
	intByInt    = logical.Agg2("arg_min", (*agg.IntByInt).Add)
	textByInt   = logical.Agg2("arg_min", (*agg.TextByInt).Add)
	textByText  = logical.Agg2("arg_min", (*agg.TextByText).Add)
)

func itself(e *logical.Expr) *logical.Expr { return e }

// asInt returns an int64 that stands for e and compares as it does, or nil, and the way back.
func asInt(e *logical.Expr) (key *logical.Expr, restore func(*logical.Expr) *logical.Expr) {
	switch {
	case isFloat(e.Type):
		return floatKey(e), func(key *logical.Expr) *logical.Expr {
			return logical.Call(logical.Total1("float_of_key", vec.FloatOfKey), e.Type, key)
		}
	case e.Type.Kind() == vec.IntKind && e.Type.ID != vec.Boolean:
		return e, itself
	}
	return nil, nil
}

// asText is asInt for a string, which any value that is not NULL can be.
func (c call) asText(e *logical.Expr) (packed *logical.Expr, unpack func(*logical.Expr) *logical.Expr) {
	if e.Type.Kind() == vec.TextKind {
		return e, itself
	}
	return element(e), c.onlyElement
}

// Unpacked returns the value that an aggregate's argument holds as text, or else the argument.
func Unpacked(arg *logical.Expr) *logical.Expr {
	if arg.Op == logical.OpCall && len(arg.Args) == 1 && arg.Func == encoders.of(arg.Args[0].Type) {
		return arg.Args[0]
	}
	return arg
}

func (c call) onlyElement(list *logical.Expr) *logical.Expr {
	return c.elementAt(list, logical.BigInt(1), list.Type.Elem())
}

// sortKey returns bytes that compare as rows do under an ORDER BY, or under its reverse.
func (c call) sortKey(order []OrderArg, reverse bool) *logical.Expr {
	parts := make([]*logical.Expr, len(order))
	for i, o := range order {
		parts[i] = logical.Call(logical.Total3("sort_key", fn.SortKey), blob.typ,
			element(o.Expr), boolConst(o.Descending != reverse), boolConst(o.NullsFirst != reverse))
	}
	c.name = "||"
	return c.joined(blob.typ, parts...)
}

// checkOrder refuses keys that differ among the rows that DISTINCT makes one.
func (c call) checkOrder() error {
	for _, o := range c.written.Order {
		if c.written.Distinct && !slices.ContainsFunc(c.written.Args, o.Expr.Equal) {
			return fmt.Errorf("with DISTINCT, %s can be ordered only by its argument", c.name)
		}
	}
	return nil
}

func anyValue(c call) (*logical.Expr, error) {
	if len(c.written.Order) > 0 {
		return atEnd(false)(c.withoutNulls())
	}
	return picking(anyValues)(c)
}

func atEnd(last bool) builder {
	return func(c call) (*logical.Expr, error) {
		x := element(c.args[0])
		switch {
		case len(c.written.Order) > 0:
			return c.onlyElement(c.fold(textByText, x.Type, x, c.sortKey(c.written.Order, last))), c.checkOrder()
		case last:
			return c.onlyElement(c.fold(lastRow, x.Type, x)), nil
		}
		return c.onlyElement(c.fold(firstRow, x.Type, x)), nil
	}
}

func atExtreme(greatest bool) builder {
	return func(c call) (*logical.Expr, error) {
		c = c.withoutNulls()
		packed, unpack := c.asText(c.args[0])
		key, _ := asInt(c.args[1])
		if key == nil || len(c.written.Order) > 0 { // an ORDER BY breaks ties
			order := append([]OrderArg{{Expr: c.args[1], Descending: greatest}}, c.written.Order...)
			return unpack(c.fold(textByText, packed.Type, packed, c.sortKey(order, false))), c.checkOrder()
		}
		if greatest {
			key = logical.Call(logical.Total2("xor", fn.Xor), bigint.typ, key, logical.BigInt(-1))
		}
		if x, restore := asInt(c.args[0]); x != nil {
			return restore(c.fold(intByInt, x.Type, x, key)), nil
		}
		return unpack(c.fold(textByInt, packed.Type, packed, key)), nil
	}
}

func list(c call) (*logical.Expr, error) {
	x := element(c.args[0])
	if len(c.written.Order) > 0 {
		return c.fold(sortedList, x.Type, x, c.sortKey(c.written.Order, false)), c.checkOrder()
	}
	return c.fold(listInOrder, x.Type, x), nil
}

func collect(distinct bool) builder {
	return func(c call) (*logical.Expr, error) {
		c.written.Distinct = c.written.Distinct || distinct
		values, err := list(c.withoutNulls())
		return orEmpty(values), err
	}
}

func stringAgg(c call) (*logical.Expr, error) {
	if c.args[1].Op != logical.OpParam {
		if _, err := c.constant(1); err != nil {
			return nil, err
		}
	}
	texts, err := list(c.with(c.args[0]).withoutNulls().with(convert(c.args[0], varchar.typ)))
	return c.invoke(total2(fn.JoinList), varchar.typ, texts, c.args[1]), err
}
