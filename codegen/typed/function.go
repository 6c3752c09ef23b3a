package typed

import (
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/codegen/gopkg"
	"github.com/sqlc-gen/sqlc-gen/internal/naming"
)

// argument is a table or parameter that callers pass.
type argument struct {
	name   string
	goType jen.Code
}

// signature is the parameters of a query's function between the context and the options.
type signature struct {
	declared []argument
	// tables and params reach the value of each, in the order of the query's.
	tables, params []jen.Code
}

func (s *signature) list() (declared []jen.Code) {
	for _, a := range s.declared {
		declared = append(declared, jen.Id(a.name).Add(a.goType))
	}
	return declared
}

// add declares arguments one by one, or as one of the struct type group if that is named.
func (s *signature) add(in *scope, arguments []argument, group, variable string) (values []jen.Code) {
	if group != "" {
		variable = in.fresh(variable)
		s.declared = append(s.declared, argument{variable, jen.Id(group)})
		for _, field := range fieldNames(arguments) {
			values = append(values, jen.Id(variable).Dot(field))
		}
		return values
	}
	for _, a := range arguments {
		a.name = in.fresh(naming.Unexported(a.name))
		s.declared, values = append(s.declared, a), append(values, jen.Id(a.name))
	}
	return values
}

func fieldNames(arguments []argument) (fields []string) {
	taken := names{}
	for _, a := range arguments {
		fields = append(fields, taken.fresh(naming.Exported(a.name)))
	}
	return fields
}

func (q *query) tableArguments() (arguments []argument) {
	for _, in := range q.inputs {
		arguments = append(arguments, argument{in.Name, q.argumentType(in.table)})
	}
	return arguments
}

func (q *query) paramArguments() (arguments []argument) {
	for _, p := range q.params {
		if name := p.Name; !p.Clock {
			if unicode.IsDigit(rune(name[0])) {
				name = "arg" + name
			}
			arguments = append(arguments, argument{name, q.typeName(p.goType.Go)})
		}
	}
	return arguments
}

func (q *query) signature(s *scope) *signature {
	sig := new(signature)
	sig.tables = sig.add(s, q.tableArguments(), q.tableGroup, "tables")
	sig.params = sig.add(s, q.paramArguments(), q.paramGroup, "params")
	return sig
}

// hasSwappableTables reports whether a caller could pass one table for another.
func (q *query) hasSwappableTables() bool {
	for i, a := range q.inputs {
		if slices.ContainsFunc(q.inputs[:i], func(b *input) bool { return a.Container == b.Container && types.Identical(a.Row.Go, b.Row.Go) }) {
			return true
		}
	}
	return false
}

func (q *query) declareGroup(suffix string, arguments []argument) string {
	name := q.names.fresh(q.name + suffix)
	what := map[string]string{"Tables": "tables", "Params": "parameters"}[suffix]
	q.Add(documented(name, "holds the "+what+" of "+q.name+".")).Type().Id(name).StructFunc(func(g *jen.Group) {
		for i, field := range fieldNames(arguments) {
			g.Id(field).Add(arguments[i].goType)
		}
	}).Line()
	return name
}

var shapeDocs = map[shape]string{many: "returns the rows", one: "returns the only row", stream: "yields the rows"}

func (q *query) declareFunction() {
	if q.hasSwappableTables() {
		q.tableGroup = q.declareGroup("Tables", q.tableArguments())
	}
	if arguments := q.paramArguments(); len(arguments) > 1 {
		q.paramGroup = q.declareGroup("Params", arguments)
	}
	s := q.newScope()
	ctx, opts := s.id("ctx"), s.id("opts")
	sig, row := q.signature(s), q.typeName(q.row.Go)
	params := slices.Concat([]jen.Code{jen.Add(ctx, q.std("context", "Context"))}, sig.list(), []jen.Code{jen.Add(opts).Op("...").Add(q.Runtime("", "Option"))})
	body, run := q.prepareCall(s, sig), []jen.Code{ctx, s.id("call"), q.reader()}
	var results []jen.Code
	switch q.shape {
	case many:
		results, body = []jen.Code{jen.Index().Add(row), jen.Error()}, append(body, jen.Return(q.govalues("Many").Call(run...)))
	case one:
		results, body = []jen.Code{row, jen.Error()}, append(body, jen.Return(q.govalues("One").Call(run...)))
	case stream:
		body = append(body, q.govalues("Stream").Call(append(run, s.id("yield"))...))
		results = []jen.Code{q.std("iter", "Seq2").Types(row, jen.Error())}
		body = []jen.Code{jen.Return(jen.Func().Params(s.id("yield").Func().Params(row, jen.Error()).Bool()).Block(body...))}
	}
	sql := "\t" + strings.ReplaceAll(q.syntax.Statement.Pos().Text(), "\n", "\n\t")
	q.Add(documented(q.name, shapeDocs[q.shape]+" of this query in "+q.source+":\n\n"+sql)).
		Func().Id(q.name).Params(params...).Params(results...).Block(body...).Line()
}

// prepareCall declares the govalues.Call.
func (q *query) prepareCall(s *scope, sig *signature) []jen.Code {
	call := s.id("call")
	body := []jen.Code{jen.Add(call).Op(":=").Op("&").Add(q.govalues("Call")).Values(
		jen.Id("Plan").Op(":").Id(q.plans[0].name), jen.Id("Options").Op(":").Add(s.id("opts")))}
	if len(q.plans) > 1 {
		body = append(body, q.choosePlan(call, sig))
	}
	var tables, values, optional []jen.Code
	for i, in := range q.inputs {
		tables = append(tables, q.sourceOf(in, sig.tables[i]))
	}
	if slices.ContainsFunc(q.params, func(p param) bool { return !p.Clock && needsConverter(p.goType, true) }) {
		body = append(body, s.converter().Op(":=").Op("&").Add(call).Dot("Converter"))
	}
	for i, p := range q.params {
		if p.Clock {
			values = append(values, q.vec("IntValue").Call(q.govalues("Micros").Call(q.std("time", "Now").Call())))
			continue
		}
		q.guard(p.goType)
		value := q.vec(wordOf(p.goType) + "Value").Call(s.encodePresent(p.goType, sig.params[i]))
		if p.Nullable {
			optional = append(optional, jen.If(isPresent(p.goType, sig.params[i])).Block(jen.Add(call).Dot("Params").Index(jen.Lit(i)).Op("=").Add(value)))
			value = q.vec("NullValue")
		}
		values = append(values, value)
	}
	set := func(field, element string, items []jen.Code) {
		if len(items) > 0 {
			layout := multiline
			layout.Multi = len(items) > 1
			body = append(body, jen.Add(call).Dot(field).Op("=").Index().Add(q.vec(element)).Custom(layout, items...))
		}
	}
	set("Tables", "Table", tables)
	set("Params", "Value", values)
	return append(body, optional...)
}

func (q *query) choosePlan(call jen.Code, sig *signature) jen.Code {
	var sizes []jen.Code
	for _, in := range q.contenders {
		sizes = append(sizes, q.sizeOf(in.table, sig.tables[slices.Index(q.inputs, in)]))
	}
	return jen.Switch(q.govalues("Largest").Call(sizes...)).BlockFunc(func(g *jen.Group) {
		for i, in := range q.contenders {
			if in.ifLargest != q.plans[0] {
				g.Case(jen.Lit(i)).Block(jen.Add(call).Dot("Plan").Op("=").Id(in.ifLargest.name))
			}
		}
	})
}

// reader returns the query's govalues.Reader.
func (q *query) reader() jen.Code {
	q.guard(q.row)
	fields := q.row.Fields
	if q.bare {
		fields = []gopkg.Field{{Column: q.bound.Names[0], Type: q.row}}
	}
	return q.helper("read "+q.name, "Read", q.name, func(name string) jen.Code {
		s := q.newScope()
		params := []jen.Code{s.converterParam(), s.id("b").Op("*").Add(q.vec("Batch")), s.id("rows").Index().Add(q.typeName(q.row.Go))}
		i, n := s.id("i"), jen.Len(s.id("rows"))
		var columns, assignments []jen.Code
		for position, field := range fields {
			vector, local := s.id("b").Dot("Cols").Index(jen.Lit(position)), s.fresh(naming.Unexported(field.Column))
			columns = append(columns, jen.Id(local).Op(":=").Add(vector).Dot(kindNames[field.Type.SQL.Kind()].held))
			assignment := selected(s.id("rows").Index(i), field).Op("=").Add(s.decodePresent(field.Type, jen.Id(local).Index(i)))
			if field.Type.Nullable() {
				nulls := jen.Id(s.fresh(local + "Null"))
				columns = append(columns, jen.Add(nulls).Op(":=").Add(vector).Dot("NullFlags").Call(n))
				assignment = jen.If(jen.Op("!").Add(nulls).Index(i)).Block(assignment)
			}
			assignments = append(assignments, assignment)
		}
		return documented(name, "fills rows from a batch of the result of "+q.name+".").Func().Id(name).Params(params...).
			Block(append(columns, jen.For(jen.Add(i).Op(":=").Range().Add(s.id("rows"))).Block(assignments...))...)
	})
}
