package planner

import (
	"fmt"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/bind"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// relation is what a name stands for.
type relation struct {
	name string
	// number is the runner's for the table. It is 0 for a view that is not cached, and an offered table that is not open.
	number int
	// offered marks a table from the command line, which is opened when first used, and whose name CREATE may take.
	offered bool
	view    *ast.CreateView
	// uses holds the keys of all that a cached view was computed from.
	uses map[string]bool
}

// Relation implements bind.Catalog.
func (c *compilation) Relation(name string) (bind.Relation, error) {
	r, err := c.lookup(name)
	if err != nil || r.number == 0 {
		return bind.Relation{View: r.view}, err
	}
	table, err := c.table(r.number)
	return bind.Relation{Table: table}, err
}

// lookup returns the zero relation for an unknown name.
func (c *compilation) lookup(name string) (r relation, err error) {
	r, c.named[key(name)] = c.relations[key(name)], true
	for used := range r.uses {
		c.named[used] = true
	}
	if r.offered && r.number == 0 {
		in := c.offer(r.name)
		in.Inferred = true
		if r.number, err = c.imply(&script.Table{Name: r.name, Files: in}); err == nil {
			c.relations[key(name)] = r
		}
	}
	return r, err
}

// offer returns the files that the command line has for a name, which may be none.
func (c *compilation) offer(name string) *script.Files {
	if paths := c.config.Runner.Locations[key(name)]; paths != nil {
		return &script.Files{Location: script.Location{Paths: paths}}
	}
	for offered, path := range c.config.Data {
		if strings.EqualFold(offered, name) {
			return &script.Files{InData: true, Location: script.Location{Paths: []string{path}}}
		}
	}
	return &script.Files{}
}

// existing is lookup for a name that must be there.
func (c *compilation) existing(name ast.Ident) (relation, error) {
	r, err := c.lookup(name.Name)
	if err == nil && r.name == "" {
		return r, c.unknownTable(name)
	}
	return r, diag.At(name.Span, err)
}

func (c *compilation) unknownTable(name ast.Ident) error {
	return diag.Errorf(name.Span, "unknown table %q%s", name.Name, diag.Suggest(name.Name, c.names()))
}

// Files implements bind.Catalog.
func (c *compilation) Files(source bind.Files) (*logical.Table, error) {
	options, err := c.readOptions(source.Options)
	if err != nil {
		return nil, err
	}
	in := &script.Files{Format: source.Format, Inferred: source.Format == "", Location: script.Location{Paths: source.Paths}, Options: options}
	spelling := fmt.Sprintf("%q %q %q", in.Format, source.Paths, options)
	if c.paths[spelling] == 0 {
		number, err := c.imply(&script.Table{Name: strings.Join(source.Paths, ", "), Files: in})
		if err != nil {
			return nil, err
		}
		c.paths[spelling] = number
	}
	return c.table(c.paths[spelling])
}

// Names implements bind.Catalog.
func (c *compilation) Names() []string { return c.names() }

// Function implements bind.Catalog.
func (c *compilation) Function(name string) bind.Function { return c.functions[key(name)] }

// imply declares a table that no statement creates.
func (c *compilation) imply(definition *script.Table) (int, error) {
	step := &script.Step{Action: script.Declare, Table: c.newNumber(), Definition: definition}
	if err := c.config.Runner.Do(c.ctx, step, program.Call{}); err != nil {
		return 0, err
	}
	c.implied = append(c.implied, step)
	return step.Table, nil
}

// table returns a table as it is now, and notes that the statement depends on that.
func (c *compilation) table(number int) (*logical.Table, error) {
	if t := c.tables[number]; t != nil {
		return t, nil
	}
	err := c.refresh(c.ctx, number)
	if err == nil && c.thorough {
		err = c.complete(c.ctx, number)
	}
	if err != nil {
		return nil, err
	}
	state := c.config.Runner.Table(number)
	t := &logical.Table{Name: state.Definition.Name, Fields: state.Fields()}
	if known := c.factsOf(number); state.Rows != nil && !c.declaredOnly {
		t.Fields, t.Stats, t.Exact = state.Rows.Fields(), state.Rows.Stats, true
	} else {
		t.Stats = func() *vec.Stats { return known.statistics(c.ctx, state.Files, c.sample, c.config.Runner.Threads) }
	}
	c.tables[number], c.numberOf[t], c.reads[number] = t, number, state
	return t, nil
}

// readOptions evaluates options to text.
func (c *compilation) readOptions(list []ast.Option) (map[string]string, error) {
	var options map[string]string
	for _, o := range list {
		if options == nil {
			options = map[string]string{}
		}
		if _, repeated := options[key(o.Name.Name)]; repeated {
			return nil, diag.Errorf(o.Name.Span, "the option %s is given twice", o.Name.Name)
		}
		value, t, err := bind.Constant(c.ctx, o.Value, vec.Type{})
		if err != nil {
			return nil, err
		}
		if value.Null {
			return nil, diag.Errorf(o.Value.Pos(), "an option cannot be NULL")
		}
		options[key(o.Name.Name)] = string(spell.Append(nil, t, value))
	}
	return options, nil
}
