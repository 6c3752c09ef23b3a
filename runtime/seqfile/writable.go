package seqfile

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// input reads what Java's DataOutput and Hadoop's WritableUtils write. Once it is short, it gives zeros.
type input struct {
	rest  []byte
	short bool
}

// done reports whether exactly all the bytes have been read.
func (in *input) done() bool { return !in.short && len(in.rest) == 0 }

func (in *input) take(n int64) (b []byte) {
	if uint64(n) > uint64(len(in.rest)) {
		in.rest, in.short = nil, true
		return nil
	}
	b, in.rest = in.rest[:n], in.rest[n:]
	return b
}

func (in *input) unsigned(size int64) (x int64) {
	for _, b := range in.take(size) {
		x = x<<8 | int64(b)
	}
	return x
}

// number reads a signed number of some bytes.
func (in *input) number(size int64) int64 {
	spare := 64 - 8*size
	return in.unsigned(size) << spare >> spare
}

// varint reads a number whose first byte is either itself, or its sign and length.
func (in *input) varint() int64 {
	switch first := in.number(1); {
	case first >= -112:
		return first
	case first >= -120:
		return in.unsigned(-112 - first)
	default:
		return ^in.unsigned(-120 - first)
	}
}

func (in *input) text() []byte { return in.take(in.varint()) }

// writable is a class of keys or values.
type writable struct {
	id   vec.ID
	read func(*input) vec.Value
	// holdsText marks the classes that Hive keeps rows in.
	holdsText bool
}

func integer(id vec.ID, size int64) writable {
	return writable{id: id, read: func(in *input) vec.Value { return vec.IntValue(in.number(size)) }}
}

func textValue(b []byte) vec.Value { return vec.TextValue(vec.AsString(b)) }

// writables are listed by the last part of their names, since Hive has its own copies of some.
var writables = map[string]writable{
	"Text":            {vec.Varchar, func(in *input) vec.Value { return textValue(in.text()) }, true},
	"BytesWritable":   {vec.Blob, func(in *input) vec.Value { return textValue(in.take(in.number(4))) }, true},
	"NullWritable":    {id: vec.Varchar, read: func(*input) vec.Value { return vec.NullValue }},
	"BooleanWritable": {id: vec.Boolean, read: func(in *input) vec.Value { return vec.BoolValue(in.number(1) != 0) }},
	"ByteWritable":    integer(vec.TinyInt, 1),
	"ShortWritable":   integer(vec.SmallInt, 2),
	"IntWritable":     integer(vec.Integer, 4),
	"LongWritable":    integer(vec.BigInt, 8),
	"DoubleWritable":  integer(vec.Double, 8),
	"VIntWritable":    {id: vec.BigInt, read: func(in *input) vec.Value { return vec.IntValue(in.varint()) }},
	"VLongWritable":   {id: vec.BigInt, read: func(in *input) vec.Value { return vec.IntValue(in.varint()) }},
	"FloatWritable": {id: vec.Float, read: func(in *input) vec.Value {
		return vec.FloatValue(float64(math.Float32frombits(uint32(in.number(4)))))
	}},
}

// writableOf reads a class that it does not know as its bytes.
func writableOf(class string) writable {
	if w, ok := writables[class[strings.LastIndexByte(class, '.')+1:]]; ok && strings.HasPrefix(class, "org.apache.hadoop.") {
		return w
	}
	return writable{id: vec.Blob, read: func(in *input) vec.Value { return textValue(in.take(int64(len(in.rest)))) }}
}

var errNotUTF8 = damaged("a text is not UTF-8")

// decode reads all of b as one value. It takes an input to use, so that none is allocated.
func (w writable) decode(in *input, b []byte) (vec.Value, error) {
	*in = input{rest: b}
	switch v := w.read(in); {
	case !in.done():
		return v, damaged("a key or value does not fit its class")
	case w.id == vec.Varchar && !utf8.ValidString(v.Str):
		return v, errNotUTF8
	default:
		return v, nil
	}
}
