package bind

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func (s *scope) insert(insert *ast.Insert, fields []vec.Field) relation {
	names := mapped(fields, func(f vec.Field) string { return f.Name })
	targets := insertTargets(insert, names)
	source := s.insertSource(insert, mapped(targets, func(i int) vec.Type { return fields[i].Type }))

	exprs := mapped(fields, func(f vec.Field) *logical.Expr { return logical.Null(f.Type) })
	for i, target := range targets {
		exprs[target] = logical.Ref(source.columns[i])
	}
	for i, f := range fields {
		if f.NotNull && exprs[i].Nullable(logical.PropsOf(source.plan).NotNull) {
			message := fmt.Sprintf("column %q of table %q cannot be NULL", f.Name, insert.Table.Name)
			exprs[i] = logical.Coalesce(exprs[i], cast(insert, scalar(insert, "error", logical.Varchar(message)), f.Type))
		}
	}
	return s.stageOn(source.plan).project(names, exprs)
}

// insertTargets returns the position in the table of each column that is given.
func insertTargets(insert *ast.Insert, names []string) (targets []int) {
	for _, c := range insert.Columns {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, c.Name) })
		if i < 0 {
			fail(c, "table %q has no column %q%s", insert.Table.Name, c.Name, diag.Suggest(c.Name, names))
		}
		if slices.Contains(targets, i) {
			fail(c, "column %q is listed twice", c.Name)
		}
		targets = append(targets, i)
	}
	if targets == nil {
		for i := range names {
			targets = append(targets, i)
		}
	}
	return targets
}

// insertSource casts each entry of a VALUES list straight to its column's type, which keeps all its digits.
func (s *scope) insertSource(insert *ast.Insert, types []vec.Type) relation {
	requireWidth := func(width int) {
		if width != len(types) {
			fail(insert.Query, "%s for %s of table %q", counted(width, "value"), counted(len(types), "column"), insert.Table.Name)
		}
	}
	if v, ok := unwrapped(insert.Query).(*ast.Values); ok {
		requireWidth(len(v.Rows[0]))
		return s.values(v, types)
	}
	r := s.query(insert.Query)
	requireWidth(len(r.columns))
	return s.conform(insert.Query, r, types)
}
