package fn

import (
	"strings"
	"unicode"
)

// Capitalize puts the first letter of each word in upper case and the rest in lower case. Spaces part words.
func Capitalize(s string) string {
	previous := ' '
	return strings.Map(func(r rune) rune {
		starts := previous == ' '
		if previous = r; starts {
			return unicode.ToTitle(r)
		}
		return unicode.ToLower(r)
	}, s)
}

// PositionFrom is Position that starts looking at a character.
func PositionFrom(part, s string, start int64) int64 {
	if start < 1 {
		return 0
	}
	if at := Position(SubstringFrom(s, start), part); at > 0 {
		return at + start - 1
	}
	return 0
}

// FirstParts returns the text before the nth separator, or after the -nth from the end.
func FirstParts(s, separator string, n int64) string {
	if separator == "" {
		return ""
	}
	parts := strings.Split(s, separator)
	if count := int64(len(parts)); n < 0 {
		parts = parts[max(0, count+n):]
	} else {
		parts = parts[:min(n, count)]
	}
	return strings.Join(parts, separator)
}

// PositiveRemainder is RemainderChecked with a negative result moved up by the divisor.
func PositiveRemainder(a, b int64) (int64, bool) {
	r, ok := RemainderChecked(a, b)
	if r < 0 && b > 0 {
		r += b
	}
	return r, ok
}
