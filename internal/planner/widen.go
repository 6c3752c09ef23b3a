package planner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/program"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// widen gives a table the schema that a scan found it to need, and reports whether it is worth planning again.
func (p *Planner) widen(narrow *files.WidenError) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if narrow.Table == nil {
		return false
	}
	for number, known := range p.facts {
		if t := p.config.Runner.Table(number); t != nil && t.Files == narrow.Table {
			wider, err := t.Files.Widen(narrow)
			if err == nil {
				p.config.Runner.Reopen(number, wider)
				known.stats = nil
			}
			return err == nil
		}
	}
	return true // another query has changed the table meanwhile
}

// maxHeldBytes is about how much of a result is held back before the rest of the input is checked instead.
const maxHeldBytes = 16 << 20

// holdBack keeps a statement's rows from its caller while they may yet prove to be of a schema that is
// too narrow. The function that it returns must see any error, to tell whether it is too late to plan again.
func holdBack(s *Statement, r *program.Runner, call program.Call) (program.Call, func(error) error) {
	open, unsure := call.Results, map[*files.Table][]int{}
	if len(s.Steps) == 1 && s.Steps[0].Action == script.Print && open != nil {
		s.findUnsure(r, unsure)
	}
	if len(unsure) == 0 {
		return call, func(err error) error { return err }
	}
	g := &gate{}
	call.Results = func(ctx context.Context, fields []vec.Field) (_ files.Output, err error) {
		g.check = func() error {
			for t, columns := range unsure {
				slices.Sort(columns)
				if err := r.Scan(ctx, t, t.Fields(), slices.Compact(columns), program.Discard); err != nil {
					return err
				}
			}
			return nil
		}
		g.Output, err = open(ctx, fields)
		return g, err
	}
	return call, func(err error) error {
		if _, narrow := errors.AsType[*files.WidenError](err); narrow && g.opened.Load() {
			return fmt.Errorf("%s; the file changed while it was read", err.Error())
		}
		return err
	}
}

// findUnsure lists the columns with guessed types that may still be read after the statement's first row is out.
func (s *Statement) findUnsure(r *program.Runner, unsure map[*files.Table][]int) {
	plan := s.Main.Plan.Physical
	guessed := map[*logical.Table]*files.Table{}
	for i, number := range s.Main.Script.Tables {
		if t := r.Table(number); t.Rows == nil && t.Files != nil && t.Files.Guessed() {
			guessed[plan.Tables[i]] = t.Files
		}
	}
	if len(guessed) == 0 {
		return
	}
	logical.Walk(streamingPart(plan.Query.Root), func(n logical.Node) {
		if scan, ok := n.(*logical.Scan); ok && guessed[scan.Table] != nil {
			unsure[guessed[scan.Table]] = append(unsure[guessed[scan.Table]], scan.Indexes...)
		}
	})
}

// streamingPart returns the part of a plan that may be unread when its first row comes out.
func streamingPart(n logical.Node) logical.Node {
	switch n.(type) {
	case *logical.Aggregate, *logical.Sort:
		return &logical.Values{}
	case *logical.Project, *logical.Filter, *logical.Limit:
		return streamingPart(n.Inputs()[0])
	}
	return n
}

// gate is an output that puts off its parts' commits until the query has ended, or check has passed.
type gate struct {
	files.Output
	check func() error

	held   []vec.Part
	bytes  int
	opened atomic.Bool
}

func (g *gate) NewPart() vec.Part { return &gatedPart{gate: g, part: g.Output.NewPart()} }

func (g *gate) Commit() error {
	if err := g.open(); err != nil {
		return err
	}
	return g.Output.Commit()
}

func (g *gate) open() error {
	g.opened.Store(true)
	for ; len(g.held) > 0; g.held = g.held[1:] {
		if err := g.held[0].Commit(); err != nil {
			return err
		}
		g.held[0] = nil
	}
	return nil
}

type gatedPart struct {
	gate  *gate
	part  vec.Part
	bytes int
}

func (p *gatedPart) Add(b *vec.Batch) error {
	if !p.gate.opened.Load() {
		for _, v := range b.Cols {
			p.bytes += 8 * b.Len
			for _, s := range v.Texts() {
				p.bytes += len(s)
			}
		}
	}
	return p.part.Add(b)
}

// partBytes allows for the buffers of a part that holds few rows.
const partBytes = 1 << 10

func (p *gatedPart) Commit() error {
	g := p.gate
	if g.opened.Load() {
		return p.part.Commit()
	}
	g.held, g.bytes = append(g.held, p.part), g.bytes+p.bytes+partBytes
	if p.part, p.bytes = g.Output.NewPart(), 0; g.bytes < maxHeldBytes {
		return nil
	}
	if err := g.check(); err != nil {
		return err
	}
	return g.open()
}
