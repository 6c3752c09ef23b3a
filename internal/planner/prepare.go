package planner

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical/bind"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Template is a statement that is compiled for each set of parameter types that it is given.
type Template struct {
	Syntax   ast.Statement
	variants map[string]*Prepared
}

func (t *Template) variant(options bind.Options) *Prepared {
	signature := ""
	if len(options.ParamTypes)+len(options.FixedTypes) > 0 {
		signature = fmt.Sprint(options.ParamTypes, options.FixedTypes)
	}
	if t.variants[signature] == nil {
		if t.variants == nil {
			t.variants = map[string]*Prepared{}
		}
		options.NullableParams = true
		t.variants[signature] = &Prepared{Syntax: t.Syntax, Options: options}
	}
	return t.variants[signature]
}

// Fit compiles a template for values of the given types, by their parameters' names in lower case. Where
// the statement has no meaning for a wider type, as a date plus a BIGINT has none, the caller must narrow the value.
func (p *Planner) Fit(ctx context.Context, t *Template, given map[string]vec.Type) (*Prepared, *Statement, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	plain := t.variant(bind.Options{ParamTypes: given})
	compiled, err := p.current(ctx, plain)
	if err != nil {
		return nil, nil, place(t.Syntax, err)
	}
	params := compiled.Params()
	if options, differs := typesFor(params, func(i int) vec.Type { return given[key(params[i].Name)] }); differs {
		maps.Copy(options.ParamTypes, given)
		fitted := t.variant(options)
		if wider, err := p.current(ctx, fitted); err == nil {
			return fitted, wider, nil
		}
	}
	return plain, compiled, nil
}

func (c *compilation) prepare(s *ast.Prepare) error {
	inner := s.Statement
	if explain, ok := inner.(*ast.Explain); ok {
		inner = explain.Statement
	}
	switch inner.(type) {
	case *ast.Prepare, *ast.Execute, *ast.Explain:
		return diag.Errorf(inner.Pos(), "this statement cannot be prepared")
	}
	n := &Template{Syntax: s.Statement}
	if _, err := c.current(c.ctx, n.variant(bind.Options{})); err != nil {
		return err
	}
	c.onCommit(func() { c.prepared[key(s.Name.Name)] = n })
	c.keepsPlans = true
	return nil
}

func (c *compilation) deallocate(s *ast.Deallocate) error {
	_, err := c.findPrepared(s.Name)
	c.onCommit(func() { delete(c.prepared, key(s.Name.Name)) })
	c.keepsPlans = true
	return err
}

func (c *compilation) findPrepared(name ast.Ident) (*Template, error) {
	if n := c.prepared[key(name.Name)]; n != nil {
		return n, nil
	}
	return nil, diag.Errorf(name.Span, "there is no prepared statement %q%s", name.Name, diag.Suggest(name.Name, slices.Sorted(maps.Keys(c.prepared))))
}

// execute takes on the steps of a prepared statement. With no arguments, the parameters are the caller's to give.
func (c *compilation) execute(s *ast.Execute) error {
	n, err := c.findPrepared(s.Name)
	if err != nil {
		return err
	}
	compiled, err := c.current(c.ctx, n.variant(bind.Options{}))
	if err != nil {
		return err
	}
	if len(s.Args)+len(s.Named) == 0 {
		c.adopt(compiled)
		return nil
	}
	exprs, err := matchArgs(s, compiled.Params())
	if err != nil {
		return err
	}
	row, err := c.bindRow(exprs...)
	if err != nil {
		return err
	}
	if options, differs := typesFor(compiled.Params(), func(i int) vec.Type { return row.Output[i].Type }); differs {
		if compiled, err = c.current(c.ctx, n.variant(options)); err != nil {
			return err
		}
	}
	c.adopt(compiled)
	var fields []vec.Field
	for _, p := range compiled.Params() {
		fields = append(fields, vec.Field{Name: p.Name, Type: p.Type})
	}
	args, err := c.planRow(row, exprs, fields)
	c.editSteps(func(step *script.Step) { step.Args = args })
	return err
}

func (c *compilation) adopt(s *Statement) {
	c.Steps, c.Main, c.commit, c.keepsPlans = s.Steps, s.Main, s.commit, s.keepsPlans
	c.queries, c.borrowed = append(c.queries, s.queries...), true
}

// Params returns the parameters that whoever runs the statement must give.
func (s *Statement) Params() (params []script.Param) {
	seen := map[string]bool{}
	for _, step := range s.Steps {
		for _, p := range step.Params() {
			if !seen[key(p.Name)] {
				params, seen[key(p.Name)] = append(params, p), true
			}
		}
	}
	return params
}

// matchArgs returns the expression that EXECUTE gives for each parameter.
func matchArgs(s *ast.Execute, params []script.Param) ([]ast.Expr, error) {
	if given := len(s.Args) + len(s.Named); given != len(params) {
		return nil, diag.Errorf(s.Name.Span, "%s takes %d values, and is given %d", s.Name.Name, len(params), given)
	}
	exprs := make([]ast.Expr, len(params))
	copy(exprs, s.Args)
	for _, arg := range s.Named {
		i := slices.IndexFunc(params, func(p script.Param) bool { return key(p.Name) == key(arg.Name.Name) })
		if i < 0 || exprs[i] != nil {
			return nil, diag.Errorf(arg.Name.Span, "%s has no parameter %q that still needs a value", s.Name.Name, arg.Name.Name)
		}
		exprs[i] = arg.Value
	}
	return exprs, nil
}

// typesFor fits parameters to the values given, so that n > $1 with 1.5 is not n > 2.
// It reports whether any may then get another type than the statement alone implies.
func typesFor(params []script.Param, typeOf func(int) vec.Type) (options bind.Options, differs bool) {
	options.ParamTypes, options.FixedTypes = map[string]vec.Type{}, map[string]vec.Type{}
	for i, p := range params {
		given := typeOf(i)
		common, related := function.Common(given, p.Type)
		switch {
		case given.ID == vec.Null || given.ID == vec.Varchar || given.ID == vec.List && given.Elem().ID == vec.Varchar:
		case p.Type.ID == vec.Varchar:
			options.ParamTypes[p.Name], differs = given, true
		case related && !common.Equal(p.Type):
			options.FixedTypes[p.Name], differs = common, true
		}
	}
	return options, differs
}
