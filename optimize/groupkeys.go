package optimize

import (
	"cmp"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
)

// essentialKeys returns keys that make the same groups as all of a's. It leaves out the widest first, and never all.
func essentialKeys(a *logical.Aggregate) []*logical.Column {
	const maxKeys = 100 // each takes a pass over the dependencies
	if len(a.Keys) < 2 || len(a.Keys) > maxKeys {
		return a.Keys
	}
	d, keys := dependenciesOf(a.Input), a.Keys
	byWidth := slices.Clone(a.Keys)
	slices.SortStableFunc(byWidth, func(a, b *logical.Column) int {
		return cmp.Compare(widthOf(a.Type), widthOf(b.Type))
	})
	for _, key := range slices.Backward(byWidth) {
		others := filtered(keys, func(c *logical.Column) bool { return c != key })
		if len(others) > 0 && d.closure(logical.SetOf(others...)).Has(key) {
			keys = others
		}
	}
	return keys
}

// demoteGroupKeys takes the keys that others determine from any row of the group,
// which spares hashing and comparing them.
func demoteGroupKeys(o *optimizer, a *logical.Aggregate) logical.Node {
	keys := essentialKeys(a)
	demoted := logical.SetOf(a.Keys...).Minus(logical.SetOf(keys...)).Among(a.Keys)
	if len(demoted) == 0 {
		return a
	}
	// The input gives the demoted columns under new names, so that the calls can define the old.
	to := renamingOf(demoted, o.ids.Twins(demoted))
	calls := mapped(a.Calls, to.call)
	for _, c := range demoted {
		calls = append(calls, logical.AggCall{Column: c, Func: function.AnyValue(c.Type), Args: []*logical.Expr{logical.Ref(to[c])}})
	}
	return &logical.Aggregate{Input: to.plan(a.Input), Keys: keys, Calls: calls}
}

// removeRedundantAggregate makes a projection of an aggregation whose groups have
// one row each, if every call gives a lone argument back.
func removeRedundantAggregate(_ *optimizer, a *logical.Aggregate) logical.Node {
	givesArgument := func(c logical.AggCall) bool {
		return c.Func.Rollup == c.Func && c.Filter == nil && !isDistinct(c) && c.Args[0].Type.Equal(c.Column.Type)
	}
	if len(a.Keys) == 0 || !all(a.Calls, givesArgument) || !dependenciesOf(a.Input).isKey(logical.SetOf(a.Keys...)) {
		return a
	}
	return passing(a.Input, mapped(a.Calls, func(c logical.AggCall) logical.Item {
		return logical.Item{Column: c.Column, Expr: orZero(c, c.Args[0])}
	}), a.Keys...)
}
