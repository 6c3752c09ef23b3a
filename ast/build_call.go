package ast

import (
	"slices"
	"strings"

	"github.com/antlr4-go/antlr/v4"

	"github.com/sqlc-gen/sqlc-gen/grammar"
)

func (b *builder) function(c *grammar.FunctionContext) *Call {
	f := b.call(c.Call())
	f.Loc, f.Filter = b.loc(c), b.expr(c.Expr())
	f.IgnoreNulls = f.IgnoreNulls || ignoresNulls(c.Nulls()) && !slices.Contains(b.claimed, c.Nulls())
	if c.WITHIN() != nil {
		b.withinGroup(f, b.orderBy(c.OrderBy()))
	}
	if c.Window() != nil {
		f.Over = b.window(c.Window())
	} else if c.OVER() != nil {
		f.Over = &Window{Loc: b.loc(c.Name()), Base: b.name(c.Name())}
	}
	return f
}

func ignoresNulls(c grammar.INullsContext) bool { return c != nil && c.IGNORE() != nil }

// claimNulls takes the IGNORE NULLS of last(f(x) IGNORE NULLS) from f, to which the parser gives it for Spark's first(x) IGNORE NULLS.
func (b *builder) claimNulls(arguments grammar.IArgumentsContext) grammar.INullsContext {
	if arguments == nil {
		return nil
	}
	for node := antlr.Tree(arguments); node.GetChildCount() > 0; {
		last := node.GetChild(node.GetChildCount() - 1)
		if nulls, ok := last.(grammar.INullsContext); ok {
			name := strings.ToLower(b.unquote(node.(antlr.ParserRuleContext).GetStart()))
			if slices.Contains([]string{"first", "last", "first_value", "last_value", "any_value"}, name) {
				return nil
			}
			b.claimed = append(b.claimed, nulls)
			return nulls
		}
		node = last
	}
	return nil
}

func (b *builder) call(c grammar.ICallContext) *Call {
	f := &Call{
		Loc:         b.loc(c),
		Name:        Ident{b.tokenLoc(c.GetStart()), strings.ToLower(b.unquote(c.GetStart()))},
		Distinct:    c.DISTINCT() != nil,
		OrderBy:     b.keyedOrderBy(c.OrderBy()),
		IgnoreNulls: ignoresNulls(c.Nulls()) || ignoresNulls(b.claimNulls(c.Arguments())),
	}
	f.Args, f.Named = b.arguments(c.Arguments())
	if f.Name.Name == "count" && c.Arguments() == nil {
		f.Name.Name = "count_star"
	} else if c.STAR() != nil {
		b.unsupported(f.Loc, "* as an argument of anything but count")
	}
	return f
}

func (b *builder) arguments(c grammar.IArgumentsContext) (args []Expr, named []Option) {
	if c == nil {
		return nil, nil
	}
	for _, arg := range c.AllArgument() {
		switch {
		case arg.Label() != nil:
			named = append(named, Option{b.ident(arg.Label()), b.expr(arg.Expr())})
		case named != nil:
			b.fail(b.loc(arg), "an argument without a name cannot follow a named one")
		case arg.Lambda() != nil:
			lambda := arg.Lambda()
			params := append(b.names(lambda.Names()), each(lambda.AllName(), b.name)...)
			args = append(args, &Lambda{b.loc(lambda), params, b.expr(lambda.Expr())})
		default:
			args = append(args, b.expr(arg.Expr()))
		}
	}
	return args, named
}

// orderedSetFunctions take the key of their WITHIN GROUP as a first argument.
var orderedSetFunctions = map[string]string{"percentile_cont": "quantile_cont", "percentile_disc": "quantile_disc", "mode": "mode"}

func (b *builder) withinGroup(f *Call, order []OrderItem) {
	function, orderedSet := orderedSetFunctions[f.Name.Name]
	switch {
	case f.OrderBy != nil || order[0].Expr == nil || orderedSet && len(order) > 1:
		b.fail(f.Loc, "%s cannot take this WITHIN GROUP ordering", f.Name.Name)
	case !orderedSet:
		f.OrderBy = order
	case order[0].Descending:
		b.unsupported(f.Loc, f.Name.Name+" in descending order")
	default:
		f.Name.Name, f.Args = function, append([]Expr{order[0].Expr}, f.Args...)
	}
}

func (b *builder) window(c grammar.IWindowContext) *Window {
	return &Window{b.loc(c), b.name(c.Name()), b.exprs(c.Exprs()), b.keyedOrderBy(c.OrderBy()), b.frame(c.Frame())}
}

func (b *builder) frame(c grammar.IFrameContext) *Frame {
	if c == nil {
		return nil
	}
	f := &Frame{Loc: b.loc(c), Start: b.bound(c.Bound(0)), End: Bound{Kind: CurrentRow}}
	if c.BETWEEN() != nil {
		f.End = b.bound(c.Bound(1))
	}
	if f.Start.Kind == UnboundedFollowing || f.End.Kind == UnboundedPreceding || f.Start.Kind > f.End.Kind {
		b.fail(f.Loc, "a frame cannot start after it ends")
	}
	switch firstKind(c) {
	case grammar.SQLParserRANGE:
		f.Unit = Range
	case grammar.SQLParserGROUPS:
		f.Unit = Groups
	}
	switch {
	case c.CURRENT() != nil:
		f.Exclude = ExcludeCurrentRow
	case c.GROUP() != nil:
		f.Exclude = ExcludeGroup
	case c.TIES() != nil:
		f.Exclude = ExcludeTies
	}
	return f
}

func (b *builder) bound(c grammar.IBoundContext) Bound {
	switch preceding := c.PRECEDING() != nil; {
	case c.CURRENT() != nil:
		return Bound{Kind: CurrentRow}
	case c.UNBOUNDED() != nil:
		return Bound{Kind: pick(preceding, UnboundedPreceding, UnboundedFollowing)}
	default:
		return Bound{pick(preceding, Preceding, Following), b.value(c.Value())}
	}
}
