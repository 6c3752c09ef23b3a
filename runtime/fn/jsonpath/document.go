// Package jsonpath has the functions of JSON text. It is a package apart
// because it links encoding/json into a program.
package jsonpath

import (
	"encoding/json"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// value is the text of one JSON value that is known to be valid, with no space around it.
type value string

// Valid reports whether text is JSON.
func Valid(text string) bool { return json.Valid(vec.AsBytes(text)) }

func parse(text string) (value, error) {
	if !Valid(text) {
		return "", vec.Fault("invalid JSON: " + spell.Quote(text))
	}
	return value(strings.TrimSpace(text)), nil
}

// next splits the first value or key off what remains of an array or object.
func next(s string) (first value, rest string) {
	at := 0
	for depth := 0; depth > 0 || !isSeparator(s[at]) && s[at] != ']' && s[at] != '}'; at++ {
		switch s[at] {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case '"':
			at += stringLength(s[at:]) - 1
		}
	}
	return value(s[:at]), skipSeparators(s[at:])
}

func isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

func skipSeparators(s string) string {
	for isSeparator(s[0]) {
		s = s[1:]
	}
	return s
}

// stringLength measures the string that s starts with, quotes included.
func stringLength(s string) int {
	at := 1
	for ; s[at] != '"'; at++ {
		if s[at] == '\\' {
			at++
		}
	}
	return at + 1
}

// children gives the keys and values of an object, or the elements of an array with no key.
func (v value) children() iter.Seq2[value, value] {
	return func(yield func(key, child value) bool) {
		if v[0] != '[' && v[0] != '{' {
			return
		}
		for rest := skipSeparators(string(v[1:])); len(rest) > 1; {
			var key, child value
			if v[0] == '{' {
				key, rest = next(rest)
			}
			if child, rest = next(rest); !yield(key, child) {
				return
			}
		}
	}
}

func (v value) arrayLength() (n int64) {
	if v[0] == '[' {
		for range v.children() {
			n++
		}
	}
	return n
}

// text returns what a string stands for, and any other value as JSON.
func (v value) text() string {
	switch {
	case v[0] != '"':
		return v.compact()
	case !strings.Contains(string(v), `\`):
		return string(v[1 : len(v)-1])
	}
	var s string
	_ = json.Unmarshal(vec.AsBytes(string(v)), &s) // it is a valid string
	return s
}

func (v value) isFraction() bool {
	return (v[0] == '-' || v[0]-'0' <= 9) && strings.ContainsAny(string(v), ".eE")
}

// compact drops spaces, and gives each string and number its one usual spelling.
func (v value) compact() string {
	out := make([]byte, 0, len(v))
	for rest := string(v); rest != ""; {
		n := 1
		switch c := rest[0]; {
		case c == '"':
			n = stringLength(rest)
			out = spell.AppendJSONString(out, value(rest[:n]).text())
		case c == '-' || c-'0' <= 9:
			n = len(rest) - len(strings.TrimLeft(rest, "+-.0123456789eE"))
			out = appendNumber(out, value(rest[:n]))
		case c > ' ':
			out = append(out, c)
		}
		rest = rest[n:]
	}
	return vec.AsString(out)
}

func appendNumber(dst []byte, number value) []byte {
	if !number.isFraction() {
		return append(dst, number...)
	}
	x, err := strconv.ParseFloat(string(number), 64)
	if err != nil {
		return append(dst, number...)
	}
	if size := math.Abs(x); size >= 1e21 || size < 1e-6 && size != 0 {
		digits, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
		power, _ := strconv.Atoi(exponent)
		return append(dst, digits+"e"+strconv.Itoa(power)...)
	}
	if dst = strconv.AppendFloat(dst, x, 'f', -1, 64); x == math.Trunc(x) {
		dst = append(dst, ".0"...)
	}
	return dst
}

func (v value) typeName() string {
	switch v[0] {
	case '{':
		return "OBJECT"
	case '[':
		return "ARRAY"
	case '"':
		return "VARCHAR"
	case 't', 'f':
		return "BOOLEAN"
	case 'n':
		return "NULL"
	}
	if _, err := strconv.ParseUint(string(v), 10, 64); err == nil {
		return "UBIGINT"
	}
	if _, err := strconv.ParseInt(string(v), 10, 64); err == nil {
		return "BIGINT"
	}
	return "DOUBLE"
}
