// Package typed generates Go functions from named queries, over the tables and functions of a Go package.
//
// Analysis comes first: the catalog (catalog.go), then each query's plans (query.go) and
// Go types (origin.go, result.go). Emission follows (file.go), on the conversions of
// convert.go and nested.go. Nothing is written until all is in memory (output.go).
package typed

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/codegen/gopkg"
	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/internal/naming"
	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

// Config says what to generate into the package in the working directory.
type Config struct {
	// Files are the paths of SQL files, which share their declarations.
	Files []string
	// ImportRuntime has the code import this module's runtime, and not a private copy.
	ImportRuntime bool
	// Bench adds benchmarks. A file that has them keeps them without it.
	Bench   bool
	Runtime *toolchain.Source
}

// generator holds what the files of one run share.
type generator struct {
	Config
	pkg     *gopkg.Package
	planner *planner.Planner
	files   []*file
	tables  []*table
	// names holds the package's names, the user's and ours, and funcNames those of the functions that SQL may call.
	names, funcNames names
}

// Generate returns the files that the package should have, and writes none.
func Generate(ctx context.Context, config Config) (_ *Output, err error) {
	defer program.Recover(&err)
	g, err := analyze(ctx, config)
	if err != nil {
		return nil, err
	}
	return g.output()
}

// Plans returns the plans of each query by its function's name, in the order in which Generate declares them.
func Plans(ctx context.Context, config Config) (map[string][]*physical.Plan, error) {
	g, err := analyze(ctx, config)
	if err != nil {
		return nil, err
	}
	plans := map[string][]*physical.Plan{}
	for _, f := range g.files {
		for _, q := range f.queries {
			plans[q.name] = q.physicalPlans()
		}
	}
	return plans, nil
}

func analyze(ctx context.Context, config Config) (*generator, error) {
	g := &generator{Config: config, names: names{}, funcNames: names{}}
	for _, step := range []func(context.Context) error{g.parse, g.load, g.nameQueries, g.declare, g.compile} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (g *generator) parse(ctx context.Context) error {
	for _, path := range g.Files {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		f := &file{generator: g, source: filepath.Base(path), stem: strings.TrimLeft(strings.ReplaceAll(stem, ".", "_"), "_")}
		if f.stem == "" || slices.ContainsFunc(g.files, func(other *file) bool { return strings.EqualFold(other.stem, f.stem) }) {
			return program.Usagef("%s needs a name of its own, from which to name its Go file", path)
		}
		if f.statements, err = ast.Parse(ctx, &diag.Source{Name: path, Text: string(text)}); err != nil {
			return err
		}
		g.files = append(g.files, f)
	}
	return nil
}

func (g *generator) load(ctx context.Context) error {
	module, err := gopkg.FindModule(".", g.ImportRuntime)
	if err != nil {
		return err
	}
	config := gopkg.Config{Module: module, Folder: ".", Runtime: g.Runtime}
	for _, f := range g.files {
		config.Replaced = append(config.Replaced, f.output(), f.benchOutput())
		if err := checkOurs(f.output()); err != nil {
			return err
		}
	}
	g.pkg, err = gopkg.Load(ctx, config)
	return err
}

// nameQueries comes before all other naming, since only a query's name cannot give way.
func (g *generator) nameQueries(ctx context.Context) error {
	for _, f := range g.files {
		for _, statement := range f.statements {
			named, ok := statement.(*ast.Named)
			if !ok || isDeclaration(named.Statement) {
				continue
			}
			q := &query{file: f, syntax: named, name: named.Name.Name}
			if isReserved(q.name) {
				q.name = naming.Exported(q.name)
			}
			if err := g.claim(ctx, q.name); err != nil {
				return diag.At(named.Name.Span, err)
			}
			f.queries = append(f.queries, q)
		}
	}
	for name := range g.pkg.Names {
		g.names[name] = true
	}
	for _, f := range g.pkg.Funcs {
		g.funcNames[f.GoName] = true
	}
	return nil
}

func (g *generator) claim(ctx context.Context, name string) error {
	if g.names[name] {
		return fmt.Errorf("there is a query named %s already", name)
	}
	g.names[name] = true
	declared, taken := g.pkg.Names[name]
	if !taken {
		return nil
	}
	if !declared.Generated || g.stillDeclares(ctx, declared.File, name) {
		return fmt.Errorf("%s is declared already, at %s", name, g.pkg.Span(declared.Pos))
	}
	// The query has moved here, and the file that had it is yet to be generated again.
	maps.DeleteFunc(g.pkg.Names, func(_ string, d gopkg.Declaration) bool { return d.File == declared.File })
	return nil
}

// stillDeclares reports whether the SQL behind another generated file may have a query of this name.
func (g *generator) stillDeclares(ctx context.Context, output, name string) bool {
	text, err := os.ReadFile(filepath.Join(filepath.Dir(g.Files[0]), strings.TrimSuffix(output, outputSuffix)+".sql"))
	if err != nil {
		return true
	}
	statements, err := ast.Parse(ctx, &diag.Source{Text: string(text)})
	return err != nil || slices.ContainsFunc(statements, func(s ast.Statement) bool {
		named, ok := s.(*ast.Named)
		return ok && named.Name.Name == name
	})
}

func (g *generator) compile(ctx context.Context) error {
	for _, f := range g.files {
		f.defineFunctions()
		for _, q := range f.queries {
			if err := q.compile(ctx); err != nil {
				return diag.At(q.syntax.Name.Span, err)
			}
		}
	}
	return nil
}
