package sqlcgen

import "github.com/sqlc-gen/sqlc-gen/internal/planner"

// Declarations is tables without rows and functions without code, such as package codegen/typed reads from Go source.
type Declarations interface{ DeclareTo(*planner.Planner) }

// Declare lets the session describe and explain queries that use d. They cannot be run.
func (s *Session) Declare(d Declarations) { d.DeclareTo(s.planner) }
