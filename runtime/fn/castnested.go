package fn

import (
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// PairsByPosition reports whether the members of two nested types of one family pair by position, not by name.
func PairsByPosition(a, b vec.Type) bool {
	unnamed := func(t vec.Type) bool { return len(t.Fields) == 0 || t.Fields[0].Name == "" }
	return unnamed(a) || unnamed(b)
}

// SourceMember returns the member of from that a cast makes member i of to, or -1.
func SourceMember(from, to vec.Type, i int) int {
	if PairsByPosition(from, to) && i < len(from.Fields) {
		return i
	}
	return slices.IndexFunc(from.Fields, func(f vec.Field) bool { return strings.EqualFold(f.Name, to.Fields[i].Name) })
}

// CastNested converts a list, struct or map element by element. With try, one that does not convert becomes NULL.
func CastNested(value string, from, to vec.Type, try bool) (string, error) {
	var sources []vec.Element
	for value != "" {
		var e vec.Element
		e, value = vec.NextElement(value)
		sources = append(sources, e)
	}
	var out []byte
	var err error
	if to.ID == vec.Struct {
		for i := 0; i < len(to.Fields) && err == nil; i++ {
			if at := SourceMember(from, to, i); at >= 0 {
				out, err = castElement(out, sources[at], from.Fields[at].Type, to.Fields[i].Type, try)
			} else {
				out = vec.AppendNull(out)
			}
		}
		return vec.AsString(out), err
	}
	for i := 0; i < len(sources) && err == nil; i++ {
		// A map cannot hold a NULL key, so it converts whole or not at all.
		out, err = castElement(out, sources[i], from.Elem(), to.Elem(), try && to.ID == vec.List)
	}
	return vec.AsString(out), err
}

func castElement(dst []byte, e vec.Element, from, to vec.Type, try bool) ([]byte, error) {
	if e.IsNull() || from.Equal(to) {
		return append(dst, e...), nil
	}
	if from.IsNested() && to.IsNested() {
		value, err := CastNested(e.Text(), from, to, try)
		return vec.AppendNested(dst, value), err
	}
	v, ok := castValue(e.Value(), from, to)
	switch {
	case ok:
		return vec.AppendElement(dst, to, v), nil
	case try:
		return vec.AppendNull(dst), nil
	}
	return dst, spell.Invalid(format(nil, from, e.Value()), to)
}

// castValue chooses, as the query runs, among the casts that the planner chooses from for a column.
func castValue(v vec.Value, from, to vec.Type) (vec.Value, bool) {
	ok := true
	switch {
	case to.ID == vec.Varchar:
		return vec.TextValue(format(nil, from, v)), true
	case from.ID == vec.Varchar:
		return spell.TryParse(to, v.Str)
	case to.ID == vec.Boolean:
		return vec.BoolValue(from.Kind().Compare(v, vec.Value{}) != 0), true
	case to.IsNumeric():
		return castNumber(v, from, to)
	case to.ID == vec.Date:
		v.Int = TimestampToDate(v.Int)
	case to.ID == vec.Time:
		v.Int = civil.TimeOf(v.Int)
	case from.ID == vec.Date:
		v.Int, ok = DateToTimestamp(v.Int)
	}
	return v, ok
}

func castNumber(v vec.Value, from, to vec.Type) (vec.Value, bool) {
	if from.Kind() != vec.FloatKind {
		if to.Kind() != vec.FloatKind {
			n, ok := CastExact(wide.Of(v, from), from, to)
			return wide.Value(n, to), ok
		}
		v = vec.FloatValue(WideToDouble(wide.Of(v, from), int64(from.Scale)))
	}
	switch to.ID {
	case vec.Double:
		return v, true
	case vec.Float:
		x, ok := DoubleToFloat(v.Float())
		return vec.FloatValue(x), ok
	}
	n, ok := DoubleToWide(v.Float(), to)
	return wide.Value(n, to), ok
}
