package output

import (
	"fmt"
	"io"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// CSVStyle describes delimited text.
type CSVStyle struct {
	Delimiter string
	// Quote encloses a field that would be misread, and Escape then precedes any Quote or Escape in it.
	// With no Quote, Escape precedes each special byte. With neither, such a field is an error.
	Quote, Escape byte
	Null          string
	Header        bool
	// Spell replaces spell.Append.
	Spell func(dst []byte, t vec.Type, v vec.Value) []byte
}

// NewCSV returns a writer of delimited text.
func NewCSV(w io.Writer, fields []vec.Field, style CSVStyle) files.Writer {
	e := &csvEncoder{CSVStyle: style}
	for _, c := range []byte{'\n', '\r', style.Quote, style.Escape} {
		e.special[c] = c != 0
	}
	if style.Delimiter != "" {
		e.special[style.Delimiter[0]] = true
	}
	s := &stream{w: w, end: "\n", leads: make([]string, len(fields))}
	var header []byte
	for i, f := range fields {
		if i > 0 {
			s.leads[i] = style.Delimiter
		}
		s.cells = append(s.cells, e.cell(f))
		header = e.appendField(append(header, s.leads[i]...), f.Name)
	}
	if style.Header {
		s.header = string(header) + "\n"
	}
	return s
}

type csvEncoder struct {
	CSVStyle
	special [256]bool
}

func (e *csvEncoder) cell(f vec.Field) cell {
	appendValue := spell.Column(f.Type)
	if e.Spell != nil {
		appendValue = func(dst []byte, column *vec.Vector, i int) []byte { return e.Spell(dst, f.Type, column.Get(i)) }
	}
	// Numbers and times are spelled with these alone.
	harmless := (f.Type.IsNumeric() || f.Type.ID == vec.Date || f.Type.ID == vec.Timestamp) && e.Null == "" && !e.hasSpecial("0123456789+-.: (BC)aefinty")
	return func(dst []byte, column *vec.Vector, i int) ([]byte, error) {
		if column.IsNull(i) {
			return append(dst, e.Null...), nil
		}
		start := len(dst)
		if dst = appendValue(dst, column, i); harmless {
			return dst, nil
		}
		text := vec.AsString(dst[start:])
		switch special := e.hasSpecial(text); {
		case special && e.Quote == 0 && e.Escape == 0:
			return nil, fmt.Errorf("column %s: %s holds a delimiter or line break, which needs the option quote or escape", vec.QuoteName(f.Name), spell.Quote(text))
		case special || e.needsQuotes(text):
			return e.appendField(dst[:start], strings.Clone(text)), nil
		}
		return dst, nil
	}
}

func (e *csvEncoder) hasSpecial(text string) bool {
	for i := range len(text) {
		if e.special[text[i]] {
			return true
		}
	}
	return false
}

// needsQuotes reports whether text could be taken for NULL, or its spaces for padding.
func (e *csvEncoder) needsQuotes(text string) bool {
	return text == e.Null || text != "" && (text[0] <= ' ' || text[len(text)-1] <= ' ')
}

func (e *csvEncoder) appendField(dst []byte, text string) []byte {
	quoted := e.Quote != 0 && (e.needsQuotes(text) || e.hasSpecial(text))
	if quoted {
		dst = append(dst, e.Quote)
	}
	for _, c := range []byte(text) {
		if e.Escape != 0 && e.special[c] && (!quoted || c == e.Quote || c == e.Escape) {
			dst = append(dst, e.Escape)
		}
		dst = append(dst, c)
	}
	if quoted {
		dst = append(dst, e.Quote)
	}
	return dst
}
