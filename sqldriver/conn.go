package sqldriver

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
)

type conn struct {
	session *sqlcgen.Session
	close   func()
}

func (c conn) Close() error {
	c.close()
	return nil
}

func (conn) Begin() (driver.Tx, error) { return nil, errors.New("transactions are not supported") }

// CheckNamedValue lets every Go type through that the session may know, slices above all.
func (conn) CheckNamedValue(arg *driver.NamedValue) error {
	if _, ok := arg.Value.(driver.Valuer); ok {
		return driver.ErrSkip
	}
	return nil
}

func arguments(values []driver.NamedValue) []any {
	args := make([]any, len(values))
	for i, v := range values {
		args[i] = sql.Named(v.Name, v.Value) // without a name it is positional
	}
	return args
}

func (c conn) ExecContext(ctx context.Context, sql string, args []driver.NamedValue) (driver.Result, error) {
	return driver.ResultNoRows, c.session.Exec(ctx, sql, arguments(args)...)
}

func (c conn) QueryContext(ctx context.Context, sql string, args []driver.NamedValue) (driver.Rows, error) {
	return start(ctx, c.session.Query(sql, arguments(args)...))
}

func (c conn) Prepare(sql string) (driver.Stmt, error) {
	return c.PrepareContext(context.Background(), sql)
}

func (c conn) PrepareContext(ctx context.Context, sql string) (driver.Stmt, error) {
	prepared, err := c.session.Prepare(ctx, sql)
	if err != nil {
		return nil, err
	}
	return stmt{prepared}, nil
}

type stmt struct{ prepared *sqlcgen.Statement }

func (stmt) Close() error    { return nil }
func (s stmt) NumInput() int { return len(s.prepared.Params()) }

func (s stmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return driver.ResultNoRows, s.prepared.Query(arguments(args)...).Exec(ctx)
}

func (s stmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	return start(ctx, s.prepared.Query(arguments(args)...))
}

func (s stmt) Exec(args []driver.Value) (driver.Result, error) {
	return s.ExecContext(context.Background(), unnamed(args))
}

func (s stmt) Query(args []driver.Value) (driver.Rows, error) {
	return s.QueryContext(context.Background(), unnamed(args))
}

func unnamed(values []driver.Value) (args []driver.NamedValue) {
	for _, v := range values {
		args = append(args, driver.NamedValue{Value: v})
	}
	return args
}
