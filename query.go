package sqlcgen

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Query is a statement with its arguments. It does nothing until Collect, One, Stream or one of its
// methods is called, and they report any mistake in it. It can be run many times, also at once.
type Query struct {
	source source
	args   arguments
	err    error
}

// source is where a query's plans come from.
type source interface {
	plan(context.Context, arguments) (execution, error)
}

// execution is a query that is ready to run.
type execution struct {
	steps []*script.Step
	run   func(context.Context, Call) error
	// main is nil if the statement holds no query, or is built already.
	main *planner.Query
}

func newQuery(from source, values []any) Query {
	args, err := newArguments(values)
	return Query{from, args, err}
}

// FailedQuery returns a query that gives err whenever it is used. It is for packages that build queries.
func FailedQuery(err error) Query { return Query{err: exported(err)} }

func (q Query) plan(ctx context.Context) (execution, error) {
	if q.err != nil || q.source == nil {
		return execution{}, cmp.Or(q.err, errors.New("the query is the zero value"))
	}
	e, err := q.source.plan(ctx, q.args)
	if err == nil {
		err = q.args.checkKnown(e.steps)
	}
	return e, exported(err)
}

func (q Query) run(ctx context.Context, results program.Results) error {
	e, err := q.plan(ctx)
	if err != nil {
		return err
	}
	return exported(e.run(ctx, Call{Args: q.args.value, Results: results}))
}

// Exec runs the query for its effect, and discards any rows.
func (q Query) Exec(ctx context.Context) error { return q.run(ctx, nil) }

// Column describes a column or a parameter.
type Column struct {
	Name string
	// Type is spelt in SQL, like BIGINT or DECIMAL(12,2)[].
	Type     string
	Nullable bool
}

// Columns describes the result, and runs nothing. A statement that is not a query has no columns.
func (q Query) Columns(ctx context.Context) ([]Column, error) {
	e, err := q.plan(ctx)
	if i := slices.IndexFunc(e.steps, func(s *script.Step) bool { return s.Action == script.Print }); i >= 0 && err == nil {
		return describe(e.steps[i].Query.Fields), nil
	}
	return nil, err
}

func describe(fields []vec.Field) []Column {
	columns := make([]Column, len(fields))
	for i, f := range fields {
		columns[i] = Column{f.Name, f.Type.String(), !f.NotNull}
	}
	return columns
}

// Explain returns the plan as EXPLAIN prints it, and runs nothing.
func (q Query) Explain(ctx context.Context) (string, error) {
	e, err := q.plan(ctx)
	if err != nil || e.main == nil {
		return "", cmp.Or(err, errors.New("there is no plan to explain: the statement holds no query, or is in a plugin"))
	}
	return e.main.DescribePlan(), nil
}
