package spell

import (
	"math"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// AppendJSON appends a value as JSON. What JSON has no type for, NaN and the infinities too, becomes a string.
func AppendJSON(dst []byte, t vec.Type, v vec.Value) []byte {
	switch {
	case v.Null:
		return append(dst, "null"...)
	case t.IsNested():
		return appendJSONNested(dst, t, v.Str)
	case t.Kind() == vec.FloatKind && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		return AppendJSONString(dst, nonFinite(v.Float()))
	case t.ID == vec.Boolean || t.IsNumeric():
		return appendJSONNumber(dst, t, v)
	}
	return appendJSONText(dst, t, v)
}

func nonFinite(x float64) string {
	switch {
	case x > 0:
		return "Infinity"
	case x < 0:
		return "-Infinity"
	}
	return "NaN"
}

func appendJSONNumber(dst []byte, t vec.Type, v vec.Value) []byte {
	start := len(dst)
	dst = Append(dst, t, v)
	if t.ID == vec.Decimal && t.Precision == t.Scale { // spelled with no digit before the point
		return slices.Insert(dst, start+slices.Index(dst[start:], '.'), '0')
	}
	return dst
}

func appendJSONText(dst []byte, t vec.Type, v vec.Value) []byte {
	switch {
	case t.ID == vec.Varchar:
		return AppendJSONString(dst, v.Str)
	case t.Kind() == vec.TextKind:
		return AppendJSONString(dst, vec.AsString(Append(nil, t, v)))
	}
	return append(Append(append(dst, '"'), t, v), '"')
}

func appendJSONNested(dst []byte, t vec.Type, value string) []byte {
	opening, closing := byte('{'), byte('}')
	if t.ID == vec.List || t.ID == vec.Struct && len(t.Fields) > 0 && t.Fields[0].Name == "" {
		opening, closing = '[', ']'
	}
	dst = append(dst, opening)
	for i := 0; value != ""; i++ {
		if i > 0 {
			dst = append(dst, ',')
		}
		var e vec.Element
		e, value = vec.NextElement(value)
		switch t.ID {
		case vec.List:
			dst = AppendJSON(dst, t.Elem(), e.Value())
		case vec.Map:
			key, mapped := vec.NextElement(e.Text())
			dst = append(appendJSONText(dst, t.Fields[0].Type, key.Value()), ':')
			dst = AppendJSON(dst, t.Fields[1].Type, vec.Element(mapped).Value())
		default:
			if opening == '{' {
				dst = append(AppendJSONString(dst, t.Fields[i].Name), ':')
			}
			dst = AppendJSON(dst, t.Fields[i].Type, e.Value())
		}
	}
	return append(dst, closing)
}

// AppendJSONString appends s in quotes, escaped as JSON needs.
func AppendJSONString(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	start := 0
	for i := range len(s) {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst, start = append(append(dst, s[start:i]...), '\\'), i+1
		switch c {
		case '"', '\\':
			dst = append(dst, c)
		case '\b', '\t', '\n', '\f', '\r':
			dst = append(dst, "btn fr"[c-'\b'])
		default:
			dst = append(dst, 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(append(dst, s[start:]...), '"')
}
