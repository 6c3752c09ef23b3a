package bind

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// combine applies a set operation to its bound inputs.
func (b *binder) combine(op *ast.SetOp, inputs []relation) relation {
	if len(inputs) == 1 {
		return inputs[0]
	}
	if op.ByName {
		b.alignByName(op, inputs)
	}
	types := commonTypes(op, inputs)
	for i, r := range inputs {
		inputs[i] = b.conform(op.Inputs[i], r, types)
	}
	var r relation
	if op.Kind == ast.Union {
		r = b.concatenate(inputs)
	} else {
		r = b.match(op, inputs[0], inputs[1])
	}
	if !op.All {
		r.plan = &logical.Aggregate{Input: r.plan, Keys: r.columns}
	}
	return r
}

// alignByName gives each input the columns of all, with NULL for those that it lacks.
func (b *binder) alignByName(op *ast.SetOp, inputs []relation) {
	var names []string
	places := map[string]int{}
	for _, r := range inputs {
		for _, name := range r.names {
			if _, seen := places[folded(name)]; !seen {
				places[folded(name)], names = len(names), append(names, name)
			}
		}
	}
	absent := logical.Null(vec.Type{})
	for i, r := range inputs {
		exprs := slices.Repeat([]*logical.Expr{absent}, len(names))
		for j, name := range r.names {
			place := places[folded(name)]
			if exprs[place] != absent {
				fail(op.Inputs[i], "UNION BY NAME finds two columns named %q", name)
			}
			exprs[place] = logical.Ref(r.columns[j])
		}
		inputs[i] = b.stageOn(r.plan).project(names, exprs)
	}
}

func typesOf(columns []*logical.Column) []vec.Type {
	return mapped(columns, func(c *logical.Column) vec.Type { return c.Type })
}

// commonTypes finds each column's type. Here, unlike in CASE, anything may become text.
func commonTypes(op *ast.SetOp, inputs []relation) []vec.Type {
	types := typesOf(inputs[0].columns)
	for i, r := range inputs {
		requireWidth(op, op.Inputs[i], r, len(types))
		for j, c := range r.columns {
			common, ok := function.Common(types[j], c.Type)
			if !ok && types[j].ID != vec.Varchar && c.Type.ID != vec.Varchar {
				fail(op.Inputs[i], "%s cannot combine %s with %s in column %d", op.Kind, logical.Printable(types[j].String()), logical.Printable(c.Type.String()), j+1)
			}
			if types[j] = common; !ok {
				types[j] = vec.Varchar.Type()
			}
		}
	}
	return types
}

func requireWidth(op *ast.SetOp, at ast.Node, r relation, width int) {
	if len(r.columns) != width {
		fail(at, "this side of %s has %s, but the first has %d", op.Kind, counted(len(r.columns), "column"), width)
	}
}

// conform casts r's columns to the given types.
func (b *binder) conform(at ast.Node, r relation, types []vec.Type) relation {
	if slices.EqualFunc(typesOf(r.columns), types, vec.Type.Equal) {
		return r
	}
	exprs := refs(r.columns)
	for i, c := range r.columns {
		if param := b.untyped[c]; param != nil {
			exprs[i] = param // so that the cast gives it a type for the next pass
		}
		exprs[i] = cast(at, exprs[i], types[i])
	}
	return b.stageOn(r.plan).project(r.names, exprs)
}

// concatenate is UNION ALL of inputs that have the same types.
func (b *binder) concatenate(inputs []relation) relation {
	if len(inputs) == 1 {
		return inputs[0]
	}
	columns := b.ids.Twins(inputs[0].columns)
	return relation{&logical.Union{Columns: columns, Branches: mapped(inputs, relation.branch)}, columns, inputs[0].names}
}

// match is INTERSECT or EXCEPT. For ALL, the nth copy of a row matches only the nth copy on the other side.
func (b *binder) match(op *ast.SetOp, left, right relation) relation {
	join := &logical.Join{Kind: logical.SemiJoin, Left: left.plan, Right: right.plan}
	if op.Kind == ast.Except {
		join.Kind = logical.AntiJoin
	}
	for i, c := range left.columns {
		join.Conds = append(join.Conds, logical.Compare(logical.OpSame, logical.Ref(c), logical.Ref(right.columns[i])))
	}
	if !op.All {
		return relation{join, left.columns, left.names}
	}
	l, r := b.stageOn(left.plan), b.stageOn(right.plan)
	sameCopy := logical.Compare(logical.OpEq, logical.Ref(l.rowNumber(left.columns, nil)), logical.Ref(r.rowNumber(right.columns, nil)))
	join.Left, join.Right, join.Conds = l.plan(), r.plan(), append(join.Conds, sameCopy)
	return b.stageOn(join).project(left.names, refs(left.columns))
}
