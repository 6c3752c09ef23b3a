package bind

import (
	"context"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// binder is the state of one pass over one statement.
type binder struct {
	ctx     context.Context
	catalog Catalog // nil for a lone expression
	params  *parameters
	ids     *logical.IDs

	deferred map[*logical.Column]*deferred
	// mentions tells where each reference to a column was written.
	mentions map[*logical.Expr]ast.Node
	// untyped holds the result columns that are just a parameter of no type yet.
	untyped map[*logical.Column]*logical.Expr

	openViews map[string]bool
	parts     int
}

// MaxParts bounds a statement's SELECTs, tables and VALUES rows that are not constant.
// Views count at each use, since a few that use each other twice would be endless.
const MaxParts = 20_000

func (b *binder) count(at ast.Node) {
	if b.parts++; b.parts > MaxParts {
		fail(at, "the statement has more than %d SELECTs, tables and computed rows, with those of its views", MaxParts)
	}
}

// scope is one level of nested names: a SELECT, a WITH clause, the left side of a join, or a lambda.
type scope struct {
	*binder
	outer *scope
	names *namespace
	ctes  map[string]*cte
	block *block // if the scope is a SELECT's

	clause clause
	// found collects the features of what is bound, and reads counts the names resolved at this level.
	found feature
	reads int
}

func newScope(ctx context.Context, catalog Catalog, params *parameters) *scope {
	return (&binder{
		ctx: ctx, catalog: catalog, params: params, ids: new(logical.IDs),
		deferred:  map[*logical.Column]*deferred{},
		mentions:  map[*logical.Expr]ast.Node{},
		untyped:   map[*logical.Column]*logical.Expr{},
		openViews: map[string]bool{},
	}).topScope()
}

func (b *binder) topScope() *scope { return &scope{binder: b, names: &namespace{}} }

// nested returns a scope inside s, with these names if any.
func (s *scope) nested(names *namespace) *scope {
	inner := s.topScope()
	inner.outer, inner.clause = s, clause{name: "FROM"}
	if names != nil {
		inner.names = names
	}
	return inner
}

// feature is a set of the kinds of call that only some clauses may hold.
type feature uint8

const (
	aggregates feature = 1 << iota
	windows
	unnests
)

// clause is the place in a query at which expressions are being bound.
type clause struct {
	name   string
	allows feature
	// seesKeys says that the clause is evaluated for groups, if there are any.
	seesKeys bool
	// prefersAliases lets an alias hide a column that is not a group key.
	prefersAliases bool
}

// enter moves to another clause until the returned function is called.
func (s *scope) enter(c clause) (leave func()) {
	before := s.clause
	s.clause = c
	return func() { s.clause = before }
}

func (s *scope) within(c clause, e ast.Expr) *logical.Expr {
	defer s.enter(c)()
	return s.expr(e)
}

// use records that the current clause holds f, if it may.
func (s *scope) use(at ast.Node, f feature) {
	switch banned := f &^ s.clause.allows; {
	case banned&aggregates != 0:
		fail(at, "an aggregate is not allowed in %s", s.clause.name)
	case banned&windows != 0:
		fail(at, "a window function is not allowed in %s", s.clause.name)
	case banned&unnests != 0:
		fail(at, "UNNEST is not allowed in %s", s.clause.name)
	}
	s.found |= f
}

// column resolves a dotted name in the nearest scope that knows it.
func (s *scope) column(c *ast.Column) *logical.Expr {
	for level := s; level != nil; level = level.outer {
		e, fields := level.resolve(c)
		if e == nil {
			continue
		}
		if level != s && s.isDeferred(e) {
			fail(c, "a subquery's use of the alias %q is not supported", c.Parts[0].Name)
		}
		level.reads++
		for _, name := range fields {
			e = field(e, name)
		}
		return e
	}
	if name := folded(lastPart(c)); len(c.Parts) == 1 && (name == "localtimestamp" || name == "localtime") {
		return s.call(&ast.Call{Loc: c.Loc, Name: ast.Ident{Loc: c.Loc, Name: name}})
	}
	s.unknownColumn(c)
	return nil
}

// resolve returns what the first parts of a name mean at this level, and the parts that must be its fields.
func (s *scope) resolve(c *ast.Column) (*logical.Expr, []ast.Ident) {
	first, rest := c.Parts[0], c.Parts[1:]
	if len(rest) > 0 {
		if a := s.names.find(first.Name, rest[0]); a != nil {
			return s.mention(c, a.column), rest[1:]
		}
	}
	fits := func(t vec.Type) bool { return len(rest) == 0 || t.ID == vec.Struct || t.ID == vec.Map }
	alias := s.block.alias(first.Name)
	if a := s.names.find("", first); a != nil && fits(a.column.Type) {
		if alias == nil || !s.clause.prefersAliases || s.block.grouping.find(logical.Ref(a.unqualified())) >= 0 {
			return s.mention(c, a.unqualified()), rest
		}
	}
	if alias != nil && fits(alias.expr.Type) {
		return s.reuse(c, alias), rest
	}
	if len(rest) == 0 {
		return s.wholeRow(first), nil
	}
	return nil, nil
}

func (b *binder) mention(at ast.Node, c *logical.Column) *logical.Expr {
	e := logical.Ref(c)
	b.mentions[e] = at
	return e
}

// wholeRow returns a table's row as a struct, or nil if there is no such table.
func (s *scope) wholeRow(table ast.Ident) *logical.Expr {
	var args []*logical.Expr
	for _, a := range s.names.of(table.Name) {
		args = append(args, logical.Varchar(a.name), s.mention(table, a.column))
	}
	if args == nil {
		return nil
	}
	return scalar(table, "named_struct", args...)
}

func field(e *logical.Expr, name ast.Ident) *logical.Expr {
	if e.Type.ID == vec.Map {
		return scalar(name, "array_extract", e, logical.Varchar(name.Name))
	}
	return scalar(name, "struct_extract", e, logical.Varchar(name.Name))
}

func (s *scope) unknownColumn(c *ast.Column) {
	first := c.Parts[0]
	var columns, tables []string
	for level := s; level != nil; level = level.outer {
		if attributes := level.names.of(first.Name); len(attributes) > 0 {
			name := c.Parts[1]
			fail(name, "unknown column %q in %s%s", name.Name, vec.QuoteName(logical.Printable(first.Name)), diag.Suggest(name.Name, namesOf(attributes)))
		}
		if a := level.names.find("", first); a != nil {
			fail(c.Parts[1], "column %q has type %s, which has no fields", a.name, logical.Printable(a.column.Type.String()))
		}
		columns = append(append(columns, namesOf(level.names.attributes)...), level.block.aliasNames()...)
		tables = append(tables, level.names.tables()...)
	}
	if len(c.Parts) > 1 {
		fail(first, "unknown table %q%s", first.Name, diag.Suggest(first.Name, tables))
	}
	var where string
	if own := s.names.tables(); len(own) == 1 {
		where = " in " + vec.QuoteName(logical.Printable(own[0]))
	}
	fail(first, "unknown column %q%s%s", first.Name, where, diag.Suggest(first.Name, columns))
}
