package ast

import (
	"slices"
	"strings"

	"github.com/antlr4-go/antlr/v4"

	"github.com/sqlc-gen/sqlc-gen/grammar"
)

// operators maps spellings to the operators of Unary and Binary, where they differ.
var operators = map[string]Op{
	"==": Eq, "<>": Ne, "<=>": NotDistinct, "div": IntDivide, "isnull": IsNull, "notnull": IsNotNull,
}

// operatorFunctions maps the operators that are calls to their functions.
var operatorFunctions = map[string]string{
	"^": "pow", "**": "pow", "->": "json_extract", "->>": "json_extract_string",
	"like": "like", "ilike": "ilike", "rlike": "regexp_matches", "regexp": "regexp_matches",
	"similar": "regexp_full_match", "~": "regexp_full_match", "!~": "regexp_full_match",
}

func (b *builder) spelling(op antlr.Token) string { return strings.ToLower(b.text(op)) }

func (b *builder) operator(t antlr.Token) Op {
	if op, ok := operators[b.spelling(t)]; ok {
		return op
	}
	return Op(b.text(t))
}

func call(at Loc, function string, args ...Expr) *Call {
	return &Call{Loc: at, Name: Ident{at, function}, Args: args}
}

func notIf(negated bool, e Expr) Expr {
	if negated {
		return &Unary{Loc{e.Pos()}, Not, e}
	}
	return e
}

func (b *builder) exprs(c grammar.IExprsContext) []Expr {
	if c == nil {
		return nil
	}
	return each(c.AllExpr(), b.expr)
}

// expr builds an expression, or nil from an absent one.
func (b *builder) expr(c grammar.IExprContext) Expr {
	if c == nil {
		return nil
	}
	if firstKind(c) == grammar.SQLParserDATUM {
		return b.literal(c.GetStart())
	}
	if c.GetChildCount() == 1 {
		return b.conjunction(c.Conjunction(0))
	}
	return &Logical{b.loc(c), Or, each(c.AllConjunction(), b.conjunction)}
}

func (b *builder) conjunction(c grammar.IConjunctionContext) Expr {
	if c.GetChildCount() == 1 {
		return b.predicate(c.Predicate(0))
	}
	return &Logical{b.loc(c), And, each(c.AllPredicate(), b.predicate)}
}

func (b *builder) predicate(c grammar.IPredicateContext) Expr {
	if c.GetChildCount() == 1 {
		return b.comparand(c.Comparand())
	}
	defer b.ascend(b.descend(c, c.GetChildCount()-1))
	e := b.comparand(c.Comparand())
	for _, test := range c.AllTest() {
		e = b.test(b.loc(c.Comparand()).through(b.loc(test)), e, test)
	}
	for range c.AllNOT() {
		e = &Unary{b.loc(c), Not, e}
	}
	return e
}

func (b *builder) test(at Loc, left Expr, c grammar.ITestContext) Expr {
	negated := c.NOT() != nil
	switch c.GetOp().GetTokenType() {
	case grammar.SQLParserISNULL, grammar.SQLParserNOTNULL:
		return &Unary{at, b.operator(c.GetOp()), left}
	case grammar.SQLParserNULL, grammar.SQLParserUNKNOWN:
		return &Unary{at, pick(negated, IsNotNull, IsNull), left}
	case grammar.SQLParserTRUE, grammar.SQLParserFALSE:
		return &Binary{at, pick(negated, Distinct, NotDistinct), cast(at, left, "boolean"), b.literal(c.GetOp())}
	case grammar.SQLParserDISTINCT:
		return &Binary{at, pick(negated, NotDistinct, Distinct), left, b.comparand(c.Comparand())}
	}
	if c.GetQuantifier() == nil {
		return &Binary{at, b.operator(c.GetOp()), left, b.comparand(c.Comparand())}
	}
	q := &Quantified{Loc: at, Op: b.operator(c.GetOp()), All: c.ALL() != nil, Arg: left}
	if q.Op == NotDistinct {
		b.unsupported(at, "<=> with ANY or ALL")
	}
	if c.Subquery() != nil {
		q.Query = b.query(c.Subquery().Query())
	} else {
		q.List = b.expr(c.Expr())
	}
	return q
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func (b *builder) comparand(c grammar.IComparandContext) Expr {
	if c.GetOp() == nil {
		return b.value(c.Value(0))
	}
	at, args, negated := b.loc(c), each(c.AllValue(), b.value), c.NOT() != nil
	switch c.GetOp().GetTokenType() {
	case grammar.SQLParserBETWEEN:
		return notIf(negated, &Between{at, args[0], args[1], args[2]})
	case grammar.SQLParserIN:
		return notIf(negated, b.in(args[0], c))
	}
	op := b.spelling(c.GetOp())
	function := operatorFunctions[op] + pick(c.ESCAPE() != nil, "_escape", "")
	return notIf(negated != (op == "!~"), call(at, function, args...))
}

func (b *builder) in(arg Expr, c grammar.IComparandContext) Expr {
	switch at := b.loc(c); {
	case c.Subquery() != nil:
		return &Quantified{Loc: at, Op: Eq, Arg: arg, Query: b.query(c.Subquery().Query())}
	case c.OPEN_BRACKET() != nil:
		return call(at, "contains", call(at, "list_value", b.exprs(c.Exprs())...), arg)
	case c.Path() != nil:
		return call(at, "contains", b.path(c.Path()), arg)
	case c.Parameter() != nil:
		return call(at, "list_contains", b.parameter(c.Parameter()), arg)
	}
	list := b.exprs(c.Exprs())
	if len(list) == 1 {
		if doubled, ok := list[0].(*Subquery); ok { // IN ((SELECT ...))
			return &Quantified{Loc: b.loc(c), Op: Eq, Arg: arg, Query: doubled.Query}
		}
	}
	return &InList{b.loc(c), arg, list}
}

func (b *builder) value(c grammar.IValueContext) Expr {
	defer b.ascend(b.descend(c, 1))
	op := c.GetOp()
	if op == nil {
		return b.operand(c.Operand())
	}
	at, left, right := b.loc(c), b.value(c.Value(0)), b.value(c.Value(1))
	switch op.GetTokenType() {
	case grammar.SQLParserAT:
		return call(at, "timezone", right, left)
	case grammar.SQLParserGREATER:
		if !strings.HasPrefix(b.source.Text[b.tokenLoc(op).Span.Start:], ">>") {
			b.fail(b.tokenLoc(op), `syntax error at "> >"`)
		}
		return &Binary{at, ShiftRight, left, right}
	}
	if function, ok := operatorFunctions[b.text(op)]; ok {
		return call(at, function, left, right)
	}
	return &Binary{at, b.operator(op), left, right}
}

func (b *builder) operand(c grammar.IOperandContext) Expr {
	defer b.ascend(b.descend(c, c.GetChildCount()-1))
	e := b.primary(c.Primary())
	for _, suffix := range c.AllSuffix() {
		e = b.suffix(b.loc(c.Primary()).through(b.loc(suffix)), e, suffix)
	}
	for _, sign := range slices.Backward(c.GetSigns()) {
		e = signed(b.tokenLoc(sign).through(b.loc(c)), b.operator(sign), e)
	}
	return e
}

// signed keeps a minus in its number, without which the least BIGINT could not be written.
func signed(at Loc, op Op, e Expr) Expr {
	if n, ok := e.(*Literal); ok && op == Minus && Integer <= n.Kind && n.Kind <= Float && n.Text[0] != '-' {
		return &Literal{at, n.Kind, "-" + n.Text}
	}
	return &Unary{at, op, e}
}

func (b *builder) suffix(at Loc, e Expr, c grammar.ISuffixContext) Expr {
	switch {
	case c.DataType() != nil:
		return &Cast{Loc: at, Arg: e, Type: b.dataType(c.DataType())}
	case c.Name() != nil:
		if column, ok := e.(*Column); ok {
			return &Column{at, append(column.Parts, b.name(c.Name()))}
		}
		return &Field{at, e, b.name(c.Name())}
	case c.COLON() == nil && c.GetLow() != nil:
		return call(at, "array_extract", e, b.expr(c.GetLow()))
	}
	return call(at, "array_slice", e, b.exprOr(c.GetLow(), at, "1"), b.exprOr(c.GetHigh(), at, "-1"))
}

// exprOr builds an expression, or an integer in place of an absent one.
func (b *builder) exprOr(c grammar.IExprContext, at Loc, integer string) Expr {
	if c == nil {
		return &Literal{at, Integer, integer}
	}
	return b.expr(c)
}
