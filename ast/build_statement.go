package ast

import (
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/grammar"
)

var explainModes = []string{"simple", "extended", "rules", "cost", "codegen", "analyze"}

func (b *builder) wholeStatement(c grammar.IWholeStatementContext) Statement {
	statement := b.statement(c.Statement())
	at := b.tokenLoc(c.GetStart()).through(statement)
	switch {
	case c.PREPARE() != nil:
		return &Prepare{at, b.name(c.Name()), statement}
	case c.EXPLAIN() == nil:
		return statement
	case c.ANALYZE() == nil && c.WORD() == nil:
		return &Explain{at, "simple", statement}
	}
	word := &b.tokens[1]
	if !slices.Contains(explainModes, b.spelling(word)) {
		b.fail(b.tokenLoc(word), "unknown EXPLAIN mode %q; use %s", b.text(word), strings.Join(explainModes, ", "))
	}
	return &Explain{at, b.spelling(word), statement}
}

func (b *builder) statement(statement grammar.IStatementContext) Statement {
	at := b.loc(statement)
	switch c := statement.(type) {
	case *grammar.QueryStatementContext:
		return b.query(c.Query())
	case *grammar.CreateTableContext:
		return b.createTable(c)
	case *grammar.CreateViewContext:
		return &CreateView{at, b.createMode(c.Create(), c.IfNotExists()), b.name(c.Name()), b.names(c.Names()), b.query(c.Query())}
	case *grammar.CreateIndexContext:
		return &CreateIndex{at, b.name(c.Name(0)), b.name(c.Name(1)), each(c.AllOrderItem(), b.indexKey)}
	case *grammar.DropContext:
		return &Drop{at, b.name(c.Name()), c.VIEW() != nil, c.IF() != nil}
	case *grammar.InsertContext:
		return &Insert{at, b.name(c.Name()), b.names(c.Names()), b.query(c.Query())}
	case *grammar.CacheContext:
		return &Cache{at, b.name(c.Name())}
	case *grammar.UncacheContext:
		return &Uncache{at, b.name(c.Name()), c.IF() != nil}
	case *grammar.AnalyzeContext:
		return b.analyze(c)
	case *grammar.DescribeContext:
		if c.Source() != nil {
			return &Describe{at, selectAll(b.tableSource(c.Source()))}
		}
		return &Describe{at, b.query(c.Query())}
	case *grammar.ShowTablesContext:
		return &ShowTables{at}
	case *grammar.ExecuteContext:
		args, named := b.arguments(c.Arguments())
		return &Execute{at, b.name(c.Name()), args, named}
	case *grammar.DeallocateContext:
		return &Deallocate{at, b.name(c.Name())}
	case *grammar.SetContext:
		name, value := b.path(c.Path()), b.optionValue(c.OptionValue())
		return &Set{at, Ident{name.Loc, joinNames(name.Parts, ".")}.lower(), Ident{value.Loc, value.Text}}
	default:
		return b.copy(statement.(*grammar.CopyContext))
	}
}

func (b *builder) indexKey(c grammar.IOrderItemContext) Ident {
	column, ok := b.expr(c.Expr()).(*Column)
	if !ok || len(column.Parts) > 1 {
		b.unsupported(b.loc(c), "an index on an expression")
	}
	return column.Parts[0]
}

func (b *builder) analyze(c *grammar.AnalyzeContext) Statement {
	if w := c.AllWORD(); len(w) > 0 && b.spelling(w[0].GetSymbol())+" "+b.spelling(w[1].GetSymbol()) != "compute statistics" {
		b.fail(b.tokenLoc(w[0].GetSymbol()), "syntax error: expected COMPUTE STATISTICS or nothing")
	}
	return &Analyze{b.loc(c), b.name(c.Name())}
}

func (b *builder) copy(c *grammar.CopyContext) Statement {
	s := &Copy{Loc: b.loc(c), Path: b.location(c.Location())}
	if c.Source() != nil {
		s.Query = selectAll(b.tableSource(c.Source()))
	} else {
		s.Query = b.query(c.Nested().Query())
	}
	if c.OptionList() == nil {
		return s
	}
	for _, option := range c.OptionList().AllOption() {
		switch {
		case b.ident(option.Key()).lower().Name != "partition_by":
			s.Options = append(s.Options, b.option(option))
		case option.OptionValue() != nil && option.OptionValue().Key() != nil:
			s.PartitionBy = append(s.PartitionBy, b.ident(option.OptionValue()))
		case option.Names() != nil:
			s.PartitionBy = append(s.PartitionBy, b.names(option.Names())...)
		default:
			b.fail(b.loc(option), "PARTITION_BY needs a list of columns")
		}
	}
	return s
}

func (b *builder) location(c grammar.ILocationContext) Expr {
	switch {
	case c.Expr() != nil:
		return b.expr(c.Expr())
	case c.Parameter() != nil:
		return b.parameter(c.Parameter())
	}
	return b.literal(c.GetStart())
}

func (b *builder) option(c grammar.IOptionContext) Option {
	name := b.ident(c.Key()).lower()
	switch {
	case c.OptionValue() != nil:
		return Option{name, b.optionValue(c.OptionValue())}
	case c.Parameter() != nil:
		return Option{name, b.parameter(c.Parameter())}
	case c.Names() != nil:
		b.unsupported(b.loc(c), "a list as this option's value")
	}
	return Option{name, &Literal{name.Loc, Bool, "true"}}
}

func (b *builder) optionValue(c grammar.IOptionValueContext) *Literal {
	if kind := firstKind(c); c.Key() != nil && kind != grammar.SQLParserTRUE && kind != grammar.SQLParserFALSE {
		return &Literal{b.loc(c), String, b.unquote(c.GetStart())}
	}
	value := b.literal(c.GetStop())
	return &Literal{b.loc(c), value.Kind, pick(c.MINUS() != nil, "-", "") + value.Text}
}
