package jsonfile

import (
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/cell"
	"github.com/sqlc-gen/sqlc-gen/runtime/jsonlex"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// names finds fields by name: exactly if it can, and otherwise in any letter case.
type names map[string]int

func namesOf(fields []vec.Field) names {
	n := make(names, len(fields))
	for i, f := range slices.Backward(fields) {
		n[strings.ToLower(f.Name)] = i
	}
	for i, f := range fields {
		n[f.Name] = i
	}
	return n
}

func (n names) find(name string) (int, bool) {
	i, ok := n[name]
	if !ok {
		i, ok = n[strings.ToLower(name)]
	}
	return i, ok
}

// decoder turns checked JSON into values of one type.
type decoder struct {
	cell.Parser
	parts []*decoder // one for each of the type's fields
	names names
	found []sighting // of a struct's members
}

// sighting is how an object spells a member's key, and where its value starts.
type sighting struct {
	name  string
	start int
}

func newDecoder(t vec.Type, guessed bool) *decoder {
	d := &decoder{Parser: cell.Parser{Type: t, Guessed: guessed}}
	for _, f := range t.Fields {
		d.parts = append(d.parts, newDecoder(f.Type, guessed))
	}
	if t.ID == vec.Struct {
		d.names, d.found = namesOf(t.Fields), make([]sighting, len(t.Fields))
	}
	return d
}

// scalarText returns the text to parse for a value. Digits in a string are text,
// so there the quotes stay, and keep them out of a column that was guessed to hold numbers.
func (d *decoder) scalarText(raw string) string {
	switch {
	case isNull(raw):
		return ""
	case raw[0] != '"':
		return raw
	}
	text := jsonlex.TextOf(raw)
	if d.Guessed && (d.Type.ID == vec.Boolean || d.Type.IsNumeric()) && !cell.IsPlaceholder(text) {
		return raw
	}
	return text
}

// decode appends the value at an offset as an element, and returns its end.
func (d *decoder) decode(l *jsonlex.Lexer, dst *[]byte, at int) (end int) {
	switch c, id := l.Text[at], d.Type.ID; {
	case c == '[' && id == vec.List:
		*dst = vec.OpenNested(*dst)
		end = l.Elements(at, func(start int) int { return d.parts[0].decode(l, dst, start) })
	case c == '{' && id == vec.Map:
		*dst = vec.OpenNested(*dst)
		end = d.decodeEntries(l, dst, at)
	case c == '{' && id == vec.Struct:
		*dst = vec.OpenNested(*dst)
		end = d.decodeMembers(l, dst, at)
	default:
		end = l.Value(at)
		return d.decodeScalar(l, dst, at, l.Text[at:end], d.scalarText)
	}
	*dst = vec.CloseNested(*dst)
	return end
}

func (d *decoder) decodeScalar(l *jsonlex.Lexer, dst *[]byte, at int, raw string, toText func(string) string) int {
	v, ok := vec.NullValue, true
	switch {
	case isNull(raw):
	case d.Type.ID == vec.Varchar:
		v = vec.TextValue(jsonlex.TextOf(raw))
	case d.Type.ID == vec.Null || d.Type.IsNested():
		ok = false
	default:
		v, ok = d.Value(toText(raw))
	}
	if !ok {
		return l.Fail(at, d.Misfit(jsonlex.TextOf(raw)))
	}
	*dst = vec.AppendElement(*dst, d.Type, v)
	return at + len(raw)
}

func (d *decoder) decodeEntries(l *jsonlex.Lexer, dst *[]byte, at int) int {
	return l.Members(at, func(key string, start int) int {
		*dst = vec.OpenNested(*dst)
		if d.parts[0].decodeScalar(l, dst, at, key, jsonlex.TextOf) == jsonlex.Failed {
			return jsonlex.Failed
		}
		end := d.parts[1].decode(l, dst, start)
		*dst = vec.CloseNested(*dst)
		return end
	})
}

// decodeMembers first finds them all, since they may come in any order.
func (d *decoder) decodeMembers(l *jsonlex.Lexer, dst *[]byte, at int) int {
	clear(d.found)
	end := l.Members(at, func(key string, start int) int {
		name := jsonlex.TextOf(key)
		switch i, ok := d.names.find(name); {
		case ok && d.found[i].start != 0 && d.found[i].name != name:
			return l.Fail(start, twinKeys(d.found[i].name, name))
		case ok:
			d.found[i] = sighting{name, start}
		case d.Guessed:
			return l.Fail(start, lateKey(name))
		}
		return l.Value(start)
	})
	for i := 0; i < len(d.found) && end != jsonlex.Failed; i++ {
		if d.found[i].start == 0 {
			*dst = vec.AppendNull(*dst)
		} else if d.parts[i].decode(l, dst, d.found[i].start) == jsonlex.Failed {
			return jsonlex.Failed
		}
	}
	return end
}
