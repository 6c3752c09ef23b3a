package bind

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// source is a bound part of a FROM clause.
type source struct {
	plan  logical.Node
	names *namespace
}

func (s *scope) from(sel *ast.Select) source {
	hints := readHints(sel.Hints)
	bound := source{oneRow(), &namespace{}}
	if sel.From != nil {
		bound = s.table(sel.From, hints)
	}
	hints.requireUsed(bound.names)
	return bound
}

func (s *scope) table(t ast.Table, hints hints) source {
	switch t := t.(type) {
	case *ast.Join:
		return s.join(t, hints)
	case *ast.Sampled:
		return s.sample(t, s.table(t.Table, hints))
	case *ast.Aliased:
		return s.named(t.Table, t.Name.Name, t.Columns, hints)
	}
	return s.named(t, ownName(t), nil, hints)
}

// ownName is the name that a table has without an alias.
func ownName(t ast.Table) string {
	switch t := t.(type) {
	case *ast.TableName:
		return t.Name.Name
	case *ast.TableCall:
		return t.Call.Name.Name
	case *ast.TableFile:
		stem, _, _ := strings.Cut(path.Base(t.Path), ".")
		return stem
	}
	return ""
}

func (s *scope) named(t ast.Table, name string, columns []ast.Ident, hints hints) source {
	s.count(t)
	r := s.relation(t, name, hints).renamed(columns)
	names := namespaceOf(name, r)
	if call, ok := t.(*ast.TableCall); ok && len(columns) == 0 {
		addSynonyms(names, call.Call.Name.Name, name)
	}
	return source{hints.apply(r.plan, name, ownName(t)), names}
}

func (s *scope) relation(t ast.Table, alias string, hints hints) relation {
	switch t := t.(type) {
	case *ast.TableName:
		return s.lookup(t.Name, alias)
	case *ast.TableFile:
		return s.files(t, Files{Paths: []string{t.Path}}, alias)
	case *ast.TableCall:
		return s.tableCall(t, alias)
	case *ast.TableQuery:
		return s.query(t.Query)
	case *ast.Join, *ast.Sampled, *ast.Aliased:
		inner := s.table(t, hints)
		attributes := inner.names.starred()
		return relation{inner.plan, mapped(attributes, (*attribute).unqualified), namesOf(attributes)}
	}
	panic(fmt.Sprintf("no binding for %T", t))
}

func (s *scope) lookup(name ast.Ident, alias string) relation {
	for level := s; level != nil; level = level.outer {
		if c := level.ctes[folded(name.Name)]; c != nil {
			return s.readCTE(name, c)
		}
	}
	found, err := s.catalog.Relation(name.Name)
	check(name, err)
	if found.View != nil {
		return s.view(name, found.View)
	}
	if found.Table == nil {
		known := slices.Clone(s.catalog.Names())
		for level := s; level != nil; level = level.outer {
			known = append(known, slices.Sorted(maps.Keys(level.ctes))...)
		}
		fail(name, "unknown table %q%s", name.Name, diag.Suggest(name.Name, known))
	}
	return s.scan(found.Table, alias)
}

func (b *binder) files(at ast.Node, files Files, alias string) relation {
	table, err := b.catalog.Files(files)
	check(at, err)
	return b.scan(table, alias)
}

func (b *binder) scan(table *logical.Table, alias string) relation {
	scan := &logical.Scan{Table: table, Alias: alias}
	for i, f := range table.Fields {
		scan.Columns, scan.Indexes = append(scan.Columns, b.ids.NewColumn(f.Name, f.Type)), append(scan.Indexes, i)
	}
	return relation{scan, scan.Columns, mapped(table.Fields, func(f vec.Field) string { return f.Name })}
}

// draws is the number of values from which a sample picks one for each row.
const draws = 1_000_000_000

// sample gives each row a random draw, and keeps those with the lowest.
func (s *scope) sample(t *ast.Sampled, input source) source {
	st := s.stageOn(input.plan)
	draw := scalar(t, "random")
	if t.Seed != nil {
		seed := s.rowless(t.Seed, vec.BigInt.Type(), "a sample's seed")
		hash := scalar(t, "hash", logical.Ref(st.rowNumber(nil, nil)), seed)
		draw = scalar(t, "/", scalar(t, "%", hash, cast(t, logical.BigInt(draws), hash.Type)), logical.BigInt(draws))
	}
	if !t.Percent {
		keys := []logical.SortKey{{Column: st.key(draw)}}
		return source{&logical.Limit{Input: &logical.Sort{Input: st.plan(), Keys: keys}, Count: s.rowCount(t.Size, "a sample's size")}, input.names}
	}
	percent := fold(t.Size, s.rowless(t.Size, vec.Double.Type(), "a sample's size"))
	if p := percent.Value.Float(); p < 0 || p > 100 {
		fail(t.Size, "a sample's size must be between 0 and 100 percent")
	}
	st.where(compare(t, logical.OpLt, draw, scalar(t, "/", percent, logical.BigInt(100))))
	return source{st.plan(), input.names}
}
