package planner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/progress"
	"github.com/sqlc-gen/sqlc-gen/runtime/store"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// facts is what has been learnt about a table's files since they last changed.
type facts struct {
	listed      bool
	fingerprint uint64
	// complete means that the schema was inferred from every row.
	complete bool

	stats   *vec.Stats
	sampled bool
}

func (p *Planner) factsOf(number int) *facts {
	if p.facts[number] == nil {
		p.facts[number] = &facts{}
	}
	return p.facts[number]
}

// refresh infers a table's schema again if its files have changed.
func (p *Planner) refresh(ctx context.Context, number int) error {
	t := p.config.Runner.Table(number)
	if t.Files == nil || t.Rows != nil {
		return nil
	}
	fingerprint, _ := t.Files.Fingerprint() // inferring or scanning says what is wrong
	if known := p.factsOf(number); known.listed && known.fingerprint == fingerprint {
		return nil
	}
	fresh, err := t.Files.Refresh(ctx)
	if err != nil {
		return err
	}
	p.config.Runner.Reopen(number, fresh)
	p.facts[number] = &facts{listed: true, fingerprint: fingerprint}
	return nil
}

// mayBeMistaken reports whether an error may be due to a schema that was inferred from too little.
func (c *compilation) mayBeMistaken(err error) bool {
	// A file with a header has no names to discover, so a misspelling need not wait for it to be read.
	misnamed := strings.HasPrefix(cmp.Or(errors.Unwrap(err), err).Error(), "unknown ")
	for number, t := range c.reads {
		if c.isSketchy(number) && (t.Files.Partial() || len(t.Files.Definition().Partitions) > 0 || t.Files.Guessed() && !misnamed) {
			return true
		}
	}
	return false
}

// isSketchy reports whether a table's schema was inferred from only part of its files.
func (p *Planner) isSketchy(number int) bool {
	t := p.config.Runner.Table(number)
	return t.Files != nil && t.Rows == nil && t.Definition.Columns == nil && !t.Files.Piped() && !p.factsOf(number).complete
}

// complete infers a table's schema from all of its files, and all of their rows.
func (p *Planner) complete(ctx context.Context, number int) error {
	if !p.isSketchy(number) {
		return nil
	}
	r := p.config.Runner
	defer progress.Begin(ctx, "inferring the columns of "+r.Table(number).Definition.Name)()
	t, err := r.Table(number).Files.Complete(ctx)
	if err != nil {
		return err
	}
	r.Reopen(number, t)
	known := p.factsOf(number)
	*known = facts{listed: known.listed, fingerprint: known.fingerprint, complete: true}
	return nil
}

// The extent of a sample: the starts of some morsels, or the first morsels where none can be skipped cheaply.
const (
	sampleMorsels     = 4
	sampleTextMorsels = 1
)

// statistics returns what t says of itself, with the gaps filled from a sample if that is asked for. T may be nil.
func (f *facts) statistics(ctx context.Context, t *files.Table, sample bool, threads int) *vec.Stats {
	if t == nil {
		return f.stats
	}
	if f.stats == nil || len(f.stats.Columns) != len(t.Fields()) {
		f.stats, f.sampled = t.Stats(ctx), false
	}
	// Partitions are not sampled, since a filter may rule them out, and then they are not to be opened.
	if f.sampled || !sample || t.Piped() || len(t.Definition().Partitions) > 0 {
		return f.stats
	}
	source, options := vec.Table(t), store.AnalyzeOptions{Morsels: sampleMorsels, Rows: f.stats.Rows, Threads: threads}
	ranged := slices.ContainsFunc(f.stats.Columns, func(c vec.ColumnStats) bool { return c.HasRange })
	if !ranged { // only a format with a footer knows ranges
		source, options.Threads = head{t}, 1
	}
	drawn, err := store.Analyze(ctx, source, t.Fields(), options)
	if f.sampled = ctx.Err() == nil; err == nil { // a scan will report what is wrong
		f.stats = overlay(drawn, f.stats)
	}
	return f.stats
}

// overlay corrects a sample's statistics by the ranges that the files state.
func overlay(drawn, stated *vec.Stats) *vec.Stats {
	for i, known := range stated.Columns {
		switch c := &drawn.Columns[i]; {
		case known.HasRange:
			c.HasRange, c.Min, c.Max, c.Nulls = true, known.Min, known.Max, known.Nulls
		case c.Sorted:
			c.HasRange = false // the rest lies beyond the sample
		}
	}
	return drawn
}

// head is the first morsels of a table, for a single reader.
type head struct{ vec.Table }

func (h head) Scan(ctx context.Context, request *vec.ScanRequest) (vec.Scanner, error) {
	scanner, err := h.Table.Scan(ctx, request)
	return headScanner{scanner}, err
}

type headScanner struct{ vec.Scanner }

func (headScanner) Morsels() int { return sampleTextMorsels }
func (s headScanner) NewReader() vec.Reader {
	return &headReader{s.Scanner.NewReader(), sampleTextMorsels}
}

type headReader struct {
	vec.Reader
	left int
}

func (r *headReader) NextMorsel() (int, error) {
	if r.left--; r.left < 0 {
		return -1, nil
	}
	return r.Reader.NextMorsel()
}

// analyze does its work while compiling, so that a built script's plans gain from it too.
// A table in memory always has exact statistics.
func (c *compilation) analyze(s *ast.Analyze) error {
	r, err := c.existing(s.Table)
	if err != nil || r.number == 0 {
		return err
	}
	c.thorough = true
	if _, err := c.table(r.number); err != nil {
		return err
	}
	t := c.reads[r.number]
	if t.Files == nil || t.Rows != nil || t.Files.Piped() {
		return nil
	}
	defer progress.Begin(c.ctx, "analyzing "+r.name)()
	stats, err := store.Analyze(c.ctx, t.Files, t.Fields(), store.AnalyzeOptions{Threads: c.config.Runner.Threads})
	if err != nil && c.config.Fixed && t.Definition.Columns != nil {
		return c.ctx.Err() // such a table needs no files until it is read
	}
	known := c.factsOf(r.number)
	c.onCommit(func() { known.stats, known.sampled = stats, true })
	return err
}
