package planner

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/codegen"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/optimize"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
)

// explainers holds the modes of EXPLAIN that run nothing.
var explainers = map[string]func(context.Context, *Query) (string, error){
	"simple":   func(_ context.Context, q *Query) (string, error) { return q.DescribePlan(), nil },
	"extended": explainStages,
	"rules":    explainRules,
	"cost":     explainCost,
	"codegen":  explainCode,
}

func (c *compilation) explain(s *ast.Explain) error {
	explainer := explainers[s.Mode]
	if explainer == nil && s.Mode != "analyze" {
		return diag.Errorf(s.Span, "EXPLAIN %s is not supported", strings.ToUpper(s.Mode))
	}
	c.sample = s.Mode == "cost" || s.Mode == "analyze"
	if err := c.statement(s.Statement); err != nil {
		return err
	}
	if c.Main == nil {
		return diag.Errorf(s.Statement.Pos(), "this statement has no query to explain")
	}
	if explainer == nil {
		return c.explainAnalyze(s)
	}
	text, err := explainer(c.ctx, c.Main)
	c.Steps, c.commit = []*script.Step{{Action: script.Explain, Text: text}}, nil
	return err
}

func heading(title string) string { return "== " + title + " ==\n" }

func explainStages(_ context.Context, q *Query) (string, error) {
	var parsed strings.Builder
	writeSyntax(&parsed, "", reflect.ValueOf(q.Syntax), "")
	return strings.Join([]string{
		heading("Parsed") + parsed.String(),
		heading("Analyzed") + logical.Format(q.Bound, nil),
		heading("Optimized") + logical.Format(q.Plan.Physical.Query, nil),
		heading("Physical") + q.DescribePlan(),
	}, "\n"), nil
}

// writeSyntax prints the parts of a syntax tree that are set, a line for each, and expressions as SQL.
func writeSyntax(b *strings.Builder, label string, v reflect.Value, indent string) {
	if v.IsZero() {
		return
	}
	line := func(text string) { b.WriteString(indent + label + logical.Printable(text) + "\n") }
	switch part := v.Interface().(type) {
	case ast.Loc:
		return
	case ast.Ident:
		line(part.Name)
		return
	case ast.Expr:
		line(ast.Format(part))
		return
	}
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		writeSyntax(b, label, v.Elem(), indent)
	case reflect.Slice:
		for i := range v.Len() {
			writeSyntax(b, label, v.Index(i), indent)
		}
	case reflect.Struct:
		line(v.Type().Name())
		for field, value := range v.Fields() {
			if field.IsExported() {
				writeSyntax(b, strings.ToLower(field.Name)+": ", value, indent+"  ")
			}
		}
	default:
		line(fmt.Sprint(v))
	}
}

// Rewrite is one rule's change to a plan, with both as they are printed.
type Rewrite struct{ Rule, Before, After string }

// Diff returns the hunks of a unified diff.
func (r Rewrite) Diff() string {
	_, hunks, _ := strings.Cut(udiff.Unified("before", "after", r.Before, r.After), "+++ after\n")
	return hunks
}

// rewrites optimizes the query again, and returns each change on the way.
func (q *Query) rewrites(ctx context.Context) (rewrites []Rewrite, err error) {
	options := q.options
	options.Trace = func(rule string, before, after logical.Node) {
		rewrites = append(rewrites, Rewrite{rule, logical.FormatNode(before, nil), logical.FormatNode(after, nil)})
	}
	_, err = optimize.Optimize(ctx, q.Bound, options)
	return rewrites, err
}

func explainRules(ctx context.Context, q *Query) (string, error) {
	rewrites, err := q.rewrites(ctx)
	sections := []string{heading("Analyzed") + logical.Format(q.Bound, nil)}
	for _, r := range rewrites {
		sections = append(sections, heading(r.Rule)+r.Diff())
	}
	return strings.Join(sections, "\n"), err
}

func explainCost(_ context.Context, q *Query) (string, error) {
	plan := q.Plan.Physical
	estimator := optimize.NewEstimator(plan.Query.Root)
	return plan.Format(func(n *physical.Node) string {
		if n.Logical == nil {
			return ""
		}
		return fmt.Sprintf("(about %.0f rows)", estimator.Rows(n.Logical))
	}), nil
}

func explainCode(_ context.Context, q *Query) (string, error) {
	f := codegen.NewFile("main", codegen.RuntimePath)
	f.Plan("query", q.Plan.Physical)
	source, err := f.Source()
	return string(source), err
}
