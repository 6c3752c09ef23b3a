package typed

import (
	"go/types"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/codegen/gopkg"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// origin is what a value's history tells of its Go type, beyond its SQL type. The zero origin tells nothing.
type origin struct {
	// known is the type of the field or function that the value came from unchanged.
	known *gopkg.Type
	// members are those of a struct that the query made, or the kinds of element of such a list.
	members []member
	// param is set if the value is a parameter, or with inList one of its elements.
	param  *logical.Param
	inList bool
}

type member struct {
	origin
	notNull bool
}

// member returns what is known of the elements of a list, or of member i of a struct.
func (o origin) member(t vec.Type, i int) member {
	switch {
	case o.param != nil:
		return member{origin{param: o.param, inList: true}, true}
	case o.known != nil && o.known.Form == gopkg.Slice:
		return member{origin{known: o.known.Elem.Value()}, !o.known.Elem.Nullable()}
	case o.known != nil && o.known.Form == gopkg.Struct && i < len(o.known.Fields):
		return member{origin: origin{known: o.known.Fields[i].Type.Value()}}
	case t.ID == vec.Struct && len(o.members) == len(t.Fields):
		return o.members[i]
	case t.ID == vec.List && len(o.members) > 0:
		common := o.members[0]
		for _, m := range o.members[1:] {
			common = member{agree(common.origin, m.origin), common.notNull && m.notNull}
		}
		return common
	}
	return member{}
}

// agree returns what holds of a value that may have any of these origins.
func agree(first origin, rest ...origin) origin {
	for _, other := range rest {
		if first.known == nil || other.known == nil || !types.Identical(first.known.Go, other.known.Go) {
			return origin{}
		}
	}
	return first
}

// tracer follows Go types from a query's tables and functions to its results and parameters.
type tracer struct {
	*query
	columns map[*logical.Column]origin
	shared  map[int][]*logical.Column
	// compared holds the type of the first Go value that each parameter meets.
	compared map[*logical.Param]*gopkg.Type
	// notNull holds the columns that are not NULL where the current expression is evaluated.
	notNull logical.ColSet
}

func (q *query) trace() *tracer {
	t := &tracer{query: q, columns: map[*logical.Column]origin{}, shared: map[int][]*logical.Column{}, compared: map[*logical.Param]*gopkg.Type{}}
	t.visit(q.bound.Root)
	return t
}

func (t *tracer) visit(n logical.Node) {
	switch n := n.(type) {
	case *logical.With:
		t.shared[n.ID] = n.Def.Columns
	case *logical.Recursive:
		t.shared[n.ID] = n.Seed.Columns
	}
	var notNull logical.ColSet
	for _, input := range n.Inputs() {
		t.visit(input)
		notNull = notNull.Union(logical.PropsOf(input).NotNull)
	}
	t.notNull = notNull
	for _, e := range logical.Exprs(n) {
		e.Any(t.noteParams)
	}
	t.define(n)
}

func (t *tracer) define(n logical.Node) {
	switch n := n.(type) {
	case *logical.Scan:
		for i, c := range n.Columns {
			t.columns[c] = origin{known: t.input(n.Table).Row.Fields[n.Indexes[i]].Type.Value()}
		}
	case *logical.Project:
		for _, item := range n.Items {
			t.columns[item.Column] = t.expr(item.Expr)
		}
	case *logical.Aggregate:
		t.aggregate(n.Calls...)
	case *logical.GroupingSets:
		t.merge(n.Grouped, logical.Branch{Columns: n.Keys})
		t.aggregate(n.Calls...)
	case *logical.Window:
		for _, call := range n.Calls {
			if call.Kind == exec.Aggregated {
				t.aggregate(call.AggCall)
			} else if call.Kind >= exec.Lag && len(call.Args) > 0 {
				t.columns[call.Column] = origin{known: t.expr(call.Args[0]).known}
			}
		}
	case *logical.Union:
		t.merge(n.Columns, n.Branches...)
	case *logical.Recursive:
		t.merge(n.Columns, n.Seed, n.Step)
	case *logical.Shared:
		for i, c := range n.Columns {
			t.columns[c] = t.columns[t.shared[n.ID][n.Indexes[i]]]
		}
	case *logical.Unnest:
		for i, list := range n.Lists {
			t.columns[n.Elements[i]] = t.columns[list].member(list.Type, 0).origin
		}
	}
}

func (t *tracer) merge(columns []*logical.Column, branches ...logical.Branch) {
	for i, c := range columns {
		t.columns[c] = t.columns[branches[0].Columns[i]]
		for _, b := range branches[1:] {
			t.columns[c] = agree(t.columns[c], t.columns[b.Columns[i]])
		}
	}
}

// The aggregates and functions whose result has the origin of their first argument.
// That of a list aggregate is a list of one element, and floats are ordered by way of a key.
var (
	pickingAggregates = []string{"min", "max", "any_value", "first", "last", "arg_min", "list", "sorted_list"}
	keepingFunctions  = []string{"FloatKey", "FloatOfKey"}
	joiningFunctions  = []string{"Concat2", "Concat3"}
	memberFunctions   = []string{"BoolAt", "IntAt", "FloatAt", "WideAt", "PeriodAt", "TextAt"}
)

func (t *tracer) aggregate(calls ...logical.AggCall) {
	below := t.notNull
	for _, call := range calls {
		if call.Filter != nil {
			t.notNull = below.Union(logical.RejectsNull(call.Filter))
		}
		if slices.Contains(pickingAggregates, call.Func.Name) {
			t.columns[call.Column] = t.expr(call.Args[0])
		}
		t.notNull = below
	}
}

func (t *tracer) expr(e *logical.Expr) origin {
	switch e.Op {
	case logical.OpColumn:
		return t.columns[e.Column]
	case logical.OpParam:
		return origin{param: e.Param}
	case logical.OpConst:
		return constantOrigin(e)
	case logical.OpRetype:
		return t.expr(e.Args[0])
	case logical.OpCase, logical.OpCoalesce:
		return t.choice(e)
	case logical.OpCall:
		return t.call(e)
	}
	return origin{}
}

func constantOrigin(e *logical.Expr) (o origin) {
	for rest := e.Value.Str; rest != "" && (e.Type.IsNested() || e.Type.ID == vec.Null); {
		var element vec.Element
		element, rest = vec.NextElement(rest)
		o.members = append(o.members, member{notNull: !element.IsNull()})
	}
	return o
}

// choice lets constants and parameters take the type of the other outcomes, as in coalesce(user_id, 0).
func (t *tracer) choice(e *logical.Expr) origin {
	var outcomes []origin
	for i, arg := range e.Args {
		isCondition := e.Op == logical.OpCase && i%2 == 0 && i < len(e.Args)-1
		if o := t.expr(arg); !isCondition && o.param == nil && (arg.Bare().Op != logical.OpConst || o.members != nil) {
			outcomes = append(outcomes, o)
		}
	}
	if outcomes == nil {
		return origin{}
	}
	return agree(outcomes[0], outcomes[1:]...)
}

func (t *tracer) call(e *logical.Expr) (o origin) {
	switch symbol := e.Func.Symbol.Name; {
	case t.adapters[symbol] != nil:
		return origin{known: t.adapters[symbol].Result.Value()}
	case e.Func.Name == "element":
		return origin{members: []member{{t.expr(e.Args[0]), !e.Args[0].Nullable(t.notNull)}}}
	case slices.Contains(keepingFunctions, symbol):
		return t.expr(e.Args[0])
	case slices.Contains(joiningFunctions, symbol):
		for _, arg := range e.Args {
			part := t.expr(arg)
			if part.members == nil {
				return origin{}
			}
			o.members = append(o.members, part.members...)
		}
	case slices.Contains(memberFunctions, symbol):
		whole, position := e.Args[0], int(e.Args[1].Value.Int)-1
		if whole.Type.ID == vec.List || position >= 0 && position < len(whole.Type.Fields) {
			return t.expr(whole).member(whole.Type, position).origin
		}
	}
	return o
}

// noteParams gives parameters the types of what they are compared with or passed as. It is for Expr.Any.
func (t *tracer) noteParams(e *logical.Expr) bool {
	switch {
	case e.Op >= logical.OpEq && e.Op <= logical.OpSame:
		a, b := t.expr(e.Args[0]), t.expr(e.Args[1])
		t.meet(a, b.known)
		t.meet(b, a.known)
	case e.Op == logical.OpCall && t.adapters[e.Func.Symbol.Name] != nil:
		for i, p := range t.adapters[e.Func.Symbol.Name].Params {
			t.meet(t.expr(e.Args[i]), p.Value())
		}
	}
	return false
}

func (t *tracer) meet(o origin, other *gopkg.Type) {
	if o.param == nil || other == nil || t.compared[o.param] != nil {
		return
	}
	if o.inList {
		other = gopkg.SliceOf(other)
	}
	t.compared[o.param] = other
}
