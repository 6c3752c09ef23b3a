package simd

import "strings"

// maxNeedle bounds the work that a false candidate can cause.
const maxNeedle = 64

// Index is strings.Index, made for long texts in which the needle's first byte is common.
func Index(text, needle string) int {
	at := 0
	for 1 < len(needle) && len(needle) <= maxNeedle {
		skipped, candidate := skipBulk(text[at:], needle)
		at += skipped
		if !candidate {
			break
		}
		if strings.HasPrefix(text[at:], needle) {
			return at
		}
		at++
	}
	if i := strings.Index(text[at:], needle); i >= 0 {
		return at + i
	}
	return -1
}

// KeepContaining clears the bits of the rows that lack a needle, which is not empty.
// Row i is text[starts[i]:starts[i+1]].
func (m Mask) KeepContaining(text string, starts []int, needle string) {
	text = text[:starts[len(starts)-1]]
	cleared := 0 // the words before this one are finished
	var found uint64
	for row := 0; ; row++ {
		i := Index(text[starts[row]:], needle)
		if i < 0 {
			break
		}
		at := starts[row] + i
		for starts[row+1] <= at {
			row++
		}
		for ; cleared < row/64; cleared++ {
			m[cleared] &= found
			found = 0
		}
		found |= bit(at+len(needle) <= starts[row+1]) << (row & 63)
	}
	for ; cleared < len(m); cleared++ {
		m[cleared] &= found
		found = 0
	}
}
