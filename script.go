package sqlcgen

import (
	"context"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

// Script is a list of parsed statements.
type Script struct {
	// Name is the file that they came from.
	Name       string
	Statements []ast.Statement
}

// Parse reads the statements of sql. Name stands for its file in errors.
func Parse(ctx context.Context, name, sql string) (*Script, error) {
	statements, err := ast.Parse(ctx, &diag.Source{Name: name, Text: sql})
	if err != nil {
		return nil, err
	}
	script, names := &Script{name, statements}, map[string]bool{}
	for _, s := range statements {
		if named, ok := s.(*ast.Named); ok {
			if names[named.Name.Name] {
				return nil, diag.Errorf(named.Name.Span, "there is a statement named %q already", named.Name.Name)
			}
			names[named.Name.Name] = true
		}
	}
	return script, nil
}

// Only returns the statement that a comment gives this name, after the set-up that it needs.
func (s *Script) Only(name string) (*Script, error) {
	var names []string
	for i, statement := range s.Statements {
		if nameOf(statement) == name {
			return &Script{s.Name, withSetUp(s.Statements[:i+1])}, nil
		}
		if nameOf(statement) != "" {
			names = append(names, nameOf(statement))
		}
	}
	return nil, program.UnknownName(name, names)
}

// withSetUp returns the last statement, after every SET and all that shape what it mentions, directly or not.
func withSetUp(statements []ast.Statement) (needed []ast.Statement) {
	mentioned := map[string]bool{}
	for _, s := range slices.Backward(statements) {
		if _, isSet := unnamed(s).(*ast.Set); needed != nil && !isSet && !mentioned[strings.ToLower(subjectOf(s, statements))] {
			continue
		}
		needed = append(needed, s)
		text := s.Pos().Text()
		for _, t := range ast.Tokens(text) {
			if word := strings.ToLower(text[t.Start:t.End]); t.Kind == ast.NameToken || t.Kind == ast.KeywordToken {
				mentioned[unquoted(word)] = true
			}
		}
	}
	slices.Reverse(needed)
	return needed
}

func unquoted(name string) string {
	if quote := name[:1]; quote == `"` || quote == "`" {
		return strings.ReplaceAll(name[1:len(name)-1], quote+quote, quote)
	}
	return name
}

// subjectOf names the table, view or prepared statement that s changes, if any.
func subjectOf(s ast.Statement, script []ast.Statement) string {
	switch s := unnamed(s).(type) {
	case *ast.CreateTable:
		return s.Name.Name
	case *ast.CreateView:
		return s.Name.Name
	case *ast.Drop:
		return s.Name.Name
	case *ast.Insert:
		return s.Table.Name
	case *ast.Cache:
		return s.Table.Name
	case *ast.Uncache:
		return s.Table.Name
	case *ast.Analyze:
		return s.Table.Name
	case *ast.Prepare:
		return s.Name.Name
	case *ast.Execute:
		if prepared := preparedBy(s, script); prepared != nil {
			return subjectOf(prepared, nil)
		}
	}
	return ""
}

// preparedBy returns the statement that an EXECUTE of a script runs, or nil.
func preparedBy(execute *ast.Execute, script []ast.Statement) (prepared ast.Statement) {
	for _, s := range script {
		if unnamed(s) == ast.Statement(execute) {
			break
		}
		if p, ok := unnamed(s).(*ast.Prepare); ok && strings.EqualFold(p.Name.Name, execute.Name.Name) {
			prepared = p.Statement
		}
	}
	return prepared
}

// action returns what a statement of the script comes down to, whatever it is called by.
func (s *Script) action(statement ast.Statement) ast.Statement {
	if execute, ok := unnamed(statement).(*ast.Execute); ok {
		if prepared := preparedBy(execute, s.Statements); prepared != nil {
			return prepared
		}
	}
	return unnamed(statement)
}

// Results counts the statements that give a result.
func (s *Script) Results() (n int) {
	for _, statement := range s.Statements {
		switch s.action(statement).(type) {
		case *ast.Query, *ast.Describe, *ast.ShowTables, *ast.Explain:
			n++
		}
	}
	return n
}

// Explained returns the script with each query, and that of each COPY, explained in the given mode instead of run.
// What else prints is left out.
func (s *Script) Explained(mode string) *Script {
	explained := &Script{Name: s.Name}
	for _, statement := range s.Statements {
		switch action := s.action(statement).(type) {
		case *ast.Describe, *ast.ShowTables:
			continue
		default:
			if givesRows(action) {
				statement = &ast.Explain{Loc: ast.Loc{Span: statement.Pos()}, Mode: mode, Statement: statement}
			}
		}
		explained.Statements = append(explained.Statements, statement)
	}
	return explained
}

// givesRows reports whether a statement prints or writes the rows of a query.
func givesRows(s ast.Statement) bool {
	switch s := s.(type) {
	case *ast.Query, *ast.Copy:
		return true
	case *ast.CreateTable:
		return s.As != nil && s.Location != nil
	}
	return false
}

func nameOf(s ast.Statement) string {
	if named, ok := s.(*ast.Named); ok {
		return named.Name.Name
	}
	return ""
}

func unnamed(s ast.Statement) ast.Statement {
	if named, ok := s.(*ast.Named); ok {
		return named.Statement
	}
	return s
}
