// Package vec defines how SQL values are held: types, single values, column
// vectors, and the interfaces through which batches of rows enter and leave a query.
package vec

import (
	"slices"
	"strconv"
	"strings"
)

// ID names a family of SQL types.
type ID uint8

// The SQL type families. Null is the type of an untyped NULL.
const (
	Null ID = iota
	Boolean
	TinyInt
	SmallInt
	Integer
	BigInt
	HugeInt
	UTinyInt
	USmallInt
	UInteger
	UBigInt
	Float
	Double
	Decimal // an integer scaled by 10^Scale
	Varchar
	Blob
	UUID        // the 128 bits with the highest flipped, so that signed order is byte order
	Date        // days since 1970
	Time        // microseconds since midnight
	Timestamp   // microseconds since 1970
	TimestampTZ // an instant, held like Timestamp and shown in UTC
	Interval
	List
	Struct
	Map
)

var idNames = [...]string{
	"NULL", "BOOLEAN", "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT",
	"UTINYINT", "USMALLINT", "UINTEGER", "UBIGINT", "FLOAT", "DOUBLE", "DECIMAL",
	"VARCHAR", "BLOB", "UUID", "DATE", "TIME", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE",
	"INTERVAL", "LIST", "STRUCT", "MAP",
}

// Kind is a way of holding values. Operators know only kinds, of which there
// are few, so that each is written for five cases and not for every SQL type.
type Kind uint8

// The kinds, with the Go type that each has in a loop.
const (
	IntKind      Kind = iota // int64 (bool for BOOLEAN): whatever fits in 64 signed bits
	FloatKind                // float64: DOUBLE, and FLOAT rounded to single precision
	WideKind                 // Int128: HUGEINT, UBIGINT, UUID and long decimals
	IntervalKind             // Period
	TextKind                 // string: VARCHAR, BLOB, and nested values in their encoding
)

// The most digits that a decimal of IntKind and of WideKind can have.
const (
	ShortDecimalDigits = 18
	MaxDecimalDigits   = 38
)

// Type is a SQL type.
type Type struct {
	ID               ID
	Precision, Scale uint8
	// Fields are a struct's members, a list's one element, or a map's key and value.
	Fields []Field
}

// Field is a named column or struct member.
type Field struct {
	Name string
	Type Type
	// NotNull is a checked fact about a column. Members never set it.
	NotNull bool
}

// Type returns the type of a family that has no parameters.
func (id ID) Type() Type { return Type{ID: id} }

// DecimalOf returns DECIMAL(precision, scale).
func DecimalOf(precision, scale int) Type {
	return Type{ID: Decimal, Precision: uint8(precision), Scale: uint8(scale)}
}

// ListOf returns the type of lists of elem.
func ListOf(elem Type) Type { return Type{ID: List, Fields: []Field{{Type: elem}}} }

// StructOf returns the struct type with the given members.
func StructOf(members ...Field) Type { return Type{ID: Struct, Fields: members} }

// MapOf returns the type of maps from key to value.
func MapOf(key, value Type) Type {
	return Type{ID: Map, Fields: []Field{{Name: "key", Type: key}, {Name: "value", Type: value}}}
}

// Elem returns the type of a list's elements, or of a map's entries.
func (t Type) Elem() Type {
	if t.ID == Map {
		return StructOf(t.Fields...)
	}
	return t.Fields[0].Type
}

// Kind returns how values of the type are held.
func (t Type) Kind() Kind {
	switch t.ID {
	case Float, Double:
		return FloatKind
	case HugeInt, UBigInt, UUID:
		return WideKind
	case Interval:
		return IntervalKind
	case Varchar, Blob, List, Struct, Map:
		return TextKind
	case Decimal:
		if t.Precision > ShortDecimalDigits {
			return WideKind
		}
	}
	return IntKind
}

// IsInteger reports whether t is an integer type of any width.
func (t Type) IsInteger() bool { return TinyInt <= t.ID && t.ID <= UBigInt }

// IsNumeric reports whether t is an integer, floating-point or decimal type.
func (t Type) IsNumeric() bool { return TinyInt <= t.ID && t.ID <= Decimal }

// IsNested reports whether t is a list, struct or map type.
func (t Type) IsNested() bool { return t.ID >= List }

// Range returns the least and greatest value of a type of IntKind.
func (t Type) Range() (lo, hi int64) {
	switch t.ID {
	case Boolean:
		return 0, 1
	case TinyInt, SmallInt, Integer:
		hi = 1<<(8<<(t.ID-TinyInt)-1) - 1
		return -hi - 1, hi
	case UTinyInt, USmallInt, UInteger:
		return 0, 1<<(8<<(t.ID-UTinyInt)) - 1
	case Decimal:
		for range t.Precision {
			hi = hi*10 + 9
		}
		return -hi, hi
	}
	return -1 << 63, 1<<63 - 1
}

// Equal reports whether t and u are the same type.
func (t Type) Equal(u Type) bool {
	return t.ID == u.ID && t.Precision == u.Precision && t.Scale == u.Scale &&
		slices.EqualFunc(t.Fields, u.Fields, func(a, b Field) bool { return a.Name == b.Name && a.Type.Equal(b.Type) })
}

// String spells the type in SQL.
func (t Type) String() string {
	switch t.ID {
	case Decimal:
		return "DECIMAL(" + strconv.Itoa(int(t.Precision)) + "," + strconv.Itoa(int(t.Scale)) + ")"
	case List:
		return t.Elem().String() + "[]"
	case Map:
		return "MAP(" + t.Fields[0].Type.String() + ", " + t.Fields[1].Type.String() + ")"
	case Struct:
		members := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			members[i] = QuoteName(f.Name) + " " + f.Type.String()
		}
		return "STRUCT(" + strings.Join(members, ", ") + ")"
	}
	return idNames[t.ID]
}

// QuoteName puts name in double quotes unless it is a plain word.
func QuoteName(name string) string {
	plain := name != ""
	for i, c := range []byte(name) {
		plain = plain && (c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' || i > 0 && '0' <= c && c <= '9')
	}
	if plain {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// Kinds returns the kind of each field.
func Kinds(fields []Field) []Kind {
	kinds := make([]Kind, len(fields))
	for i, f := range fields {
		kinds[i] = f.Type.Kind()
	}
	return kinds
}
