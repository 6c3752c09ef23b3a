package planner

import (
	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/bind"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// describe lists a query's columns. Whether one may be NULL goes by declarations, and not by the rows that happen to be there.
func (c *compilation) describe(s *ast.Describe) error {
	c.thorough, c.declaredOnly = true, true
	described, err := bind.Query(c.ctx, s.Query, c, c.options)
	if err != nil {
		return err
	}
	list := &logical.Query{Names: []string{"column_name", "column_type", "null"}, IDs: new(logical.IDs)}
	for _, name := range list.Names {
		list.Output = append(list.Output, list.IDs.NewColumn(name, vec.Varchar.Type()))
	}
	values := &logical.Values{Columns: list.Output}
	for _, f := range described.Fields() {
		nullable := "YES"
		if f.NotNull {
			nullable = "NO"
		}
		values.Rows = append(values.Rows, []vec.Value{vec.TextValue(f.Name), vec.TextValue(f.Type.String()), vec.TextValue(nullable)})
	}
	list.Root = values
	return c.boundRows(s, list, &script.Step{Action: script.Print})
}

func (c *compilation) showTables() {
	step := &script.Step{Action: script.List}
	for _, name := range c.names() {
		r := c.relations[key(name)]
		step.Listing = append(step.Listing, script.Listed{Name: name, Kind: r.kind(), Table: r.number})
	}
	c.add(step)
	c.borrowed = true // a table gets its number when first read, which no version records
}
