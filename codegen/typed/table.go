package typed

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/codegen"
	"github.com/sqlc-gen/sqlc-gen/codegen/gopkg"
	"github.com/sqlc-gen/sqlc-gen/internal/formats"
	"github.com/sqlc-gen/sqlc-gen/internal/naming"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/filetable"
)

// argumentType returns the type in which callers pass a table.
func (f *file) argumentType(t *table) *jen.Statement {
	switch {
	case t.handle != "":
		return jen.Id(t.handle)
	case t.Container == gopkg.Seq:
		return f.std("iter", "Seq2").Types(f.typeName(t.Row.Go), jen.Error())
	}
	return f.batchType(t)
}

func (f *file) batchType(t *table) *jen.Statement {
	if t.Container == gopkg.Pointers {
		return jen.Index().Op("*").Add(f.typeName(t.Row.Go))
	}
	return jen.Index().Add(f.typeName(t.Row.Go))
}

// sourceOf returns the vec.Table of an argument.
func (f *file) sourceOf(in *input, argument jen.Code) jen.Code {
	f.guard(in.Row)
	constructor := "Slice"
	switch {
	case in.handle != "":
		return jen.Add(argument).Dot("Source").CallFunc(func(g *jen.Group) {
			for i, field := range in.Row.Fields {
				if in.files != nil && !field.Type.Nullable() && slices.Contains(in.mentioned, i) {
					g.Lit(i)
				}
			}
		})
	case in.Container == gopkg.Pointers:
		constructor = "Pointers"
	case in.Container == gopkg.Seq && in.rescanned:
		constructor = "Replayed"
	case in.Container == gopkg.Seq:
		constructor = "Seq"
	}
	return f.govalues(constructor).Call(argument, f.loader(in.table))
}

// sizeOf returns the number of rows in an argument, or a guess at it.
func (f *file) sizeOf(t *table, argument jen.Code) jen.Code {
	switch {
	case t.Rows > 0:
		return jen.Lit(t.Rows)
	case t.handle != "":
		return jen.Add(argument).Dot("Size").Call()
	case t.Container == gopkg.Seq:
		return f.govalues("UnknownSize")
	}
	return jen.Len(argument)
}

// loader returns a table's govalues.Loader, for the columns that this file reads.
func (f *file) loader(t *table) *jen.Statement {
	return f.helper("load "+t.Name, "Load", t.Name, func(name string) jen.Code {
		s := f.newScope()
		params := []jen.Code{
			s.converterParam(), s.id("batch").Add(f.batchType(t)), s.id("column").Int(),
			s.id("rows").Index().Int32(), s.id("out").Op("*").Add(f.vec("Vector")),
		}
		return documented(name, "copies one column of some rows of "+t.Name+" to out.").
			Func().Id(name).Params(params...).Block(jen.Switch(s.id("column")).BlockFunc(func(g *jen.Group) {
			for i, field := range t.Row.Fields {
				if t.handle != "" || slices.Contains(f.loaded[t], i) {
					g.Case(jen.Lit(i)).Block(s.loadColumn(field)...)
				}
			}
		}))
	})
}

func (s *scope) loadColumn(field gopkg.Field) []jen.Code {
	t, n := field.Type, jen.Len(s.id("rows"))
	made := s.id("out").Dot("Make" + wordOf(t) + "s").Call(n)
	x, value := selected(s.id("batch").Index(s.id("row")), field), s.id("values").Index(s.id("i"))
	loop := jen.For(jen.List(s.id("i"), s.id("row")).Op(":=").Range().Add(s.id("rows")))
	stored := value.Op("=").Add(s.encodePresent(t, x))
	switch {
	case field.Unusable != nil:
		return []jen.Code{codegen.Comment("No query can use " + field.Name() + "."), jen.Clear(made)}
	case !t.Nullable():
		return []jen.Code{s.id("values").Op(":=").Add(made), loop.Block(stored)}
	}
	null := s.id("nulls").Index(s.id("i"))
	return []jen.Code{
		jen.List(s.id("values"), s.id("nulls")).Op(":=").List(made, s.id("out").Dot("MakeNulls").Call(n)),
		jen.Clear(s.id("values")),
		loop.Block(jen.If(jen.Add(null).Op("=").Add(isNull(t, x)), jen.Op("!").Add(null)).Block(stored)),
	}
}

// declareHandle declares the type of a table that is cached or in files, and the functions that make one.
func (f *file) declareHandle(t *table) {
	f.guard(t.Row)
	s, name, row := f.newScope(), naming.Exported(t.Name), f.typeName(t.Row.Go)
	constructor := func(name, doc string, param, result jen.Code) {
		name = f.names.fresh(name)
		f.Add(documented(name, doc)).Func().Id(name).Params(param).Id(t.handle).Block(jen.Return(result)).Line()
	}
	f.Add(documented(t.handle, "is the table "+t.Name+". It never changes, and is safe for concurrent use.")).
		Type().Id(t.handle).Op("=").Add(f.govalues("Table")).Types(row).Line()
	rows := s.id("rows").Index().Add(row)
	if t.files == nil {
		fields := f.schema(t, fieldsOf(t.Table))
		constructor("Cache"+name, "copies rows into columns, which queries read faster.", rows,
			f.govalues("Cached").Call(fields, s.id("rows"), f.loader(t)))
		return
	}
	schema := f.schema(t, &filetable.Schema{
		Name: t.Name, Fields: fieldsOf(t.Table), Partitions: len(t.files.Partitions), Options: t.files.Options, Location: t.files.Location.Paths,
	})
	doc := "returns the table in the given files, folders or globs"
	if paths := t.files.Location.Paths; paths != nil {
		doc += ", or with none in " + strconv.Quote(paths[0])
	}
	format := formats.Table[slices.IndexFunc(formats.Table, func(e formats.Entry) bool { return files.Formats{e.Format}.Named(t.files.Format) != nil })]
	constructor("Open"+name, doc+".\nEach query reads them afresh, unless the table's Cache method has made a copy.", s.id("paths").Op("...").String(),
		f.Runtime("filetable", "Open").Types(row).Call(schema, f.Runtime(format.Package, format.Variable), s.id("paths")))
	constructor(name+"FromRows", "returns a table of the given rows, for tests that need no files.", rows,
		f.govalues("FromRows").Call(jen.Add(schema).Dot("Fields"), s.id("rows"), f.loader(t)))
}

func (f *file) schema(t *table, value any) *jen.Statement {
	return f.helper("schema "+t.Name, "", t.Name+" schema", func(name string) jen.Code {
		return jen.Var().Id(name).Op("=").Add(f.Literal(value))
	})
}
