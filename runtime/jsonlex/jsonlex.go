// Package jsonlex checks JSON text and finds where its values end, for files and for functions.
package jsonlex

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const (
	maxDepth = 1000
	// Failed is the offset that a method returns once it has set the Lexer's Err.
	Failed = -1
)

var (
	stringStops = simd.BytesOf("\"\\\x00\x01\x02\x03\x04\x05\x06\a\b\t\n\v\f\r\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f")
	digitStops  = simd.BytesOf("0123456789").Others()
)

// Lexer leaps over strings and digits by masks, made with vector instructions, of the bytes that stop them.
type Lexer struct {
	Text                    string
	StringMarks, DigitMarks simd.Mask
	// Depth counts the arrays and objects that are open.
	Depth int
	// Err is what was wrong, and ErrAt where.
	Err   error
	ErrAt int
}

// Reset starts on a text, and keeps the masks' memory.
func (l *Lexer) Reset(text string) {
	l.Text, l.Depth, l.Err = text, 0, nil
	l.StringMarks, l.DigitMarks = stringStops.Mark(l.StringMarks, text), digitStops.Mark(l.DigitMarks, text)
}

// ByteAt is 0 past the end.
func (l *Lexer) ByteAt(at int) byte {
	if uint(at) < uint(len(l.Text)) {
		return l.Text[at]
	}
	return 0
}

// IsSpace reports whether c may stand between tokens.
func IsSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t') }

// SkipSpace returns the first offset from at on that holds no space.
func (l *Lexer) SkipSpace(at int) int {
	for at < len(l.Text) && IsSpace(l.Text[at]) {
		at++
	}
	return at
}

// Fail sets Err.
func (l *Lexer) Fail(at int, err error) int {
	l.Err, l.ErrAt = err, at
	return Failed
}

// Expected fails for want of something.
func (l *Lexer) Expected(at int, what string) int {
	if l.SkipSpace(at) >= len(l.Text) {
		return l.Fail(max(0, len(l.Text)-1), errors.New("the JSON is cut off: expected "+what))
	}
	found, _ := utf8.DecodeRuneInString(l.Text[at:])
	return l.Fail(at, fmt.Errorf("invalid JSON: expected %s, found %q", what, found))
}

// Value returns the end of the value that starts at an offset.
func (l *Lexer) Value(at int) int {
	switch c := l.ByteAt(at); {
	case c == '"':
		return l.String(at)
	case c-'0' <= 9 || c == '-' && l.ByteAt(at+1) != 'I':
		return l.number(at)
	case c == '{':
		return l.Members(at, func(_ string, start int) int { return l.Value(start) })
	case c == '[':
		return l.Elements(at, l.Value)
	}
	// Python and DuckDB write the last three.
	for _, word := range [...]string{"null", "true", "false", "NaN", "Infinity", "-Infinity"} {
		if strings.HasPrefix(l.Text[at:], word) {
			return at + len(word)
		}
	}
	return l.Expected(at, "a value")
}

// String returns the end of the string that starts at an offset.
func (l *Lexer) String(at int) int {
	for at++; ; at += 2 {
		at = min(l.StringMarks.Next(at), len(l.Text))
		switch c := l.ByteAt(at); {
		case c == '"':
			return at + 1
		case c != '\\':
			return l.Expected(at, "a closing quote")
		case l.ByteAt(at+1) == 'u':
			if at+6 > len(l.Text) || strings.Trim(l.Text[at+2:at+6], "0123456789abcdefABCDEF") != "" {
				return l.Fail(at, errors.New(`invalid JSON: \u needs four hexadecimal digits`))
			}
		case strings.IndexByte(`"\/bfnrt`, l.ByteAt(at+1)) < 0:
			return l.Expected(at+1, "an escape")
		}
	}
}

func (l *Lexer) number(at int) int {
	if l.Text[at] == '-' {
		at++
	}
	end := l.digits(at)
	if end > at+1 && l.Text[at] == '0' {
		return l.Fail(at, errors.New("invalid JSON: a number starts with 0"))
	}
	if l.ByteAt(end) == '.' {
		end = l.digits(end + 1)
	}
	if l.ByteAt(end)|0x20 == 'e' {
		if sign := l.ByteAt(end + 1); sign == '+' || sign == '-' {
			end++
		}
		end = l.digits(end + 1)
	}
	return end
}

func (l *Lexer) digits(at int) int {
	if end := min(l.DigitMarks.Next(at), len(l.Text)); end > at {
		return end
	}
	return l.Expected(at, "a digit")
}

// Elements calls visit, which returns the end of a value, with the start of each in an array.
func (l *Lexer) Elements(at int, visit func(start int) int) int { return l.items(at, ']', visit) }

// Members is Elements for an object. A key is as it is written, in quotes.
func (l *Lexer) Members(at int, visit func(key string, start int) int) int {
	return l.items(at, '}', func(at int) int {
		key, start := l.Key(at)
		if start == Failed {
			return Failed
		}
		return visit(key, start)
	})
}

func (l *Lexer) items(at int, closing byte, visit func(start int) int) int {
	if l.Depth++; l.Depth > maxDepth {
		return l.Fail(at, fmt.Errorf("the JSON is nested more than %d deep", maxDepth))
	}
	at = l.SkipSpace(at + 1)
	for more := l.ByteAt(at) != closing; more; {
		if at = visit(at); at == Failed {
			return Failed
		}
		at = l.SkipSpace(at)
		if more = l.ByteAt(at) == ','; more {
			at = l.SkipSpace(at + 1)
		} else if l.ByteAt(at) != closing {
			return l.Expected(at, "',' or '"+string(closing)+"'")
		}
	}
	l.Depth--
	return at + 1
}

// Key returns a member's key and the start of its value.
func (l *Lexer) Key(at int) (key string, start int) {
	if l.ByteAt(at) != '"' {
		return "", l.Expected(at, "a key in double quotes")
	}
	end := l.String(at)
	if end == Failed {
		return "", Failed
	}
	colon := l.SkipSpace(end)
	if l.ByteAt(colon) != ':' {
		return "", l.Expected(colon, "':'")
	}
	return l.Text[at:end], l.SkipSpace(colon + 1)
}

// TextOf returns what a checked string stands for, and any other value as it is written.
func TextOf(raw string) string {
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
