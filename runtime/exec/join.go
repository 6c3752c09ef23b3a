package exec

import (
	"slices"
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/runtime/keys"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// HashJoin holds its Build input in memory and streams its Probe input past it.
// Without keys every pair of rows is tried. It gives ProbeColumns, then
// BuildColumns, and then the mark of a Mark join.
type HashJoin struct {
	Kind                 JoinKind
	Build, Probe         Operator
	BuildKeys, ProbeKeys []int
	// NullsMatch, if not nil, marks the keys in which NULL equals NULL.
	NullsMatch []bool
	// Residual, if not nil, filters the pairs whose keys match.
	Residual *PairLoop
	// In a join without keys, Residual may pass only pairs whose build column is at most, or at least, their probe column.
	AtMost, AtLeast *Bound

	// Test computes a BOOLEAN for each pair of a Mark join, where NULL makes the mark NULL unless another is true.
	// NullAware says that the one key's equality is such a test, as for IN.
	Test      *PairLoop
	NullAware bool

	ProbeColumns, BuildColumns []int
	// Padding gives the kinds of ProbeColumns and BuildColumns, for a join that may fill them with NULL.
	Padding []vec.Kind

	// KeyFilters are published for scans on the probe side. Their Column is a position in Build.
	KeyFilters []Hint
}

// PairLoop is a loop over columns of the probe row and then of the build row.
type PairLoop struct {
	Loop         int
	Probe, Build []int
}

// JoinKind says what a join gives.
type JoinKind uint8

// The kinds of join. The outer ones name the side whose unmatched rows are given too.
const (
	Inner JoinKind = iota
	ProbeOuter
	BuildOuter
	FullOuter
	Single // ProbeOuter, where a second match is an error
	ProbeSemi
	ProbeAnti
	Mark // each probe row, and whether it has a match
	BuildSemi
	BuildAnti
)

func (k JoinKind) givesPairs() bool  { return k <= Single }
func (k JoinKind) tracksBuild() bool { return k == BuildOuter || k == FullOuter || k >= BuildSemi }
func (k JoinKind) tracksProbe() bool { return k != Inner && k != BuildOuter && k < BuildSemi }

// NeedsMatch reports whether a probe row without a match has no effect.
func (k JoinKind) NeedsMatch() bool { return k == ProbeSemi || !k.tracksProbe() }

// joinRun is one execution of a join.
type joinRun struct {
	*HashJoin
	q    *query
	next pipeline
	// What a NullAware join must know of the whole build side, even when it is divided.
	buildLen     int
	buildHasNull bool
}

func (j *HashJoin) produce(q *query, next pipeline) error {
	build, err := q.collect(j.Build, nil, 0)
	defer build.close()
	if err != nil {
		return err
	}
	held := build.part(0)
	r := &joinRun{HashJoin: j, q: q, next: next, buildLen: held.len()}
	if j.NullAware {
		err = q.parallel(1, func(w *worker) error {
			return held.each(w, func(b *vec.Batch) error {
				r.buildHasNull = r.buildHasNull || slices.Contains(b.Cols[j.BuildKeys[0]].Nulls, true)
				return nil
			})
		})
	}
	if err != nil {
		return err
	}
	return r.join(held, j.Probe, 0)
}

// join joins rows that have been divided level times. It closes build.
func (r *joinRun) join(build stored, probe Operator, level int) error {
	switch {
	case build.len() == 0 && r.Kind.NeedsMatch():
		return nil
	case r.fits(build, level):
		return r.joinInMemory(build, probe, level == 0 && !r.q.FewRows, nil)
	case len(r.BuildKeys) == 0:
		return r.joinInPasses(build, probe)
	}
	return r.joinByParts(build, probe, level)
}

// joinTable is a build side in memory.
type joinTable struct {
	rows   vec.Batch
	stores []rows.Store // one for each column
	// account holds the index and the filters.
	account mem.Account
	index   *keys.Index // nil if there are no keys or no rows
	chains  []int32
	// spans, once set, is used in place of chains.
	spans      atomic.Pointer[spanIndex]
	flattening atomic.Bool
	workers    []joinWorker
	// narrowed holds narrow copies of the integer columns to give, which fit more of
	// the table in cache. They are made once they have been read often enough to pay.
	narrowed  atomic.Pointer[[]simd.Ints]
	narrowing atomic.Bool
}

// joinWorker is what one worker keeps for as long as it probes a table.
type joinWorker struct {
	buffers *probeBuffers
	// matched flags the rows that it has matched, if the join must know.
	matched []bool
}

func (w *joinWorker) borrow() *probeBuffers {
	if w.buffers == nil {
		w.buffers = idleProbeBuffers.Get().(*probeBuffers)
	}
	return w.buffers
}

// joinInMemory closes build. If that is the whole build side, its keys are published as filters.
func (r *joinRun) joinInMemory(build stored, probe Operator, whole bool, pass *joinPass) error {
	t := &joinTable{account: mem.Account{Budget: r.q.Budget}, workers: make([]joinWorker, r.q.Threads)}
	var published []Hint
	if whole {
		published = r.KeyFilters
	}
	defer func() {
		build.close()
		for _, w := range t.workers {
			w.buffers.release()
		}
		for _, filter := range published {
			r.q.keyFilters.set(filter.ID, nil)
		}
		for i := range t.stores {
			t.stores[i].Close()
		}
		t.account.Close()
	}()
	if err := r.load(t, build); err != nil {
		return err
	}
	if err := r.index(t, published); err != nil {
		return err
	}
	err := probe.produce(r.q, func(w *worker) consumer { return r.newProber(w, t, pass) })
	if err != nil || !r.Kind.tracksBuild() {
		return err
	}
	return r.emitBuildRows(t)
}

// parallelRows is the size of a build side from which more threads help.
const parallelRows = 16 * vec.BatchSize

// load moves the rows into whole columns, unless they are in one chunk already.
func (r *joinRun) load(t *joinTable, build stored) error {
	if t.rows.Len = build.len(); t.rows.Len == 0 {
		return nil
	}
	if len(build) == 1 && build[0].Chunks() == 1 {
		only, err := new(rows.Cursor).Read(build[0], 0)
		if err == nil {
			t.rows = *only
		}
		return err
	}
	defer build.close()
	t.rows.Cols = vec.NewBatch(build[0].Kinds()).Cols
	width := len(t.rows.Cols)
	t.stores = make([]rows.Store, width)
	for i := range t.stores {
		t.stores[i] = rows.NewStore(r.q.Budget)
	}
	shares := max(1, min(width, r.q.Threads, t.rows.Len/parallelRows))
	return r.q.forEach(shares, func(w *worker, share int) error {
		return build.each(w, func(b *vec.Batch) error {
			for c := share; c < width; c += shares {
				t.stores[c].Append(&t.rows.Cols[c].Data, b.Cols[c], nil, t.rows.Len)
			}
			return nil
		})
	})
}

func (r *joinRun) index(t *joinTable, published []Hint) error {
	n := t.rows.Len
	if n == 0 {
		return nil
	}
	account := &t.account
	if len(r.BuildKeys) == 0 {
		if n > 1 {
			t.chains = make([]int32, n)
			countFrom(t.chains, 1, 1)
			t.chains[n-1] = keys.Missing
		}
		if r.AtMost != nil || r.AtLeast != nil {
			t.spans.Store(new(spanIndex(r.newRangeIndex(t))))
		}
		return nil
	}
	t.index = keys.NewIndex(account, appendColumns(nil, &t.rows, r.BuildKeys), n, r.NullsMatch)
	tasks, parallel := t.index.Tasks()
	fillers := 1
	if parallel {
		fillers = min(tasks, r.q.Threads)
	}
	// The filters are one more job, which a spare thread can take.
	err := r.q.parallel(fillers+int(vec.Bit(n >= parallelRows)), func(w *worker) error {
		if w.id == 0 {
			for _, filter := range published {
				r.q.keyFilters.set(filter.ID, newKeyFilter(r.q, account, t.rows.Cols[filter.Column]))
			}
		}
		if w.id == 0 && !parallel && n >= parallelRows && r.q.Threads > 1 {
			return nil
		}
		scratch := &t.workers[w.id].borrow().scratch
		return w.claim(tasks, func(task int) error {
			t.index.Fill(scratch, task, parallel && n >= parallelRows && r.q.Threads > 1)
			return nil
		})
	})
	t.chains = t.index.Chains()
	return err
}

func (t *joinTable) narrow(columns []int) {
	narrowed := make([]simd.Ints, len(columns))
	for i, c := range columns {
		if values := t.rows.Cols[c].Ints; len(values) > 0 {
			if lo, hi := simd.MinMax(values); uint64(hi-lo) < 1<<32 {
				narrowed[i] = simd.Narrow(values, lo, hi)
			}
		}
	}
	t.narrowed.Store(&narrowed)
}

// emitBuildRows gives the build rows that have a match, for a semi join, or else those that have none.
func (r *joinRun) emitBuildRows(t *joinTable) error {
	const morselRows = 8 * vec.BatchSize
	return r.q.emit((t.rows.Len+morselRows-1)/morselRows, r.next, func(w *worker, out consumer) func(int) error {
		var picked picker
		var padding padder
		var result vec.Batch
		var chosen []int32
		return func(morsel int) error {
			for from := morsel * morselRows; from < min((morsel+1)*morselRows, t.rows.Len); from += vec.BatchSize {
				wanted := t.choose(vec.Sized(&chosen, min(vec.BatchSize, t.rows.Len-from)), from, r.Kind == BuildSemi)
				if result.Len = len(wanted); result.Len == 0 {
					continue
				}
				result.Cols = padding.pad(result.Cols[:0], r.Padding[:len(r.ProbeColumns)], result.Len)
				result.Cols = picked.pick(result.Cols, &t.rows, r.BuildColumns, wanted)
				if err := w.send(out, &result); err != nil {
					return err
				}
			}
			return nil
		}
	})
}

// choose lists the rows from first on, as many as fit in chosen, that have a match or that have none.
func (t *joinTable) choose(chosen []int32, first int, matched bool) []int32 {
	clear(chosen)
	for _, w := range t.workers {
		if w.matched != nil {
			for i, flag := range w.matched[first:][:len(chosen)] {
				chosen[i] |= int32(vec.Bit(flag))
			}
		}
	}
	n := 0
	for i, flag := range chosen {
		chosen[n] = int32(first + i)
		n += int(vec.Bit(flag != 0 == matched))
	}
	return chosen[:n]
}

// padder makes columns of NULL.
type padder struct{ cols []*vec.Vector }

func (p *padder) pad(out []*vec.Vector, kinds []vec.Kind, n int) []*vec.Vector {
	if p.cols == nil {
		p.cols = vec.NewBatch(kinds).Cols
	}
	for _, v := range p.cols {
		v.Fill(n, vec.NullValue)
	}
	return append(out, p.cols...)
}
