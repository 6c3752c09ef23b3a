package csv

import (
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/cell"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// collections is cell.Parser.Column for lists, maps and structs in Hive's spelling.
func (d *dialect) collections(t vec.Type, texts, out *vec.Vector) int {
	out.Make(len(texts.Strs))
	for i, s := range texts.Strs {
		if texts.IsNull(i) {
			out.Set(i, vec.NullValue)
			continue
		}
		encoded, ok := d.parseCollection(nil, t, s, d.nesting)
		if !ok {
			return i
		}
		out.Set(i, vec.TextValue(vec.AsString(encoded)))
	}
	return -1
}

// parseCollection appends the elements of s, which the first of some delimiters separates.
func (d *dialect) parseCollection(dst []byte, t vec.Type, s, delimiters string) (_ []byte, ok bool) {
	if delimiters == "" {
		return nil, false
	}
	var items []string
	if s != "" {
		items = strings.Split(s, delimiters[:1])
	}
	for t.ID == vec.Struct && len(items) < len(t.Fields) {
		items = append(items, d.null)
	}
	ok = t.ID != vec.Struct || len(items) == len(t.Fields)
	for i := 0; ok && i < len(items); i++ {
		dst, ok = d.parseElement(dst, elementType(t, i), items[i], delimiters[1:])
	}
	return dst, ok
}

func elementType(t vec.Type, i int) vec.Type {
	if t.ID == vec.Struct {
		return t.Fields[i].Type
	}
	return t.Elem()
}

func (d *dialect) parseElement(dst []byte, t vec.Type, s, delimiters string) ([]byte, bool) {
	switch {
	case s == d.null:
		return vec.AppendNull(dst), true
	case t.ID == vec.Varchar:
		return vec.AppendText(dst, s), true
	case t.IsNested():
		dst, ok := d.parseCollection(vec.OpenNested(dst), t, s, delimiters)
		return vec.CloseNested(dst), ok
	}
	values := cell.Parser{Type: t}
	v, ok := values.Value(s)
	return vec.AppendElement(dst, t, v), ok
}

// appendHive spells a value as parseElement reads it.
func (d *dialect) appendHive(dst []byte, t vec.Type, v vec.Value, delimiters string) []byte {
	switch {
	case v.Null:
		return append(dst, d.null...)
	case !t.IsNested() || delimiters == "":
		return spell.Append(dst, t, v)
	}
	for i, rest := 0, v.Str; rest != ""; i++ {
		if i > 0 {
			dst = append(dst, delimiters[0])
		}
		var e vec.Element
		e, rest = vec.NextElement(rest)
		dst = d.appendHive(dst, elementType(t, i), e.Value(), delimiters[1:])
	}
	return dst
}
