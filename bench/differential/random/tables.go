package random

import (
	"fmt"
	"slices"
	"strings"
)

// Storage says how sqlc-gen is to hold a table.
type Storage int

// The storages.
const (
	Memory Storage = iota
	OwnParquet
	ForeignParquet // written by DuckDB
	CachedParquet
)

// Table is a table, with SQL that fills it alike in any engine.
type Table struct {
	Name    string
	Storage Storage
	// SQL creates and fills the table in memory.
	SQL string

	rows    int
	columns []column
}

// The largest table crosses the segments of cached tables, so that threads share it; the next crosses batches.
func (g *Generator) tables() (tables []*Table) {
	for i, rows := range []int{0, 1, g.between(2, 6), g.between(5, 15), g.between(10, 30), g.between(20, 60), g.between(60, 400), g.between(2049, 6000), g.between(33_000, 70_000)} {
		tables = append(tables, g.table(fmt.Sprint("t", i), rows))
	}
	return tables
}

func (g *Generator) table(name string, rows int) *Table {
	t := &Table{Name: name, rows: rows, Storage: pick(g, Memory, Memory, Memory, OwnParquet, ForeignParquet, CachedParquet)}
	t.columns = []column{{sql: sql("id"), class: "int", distinct: rows}}
	definitions := []string{"id INTEGER" + pick(g, "", " NOT NULL", " PRIMARY KEY")}
	values := []string{pick(g, "i", "i", fmt.Sprintf("%d - i", rows), fmt.Sprintf("i * 70001 %% %d", max(rows, 1)))}
	isWild := g.chance(35)
	for i, kind := range slices.Concat(commonTypes[:1], commonTypes, shuffled(g, rareTypes)[:6]) {
		if kind.name == "HUGEINT" && t.Storage != Memory {
			continue // Parquet has no such type
		}
		number, distinct := g.numbers(rows)
		value := fmt.Sprintf("CAST(%s AS %s)", strings.ReplaceAll(kind.formula, "#", number), kind.name)
		if isWild && g.chance(60) || kind.class == "text" && g.chance(50) {
			value, distinct = g.sometimes(g.oneOf(kind), value), 1
		}
		if kind.repeats() {
			distinct = min(distinct, 2)
		}
		c, constraint := column{sql: word("%s%d", kind.class, i), class: kind.class, distinct: distinct}, ""
		if g.chance(55) {
			value = g.sometimes("NULL", value)
		} else if g.chance(50) {
			constraint = " NOT NULL"
		}
		t.columns, values = append(t.columns, c), append(values, value)
		definitions = append(definitions, c.sql.text+" "+kind.name+constraint)
	}
	t.SQL = fmt.Sprintf("CREATE TABLE %s (%s);\n", name, strings.Join(definitions, ", "))
	bounds := []int{0, rows}
	if g.chance(30) {
		bounds = []int{0, g.between(0, rows), rows}
	}
	for i, end := range bounds[1:] {
		t.SQL += fmt.Sprintf("INSERT INTO %s SELECT\n  %s\nFROM range(%d, %d) r(i);\n", name, strings.Join(values, ",\n  "), bounds[i], end)
	}
	return t
}

// numbers returns an integer expression of the row number i, and about how many values it takes.
func (g *Generator) numbers(rows int) (expr string, distinct int) {
	distinct = max(1, min(rows, pick(g, 1, 3, 5, 8, 12, 40, 300, rows/3, rows, rows)))
	switch g.between(0, 6) {
	case 0:
		return fmt.Sprintf("(i * %d // %d)", distinct, max(rows, 1)), distinct
	case 1: // one value holds half the rows
		return fmt.Sprintf("(%s * %s)", g.draw(2), g.draw(distinct)), min(distinct, 3)
	case 2:
		return fmt.Sprintf("(%s - %d)", g.draw(distinct), distinct/3), distinct
	}
	return g.draw(distinct), distinct
}

// draw returns an expression that scatters the row number i over 0 to n-1.
func (g *Generator) draw(n int) string {
	const prime = 1_000_003
	return fmt.Sprintf("((i * i * %d + i * %d + %d) %% %d %% %d)", g.rand.IntN(prime), g.rand.IntN(prime), g.rand.IntN(prime), prime, n)
}

func (g *Generator) sometimes(special, usual string) string {
	when := pick(g, g.draw(20)+" < 1", g.draw(20)+" < 4", g.draw(20)+" < 4", g.draw(20)+" < 10", g.draw(20)+" < 18", "i % 5000 > 2000 OR i = 1")
	return fmt.Sprintf("CASE WHEN %s THEN %s ELSE %s END", when, special, usual)
}

func (g *Generator) oneOf(kind columnType) string {
	quoted := make([]string, len(kind.extremes))
	for i, text := range kind.extremes {
		quoted[i] = "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return fmt.Sprintf("CAST([%s][1 + %s] AS %s)", strings.Join(quoted, ", "), g.draw(len(quoted)), kind.name)
}
