package optimize

import (
	"reflect"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

// mergeAggregates computes together the aggregations that group the same rows in
// the same way, as a view that is used twice does, or several scalar subqueries.
func mergeAggregates(o *optimizer, root logical.Node) logical.Node {
	for tried := map[logical.Node]bool{}; ; {
		merged, members := nextMergeable(root, tried)
		if merged == nil {
			return root
		}
		source, reader := o.shareInPlace("merged", merged)
		shared := source.around(logical.TransformDown(root, func(n logical.Node) logical.Node {
			to, ok := members[n]
			if !ok {
				return n
			}
			all := logical.PropsOf(reader).Columns
			twins := o.ids.Twins(all)
			own := logical.PropsOf(n).Columns
			return &logical.Project{Input: source.readAs(twins), Items: aliases(own, mapped(mapped(own, to.column), renamingOf(all, twins).column))}
		}))
		// Join filters cannot reach into a shared plan, and may have saved more. None reaches a lone total.
		if len(merged.Keys) == 0 || o.queryCost(shared) < margin*o.queryCost(root) {
			root = shared
		}
	}
}

// nextMergeable returns an aggregation that does the work of several that were not
// yet tried, and for each of those, the renaming of its columns to the merged one's.
func nextMergeable(root logical.Node, tried map[logical.Node]bool) (*logical.Aggregate, map[logical.Node]renaming) {
	const maxCompared = 100 // with each, so that the time stays linear
	var candidates []*logical.Aggregate
	logical.Walk(root, func(n logical.Node) {
		if a, ok := n.(*logical.Aggregate); ok && !tried[a] {
			candidates = append(candidates, a)
		}
	})
	for i, merged := range candidates {
		tried[merged] = true
		members := map[logical.Node]renaming{merged: nil}
		for _, other := range candidates[i+1 : min(len(candidates), i+maxCompared)] {
			to := renaming{}
			if both, ok := to.merge(merged, other).(*logical.Aggregate); ok {
				merged, members[other], tried[other] = both, to, true
			}
		}
		if len(members) > 1 {
			return merged, members
		}
	}
	return nil, nil
}

// merge returns a plan with the columns of both a and b, if they have the same
// rows, and otherwise nil. It adds to r the columns of b that a has already.
func (r renaming) merge(a, b logical.Node) logical.Node {
	if reflect.TypeOf(a) != reflect.TypeOf(b) || len(a.Inputs()) != len(b.Inputs()) {
		return nil
	}
	inputs := slices.Clone(a.Inputs())
	for i, in := range b.Inputs() {
		if inputs[i] = r.merge(inputs[i], in); inputs[i] == nil {
			return nil
		}
	}
	same := func(a, b *logical.Expr) bool { return a.Equal(r.expr(b)) && !a.IsVolatile() }
	sameRows := false
	switch a := a.(type) {
	case *logical.Scan:
		return r.mergeScans(a, b.(*logical.Scan))
	case *logical.Filter:
		sameRows = slices.EqualFunc(a.Conds, b.(*logical.Filter).Conds, same)
	case *logical.Join:
		b := b.(*logical.Join)
		sameRows = a.Kind == b.Kind && a.Kind != logical.MarkJoin && slices.EqualFunc(a.Conds, b.Conds, same)
	case *logical.Project:
		items := mapped(b.(*logical.Project).Items, func(it logical.Item) logical.Item {
			return logical.Item{Column: r.column(it.Column), Expr: r.expr(it.Expr)}
		})
		if !anyVolatile(logical.Exprs(a)) {
			return &logical.Project{Input: inputs[0], Items: mergeLists(r, a.Items, items, itemColumn, itemExpr)}
		}
	case *logical.Aggregate:
		b := b.(*logical.Aggregate)
		keysA, keysB := logical.SetOf(a.Keys...), logical.SetOf(mapped(b.Keys, r.column)...)
		if keysA.SubsetOf(keysB) && keysB.SubsetOf(keysA) {
			return &logical.Aggregate{Input: inputs[0], Keys: a.Keys, Calls: mergeLists(r, a.Calls, mapped(b.Calls, r.call), callColumn, callAsExpr)}
		}
	}
	if !sameRows {
		return nil
	}
	return logical.WithInputs(a, inputs...)
}

func (r renaming) mergeScans(a, b *logical.Scan) logical.Node {
	if a.Table != b.Table {
		return nil
	}
	return edited(a, func(s *logical.Scan) {
		for i, c := range b.Columns {
			if at := slices.Index(s.Indexes, b.Indexes[i]); at >= 0 {
				r[c] = s.Columns[at]
			} else {
				s.Columns, s.Indexes = append(slices.Clip(s.Columns), c), append(slices.Clip(s.Indexes), b.Indexes[i])
			}
		}
	})
}

// mergeLists adds to a the definitions of b that it lacks, and renames the columns of the rest.
func mergeLists[T any](r renaming, a, b []T, column func(T) *logical.Column, value func(T) *logical.Expr) []T {
	for _, def := range b {
		if at := slices.IndexFunc(a, func(own T) bool { return value(own).Equal(value(def)) && !value(def).IsVolatile() }); at >= 0 {
			r[column(def)] = column(a[at])
		} else {
			a = append(slices.Clip(a), def)
		}
	}
	return a
}
