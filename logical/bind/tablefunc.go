package bind

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// tableFunctions are offered for a misspelt name.
var tableFunctions = []string{
	"range", "generate_series", "unnest", "explode", "explode_outer", "posexplode", "posexplode_outer",
	"read_csv", "read_json", "read_parquet",
}

func (s *scope) tableCall(t *ast.TableCall, alias string) relation {
	c := t.Call
	s = s.nested(nil)
	var r relation
	switch name := c.Name.Name; {
	case strings.HasPrefix(name, "read_") || name == "parquet_scan":
		r = s.readFiles(c, alias)
	case !slices.Contains(tableFunctions, name):
		fail(c.Name, "unknown function %q in FROM%s", name, diag.Suggest(name, tableFunctions))
	case len(c.Named) > 0:
		fail(c.Named[0].Name, "a named argument of %s is not supported", name)
	case name == "range" || name == "generate_series":
		r = s.series(c)
	case name == "unnest":
		requireArgs(c, 1, max(1, len(c.Args)))
		r = s.unnested(name, mapped(c.Args, func(arg ast.Expr) *logical.Expr { return s.listArg(c.Name.Name, arg) })...)
	default:
		r = s.explode(c)
	}
	requirePlain(c)
	if t.Ordinality {
		r = s.numbered(r, "ordinality")
	}
	return r
}

// addSynonyms lets a table function's column answer to Spark's name for it, or to the table's alias.
func addSynonyms(names *namespace, function, alias string) {
	synonym := map[string]string{"range": "id", "unnest": alias}[function]
	if synonym != "" && names.byName[folded(synonym)] == nil {
		names.answerTo(synonym, names.attributes[0])
	}
}

func (s *scope) readFiles(c *ast.Call, alias string) relation {
	requireArgs(c, 1, 1)
	format := c.Name.Name
	for _, affix := range []string{"read_", "_auto", "_scan"} {
		format = strings.Replace(format, affix, "", 1)
	}
	paths := c.Args
	if list, ok := paths[0].(*ast.Call); ok && list.Name.Name == "list_value" && len(list.Args) > 0 {
		paths = list.Args
	}
	files := Files{Format: format, Options: c.Named, Paths: mapped(paths, func(path ast.Expr) string {
		return s.constant(path, vec.Varchar.Type(), "a path").Value.Str
	})}
	return s.files(c, files, alias)
}

// unnested has a column, of that name, for the elements of each list.
func (b *binder) unnested(name string, lists ...*logical.Expr) relation {
	unnest := b.elementsOf(lists...)
	if slices.ContainsFunc(lists, b.isDeferred) {
		placed := b.stageOn(oneRow()).project(slices.Repeat([]string{"list"}, len(lists)), lists)
		unnest.Input, unnest.Lists = placed.plan, placed.columns
	}
	return relation{unnest, unnest.Elements, slices.Repeat([]string{name}, len(lists))}
}

// numbered adds a column that counts r's rows from 1.
func (b *binder) numbered(r relation, name string) relation {
	var number *logical.Column
	if unnest, ok := r.plan.(*logical.Unnest); ok {
		number = b.ids.NewColumn(name, vec.BigInt.Type())
		counting := *unnest
		counting.Ordinal = number
		r.plan = &counting
	} else {
		st := b.stageOn(r.plan)
		number = st.rowNumber(nil, nil)
		r.plan = st.plan()
	}
	return relation{r.plan, append(slices.Clip(r.columns), number), append(slices.Clip(r.names), name)}
}

// explode is Spark's family of generators, which give a map's entries as two columns and count from 0.
func (s *scope) explode(c *ast.Call) relation {
	requireArgs(c, 1, 1)
	list := s.listArg(c.Name.Name, c.Args[0])
	r := s.unnested("col", list)
	r.plan.(*logical.Unnest).Outer = strings.HasSuffix(c.Name.Name, "_outer")
	names, exprs := r.names, refs(r.columns)
	if list.Type.ID == vec.Map {
		names = []string{"key", "value"}
		exprs = mapped(names, func(name string) *logical.Expr { return field(exprs[0], ast.Ident{Loc: c.Loc, Name: name}) })
	}
	if strings.HasPrefix(c.Name.Name, "pos") {
		r = s.numbered(r, "pos")
		names, exprs = slices.Insert(names, 0, "pos"), slices.Insert(exprs, 0, scalar(c, "-", logical.Ref(r.columns[1]), logical.BigInt(1)))
	}
	if len(exprs) == 1 {
		return r
	}
	return s.stageOn(r.plan).project(names, exprs)
}

// series counts without making a list, if the bounds are integers that are known when the query starts.
func (s *scope) series(c *ast.Call) relation {
	requireArgs(c, 1, 3)
	name, args := c.Name.Name, s.exprs(c.Args)
	bounds := []*logical.Expr{logical.BigInt(0), nil, logical.BigInt(1)}
	first := int(vec.Bit(len(args) == 1))
	for i, arg := range args {
		if arg.Type.IsInteger() || arg.Type.ID == vec.Null {
			bounds[first+i] = fold(c.Args[i], cast(c.Args[i], arg, vec.BigInt.Type())).Bare()
		} else {
			bounds[first+i] = nil
		}
	}
	if step := bounds[2]; step != nil && step.Equal(logical.BigInt(0)) {
		fail(c.Args[2], "the step of %s cannot be 0", name)
	}
	if name == "generate_series" {
		bounds[1] = justPast(bounds[1], bounds[2])
	}
	if slices.ContainsFunc(bounds, func(e *logical.Expr) bool { return e == nil || !isOperand(e) }) {
		return s.unnested(name, scalar(c, name, args...))
	}
	column := s.ids.NewColumn(name, vec.BigInt.Type())
	r := relation{&logical.Series{Column: column, Start: bounds[0], Stop: bounds[1], Step: bounds[2]}, []*logical.Column{column}, []string{name}}
	if slices.ContainsFunc(bounds, func(e *logical.Expr) bool { return e.Value.Null }) {
		r.plan = &logical.Values{Columns: r.columns}
	}
	return r
}

// justPast turns the last value of a series into the first beyond it, or gives nil if that is no constant.
func justPast(last, step *logical.Expr) *logical.Expr {
	for _, e := range []*logical.Expr{last, step} {
		if e == nil || e.Op != logical.OpConst || e.Value.Null || e.Value.Int == math.MaxInt64 || e.Value.Int == math.MinInt64 {
			return nil
		}
	}
	return logical.BigInt(last.Value.Int + int64(cmp.Compare(step.Value.Int, 0)))
}
