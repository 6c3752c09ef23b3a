// Package bind turns a syntax tree into a typed logical plan. It resolves names
// by DuckDB's rules, infers the types of parameters, and lowers SQL's many forms
// to the few nodes of package logical.
//
// A SELECT is bound in two steps. First a scope turns each clause into
// expressions over the columns of FROM, in which new columns stand for
// aggregates, windows and subqueries. Then a stage builds the plan from the
// bottom up, and adds what defines such a column just before its first use.
package bind

import (
	"context"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/eval"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Catalog gives meaning to the names that a query does not define itself.
// Names ignore case. The binder adds positions to errors, and may ask twice for the same thing.
type Catalog interface {
	// Relation returns the table or view of that name, or the zero Relation.
	Relation(name string) (Relation, error)
	// Files returns the table that a quoted path or a call such as read_csv stands for.
	Files(source Files) (*logical.Table, error)
	// Names lists the tables and views, for suggestions.
	Names() []string
	// Function returns the user's function of that name, or nil. It hides a built-in one.
	Function(name string) Function
}

// Relation is a table or a view.
type Relation struct {
	Table *logical.Table
	View  *ast.CreateView
}

// Files names data files in a FROM clause.
type Files struct {
	Paths []string
	// Format is "csv" for read_csv and read_csv_auto, and so on. It is empty for a quoted path.
	Format string
	// Options are the call's named arguments, as written.
	Options []ast.Option
}

// Function makes a call from its arguments, to which it adds any casts.
type Function func(args []*logical.Expr) (*logical.Expr, error)

// Options adjust binding.
type Options struct {
	// NullableParams lets every parameter be NULL, not only those that the query tests for it.
	NullableParams bool
	// ParamTypes gives types, by Param.Name, to parameters whose use implies none. The rest are VARCHAR.
	ParamTypes map[string]vec.Type
	// FixedTypes gives types, by Param.Name, that hold whatever the parameters' use implies.
	FixedTypes map[string]vec.Type
}

// Query binds a query. Its positional parameters are in order, and named ones in order of appearance.
func Query(ctx context.Context, q *ast.Query, catalog Catalog, options Options) (*logical.Query, error) {
	return bindQuery(ctx, catalog, options, func(s *scope) relation { return s.query(q) })
}

// View binds a view's definition, to check it or to describe it.
func View(ctx context.Context, view *ast.CreateView, catalog Catalog) (*logical.Query, error) {
	return bindQuery(ctx, catalog, Options{}, func(s *scope) relation { return s.view(view.Name, view) })
}

// Insert binds the rows that insert adds to a table with the given fields. The query has exactly
// those fields' types, and fails when it meets a NULL for one that is NotNull.
func Insert(ctx context.Context, insert *ast.Insert, fields []vec.Field, catalog Catalog, options Options) (*logical.Query, error) {
	return bindQuery(ctx, catalog, options, func(s *scope) relation { return s.insert(insert, fields) })
}

// Constant evaluates an expression of constants. It is cast to the type want, unless that is the zero Type.
func Constant(ctx context.Context, e ast.Expr, want vec.Type) (vec.Value, vec.Type, error) {
	constant, _, err := bindSettled(ctx, nil, Options{}, func(s *scope) *logical.Expr { return s.constant(e, want, "this expression") })
	if err != nil {
		return vec.NullValue, want, err
	}
	return constant.Value, constant.Type, nil
}

// Type returns the type that t spells.
func Type(t *ast.Type) (_ vec.Type, err error) {
	defer catch(&err)
	return typeOf(t), nil
}

func bindQuery(ctx context.Context, catalog Catalog, options Options, bind func(*scope) relation) (*logical.Query, error) {
	q, params, err := bindSettled(ctx, catalog, options, func(s *scope) *logical.Query {
		r := bind(s)
		return &logical.Query{Root: r.plan, Output: r.columns, Names: r.names, IDs: s.ids}
	})
	if err != nil {
		return nil, err
	}
	q.Params = params
	return q, nil
}

// bindSettled runs bind, and runs it again if there are parameters: a use that
// comes before the one that implies a parameter's type was bound without it.
func bindSettled[T any](ctx context.Context, catalog Catalog, options Options, bind func(*scope) T) (result T, _ []*logical.Param, err error) {
	defer catch(&err)
	params := &parameters{Options: options, byName: map[string]*parameter{}}
	result = bind(newScope(ctx, catalog, params))
	settled := params.settle()
	if len(settled) > 0 {
		result = bind(newScope(ctx, catalog, params))
	}
	return result, settled, nil
}

// rowless binds an expression that reads no column, and casts it to want unless that is the zero Type.
func (s *scope) rowless(e ast.Expr, want vec.Type, what string) *logical.Expr {
	bound := s.nested(nil).within(clause{name: what}, e)
	if !logical.Uses(bound).Empty() {
		fail(e, "a column or subquery in %s is not supported", what)
	}
	if want.ID == vec.Null {
		return bound
	}
	return cast(e, bound, want)
}

// constant is rowless for an expression whose value is needed now.
func (s *scope) constant(e ast.Expr, want vec.Type, what string) *logical.Expr {
	bound := s.rowless(e, want, what)
	if !eval.IsConstant(bound) {
		fail(e, "%s must be a constant", what)
	}
	return fold(e, bound)
}

func typeOf(t *ast.Type) vec.Type {
	fields := make([]vec.Field, len(t.Fields))
	for i, f := range t.Fields {
		fields[i] = vec.Field{Name: f.Name.Name, Type: typeOf(f.Type)}
		if t.Name == "struct" && slices.ContainsFunc(fields[:i], func(g vec.Field) bool { return strings.EqualFold(g.Name, f.Name.Name) }) {
			fail(f.Name, "the struct has two fields named %q", f.Name.Name)
		}
	}
	switch {
	case t.Name == "list" && len(fields) == 1:
		return vec.ListOf(fields[0].Type)
	case t.Name == "map" && len(fields) == 2:
		return vec.MapOf(fields[0].Type, fields[1].Type)
	case t.Name == "struct" && len(fields) > 0:
		return vec.StructOf(fields...)
	}
	found, err := function.LookupType(t.Name, t.Params...)
	check(t, err)
	return found
}
