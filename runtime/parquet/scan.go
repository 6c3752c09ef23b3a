package parquet

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// morselRows is the size of the pieces into which threads divide a much larger row group.
const morselRows = 128 * vec.BatchSize

// scanner hands out a file's row groups.
type scanner struct {
	*files.Request
	footer *footer
	handle files.Handle
	shared []sharedTexts // by column
	// divisible is false if a nested column is read, since its rows cannot be skipped cheaply.
	divisible bool
	morsels   int

	mutex   sync.Mutex
	groups  []*rowGroup // still to be handed out, the first from row
	row     int64
	next    int
	readers []*reader
}

func (parquetFormat) Scan(_ context.Context, request *files.Request) (vec.Scanner, error) {
	handle, _, err := request.File.OpenAt()
	if err != nil {
		return nil, err
	}
	s := &scanner{Request: request, footer: request.Layout.Detail.(*footer), handle: handle}
	s.shared = make([]sharedTexts, len(request.Fields))
	s.divisible = !slices.ContainsFunc(request.Columns, func(column int) bool { return s.node(column).children != nil })
	for i := range s.footer.RowGroups {
		group := &s.footer.RowGroups[i]
		if start := chunkStart(&group.Columns[0].MetaData); group.NumRows > 0 && request.Start <= start && start < request.End {
			s.groups = append(s.groups, group)
			s.morsels += int(max(1, min(group.NumRows/morselRows, 1<<20)))
		}
	}
	return s, nil
}

func (s *scanner) node(column int) *node { return s.footer.columns[s.Positions[column]] }

func (s *scanner) Morsels() int { return s.morsels }

func (s *scanner) NewReader() vec.Reader {
	r := &reader{scanner: s, input: newInput(s.handle), columns: make([]startedColumn, len(s.Fields))}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.readers = append(s.readers, r)
	return r
}

func (s *scanner) Close() error {
	for _, r := range s.readers {
		r.input.account.Close()
	}
	return s.handle.Close()
}

func (s *scanner) claim() (number int, group *rowGroup, rows span) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.groups) == 0 {
		return -1, nil, span{}
	}
	group = s.groups[0]
	if rows = (span{s.row, group.NumRows}); s.divisible && rows.to-rows.from >= 2*morselRows {
		rows.to = rows.from + morselRows
		s.row = rows.to
	} else {
		s.groups, s.row = s.groups[1:], 0
	}
	s.next++
	return s.next - 1, group, rows
}

// reader decodes morsels for one thread.
type reader struct {
	scanner *scanner
	input   *input
	columns []startedColumn

	group *rowGroup
	// batch is the current batch, and end the morsel's last row and one more.
	batch span
	end   int64
	// ruledOut is what statistics let the reader skip, in order. It is found at the morsel's first batch.
	ruledOut []span
	pruned   bool
}

// startedColumn is a column's reader and the row group that it is in.
type startedColumn struct {
	columnReader
	group *rowGroup
}

func (r *reader) NextMorsel() (int, error) {
	number, group, rows := r.scanner.claim()
	r.group, r.batch, r.end, r.pruned = group, span{rows.from, rows.from}, rows.to, false
	return number, nil
}

func (r *reader) NextBatch() (int, error) {
	if !r.pruned {
		r.ruledOut, r.pruned = r.prune(), true
	}
	from, end := r.batch.to, r.end
	for len(r.ruledOut) > 0 && r.ruledOut[0].from <= from {
		from, r.ruledOut = max(from, r.ruledOut[0].to), r.ruledOut[1:]
	}
	if len(r.ruledOut) > 0 {
		end = min(end, r.ruledOut[0].from)
	}
	r.batch = span{from, from + max(0, min(end-from, vec.BatchSize))}
	return r.batch.len(), nil
}

func (r *reader) prune() (ruledOut []span) {
	s := r.scanner
	// Row groups go first, as their statistics are already in memory.
	for _, byPage := range []bool{false, true} {
		for _, column := range s.Filtered {
			if s.node(column).children != nil {
				continue
			}
			leaf := s.node(column).leaves[0]
			mayMatch := func(b bounds) bool {
				lo, hi := b.safe(leaf)
				if b.notNull {
					return s.MayMatchNotNull(column, lo, hi)
				}
				return s.MayMatch(column, lo, hi)
			}
			if byPage {
				ruledOut = append(ruledOut, s.footer.pagesRuledOut(s.handle, r.group, leaf, mayMatch)...)
			} else if b, ok := s.footer.chunkBounds(r.group, leaf); ok && !mayMatch(b) {
				return []span{{0, r.end}}
			}
		}
	}
	slices.SortFunc(ruledOut, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	return ruledOut
}

// column returns a column's reader, in the current row group.
func (r *reader) column(column int) columnReader {
	c := &r.columns[column]
	if c.columnReader == nil {
		c.columnReader = r.newColumn(column)
	}
	if c.group != r.group {
		c.group = r.group
		c.start(r.group)
	}
	return c.columnReader
}

func (r *reader) Column(column int, rows []int32, out *vec.Vector) error {
	if err := r.column(column).read(r.batch.from, run{r.batch.len(), rows}, out); err != nil {
		return fmt.Errorf("column %s: %w", r.scanner.node(column).leaves[0].name, err)
	}
	return nil
}

func (r *reader) newColumn(column int) columnReader {
	n := r.scanner.node(column)
	if n.children == nil {
		return &flatColumn{chunk: newChunk(n.leaves[0], r.input, &r.scanner.shared[column])}
	}
	var cursors []*cursor
	for _, leaf := range n.leaves {
		cursors = append(cursors, &cursor{chunk: newChunk(leaf, r.input, nil), values: vec.Vector{Kind: leaf.typ.Kind()}})
	}
	return &nestedColumn{root: newBranch(n, cursors)}
}

func (r *reader) Packed(column int) (vec.Packed, bool) {
	text, ok := r.column(column).join(r.batch.from, r.batch.len())
	return vec.Packed{Text: text}, ok
}
