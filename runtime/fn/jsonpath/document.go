// Package jsonpath has the functions of JSON text.
package jsonpath

import (
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/jsonlex"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// value is the text of one JSON value that is known to be valid, with no space around it.
type value string

// idleLexers keeps lexers for their masks.
var idleLexers = sync.Pool{New: func() any { return new(jsonlex.Lexer) }}

func lexerOf(text string) *jsonlex.Lexer {
	l := idleLexers.Get().(*jsonlex.Lexer)
	l.Reset(text)
	return l
}

func release(l *jsonlex.Lexer) {
	l.Text = ""
	idleLexers.Put(l)
}

// Valid reports whether text is JSON.
func Valid(text string) bool {
	return walk(text, nil, func(value) {}) == nil
}

// countElements returns the length of the array that starts at an offset, and its end.
func countElements(l *jsonlex.Lexer, at int) (n int64, end int) {
	end = l.Elements(at, func(start int) int { n++; return l.Value(start) })
	return n, end
}

func (v value) arrayLength() int64 {
	if v[0] != '[' {
		return 0
	}
	l := lexerOf(string(v))
	defer release(l)
	n, _ := countElements(l, 0)
	return n
}

// keys lists those of an object.
func (v value) keys() string {
	if v[0] != '{' {
		return ""
	}
	l := lexerOf(string(v))
	defer release(l)
	var keys []byte
	l.Members(0, func(key string, start int) int {
		keys = vec.AppendText(keys, jsonlex.TextOf(key))
		return l.Value(start)
	})
	return vec.AsString(keys)
}

// text returns what a string stands for, and any other value as JSON.
func (v value) text() string {
	if v[0] != '"' {
		return v.compact()
	}
	return jsonlex.TextOf(string(v))
}

func (v value) isFraction() bool {
	return (v[0] == '-' || v[0]-'0' <= 9) && strings.ContainsAny(string(v), ".eE")
}

// compact drops spaces, and gives each string and number its one usual spelling.
func (v value) compact() string {
	l := lexerOf(string(v))
	defer release(l)
	out := make([]byte, 0, len(v))
	for rest := string(v); rest != ""; {
		n := 1
		switch c := rest[0]; {
		case c == '"':
			start := len(v) - len(rest)
			n = l.String(start) - start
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
