package typed

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
	"github.com/sqlc-gen/sqlc-gen/internal/naming"
	"github.com/sqlc-gen/sqlc-gen/physical"
)

// Digest identifies a query's plans.
func Digest(plans []*physical.Plan) string {
	digest := sha256.New()
	for _, p := range plans {
		digest.Write([]byte(p.String()))
	}
	return hex.EncodeToString(digest.Sum(nil)[:8])
}

func (f *file) compare(name string) *jen.Statement {
	return f.Imported(toolchain.Module+"/codegen/typed/compare", "compare", name)
}

func (f *file) emitBenchmarks() ([]byte, error) {
	f.start()
	suite := f.private("", "suite")
	for _, q := range f.queries {
		q.declareBenchmark(suite)
	}
	var paths []jen.Code
	for _, path := range f.Files {
		paths = append(paths, jen.Lit(filepath.ToSlash(path)))
	}
	f.Var().Id(suite).Op("=").Op("&").Add(f.compare("Suite")).Custom(multiline,
		jen.Id("Files").Op(":").Index().String().Values(paths...),
		jen.Id("ImportRuntime").Op(":").Lit(f.ImportRuntime),
		jen.Id("Funcs").Op(":").Map(jen.String()).Add(f.compare("Binder")).CustomFunc(multiline, func(g *jen.Group) {
			for _, name := range f.adapterNames() {
				g.Lit(name).Op(":").Add(f.binder(name))
			}
		}))
	return f.finish()
}

func (q *query) declareBenchmark(suite string) {
	s := q.newScope()
	b, testingB := s.id("b"), jen.Op("*").Add(q.std("testing", "B"))
	sig, name := q.signature(s), q.names.fresh("Benchmark"+naming.Exported(q.name))
	var given, body, loops []jen.Code
	for _, a := range sig.declared {
		given = append(given, jen.Id(a.name))
	}
	if given != nil {
		fixture := q.names.fresh(naming.Unexported(q.name) + "Fixture")
		q.Add(documented(fixture, "gives the arguments of "+q.name+". Set it in an init function of another test file.")).
			Var().Id(fixture).Func().Params(testingB).Params(sig.list()...).Line()
		body = append(body,
			jen.If(jen.Id(fixture).Op("==").Nil()).Block(jen.Add(b).Dot("Skip").Call(jen.Lit(fixture+" is not set"))),
			jen.List(given...).Op(":=").Id(fixture).Call(b))
	}
	for _, p := range q.plans {
		loops = append(loops, jen.Op("&").Id(p.name).Dot("Loops"))
	}
	call := jen.Id(q.name).Call(append([]jen.Code{jen.Add(b).Dot("Context").Call()}, given...)...)
	if q.shape == stream {
		call = q.compare("Count").Call(call)
	}
	run := jen.Func().Params().Error().Block(jen.List(jen.Id("_"), s.id("err")).Op(":=").Add(call), jen.Return(s.id("err")))
	body = append(body, q.compare("Engines").Call(append([]jen.Code{b, jen.Id(suite), jen.Lit(q.name), jen.Lit(Digest(q.physicalPlans())), run}, loops...)...))
	q.Func().Id(name).Params(jen.Add(b, testingB)).Block(body...).Line()
}

// binder returns the compare.Binder through which the interpreter calls an adapter.
func (f *file) binder(adapter string) jen.Code {
	s, function := f.newScope(), f.adapters[adapter]
	var body, args []jen.Code
	bind := func(name string, t, slot jen.Code) jen.Code {
		body = append(body, s.id(name).Op(":=").Add(f.compare("At")).Types(t).Call(slot))
		return jen.Op("*").Add(s.id(name))
	}
	addArg := func(t jen.Code) {
		args = append(args, bind("arg"+strconv.Itoa(len(args)), t, s.id("args").Index(jen.Lit(len(args)))))
	}
	for _, p := range function.Params {
		if addArg(f.loopType(p.SQL)); p.Nullable() {
			addArg(jen.Bool())
		}
	}
	results := []jen.Code{bind("out", f.loopType(function.Result.SQL), s.id("result"))}
	if adapterFails(function) {
		results = append(results, s.id("err"))
	}
	call := jen.Func().Params().Params(s.id("err").Error()).Block(jen.List(results...).Op("=").Id(adapter).Call(args...), jen.Return(s.id("err")))
	return jen.Func().Params(s.id("args").Index().Add(f.compare("Slot")), s.id("result").Add(f.compare("Slot"))).Func().Params().Error().
		Block(append(body, jen.Return(call))...)
}
