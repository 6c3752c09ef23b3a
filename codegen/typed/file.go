package typed

import (
	"go/scanner"
	"go/token"
	"go/types"
	"strconv"

	"github.com/dave/jennifer/jen"
	"golang.org/x/tools/imports"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/codegen"
	"github.com/sqlc-gen/sqlc-gen/codegen/gopkg"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/internal/naming"
)

// file is a SQL file, and the Go file that it becomes. What callers use comes
// first there, then the conversions of Go values, and last the plans.
type file struct {
	*generator
	source, stem string
	statements   []ast.Statement

	queries []*query
	structs []*structure
	guarded []*gopkg.Type
	// adapters holds the user's functions by the names of their adapters, and loaded the columns that plans read.
	adapters map[string]*gopkg.Func
	loaded   map[*table][]int

	*codegen.File
	// helpers holds the private declarations, and helperNames their names by what they do.
	helpers     []jen.Code
	helperNames map[string]string
	allLocals   names
}

const outputSuffix = "_sql.go"

func (f *file) output() string      { return f.stem + outputSuffix }
func (f *file) benchOutput() string { return f.stem + "_sql_test.go" }

// private takes a name that starts with the file's, and so stays the same whatever other files declare.
func (f *file) private(verb, noun string) string {
	return f.names.fresh(naming.Unexported(f.stem) + verb + naming.Exported(noun))
}

// helper returns the name of a private declaration, which declare makes when key is first asked for.
func (f *file) helper(key, verb, noun string, declare func(name string) jen.Code) *jen.Statement {
	if f.helperNames[key] == "" {
		f.helperNames[key] = f.private(verb, noun)
		declaration := declare(f.helperNames[key])
		f.helpers = append(f.helpers, declaration)
	}
	return jen.Id(f.helperNames[key])
}

func (f *file) start() {
	f.File, f.allLocals = codegen.NewFile(f.pkg.Types.Name(), f.pkg.RuntimePath), names{}
}

func (f *file) emit() ([]byte, error) {
	f.start()
	f.helperNames = map[string]string{}
	for _, s := range f.structs {
		f.declareStruct(s)
	}
	for _, t := range f.tables {
		if t.home == f && t.handle != "" {
			f.declareHandle(t)
		}
	}
	for _, q := range f.queries {
		q.declareFunction()
	}
	f.declareAdapters()
	f.declareGuards()
	for _, declaration := range f.helpers {
		f.Add(declaration).Line()
	}
	for _, q := range f.queries {
		for _, p := range q.plans {
			f.Plan(p.name, p.Plan)
		}
	}
	return f.finish()
}

func (f *file) finish() ([]byte, error) {
	f.RenameImports(func(name string) bool { return f.names[name] || f.allLocals[name] })
	source, err := f.Source()
	if err != nil {
		return nil, err
	}
	// This sets the standard library's imports apart, as goimports would.
	source, err = imports.Process(f.output(), source, &imports.Options{FormatOnly: true, Comments: true, TabIndent: true, TabWidth: 8})
	if err != nil {
		return nil, err
	}
	return withLanguage(source, f.pkg.Module), f.checkBuiltins(source)
}

// checkBuiltins refuses a package that gives another meaning to a name of Go's that the source needs.
func (f *file) checkBuiltins(source []byte) error {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	for {
		_, kind, name := s.Scan()
		if kind == token.EOF {
			return nil
		}
		if declared, ok := f.pkg.Names[name]; ok && kind == token.IDENT && types.Universe.Lookup(name) != nil {
			return diag.Errorf(f.pkg.Span(declared.Pos), "generated code needs Go's own %s; rename this", name)
		}
	}
}

// documented returns a comment that starts with name, for a declaration to follow.
func documented(name, doc string) *jen.Statement {
	return jen.Add(codegen.Comment(name + " " + doc)).Line()
}

func (f *file) declareStruct(s *structure) {
	f.Add(documented(s.name, s.doc)).Type().Id(s.name).StructFunc(func(g *jen.Group) {
		for _, field := range s.fields {
			g.Id(field.Name()).Add(f.typeName(field.Type.Go))
		}
	}).Line()
}

func (f *file) vec(name string) *jen.Statement      { return f.Runtime("vec", name) }
func (f *file) govalues(name string) *jen.Statement { return f.Runtime("govalues", name) }
func (f *file) std(pkg, name string) *jen.Statement { return f.Imported(pkg, pkg, name) }

// typeName spells a Go type.
func (f *file) typeName(t types.Type) *jen.Statement {
	switch t := t.(type) {
	case *types.Pointer:
		return jen.Op("*").Add(f.typeName(t.Elem()))
	case *types.Slice:
		return jen.Index().Add(f.typeName(t.Elem()))
	case *types.Array:
		return jen.Index(jen.Lit(int(t.Len()))).Add(f.typeName(t.Elem()))
	case *types.Map:
		return jen.Map(f.typeName(t.Key())).Add(f.typeName(t.Elem()))
	case *types.Struct:
		return f.structType(t)
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		name := jen.Id(t.Obj().Name())
		if from := t.Obj().Pkg(); from != nil && from != f.pkg.Types {
			name = f.Imported(from.Path(), from.Name(), t.Obj().Name())
		}
		var args []jen.Code
		for arg := range t.TypeArgs().Types() {
			args = append(args, f.typeName(arg))
		}
		return name.Types(args...)
	}
	return jen.Id(f.pkg.Spell(t))
}

func (f *file) structType(s *types.Struct) *jen.Statement {
	return jen.StructFunc(func(g *jen.Group) {
		for i := range s.NumFields() {
			field := g.Null()
			if !s.Field(i).Embedded() {
				field.Id(s.Field(i).Name())
			}
			if field.Add(f.typeName(s.Field(i).Type())); s.Tag(i) != "" {
				field.Id(strconv.Quote(s.Tag(i)))
			}
		}
	})
}

// selected returns a field of x.
func selected(x jen.Code, field gopkg.Field) *jen.Statement {
	selector := jen.Add(x)
	for _, name := range field.Path {
		selector.Dot(name)
	}
	return selector
}

var multiline = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}
