package ast

import (
	"slices"
	"strings"

	"github.com/antlr4-go/antlr/v4"

	"github.com/sqlc-gen/sqlc-gen/grammar"
)

func (b *builder) primary(primary grammar.IPrimaryContext) Expr {
	at := b.loc(primary)
	switch c := primary.(type) {
	case *grammar.LiteralContext:
		return b.literal(c.GetStart())
	case *grammar.ColumnContext:
		return b.column(c.Name())
	case *grammar.ParameterValueContext:
		return b.parameter(c.Parameter())
	case *grammar.TypedLiteralContext:
		return b.typedLiteral(c)
	case *grammar.IntervalContext:
		return b.interval(c)
	case *grammar.FunctionContext:
		return b.function(c)
	case *grammar.ParenthesizedContext:
		items := b.exprs(c.Exprs())
		if c.Exprs().GetChildCount() == 1 {
			return items[0]
		}
		return call(at, "row", items...)
	case *grammar.SubqueryValueContext:
		query := b.query(c.Subquery().Query())
		return pick[Expr](c.EXISTS() != nil, &Exists{at, query}, &Subquery{at, query})
	case *grammar.CaseContext:
		return b.caseExpr(c)
	case *grammar.CastContext:
		return &Cast{at, b.expr(c.Expr()), b.dataType(c.DataType()), c.TRY_CAST() != nil}
	case *grammar.ExtractContext:
		part := b.ident(c.Key()).lower()
		return call(at, "date_part", &Literal{part.Loc, String, part.Name}, b.expr(c.Expr()))
	case *grammar.PositionContext:
		return call(at, "strpos", b.value(c.Value(1)), b.value(c.Value(0)))
	case *grammar.SubstringContext:
		return b.substring(c)
	case *grammar.TrimContext:
		return b.trim(c)
	case *grammar.ListContext:
		return b.list(c)
	case *grammar.StructContext:
		return b.structValue(c)
	default:
		return b.mapValue(primary.(*grammar.MapContext))
	}
}

func (b *builder) literal(t antlr.Token) *Literal {
	at, kind := b.tokenLoc(t), Integer
	switch t.(*token).lexed {
	case grammar.SQLParserWORD:
		if word := b.spelling(t); word != "null" {
			return &Literal{at, Bool, word}
		}
		return &Literal{Loc: at}
	case grammar.SQLParserSTRING:
		return &Literal{at, String, b.unquote(t)}
	case grammar.SQLParserDECIMAL:
		kind = Decimal
	case grammar.SQLParserFLOAT:
		kind = Float
	}
	return &Literal{at, kind, strings.ReplaceAll(b.text(t), "_", "")}
}

// bareFunctions are called without parentheses.
var bareFunctions = []string{"current_date", "current_time", "current_timestamp"}

func (b *builder) column(c grammar.INameContext) Expr {
	if word := b.spelling(c.GetStart()); slices.Contains(bareFunctions, word) {
		return call(b.loc(c), word)
	}
	return &Column{b.loc(c), []Ident{b.name(c)}}
}

func (b *builder) parameter(c grammar.IParameterContext) *Param {
	p := &Param{Loc: b.loc(c)}
	switch text := p.Span.Text(); {
	case c.Label() != nil:
		p.Name = b.ident(c.Label()).Name
	case text == "?":
		p.Position = b.markNumber(p.Span.Start)
	case text[1] > '9':
		p.Name = text[1:]
	default:
		if p.Position = b.smallInt(p.Loc, text[1:]); p.Position == 0 {
			b.fail(p.Loc, "parameters count from $1")
		}
	}
	return p
}

// markNumber numbers a ? by its place in the text, which is not the order that nodes are built in.
func (b *builder) markNumber(offset int) int {
	if b.marks == nil {
		for _, t := range b.tokens {
			if t.kind == grammar.SQLParserQUESTION_MARK {
				b.marks = append(b.marks, t.start)
			}
		}
	}
	i, _ := slices.BinarySearch(b.marks, int32(offset))
	return i + 1
}

func cast(at Loc, e Expr, typeName string) *Cast {
	return &Cast{Loc: at, Arg: e, Type: &Type{Loc: at, Name: typeName}}
}

func (b *builder) typedLiteral(c *grammar.TypedLiteralContext) Expr {
	name := b.typeName(c.Name(), c.Zone())
	if slices.Contains([]string{"b", "e", "r", "x"}, name) {
		b.unsupported(b.loc(c), "the string prefix "+name)
	}
	return cast(b.loc(c), b.literal(c.GetStop()), name)
}

func (b *builder) interval(c *grammar.IntervalContext) Expr {
	at := b.loc(c)
	if c.TIME_UNIT() == nil {
		return cast(at, b.literal(c.GetStop()), "interval")
	}
	unit := strings.TrimSuffix(b.spelling(c.GetStop()), "s")
	var amount string
	switch {
	case c.Expr() != nil:
		return call(at, "to_"+unit+"s", b.expr(c.Expr()))
	case c.Parameter() != nil:
		return call(at, "to_"+unit+"s", b.parameter(c.Parameter()))
	case c.Number() != nil:
		amount = pick(c.MINUS() != nil, "-", "") + b.literal(c.Number().GetStart()).Text
	default:
		amount = b.unquote(c.STRING().GetSymbol())
	}
	return cast(at, &Literal{at, String, amount + " " + unit}, "interval")
}

func (b *builder) caseExpr(c *grammar.CaseContext) Expr {
	e := &Case{Loc: b.loc(c), Operand: b.expr(c.GetSubject()), Else: b.expr(c.GetOtherwise())}
	for i, cond := range c.GetConds() {
		e.Whens = append(e.Whens, When{b.expr(cond), b.expr(c.GetResults()[i])})
	}
	return e
}

func (b *builder) substring(c *grammar.SubstringContext) Expr {
	e := call(b.loc(c), "substring", b.expr(c.Expr(0)))
	if c.GetBegin() != nil || c.GetLength() != nil {
		e.Args = append(e.Args, b.exprOr(c.GetBegin(), e.Loc, "1"))
	}
	if c.GetLength() != nil {
		e.Args = append(e.Args, b.expr(c.GetLength()))
	}
	return e
}

func (b *builder) trim(c *grammar.TrimContext) Expr {
	args := each(c.AllExpr(), b.expr)
	if c.FROM() != nil {
		slices.Reverse(args)
	}
	return call(b.loc(c), pick(c.LEADING() != nil, "l", "")+pick(c.TRAILING() != nil, "r", "")+"trim", args...)
}

func (b *builder) list(c *grammar.ListContext) Expr {
	at, items := b.loc(c), b.exprs(c.Exprs())
	if c.FOR() == nil {
		return call(at, "list_value", items...)
	}
	if len(items) > 1 {
		b.fail(at, "syntax error: only one value comes before FOR")
	}
	list, params := b.expr(c.Expr(0)), []Ident{b.name(c.Name())}
	if c.IF() != nil {
		list = call(at, "list_filter", list, &Lambda{at, params, b.expr(c.Expr(1))})
	}
	return call(at, "list_transform", list, &Lambda{at, params, items[0]})
}

func (b *builder) structValue(c *grammar.StructContext) Expr {
	e, values := call(b.loc(c), "struct_pack"), c.AllExpr()
	for i, key := range c.AllKey() {
		e.Named = append(e.Named, Option{b.ident(key), b.expr(values[i])})
	}
	return e
}

func (b *builder) mapValue(c *grammar.MapContext) Expr {
	at := b.loc(c)
	keys, values := call(at, "list_value"), call(at, "list_value")
	for entry := range slices.Chunk(each(c.AllExpr(), b.expr), 2) {
		keys.Args, values.Args = append(keys.Args, entry[0]), append(values.Args, entry[1])
	}
	return call(at, "map", keys, values)
}
