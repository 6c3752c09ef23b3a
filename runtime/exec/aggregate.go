package exec

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/keys"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Aggregate gives a row for each distinct value of Keys, or exactly one if there
// are no keys. Its columns are the keys and then the aggregates' results.
//
// Each worker groups rows in a table of its own, and the tables are merged at the
// end. Once a table stops paying for its size, rows of other groups are divided
// by hash instead, spilled if need be, and grouped part by part.
type Aggregate struct {
	Input Operator
	Keys  []int
	Aggregates
	// Ordered has the rows added in their order, to a single table.
	Ordered bool
}

func (a *Aggregate) produce(q *query, next pipeline) error {
	all := make([]*grouper, q.Threads)
	defer func() {
		for _, g := range all {
			g.release()
		}
	}()
	all[0] = a.newGrouper(q, 0)
	into := func(w *worker) consumer {
		if all[w.id] == nil {
			all[w.id] = a.newGrouper(q, 0)
		}
		return all[w.id]
	}
	if a.Ordered {
		into = inTurn(InOrder(all[0].push))
	}
	if err := a.Input.produce(q, into); err != nil {
		return err
	}

	tables := slices.DeleteFunc(slices.Clone(all), func(g *grouper) bool { return g == nil || g.len() == 0 })
	var err error
	switch {
	case len(tables) == 0:
		return nil
	case slices.ContainsFunc(tables, func(g *grouper) bool { return g.overflow != nil }):
		return a.finishByParts(q, tables, next)
	case len(tables) == 1:
	case len(a.Keys) > 0 && allAscend(tables):
		err = mergeSeams(tables)
	default:
		tables, err = mergeInRounds(q, tables)
	}
	if err != nil {
		return err
	}
	return emitGroups(q, tables, next)
}

// mergeInRounds merges pairs of tables side by side until one is left.
func mergeInRounds(q *query, tables []*grouper) ([]*grouper, error) {
	sortFew(tables, func(a, b **grouper) bool { return (*a).len() > (*b).len() })
	for len(tables) > 1 {
		kept := (len(tables) + 1) / 2
		err := q.forEach(len(tables)-kept, func(w *worker, i int) error {
			from := tables[kept+i]
			defer from.close()
			return from.eachRun(w, func(ids []int32) error { return tables[i].absorb(from, ids) })
		})
		if err != nil {
			return nil, err
		}
		tables = tables[:kept]
	}
	return tables, nil
}

func allAscend(tables []*grouper) bool {
	return !slices.ContainsFunc(tables, func(g *grouper) bool { return !g.groups.Ascending() || !g.groups.Alike(tables[0].groups) })
}

// mergeSeams finishes tables of sorted input. They share groups only where one
// worker's morsel met another's, so just those move, to the first table that has them.
func mergeSeams(tables []*grouper) error {
	for i, from := range slices.Backward(tables) {
		for _, to := range slices.Backward(tables[:i]) {
			here, there := to.groups.Common(from.groups)
			n := 0
			for j, id := range there {
				if _, gone := slices.BinarySearch(from.moved, id); !gone {
					here[n], there[n] = here[j], id
					n++
				}
			}
			for at := 0; at < n; at += vec.BatchSize {
				end := min(at+vec.BatchSize, n)
				if err := to.merge(here[at:end], from, there[at:end]); err != nil {
					return err
				}
			}
			from.moved = append(from.moved, there[:n]...)
			slices.Sort(from.moved)
		}
	}
	return nil
}

// emitGroups gives the rows of tables that share no group.
func emitGroups(q *query, tables []*grouper, next pipeline) error {
	type run struct {
		table    *grouper
		from, to int
	}
	var runs []run
	for _, g := range tables {
		size := 4 * vec.BatchSize
		if g.heap.Bytes > heavyStates {
			size = min(size, g.len()/(8*q.Threads)+1)
		}
		for from := 0; from < g.len(); from += size {
			runs = append(runs, run{g, from, min(from+size, g.len())})
		}
	}
	return q.emit(len(runs), next, func(w *worker, out consumer) func(int) error {
		f := &tables[0].finisher
		if w.id > 0 {
			f = new(finisher)
		}
		return func(i int) error { return f.emit(w, out, runs[i].table, runs[i].from, runs[i].to) }
	})
}

// heavyStates is the size of variable states above which even a few groups are finished on several threads.
const heavyStates = 1 << 20

// finishByParts groups each part of the divided rows together with the tables' groups that belong to it.
func (a *Aggregate) finishByParts(q *query, tables []*grouper, next pipeline) error {
	overflows, members := make(spools, len(tables)), make([][fanOut][]int32, len(tables))
	err := q.forEach(len(tables), func(w *worker, t int) error {
		var d divider
		overflows[t] = tables[t].overflow
		var view keyView
		return tables[t].eachRun(w, func(ids []int32) error {
			d.divide(view.of(tables[t].groups, ids), len(ids), 0, func(part int, rows []int32) {
				for _, row := range rows {
					members[t][part] = append(members[t][part], ids[row])
				}
			})
			return nil
		})
	})
	if err == nil {
		err = overflows.makeRoom(q)
	}
	if err != nil {
		return err
	}
	return q.emit(fanOut, next, func(w *worker, out consumer) func(int) error {
		var f finisher
		expected := 0
		return func(part int) error {
			g := a.newGrouper(q, 1)
			defer g.close()
			g.groups.Expect(expected)
			for t, from := range tables {
				for ids := range slices.Chunk(members[t][part], vec.BatchSize) {
					if err := g.absorb(from, ids); err != nil {
						return err
					}
				}
			}
			groups, err := g.finishPart(w, out, &f, overflows.part(part))
			expected = groups + groups/16 + vec.BatchSize
			return err
		}
	})
}

// finishPart adds rows to g, which alone has their groups, and gives the result.
// It returns the number of groups that were in memory at once.
func (g *grouper) finishPart(w *worker, out consumer, f *finisher, part stored) (int, error) {
	if err := part.each(w, g.push); err != nil {
		return 0, err
	}
	part.close()
	groups := g.len()
	if err := f.emit(w, out, g, 0, groups); err != nil || g.overflow == nil {
		return groups, err
	}
	g.account.Close()
	for i := range fanOut {
		deeper := g.plan.newGrouper(g.q, g.level+1)
		_, err := deeper.finishPart(w, out, f, spools{g.overflow}.part(i))
		deeper.close()
		if err != nil {
			return 0, err
		}
	}
	return groups, nil
}

// keyView holds the keys of some groups.
type keyView struct {
	scratch keys.Scratch
	cols    []*vec.Vector
}

func (v *keyView) of(groups *keys.Groups, ids []int32) []*vec.Vector {
	groups.Keys(&v.scratch, vectorsOf(&v.cols, groups.Kinds()), ids)
	return v.cols
}

// vectorsOf makes *cols hold a vector of each kind, and keeps the buffers of those that it has.
func vectorsOf(cols *[]*vec.Vector, kinds []vec.Kind) []*vec.Vector {
	if cap(*cols) < len(kinds) {
		*cols = vec.NewBatch(kinds).Cols
	}
	*cols = (*cols)[:len(kinds)]
	for i, v := range *cols {
		v.Kind = kinds[i]
	}
	return *cols
}

// finisher turns groups into rows, for one worker.
type finisher struct {
	keys  keyView
	frame vec.Frame
	heap  vec.Heap
	ids   []int32
	out   vec.Batch
}

// forget drops all but the buffers.
func (f *finisher) forget() {
	f.heap, f.frame = vec.Heap{}, vec.Frame{Out: f.frame.Out}
	for _, v := range f.out.Cols {
		v.Data = vec.Data{}
	}
}

func (f *finisher) emit(w *worker, out consumer, g *grouper, from, to int) error {
	for ; from < to; from += vec.BatchSize {
		ids := vec.Sized(&f.ids, min(vec.BatchSize, to-from))
		countFrom(ids, int32(from), 1)
		if ids = without(ids, g.moved); len(ids) == 0 {
			continue
		}
		f.out = vec.Batch{Len: len(ids), Cols: f.out.Cols[:0]}
		if g.groups != nil {
			f.out.Cols = append(f.out.Cols, f.keys.of(g.groups, ids)...)
		}
		if g.plan.Words > 0 {
			if err := f.finish(g, ids); err != nil {
				return err
			}
		}
		if err := w.send(out, &f.out); err != nil {
			return err
		}
	}
	return nil
}

func (f *finisher) finish(g *grouper, ids []int32) error {
	f.frame.Params = g.q.Params
	vectorsOf(&f.frame.Out, g.plan.Results)
	f.heap = g.heap // a copy, as other workers may be finishing other groups
	f.frame.States, f.frame.Groups = vec.States{Words: g.words, Heap: &f.heap}, ids
	if err := g.q.loops[g.plan.Finish](&f.frame); err != nil {
		return err
	}
	f.out.Cols = appendResults(f.out.Cols, &f.frame)
	return f.heap.Err
}

// without removes from consecutive ids those in the sorted list.
func without(ids, list []int32) []int32 {
	first, _ := slices.BinarySearch(list, ids[0])
	end, _ := slices.BinarySearch(list, ids[len(ids)-1]+1)
	if first == end {
		return ids
	}
	lowest := ids[0]
	for _, id := range list[first:end] {
		ids[id-lowest] = keys.Missing
	}
	return slices.DeleteFunc(ids, func(id int32) bool { return id == keys.Missing })
}
