package avro

import (
	"encoding/binary"
	"math"
	"unicode/utf8"

	"github.com/twmb/avro"

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// maxDecimalDigits bounds a decimal that is too long for SQL, and is spelled as text.
const maxDecimalDigits = 1000

// number is a meaning of a varint. Its range is before scaling, and it is scaled by times/per.
type number struct {
	id                 vec.ID
	lo, hi, times, per int64
}

const maxMillis, maxMicros = math.MaxInt64 / 1000, math.MaxInt64

// numbers are listed by type and logical type.
var numbers = map[[2]string]number{
	{"int", ""}:                        {vec.Integer, math.MinInt32, math.MaxInt32, 1, 1},
	{"int", "date"}:                    {vec.Date, -math.MaxInt32, math.MaxInt32, 1, 1},
	{"int", "time-millis"}:             {vec.Time, 0, vec.MicrosPerDay / 1000, 1000, 1},
	{"long", ""}:                       {vec.BigInt, math.MinInt64, math.MaxInt64, 1, 1},
	{"long", "time-micros"}:            {vec.Time, 0, vec.MicrosPerDay, 1, 1},
	{"long", "timestamp-millis"}:       {vec.TimestampTZ, -maxMillis, maxMillis, 1000, 1},
	{"long", "timestamp-micros"}:       {vec.TimestampTZ, -maxMicros, maxMicros, 1, 1},
	{"long", "timestamp-nanos"}:        {vec.TimestampTZ, math.MinInt64, math.MaxInt64, 1, 1000},
	{"long", "local-timestamp-millis"}: {vec.Timestamp, -maxMillis, maxMillis, 1000, 1},
	{"long", "local-timestamp-micros"}: {vec.Timestamp, -maxMicros, maxMicros, 1, 1},
	{"long", "local-timestamp-nanos"}:  {vec.Timestamp, math.MinInt64, math.MaxInt64, 1, 1000},
}

// leafOf returns nil unless s is a type with no parts. As the specification
// asks, a logical type that is unknown or misplaced is passed over.
func leafOf(s *avro.SchemaNode) *node {
	switch s.Type {
	case "null":
		return null
	case "int", "long":
		meaning, ok := numbers[[2]string{s.Type, s.LogicalType}]
		if !ok {
			meaning = numbers[[2]string{s.Type}]
		}
		return &node{typ: meaning.id.Type(), shape: varint, read: meaning.read}
	case "enum":
		return enumOf(s.Symbols)
	case "boolean":
		return leaf(fixed, 1, vec.Boolean.Type(), func(b []byte) (vec.Value, bool) { return vec.BoolValue(b[0] != 0), b[0] <= 1 })
	case "float":
		return leaf(fixed, 4, vec.Float.Type(), func(b []byte) (vec.Value, bool) {
			return vec.FloatValue(float64(math.Float32frombits(binary.LittleEndian.Uint32(b)))), true
		})
	case "double":
		return leaf(fixed, 8, vec.Double.Type(), func(b []byte) (vec.Value, bool) {
			return vec.IntValue(int64(binary.LittleEndian.Uint64(b))), true
		})
	case "string", "bytes":
		t, parse := meaningOfBytes(s)
		return leaf(counted, 0, t, parse)
	case "fixed":
		t, parse := meaningOfBytes(s)
		return leaf(fixed, s.Size, t, parse)
	}
	return nil
}

func (n number) read(c *cursor) vec.Value {
	x := c.long()
	if x < n.lo || x > n.hi {
		c.fail(errBadValue)
	}
	if n.per > 1 {
		x = civil.FloorDiv(x, n.per)
	}
	return vec.IntValue(x * n.times)
}

func enumOf(symbols []string) *node {
	n := &node{typ: vec.Varchar.Type(), shape: varint}
	if len(symbols) == 0 {
		return &node{typ: n.typ, shape: optional} // no value is valid
	}
	n.symbols = &vec.Dict{Values: symbols}
	n.read = func(c *cursor) vec.Value {
		code := c.index(len(symbols))
		return vec.Value{Int: int64(code), Str: symbols[code]}
	}
	return n
}

// parser gives the value that some bytes stand for, if they are valid.
type parser func([]byte) (vec.Value, bool)

func leaf(shape shape, size int, t vec.Type, parse parser) *node {
	return &node{typ: t, shape: shape, size: size, read: func(c *cursor) vec.Value {
		n := int64(size)
		if shape == counted {
			n = c.long()
		}
		b := c.take(n)
		if c.err != nil {
			return vec.NullValue
		}
		v, ok := parse(b)
		if !ok {
			c.fail(errBadValue)
		}
		return v
	}}
}

func meaningOfBytes(s *avro.SchemaNode) (vec.Type, parser) {
	switch logical, isFixed := s.LogicalType, s.Type == "fixed"; {
	case logical == "uuid" && s.Type == "string":
		return vec.UUID.Type(), func(b []byte) (vec.Value, bool) { return spell.TryParse(vec.UUID.Type(), vec.AsString(b)) }
	case s.Type == "string":
		return vec.Varchar.Type(), func(b []byte) (vec.Value, bool) { return vec.TextValue(vec.AsString(b)), utf8.Valid(b) }
	case logical == "uuid" && isFixed && s.Size == 16:
		return vec.UUID.Type(), func(b []byte) (vec.Value, bool) {
			x, _ := wide.FromBigEndian(b)
			x.Hi ^= math.MinInt64
			return vec.WideValue(x), true
		}
	case logical == "duration" && isFixed && s.Size == 12:
		return vec.Interval.Type(), func(b []byte) (vec.Value, bool) {
			d := avro.DurationFromBytes(b)
			period := vec.Period{Months: int32(d.Months), Days: int32(d.Days), Micros: int64(d.Milliseconds) * 1000}
			return vec.PeriodValue(period), period.Months|period.Days >= 0
		}
	case logical == "decimal" && 0 < s.Precision && s.Precision <= maxDecimalDigits && 0 <= s.Scale && s.Scale <= s.Precision:
		return decimalOf(s.Precision, s.Scale)
	}
	return vec.Blob.Type(), func(b []byte) (vec.Value, bool) { return vec.TextValue(vec.AsString(b)), true }
}

func decimalOf(precision, scale int) (vec.Type, parser) {
	if precision > vec.MaxDecimalDigits {
		return vec.Varchar.Type(), func(b []byte) (vec.Value, bool) {
			if len(b) > maxDecimalDigits {
				return vec.NullValue, false
			}
			return vec.TextValue(avro.RatFromBytes(b, scale).FloatString(scale)), true
		}
	}
	t, limit := vec.DecimalOf(precision, scale), wide.Pow10(precision)
	return t, func(b []byte) (vec.Value, bool) {
		x, ok := wide.FromBigEndian(b)
		return wide.Value(x, t), ok && wide.Below(x, limit)
	}
}
