package jsonfile

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/chunk"
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const (
	maxDepth = 1000
	// failed is the offset that a method returns once it has set the lexer's fault.
	failed = -1
)

var (
	stringStops = simd.BytesOf("\"\\\x00\x01\x02\x03\x04\x05\x06\a\b\t\n\v\f\r\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f")
	digitStops  = simd.BytesOf("0123456789").Others()
)

// lexer checks JSON text and finds where its values end. It leaps over strings
// and digits by masks, made with vector instructions, of the bytes that stop them.
type lexer struct {
	text                    string
	stringMarks, digitMarks simd.Mask
	depth                   int
	fault                   *chunk.Fault
}

func (l *lexer) reset(text string) {
	l.text, l.depth, l.fault = text, 0, nil
	l.stringMarks, l.digitMarks = stringStops.Mark(l.stringMarks, text), digitStops.Mark(l.digitMarks, text)
}

// byteAt is 0 past the end.
func (l *lexer) byteAt(at int) byte {
	if uint(at) < uint(len(l.text)) {
		return l.text[at]
	}
	return 0
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t') }

func (l *lexer) skipSpace(at int) int {
	for at < len(l.text) && isSpace(l.text[at]) {
		at++
	}
	return at
}

func (l *lexer) fail(at int, err error) int {
	l.fault = &chunk.Fault{At: at, Err: err}
	return failed
}

func (l *lexer) expected(at int, what string) int {
	if l.skipSpace(at) >= len(l.text) {
		return l.fail(max(0, len(l.text)-1), errors.New("the JSON is cut off: expected "+what))
	}
	found, _ := utf8.DecodeRuneInString(l.text[at:])
	return l.fail(at, fmt.Errorf("invalid JSON: expected %s, found %q", what, found))
}

// value returns the end of the value that starts at an offset.
func (l *lexer) value(at int) int {
	switch c := l.byteAt(at); {
	case c == '"':
		return l.string(at)
	case c-'0' <= 9 || c == '-' && l.byteAt(at+1) != 'I':
		return l.number(at)
	case c == '{':
		return l.members(at, func(_ string, start int) int { return l.value(start) })
	case c == '[':
		return l.elements(at, l.value)
	}
	// Python and DuckDB write the last three.
	for _, word := range [...]string{"null", "true", "false", "NaN", "Infinity", "-Infinity"} {
		if strings.HasPrefix(l.text[at:], word) {
			return at + len(word)
		}
	}
	return l.expected(at, "a value")
}

func (l *lexer) string(at int) int {
	for at++; ; at += 2 {
		at = min(l.stringMarks.Next(at), len(l.text))
		switch c := l.byteAt(at); {
		case c == '"':
			return at + 1
		case c != '\\':
			return l.expected(at, "a closing quote")
		case l.byteAt(at+1) == 'u':
			if at+6 > len(l.text) || strings.Trim(l.text[at+2:at+6], "0123456789abcdefABCDEF") != "" {
				return l.fail(at, errors.New(`invalid JSON: \u needs four hexadecimal digits`))
			}
		case strings.IndexByte(`"\/bfnrt`, l.byteAt(at+1)) < 0:
			return l.expected(at+1, "an escape")
		}
	}
}

func (l *lexer) number(at int) int {
	if l.text[at] == '-' {
		at++
	}
	end := l.digits(at)
	if end > at+1 && l.text[at] == '0' {
		return l.fail(at, errors.New("invalid JSON: a number starts with 0"))
	}
	if l.byteAt(end) == '.' {
		end = l.digits(end + 1)
	}
	if l.byteAt(end)|0x20 == 'e' {
		if sign := l.byteAt(end + 1); sign == '+' || sign == '-' {
			end++
		}
		end = l.digits(end + 1)
	}
	return end
}

func (l *lexer) digits(at int) int {
	if end := min(l.digitMarks.Next(at), len(l.text)); end > at {
		return end
	}
	return l.expected(at, "a digit")
}

// elements calls visit, which returns the end of a value, with the start of each in an array.
func (l *lexer) elements(at int, visit func(start int) int) int { return l.items(at, ']', visit) }

// members is elements for an object. A key is as it is written, in quotes.
func (l *lexer) members(at int, visit func(key string, start int) int) int {
	return l.items(at, '}', func(at int) int {
		key, start := l.key(at)
		if start == failed {
			return failed
		}
		return visit(key, start)
	})
}

func (l *lexer) items(at int, closing byte, visit func(start int) int) int {
	if l.depth++; l.depth > maxDepth {
		return l.fail(at, fmt.Errorf("the JSON is nested more than %d deep", maxDepth))
	}
	at = l.skipSpace(at + 1)
	for more := l.byteAt(at) != closing; more; {
		if at = visit(at); at == failed {
			return failed
		}
		at = l.skipSpace(at)
		if more = l.byteAt(at) == ','; more {
			at = l.skipSpace(at + 1)
		} else if l.byteAt(at) != closing {
			return l.expected(at, "',' or '"+string(closing)+"'")
		}
	}
	l.depth--
	return at + 1
}

// key returns a member's key and the start of its value.
func (l *lexer) key(at int) (key string, start int) {
	if l.byteAt(at) != '"' {
		return "", l.expected(at, "a key in double quotes")
	}
	end := l.string(at)
	if end == failed {
		return "", failed
	}
	colon := l.skipSpace(end)
	if l.byteAt(colon) != ':' {
		return "", l.expected(colon, "':'")
	}
	return l.text[at:end], l.skipSpace(colon + 1)
}

// textOf returns what a checked string stands for, and any other value as it is written.
func textOf(raw string) string {
	if raw[0] != '"' {
		return raw
	}
	if inner := raw[1 : len(raw)-1]; strings.IndexByte(inner, '\\') < 0 {
		return inner
	}
	return unescape(raw[1 : len(raw)-1])
}

// unescape gives half of a surrogate pair the replacement character.
func unescape(s string) string {
	plain := make([]byte, 0, len(s))
	for {
		before, after, found := strings.Cut(s, `\`)
		if plain = append(plain, before...); !found {
			return vec.AsString(plain)
		}
		if after[0] != 'u' {
			plain, s = append(plain, "\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, after[0])]), after[1:]
			continue
		}
		r := hexRune(after[1:5])
		if s = after[5:]; strings.HasPrefix(s, `\u`) {
			if pair := utf16.DecodeRune(r, hexRune(s[2:6])); pair != utf8.RuneError {
				r, s = pair, s[6:]
			}
		}
		plain = utf8.AppendRune(plain, r)
	}
}

func hexRune(digits string) (r rune) {
	for _, c := range []byte(digits) {
		r = r<<4 | rune(c&15+c>>6*9)
	}
	return r
}
