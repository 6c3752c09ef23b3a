package ast

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/grammar"
)

func (b *builder) createMode(c grammar.ICreateContext, ifNotExists grammar.IIfNotExistsContext) CreateMode {
	if ifNotExists == nil {
		return pick(c.REPLACE() != nil, OrReplace, FailIfExists)
	}
	if c.REPLACE() != nil {
		b.fail(b.loc(ifNotExists), "syntax error: OR REPLACE and IF NOT EXISTS exclude each other")
	}
	return IfNotExists
}

func (b *builder) createTable(c *grammar.CreateTableContext) *CreateTable {
	t := &CreateTable{Loc: b.loc(c), Mode: b.createMode(c.Create(), c.IfNotExists()), Name: b.name(c.Name()), As: b.query(c.Query())}
	for _, element := range c.AllTableElement() {
		b.tableElement(t, element)
	}
	b.applyKeys(t)
	for _, clause := range c.AllTableClause() {
		b.tableClause(t, clause)
	}
	// Hive takes ROW FORMAT DELIMITED beside a format that has no delimiters, and passes over it.
	for _, clause := range c.AllTableClause() {
		if !slices.Contains([]string{"orc", "avro", "parquet"}, t.Format.Name) {
			t.Options = append(t.Options, each(clause.AllDelimiter(), b.delimiter)...)
		}
	}
	if t.Columns == nil && t.As == nil && t.Location == nil && t.Format.Name == "" {
		b.fail(t.Loc, "syntax error: a table needs columns, USING, LOCATION or AS")
	}
	return t
}

func (b *builder) tableElement(t *CreateTable, c grammar.ITableElementContext) {
	if c.ColumnDef() == nil {
		t.Keys = append(t.Keys, Key{b.loc(c), c.PRIMARY() != nil, b.names(c.Names())})
		return
	}
	column := b.columnDef(c.ColumnDef())
	if column.Type == nil {
		b.fail(column.Name.Loc, "syntax error: column %q needs a type", column.Name.Name)
	}
	t.Columns = append(t.Columns, column)
	for _, constraint := range c.ColumnDef().AllColumnConstraint() {
		if constraint.PRIMARY() != nil || constraint.UNIQUE() != nil {
			t.Keys = append(t.Keys, Key{b.loc(constraint), constraint.PRIMARY() != nil, []Ident{column.Name}})
		}
	}
}

func (b *builder) columnDef(c grammar.IColumnDefContext) ColumnDef {
	column := ColumnDef{Name: b.name(c.Name())}
	if c.DataType() != nil {
		column.Type = b.dataType(c.DataType())
	}
	for _, constraint := range c.AllColumnConstraint() {
		column.NotNull = column.NotNull || constraint.NOT() != nil
	}
	return column
}

// applyKeys checks that keys name columns, and makes those of a primary key NOT NULL.
func (b *builder) applyKeys(t *CreateTable) {
	columns := map[string]*ColumnDef{}
	for i, column := range t.Columns {
		columns[column.Name.lower().Name] = &t.Columns[i]
	}
	for _, key := range t.Keys {
		for _, name := range key.Columns {
			column := columns[name.lower().Name]
			if column == nil {
				b.fail(name.Loc, "unknown column %q in a key", name.Name)
			}
			column.NotNull = column.NotNull || key.Primary
		}
	}
}

func (b *builder) tableClause(t *CreateTable, c grammar.ITableClauseContext) {
	once := func(given bool) {
		if given {
			b.fail(b.loc(c), "this clause repeats an earlier one")
		}
	}
	switch firstKind(c) {
	case grammar.SQLParserUSING, grammar.SQLParserSTORED:
		once(t.Format.Span.Source != nil)
		t.Format = b.name(c.Name()).lower()
	case grammar.SQLParserOPTIONS, grammar.SQLParserTBLPROPERTIES:
		t.Options = append(t.Options, each(c.OptionList().AllOption(), b.option)...)
	case grammar.SQLParserPARTITIONED:
		once(t.PartitionedBy != nil)
		t.PartitionedBy = each(c.AllColumnDef(), b.columnDef)
	case grammar.SQLParserROW:
		if t.Format.Name == "" {
			t.Format.Name = "textfile"
		}
	case grammar.SQLParserLOCATION:
		once(t.Location != nil)
		t.Location = b.location(c.Location())
	}
}

var delimiterOptions = map[int]string{
	grammar.SQLParserFIELDS: "delimiter", grammar.SQLParserESCAPED: "escape", grammar.SQLParserCOLLECTION: "collection_delimiter",
	grammar.SQLParserMAP: "map_key_delimiter", grammar.SQLParserLINES: "line_delimiter", grammar.SQLParserNULL: "null",
}

// delimiter reads backslash escapes such as \t and \001, as Hive does in this clause.
func (b *builder) delimiter(c grammar.IDelimiterContext) Option {
	value := b.literal(c.GetStop())
	if unescaped, err := strconv.Unquote(`"` + strings.ReplaceAll(value.Text, `"`, `\"`) + `"`); err == nil {
		value.Text = unescaped
	}
	return Option{Ident{b.loc(c), delimiterOptions[firstKind(c)]}, value}
}
