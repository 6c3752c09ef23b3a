package fn

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const lowBits, highBits = 0x0101010101010101, 0x8080808080808080

func word(s string) uint64 { return binary.LittleEndian.Uint64(vec.AsBytes(s)) }

// continuations counts the bytes of a word that do not start a character.
func continuations(w uint64) int { return bits.OnesCount64(w &^ (w << 1) & highBits) }

// Length returns the number of characters in s.
func Length(s string) int64 {
	n := len(s)
	if n < 8 {
		for i := range len(s) {
			n -= int(vec.Bit(!utf8.RuneStart(s[i])))
		}
		return int64(n)
	}
	last := word(s[n-8:])
	for ; len(s) > 8; s = s[8:] {
		if w := word(s); w&highBits != 0 {
			n -= continuations(w)
		}
	}
	if last&highBits != 0 {
		n -= continuations(last >> (64 - 8*len(s)))
	}
	return int64(n)
}

// skipChars returns the offset after n characters, or len(s).
func skipChars(s string, n int64) int {
	at := 0
	for n > 8 && at+8 <= len(s) && word(s[at:])&highBits == 0 {
		at, n = at+8, n-8
	}
	for ; n > 0 && at < len(s); n-- {
		for at++; at < len(s) && !utf8.RuneStart(s[at]); {
			at++
		}
	}
	return at
}

// skipCharsBack returns the offset of the last n characters, or 0.
func skipCharsBack(s string, n int64) int {
	at := len(s)
	for ; n > 0 && at > 0; n -= vec.Bit(utf8.RuneStart(s[at])) {
		at--
	}
	return at
}

// farPosition is beyond any text or list, yet small enough to add to another.
const farPosition = 1 << 60

func bounded(position int64) int64 { return max(min(position, farPosition), -farPosition) }

// Substring returns n characters from a position, which counts from 1, or back from -1. A negative n takes those before.
func Substring(s string, position, n int64) string {
	position, n = bounded(position), bounded(n)
	if position < 0 {
		position += Length(s) + 1
	}
	start, end := max(position-1+min(n, 0), 0), position-1+max(n, 0)
	s = s[skipChars(s, start):]
	return s[:skipChars(s, end-start)]
}

// SubstringFrom is Substring to the end.
func SubstringFrom(s string, position int64) string {
	if position < 0 {
		return s[skipCharsBack(s, -bounded(position)):]
	}
	return s[skipChars(s, position-1):]
}

// Left returns the first n characters, or all but the last -n.
func Left(s string, n int64) string {
	if n < 0 {
		return s[:skipCharsBack(s, -bounded(n))]
	}
	return s[:skipChars(s, n)]
}

// Right returns the last n characters, or all but the first -n.
func Right(s string, n int64) string {
	if n < 0 {
		return s[skipChars(s, -bounded(n)):]
	}
	return s[skipCharsBack(s, n):]
}

// Concat2 joins two texts.
func Concat2(pad *vec.Pad, a, b string) string { return Concat3(pad, a, b, "") }

// Concat3 joins three texts.
func Concat3(pad *vec.Pad, a, b, c string) string {
	return pad.Text(append(append(append(pad.Room(len(a)+len(b)+len(c)), a...), b...), c...))
}
