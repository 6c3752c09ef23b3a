package output

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// NewMarkdown returns a writer of a Markdown table, in which NULL is an empty cell.
func NewMarkdown(w io.Writer, fields []vec.Field) files.Writer {
	s := &stream{w: w, end: " |\n"}
	var names, rule []byte
	lead := "| "
	for _, f := range fields {
		names = appendMarkdown(append(names, lead...), f.Name)
		rule = append(append(rule, lead...), "---"...)
		if f.Type.IsNumeric() {
			rule = append(rule, ':')
		}
		s.leads, s.cells = append(s.leads, lead), append(s.cells, markdownCell(f.Type))
		lead = " | "
	}
	s.header = string(names) + s.end + string(rule) + s.end
	return s
}

func markdownCell(t vec.Type) cell {
	return func(dst []byte, column *vec.Vector, i int) ([]byte, error) {
		switch v := column.Get(i); {
		case v.Null:
			return dst, nil
		case t.Kind() == vec.TextKind:
			return appendMarkdown(dst, vec.AsString(spell.Append(nil, t, v))), nil
		default:
			return spell.Append(dst, t, v), nil
		}
	}
}

// appendMarkdown escapes what would end a cell or be taken for markup.
func appendMarkdown(dst []byte, text string) []byte {
	text = Printable(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, c := range []byte(text) {
		inWord := c == '_' && i > 0 && i < len(text)-1 && isAlphanumeric(text[i-1]) && isAlphanumeric(text[i+1])
		switch {
		case c == '\n':
			dst = append(dst, "<br>"...)
		case !inWord && strings.IndexByte("\\|`*_[]<>&~$", c) >= 0:
			dst = append(dst, '\\', c)
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

func isAlphanumeric(c byte) bool { return c-'0' <= 9 || c|0x20-'a' < 26 }

// Markdown is the format "markdown", which can only be written.
var Markdown files.Format = markdown{}

type markdown struct{}

var errReadMarkdown = errors.New("reading Markdown is not supported")

func (markdown) Name() string { return "markdown" }

func (markdown) Extensions() []string { return []string{"md", "markdown"} }

func (markdown) Inspect(context.Context, *files.Source) (*files.Layout, error) {
	return nil, errReadMarkdown
}

func (markdown) Scan(context.Context, *files.Request) (vec.Scanner, error) {
	return nil, errReadMarkdown
}

func (m markdown) NewWriter(w io.Writer, fields []vec.Field, options files.Options) (files.Writer, error) {
	return NewMarkdown(w, fields), options.Check(m.Name())
}
