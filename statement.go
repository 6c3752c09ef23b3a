package sqlcgen

import (
	"context"
	"fmt"

	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/logical/bind"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
)

// Statement is a prepared statement. It is planned again when the tables or files
// that it reads have changed, and is safe for concurrent use.
type Statement struct {
	session  *Session
	prepared *planner.Prepared
	params   []script.Param
}

// Prepare checks and plans one statement.
func (s *Session) Prepare(ctx context.Context, sql string) (*Statement, error) {
	parsed, err := Parse("<sql>", sql)
	if err != nil {
		return nil, err
	}
	if len(parsed.Statements) != 1 {
		return nil, fmt.Errorf("one statement can be prepared at a time, not %d", len(parsed.Statements))
	}
	prepared := &planner.Prepared{Syntax: parsed.Statements[0], Options: bind.Options{NullableParams: true}}
	compiled, err := s.planner.Compile(ctx, prepared)
	if err != nil {
		return nil, err
	}
	return &Statement{s, prepared, compiled.Params()}, nil
}

// Params returns the statement's parameters: positional ones in order, then named ones.
func (s *Statement) Params() []script.Param { return s.params }

// Run runs the statement.
func (s *Statement) Run(ctx context.Context, call Call) error {
	return s.session.planner.Run(ctx, s.prepared, call)
}
