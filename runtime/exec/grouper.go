package exec

import (
	"math"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/keys"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// grouper is one table of groups and their states.
type grouper struct {
	q    *query
	plan *Aggregate
	// level is 0 for a worker's own table, and counts the divisions behind the table of a part.
	level int

	account     mem.Account
	groups      *keys.Groups // nil without keys
	words       []uint64
	heap        vec.Heap
	heapCharged int64
	rows        int
	// moved lists in order the groups that were merged into another table.
	moved []int32

	// overflow takes the rows of other groups once the table is closed to new ones.
	overflow *spool
	// bypass counts down the batches that go there unseen, because few rows were finding a group.
	bypass int

	updating, merging vec.Frame
	cols              []*vec.Vector
	absorbed          keyView
	hits, misses      []int32
	subset            *vec.Batch

	// ownGroups outlasts groups, and finisher serves the first worker that gives the result.
	ownGroups *keys.Groups
	finisher  finisher
}

// idleGroupers keeps groupers for their buffers, which would be most of a small aggregation's cost.
var idleGroupers = sync.Pool{New: func() any { return new(grouper) }}

func (a *Aggregate) newGrouper(q *query, level int) *grouper {
	g := idleGroupers.Get().(*grouper)
	g.q, g.plan, g.level, g.account.Budget = q, a, level, q.Budget
	g.updating.Params, g.merging.Params = q.Params, q.Params
	if len(a.Keys) > 0 {
		if g.ownGroups == nil {
			g.ownGroups = keys.NewGroups(nil)
		}
		g.groups = g.ownGroups
		g.groups.Reset(&g.account)
	}
	g.addStates()
	return g
}

func (g *grouper) close() {
	if g != nil {
		g.account.Close()
		spools{g.overflow}.close()
		g.heap = vec.Heap{}
	}
}

// release closes a grouper that nothing refers to any more.
func (g *grouper) release() {
	if g == nil {
		return
	}
	g.close()
	g.finisher.forget()
	if clear(g.cols); g.groups != nil {
		g.groups.Reset(nil)
	}
	*g = grouper{cols: g.cols, ownGroups: g.ownGroups, finisher: g.finisher}
	idleGroupers.Put(g)
}

func (g *grouper) len() int {
	if g.groups == nil {
		return 1
	}
	return g.groups.Len()
}

// addStates gives each new group its empty states.
func (g *grouper) addStates() {
	had, n := len(g.words), g.len()*g.plan.Words
	g.words = mem.Grow(&g.account, g.words, n)[:n]
	clear(g.words[had:])
}

func (g *grouper) flush() error { return nil }

func (g *grouper) push(b *vec.Batch) error {
	if g.groups == nil {
		return g.update(b, nil)
	}
	g.cols = appendColumns(g.cols[:0], b, g.plan.Keys)
	if g.overflow != nil {
		return g.pushToKnown(b)
	}
	ids := g.groups.Insert(g.cols, b.Len)
	g.addStates()
	if g.rows += b.Len; g.isFull() {
		g.overflow = g.q.newSpool(g.plan.Keys, g.level)
	}
	return g.update(b, ids)
}

// outgrowsUse reports whether a worker's table should stop growing: if it hardly shrinks its input, or far outgrows the cache.
func outgrowsUse(groups, rows int) bool {
	repeats := rows - groups
	return groups > 1<<19 || groups > 1<<16 && repeats < groups/4 || groups > 1<<15 && repeats < groups/16
}

func (g *grouper) isFull() bool {
	n := g.len()
	switch {
	case g.level > 0:
		// The parts get smaller as long as each table takes some groups.
		return g.q.Budget.Limit > 0 && g.account.Held() > 2*g.q.share() && n > vec.BatchSize
	case g.q.Budget.Limit > 0 && g.account.Held() >= g.q.share() && !g.q.Budget.Fits(3*g.account.Held()+1):
		return true
	}
	return g.groups.Hashed() && outgrowsUse(n, g.rows) || g.scattersValues()
}

// scattersValues reports whether the states keep their values, in so many places that each row misses the cache.
func (g *grouper) scattersValues() bool {
	const cachedGroups, cachedBytes = 1 << 11, 1 << 20
	return g.len() > cachedGroups && g.heap.Bytes > max(cachedBytes, 8*int64(g.rows)) && !g.groups.Ascending()
}

// bypassBatches is how long a table that finds few rows is left alone.
const bypassBatches = 31

// pushToKnown adds rows to the groups that the table has, which keeps frequent keys out of the overflow.
func (g *grouper) pushToKnown(b *vec.Batch) error {
	// States that keep their values grow with each row, so the known groups too must wait for their parts.
	if g.level == 0 && (g.scattersValues() || g.heapCharged > g.q.share() && !g.q.Budget.Fits(g.q.Budget.Limit/4)) {
		g.bypass = math.MaxInt
	}
	if g.bypass > 0 {
		g.bypass--
		return g.overflow.push(b)
	}
	ids := g.groups.Find(g.cols, b.Len)
	hits := found(&g.hits, ids, true)
	if g.level == 0 && !g.plan.Ordered && len(hits) < b.Len/3 {
		g.bypass = bypassBatches
		return g.overflow.push(b)
	}
	if g.subset == nil {
		g.subset = vec.NewBatch(b.Kinds())
	}
	if len(hits) < b.Len {
		g.subset.Gather(b, found(&g.misses, ids, false))
		if err := g.overflow.push(g.subset); err != nil || len(hits) == 0 {
			return err
		}
	}
	g.subset.Gather(b, hits)
	return g.update(g.subset, keep(ids, hits))
}

// found lists the rows whose id is there, or those whose id is Missing.
//
//go:noinline
func found(buffer *[]int32, ids []int32, there bool) []int32 {
	rows, n := vec.Sized(buffer, len(ids)), 0
	for row, id := range ids {
		rows[n] = int32(row)
		n += int(vec.Bit(id >= 0 == there))
	}
	return rows[:n]
}

// keep moves the values at the ascending rows to the front.
//
//go:noinline
func keep(values, rows []int32) []int32 {
	for i, row := range rows {
		values[i] = values[row]
	}
	return values[:len(rows)]
}

func (g *grouper) states() vec.States { return vec.States{Words: g.words, Heap: &g.heap} }

func (g *grouper) update(b *vec.Batch, ids []int32) error {
	g.updating.In, g.updating.Groups = b, ids
	return g.run(g.plan.Update, &g.updating)
}

func (g *grouper) merge(ids []int32, from *grouper, fromIDs []int32) error {
	from.prefetch(fromIDs)
	g.merging.Groups, g.merging.Other, g.merging.OtherGroups = ids, from.states(), fromIDs
	return g.run(g.plan.Merge, &g.merging)
}

func (g *grouper) run(loop int, f *vec.Frame) error {
	if g.plan.Words == 0 {
		return nil
	}
	f.States = g.states()
	g.prefetch(f.Groups)
	if err := g.q.loops[loop](f); err != nil {
		return err
	}
	if g.heap.Err != nil || g.heap.Bytes == g.heapCharged {
		return g.heap.Err
	}
	g.account.Charge(g.heap.Bytes - g.heapCharged)
	g.heapCharged = g.heap.Bytes
	return g.q.Budget.Check("an aggregate that keeps its values, such as list or median,")
}

// cachedWords is the size up to which states stay in a core's own cache.
const cachedWords = 1 << 16

// prefetch asks for the states of groups that are scattered over a large table.
func (g *grouper) prefetch(ids []int32) {
	if len(g.words) > cachedWords && !g.groups.Ascending() {
		simd.PrefetchEach(g.words, g.plan.Words, ids)
	}
}

// absorb merges some groups of another table into this one.
func (g *grouper) absorb(from *grouper, ids []int32) error {
	if g.groups == nil {
		return g.merge(ids, from, ids)
	}
	here := g.groups.Insert(g.absorbed.of(from.groups, ids), len(ids))
	g.addStates()
	return g.merge(here, from, ids)
}

// eachRun visits all the groups, a batch at a time.
func (g *grouper) eachRun(w *worker, visit func(ids []int32) error) error {
	var buffer []int32
	for from := 0; from < g.len(); from += vec.BatchSize {
		ids := vec.Sized(&buffer, min(vec.BatchSize, g.len()-from))
		countFrom(ids, int32(from), 1)
		if err := w.check(); err != nil {
			return err
		}
		if err := visit(ids); err != nil {
			return err
		}
	}
	return nil
}
