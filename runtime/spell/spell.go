// Package spell converts between SQL values and text, as casts to and from VARCHAR do.
package spell

import (
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// Append appends the text of v, which has type t and is not NULL.
func Append(dst []byte, t vec.Type, v vec.Value) []byte {
	switch t.ID {
	case vec.Varchar:
		return append(dst, v.Str...)
	case vec.Boolean:
		return strconv.AppendBool(dst, v.Bool())
	case vec.Float:
		return AppendFloat32(dst, v.Float())
	case vec.Double:
		return AppendFloat(dst, v.Float())
	case vec.Decimal, vec.HugeInt, vec.UBigInt:
		return AppendDecimal(dst, wide.Of(v, t), int(t.Precision), int(t.Scale))
	case vec.Blob:
		return AppendBlob(dst, v.Str)
	case vec.UUID:
		return AppendUUID(dst, v.Wide())
	case vec.Date:
		return AppendDate(dst, v.Int)
	case vec.Time:
		return AppendTime(dst, v.Int)
	case vec.Timestamp:
		return AppendTimestamp(dst, v.Int)
	case vec.TimestampTZ:
		return AppendTimestampTZ(dst, v.Int)
	case vec.Interval:
		return AppendInterval(dst, v.Period())
	case vec.List, vec.Struct, vec.Map:
		return appendNested(dst, t, v.Str)
	}
	return AppendInt(dst, v.Int)
}

// Column returns Append for the values of a column. The commonest types spare each value its copy into a vec.Value.
func Column(t vec.Type) func(dst []byte, column *vec.Vector, i int) []byte {
	ints := func(spell func([]byte, int64) []byte) func([]byte, *vec.Vector, int) []byte {
		return func(dst []byte, column *vec.Vector, i int) []byte { return spell(dst, column.Ints[i]) }
	}
	switch t.ID {
	case vec.Varchar:
		return func(dst []byte, column *vec.Vector, i int) []byte { return append(dst, column.Texts()[i]...) }
	case vec.Double:
		return func(dst []byte, column *vec.Vector, i int) []byte { return AppendFloat(dst, column.Floats()[i]) }
	case vec.Integer, vec.BigInt:
		return ints(AppendInt)
	case vec.Date:
		return ints(AppendDate)
	case vec.Timestamp:
		return ints(AppendTimestamp)
	case vec.Decimal:
		if precision, scale := int(t.Precision), int(t.Scale); t.Kind() == vec.IntKind {
			return ints(func(dst []byte, x int64) []byte { return AppendDecimal(dst, vec.Widen(x), precision, scale) })
		}
	}
	return func(dst []byte, column *vec.Vector, i int) []byte { return Append(dst, t, column.Get(i)) }
}

// Parse reads s as a value of type t. A VARCHAR result is s itself.
func Parse(t vec.Type, s string) (vec.Value, error) {
	v, ok := TryParse(t, s)
	if !ok {
		return vec.NullValue, Invalid(s, t)
	}
	return v, nil
}

// TryParse is Parse without the cost of an error.
func TryParse(t vec.Type, s string) (vec.Value, bool) {
	switch t.ID {
	case vec.Varchar:
		return vec.TextValue(s), true
	case vec.Boolean:
		b, ok := ParseBool(s)
		return vec.BoolValue(b), ok
	case vec.Float:
		x, ok := ParseFloat32(s)
		return vec.FloatValue(x), ok
	case vec.Double:
		x, ok := ParseFloat(s)
		return vec.FloatValue(x), ok
	case vec.Decimal, vec.HugeInt, vec.UBigInt:
		x, ok := parseScaled(s, int(t.Scale))
		return wide.Value(x, t), ok && wide.Fits(x, t)
	case vec.Blob:
		b, ok := ParseBlob(s)
		return vec.TextValue(b), ok
	case vec.UUID:
		x, ok := ParseUUID(s)
		return vec.WideValue(x), ok
	case vec.Date:
		return intValue(ParseDate(s))
	case vec.Time:
		return intValue(ParseTime(s))
	case vec.Timestamp:
		return intValue(ParseTimestamp(s))
	case vec.TimestampTZ:
		return intValue(ParseTimestampTZ(s))
	case vec.Interval:
		p, ok := ParseInterval(s)
		return vec.PeriodValue(p), ok
	case vec.List, vec.Struct, vec.Map:
		encoded, ok := parseNested(t, s)
		return vec.TextValue(vec.AsString(encoded)), ok
	case vec.Null:
		return vec.NullValue, false
	}
	x, ok := ParseInt(s)
	lo, hi := t.Range()
	return vec.IntValue(x), ok && lo <= x && x <= hi
}

func intValue(x int64, ok bool) (vec.Value, bool) { return vec.IntValue(x), ok }

// Invalid returns the error for text that is no value of type t.
func Invalid(s string, t vec.Type) error {
	return vec.Fault("cannot convert " + Quote(s) + " to " + t.String())
}

// Quote makes the start of a user's text fit to show in a message.
func Quote(s string) string {
	const shown = 80
	if len(s) > shown {
		return strconv.Quote(strings.ToValidUTF8(s[:shown], "")) + "..."
	}
	return strconv.Quote(s)
}

// ParseBool reads true, t, yes, y, 1 or their opposites, in any case.
func ParseBool(s string) (value, ok bool) {
	switch strings.ToLower(s) {
	case "true", "t", "yes", "y", "1":
		return true, true
	case "false", "f", "no", "n", "0":
		return false, true
	}
	return false, false
}

// IsSpace reports whether c is ASCII white space.
func IsSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func isDigit(c byte) bool { return c-'0' <= 9 }

func trimSpace(s string) string {
	for s != "" && IsSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return SkipSpace(s)
}

// SkipSpace returns s without the spaces that it starts with.
func SkipSpace(s string) string {
	for s != "" && IsSpace(s[0]) {
		s = s[1:]
	}
	return s
}

// cursor consumes text from the front.
type cursor struct{ rest string }

// peek returns the next byte, or 0 at the end.
func (c *cursor) peek() byte {
	if c.rest == "" {
		return 0
	}
	return c.rest[0]
}

func (c *cursor) take(b byte) bool {
	found := c.rest != "" && c.rest[0] == b
	if found {
		c.rest = c.rest[1:]
	}
	return found
}

// takeWord takes a word written in any case.
func (c *cursor) takeWord(word string) bool {
	found := len(c.rest) >= len(word) && strings.EqualFold(c.rest[:len(word)], word)
	if found {
		c.rest = c.rest[len(word):]
	}
	return found
}

// takeSign takes a sign if there is one, and reports whether it is a minus.
func (c *cursor) takeSign() bool { return !c.take('+') && c.take('-') }

func (c *cursor) skipSpace() { c.rest = SkipSpace(c.rest) }

// number takes from one to maxDigits digits.
func (c *cursor) number(maxDigits int) (x int64, ok bool) {
	n := 0
	for ; n < min(maxDigits, len(c.rest)) && isDigit(c.rest[n]); n++ {
		x = x*10 + int64(c.rest[n]-'0')
	}
	c.rest = c.rest[n:]
	return x, n > 0
}

// millionths takes a fraction if there is one, dropping digits after the sixth.
func (c *cursor) millionths() (x int64) {
	if c.take('.') {
		for unit := int64(100_000); isDigit(c.peek()); unit /= 10 {
			x += unit * int64(c.rest[0]-'0')
			c.rest = c.rest[1:]
		}
	}
	return x
}
