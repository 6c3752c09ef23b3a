package ast

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/antlr4-go/antlr/v4"

	"github.com/sqlc-gen/sqlc-gen/grammar"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
)

// Parse reads statements that are separated by semicolons, and stops at the first error.
func Parse(ctx context.Context, source *diag.Source) (statements []Statement, err error) {
	defer catch(&err)
	b := &builder{ctx: ctx, source: source}
	finish := func(end token) {
		if len(b.tokens) > 0 {
			statements = append(statements, b.named(b.wholeStatement(parse(b, end, (*grammar.SQLParser).WholeStatement))))
		} else if b.annotation != nil {
			b.fail(b.tokenLoc(b.annotation), "this name has no statement below it")
		}
		*b = builder{ctx: ctx, source: source, tokens: b.tokens[:0]}
	}
	for t := range lex(source.Text) {
		if t.kind == grammar.SQLParserSEMICOLON {
			finish(t)
		} else {
			b.add(t)
		}
	}
	finish(b.endOfText())
	return statements, nil
}

// ParseExpr reads one expression.
func ParseExpr(source *diag.Source) (_ Expr, err error) {
	defer catch(&err)
	b := readAll(source)
	return b.expr(parse(b, b.endOfText(), (*grammar.SQLParser).WholeExpr).Expr()), nil
}

// ParseType reads one type.
func ParseType(source *diag.Source) (_ *Type, err error) {
	defer catch(&err)
	b := readAll(source)
	return b.dataType(parse(b, b.endOfText(), (*grammar.SQLParser).WholeType).DataType()), nil
}

func readAll(source *diag.Source) *builder {
	b := &builder{ctx: context.Background(), source: source}
	for t := range lex(source.Text) {
		b.add(t)
	}
	return b
}

// add takes the next token of the statement.
func (b *builder) add(t token) {
	stopIfDone(b.ctx)
	switch {
	case t.kind == grammar.SQLParserLINE_COMMENT && len(b.tokens) == 0 && annotationStart.MatchString(t.in(b.source.Text)):
		if b.annotation != nil {
			b.fail(b.tokenLoc(b.annotation), "this name has no statement below it")
		}
		b.annotation = new(t)
	case !t.isComment(), t.kind == grammar.SQLParserHINT && b.kind(len(b.tokens)-1) == grammar.SQLParserSELECT:
		b.tokens = append(b.tokens, t)
		if t.end-b.tokens[0].start > MaxStatementBytes {
			panic(abort{errTooLong(b.tokenLoc(&b.tokens[0]).Span)})
		}
	}
}

func errTooLong(start diag.Span) error {
	return diag.Errorf(start, "statement is longer than the limit of %d MiB", MaxStatementBytes>>20)
}

// endOfText is an empty token just after the last one.
func (b *builder) endOfText() token {
	if len(b.tokens) == 0 {
		return token{}
	}
	end := b.tokens[len(b.tokens)-1].end
	return token{start: end, end: end}
}

// parse runs a rule of the grammar over the tokens that were added. The quick SLL
// prediction is right whenever it succeeds; only its failures need full LL.
func parse[Tree any](b *builder, end token, rule func(*grammar.SQLParser) Tree) Tree {
	end.kind = antlr.TokenEOF
	b.tokens = append(b.tokens, end)
	b.markContext()
	tree, err := attempt(b, antlr.PredictionModeSLL, rule)
	if err != nil {
		if tree, err = attempt(b, antlr.PredictionModeLL, rule); err != nil {
			panic(abort{err})
		}
	}
	return tree
}

func attempt[Tree any](b *builder, mode int, rule func(*grammar.SQLParser) Tree) (_ Tree, err error) {
	defer catch(&err)
	input := &tokenStream{ctx: b.ctx, tokens: b.tokens}
	parser := grammar.NewSQLParser(input)
	parser.RemoveErrorListeners()
	parser.SetErrorHandler(&bail{antlr.NewDefaultErrorStrategy(), b, input})
	parser.Interpreter.SetPredictionMode(mode)
	return rule(parser), nil
}

var (
	annotationStart = regexp.MustCompile(`^--\s*name:`)
	annotation      = regexp.MustCompile(`^--\s*name:\s*([\pL_][\pL\pN_]*)(?:\s+:(\w+)(?:\s+(\S+))?)?\s*$`)
	cardinalities   = []string{"many", "one", "iter", "exec"}
)

// named attaches the statement's name comment, if it has one.
func (b *builder) named(statement Statement) Statement {
	if b.annotation == nil {
		return statement
	}
	comment := b.tokenLoc(b.annotation)
	groups := annotation.FindStringSubmatchIndex(comment.Span.Text())
	if groups == nil {
		b.fail(comment, "syntax error in a name comment: write it like -- name: TopCustomers :many")
	}
	n := &Named{Loc{statement.Pos()}, comment.word(groups[2:]), comment.word(groups[4:]), comment.word(groups[6:]), statement}
	if c := n.Cardinality; c.Name != "" && !slices.Contains(cardinalities, c.Name) {
		b.fail(c.Loc, "unknown annotation :%s; use :%s", c.Name, strings.Join(cardinalities, ", :"))
	}
	return n
}

// word returns the text between a regular expression's pair of offsets.
func (l Loc) word(offsets []int) Ident {
	if offsets[0] < 0 {
		return Ident{}
	}
	l.Span.Start, l.Span.End = l.Span.Start+offsets[0], l.Span.Start+offsets[1]
	return Ident{l, l.Span.Text()}
}
