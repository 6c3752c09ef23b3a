package sqlcgen

import (
	"cmp"
	"context"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Inspection holds a query's plan, estimates, rewrites and generated code, and what running it measured.
type Inspection = planner.Inspection

// Inspect describes each query of a script, which it first runs if measure is set.
// Other statements that set up tables are run. Results are discarded, and those of COPY are not written.
func (s *Session) Inspect(ctx context.Context, sql *Script, args program.Args, measure bool) (all []*Inspection, err error) {
	err = s.eachQuery(ctx, sql, args, func(statement ast.Statement, q *planner.Query, newEnv envMaker) error {
		var run *engine.Measurement
		if measure {
			env, err := newEnv()
			if err == nil {
				run, err = q.Plan.Measure(ctx, env)
			}
			if err != nil {
				return err
			}
		}
		inspection, err := q.Inspect(ctx, run)
		if err == nil {
			inspection.Name, inspection.SQL = titleOf(statement), unnamed(statement).Pos().Text()
			all = append(all, inspection)
		}
		return err
	})
	return all, err
}

// envMaker returns what a query works on. Only then does the query need its parameters.
type envMaker func() (exec.Env, error)

// eachQuery gives each query of a script to use, in place of running it, and runs the other statements.
// If use finds an inferred schema too narrow, it is called again with a new plan.
func (s *Session) eachQuery(ctx context.Context, sql *Script, args program.Args, use func(ast.Statement, *planner.Query, envMaker) error) error {
	for _, statement := range sql.Statements {
		var err error
		if prepared := (&planner.Prepared{Syntax: statement, Sample: true}); !givesRows(sql.action(statement)) {
			err = s.planner.Run(ctx, prepared, Call{Args: args})
		} else {
			err = s.planner.Try(ctx, prepared, func(compiled *planner.Statement, r *program.Runner) error {
				return use(statement, compiled.Main, func() (exec.Env, error) {
					args, err := r.Args(ctx, compiled.MainStep(), args)
					if err != nil {
						return exec.Env{}, err
					}
					return r.Env(compiled.Main.Script, args)
				})
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func titleOf(s ast.Statement) string { return cmp.Or(nameOf(s), s.Pos().String()) }

// Tables lists the names of the session's tables and views, in order.
func (s *Session) Tables() []string { return s.planner.Names() }

// Codegen says whether queries are now compiled, which SET may have changed.
func (s *Session) Codegen() Codegen { return s.engine.Mode() }

// Columns returns those of a query's result, without running it.
func (s *Session) Columns(ctx context.Context, query ast.Statement) ([]vec.Field, error) {
	compiled, err := s.planner.Compile(ctx, &planner.Prepared{Syntax: query})
	if err != nil || compiled.Main == nil {
		return nil, err
	}
	return compiled.Main.Script.Fields, nil
}
