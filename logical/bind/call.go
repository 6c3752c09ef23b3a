package bind

import (
	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func (s *scope) call(c *ast.Call) *logical.Expr {
	name := c.Name.Name
	if len(c.Named) > 0 && name != "struct_pack" {
		fail(c.Named[0].Name, "a named argument of %s is not supported", logical.Printable(name))
	}
	if s.catalog != nil {
		if own := s.catalog.Function(name); own != nil {
			requirePlain(c)
			e, err := own(s.exprs(c.Args))
			check(c, err)
			return e
		}
	}
	if c.Over != nil {
		return s.windowCall(c)
	}
	if function.IsAggregate(name) {
		return s.aggregateCall(c)
	}
	if _, ok := windowFunctions[name]; ok {
		fail(c, "%s needs an OVER clause", name)
	}
	e := s.specialForm(c)
	if e == nil {
		e = scalar(c, name, s.exprs(c.Args)...)
	}
	requirePlain(c)
	return e
}

// specialForm binds the calls that are not plain functions of their arguments' values. It returns nil for others.
func (s *scope) specialForm(c *ast.Call) *logical.Expr {
	switch c.Name.Name {
	case "coalesce":
		requireArgs(c, 1, max(1, len(c.Args)))
		return logical.Coalesce(unify(c, s.exprs(c.Args)...)...)
	case "ifnull", "nvl":
		requireArgs(c, 2, 2)
		return logical.Coalesce(unify(c, s.exprs(c.Args)...)...)
	case "nullif":
		requireArgs(c, 2, 2)
		value := s.share(s.expr(c.Args[0]), 2)
		return logical.Case(compare(c, logical.OpEq, value, s.expr(c.Args[1])), logical.Null(value.Type), value)
	case "if":
		requireArgs(c, 3, 3)
		return s.caseOf(&ast.Case{Loc: c.Loc, Whens: []ast.When{{Cond: c.Args[0], Then: c.Args[1]}}, Else: c.Args[2]})
	case "struct_pack":
		return s.structPack(c)
	case "grouping", "grouping_id":
		return s.groupingCall(c)
	case "unnest", "explode":
		return s.unnestCall(c)
	case "list_transform", "list_apply", "array_transform", "transform":
		return s.mapList(c, false)
	case "list_filter", "array_filter", "filter":
		return s.mapList(c, true)
	}
	if t, ok := clockFunctions[c.Name.Name]; ok {
		requireArgs(c, 0, 0)
		now := s.params.clock()
		if t != vec.TimestampTZ {
			now = cast(c, now, vec.Timestamp.Type())
		}
		return cast(c, now, t.Type())
	}
	return nil
}

var clockFunctions = map[string]vec.ID{
	"now": vec.TimestampTZ, "current_timestamp": vec.TimestampTZ, "get_current_timestamp": vec.TimestampTZ, "transaction_timestamp": vec.TimestampTZ,
	"localtimestamp": vec.Timestamp, "current_localtimestamp": vec.Timestamp,
	"current_date": vec.Date, "today": vec.Date,
	"current_time": vec.Time, "localtime": vec.Time, "current_localtime": vec.Time,
}

func (s *scope) structPack(c *ast.Call) *logical.Expr {
	var args []*logical.Expr
	for _, arg := range c.Args {
		column, ok := arg.(*ast.Column)
		if !ok {
			fail(arg, "a struct's field needs a name, as in name := value")
		}
		args = append(args, logical.Varchar(lastPart(column)), s.expr(arg))
	}
	for _, member := range c.Named {
		args = append(args, logical.Varchar(member.Name.Name), s.expr(member.Value))
	}
	return scalar(c, "named_struct", args...)
}

func requireArgs(c *ast.Call, least, most int) {
	switch n := len(c.Args); {
	case least == most && n != least:
		fail(c, "%s takes %s, not %d", c.Name.Name, counted(least, "argument"), n)
	case n < least || n > most:
		fail(c, "%s takes %d to %d arguments, not %d", c.Name.Name, least, most, n)
	}
}

// requirePlain refuses the parts of a call that only aggregates and window functions have.
func requirePlain(c *ast.Call) {
	if c.Distinct || c.Filter != nil || len(c.OrderBy) > 0 || c.IgnoreNulls || c.Over != nil {
		fail(c, "%s is no aggregate, so it takes no DISTINCT, ORDER BY, FILTER, IGNORE NULLS or OVER", logical.Printable(c.Name.Name))
	}
}
