package fn

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Lower converts to lower case.
func Lower(pad *vec.Pad, s string) string { return withCase(pad, s, 'A', unicode.ToLower) }

// Upper converts to upper case. Unlike Go, it knows of the capital sharp s.
func Upper(pad *vec.Pad, s string) string {
	return withCase(pad, s, 'a', func(r rune) rune {
		if r == 'ß' {
			return 'ẞ'
		}
		return unicode.ToUpper(r)
	})
}

// withCase flips the 26 letters from first on, eight bytes at a time, and converts what is not ASCII.
func withCase(pad *vec.Pad, s string, first byte, convert func(rune) rune) string {
	out := pad.Room(len(s))
	for s != "" {
		switch {
		case len(s) >= 8 && word(s)&highBits == 0:
			out, s = binary.LittleEndian.AppendUint64(out, flipLetters(word(s), first)), s[8:]
		case s[0] < utf8.RuneSelf:
			out, s = append(out, s[0]^byte(vec.Bit(s[0]-first < 26))<<5), s[1:]
		default:
			r, size := utf8.DecodeRuneInString(s)
			out, s = utf8.AppendRune(out, convert(r)), s[size:]
		}
	}
	return pad.Text(out)
}

// flipLetters takes ASCII, in which an addition sets a byte's high bit just if that is past a bound.
func flipLetters(w uint64, first byte) uint64 {
	from, past := w+lowBits*uint64(0x80-first), w+lowBits*uint64(0x80-first-26)
	return w ^ from&^past&highBits>>2
}
