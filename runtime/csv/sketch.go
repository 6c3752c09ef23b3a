package csv

import (
	"errors"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/cell"
	"github.com/sqlc-gen/sqlc-gen/runtime/chunk"
)

const (
	sketchRows   = 64
	maxTitleRows = 20
)

// sketch is the first rows of a file that are not blank, as one dialect reads them.
type sketch struct {
	*dialect
	rows      []sketchRow
	misquoted bool
	// dropsCells means that what was passed over above the header is more than a title.
	dropsCells bool
}

type sketchRow struct {
	start, end int // in the file's text
	cells      []string
	looks      []cell.Look
	filled     int
	// paddedCells and paddedValues count those with spaces around them: all, and the numbers and dates.
	paddedCells, paddedValues int
}

func (r sketchRow) count(look cell.Look) (n int) {
	for _, l := range r.looks {
		if l == look {
			n++
		}
	}
	return n
}

func newSketch(d dialect, head string, guessTitle bool) *sketch {
	s, x := &sketch{dialect: &d}, &index{dialect: &d}
	fault, _ := errors.AsType[*chunk.Fault](x.build(head[d.skip:]))
	s.misquoted = fault != nil && errors.Is(fault.Err, errAfterQuote)
	for line, first := 1, 0; line < len(x.lineEnds) && len(s.rows) < sketchRows; line++ {
		fields := x.fieldsUpTo(first, x.lineEnds[line])
		if fields > chunk.MaxColumns {
			d.width = fields
			return s
		}
		if !x.isComment(first) && !x.blank(first, first+fields) {
			s.rows = append(s.rows, x.sketchRow(first, fields))
		}
		first += fields
	}
	if guessTitle {
		s.dropTitle()
	}
	if len(s.rows) > 0 {
		d.width = len(s.rows[0].cells)
	}
	return s
}

func (x *index) sketchRow(first, fields int) sketchRow {
	r := sketchRow{start: x.skip + x.start(first), end: x.skip + int(x.ends[first+fields]) + 1}
	r.cells, r.looks = make([]string, fields), make([]cell.Look, fields)
	for i := range fields {
		raw := x.raw(first + i)
		r.cells[i], _ = x.value(raw)
		r.looks[i] = cell.LookOf(r.cells[i])
		if trimmed := cell.Trim(raw); trimmed != "" {
			if r.filled++; trimmed != raw {
				r.paddedCells++
				if r.looks[i] == cell.Typed {
					r.paddedValues++
				}
			}
		}
	}
	return r
}

// dropTitle starts the sketch at the first full row, if that is plainly the header and the rows above it are not.
func (s *sketch) dropTitle() {
	full := 0
	for _, r := range s.rows {
		if s.share(len(r.cells)) >= 0.5 || len(s.rows) <= 4 && len(r.cells) == len(s.rows[len(s.rows)-1].cells) {
			full = max(full, r.filled)
		}
	}
	header := slices.IndexFunc(s.rows, func(r sketchRow) bool { return r.filled == full || r.filled > 2 && 3*r.filled > 2*full })
	if header <= 0 || header > maxTitleRows || full < 2 || s.rows[header].count(cell.Typed) > 0 {
		return
	}
	above := s.rows[:header]
	onlyTitles := !slices.ContainsFunc(above, func(r sketchRow) bool { return r.filled > 1 || len(r.cells) == 2 })
	if s.namesTypedColumn(header) || onlyTitles && header < len(s.rows)-1 {
		s.skip, s.rows, s.dropsCells = s.rows[header].start, s.rows[header:], slices.ContainsFunc(above, func(r sketchRow) bool { return r.filled > 1 })
	}
}

// namesTypedColumn reports whether a row has a word above a column of numbers or dates.
func (s *sketch) namesTypedColumn(row int) bool {
	for column, look := range s.rows[row].looks {
		var below [cell.Typed + 1]int
		for _, r := range s.rows[row+1:] {
			if column < len(r.looks) {
				below[r.looks[column]]++
			}
		}
		if look == cell.Word && below[cell.Typed] > 0 && below[cell.Word] == 0 {
			return true
		}
	}
	return false
}

// share returns the fraction of rows that have so many fields.
func (s *sketch) share(fields int) float64 {
	n := 0
	for _, r := range s.rows {
		if len(r.cells) == fields {
			n++
		}
	}
	return float64(n) / float64(max(1, len(s.rows)))
}

// agreement scores a delimiter by how evenly it cuts the rows.
func (s *sketch) agreement() float64 {
	switch {
	case s.width < 2:
		return 0
	case s.misquoted:
		return s.share(s.width) / 2
	}
	return s.share(s.width)
}

// strays counts the words that hold a usual delimiter, which may be the real one.
func (s *sketch) strays() (n int) {
	if s.width < 2 {
		return 0
	}
	for _, r := range s.rows {
		for i, text := range r.cells {
			if r.looks[i] == cell.Word && strings.ContainsAny(text, usualDelimiters) {
				n++
			}
		}
	}
	return n
}

// padded reports whether spaces are the file's layout, as they are around a name or a number. Otherwise they belong to the text.
func (s *sketch) padded() bool {
	return s.rows[0].paddedCells > 0 && s.rows[0].count(cell.Typed) == 0 ||
		slices.ContainsFunc(s.rows, func(r sketchRow) bool { return r.paddedValues > 0 })
}

// usedWidth leaves out the last column if it only stems from a delimiter at the end of each line.
func (s *sketch) usedWidth() int {
	last := s.width - 1
	if last == 0 || !s.header || slices.ContainsFunc(s.rows, func(r sketchRow) bool { return last < len(r.cells) && cell.Trim(r.cells[last]) != "" }) {
		return s.width
	}
	return last
}
