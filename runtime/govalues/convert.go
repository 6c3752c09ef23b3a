// Package govalues connects plans to a program's own values: slices and iterators
// are tables, and results are slices of structs. It knows no field of any struct.
// Generated code gives it a Loader for each table and a Reader for each result.
package govalues

import (
	"encoding/binary"
	"errors"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-gen/sqlc-gen/runtime"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Converter makes the conversions that need memory or can fail. It keeps the first
// failure for later, so that each conversion is an expression. It belongs to one goroutine.
type Converter struct {
	err     error
	arena   mem.Arena
	scratch []byte
}

// Err returns the first failure.
func (c *Converter) Err() error { return c.err }

// Fail notes a failure.
func (c *Converter) Fail(message string) {
	if c.err == nil {
		c.err = errors.New(message)
	}
}

// WideDecimal returns d as a DECIMAL(precision, scale). It fails rather than round.
func (c *Converter) WideDecimal(d runtime.Decimal, precision, scale int) vec.Int128 {
	x, exact := d.Unscaled(precision, scale)
	if !exact {
		c.Fail(d.String() + " does not fit " + vec.DecimalOf(precision, scale).String())
	}
	return x
}

// Decimal is WideDecimal for up to 18 digits.
func (c *Converter) Decimal(d runtime.Decimal, precision, scale int) int64 {
	return int64(c.WideDecimal(d, precision, scale).Lo)
}

// Narrow returns a HUGEINT, such as a sum, as an int64.
func (c *Converter) Narrow(x vec.Int128) int64 {
	narrow, fits := x.Narrow()
	if !fits {
		c.Fail("overflow: " + runtime.NewWideDecimal(x, 0).String() + " does not fit an int64")
	}
	return narrow
}

// Present reports whether an element is not NULL, and fails if it is.
func (c *Converter) Present(e vec.Element) bool {
	if e.IsNull() {
		c.Fail("a list, struct or map holds a NULL where its Go type has no pointer")
	}
	return !e.IsNull()
}

// Blob returns a copy of b as text.
func (c *Converter) Blob(b []byte) string { return c.arena.Keep(nil, vec.AsString(b)) }

// Scratch returns an empty buffer in which to encode a nested value.
func (c *Converter) Scratch() []byte { return c.scratch[:0] }

// Nested returns the value that was appended to Scratch.
func (c *Converter) Nested(encoded []byte) string {
	c.scratch = encoded
	return c.Blob(encoded)
}

// Elements yields the elements of a list, or the entries of a map.
func Elements(value string) iter.Seq[vec.Element] {
	return func(yield func(vec.Element) bool) {
		for rest := value; rest != ""; {
			var e vec.Element
			if e, rest = vec.NextElement(rest); !yield(e) {
				return
			}
		}
	}
}

// SortEntries orders the encoded entries of a Go map by key, so that equal maps are equal values.
func SortEntries(encoded []byte) {
	for _, e := range slices.Sorted(Elements(strings.Clone(vec.AsString(encoded)))) {
		encoded = encoded[copy(encoded, e):]
	}
}

// UUID returns the SQL form of an id.
func UUID(id [16]byte) vec.Int128 {
	return vec.Int128{Hi: int64(binary.BigEndian.Uint64(id[:8]) ^ 1<<63), Lo: binary.BigEndian.Uint64(id[8:])}
}

// UUIDBytes inverts UUID.
func UUIDBytes(x vec.Int128) (id [16]byte) {
	binary.BigEndian.PutUint64(id[:8], uint64(x.Hi)^1<<63)
	binary.BigEndian.PutUint64(id[8:], x.Lo)
	return id
}

// Micros returns the SQL form of an instant, which drops its nanoseconds.
func Micros(t time.Time) int64 { return t.UnixMicro() }

// Entry splits an entry of a map.
func Entry(e vec.Element) (key, value vec.Element) {
	key, rest := vec.NextElement(e.Text())
	return key, vec.Element(rest)
}
