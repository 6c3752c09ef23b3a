package bind

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// unnesting is the UNNEST calls of a select list that are equally deep, and so advance side by side.
type unnesting struct {
	lists    []*logical.Expr
	elements []*logical.Column
}

// listArg binds something to unnest.
func (s *scope) listArg(taker string, arg ast.Expr) *logical.Expr {
	list := s.expr(arg)
	switch list.Type.ID {
	case vec.List, vec.Map:
		return list
	case vec.Null:
		return logical.Null(vec.ListOf(list.Type))
	case vec.Struct:
		fail(arg, "%s of a struct is not supported; select its fields with .*", taker)
	}
	fail(arg, "%s needs a list, not %s", taker, list.Type)
	return nil
}

func (s *scope) unnestCall(c *ast.Call) *logical.Expr {
	requireArgs(c, 1, 1)
	s.use(c, unnests)
	list, b := s.listArg(c.Name.Name, c.Args[0]), s.block
	depth, inputs := 0, s.inputsOf(list)
	for i, u := range b.unnests {
		if inputs.Overlaps(logical.SetOf(u.elements...)) {
			depth = i + 1
		}
	}
	if depth == len(b.unnests) {
		b.unnests = append(b.unnests, &unnesting{})
	}
	u := b.unnests[depth]
	i := slices.IndexFunc(u.lists, list.Equal)
	if i < 0 {
		i = len(u.lists)
		u.lists, u.elements = append(u.lists, list), append(u.elements, s.ids.NewColumn("unnest", list.Type.Elem()))
	}
	return s.mention(c, u.elements[i])
}

func (st *stage) unnest(levels []*unnesting) {
	for _, u := range levels {
		lists := mapped(u.lists, func(list *logical.Expr) *logical.Column { return st.define("list", st.place(list)) })
		st.input = &logical.Unnest{Input: st.plan(), Lists: lists, Elements: u.elements}
	}
}

// elementsOf returns a plan with a row for each element of the lists, which are left unplaced.
func (b *binder) elementsOf(lists ...*logical.Expr) *logical.Unnest {
	project := &logical.Project{Input: oneRow()}
	unnest := &logical.Unnest{Input: project}
	for _, list := range lists {
		c := b.ids.NewColumn("list", list.Type)
		project.Items = append(project.Items, logical.Item{Column: c, Expr: list})
		unnest.Lists, unnest.Elements = append(unnest.Lists, c), append(unnest.Elements, b.ids.NewColumn("unnest", list.Type.Elem()))
	}
	return unnest
}

// unnestOnto returns a join to the plan of elementsOf as an Unnest of the left rows themselves,
// which keeps their order and needs no decorrelation. It returns nil for any other join.
func unnestOnto(left logical.Node, kind logical.JoinKind, right logical.Node, conds []*logical.Expr) logical.Node {
	if kind > logical.LeftJoin || slices.ContainsFunc(conds, func(e *logical.Expr) bool { return !e.Equal(logical.True) }) {
		return nil
	}
	unnest, ok := right.(*logical.Unnest)
	if !ok {
		return nil
	}
	lists, ok := unnest.Input.(*logical.Project)
	if !ok || len(logical.PropsOf(lists.Input).Columns) > 0 || !logical.HasOneRow(lists) {
		return nil
	}
	onto := *unnest
	onto.Input, onto.Outer = logical.Extend(left, lists.Items...), unnest.Outer || kind == logical.LeftJoin
	return &onto
}

var lambdaBody = clause{name: "a lambda"}

// mapList binds list_transform or list_filter as a subquery that unnests the list and gathers it again.
func (s *scope) mapList(c *ast.Call, filters bool) *logical.Expr {
	requireArgs(c, 2, 2)
	lambda, ok := c.Args[1].(*ast.Lambda)
	if !ok || len(lambda.Params) > 2 {
		fail(c.Args[1], "%s needs a lambda of an element, and perhaps its position", c.Name.Name)
	}
	// The list is NULL for the rows that do not reach the call, so the lambda does not run for them.
	list := s.listArg(c.Name.Name, c.Args[0])
	list = s.postpone(list.Type, &deferred{value: list, guarded: true})
	elements := s.elementsOf(list)
	elements.Ordinal = s.ids.NewColumn("position", vec.BigInt.Type())
	element, position := elements.Elements[0], elements.Ordinal

	names := mapped(lambda.Params, func(p ast.Ident) string { return p.Name })
	inner := s.nested(namespaceOf("", relation{columns: []*logical.Column{element, position}, names: names}))
	inner.clause = lambdaBody
	st, result := s.stageOn(elements), logical.Ref(element)
	if filters {
		st.filter([]*logical.Expr{inner.condition(lambda.Body)})
	} else {
		result = st.place(inner.expr(lambda.Body))
	}

	gather := &logical.Aggregate{Input: st.plan()}
	call := function.AggregateCall{Name: "list", Args: []*logical.Expr{result}, Order: []function.OrderArg{{Expr: logical.Ref(position)}}}
	gathered := lowerAggregate(c, call, func(primitive logical.AggCall, t vec.Type) *logical.Expr {
		primitive.Column = s.ids.NewColumn("list", t)
		gather.Calls = append(gather.Calls, primitive)
		return logical.Ref(primitive.Column)
	})
	r := s.stageOn(gather).project([]string{"list"}, []*logical.Expr{gathered})
	empty := logical.Const(gathered.Type, vec.TextValue(""))
	return logical.Case(logical.IsNull(list), logical.Null(gathered.Type), logical.Coalesce(s.single(r.plan, r.columns[0]), empty))
}
