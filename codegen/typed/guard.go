package typed

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/codegen"
	"github.com/sqlc-gen/sqlc-gen/codegen/gopkg"
)

// guard has the file stop compiling if the user changes a type, or one that it is made of.
// Conversions alone would let an int64 field become a float64 unnoticed.
func (f *file) guard(t *gopkg.Type) {
	if t == nil || slices.ContainsFunc(f.guarded, func(known *gopkg.Type) bool { return types.Identical(known.Go, t.Go) }) {
		return
	}
	f.guarded = append(f.guarded, t)
	f.guard(t.Key)
	f.guard(t.Elem)
	for _, field := range t.Fields {
		if field.Unusable == nil {
			f.guard(field.Type)
		}
	}
}

func (f *file) declareGuards() {
	s := f.newScope()
	version := []jen.Code{jen.Id("_").Op("=").Add(f.Runtime("", "GeneratedCodeVersion1"))}
	if f.pkg.HasCopy() {
		version = append(version, jen.Id("_").Op("=").Add(f.Runtime("", f.copyMark())))
	}
	f.Add(codegen.Comment("If this does not compile, the runtime or a type has changed: run go generate again.")).Line().
		Func().Id("_").Params().BlockFunc(func(g *jen.Group) {
		g.Const().Defs(version...)
		for _, name := range f.adapterNames() {
			g.Var().Id("_").Add(f.funcType(f.adapters[name])).Op("=").Id(f.adapters[name].GoName)
		}
		for _, t := range f.guarded {
			s.guardType(g, t)
		}
	}).Line()
}

func (s *scope) guardType(g *jen.Group, t *gopkg.Type) {
	named, isNamed := types.Unalias(t.Go).(*types.Named)
	if basic, ok := t.Go.Underlying().(*types.Basic); ok && isNamed && named.Obj().Pkg().Path() != s.pkg.RuntimePath {
		g.Id("_").Op("=").Parens(jen.Op("*").Add(s.typeName(basic))).Call(jen.New(s.typeName(t.Go)))
	}
	declared, isStruct := t.Go.Underlying().(*types.Struct)
	if !isStruct || t.Form != gopkg.Struct || declared.NumFields() == 0 {
		return
	}
	v := s.id("v")
	g.Id("_").Op("=").Func().Params(jen.Add(v).Op("*").Add(s.typeName(t.Go))).BlockFunc(func(g *jen.Group) {
		var all []jen.Code
		for _, field := range t.Fields {
			if field.Unusable == nil {
				g.Var().Id("_").Op("*").Add(s.typeName(field.Type.Go)).Op("=").Op("&").Add(selected(v, field))
				all = append(all, selected(v, field))
			}
		}
		// A literal without keys notices a new field too.
		isFlat := len(all) == declared.NumFields() && !slices.ContainsFunc(slices.Collect(declared.Fields()), (*types.Var).Embedded)
		if isFlat && isNamed && named.Obj().Pkg() == s.pkg.Types && !slices.ContainsFunc(t.Fields, func(f gopkg.Field) bool { return f.Type.Value().Form == gopkg.Struct }) {
			g.Id("_").Op("=").Add(s.typeName(t.Go)).Values(all...)
		}
	})
}
