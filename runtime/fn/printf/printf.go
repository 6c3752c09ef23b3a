// Package printf fills in templates in the styles of C's printf and Python's format.
package printf

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const errTooFew = vec.Fault("the format needs more arguments")

// Template is a parsed format.
type Template struct {
	source string
	braces bool
	pieces []piece
	err    error
}

// piece is literal text, and then a field unless that is nil.
type piece struct {
	text  string
	field *field
}

// NewTemplate parses a format whose fields are like {:.2f} if braces, and otherwise like %.2f.
func NewTemplate(source string, braces bool) *Template {
	t := &Template{source: source, braces: braces}
	marks, parse := "%", percentField
	if braces {
		marks, parse = "{}", braceField
	}
	for rest, argument := source, 0; ; {
		at := strings.IndexAny(rest, marks)
		if at < 0 {
			t.pieces = append(t.pieces, piece{text: rest})
			return t
		}
		if strings.HasPrefix(rest[at+1:], rest[at:at+1]) { // a doubled mark stands for itself
			t.pieces, rest = append(t.pieces, piece{text: rest[:at+1]}), rest[at+2:]
			continue
		}
		f, length := parse(rest[at:], argument)
		if f == nil {
			t.err = vec.Fault("invalid format at " + spell.Quote(rest[at:]))
			return t
		}
		t.pieces, rest, argument = append(t.pieces, piece{rest[:at], f}), rest[at+length:], argument+1
	}
}

// Err says what is wrong with the format.
func (t *Template) Err() error { return t.err }

func percentField(s string, argument int) (*field, int) {
	parts := percentSyntax().FindStringSubmatch(s)
	if parts == nil {
		return nil, 0
	}
	flags := parts[2]
	f := &field{
		argument: number(parts[1], argument+1) - 1, width: number(parts[3], 0), precision: -1, verb: parts[5][0],
		fill: " ", align: '>', flags: flags, asInC: true,
	}
	if parts[4] != "" {
		f.precision = number(parts[4][1:], 0)
	}
	if f.has('-') {
		f.align = '<'
	}
	return f, len(parts[0])
}

func braceField(s string, argument int) (*field, int) {
	parts := braceSyntax().FindStringSubmatch(s)
	if parts == nil {
		return nil, 0
	}
	f := &field{argument: number(parts[1], argument), fill: " ", flags: parts[4] + parts[6], width: number(parts[5], 0), precision: number(parts[7], -1)}
	if parts[2] != "" {
		f.fill = parts[2]
	}
	if parts[3] != "" {
		f.align = parts[3][0]
	}
	if parts[8] != "" {
		f.verb = parts[8][0]
	}
	return f, len(parts[0])
}

var (
	percentSyntax = compiledOnce(`^%(?:([1-9]\d{0,5})\$)?([-+ #0,_']*)(\d{0,6})(\.\d{0,6})?[hlzjtL]*([sdiucxXobeEfFgG])`)
	braceSyntax   = compiledOnce(`^\{(\d{0,6})(?::(?:([^{}]?)([<>^]))?([-+ ]?#?0?)(\d{0,6})([,_']?)(?:\.(\d{1,6}))?([sdcxXobeEfFgG]?))?\}`)
)

func compiledOnce(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func number(digits string, otherwise int) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return otherwise
}

// Fill fills in a format, which is most often the expected one, with the members
// of a struct of type t. It gives vec.ErrNull if one of them is NULL.
func Fill(format, arguments string, t vec.Type, expected *Template) (string, error) {
	template := expected
	if format != expected.source {
		template = NewTemplate(format, expected.braces)
	}
	values := make([]vec.Value, 0, 8)
	for e := range vec.Elements(arguments) {
		if values = append(values, e.Value()); e.IsNull() {
			return "", vec.ErrNull
		}
	}
	var out []byte
	for _, p := range template.pieces {
		if out = append(out, p.text...); p.field == nil {
			continue
		}
		if p.field.argument >= len(values) {
			return "", errTooFew
		}
		text, err := p.field.render(t.Fields[p.field.argument].Type, values[p.field.argument])
		if err != nil {
			return "", err
		}
		if out = append(out, text...); len(out) > fn.MaxText {
			return "", fn.ErrTooLong
		}
	}
	return vec.AsString(out), template.err
}
