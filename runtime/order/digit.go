package order

import (
	"math"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// A key that is not NULL is a sequence of digits: words that compare, unsigned,
// as the key does. A 64-bit value or a code has one, a 128-bit value two, and
// text one for every seven bytes.

// position names a digit of a list of keys.
type position struct {
	key   int
	depth int // bytes of the key that come before the digit
}

func (p position) nextKey() position { return position{key: p.key + 1} }

// column is a key with its values.
type column struct {
	*vec.Vector
	nullsFirst bool
	flip       uint64 // all ones if descending
	// spelled says that digits come from text, and not from numbers or codes.
	spelled bool
}

func newColumn(b *vec.Batch, k Key) column {
	v := b.Cols[k.Column]
	coded := v.Dict != nil && v.Dict.Sorted
	return column{v, k.NullsFirst, uint64(-vec.Bit(k.Descending)), v.Kind == vec.TextKind && !coded}
}

const signBit = 1 << 63

// numberDigits fills digits for rows of a column that is not spelled, and returns the position that follows.
func (c *column) numberDigits(digits []uint64, rows []int32, at position) position {
	digits, flip, ints := digits[:len(rows)], c.flip^signBit, c.Ints
	switch c.Kind {
	case vec.FloatKind:
		for i, row := range rows {
			digits[i] = uint64(vec.FloatKey(math.Float64frombits(uint64(ints[row])))) ^ flip
		}
	case vec.WideKind, vec.IntervalKind:
		for i, row := range rows {
			if x := c.wide(row); at.depth == 0 {
				digits[i] = uint64(x.Hi) ^ flip
			} else {
				digits[i] = x.Lo ^ c.flip
			}
		}
		if at.depth == 0 {
			return position{at.key, 8}
		}
	default:
		for i, row := range rows {
			digits[i] = uint64(ints[row]) ^ flip
		}
	}
	return at.nextKey()
}

func (c *column) wide(row int32) vec.Int128 {
	if c.Kind == vec.IntervalKind {
		return c.Periods()[row].Key()
	}
	return c.Wides[row]
}

func (c *column) text(row int32) string { return textAt(&c.Data, int(row)) }

// A digit of text is digitBytes bytes, then one more than the number of bytes
// that were left, or continues. So no digit is all zeros or all ones.
const (
	digitBytes = 7
	continues  = digitBytes + 2
)

func textDigit(s string, depth int) uint64 {
	left := len(s) - depth
	if left > digitBytes {
		return bigEndian(s[depth:])&^0xff | continues
	}
	var digit uint64
	if len(s) >= 8 {
		digit = bigEndian(s[len(s)-8:]) << uint(64-8*left)
	} else {
		for i := range left {
			digit |= uint64(s[depth+i]) << uint(56-8*i)
		}
	}
	return digit | uint64(left+1)
}

func bigEndian(s string) uint64 {
	_ = s[7]
	return uint64(s[0])<<56 | uint64(s[1])<<48 | uint64(s[2])<<40 | uint64(s[3])<<32 |
		uint64(s[4])<<24 | uint64(s[5])<<16 | uint64(s[6])<<8 | uint64(s[7])
}

// textDigits fills digits with those that follow prefix, which is expected at
// depth. Text that lacks it gets the lowest or the highest word.
func (c *column) textDigits(digits []uint64, rows []int32, depth int, prefix string) {
	for i, row := range rows {
		switch s := c.text(row); {
		case prefix == "" || strings.HasPrefix(s[depth:], prefix):
			digits[i] = textDigit(s, depth+len(prefix)) ^ c.flip
		case s[depth:] < prefix:
			digits[i] = c.flip
		default:
			digits[i] = ^c.flip
		}
	}
}

// commonPrefix returns the text that all the rows have at depth, and whether they all end with it.
func (c *column) commonPrefix(rows []int32, depth int) (prefix string, equal bool) {
	prefix, equal = c.text(rows[0])[depth:], true
	for _, row := range rows[1:] {
		s := c.text(row)[depth:]
		if !strings.HasPrefix(s, prefix) {
			n := 0
			for n < len(s) && s[n] == prefix[n] {
				n++
			}
			prefix, equal = prefix[:n], false
		}
		if equal = equal && len(s) == len(prefix); !equal && prefix == "" {
			break
		}
	}
	return prefix, equal
}

func (c *column) hasNull(rows []int32) bool {
	if c.Nulls != nil {
		for _, row := range rows {
			if c.Nulls[row] {
				return true
			}
		}
	}
	return false
}

// splitNulls moves the NULL rows to their end, keeping the order otherwise,
// and returns the number of rows in the first of the two parts.
func (c *column) splitNulls(rows []int32, spare []uint64) int {
	if c.Nulls == nil {
		return len(rows) * int(vec.Bit(!c.nullsFirst))
	}
	later, first := vec.Recast[int32](spare), 0
	for i, row := range rows {
		rows[first], later[i-first] = row, row
		first += int(vec.Bit(c.Nulls[row] == c.nullsFirst))
	}
	copy(rows[first:], later)
	return first
}
