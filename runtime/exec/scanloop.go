package exec

import (
	"sort"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// loopCondition is a Predicate at work. It belongs to one goroutine.
type loopCondition struct {
	*Predicate
	loop   vec.Loop
	kind   vec.Kind
	params []vec.Value
	*loopScratch
}

type loopScratch struct {
	frame  vec.Frame
	batch  vec.Batch
	column [1]*vec.Vector
	own    vec.Vector
	rows   []int32

	nullKnown, nullPasses bool
}

func newLoopCondition(q *query, p *Predicate, kind vec.Kind) *loopCondition {
	return &loopCondition{Predicate: p, loop: q.loops[p.Loop], kind: kind, params: q.Params}
}

func (c loopCondition) forWorker() *loopCondition {
	c.loopScratch = new(loopScratch)
	c.batch.Cols, c.own.Kind = c.column[:], c.kind
	c.frame.In, c.frame.Params = &c.batch, c.params
	return &c
}

// passing returns the rows of v that pass.
func (c *loopCondition) passing(v *vec.Vector) ([]int32, error) {
	c.column[0], c.batch.Len = v, v.Len()
	if err := c.loop(&c.frame); err != nil {
		return nil, err
	}
	return c.frame.Passed, nil
}

func (c *loopCondition) overlaps(lo, hi vec.Value) bool {
	at := sort.Search(len(c.Among), func(i int) bool { return c.kind.Compare(c.Among[i], lo) >= 0 })
	return len(c.Among) == 0 || at < len(c.Among) && c.kind.Compare(c.Among[at], hi) <= 0
}

func (c *loopCondition) passesNull() (bool, error) {
	if !c.nullKnown {
		c.own.Fill(1, vec.NullValue)
		passed, err := c.passing(&c.own)
		if err != nil {
			return false, err
		}
		c.nullKnown, c.nullPasses = true, len(passed) > 0
	}
	return c.nullPasses, nil
}

// keepEncoded searches joined text in bulk, and runs the loop only on the texts found.
func (c *loopCondition) keepEncoded(mask simd.Mask, e *encoded) (int, error) {
	needle := c.Contains
	if needle == "" {
		needle = c.Excludes
	}
	if e.text.Starts == nil || needle == "" {
		return noShortcut, nil
	}
	found := append(make(simd.Mask, 0, vec.BatchSize/64), mask...)
	found.KeepContaining(e.text.Bytes, e.text.Starts, needle)
	if c.Contains != "" {
		clear(mask)
	}
	rows := found.Select(vec.Sized(&c.rows, found.Count()))
	if len(rows) == 0 {
		return searchCost, nil
	}
	for i, word := range found {
		mask[i] &^= word
	}
	texts := c.own.MakeTexts(len(rows))
	for i, row := range rows {
		texts[i] = e.text.At(int(row))
	}
	passed, err := c.passing(&c.own)
	for _, i := range passed {
		mask.Set(int(rows[i]))
	}
	return searchCost, err
}

func (c *loopCondition) keep(mask simd.Mask, v *vec.Vector) (int, error) {
	passed, err := c.passing(v)
	var flags [vec.BatchSize]bool
	for _, row := range passed {
		flags[row] = true
	}
	mask.KeepFlagged(flags[:v.Len()])
	if c.kind == vec.TextKind {
		return compareCost, err
	}
	return loopCost, err
}
