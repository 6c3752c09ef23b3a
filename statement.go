package sqlcgen

import (
	"context"
	"fmt"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
)

// inlineName stands in errors for SQL that comes from no file.
const inlineName = "<sql>"

// Exec runs the statements of sql in order, up to the first that fails, and discards their results.
// With arguments, which are those of Query, sql is one statement.
// A tool may give a Call as the only argument, and is then served as by Run.
func (s *Session) Exec(ctx context.Context, sql string, args ...any) error {
	call := Call{Args: arguments(nil).value}
	if len(args) > 0 {
		var isCall bool
		if call, isCall = args[0].(Call); !isCall || len(args) > 1 {
			return s.Query(sql, args...).Exec(ctx)
		}
	}
	parsed, err := Parse(ctx, inlineName, sql)
	if err == nil {
		err = s.Run(ctx, parsed, call)
	}
	return exported(err)
}

// Query pairs one statement with its arguments. Plain values go to ? and $1 in order, and
// those made by sql.Named to :name and $name. A slice goes to IN (:name), and nil is NULL.
// A string is read as the type that its place calls for; no value is rounded to fit an exact type.
func (s *Session) Query(sql string, args ...any) Query {
	syntax, err := parseOne(context.Background(), sql)
	if err != nil {
		return Query{err: err}
	}
	return s.QueryTree(syntax, args...)
}

// QueryTree is Query for a statement that a program has built.
func (s *Session) QueryTree(statement ast.Statement, args ...any) Query {
	return newQuery(&Statement{session: s, template: planner.Template{Syntax: statement}}, args)
}

func parseOne(ctx context.Context, sql string) (ast.Statement, error) {
	parsed, err := Parse(ctx, inlineName, sql)
	if err != nil {
		return nil, exported(err)
	}
	if len(parsed.Statements) != 1 {
		return nil, fmt.Errorf("a query is one statement, not %d; Exec with no arguments runs several", len(parsed.Statements))
	}
	return parsed.Statements[0], nil
}

// Statement is a prepared statement. It is planned once for each set of argument types, and again when
// the tables or files that it reads have changed. It is safe for concurrent use, and needs no closing.
type Statement struct {
	session  *Session
	template planner.Template
	params   []Column
}

// Prepare checks and plans one statement.
func (s *Session) Prepare(ctx context.Context, sql string) (*Statement, error) {
	syntax, err := parseOne(ctx, sql)
	if err != nil {
		return nil, err
	}
	statement := &Statement{session: s, template: planner.Template{Syntax: syntax}}
	_, compiled, err := s.planner.Fit(ctx, &statement.template, nil)
	if err != nil {
		return nil, exported(err)
	}
	statement.params = describeParams(compiled.Params())
	return statement, nil
}

func describeParams(params []script.Param) (described []Column) {
	for _, p := range params {
		described = append(described, Column{p.Name, p.Type.String(), p.Nullable})
	}
	return described
}

// Params describes the parameters by the types that their places imply: positional ones, called 1, 2 and so on, then named ones.
func (s *Statement) Params() []Column { return s.params }

// Query pairs the statement with arguments, which are those of Session.Query.
func (s *Statement) Query(args ...any) Query { return newQuery(s, args) }

func (s *Statement) plan(ctx context.Context, args arguments) (execution, error) {
	prepared, compiled, err := s.session.planner.Fit(ctx, &s.template, args.types())
	if err != nil {
		return execution{}, err
	}
	return execution{steps: compiled.Steps, main: compiled.Main, run: func(ctx context.Context, call Call) error {
		return s.session.planner.Run(ctx, prepared, call)
	}}, nil
}
