package exec

import (
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/keys"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// outcome is what a probe row has met so far. A later one is never replaced by an earlier.
type outcome uint8

const (
	unmatched outcome = iota
	undecided         // a Mark join's test was NULL
	matched
)

// prober is one worker's side of a join.
type prober struct {
	*joinRun
	worker *worker
	out    consumer
	table  *joinTable
	pass   *joinPass
	seen   int // rows of this morsel, counted for a pass

	fetched int // build rows so far
	walked  int // links of chains, counted where they fill a batch

	// outcomes is for the rows of the batch in hand, and buildMatched for the table's.
	outcomes     []outcome
	buildMatched []bool

	residual, test *pairRunner
	padding        padder
	*probeBuffers
}

// probeBuffers is a worker's memory for any join.
type probeBuffers struct {
	keyCols                     []*vec.Vector
	scratch                     keys.Scratch
	ownOutcomes                 []outcome
	heads, probeRows, buildRows []int32
	fromProbe, fromBuild        picker
	mark                        vec.Vector
	result                      vec.Batch
}

var idleProbeBuffers = sync.Pool{New: func() any { return new(probeBuffers) }}

func (b *probeBuffers) release() {
	if b == nil {
		return
	}
	b.scratch.Reset()
	b.fromProbe.forget()
	b.fromBuild.forget()
	clear(b.keyCols)
	clear(b.result.Cols)
	idleProbeBuffers.Put(b)
}

func (r *joinRun) newProber(w *worker, t *joinTable, pass *joinPass) *prober {
	own := &t.workers[w.id]
	if own.matched == nil && r.Kind.tracksBuild() {
		own.matched = make([]bool, t.rows.Len)
	}
	return &prober{
		joinRun: r, worker: w, out: r.next(w), table: t, pass: pass, buildMatched: own.matched, probeBuffers: own.borrow(),
		residual: r.q.newPairRunner(r.Residual, nil), test: r.q.newPairRunner(r.Test, oneBoolean),
	}
}

func (p *prober) flush() error {
	p.seen = 0
	return p.out.flush()
}

func (p *prober) push(b *vec.Batch) error {
	heads := p.find(b)
	if p.Kind.tracksProbe() {
		p.startOutcomes(b.Len)
	}
	var err error
	switch keysDecide := p.Residual == nil && p.Test == nil; {
	case keysDecide && p.Kind >= BuildSemi:
		p.markChains(heads)
	case keysDecide && !p.Kind.givesPairs():
		for i, head := range heads {
			p.outcomes[i] |= matched * outcome(vec.Bit(head != keys.Missing))
		}
	case p.table.chains == nil:
		err = p.pairOnce(b, heads)
	case p.table.spans.Load() != nil:
		err = p.pairAlongSpans(b, heads, *p.table.spans.Load())
	default:
		err = p.pairAlongChains(b, heads)
		p.flattenIfBusy()
	}
	if err != nil || !p.Kind.tracksProbe() || p.pass != nil && !p.pass.last {
		return err
	}
	return p.emitProbeRows(b)
}

// find returns the first build row with each probe row's key.
func (p *prober) find(b *vec.Batch) []int32 {
	if p.table.index != nil {
		p.keyCols = appendColumns(p.keyCols[:0], b, p.ProbeKeys)
		return p.table.index.Find(&p.scratch, p.keyCols, b.Len)
	}
	heads := vec.Sized(&p.heads, b.Len)
	countFrom(heads, int32(min(p.table.rows.Len, 1)-1), 0)
	return heads
}

func (p *prober) startOutcomes(n int) {
	if p.pass != nil {
		p.outcomes = p.pass.outcomesOf(p.worker.morsel, p.seen, n)
		p.seen += n
		return
	}
	p.outcomes = vec.Sized(&p.ownOutcomes, n)
	clear(p.outcomes)
}

// markChains marks the build rows that have the keys found, walking each chain only once.
func (p *prober) markChains(heads []int32) {
	flags, chains := p.buildMatched, p.table.chains
	for _, row := range heads {
		for row != keys.Missing && !flags[row] {
			if flags[row] = true; chains == nil {
				break
			}
			row = chains[row]
		}
	}
}

// pairOnce serves a table whose keys are unique. If every row matches, the probe columns pass uncopied.
func (p *prober) pairOnce(b *vec.Batch, heads []int32) error {
	var all int32
	for _, head := range heads {
		all |= head
	}
	if all >= 0 {
		return p.pair(b, nil, heads)
	}
	rows := found(&p.probeRows, heads, true)
	return p.pair(b, rows, keep(heads, rows))
}

func (p *prober) pairAlongChains(b *vec.Batch, heads []int32) error {
	room := min(vec.BatchSize, b.Len*p.table.rows.Len)
	probeRows, buildRows := vec.Sized(&p.probeRows, room), vec.Sized(&p.buildRows, room)
	chains, n := p.table.chains, 0
	for i, row := range heads {
		for ; row != keys.Missing; row = chains[row] {
			if n == room {
				if err := p.pair(b, probeRows, buildRows); err != nil {
					return err
				}
				if n, p.walked = 0, p.walked+room; p.isSettled(i) {
					break
				}
			}
			probeRows[n], buildRows[n] = int32(i), row
			n++
		}
	}
	return p.pair(b, probeRows[:n], buildRows[:n])
}

// isSettled reports whether probe row i needs no more matches.
func (p *prober) isSettled(i int) bool {
	return p.Kind.tracksProbe() && !p.Kind.givesPairs() && p.outcomes[i] == matched
}

// flattenIfBusy has one worker lay the chains flat, once it has walked them more than that takes.
func (p *prober) flattenIfBusy() {
	if t := p.table; p.walked > max(t.rows.Len, parallelRows) && !t.flattening.Swap(true) {
		t.spans.Store(new(spanIndex(flatten(t.chains))))
	}
}

// pair handles rows whose keys match. Nil probeRows stand for all the rows of b.
func (p *prober) pair(b *vec.Batch, probeRows, buildRows []int32) error {
	if err := p.worker.check(); err != nil || len(buildRows) == 0 {
		return err
	}
	if p.Residual != nil {
		f, err := p.residual.run(p, b, probeRows, buildRows)
		if err != nil || len(f.Passed) == 0 {
			return err
		}
		if buildRows = keep(buildRows, f.Passed); probeRows != nil {
			probeRows = keep(probeRows, f.Passed)
		} else if len(f.Passed) < b.Len {
			probeRows = f.Passed
		}
	}
	if p.buildMatched != nil {
		for _, row := range buildRows {
			p.buildMatched[row] = true
		}
	}
	if p.Kind.tracksProbe() {
		if err := p.record(b, probeRows, buildRows); err != nil {
			return err
		}
	}
	if !p.Kind.givesPairs() {
		return nil
	}
	cols := p.fromProbe.pick(p.result.Cols[:0], b, p.ProbeColumns, probeRows)
	return p.emit(p.fetch(cols, buildRows), len(buildRows))
}

// fetch appends the build columns at the given rows.
func (p *prober) fetch(cols []*vec.Vector, rows []int32) []*vec.Vector {
	t := p.table
	if p.fetched += len(rows); t.rows.Len > parallelRows && p.fetched > t.rows.Len && !t.narrowing.Load() && !t.narrowing.Swap(true) {
		t.narrow(p.BuildColumns)
	}
	if narrowed := t.narrowed.Load(); narrowed != nil {
		p.fromBuild.narrowed = *narrowed
	}
	return p.fromBuild.pick(cols, &t.rows, p.BuildColumns, rows)
}

var oneBoolean = []vec.Kind{vec.IntKind}

// record notes the outcome of matching pairs for their probe rows.
func (p *prober) record(b *vec.Batch, probeRows, buildRows []int32) error {
	rows := probeRows
	if rows == nil {
		rows = vec.AllRows(b.Len)
	}
	if p.Test == nil {
		for _, row := range rows {
			if p.Kind == Single && p.outcomes[row] == matched {
				return vec.Fault("a subquery used as a value gave more than one row")
			}
			p.outcomes[row] = matched
		}
		return nil
	}
	f, err := p.test.run(p, b, probeRows, buildRows)
	if err != nil {
		return err
	}
	for i, row := range rows {
		if verdict := f.Out[0]; verdict.IsNull(i) {
			p.outcomes[row] = max(p.outcomes[row], undecided)
		} else if verdict.Ints[i] != 0 {
			p.outcomes[row] = matched
		}
	}
	return nil
}

// emitProbeRows gives the rows that are due for what they did or did not match.
func (p *prober) emitProbeRows(b *vec.Batch) error {
	if p.Kind == Mark {
		p.setMarks(b)
		return p.emit(append(appendColumns(p.result.Cols[:0], b, p.ProbeColumns), &p.mark), b.Len)
	}
	wanted := unmatched
	if p.Kind == ProbeSemi {
		wanted = matched
	}
	rows, n := vec.Sized(&p.probeRows, b.Len), 0
	for i, o := range p.outcomes {
		rows[n] = int32(i)
		n += int(vec.Bit(o == wanted))
	}
	if n == 0 {
		return nil
	}
	if rows = rows[:n]; n == b.Len {
		rows = nil
	}
	cols := p.fromProbe.pick(p.result.Cols[:0], b, p.ProbeColumns, rows)
	if p.Kind.givesPairs() {
		cols = p.padding.pad(cols, p.Padding[len(p.ProbeColumns):], n)
	}
	return p.emit(cols, n)
}

func (p *prober) setMarks(b *vec.Batch) {
	marks := p.mark.MakeInts(b.Len)
	for i, o := range p.outcomes {
		marks[i] = vec.Bit(o == matched)
	}
	if p.Test == nil && (!p.NullAware || p.buildLen == 0) {
		return
	}
	nulls := p.mark.MakeNulls(b.Len)
	for i, o := range p.outcomes {
		nulls[i] = o == undecided || o == unmatched && p.NullAware && (p.buildHasNull || b.Cols[p.ProbeKeys[0]].IsNull(i))
	}
}

func (p *prober) emit(cols []*vec.Vector, n int) error {
	p.result = vec.Batch{Len: n, Cols: cols}
	return p.out.push(&p.result)
}

// pairRunner runs a PairLoop.
type pairRunner struct {
	*PairLoop
	frame                *vec.Frame
	fromProbe, fromBuild picker
	pairs                vec.Batch
}

// newPairRunner returns nil if there is no loop.
func (q *query) newPairRunner(l *PairLoop, computed []vec.Kind) *pairRunner {
	if l == nil {
		return nil
	}
	r := &pairRunner{PairLoop: l, frame: q.newFrame(computed)}
	r.frame.In = &r.pairs
	return r
}

func (r *pairRunner) run(p *prober, b *vec.Batch, probeRows, buildRows []int32) (*vec.Frame, error) {
	cols := r.fromProbe.pick(r.pairs.Cols[:0], b, r.Probe, probeRows)
	r.pairs = vec.Batch{Len: len(buildRows), Cols: r.fromBuild.pick(cols, &p.table.rows, r.Build, buildRows)}
	return r.frame, p.q.loops[r.Loop](r.frame)
}
