package bind

import (
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// starItem is one of the columns that a star stands for.
type starItem struct {
	*item
	table string
}

func (s *scope) star(star *ast.Star) []*item {
	all := s.starred(star)
	kept := slices.Clone(all)
	for _, c := range star.Exclude {
		kept = slices.DeleteFunc(kept, matcher(all, c.Parts))
	}
	for _, entry := range star.Replace {
		if i := slices.IndexFunc(kept, matcher(kept, []ast.Ident{entry.Alias})); i >= 0 {
			kept[i].item = s.item(entry)
		}
	}
	if len(kept) == 0 {
		fail(star, "* stands for no column here")
	}
	return mapped(kept, func(it starItem) *item { return it.item })
}

func (s *scope) starred(star *ast.Star) []starItem {
	entry := func(table, name string, e *logical.Expr) starItem {
		return starItem{&item{name: name, expr: e}, table}
	}
	table := star.Table
	if table.Name == "" {
		return mapped(s.names.starred(), func(a *attribute) starItem { return entry(a.table, a.name, s.mention(star, a.unqualified())) })
	}
	for level := s; level != nil; level = level.outer {
		if attributes := level.names.of(table.Name); attributes != nil {
			return mapped(attributes, func(a *attribute) starItem { return entry(a.table, a.name, s.mention(star, a.column)) })
		}
		if a := level.names.find("", table); a != nil && a.column.Type.ID == vec.Struct {
			return mapped(a.column.Type.Fields, func(f vec.Field) starItem {
				return entry(table.Name, f.Name, field(s.mention(star, a.unqualified()), ast.Ident{Loc: star.Loc, Name: f.Name}))
			})
		}
	}
	fail(table, "unknown table %q%s", table.Name, diag.Suggest(table.Name, s.names.tables()))
	return nil
}

// matcher returns the test for a name in EXCLUDE or REPLACE, which one of the items must pass.
func matcher(items []starItem, parts []ast.Ident) func(starItem) bool {
	name := parts[len(parts)-1]
	matches := func(it starItem) bool {
		return strings.EqualFold(it.name, name.Name) && (len(parts) == 1 || len(parts) == 2 && strings.EqualFold(it.table, parts[0].Name))
	}
	if !slices.ContainsFunc(items, matches) {
		fail(name, "* has no column %q%s", name.Name, diag.Suggest(name.Name, mapped(items, func(it starItem) string { return it.name })))
	}
	return matches
}
