package optimize

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// pruneColumns stops reading and computing the columns that nothing uses, and
// removes the nodes that are left with nothing to do. Dropping the columns that
// have been used for the last time is left to the physical plan.
func pruneColumns(o *optimizer, root logical.Node) logical.Node {
	p := pruner{read: map[int][]int{}}
	return p.prune(root, logical.SetOf(o.output...))
}

type pruner struct {
	// read lists, for each With, the positions that its readers still use.
	read map[int][]int
}

func (p pruner) prune(n logical.Node, needed logical.ColSet) logical.Node {
	if w, ok := n.(*logical.With); ok {
		return p.pruneWith(w, needed)
	}
	narrow, vanished := narrowed(n, needed)
	if vanished {
		return p.prune(narrow, needed)
	}
	needed = needed.Union(logical.PropsOf(narrow).Uses)
	switch n := narrow.(type) {
	case *logical.Shared:
		p.read[n.ID] = append(p.read[n.ID], n.Indexes...)
	case *logical.Join:
		needed = needed.Union(outerOf(n.Right))
	}
	return logical.MapInputs(narrow, func(in logical.Node) logical.Node { return p.prune(in, needed) })
}

func (p pruner) pruneWith(w *logical.With, needed logical.ColSet) logical.Node {
	body := p.prune(w.Body, needed)
	kept := slices.Compact(slices.Sorted(slices.Values(p.read[w.ID])))
	def := logical.Branch{Columns: pick(w.Def.Columns, kept)}
	def.Input = p.prune(w.Def.Input, logical.SetOf(def.Columns...))
	if len(kept) < len(w.Def.Columns) {
		position := func(old int) int { i, _ := slices.BinarySearch(kept, old); return i }
		body = mapReaders(body, w.ID, func(s *logical.Shared) logical.Node {
			return edited(s, func(s *logical.Shared) { s.Indexes = mapped(s.Indexes, position) })
		})
	} else if body == w.Body && def.Input == w.Def.Input {
		return w
	}
	return w.Around(def, body)
}

// narrowed returns n without the columns that it defines in vain, or its input if n vanishes.
func narrowed(n logical.Node, needed logical.ColSet) (_ logical.Node, vanished bool) {
	switch n := n.(type) {
	case *logical.Project:
		items := filtered(n.Items, func(it logical.Item) bool { return needed.Has(it.Column) })
		if all(items, func(it logical.Item) bool { return it.Passes() && columnsOf(n.Input).Has(it.Column) }) {
			return n.Input, true
		}
		if len(items) < len(n.Items) {
			return &logical.Project{Input: n.Input, Items: items}, false
		}
	case *logical.Aggregate:
		calls := filtered(n.Calls, func(c logical.AggCall) bool { return needed.Has(c.Column) })
		if len(calls)+len(n.Keys) == 0 {
			return oneRow(), false
		}
		if len(calls) < len(n.Calls) {
			return &logical.Aggregate{Input: n.Input, Keys: n.Keys, Calls: calls}, false
		}
	case *logical.Window:
		calls := filtered(n.Calls, func(c logical.WindowCall) bool { return needed.Has(c.Column) })
		if len(calls) == 0 {
			return n.Input, true
		}
		if len(calls) < len(n.Calls) {
			return edited(n, func(w *logical.Window) { w.Calls = calls }), false
		}
	case *logical.Join:
		if !columnsOf(n).Minus(columnsOf(n.Left)).Overlaps(needed) && givesLeftOnce(n) {
			return n.Left, true
		}
	default:
		return narrowedSource(n, needed), false
	}
	return n, false
}

// givesLeftOnce reports whether a join only adds columns to its left rows.
func givesLeftOnce(j *logical.Join) bool {
	return j.Kind == logical.MarkJoin || j.Kind == logical.LeftJoin && matchesAtMostOne(j) ||
		j.Kind == logical.InnerJoin && len(j.Conds) == 0 && logical.HasOneRow(j.Right)
}

// narrowedSource narrows the nodes that take their columns by position.
func narrowedSource(n logical.Node, needed logical.ColSet) logical.Node {
	if columnsOf(n).SubsetOf(needed) {
		return n
	}
	var kept []int
	for i, c := range logical.PropsOf(n).Columns {
		if needed.Has(c) {
			kept = append(kept, i)
		}
	}
	cols := pick(logical.PropsOf(n).Columns, kept)
	switch n := n.(type) {
	case *logical.Scan:
		return edited(n, func(s *logical.Scan) { s.Columns, s.Indexes = cols, pick(s.Indexes, kept) })
	case *logical.Shared:
		return edited(n, func(s *logical.Shared) { s.Columns, s.Indexes = cols, pick(s.Indexes, kept) })
	case *logical.Values:
		return &logical.Values{Columns: cols, Rows: mapped(n.Rows, func(row []vec.Value) []vec.Value { return pick(row, kept) })}
	case *logical.Union:
		return &logical.Union{Columns: cols, Branches: mapped(n.Branches, func(b logical.Branch) logical.Branch {
			return logical.Branch{Input: b.Input, Columns: pick(b.Columns, kept)}
		})}
	}
	return n
}

// removeAliases calls each column that only copies another by the other's name,
// so that projections do not hide joins and keys from other rules. The root
// projection stays, to give the query's output.
func removeAliases(o *optimizer, root logical.Node) logical.Node {
	originals := renaming{}
	logical.TransformUp(root, func(n logical.Node) logical.Node {
		if p, ok := n.(*logical.Project); ok && n != root {
			for _, it := range p.Items {
				if it.Expr.Op == logical.OpColumn && !it.Passes() && columnsOf(p.Input).Has(it.Expr.Column) {
					originals[it.Column] = originals.column(it.Expr.Column)
				}
			}
		}
		return n
	})
	if len(originals) == 0 {
		return root
	}
	output := distinct(o.output)
	return &logical.Project{Input: originals.plan(root), Items: aliases(output, mapped(output, originals.column))}
}

// collapseProject makes one projection of two, unless that would compute something twice.
func collapseProject(_ *optimizer, p, below *logical.Project) logical.Node {
	uses := map[*logical.Column]int{}
	for _, it := range p.Items {
		it.Expr.Any(func(e *logical.Expr) bool { uses[e.Column]++; return false })
	}
	if !all(below.Items, func(it logical.Item) bool { return isTrivial(it.Expr) || uses[it.Column] <= 1 && !it.Expr.IsVolatile() }) {
		return p
	}
	defs := definitions(below.Items)
	return &logical.Project{Input: below.Input, Items: mapped(p.Items, func(it logical.Item) logical.Item {
		return logical.Item{Column: it.Column, Expr: it.Expr.Substitute(defs)}
	})}
}
