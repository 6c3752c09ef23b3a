package fn

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// MaxText is the size in bytes beyond which a function that multiplies text refuses.
const MaxText = 1 << 28

// ErrTooLong is that refusal.
const ErrTooLong = vec.Fault("the result would be longer than 256 MiB")

// ByteLength returns the number of bytes in s.
func ByteLength(s string) int64 { return int64(len(s)) }

// BitLength returns the number of bits in s.
func BitLength(s string) int64 { return 8 * int64(len(s)) }

// Position returns where part first occurs in s, from 1, or 0.
func Position(s, part string) int64 {
	at := strings.Index(s, part)
	if at < 0 {
		return 0
	}
	return Length(s[:at]) + 1
}

func isBlank(r rune) bool { return r == ' ' || r > unicode.MaxASCII && unicode.Is(unicode.Zs, r) }

// Trim removes spaces from both ends.
func Trim(s string) string { return strings.TrimFunc(s, isBlank) }

// TrimLeft removes spaces from the start.
func TrimLeft(s string) string { return strings.TrimLeftFunc(s, isBlank) }

// TrimRight removes spaces from the end.
func TrimRight(s string) string { return strings.TrimRightFunc(s, isBlank) }

// SplitPart returns the nth part of s between separators, from 1 or back from -1. An empty separator parts characters.
func SplitPart(s, separator string, n int64) string {
	if separator == "" {
		return Substring(s, n, 1)
	}
	if n < 0 {
		n += int64(strings.Count(s, separator)) + 2
	}
	if len(separator) == 1 {
		return partBetween(s, separator[0], n)
	}
	for part := range strings.SplitSeq(s, separator) {
		if n--; n == 0 {
			return part
		}
	}
	return ""
}

// partBetween finds separators eight bytes at a time, since a search for each costs more than a short part does.
func partBetween(s string, separator byte, n int64) string {
	if n < 1 {
		return ""
	}
	start, at := 0, 0
	for ; at+8 <= len(s); at += 8 {
		w := word(s[at:]) ^ lowBits*uint64(separator)
		for found := ^(w&^highBits + ^uint64(highBits) | w) & highBits; found != 0; found &= found - 1 {
			end := at + bits.TrailingZeros64(found)/8
			if n--; n == 0 {
				return s[start:end]
			}
			start = end + 1
		}
	}
	for ; at < len(s); at++ {
		if s[at] == separator {
			if n--; n == 0 {
				return s[start:at]
			}
			start = at + 1
		}
	}
	if n > 1 {
		return ""
	}
	return s[start:]
}

// Split returns the list of the parts of s between separators. A NULL separator parts nothing.
func Split(pad *vec.Pad, s, separator string, noSeparator bool) string {
	if s == "" || noSeparator {
		return EncodeText(pad, s, false)
	}
	list := pad.Room(len(s) + len(s)/4 + 16)
	for part := range strings.SplitSeq(s, separator) {
		list = vec.AppendText(list, part)
	}
	return pad.Text(list)
}

// Replace replaces each occurrence of old, unless that is empty.
func Replace(pad *vec.Pad, s, old, replacement string) (string, error) {
	if old == "" {
		return s, nil
	}
	if growth := len(replacement) - len(old); growth*len(s) > MaxText && growth*strings.Count(s, old) > MaxText {
		return "", ErrTooLong
	}
	before, after, found := strings.Cut(s, old)
	if !found {
		return s, nil
	}
	out := pad.Room(len(s) + len(replacement))
	for ; found; before, after, found = strings.Cut(after, old) {
		out = append(append(out, before...), replacement...)
	}
	return pad.Text(append(out, before...)), nil
}

// Translate replaces each character of from by the one at its position in to, or by nothing.
func Translate(s, from, to string) string {
	return strings.Map(func(r rune) rune {
		at := strings.IndexRune(from, r)
		if at < 0 {
			return r
		}
		for _, replacement := range to[skipChars(to, Length(from[:at])):] {
			return replacement
		}
		return -1
	}, s)
}

// Repeat returns n copies of s.
func Repeat(s string, n int64) (string, error) {
	if s == "" || n <= 0 {
		return "", nil
	}
	if n > int64(MaxText/len(s)) {
		return "", ErrTooLong
	}
	return strings.Repeat(s, int(n)), nil
}

// padding returns s cut to n characters, and what fills it out to n.
func padding(s string, n int64, fill string) (cut, pad string, err error) {
	cut = s[:skipChars(s, n)]
	missing, unit := bounded(n)-Length(cut), Length(fill)
	if missing <= 0 {
		return cut, "", nil
	}
	if unit == 0 {
		return "", "", vec.Fault("cannot pad with empty text")
	}
	pad, err = Repeat(fill, missing/unit)
	return cut, pad + Left(fill, missing%unit), err
}

// PadLeft makes s n characters long, by cutting it or by filling before it.
func PadLeft(s string, n int64, fill string) (string, error) {
	s, pad, err := padding(s, n, fill)
	return pad + s, err
}

// PadRight makes s n characters long, by cutting it or by filling after it.
func PadRight(s string, n int64, fill string) (string, error) {
	s, pad, err := padding(s, n, fill)
	return s + pad, err
}

// Reverse reverses the characters of s. Marks and joined characters stay with the one they follow.
func Reverse(s string) string {
	const joiner = '\u200d'
	reversed := make([]byte, len(s))
	start, previous := 0, rune(0)
	for at, r := range s {
		if r <= unicode.MaxLatin1 || !unicode.IsMark(r) && r != joiner && previous != joiner {
			copy(reversed[len(s)-at:], s[start:at])
			start = at
		}
		previous = r
	}
	copy(reversed, s[start:])
	return vec.AsString(reversed)
}

// FirstCode returns the code point of the first character, or ifEmpty.
func FirstCode(s string, ifEmpty int64) int64 {
	if r, size := utf8.DecodeRuneInString(s); size > 0 {
		return int64(r)
	}
	return ifEmpty
}

// Char returns the character with a code point, and whether there is one.
func Char(code int64) (string, bool) {
	return string(rune(code)), code == int64(rune(code)) && utf8.ValidRune(rune(code))
}

// Levenshtein returns the fewest insertions, deletions and changes of a byte that turn a into b.
func Levenshtein(a, b string) int64 {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			diagonal, row[j+1] = row[j+1], min(diagonal+int(vec.Bit(a[i] != b[j])), row[j]+1, row[j+1]+1)
		}
	}
	return int64(row[len(b)])
}
