package output

import (
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Screen is the room that a table has. A limit of 0 is none.
type Screen struct {
	Width   int // in character cells
	MaxRows int // the rest are only counted
	Color   bool
}

const (
	nullText = "NULL"
	// pageRows bounds memory: a longer result is drawn as several tables.
	pageRows = 10_000
)

// NewTable returns a writer of a table for people to read.
func NewTable(w io.Writer, fields []vec.Field, screen Screen) files.Writer {
	return &table{w: w, fields: fields, screen: screen}
}

type table struct {
	w      io.Writer
	fields []vec.Field
	screen Screen

	page        [][]string
	shown, rows int
}

func (t *table) NewPart() vec.Part { return &tablePart{table: t} }

// wants reports whether a row may be shown if so many come before it.
func (t *table) wants(before int) bool { return t.screen.MaxRows == 0 || before < t.screen.MaxRows }

func (t *table) Close() error {
	page := layOut(t.fields, t.page, t.screen)
	summary := count(t.rows, "row")
	if t.shown < t.rows {
		summary += " (first " + strconv.Itoa(t.shown) + " shown)"
	}
	if page.hidden > 0 {
		summary += ", " + count(len(t.fields), "column") + " (first " + strconv.Itoa(len(t.fields)-page.hidden) + " shown)"
	}
	_, err := io.WriteString(t.w, page.draw()+page.dim(summary)+"\n")
	return err
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

type tablePart struct {
	table   *table
	pending [][]string
	added   int // since the last commit
	earlier int // before it
}

func (p *tablePart) Add(b *vec.Batch) error {
	for i := 0; i < b.Len && p.table.wants(p.earlier+p.added+i); i++ {
		row := make([]string, len(p.table.fields))
		for c, f := range p.table.fields {
			row[c] = display(f.Type, b.Cols[c].Get(i))
		}
		p.pending = append(p.pending, row)
	}
	p.added += b.Len
	return nil
}

func (p *tablePart) Commit() error {
	t := p.table
	for i := 0; i < len(p.pending) && t.wants(t.shown); i++ {
		if len(t.page) == pageRows {
			if _, err := io.WriteString(t.w, layOut(t.fields, t.page, t.screen).draw()); err != nil {
				return err
			}
			t.page = t.page[:0]
		}
		t.page = append(t.page, p.pending[i])
		t.shown++
	}
	t.rows += p.added
	*p = tablePart{table: t, earlier: t.rows}
	return nil
}

// display spells a value for a terminal. Text that would pass for NULL is quoted.
func display(t vec.Type, v vec.Value) string {
	if v.Null {
		return nullText
	}
	text := vec.AsString(spell.Append(nil, t, v))
	if strings.TrimSpace(text) == nullText {
		text = "'" + text + "'"
	}
	return Printable(text, "")
}

// Printable escapes what a terminal would obey and not show, except for the characters to keep.
func Printable(text, keep string) string {
	unsafe := func(r rune) bool {
		return (unicode.IsControl(r) || r > 0x600 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)) && !strings.ContainsRune(keep, r)
	}
	if utf8.ValidString(text) && !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if unsafe(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
