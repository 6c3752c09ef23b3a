package bind

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// parameters outlive a pass, so that the second finds the types that the first inferred.
type parameters struct {
	Options
	byName map[string]*parameter
}

type parameter struct {
	logical.Param
	first *ast.Param // nil for the clock
}

// clockName is no name that a user can write.
const clockName = "now()"

func (ps *parameters) lookup(use *ast.Param) *logical.Param {
	name := cmp.Or(use.Name, strconv.Itoa(use.Position))
	p := ps.byName[folded(name)]
	if p == nil {
		p = &parameter{logical.Param{Name: name, Type: ps.FixedTypes[name], Nullable: ps.NullableParams}, use}
		ps.byName[folded(name)] = p
	}
	if use.Span.Start < p.first.Span.Start {
		p.first = use
	}
	return &p.Param
}

// clock returns the instant at which an execution starts.
func (ps *parameters) clock() *logical.Expr {
	if ps.byName[clockName] == nil {
		ps.byName[clockName] = &parameter{Param: logical.Param{Name: clockName, Type: vec.TimestampTZ.Type(), Clock: true}}
	}
	return logical.ParamRef(&ps.byName[clockName].Param)
}

// rank puts positional parameters first, then named ones as they were written, then the clock.
func (p *parameter) rank() []int {
	switch {
	case p.Clock:
		return []int{2}
	case p.first.Name != "":
		return []int{1, p.first.Span.Start}
	}
	return []int{0, p.first.Position}
}

// settle numbers the parameters, and gives a type to those that have none.
func (ps *parameters) settle() (settled []*logical.Param) {
	byRank := func(p, q *parameter) int {
		return cmp.Or(slices.Compare(p.rank(), q.rank()), cmp.Compare(p.Name, q.Name))
	}
	for i, p := range slices.SortedFunc(maps.Values(ps.byName), byRank) {
		if !p.Clock && p.first.Position > i+1 {
			fail(p.first, "parameter $%d is used, but $%d is not", p.first.Position, i+1)
		}
		if p.Type.ID == vec.Null {
			p.Type = ps.ParamTypes[p.Name]
		}
		if p.Type.ID == vec.Null {
			p.Type = vec.Varchar.Type()
		}
		p.Index = i
		settled = append(settled, &p.Param)
	}
	return settled
}

// allowNull lets e be NULL if it is a parameter, perhaps under casts.
func (ps *parameters) allowNull(e ast.Expr) {
	switch e := e.(type) {
	case *ast.Param:
		ps.lookup(e).Nullable = true
	case *ast.Cast:
		ps.allowNull(e.Arg)
	}
}
