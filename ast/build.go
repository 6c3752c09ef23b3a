package ast

import (
	"context"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/antlr4-go/antlr/v4"

	"github.com/sqlc-gen/sqlc-gen/grammar"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
)

// builder turns the parse tree of one statement into nodes.
type builder struct {
	ctx        context.Context
	source     *diag.Source
	tokens     []token
	annotation *token  // the name comment above the statement
	depth      int     // of the node being built
	marks      []int32 // offsets of the ? parameters, once one is met
	// claimed lists each IGNORE NULLS that follows a call and belongs to the call around it.
	claimed []grammar.INullsContext
}

// rule is a node of the parse tree.
type rule = antlr.ParserRuleContext

func (b *builder) tokenLoc(t antlr.Token) Loc {
	own := t.(*token)
	return Loc{diag.Span{Source: b.source, Start: int(own.start), End: int(own.end)}}
}

func (b *builder) loc(c rule) Loc { return b.tokenLoc(c.GetStart()).through(b.tokenLoc(c.GetStop())) }

// through extends a place to the end of a later one.
func (l Loc) through(last Node) Loc {
	l.Span.End = last.Pos().End
	return l
}

func (b *builder) text(t antlr.Token) string { return t.(*token).in(b.source.Text) }

func firstKind(c rule) int { return c.GetStart().GetTokenType() }

// descend accounts for levels of the tree that are about to be built. Defer ascend with its result.
func (b *builder) descend(c rule, levels int) int {
	stopIfDone(b.ctx)
	if b.depth += levels; b.depth > MaxDepth {
		b.fail(b.loc(c), "operators, joins and subqueries nest deeper than the limit of %d", MaxDepth)
	}
	return levels
}

func (b *builder) ascend(levels int) { b.depth -= levels }

// each builds a node from every one of a list of rules.
func each[Rule, Built any](rules []Rule, build func(Rule) Built) []Built {
	if len(rules) == 0 {
		return nil
	}
	built := make([]Built, len(rules))
	for i, r := range rules {
		built[i] = build(r)
	}
	return built
}

// unquote returns the value of a word, a quoted name or a string.
func (b *builder) unquote(t antlr.Token) string {
	text := b.text(t)
	if !utf8.ValidString(text) {
		b.fail(b.tokenLoc(t), "this text is not valid UTF-8")
	}
	switch quote := text[:1]; quote {
	case "'", `"`, "`":
		return strings.ReplaceAll(text[1:len(text)-1], quote+quote, quote)
	}
	return text
}

// ident builds a name from a rule that is one token, or absent.
func (b *builder) ident(c rule) Ident {
	if c == nil {
		return Ident{}
	}
	id := Ident{b.loc(c), b.unquote(c.GetStart())}
	if id.Name == "" && firstKind(c) == grammar.SQLParserQUOTED_NAME {
		b.fail(id.Loc, "syntax error: a quoted name cannot be empty; text takes single quotes")
	}
	return id
}

func (b *builder) name(c grammar.INameContext) Ident { return b.ident(c) }

func (b *builder) names(c grammar.INamesContext) []Ident {
	if c == nil {
		return nil
	}
	return each(c.AllName(), b.name)
}

func (id Ident) lower() Ident { return Ident{id.Loc, strings.ToLower(id.Name)} }

func (b *builder) dataType(c grammar.IDataTypeContext) *Type {
	defer b.ascend(b.descend(c, 1+len(c.GetDimensions())))
	if c.GetSize() != nil {
		b.unsupported(b.loc(c), "a list of fixed size")
	}
	t := b.baseType(c.BaseType())
	for range c.GetDimensions() {
		t = &Type{Loc: b.loc(c), Name: "list", Fields: []TypeField{{Type: t}}}
	}
	return t
}

func (b *builder) baseType(c grammar.IBaseTypeContext) *Type {
	t := &Type{Loc: b.loc(c)}
	for _, element := range c.AllDataType() {
		t.Fields = append(t.Fields, TypeField{Type: b.dataType(element)})
	}
	for _, field := range c.AllTypeField() {
		t.Fields = append(t.Fields, TypeField{b.ident(field.Label()), b.dataType(field.DataType())})
	}
	for _, param := range c.AllINTEGER() {
		t.Params = append(t.Params, b.smallInt(b.tokenLoc(param.GetSymbol()), b.text(param.GetSymbol())))
	}
	switch {
	case c.ARRAY() != nil:
		t.Name = "list"
	case c.MAP() != nil:
		t.Name = "map"
	case c.Name() == nil:
		t.Name = "struct"
	default:
		t.Name = b.typeName(c.Name(), c.Zone())
	}
	if c.VARYING() != nil && (t.Name == "char" || t.Name == "character") {
		t.Name = "varchar"
	} else if c.VARYING() != nil || c.PRECISION() != nil && t.Name != "double" {
		b.fail(t.Loc, "unknown type %q", t.Span.Text())
	}
	return t
}

func (b *builder) typeName(c grammar.INameContext, zone grammar.IZoneContext) string {
	name := b.name(c).lower().Name
	if zone != nil && zone.WITH() != nil {
		return name + "tz"
	}
	return name
}

func (b *builder) smallInt(at Loc, digits string) int {
	n, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		b.fail(at, "expected a whole number below 65536, not %.40q", digits)
	}
	return int(n)
}
