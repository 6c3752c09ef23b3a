package sqlcgen

import (
	"errors"

	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/runtime/govalues"
)

// ErrManyRows is what One returns if a query gives a second row.
var ErrManyRows error = govalues.ErrManyRows

// Error is a failure at a place in SQL text: a mistake in it, or what went wrong while that statement ran.
type Error struct {
	// Line and Column count lines and characters from 1.
	Line, Column int
	// Message is the error without its place.
	Message string

	cause error
}

// Error gives the place and the message, and then the line with a mark beneath it.
func (e *Error) Error() string { return e.cause.Error() }

// Unwrap lets errors.Is find such causes as context.Canceled and fs.ErrNotExist.
func (e *Error) Unwrap() error { return e.cause }

// exported returns err as an *Error if it has a place.
func exported(err error) error {
	placed, ok := errors.AsType[*diag.Error](err)
	if !ok || !placed.Placed() {
		return err
	}
	line, column := placed.Span.Position()
	return &Error{line, column, placed.Err.Error(), err}
}
