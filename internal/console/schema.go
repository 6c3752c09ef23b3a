package console

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/runtime/output"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// schema prints the columns of what DESCRIBE would take, or else of every table.
func (c *console) schema(ctx context.Context, subject string) error {
	subjects := []string{subject}
	if subject == "" {
		if subjects = mapped(c.session.Tables(), sqlName); subjects == nil {
			return c.print("there are no tables; a file needs none, as in :schema 'orders.csv'\n")
		}
	}
	for _, subject := range subjects {
		fields, err := c.describe(ctx, subject)
		if err != nil {
			return err
		}
		if err := c.print(output.Printable(subject, "\n") + "\n" + drawSchema(fields)); err != nil {
			return err
		}
	}
	return nil
}

func (c *console) describe(ctx context.Context, subject string) ([]vec.Field, error) {
	script, err := sqlcgen.Parse(ctx, sourceName, "DESCRIBE "+subject)
	if err != nil {
		return nil, err
	}
	describe, ok := script.Statements[0].(*ast.Describe)
	if !ok || len(script.Statements) > 1 {
		return nil, fmt.Errorf("%q is not one table, file or query", subject)
	}
	// DESCRIBE settles the types of text files from all their rows.
	if err := c.session.Run(ctx, script, sqlcgen.Call{}); err != nil {
		return nil, err
	}
	return c.session.Columns(ctx, describe.Query)
}

// schemaLine is a column or a member, with the branches of the tree before its name.
type schemaLine struct{ name, kind string }

func drawSchema(fields []vec.Field) string {
	lines, width := schemaLines(fields, ""), 0
	for _, l := range lines {
		width = max(width, uniseg.StringWidth(l.name))
	}
	var b strings.Builder
	for _, l := range lines {
		b.WriteString(l.name + strings.Repeat(" ", width-uniseg.StringWidth(l.name)+2) + l.kind + "\n")
	}
	return b.String()
}

func schemaLines(fields []vec.Field, indent string) (lines []schemaLine) {
	for i, f := range fields {
		branch, trunk := "├─ ", "│  "
		if i == len(fields)-1 {
			branch, trunk = "└─ ", "   "
		}
		kind, members := outline(f.Type)
		lines = append(lines, schemaLine{indent + branch + output.Printable(f.Name, ""), kind})
		lines = append(lines, schemaLines(members, indent+trunk)...)
	}
	return lines
}

// outline names a type without its members, and returns those.
func outline(t vec.Type) (name string, members []vec.Field) {
	switch t.ID {
	case vec.List:
		name, members = outline(t.Elem())
		return name + "[]", members
	case vec.Struct:
		return "STRUCT", t.Fields
	case vec.Map:
		return "MAP", []vec.Field{{Name: "key", Type: t.Fields[0].Type}, {Name: "value", Type: t.Fields[1].Type}}
	}
	return t.String(), nil
}

// sqlName quotes a name if the parser would not take it as it is.
func sqlName(name string) string {
	if _, isKeyword := slices.BinarySearch(keywords(), strings.ToUpper(name)); isKeyword {
		if _, err := sqlcgen.Parse(context.Background(), sourceName, fmt.Sprintf("SELECT %s FROM %[1]s", name)); err != nil {
			return `"` + name + `"`
		}
	}
	return vec.QuoteName(name)
}

func mapped[T, U any](s []T, f func(T) U) (out []U) {
	for _, x := range s {
		out = append(out, f(x))
	}
	return out
}
