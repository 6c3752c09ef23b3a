package optimize

import (
	"math"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// unnestByDomain is the general method of Neumann and Kemper, "Unnesting Arbitrary
// Queries". The domain is the distinct values of the outer columns. The subquery is
// rewritten to give its rows for all of them at once, each row labelled with the
// values that it is for, and the join then matches on the labels.
func (o *optimizer) unnestByDomain(j *logical.Join) logical.Node {
	left, right := o.withOuterKeys(j.Left, j.Right)
	u := &unnester{optimizer: o, left: left, set: outerOf(right).Intersect(columnsOf(left))}
	u.outer = u.set.Among(logical.PropsOf(left).Columns)
	u.mayExceed = !u.failsOnStrangers(right)
	rows := u.label(right)
	joined := edited(j, func(j *logical.Join) {
		j.Left, j.Right, j.Conds = u.left, rows.plan, append(allSame(u.outer, rows.labels), j.Conds...)
	})
	if u.source == nil {
		return joined
	}
	return u.source.around(joined)
}

// withOuterKeys has left compute the outer side of equalities like inner.k = outer.k + 1,
// so that inner.k can be a label.
func (o *optimizer) withOuterKeys(left, right logical.Node) (_, _ logical.Node) {
	keys := computer{ids: o.ids}
	right = logical.TransformUp(right, func(n logical.Node) logical.Node {
		f, ok := n.(*logical.Filter)
		if !ok {
			return n
		}
		return logical.MapExprs(f, func(c *logical.Expr) *logical.Expr {
			if inner, outer, ok := equated(c, columnsOf(f), columnsOf(left)); ok && !outer.IsGuarded() {
				return withArgs(c, inner, logical.Ref(keys.column("key", outer)))
			}
			return c
		})
	})
	return logical.Extend(left, keys.items...), right
}

// unnester labels the rows of one subquery.
type unnester struct {
	*optimizer
	// outer lists the columns of left that the subquery uses, and set holds the same.
	outer []*logical.Column
	set   logical.ColSet
	// left is the outer side, or its reader once it is shared with the domain as source.
	left   logical.Node
	source *sharing
	// mayExceed allows rows for values outside the domain, which the join then ignores.
	mayExceed bool
}

// labelled is a plan that has a column in place of each outer one.
type labelled struct {
	plan   logical.Node
	labels []*logical.Column
	// order is that of the rows for one outer value.
	order []logical.SortKey
}

func (u *unnester) dependsOnOuter(n logical.Node) bool { return outerOf(n).Overlaps(u.set) }

// failsOnStrangers reports whether n might fail, or never end, for values that no outer row has.
func (u *unnester) failsOnStrangers(n logical.Node) bool {
	if !u.dependsOnOuter(n) {
		return false
	}
	j, isJoin := n.(*logical.Join)
	_, isRecursive := n.(*logical.Recursive)
	return isRecursive || isJoin && (j.Kind == logical.SingleJoin || isDependent(j)) ||
		anyGuarded(logical.Exprs(n)) || slices.ContainsFunc(n.Inputs(), u.failsOnStrangers)
}

func (u *unnester) domain() labelled {
	if u.source == nil {
		u.source, u.left = u.shareInPlace("outer", u.left)
	}
	cols := logical.PropsOf(u.left).Columns
	twins := u.ids.Twins(cols)
	labels := mapped(u.outer, renamingOf(cols, twins).column)
	return labelled{plan: &logical.Aggregate{Input: u.source.readAs(twins), Keys: labels}, labels: labels}
}

// rebuilt returns n over a labelled input, using the labels for the outer columns.
func (u *unnester) rebuilt(n logical.Node, in labelled) logical.Node {
	return logical.WithInputs(renamingOf(u.outer, in.labels).node(n), in.plan)
}

func (u *unnester) label(n logical.Node) labelled {
	if !u.dependsOnOuter(n) {
		d := u.domain()
		d.plan = crossJoin(n, d.plan)
		if order := orderOf(n); order != nil {
			d.plan, d.order = &logical.Sort{Input: d.plan, Keys: order}, order
		}
		return d
	}
	switch n := n.(type) {
	case *logical.Filter:
		if in, ok := u.labelByEqualities(n); ok {
			in.plan = u.rebuilt(n, in)
			return in
		}
	case *logical.Join:
		return u.labelJoin(n)
	case *logical.Union:
		labels := u.ids.Twins(u.outer)
		return labelled{plan: &logical.Union{Columns: slices.Concat(n.Columns, labels), Branches: mapped(n.Branches, u.labelBranch)}, labels: labels}
	case *logical.With:
		return u.labelWith(n)
	case *logical.Recursive:
		labels := u.ids.Twins(u.outer)
		return labelled{labels: labels, plan: edited(n, func(r *logical.Recursive) {
			r.Step.Input = u.selectingOwnRows(r.Step.Input, r.ID, len(r.Columns))
			r.Columns, r.Seed, r.Step = slices.Concat(r.Columns, labels), u.labelBranch(r.Seed), u.labelBranch(r.Step)
		})}
	}
	in := u.label(n.Inputs()[0])
	return u.keepApart(u.rebuilt(n, in), in)
}

// keepApart has a node of one input, in, treat the rows of each label separately.
func (u *unnester) keepApart(n logical.Node, in labelled) labelled {
	result := labelled{plan: n, labels: in.labels, order: in.order}
	switch n := n.(type) {
	case *logical.Project:
		result.plan = passing(n.Input, n.Items, slices.Concat(in.labels, mapped(in.order, sortedColumn))...)
	case *logical.Sort:
		result.order = n.Keys
	case *logical.Limit:
		result.plan = u.limitPerLabel(n, in)
	case *logical.Window:
		result.plan = edited(n, func(w *logical.Window) { w.Partition = distinct(slices.Concat(in.labels, w.Partition)) })
	case *logical.Aggregate:
		grouped := func(calls []logical.AggCall) logical.Node {
			return &logical.Aggregate{Input: n.Input, Keys: distinct(slices.Concat(in.labels, n.Keys)), Calls: calls}
		}
		if len(n.Keys) > 0 {
			return labelled{plan: grouped(n.Calls), labels: in.labels}
		}
		result = u.domain()
		result.plan = u.withTotals(n.Calls, func(calls []logical.AggCall) logical.Node {
			return &logical.Join{Kind: logical.LeftJoin, Left: result.plan, Right: grouped(calls), Conds: allSame(result.labels, in.labels)}
		})
	}
	return result
}

// orderOf returns the keys by which n is sorted, if it still has them.
func orderOf(n logical.Node) []logical.SortKey {
	switch n := n.(type) {
	case *logical.Sort:
		return n.Keys
	case *logical.Filter, *logical.Project, *logical.Limit:
		if keys := orderOf(n.Inputs()[0]); logical.SetOf(mapped(keys, sortedColumn)...).SubsetOf(columnsOf(n)) {
			return keys
		}
	}
	return nil
}

// labelByEqualities labels a filter's input without the domain, if the filter
// equates every outer column with an expression of that input.
func (u *unnester) labelByEqualities(f *logical.Filter) (in labelled, ok bool) {
	if !u.mayExceed || u.dependsOnOuter(f.Input) {
		return in, false
	}
	inner := computer{ids: u.ids}
	in.labels = make([]*logical.Column, len(u.outer))
	for _, c := range f.Conds {
		if e, outer, ok := equated(c, columnsOf(f.Input), u.set); ok && outer.Op == logical.OpColumn {
			in.labels[slices.Index(u.outer, outer.Column)] = inner.column(outer.Column.Name, e)
		}
	}
	in.plan, in.order = logical.Extend(f.Input, inner.items...), orderOf(f.Input)
	return in, !slices.Contains(in.labels, nil)
}

// limitPerLabel numbers the rows of each label, and filters by that.
func (u *unnester) limitPerLabel(l *logical.Limit, in labelled) logical.Node {
	number := u.ids.NewColumn("row_number", vec.BigInt.Type())
	numbered := &logical.Window{
		Input: unsorted(l.Input), Partition: distinct(in.labels), Order: in.order,
		Calls: []logical.WindowCall{{AggCall: logical.AggCall{Column: number}, Kind: exec.RowNumber}},
	}
	var conds []*logical.Expr
	position := logical.Ref(number)
	if l.Offset != nil {
		offset := logical.Coalesce(l.Offset, logical.BigInt(0))
		conds = append(conds, logical.Compare(logical.OpGt, position, offset))
		position = arithmetic("-", position, offset)
	}
	if l.Count != nil {
		conds = append(conds, logical.Compare(logical.OpLe, position, logical.Coalesce(l.Count, logical.BigInt(math.MaxInt64))))
	}
	if in.order == nil {
		return logical.Where(numbered, conds...)
	}
	return &logical.Sort{Input: logical.Where(numbered, conds...), Keys: in.order}
}

// arithmetic applies an operator to two BIGINTs.
func arithmetic(operator string, a, b *logical.Expr) *logical.Expr {
	e, _ := function.Scalar(operator, []*logical.Expr{a, b}) // every operator takes those
	return e
}

// labelJoin labels the left input, and lets the right depend on those labels:
// such a join is unnested in its turn. Only a full join needs labels on both sides.
func (u *unnester) labelJoin(j *logical.Join) labelled {
	if j.Kind == logical.InnerJoin && !isDependent(j) {
		if input, conds, ok := hoisted(j, u.set); ok {
			return u.label(logical.Where(input, conds...))
		}
	}
	left := u.label(j.Left)
	toLeft := renamingOf(u.outer, left.labels)
	if j.Kind != logical.FullJoin {
		return labelled{plan: logical.WithInputs(toLeft.node(j), left.plan, toLeft.plan(j.Right)), labels: left.labels}
	}
	right := u.label(j.Right)
	conds := append(allSame(left.labels, right.labels), mapped(j.Conds, toLeft.expr)...)
	either := computer{ids: u.ids}
	labels := make([]*logical.Column, len(u.outer))
	for i, c := range u.outer {
		labels[i] = either.column(c.Name, logical.Coalesce(logical.Ref(left.labels[i]), logical.Ref(right.labels[i])))
	}
	joined := &logical.Join{Kind: logical.FullJoin, Left: left.plan, Right: right.plan, Conds: conds}
	return labelled{plan: logical.Extend(joined, either.items...), labels: labels}
}

func (u *unnester) labelBranch(b logical.Branch) logical.Branch {
	in := u.label(b.Input)
	return logical.Branch{Input: in.plan, Columns: slices.Concat(mapped(b.Columns, renamingOf(u.outer, in.labels).column), in.labels)}
}

func (u *unnester) labelWith(w *logical.With) labelled {
	def, body := w.Def, w.Body
	if u.dependsOnOuter(def.Input) {
		def, body = u.labelBranch(def), u.selectingOwnRows(body, w.ID, len(def.Columns))
		u.mayExceed = u.mayExceed && !u.failsOnStrangers(body)
	}
	result := u.label(body)
	result.plan = w.Around(def, result.plan)
	return result
}

// selectingOwnRows adapts the readers of a definition that has gained labels
// after its first width columns. Each picks the rows for the outer values.
func (u *unnester) selectingOwnRows(n logical.Node, id, width int) logical.Node {
	return mapReaders(n, id, func(s *logical.Shared) logical.Node {
		labels := u.ids.Twins(u.outer)
		reader := edited(s, func(s *logical.Shared) {
			s.Columns = slices.Concat(s.Columns, labels)
			s.Indexes = slices.Concat(s.Indexes, positions(width + len(labels))[width:])
		})
		return logical.Where(reader, allSame(labels, u.outer)...)
	})
}
