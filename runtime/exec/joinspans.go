package exec

import (
	"sort"

	"github.com/sqlc-gen/sqlc-gen/runtime/keys"
	"github.com/sqlc-gen/sqlc-gen/runtime/order"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// spanIndex lists a probe row's candidates side by side, where following a chain would wait for each link in turn.
type spanIndex interface {
	// candidates returns build rows for row i of b, whose key's chain starts at head.
	candidates(b *vec.Batch, i int, head int32) []int32
}

// flatChains holds each chain after its length.
type flatChains struct {
	rows   []int32
	starts []int32 // by the chain's first row
}

func flatten(chains []int32) *flatChains {
	const follower = -1
	f := &flatChains{rows: make([]int32, 0, len(chains)+len(chains)/4), starts: make([]int32, len(chains))}
	for _, next := range chains {
		if next != keys.Missing {
			f.starts[next] = follower
		}
	}
	for head, start := range f.starts {
		if start == follower {
			continue
		}
		at := len(f.rows)
		f.rows = append(f.rows, 0)
		for row := int32(head); row != keys.Missing; row = chains[row] {
			f.rows = append(f.rows, row)
		}
		f.starts[head], f.rows[at] = int32(at), int32(len(f.rows)-at-1)
	}
	return f
}

func (f *flatChains) candidates(_ *vec.Batch, _ int, head int32) []int32 {
	start := f.starts[head]
	return f.rows[start+1:][:f.rows[start]]
}

// Bound names a column of each side of a join, both of IntKind or FloatKind.
type Bound struct{ Build, Probe int }

// rangeIndex narrows a join that has no keys, by the bounds that its conditions set. With the build side
// sorted by the column that must be at most the probe row's, the rows that pass come first. Among those,
// the ones before the first that reaches the other bound fail it. That is exact for ranges that do not nest.
type rangeIndex struct {
	atMost, atLeast *Bound
	rows            []int32
	// lows ascends, and highs is the greatest so far.
	lows, highs []int64
}

func (r *joinRun) newRangeIndex(t *joinTable) *rangeIndex {
	x, sorter := &rangeIndex{atMost: r.AtMost, atLeast: r.AtLeast}, order.NewSorter(r.q.Budget)
	defer sorter.Close()
	by := r.AtLeast
	if r.AtMost != nil {
		by = r.AtMost
	}
	// A row with a NULL bound matches nothing.
	for _, row := range sorter.Sort(&t.rows, order.Ascending([]int{by.Build})) {
		if !t.rows.Cols[by.Build].IsNull(int(row)) {
			x.rows = append(x.rows, row)
		}
	}
	if x.atMost != nil {
		x.lows = runningMax(t.rows.Cols[x.atMost.Build], x.rows)
	}
	if x.atLeast != nil {
		x.highs = runningMax(t.rows.Cols[x.atLeast.Build], x.rows)
	}
	return x
}

func runningMax(v *vec.Vector, rows []int32) []int64 {
	greatest := make([]int64, len(rows))
	for i, row := range rows {
		if greatest[i] = orderedAt(v, int(row)); i > 0 {
			greatest[i] = max(greatest[i], greatest[i-1])
		}
	}
	return greatest
}

func orderedAt(v *vec.Vector, i int) int64 {
	if v.Kind == vec.FloatKind {
		return vec.FloatKey(v.Floats()[i])
	}
	return v.Ints[i]
}

func (x *rangeIndex) candidates(b *vec.Batch, i int, _ int32) []int32 {
	from, to := 0, len(x.rows)
	if x.atMost != nil {
		bound := orderedAt(b.Cols[x.atMost.Probe], i)
		to = sort.Search(to, func(at int) bool { return x.lows[at] > bound })
	}
	if x.atLeast != nil {
		bound := orderedAt(b.Cols[x.atLeast.Probe], i)
		from = sort.Search(to, func(at int) bool { return x.highs[at] >= bound })
	}
	return x.rows[from:to]
}

// pairAlongSpans is pairAlongChains for a table that has a spanIndex.
func (p *prober) pairAlongSpans(b *vec.Batch, heads []int32, index spanIndex) error {
	probeRows, buildRows := vec.Sized(&p.probeRows, vec.BatchSize), vec.Sized(&p.buildRows, vec.BatchSize)
	n := 0
	for i, head := range heads {
		if head == keys.Missing {
			continue
		}
		for rest := index.candidates(b, i, head); len(rest) > 0 && !p.isSettled(i); {
			taken := copy(buildRows[n:], rest)
			countFrom(probeRows[n:n+taken], int32(i), 0)
			if n, rest = n+taken, rest[taken:]; n == vec.BatchSize {
				if err := p.pair(b, probeRows, buildRows); err != nil {
					return err
				}
				n = 0
			}
		}
	}
	return p.pair(b, probeRows[:n], buildRows[:n])
}
