package function

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

var typeNames = map[string]vec.ID{
	"boolean": vec.Boolean, "bool": vec.Boolean, "logical": vec.Boolean,
	"tinyint": vec.TinyInt, "int1": vec.TinyInt, "byte": vec.TinyInt,
	"smallint": vec.SmallInt, "int2": vec.SmallInt, "int16": vec.SmallInt, "short": vec.SmallInt,
	"integer": vec.Integer, "int": vec.Integer, "int4": vec.Integer, "int32": vec.Integer, "signed": vec.Integer,
	"bigint": vec.BigInt, "int8": vec.BigInt, "int64": vec.BigInt, "long": vec.BigInt,
	"hugeint": vec.HugeInt, "int128": vec.HugeInt,
	"utinyint": vec.UTinyInt, "uint8": vec.UTinyInt, "usmallint": vec.USmallInt, "uint16": vec.USmallInt,
	"uinteger": vec.UInteger, "uint32": vec.UInteger, "ubigint": vec.UBigInt, "uint64": vec.UBigInt,
	"float": vec.Float, "float4": vec.Float, "real": vec.Float,
	"double": vec.Double, "float8": vec.Double, "double precision": vec.Double,
	"decimal": vec.Decimal, "dec": vec.Decimal, "numeric": vec.Decimal,
	"varchar": vec.Varchar, "text": vec.Varchar, "string": vec.Varchar, "char": vec.Varchar, "bpchar": vec.Varchar,
	"character": vec.Varchar, "character varying": vec.Varchar, "char varying": vec.Varchar,
	"nvarchar": vec.Varchar, "json": vec.Varchar,
	"blob": vec.Blob, "bytea": vec.Blob, "binary": vec.Blob, "varbinary": vec.Blob,
	"uuid": vec.UUID, "guid": vec.UUID,
	"date": vec.Date, "time": vec.Time, "time without time zone": vec.Time,
	"timestamp": vec.Timestamp, "datetime": vec.Timestamp, "timestamp without time zone": vec.Timestamp,
	"timestamp_us": vec.Timestamp, "timestamp_ntz": vec.Timestamp,
	"timestamptz": vec.TimestampTZ, "timestamp with time zone": vec.TimestampTZ, "timestamp_ltz": vec.TimestampTZ,
	"interval": vec.Interval, "null": vec.Null, "void": vec.Null,
}

var missingTypes = []string{
	"uhugeint", "uint128", "bit", "bitstring", "bignum", "varint", "enum", "union", "variant", "geometry",
	"timetz", "time with time zone", "time_ns", "timestamp_s", "timestamp_ms", "timestamp_ns",
}

// LookupType returns the type that is not nested with a name and parameters, as in DECIMAL(15, 2).
func LookupType(name string, params ...int) (vec.Type, error) {
	lower := strings.ToLower(name)
	id, found := typeNames[lower]
	switch one := len(params) == 1; {
	case slices.Contains(missingTypes, lower):
		return vec.Type{}, fmt.Errorf("the type %s is not supported", strings.ToUpper(name))
	case !found:
		return vec.Type{}, fmt.Errorf("unknown type %q%s", name, diag.Suggest(name, slices.Sorted(maps.Keys(typeNames))))
	case id == vec.Decimal:
		return decimalType(params)
	case one && id == vec.Float && params[0] > 24: // bits of precision
		return double.typ, nil
	case len(params) == 0, one && (id == vec.Varchar || id == vec.Blob || id == vec.Float):
		return id.Type(), nil
	case one && (id == vec.Timestamp || id == vec.TimestampTZ || id == vec.Time):
		if params[0] != 6 {
			return vec.Type{}, fmt.Errorf("a %s precision other than 6 is not supported", id.Type())
		}
		return id.Type(), nil
	}
	return vec.Type{}, fmt.Errorf("the type %s does not take these parameters", id.Type())
}

func decimalType(params []int) (vec.Type, error) {
	switch len(params) {
	case 0:
		params = []int{18, 3}
	case 1:
		params = []int{params[0], 0}
	}
	precision, scale := params[0], params[1]
	if len(params) > 2 || precision < 1 || precision > vec.MaxDecimalDigits || scale < 0 || scale > precision {
		return vec.Type{}, fmt.Errorf("DECIMAL takes a precision from 1 to %d and a scale from 0 to the precision", vec.MaxDecimalDigits)
	}
	return vec.DecimalOf(precision, scale), nil
}

func isExact(t vec.Type) bool { return t.IsInteger() || t.ID == vec.Decimal }

func isFloat(t vec.Type) bool { return t.Kind() == vec.FloatKind }

func isWide(t vec.Type) bool { return t.Kind() == vec.WideKind }

func isTimestamp(t vec.Type) bool { return anyTimestamp.accepts(t) }

// wholeDigits returns the most digits that an exact type has before the point.
func wholeDigits(t vec.Type) int {
	switch t.ID {
	case vec.TinyInt, vec.UTinyInt:
		return 3
	case vec.SmallInt, vec.USmallInt:
		return 5
	case vec.Integer, vec.UInteger:
		return 10
	case vec.BigInt:
		return 19
	case vec.UBigInt:
		return 20
	case vec.HugeInt:
		return vec.MaxDecimalDigits + 1
	}
	return int(t.Precision - t.Scale)
}

// forms holds a variant of something for each Go form that a value can have.
type forms[T any] struct{ bool, int, float, wide, period, text T }

func (f forms[T]) of(t vec.Type) T {
	if t.ID == vec.Boolean {
		return f.bool
	}
	return [...]T{vec.IntKind: f.int, vec.FloatKind: f.float, vec.WideKind: f.wide, vec.IntervalKind: f.period, vec.TextKind: f.text}[t.Kind()]
}

// funcs holds the Go functions that do one thing for each form of value.
type funcs = forms[*logical.Func]
