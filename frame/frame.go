// Package frame builds queries from Go calls. A Frame is a lazy table: each method returns
// a new one, and nothing is read until its Query runs, on the same plans as SQL.
//
// A frame becomes a syntax tree and never text, so names and values need no quoting, wherever they came from.
package frame

import (
	"cmp"
	"context"
	"errors"
	"slices"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/ast"
)

// Frame is a table that has yet to be computed. It never changes, and is safe for concurrent use.
type Frame struct {
	session *sqlcgen.Session
	build   func(*builder) *block
}

// block is the SELECT that a frame comes to. A step adds a clause to it where that means the same as a new SELECT around it.
type block struct {
	ast.Query
	// Without Items, the block has the columns of its From.
	ast.Select
	// name is the frame's in a join.
	name string
}

func (b *block) query() *ast.Query {
	if b.Items == nil {
		b.Items = []ast.SelectItem{{Expr: &ast.Star{}}}
	}
	b.Body = &b.Select
	return &b.Query
}

// keepsRows reports whether the block at most filters and sorts its From.
func (b *block) keepsRows() bool { return b.Items == nil && b.Limit == nil }

// table returns the block as something to select from.
func (b *block) table() ast.Table {
	if b.keepsRows() && b.Where == nil && b.OrderBy == nil {
		return b.From
	}
	return named(&ast.TableQuery{Query: b.query()}, b.name)
}

func named(t ast.Table, name string) ast.Table {
	if name == "" {
		return t
	}
	return &ast.Aliased{Table: t, Name: ident(name)}
}

func blockOver(t ast.Table, name string) *block {
	return &block{Select: ast.Select{From: t}, name: name}
}

// Table is a table or view of a session.
func Table(s *sqlcgen.Session, name string) Frame {
	return Frame{s, func(*builder) *block { return blockOver(&ast.TableName{Name: ident(name)}, name) }}
}

// File is a data file, a folder or a glob.
func File(s *sqlcgen.Session, path string) Frame {
	return Frame{s, func(*builder) *block { return blockOver(&ast.TableFile{Path: path}, "") }}
}

func (b *builder) block(f Frame) *block {
	if f.build == nil {
		b.err = errors.New("a frame is the zero value; start from Table or File")
		return &block{}
	}
	return f.build(b)
}

// then adds a clause to the frame's block if that fits, and otherwise to a new one around it.
func (f Frame) then(fits func(*block) bool, add func(*builder, *block)) Frame {
	return Frame{f.session, func(b *builder) *block {
		current := b.block(f)
		if !fits(current) {
			current = blockOver(current.table(), current.name)
		}
		add(b, current)
		return current
	}}
}

// As gives the frame a name, by which Col can tell its columns from others in a join. A Table starts with its own.
func (f Frame) As(name string) Frame {
	return Frame{f.session, func(b *builder) *block {
		return blockOver(named(&ast.TableQuery{Query: b.block(f).query()}, name), name)
	}}
}

// Where keeps the rows for which a condition is true.
func (f Frame) Where(condition Expr) Frame {
	return f.then((*block).keepsRows, func(b *builder, to *block) { to.Where = connect(ast.And, to.Where, b.expr(condition)) })
}

// Select computes a column from each expression.
func (f Frame) Select(columns ...Expr) Frame { return f.GroupBy().Agg(columns...) }

// Groups is a frame whose rows are divided by keys.
type Groups struct {
	frame Frame
	keys  []Expr
}

// GroupBy divides the rows by the values of some keys. With none, all rows are one group.
func (f Frame) GroupBy(keys ...Expr) Groups { return Groups{f, slices.Clone(keys)} }

// Agg gives a row for each group: its keys, and then the aggregates.
func (g Groups) Agg(aggregates ...Expr) Frame {
	columns := slices.Concat(g.keys, aggregates)
	// A new column could hide one that the rows are sorted by.
	fits := func(b *block) bool { return b.keepsRows() && b.OrderBy == nil }
	return g.frame.then(fits, func(b *builder, to *block) {
		if len(columns) == 0 {
			b.err = errors.New("a frame needs at least one column")
		}
		for _, e := range columns {
			to.Items = append(to.Items, ast.SelectItem{Expr: b.expr(e), Alias: ident(e.alias)})
		}
		if len(g.keys) > 0 {
			positions := make([]ast.Expr, len(g.keys))
			for i := range positions {
				positions[i] = integer(i + 1)
			}
			to.GroupBy = &ast.GroupBy{Sets: [][]ast.Expr{positions}}
		}
	})
}

// JoinKind says which rows a join keeps.
type JoinKind = ast.JoinKind

// The kinds of join. Semi keeps the left rows that have a match, and Anti those that have none.
const (
	Inner = ast.InnerJoin
	Left  = ast.LeftJoin
	Right = ast.RightJoin
	Full  = ast.FullJoin
	Semi  = ast.SemiJoin
	Anti  = ast.AntiJoin
)

// Join pairs the rows of two frames for which a condition is true.
func (f Frame) Join(kind JoinKind, right Frame, on Expr) Frame {
	return Frame{f.session, func(b *builder) *block {
		join := &ast.Join{Kind: kind, Left: b.block(f).table(), Right: b.block(right).table(), On: b.expr(on)}
		if right.session != f.session {
			b.err = cmp.Or(b.err, errors.New("the frames of a join belong to different sessions"))
		}
		return blockOver(join, "")
	}}
}

// OrderBy sorts the rows. Where, Select and Limit keep that order.
func (f Frame) OrderBy(keys ...Expr) Frame {
	keys = slices.Clone(keys)
	return f.then((*block).keepsRows, func(b *builder, to *block) {
		var order []ast.OrderItem
		for _, key := range keys {
			order = append(order, ast.OrderItem{Expr: b.expr(key), Descending: key.descending})
		}
		to.OrderBy = append(order, to.OrderBy...) // an earlier order breaks ties
	})
}

// Limit keeps the first n rows.
func (f Frame) Limit(n int) Frame {
	return f.then(func(b *block) bool { return b.Limit == nil }, func(b *builder, to *block) { to.Limit = b.param(n) })
}

// Query returns the frame as a query, for sqlcgen.Collect, One or Stream.
func (f Frame) Query() sqlcgen.Query {
	var b builder
	tree := b.block(f).query()
	if b.err != nil {
		return sqlcgen.FailedQuery(b.err)
	}
	return f.session.QueryTree(tree, b.args...)
}

// Schema describes the frame's columns, and runs nothing.
func (f Frame) Schema(ctx context.Context) ([]sqlcgen.Column, error) { return f.Query().Columns(ctx) }

// Explain returns the frame's plan, and runs nothing.
func (f Frame) Explain(ctx context.Context) (string, error) { return f.Query().Explain(ctx) }
