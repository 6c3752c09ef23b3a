package sqlcgen

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/engine"
	"github.com/sqlc-gen/sqlc-gen/internal/planner"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
)

// Call gives a script its parameters and takes its results, a batch at a time.
// It is for tools; Query gives and takes Go values.
type Call = program.Call

// Run runs a script's statements in order, up to the first that fails.
func (s *Session) Run(ctx context.Context, script *Script, call Call) error {
	var ahead []*planner.Prepared
	for i, statement := range script.Statements {
		if len(ahead) == 0 {
			ahead = s.compileAhead(ctx, script.Statements[i:])
		}
		next := &planner.Prepared{Syntax: statement}
		if len(ahead) > 0 {
			next, ahead = ahead[0], ahead[1:]
		}
		if err := s.planner.Run(ctx, next, call); err != nil {
			return err
		}
	}
	return nil
}

// maxAhead bounds the queries that share a build, and so the wait for the first.
const maxAhead = 32

// compileAhead has the queries with which statements start share one build, and returns them.
// It leaves errors to be met again in their turn.
func (s *Session) compileAhead(ctx context.Context, statements []ast.Statement) (queries []*planner.Prepared) {
	if s.engine.Mode() != engine.On || s.spark != nil || len(statements) == 1 {
		return nil
	}
	var plans []*engine.Plan
	for _, statement := range statements[:min(len(statements), maxAhead)] {
		if _, ok := unnamed(statement).(*ast.Query); !ok {
			break
		}
		query := &planner.Prepared{Syntax: statement}
		compiled, err := s.planner.Compile(ctx, query)
		if err != nil {
			break
		}
		queries, plans = append(queries, query), append(plans, compiled.Main.Plan)
	}
	_ = s.engine.Compile(ctx, plans...)
	return queries
}

// RunStream runs each statement of a stream as soon as its semicolon arrives. Name stands for the stream in errors.
// A statement's error goes to handle, if that is not nil, and the stream goes on unless it returns one.
func (s *Session) RunStream(ctx context.Context, name string, stream io.Reader, call Call, handle func(error) error) error {
	for splitter := ast.NewSplitter(name, stream); ; {
		source, err := splitter.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		statements, err := ast.Parse(ctx, source)
		if err == nil {
			err = s.Run(ctx, &Script{name, statements}, call)
		}
		if err != nil && handle != nil && ctx.Err() == nil {
			err = handle(err)
		}
		if err != nil {
			return err
		}
	}
}

// CheckParams finds parameters that are missing, unknown or invalid, without running the script.
// It passes over statements that cannot be compiled until others have run.
func (s *Session) CheckParams(ctx context.Context, sql *Script, given program.Params) error {
	mayHaveParams := func(s ast.Statement) bool {
		text := s.Pos().Text()
		return strings.ContainsAny(text, ":$?") && slices.ContainsFunc(ast.Tokens(text), func(t ast.Token) bool {
			return t.Kind == ast.SymbolToken && strings.ContainsAny(text[t.Start:t.Start+1], ":$?") && text[t.Start:t.End] != "::"
		})
	}
	if !slices.ContainsFunc(sql.Statements, mayHaveParams) {
		return given.CheckKnown(nil)
	}
	scratch, allKnown := s.planner.Scratch(), true
	var known []script.Param
	for _, statement := range sql.Statements {
		switch unnamed(statement).(type) {
		case *ast.Analyze, *ast.Describe:
			continue
		case *ast.Query, *ast.Insert, *ast.Copy, *ast.Cache:
			if !mayHaveParams(statement) {
				continue
			}
		}
		declared, err := scratch.Declare(ctx, &planner.Prepared{Syntax: statement}, given.Value)
		if declared != nil {
			if err := given.Check(declared.Params()); err != nil {
				return err
			}
			known = append(known, declared.Params()...)
		}
		allKnown = allKnown && err == nil
	}
	if !allKnown {
		return ctx.Err()
	}
	return given.CheckKnown(known)
}
