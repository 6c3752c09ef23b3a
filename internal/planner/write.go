package planner

import (
	"maps"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical/bind"
	"github.com/sqlc-gen/sqlc-gen/optimize"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func (c *compilation) insert(s *ast.Insert) error {
	r, err := c.existing(s.Table)
	if err != nil {
		return err
	}
	if r.view != nil {
		return diag.Errorf(s.Table.Span, "%q is a view", r.name)
	}
	t := c.config.Runner.Table(r.number)
	if t.Files != nil || t.Rows == nil {
		return diag.Errorf(s.Table.Span, "INSERT into a table that was not created in memory is not supported; COPY writes files")
	}
	if err := c.insertRows(s, t.Fields(), &script.Step{Action: script.Insert, Table: r.number}); err != nil {
		return err
	}
	c.expectRows(r.number)
	c.uncacheViewsOf(r.name)
	return nil
}

func (c *compilation) insertRows(s *ast.Insert, fields []vec.Field, step *script.Step) error {
	bound, err := bind.Insert(c.ctx, s, fields, c, c.options)
	if err != nil {
		return err
	}
	return c.boundRows(s, bound, step)
}

// expectRows counts the main query's estimated rows towards a table that is not really filled while compiling.
func (c *compilation) expectRows(number int) {
	if !c.config.Fixed {
		return
	}
	root := c.Main.Plan.Physical.Query.Root
	stats := &vec.Stats{Rows: optimize.NewEstimator(root).Rows(root)}
	if before := c.factsOf(number).stats; before != nil {
		stats.Rows += before.Rows
	}
	c.onCommit(func() { c.factsOf(number).stats = stats })
}

func (c *compilation) cache(s *ast.Cache) error {
	r, err := c.existing(s.Table)
	switch {
	case err != nil:
		return err
	case r.number == 0:
		return c.cacheView(s.Table, r)
	}
	if t := c.config.Runner.Table(r.number); t.Files == nil || t.Rows != nil {
		return nil
	}
	return c.rows(selectAll(s.Table), &script.Step{Action: script.Cache, Table: r.number})
}

func (c *compilation) cacheView(name ast.Ident, r relation) error {
	r.number, r.uses = c.newNumber(), c.named
	t := &script.Table{Name: r.name}
	c.add(&script.Step{Action: script.Declare, Table: r.number, Definition: t})
	c.onCommit(func() { c.relations[key(r.name)] = r })
	return c.materialize(selectAll(name), t, &script.Step{Action: script.Insert, Table: r.number})
}

func (c *compilation) uncache(s *ast.Uncache) error {
	r, found := c.relations[key(s.Table.Name)]
	switch {
	case !found && !s.IfExists:
		return c.unknownTable(s.Table)
	case r.number == 0:
	case r.view != nil:
		c.uncacheView(r)
	case c.config.Runner.Table(r.number).Files != nil:
		c.add(&script.Step{Action: script.Uncache, Table: r.number})
	}
	return nil
}

func (c *compilation) uncacheView(r relation) {
	c.release(r.number)
	c.onCommit(func() { c.relations[key(r.name)] = relation{name: r.name, view: r.view} })
}

// uncacheViewsOf forgets the rows of the views that were computed from a relation that is about to change.
func (c *compilation) uncacheViewsOf(name string) {
	var stale []string
	for k, r := range c.relations {
		if r.uses[key(name)] && k != key(name) {
			stale = append(stale, k)
		}
	}
	for _, k := range slices.Sorted(slices.Values(stale)) {
		c.uncacheView(c.relations[k])
	}
}

func (c *compilation) copy(s *ast.Copy) error {
	options, err := c.readOptions(s.Options)
	if err != nil {
		return err
	}
	target := &script.Target{Format: options["format"], Options: maps.Clone(options)}
	if target.Overwrite, err = files.Options(options).Bool("overwrite", false); err != nil {
		return err
	}
	delete(target.Options, "format")
	delete(target.Options, "overwrite")
	if target.Location, err = c.location(s.Path); err != nil {
		return err
	}
	return c.write(s.Query, target, s.PartitionBy)
}

// write adds the step that writes a query's rows to files.
func (c *compilation) write(q *ast.Query, target *script.Target, partitionBy []ast.Ident) error {
	if err := c.rows(q, &script.Step{Action: script.Copy, Target: target}); err != nil {
		return err
	}
	fields := c.Main.Script.Fields
	columns, err := positions(partitionBy, fields)
	for _, i := range columns {
		target.PartitionBy = append(target.PartitionBy, fields[i].Name)
	}
	if err == nil && target.Location.Query == nil {
		_, err = program.TargetFormat(c.config.Runner.Files.Formats, target, target.Location.Paths[0])
	}
	if err != nil {
		return err
	}
	options := c.config.Distribute
	options.OneWriter, options.WriteBy = len(columns) == 0, columns
	return c.distribute(options)
}
