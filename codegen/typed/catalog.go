package typed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/codegen"
	"github.com/sqlc-gen/sqlc-gen/codegen/gopkg"
	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
	"github.com/sqlc-gen/sqlc-gen/internal/formats"
	"github.com/sqlc-gen/sqlc-gen/internal/naming"
	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/bind"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/optimize"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// table is a table that generated functions take as an argument.
type table struct {
	*gopkg.Table
	// files is set for a table that SQL declares over files.
	files *script.Files
	// measured is set if the files gave the columns, so that they are at hand whenever code is generated.
	measured *vec.Stats
	// handle names the type of a table that is cached or in files.
	handle string
	// home is the file that declares the handle, if this run does.
	home *file
}

func fieldsOf(t *gopkg.Table) []vec.Field {
	fields := slices.Clone(t.Row.SQL.Fields)
	for i, f := range t.Row.Fields {
		fields[i].NotNull = !f.Type.Nullable()
	}
	return fields
}

// Declarations is the tables and functions of a Go package, for planning queries that are not run.
type Declarations struct{ *gopkg.Package }

// LoadDeclarations reads the package in a folder, whose module may use either runtime.
func LoadDeclarations(ctx context.Context, folder string, runtime *toolchain.Source) (Declarations, error) {
	module, err := gopkg.FindModule(folder, false)
	if err != nil {
		return Declarations{}, err
	}
	if _, err := os.Stat(module.CopyDir()); err != nil && module.Has(toolchain.Module) {
		module.RuntimePath = codegen.RuntimePath
	}
	pkg, err := gopkg.Load(ctx, gopkg.Config{Module: module, Folder: folder, Runtime: runtime})
	return Declarations{pkg}, err
}

// DeclareTo adds them to a planner.
func (d Declarations) DeclareTo(p *planner.Planner) {
	for _, t := range d.Tables {
		var stats *vec.Stats
		if t.Rows > 0 {
			stats = &vec.Stats{Rows: float64(t.Rows)}
		}
		p.Attach(t.Name, fieldsOf(t), nil, stats)
	}
	for _, f := range d.Funcs {
		p.Define(f.Name, caller(f, "call"+naming.Exported(f.GoName)))
	}
}

// caller returns the SQL function that calls f through the adapter of the given name.
// It has no Bind, which keeps it from being folded, or moved out of a guard.
func caller(f *gopkg.Func, adapter string) bind.Function {
	described := &logical.Func{
		Name: f.Name, Symbol: logical.Symbol{Name: adapter}, MayBeNull: f.Result.Nullable(),
		NewResult: func() logical.Slot { return logical.SlotOf(new(vec.Value), f.Result.SQL) },
	}
	if adapterFails(f) {
		described.Shape = logical.Fallible
	}
	for _, p := range f.Params {
		described.TakesNull = append(described.TakesNull, p.Nullable())
	}
	return func(args []*logical.Expr) (_ *logical.Expr, err error) {
		if len(args) != len(f.Params) {
			return nil, fmt.Errorf("the Go function %s has %d parameters, and is given %d", f.GoName, len(f.Params), len(args))
		}
		args = slices.Clone(args)
		for i, p := range f.Params {
			given := args[i].Type
			adapts := args[i].Op == logical.OpConst && (given.ID == vec.Varchar || given.IsInteger() && p.SQL.IsNumeric())
			if !adapts && !isAssignable(given, p.SQL) {
				return nil, fmt.Errorf("argument %d of %s must be %s, not %s; add a cast", i+1, f.Name, p.SQL, given)
			}
			if args[i], err = function.Cast(args[i], p.SQL); err != nil {
				return nil, err
			}
		}
		return logical.Call(described, f.Result.SQL, args...), nil
	}
}

// isAssignable reports whether a value may become another type without a cast in the SQL.
func isAssignable(from, to vec.Type) bool {
	common, related := function.Common(from, to)
	return related && common.Equal(to) || from.ID == vec.HugeInt && to.ID == vec.BigInt ||
		from.IsInteger() && to.ID == vec.Decimal ||
		from.ID == vec.Decimal && to.ID == vec.Decimal && from.Scale <= to.Scale
}

func isDeclaration(s ast.Statement) bool {
	switch s.(type) {
	case *ast.CreateTable, *ast.CreateView, *ast.CreateIndex:
		return true
	}
	return false
}

// declare builds the catalog: the package's tables, the files' tables, and then their views.
func (g *generator) declare(ctx context.Context) error {
	g.planner = planner.New(planner.Config{
		Runner: program.NewRunner(program.Settings{}, files.Config{Formats: formats.All()}),
		Engine: engine.New(nil), Fixed: true,
		Optimize: optimize.Options{RequiredOnly: true, NoCostModel: true}, // only its bound queries are used
	})
	Declarations{g.pkg}.DeclareTo(g.planner)
	for _, declared := range g.pkg.Tables {
		g.addGoTable(declared)
	}
	var later []ast.Statement
	for _, f := range g.files {
		for _, s := range f.statements {
			if named, ok := s.(*ast.Named); ok {
				if s = named.Statement; !isDeclaration(s) {
					continue
				}
			}
			if create, ok := s.(*ast.CreateTable); !ok {
				later = append(later, s)
			} else if err := f.createTable(ctx, create); err != nil {
				return diag.At(create.Name.Span, err)
			}
		}
	}
	for _, s := range later {
		if _, isQuery := s.(*ast.Query); isQuery {
			return diag.Errorf(s.Pos(), "give this query a name, in a comment above it like -- name: TopCustomers :many")
		} else if !isDeclaration(s) {
			return diag.At(s.Pos(), errStatement)
		}
		if _, err := g.planner.Declare(ctx, &planner.Prepared{Syntax: s}, nil); err != nil {
			return err
		}
	}
	return nil
}

var errStatement = errors.New("this statement is not supported in generated code, which takes queries, CREATE TABLE and CREATE VIEW")

func (g *generator) addGoTable(declared *gopkg.Table) {
	t := &table{Table: declared}
	if g.tables = append(g.tables, t); t.Container != gopkg.Cached {
		return
	}
	// An earlier run for other SQL files may have declared it.
	if t.handle = naming.Exported(t.Name) + "Table"; !g.pkg.Names[t.handle].Generated {
		t.handle, t.home = g.names.fresh(t.handle), g.files[0]
	}
}

func (g *generator) table(name string) *table {
	if i := slices.IndexFunc(g.tables, func(t *table) bool { return strings.EqualFold(t.Name, name) }); i >= 0 {
		return g.tables[i]
	}
	return nil
}

// createTable declares a table and its row struct. Callers pass a slice of those unless it has files.
func (f *file) createTable(ctx context.Context, create *ast.CreateTable) error {
	switch old := f.table(create.Name.Name); {
	case create.As != nil:
		return errors.New("CREATE TABLE AS is not supported in generated code; declare a view")
	case old != nil && create.Mode == ast.IfNotExists:
		return nil
	case old != nil:
		return fmt.Errorf("the table %q is declared already, at %s", old.Name, old.Span)
	}
	definition, fields, err := f.resolve(ctx, create)
	if err != nil {
		return err
	}
	t := &table{Table: &gopkg.Table{Name: create.Name.Name, Span: create.Name.Span}, files: definition.Files, home: f}
	name := naming.Exported(t.Name)
	t.Row = f.newStruct(name+"Row", "is a row of the table "+t.Name+".", fields, func(i int, name string) *gopkg.Type {
		return f.goType(fields[i].Type, origin{}, name).NullableIf(!fields[i].NotNull)
	})
	if t.files != nil {
		rows, _ := files.Options(t.files.Options).Count("rows", 0) // opening the table has checked it
		t.handle, t.Rows = f.names.fresh(name+"Table"), int(min(rows, gopkg.MaxRowsHint))
	}
	if t.files != nil && create.Columns == nil {
		if t.measured, err = f.measure(ctx, create); err != nil {
			return err
		}
	}
	f.tables = append(f.tables, t)
	f.planner.Attach(t.Name, fieldsOf(t.Table), nil, nil)
	return nil
}

func selectAll(create *ast.CreateTable) *ast.Query {
	star, table := &ast.Star{Loc: create.Loc}, &ast.TableName{Loc: create.Name.Loc, Name: create.Name}
	return &ast.Query{Loc: create.Loc, Body: &ast.Select{Loc: create.Loc, Items: []ast.SelectItem{{Expr: star}}, From: table}}
}

// measure returns the statistics of a table that resolve has just declared.
func (g *generator) measure(ctx context.Context, create *ast.CreateTable) (stats *vec.Stats, err error) {
	compiled, err := g.planner.Compile(ctx, &planner.Prepared{Syntax: selectAll(create), Sample: true})
	if err == nil {
		eachScan(compiled.Main.Bound.Root, func(scan *logical.Scan) { stats = scan.Table.Stats() })
	}
	return stats, err
}

// resolve returns a table's definition with all that its files imply, and its columns with their declared NOT NULL.
func (g *generator) resolve(ctx context.Context, create *ast.CreateTable) (*script.Table, []vec.Field, error) {
	declared, err := g.planner.Declare(ctx, &planner.Prepared{Syntax: create}, nil)
	if err != nil {
		return nil, nil, err
	}
	// Describing a table has its schema inferred from the whole of its files.
	if _, err := g.planner.Compile(ctx, &planner.Prepared{Syntax: &ast.Describe{Loc: create.Loc, Query: selectAll(create)}}); err != nil {
		return nil, nil, err
	}
	definition := g.planner.Resolve(declared.Steps[0])
	fields := slices.Clone(definition.Columns)
	if definition.Files != nil {
		fields = append(fields, definition.Files.Partitions...)
	}
	for i, field := range fields {
		fields[i].NotNull = slices.ContainsFunc(slices.Concat(create.Columns, create.PartitionedBy), func(c ast.ColumnDef) bool {
			return c.NotNull && strings.EqualFold(c.Name.Name, field.Name)
		})
	}
	return definition, fields, nil
}
