package jsonfile

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"

	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
)

// key is a member's name. Rows mostly repeat the spelling and order of their keys, so each foretells the next.
type key struct {
	name string // as last spelt, if it is a column's
	lead string // all from the comma to the value, as last seen
	// The first bytes of a lead are compared as words, under masks.
	words, masks [3]uint64
	next         *key
	spans        []span // for each row of the batch, if the column is wanted
}

// span is the place of a value, and is empty for a member that a row lacks.
type span struct{ start, end int32 }

const (
	shortLead = 24
	// margin is more than foretoldMembers reads past the start of a member.
	margin = 256
)

func (k *key) setLead(lead string) {
	k.lead = strings.Clone(lead)
	var padded [shortLead]byte
	n := copy(padded[:], lead)
	for i := range k.words {
		k.words[i] = binary.LittleEndian.Uint64(padded[8*i:])
		k.masks[i] = 1<<(8*max(0, n-8*i)) - 1
	}
}

// foretoldMembers reads members for as long as each has the expected key and a short, simple value.
// It starts and stops at a brace or comma. Most of a scan's time is spent here, so
// it calls nothing, and checks bounds once for each member.
func (p *parser) foretoldMembers(row, at int, previous *key) (int, *key) {
	text := unsafe.Pointer(unsafe.StringData(p.Text))
	for at < len(p.Text)-margin {
		k := previous.next
		if k == nil || len(k.lead) > shortLead ||
			(wordAt(text, at+1)^k.words[0])&k.masks[0]|(wordAt(text, at+9)^k.words[1])&k.masks[1]|(wordAt(text, at+17)^k.words[2])&k.masks[2] != 0 {
			break
		}
		start := at + 1 + len(k.lead)
		end := start
		switch c := byte(wordAt(text, start)); {
		case c == '"':
			if end = nearMark(p.StringMarks, start+1); byte(wordAt(text, end)) != '"' {
				return at, previous
			}
			end++
		case c-'1' <= 8 || c == '0' && byte(wordAt(text, start+1))-'0' > 9:
			if end = nearMark(p.DigitMarks, start); byte(wordAt(text, end)) == '.' && byte(wordAt(text, end+1))-'0' <= 9 {
				end = nearMark(p.DigitMarks, end+1)
			}
		case uint32(wordAt(text, start)) == 'n'|'u'<<8|'l'<<16|'l'<<24:
			end += len("null")
		default:
			return at, previous
		}
		after := byte(wordAt(text, end))
		if after != ',' && after != '}' {
			break
		}
		if k.spans != nil {
			k.spans[row] = span{int32(start), int32(end)}
		}
		if at, previous = end, k; after == '}' {
			break
		}
	}
	return at, previous
}

func wordAt(base unsafe.Pointer, offset int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(base, offset))[:])
}

// nearMark is marks.Next if that is within 56 bytes, and otherwise gives the byte after them.
func nearMark(marks simd.Mask, at int) int {
	return at + bits.TrailingZeros64(wordAt(unsafe.Pointer(unsafe.SliceData(marks)), at>>3)>>(at&7)|1<<56)
}
