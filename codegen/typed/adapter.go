package typed

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/codegen/gopkg"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// defineFunctions has the user's functions called through adapters in this file, of those that it uses.
func (f *file) defineFunctions() {
	f.adapters, f.loaded = map[string]*gopkg.Func{}, map[*table][]int{}
	for _, function := range f.pkg.Funcs {
		name := f.private("Call", function.GoName)
		call := caller(function, name)
		f.planner.Define(function.Name, func(args []*logical.Expr) (*logical.Expr, error) {
			f.adapters[name] = function
			return call(args)
		})
	}
}

func (f *file) adapterNames() []string { return slices.Sorted(maps.Keys(f.adapters)) }

func adapterConverts(f *gopkg.Func) bool {
	return needsConverter(f.Result, true) || slices.ContainsFunc(f.Params, func(p *gopkg.Type) bool { return needsConverter(p, false) })
}

// adapterFails reports whether an adapter returns an error, which is also how it gives NULL.
func adapterFails(f *gopkg.Func) bool { return f.Fails || f.Result.Nullable() || adapterConverts(f) }

func (f *file) declareAdapters() {
	for _, name := range f.adapterNames() {
		function, s := f.adapters[name], f.newScope()
		f.guard(function.Result)
		var params, args, body []jen.Code
		if adapterConverts(function) {
			body = append(body, s.converter().Op(":=").New(f.govalues("Converter")))
		}
		for _, p := range function.Params {
			f.guard(p)
			given := jen.Id(s.fresh("arg"))
			params = append(params, jen.Add(given, f.loopType(p.SQL)))
			arg := s.argument(p, given)
			if p.Nullable() {
				null, held := jen.Id(s.fresh("null")), jen.Id(s.fresh("nullable"))
				params = append(params, jen.Add(null).Bool())
				body = append(body, jen.Var().Add(held, f.typeName(p.Go)), jen.If(jen.Op("!").Add(null)).Block(jen.Add(held).Op("=").Add(arg)))
				arg = held
			}
			args = append(args, arg)
		}
		results := []jen.Code{f.loopType(function.Result.SQL)}
		if adapterFails(function) {
			results = []jen.Code{s.id("none").Add(results[0]), s.id("err").Error()}
		}
		f.helpers = append(f.helpers, documented(name, "calls "+function.GoName+" for a plan.").
			Func().Id(name).Params(params...).Params(results...).Block(append(body, s.callAndReturn(function, args)...)...))
	}
}

// argument converts a value of a loop for the user's function, which may keep it.
func (s *scope) argument(t *gopkg.Type, given jen.Code) jen.Code {
	switch value := t.Value(); {
	case value.Form == gopkg.Bool:
		return s.wrapped(t, s.retyped(given, s.plainType(value), value.Go))
	case t.SQL.Kind() == vec.TextKind && value.Form != gopkg.Bytes:
		given = s.std("strings", "Clone").Call(given)
	}
	return s.decodePresent(t, given)
}

// encodeResult converts what the user's function returned, which is not NULL, for a loop.
func (s *scope) encodeResult(t *gopkg.Type, x jen.Code) jen.Code {
	if value := t.Value(); value.Form == gopkg.Bool {
		return s.retyped(unwrapped(t, x), value.Go, s.plainType(value))
	}
	return s.encodePresent(t, x)
}

func (s *scope) callAndReturn(function *gopkg.Func, args []jen.Code) (body []jen.Code) {
	t, call := function.Result, jen.Id(function.GoName).Call(args...)
	if !adapterFails(function) {
		return []jen.Code{jen.Return(s.encodeResult(t, call))}
	}
	failIf := func(condition, err jen.Code) {
		body = append(body, jen.If(condition).Block(jen.Return(s.id("none"), err)))
	}
	result, failure := s.id("result"), jen.Nil()
	if function.Fails {
		body = append(body, jen.List(result, s.id("err")).Op(":=").Add(call))
		failIf(s.id("err").Op("!=").Nil(), s.id("err"))
	} else {
		body = append(body, jen.Add(result).Op(":=").Add(call))
	}
	if adapterConverts(function) {
		failure = s.converter().Dot("Err").Call()
		failIf(jen.Add(failure).Op("!=").Nil(), failure)
	}
	if t.Nullable() {
		failIf(isNull(t, result), s.vec("ErrNull"))
	}
	return append(body, jen.Return(s.encodeResult(t, result), failure))
}

// funcType spells the type of the user's function.
func (f *file) funcType(function *gopkg.Func) jen.Code {
	results := []jen.Code{f.typeName(function.Result.Go)}
	if function.Fails {
		results = append(results, jen.Error())
	}
	return jen.Func().ParamsFunc(func(g *jen.Group) {
		for _, p := range function.Params {
			g.Add(f.typeName(p.Go))
		}
	}).Params(results...)
}
