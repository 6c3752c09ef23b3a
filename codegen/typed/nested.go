package typed

import (
	"fmt"
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/codegen/gopkg"
)

// noun describes a type, for the names of its helpers.
func noun(t *gopkg.Type) string {
	if named, ok := t.Go.(interface{ Obj() *types.TypeName }); ok && !t.Nullable() {
		return named.Obj().Name()
	}
	switch t.Form {
	case gopkg.Pointer, gopkg.Null:
		return "nullable " + noun(t.Elem)
	case gopkg.Slice:
		return noun(t.Elem) + " list"
	case gopkg.Map:
		return noun(t.Elem) + " map"
	case gopkg.Struct:
		return "struct"
	}
	return t.Go.String()
}

func identity(t *gopkg.Type) string { return fmt.Sprint(t.Go, " as ", t.SQL) }

// encoder returns the function that appends the elements of a list, struct or map to a buffer.
func (f *file) encoder(t *gopkg.Type) *jen.Statement {
	return f.helper("encode "+identity(t), "Encode", noun(t), func(name string) jen.Code {
		s := f.newScope()
		b, v := s.id("b"), s.id("v")
		return documented(name, "appends v to b as a "+t.SQL.String()+".").
			Func().Id(name).Params(s.converterParam(), jen.Add(b).Index().Byte(), jen.Add(v).Add(f.typeName(t.Go))).Index().Byte().
			Block(append(s.encodeParts(t, b, v), jen.Return(b))...)
	})
}

func (s *scope) encodeParts(t *gopkg.Type, b, v jen.Code) (body []jen.Code) {
	switch t.Form {
	case gopkg.Slice:
		return []jen.Code{jen.For(jen.List(jen.Id("_"), s.id("x")).Op(":=").Range().Add(v)).Block(s.appendElement(t.Elem, b, s.id("x")))}
	case gopkg.Map:
		return []jen.Code{
			s.id("start").Op(":=").Len(b),
			jen.For(jen.List(s.id("key"), s.id("x")).Op(":=").Range().Add(v)).Block(
				jen.Add(b).Op("=").Add(s.vec("OpenNested")).Call(b),
				s.appendElement(t.Key, b, s.id("key")),
				s.appendElement(t.Elem, b, s.id("x")),
				jen.Add(b).Op("=").Add(s.vec("CloseNested")).Call(b)),
			s.govalues("SortEntries").Call(jen.Add(b).Index(s.id("start").Op(":"))),
		}
	}
	for _, field := range t.Fields {
		body = append(body, s.appendElement(field.Type, b, selected(v, field)))
	}
	return body
}

func (s *scope) appendElement(t *gopkg.Type, b, x jen.Code) jen.Code {
	appended := jen.Add(b).Op("=")
	if t.SQL.IsNested() {
		appended.Add(s.vec("CloseNested")).Call(s.encoder(t.Value()).Call(s.converter(), s.vec("OpenNested").Call(b), unwrapped(t, x)))
	} else {
		appended.Add(s.vec("Append"+wordOf(t))).Call(b, s.encodePresent(t, x))
	}
	if !t.Nullable() {
		return appended
	}
	return jen.If(isPresent(t, x)).Block(appended).Else().Block(jen.Add(b).Op("=").Add(s.vec("AppendNull")).Call(b))
}

// decoder returns the function that makes a slice, struct or map from its encoding.
func (f *file) decoder(t *gopkg.Type) *jen.Statement {
	return f.helper("decode "+identity(t), "Decode", noun(t), func(name string) jen.Code {
		s := f.newScope()
		text, v := s.id("encoded"), s.id("v")
		return documented(name, "reads a "+t.SQL.String()+".").
			Func().Id(name).Params(s.converterParam(), jen.Add(text).String()).Add(f.typeName(t.Go)).BlockFunc(func(g *jen.Group) {
			g.Add(v).Op(":=").Add(f.typeName(t.Go)).Values()
			s.decodeParts(g, t, text, v)
			g.Return(v)
		})
	})
}

func (s *scope) decodeParts(g *jen.Group, t *gopkg.Type, text, v jen.Code) {
	e := s.id("e")
	if t.Form == gopkg.Struct {
		g.Var().Add(e, s.vec("Element"))
		for i, field := range t.Fields {
			rest := text
			if i == len(t.Fields)-1 {
				rest = jen.Id("_")
			}
			g.List(e, rest).Op("=").Add(s.vec("NextElement")).Call(text)
			g.Add(s.readElement(field.Type, e, selected(v, field)))
		}
		return
	}
	g.For(jen.Add(e).Op(":=").Range().Add(s.govalues("Elements")).Call(text)).BlockFunc(func(g *jen.Group) {
		x := s.id("x")
		g.Var().Add(x, s.typeName(t.Elem.Go))
		if t.Form == gopkg.Slice {
			g.Add(s.readElement(t.Elem, e, x))
			g.Add(v).Op("=").Append(v, x)
			return
		}
		g.List(s.id("key"), s.id("value")).Op(":=").Add(s.govalues("Entry")).Call(e)
		g.Add(s.readElement(t.Elem, s.id("value"), x))
		g.Add(v).Index(s.decode(t.Key, s.id("key").Dot(wordOf(t.Key)).Call())).Op("=").Add(x)
	})
}

func (s *scope) readElement(t *gopkg.Type, e, target jen.Code) jen.Code {
	present := s.converter().Dot("Present").Call(e)
	if t.Nullable() {
		present = jen.Op("!").Add(e).Dot("IsNull").Call()
	}
	return jen.If(present).Block(jen.Add(target).Op("=").Add(s.decodePresent(t, jen.Add(e).Dot(wordOf(t)).Call())))
}
