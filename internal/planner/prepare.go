package planner

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/bind"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// named is a statement that PREPARE has named, compiled for each set of parameter types that it has been given.
type named struct {
	syntax   ast.Statement
	variants map[string]*Prepared
}

func (c *compilation) variant(n *named, options bind.Options) (*Statement, error) {
	signature := ""
	if options.ParamTypes != nil {
		signature = fmt.Sprint(options.ParamTypes, options.FixedTypes)
	}
	if n.variants[signature] == nil {
		if n.variants == nil {
			n.variants = map[string]*Prepared{}
		}
		options.NullableParams = true
		n.variants[signature] = &Prepared{Syntax: n.syntax, Options: options}
	}
	return c.current(c.ctx, n.variants[signature])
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
	n := &named{syntax: s.Statement}
	if _, err := c.variant(n, bind.Options{}); err != nil {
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

func (c *compilation) findPrepared(name ast.Ident) (*named, error) {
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
	compiled, err := c.variant(n, bind.Options{})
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
	if options, differs := typesFor(row.Output, compiled.Params()); differs {
		if compiled, err = c.variant(n, options); err != nil {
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
func typesFor(args []*logical.Column, params []script.Param) (options bind.Options, differs bool) {
	options.ParamTypes, options.FixedTypes = map[string]vec.Type{}, map[string]vec.Type{}
	for i, p := range params {
		given := args[i].Type
		common, related := function.Common(given, p.Type)
		switch {
		case given.ID == vec.Null || given.ID == vec.Varchar:
		case p.Type.ID == vec.Varchar:
			options.ParamTypes[p.Name], differs = given, true
		case related && !common.Equal(p.Type):
			options.FixedTypes[p.Name], differs = common, true
		}
	}
	return options, differs
}
