package planner

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical/bind"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// create has define compile a new relation, and gives it its name if the mode allows.
func (c *compilation) create(name ast.Ident, mode ast.CreateMode, define func() (relation, error)) error {
	old, taken := c.relations[key(name.Name)]
	switch {
	case taken && mode == ast.IfNotExists:
		return nil
	case taken && mode == ast.FailIfExists && !old.offered:
		return diag.Errorf(name.Span, "the %s %q exists already", old.kind(), old.name)
	}
	r, err := define()
	if err != nil {
		return err
	}
	c.remove(name.Name)
	r.name = name.Name
	c.onCommit(func() { c.relations[key(name.Name)] = r })
	return nil
}

func (r relation) kind() string {
	if r.view != nil {
		return "view"
	}
	return "table"
}

func (c *compilation) createView(s *ast.CreateView) error {
	return c.create(s.Name, s.Mode, func() (relation, error) {
		if _, err := bind.View(c.ctx, s, c); err != nil {
			return relation{}, err
		}
		if c.named[key(s.Name.Name)] {
			return relation{}, diag.Errorf(s.Name.Span, "view %q is defined in terms of itself", s.Name.Name)
		}
		return relation{view: s}, nil
	})
}

func (c *compilation) createTable(s *ast.CreateTable) error {
	return c.create(s.Name, s.Mode, func() (relation, error) {
		columns, err := readColumns(s.Columns)
		if err != nil {
			return relation{}, err
		}
		declare := &script.Step{Action: script.Declare, Table: c.newNumber(), Definition: &script.Table{Name: s.Name.Name, Columns: columns}}
		// Columns alone declare the schema of files that the command line gives for this very name.
		given := s.As == nil && c.config.Runner.Locations[key(s.Name.Name)] != nil
		if s.Format.Name != "" || s.Location != nil || given {
			err = c.defineFiles(s, declare)
		} else {
			err = c.defineRows(s, declare)
		}
		return relation{number: declare.Table}, err
	})
}

func readColumns(list []ast.ColumnDef) (fields []vec.Field, err error) {
	seen := map[string]bool{}
	for _, column := range list {
		if seen[key(column.Name.Name)] {
			return nil, diag.Errorf(column.Name.Span, "there is a column %q already", column.Name.Name)
		}
		seen[key(column.Name.Name)] = true
		t, err := bind.Type(column.Type)
		if err != nil {
			return nil, err
		}
		fields = append(fields, vec.Field{Name: column.Name.Name, Type: t, NotNull: column.NotNull})
	}
	return fields, nil
}

// positions finds columns by name.
func positions(names []ast.Ident, fields []vec.Field) (found []int, err error) {
	for _, name := range names {
		i := slices.IndexFunc(fields, func(f vec.Field) bool { return key(f.Name) == key(name.Name) })
		if i < 0 {
			known := make([]string, len(fields))
			for i, f := range fields {
				known[i] = f.Name
			}
			return nil, diag.Errorf(name.Span, "unknown column %q%s", name.Name, diag.Suggest(name.Name, known))
		}
		found = append(found, i)
	}
	return found, nil
}

// defineRows compiles a table that lives in memory.
func (c *compilation) defineRows(s *ast.CreateTable, declare *script.Step) (err error) {
	if len(s.Options) > 0 || len(s.PartitionedBy) > 0 {
		return diag.Errorf(s.Name.Span, "options and partitions belong to a table of files; add USING or LOCATION")
	}
	t := declare.Definition
	c.add(declare)
	insert := &script.Step{Action: script.Insert, Table: declare.Table}
	switch {
	case s.As == nil && t.Columns == nil:
		err = diag.Errorf(s.Name.Span, "a table needs columns, a LOCATION or a query")
	case s.As != nil && t.Columns != nil:
		err = c.insertRows(&ast.Insert{Loc: s.Loc, Table: s.Name, Query: s.As}, t.Columns, insert)
	case s.As != nil:
		err = c.materialize(s.As, t, insert)
	}
	for _, k := range s.Keys {
		columns, unknown := positions(k.Columns, t.Columns)
		t.Keys, err = append(t.Keys, columns), cmp.Or(err, unknown)
	}
	return err
}

// materialize fills a table in memory from a query, whose columns it takes.
func (c *compilation) materialize(q *ast.Query, t *script.Table, insert *script.Step) error {
	if err := c.rows(q, insert); err != nil {
		return err
	}
	t.Columns = storable(insert.Query.Fields)
	c.expectRows(insert.Table)
	return nil
}

// storable returns a query's columns as a table's: each with a name of its own, a real type, and room for NULL.
func storable(fields []vec.Field) []vec.Field {
	columns, taken := make([]vec.Field, len(fields)), map[string]bool{}
	for i, f := range fields {
		columns[i] = vec.Field{Name: f.Name, Type: f.Type}
		for n := 1; taken[key(columns[i].Name)]; n++ {
			columns[i].Name = fmt.Sprint(f.Name, "_", n)
		}
		if taken[key(columns[i].Name)] = true; f.Type.ID == vec.Null {
			columns[i].Type = vec.Integer.Type()
		}
	}
	return columns
}

// defineFiles compiles a table of files. Its NOT NULL and keys are accepted, and not relied on.
func (c *compilation) defineFiles(s *ast.CreateTable, declare *script.Step) (err error) {
	t := declare.Definition
	in := c.offer(s.Name.Name)
	if s.Location != nil && c.config.Runner.Locations[key(s.Name.Name)] == nil {
		in = &script.Files{}
		if in.Location, err = c.location(s.Location); err != nil {
			return err
		}
	}
	t.Files, in.Format, in.Inferred = in, s.Format.Name, s.Format.Name == ""
	if formats := c.config.Runner.Files.Formats; !in.Inferred && formats.Named(in.Format) == nil {
		return diag.Errorf(s.Format.Span, "the format %q is not supported; the formats are %s", in.Format, formats)
	}
	if in.Options, err = c.readOptions(s.Options); err != nil {
		return err
	}
	if s.As != nil {
		err = c.fillFiles(s, t)
		c.editSteps(func(write *script.Step) { write.Table = declare.Table }) // it is part of the table's set-up
	}
	if err == nil {
		in.Partitions, err = readPartitions(s.PartitionedBy, t.Columns)
	}
	c.add(declare)
	return err
}

// fillFiles writes the rows of CREATE TABLE ... LOCATION ... AS.
func (c *compilation) fillFiles(s *ast.CreateTable, t *script.Table) error {
	switch {
	case s.Location == nil || c.config.Runner.Locations[key(t.Name)] != nil:
		return diag.Errorf(s.Name.Span, "a table of files that a query fills needs a LOCATION, which -t cannot replace")
	case t.Columns != nil:
		return diag.Errorf(s.Name.Span, "declaring the columns of files that a query fills is not supported; name and cast them in the query")
	}
	var partitions []ast.Ident
	for _, column := range s.PartitionedBy {
		partitions = append(partitions, column.Name)
	}
	target := &script.Target{Format: t.Files.Format, Location: t.Files.Location, Options: t.Files.Options}
	target.Overwrite, target.MustBeNew = s.Mode == ast.OrReplace, s.Mode != ast.OrReplace
	if err := c.write(s.As, target, partitions); err != nil {
		return err
	}
	t.Columns, t.Files.Written = storable(c.Main.Script.Fields), true
	if len(partitions) > 0 {
		t.Files.Format = cmp.Or(t.Files.Format, "parquet")
	}
	return nil
}

// readPartitions returns no partitions if they are left to be inferred.
func readPartitions(list []ast.ColumnDef, columns []vec.Field) (partitions []vec.Field, err error) {
	for _, column := range list {
		typed := columns
		if column.Type != nil {
			if typed, err = readColumns([]ast.ColumnDef{column}); err != nil {
				return nil, err
			}
		} else if columns == nil {
			return nil, nil
		}
		at, err := positions([]ast.Ident{column.Name}, typed)
		if err != nil {
			return nil, err
		}
		partitions = append(partitions, typed[at[0]])
	}
	return partitions, nil
}

// createIndex only checks its names: no result depends on an index, and scans skip by ranges without one.
func (c *compilation) createIndex(s *ast.CreateIndex) error {
	all, err := bind.Query(c.ctx, selectAll(s.Table), c, bind.Options{})
	if err == nil {
		_, err = positions(s.Columns, all.Fields())
	}
	return err
}

func (c *compilation) drop(s *ast.Drop) error {
	r, found := c.relations[key(s.Name.Name)]
	switch {
	case !found && s.IfExists:
		return nil
	case !found:
		return c.unknownTable(s.Name)
	case s.View != (r.view != nil):
		return diag.Errorf(s.Name.Span, "%q is a %s", r.name, r.kind())
	}
	c.remove(s.Name.Name)
	return nil
}

// remove frees a name, if it is taken.
func (c *compilation) remove(name string) {
	c.uncacheViewsOf(name)
	c.release(c.relations[key(name)].number)
	c.onCommit(func() { delete(c.relations, key(name)) })
}

func (c *compilation) release(number int) {
	if number != 0 {
		c.add(&script.Step{Action: script.Drop, Table: number})
		c.onCommit(func() { delete(c.facts, number) })
	}
}
