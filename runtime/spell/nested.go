package spell

import (
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// brackets returns what encloses a value of a nested type. A struct without names is a tuple.
func brackets(t vec.Type) (opening, closing byte) {
	switch {
	case t.ID == vec.List:
		return '[', ']'
	case len(t.Fields) > 0 && t.Fields[0].Name == "":
		return '(', ')'
	}
	return '{', '}'
}

func appendNested(dst []byte, t vec.Type, value string) []byte {
	opening, closing := brackets(t)
	dst = append(dst, opening)
	for i := 0; value != ""; i++ {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		var e vec.Element
		switch e, value = vec.NextElement(value); {
		case t.ID == vec.List:
			dst = appendElement(dst, t.Elem(), e)
		case t.ID == vec.Map:
			key, mapped := vec.NextElement(e.Text())
			dst = append(appendElement(dst, t.Fields[0].Type, key), '=')
			dst = appendElement(dst, t.Fields[1].Type, vec.Element(mapped))
		case opening == '{':
			dst = append(appendQuoted(dst, t.Fields[i].Name), ": "...)
			fallthrough
		default:
			dst = appendElement(dst, t.Fields[i].Type, e)
		}
	}
	if opening == '(' && len(t.Fields) == 1 {
		dst = append(dst, ',')
	}
	return append(dst, closing)
}

func appendElement(dst []byte, t vec.Type, e vec.Element) []byte {
	if e.IsNull() {
		return append(dst, "NULL"...)
	}
	start := len(dst)
	dst = Append(dst, t, e.Value())
	if text := vec.AsString(dst[start:]); !t.IsNested() && needsQuotes(text) {
		return appendQuoted(dst[:start], strings.Clone(text))
	}
	return dst
}

func needsQuotes(s string) bool {
	return s == "" || trimSpace(s) != s || strings.EqualFold(s, "null") || strings.ContainsAny(s, `"'(),:=[\]{}`)
}

func appendQuoted(dst []byte, s string) []byte {
	dst = append(dst, '\'')
	for _, c := range []byte(s) {
		if c == '\'' || c == '\\' {
			dst = append(dst, '\\')
		}
		dst = append(dst, c)
	}
	return append(dst, '\'')
}

func enclosed(s string, opening, closing byte) (string, bool) {
	if len(s) < 2 || s[0] != opening || s[len(s)-1] != closing {
		return "", false
	}
	return s[1 : len(s)-1], true
}

// parseNested returns the encoding of a list, struct or map.
func parseNested(t vec.Type, s string) ([]byte, bool) {
	opening, closing := brackets(t)
	inner, ok := enclosed(trimSpace(s), opening, closing)
	var items []string
	for ok && trimSpace(inner) != "" {
		var item string
		item, inner, ok = cutOutside(inner, ',')
		items = append(items, item)
	}
	switch {
	case !ok:
		return nil, false
	case t.ID == vec.Struct:
		return parseStruct(t, items)
	case t.ID == vec.Map:
		return parseMap(t, items)
	}
	var list []byte
	for i := 0; ok && i < len(items); i++ {
		list, ok = parseElement(list, t.Elem(), items[i])
	}
	return list, ok
}

func parseStruct(t vec.Type, items []string) (encoded []byte, ok bool) {
	members := slices.Repeat([]string{"NULL"}, len(t.Fields))
	for at, item := range items {
		if opening, _ := brackets(t); opening == '{' {
			var name string
			name, item, _ = cutOutside(item, ':')
			name = unquoted(trimSpace(name))
			at = slices.IndexFunc(t.Fields, func(f vec.Field) bool { return strings.EqualFold(f.Name, name) })
		}
		if at < 0 || at >= len(members) {
			return nil, false
		}
		members[at] = item
	}
	for i, member := range members {
		if encoded, ok = parseElement(encoded, t.Fields[i].Type, member); !ok {
			return nil, false
		}
	}
	return encoded, true
}

func parseMap(t vec.Type, items []string) (encoded []byte, ok bool) {
	seen := map[string]bool{string(vec.NullElement): true}
	for _, item := range items {
		keyText, valueText, _ := cutOutside(item, '=')
		key, ok := parseElement(nil, t.Fields[0].Type, keyText)
		if !ok || seen[string(key)] || len(keyText) == len(item) {
			return nil, false
		}
		seen[string(key)] = true
		if encoded, ok = parseElement(append(vec.OpenNested(encoded), key...), t.Fields[1].Type, valueText); !ok {
			return nil, false
		}
		encoded = vec.CloseNested(encoded)
	}
	return encoded, true
}

func parseElement(dst []byte, t vec.Type, s string) ([]byte, bool) {
	if s = trimSpace(s); strings.EqualFold(s, "null") {
		return vec.AppendNull(dst), true
	}
	v, ok := TryParse(t, unquoted(s))
	return vec.AppendElement(dst, t, v), ok
}

// cutOutside cuts s at the first separator outside quotes and brackets, and reports whether those are closed.
func cutOutside(s string, separator byte) (before, after string, ok bool) {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\'', '"':
			if i = closingQuote(s, i); i == len(s) {
				return s, "", false
			}
		case '[', '{', '(':
			depth++
		case ']', '}', ')':
			depth--
		case separator:
			if depth == 0 {
				return s[:i], s[i+1:], true
			}
		}
	}
	return s, "", depth == 0
}

// closingQuote returns where the quote at start is closed, or len(s).
func closingQuote(s string, start int) int {
	for i := start + 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[start]:
			return i
		}
	}
	return len(s)
}

func unquoted(s string) string {
	if s == "" || s[0] != '\'' && s[0] != '"' || closingQuote(s, 0) != len(s)-1 {
		return s
	}
	plain := make([]byte, 0, len(s))
	for i := 1; i < len(s)-1; i++ {
		if s[i] == '\\' {
			i++
		}
		plain = append(plain, s[i])
	}
	return vec.AsString(plain)
}
