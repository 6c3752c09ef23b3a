// Package gopkg reads the tables and functions that a Go package declares for SQL,
// and pairs Go types with SQL types.
//
// The package need not compile: it may call functions that are yet to be generated.
// So earlier output is hidden, bodies of functions are passed over, and a
// mistake in a type matters only where a table or function is made of that type.
package gopkg

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sqlc-gen/sqlc-gen/codegen"
	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
)

// Package is what SQL can know of a Go package.
type Package struct {
	Module
	Types  *types.Package
	Tables []*Table
	Funcs  []*Func
	// Names holds the package-level names of all files in the folder, tests and other
	// systems' included, apart from those files that are to be replaced.
	Names map[string]Declaration

	fset *token.FileSet
}

// Declaration is where a name is declared.
type Declaration struct {
	Pos token.Pos
	// File is the name of its file, without the folder.
	File              string
	IsType, Generated bool
}

// Config says which package to load.
type Config struct {
	Module
	// Folder holds the package.
	Folder  string
	Runtime *toolchain.Source
	// Replaced names the generated files in Folder that are about to be written.
	Replaced []string
}

// IsGenerated reports whether a file's text has our header.
func IsGenerated(text []byte) bool {
	for line := range bytes.Lines(text) {
		if string(bytes.TrimSpace(line)) == "// "+codegen.Header {
			return true
		} else if bytes.HasPrefix(line, []byte("package ")) {
			break
		}
	}
	return false
}

// Load reads a package.
func Load(ctx context.Context, config Config) (*Package, error) {
	dir, err := filepath.Abs(config.Folder)
	if err != nil {
		return nil, err
	}
	overlay, err := config.runtimeOverlay(config.Runtime)
	if err != nil {
		return nil, err
	}
	p := &Package{Module: config.Module, Names: map[string]Declaration{}, fset: token.NewFileSet()}
	if err := p.survey(dir, config.Replaced, overlay); err != nil {
		return nil, err
	}
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Dir: dir, Overlay: overlay, Fset: p.fset, ParseFile: parseDeclarations,
		Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedTypes | packages.NeedSyntax,
	}, ".")
	if err != nil {
		return nil, fmt.Errorf("reading the Go package in %s: %w", dir, err)
	}
	if len(loaded) != 1 || len(loaded[0].Syntax) == 0 {
		return nil, fmt.Errorf("%s holds no Go package; add a file with a package clause", dir)
	}
	p.Types = loaded[0].Types
	for _, file := range loaded[0].Syntax {
		if err := p.readDirectives(file); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// survey notes the names that the folder's files declare, and hides the generated ones.
func (p *Package) survey(dir string, replaced []string, overlay map[string][]byte) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() || filepath.Ext(name) != ".go" || strings.ContainsAny(name[:1], "._") {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		generated := IsGenerated(text)
		if generated {
			overlay[path] = []byte("//go:build ignore\n\npackage ignored\n")
		}
		if generated && slices.Contains(replaced, entry.Name()) {
			continue
		}
		file, err := parseDeclarations(p.fset, path, text)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok && !generated && bytes.Contains(text, []byte(directivePrefix)) {
			return p.errorf(file.FileStart+token.Pos(list[0].Pos.Offset), "syntax error: %s", list[0].Msg)
		}
		if file.Name.Name == "" || strings.HasSuffix(file.Name.Name, "_test") {
			continue
		}
		for _, d := range declarations(file) {
			p.Names[d.name.Name] = Declaration{d.name.Pos(), entry.Name(), d.isType, generated}
		}
	}
	return nil
}

func parseDeclarations(fset *token.FileSet, name string, text []byte) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
	return file, err
}

type declaration struct {
	name   *ast.Ident
	doc    *ast.CommentGroup
	isType bool
}

// declarations lists a file's package-level names.
func declarations(file *ast.File) (all []declaration) {
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Recv == nil {
			all = append(all, declaration{name: function.Name, doc: function.Doc})
		}
		group, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		docOf := func(own *ast.CommentGroup) *ast.CommentGroup {
			if group.Lparen.IsValid() {
				return own
			}
			return group.Doc
		}
		for _, spec := range group.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				all = append(all, declaration{spec.Name, docOf(spec.Doc), true})
			case *ast.ValueSpec:
				for _, name := range slices.Backward(spec.Names) { // so that the first has the comment
					all = append(all, declaration{name: name, doc: docOf(spec.Doc)})
				}
			}
		}
	}
	return all
}

// Span returns a place in a Go file, for an error.
func (p *Package) Span(pos token.Pos) diag.Span { return p.span(pos, pos) }

func (p *Package) span(start, end token.Pos) diag.Span {
	file := p.fset.File(start)
	if file == nil {
		return diag.Span{}
	}
	text, err := os.ReadFile(file.Name())
	if err != nil || len(text) != file.Size() {
		return diag.Span{}
	}
	return diag.Span{Source: &diag.Source{Name: Shorten(file.Name()), Text: string(text)}, Start: file.Offset(start), End: file.Offset(end)}
}

func (p *Package) errorf(pos token.Pos, format string, args ...any) error {
	return diag.Errorf(p.Span(pos), format, args...)
}

// Shorten returns a path relative to the working directory, where it can be.
func Shorten(path string) string {
	dir, _ := os.Getwd() // without it, Rel fails
	if relative, err := filepath.Rel(dir, path); err == nil {
		return relative
	}
	return path
}
