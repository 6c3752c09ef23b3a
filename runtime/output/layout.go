package output

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const (
	ellipsis = "…"
	// narrowest is how far text is cut before columns are left out.
	narrowest = 12
	// padding is the border and spaces that each column adds.
	padding = 3
)

// page is a table whose columns have been given widths.
type page struct {
	fields       []vec.Field
	names, types []string
	rows         [][]string
	widths       []int // of the columns shown
	hidden       int
	color        bool
}

func layOut(fields []vec.Field, rows [][]string, screen Screen) *page {
	p := &page{fields: fields, rows: rows, color: screen.Color}
	var least []int
	for c, f := range fields {
		name, kind := Printable(f.Name, ""), Printable(typeLabel(f.Type), "")
		values := 0
		for _, row := range rows {
			values = max(values, uniseg.StringWidth(row[c]))
		}
		width := max(values, uniseg.StringWidth(name), uniseg.StringWidth(kind))
		if f.Type.Kind() == vec.TextKind { // a number or date that is cut misleads
			values = 0
		}
		p.names, p.types = append(p.names, name), append(p.types, kind)
		p.widths, least = append(p.widths, width), append(least, max(values, min(width, narrowest)))
	}
	if screen.Width > 0 {
		p.fit(least, screen.Width)
	}
	return p
}

func typeLabel(t vec.Type) string {
	switch t.ID {
	case vec.TimestampTZ:
		return "timestamptz"
	case vec.Struct:
		return "struct"
	case vec.Map:
		return "map"
	case vec.List:
		return typeLabel(t.Elem()) + "[]"
	}
	return strings.ToLower(t.String())
}

// fit keeps the columns that have room at their least widths, and shares out what is left.
func (p *page) fit(least []int, room int) {
	room--
	shown := 0
	for ; shown < len(least) && (shown == 0 || least[shown]+padding <= room); shown++ {
		room -= least[shown] + padding
	}
	wanted := p.widths
	p.widths, p.hidden = least[:shown], len(least)-shown
	if room < 0 && shown > 0 {
		p.widths[0] = max(1, p.widths[0]+room)
	}
	for room > 0 && !slices.Equal(p.widths, wanted[:shown]) {
		for c := range p.widths {
			if room > 0 && p.widths[c] < wanted[c] {
				p.widths[c]++
				room--
			}
		}
	}
}

func (p *page) draw() string {
	var out strings.Builder
	p.drawRule(&out, "┌", "┬", "┐")
	p.drawRow(&out, p.names, func(string) bool { return false })
	p.drawRow(&out, p.types, func(string) bool { return true })
	if len(p.rows) > 0 {
		p.drawRule(&out, "├", "┼", "┤")
	}
	for _, row := range p.rows {
		p.drawRow(&out, row, func(text string) bool { return text == nullText })
	}
	p.drawRule(&out, "└", "┴", "┘")
	return out.String()
}

func (p *page) drawRule(out *strings.Builder, left, middle, right string) {
	lines := make([]string, len(p.widths))
	for c, width := range p.widths {
		lines[c] = strings.Repeat("─", width+padding-1)
	}
	out.WriteString(left + strings.Join(lines, middle) + right + "\n")
}

func (p *page) drawRow(out *strings.Builder, row []string, dimmed func(string) bool) {
	for c, width := range p.widths {
		text := Cut(row[c], width)
		gap := strings.Repeat(" ", width-uniseg.StringWidth(text))
		if dimmed(row[c]) {
			text = p.dim(text)
		}
		if p.fields[c].Type.IsNumeric() {
			text, gap = gap, text
		}
		out.WriteString("│ " + text + gap + " ")
	}
	out.WriteString("│\n")
}

func (p *page) dim(text string) string {
	if !p.color {
		return text
	}
	return "\x1b[2m" + text + "\x1b[0m"
}

// Cut shortens text to width cells, between whole characters.
func Cut(text string, width int) string {
	kept, used := 0, 0
	for rest, state := text, -1; rest != ""; {
		var cells int
		_, rest, cells, state = uniseg.FirstGraphemeClusterInString(rest, state)
		if used += cells; used > width {
			return text[:kept] + ellipsis
		}
		if used < width {
			kept = len(text) - len(rest)
		}
	}
	return text
}
