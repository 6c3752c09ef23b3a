package parquet

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// storage says how a leaf's stored values become those of its SQL type.
type storage struct {
	typ      vec.Type
	physical format.Type
	// width is the bytes of a plain value, counting a boolean as one; 0 if they vary.
	width int
	// adjust, if set, finishes integers in place, and reports whether all are valid.
	adjust func(values []int64) bool
	// parse, if set, makes a value from its bytes, and reports whether it is valid.
	parse func(b []byte) (vec.Value, bool)
}

func plainWidth(e *format.SchemaElement) int {
	switch e.Type.V {
	case format.Boolean:
		return 1
	case format.Int32, format.Float:
		return 4
	case format.Int64, format.Double:
		return 8
	case format.Int96:
		return 12
	case format.FixedLenByteArray:
		return int(max(e.TypeLength.V, 0))
	}
	return 0
}

var plainTypes = map[format.Type]vec.ID{
	format.Boolean: vec.Boolean, format.Int32: vec.Integer, format.Int64: vec.BigInt, format.Int96: vec.Timestamp,
	format.Float: vec.Float, format.Double: vec.Double, format.ByteArray: vec.Blob, format.FixedLenByteArray: vec.Blob,
}

// storageOf passes over an annotation that is unknown or does not suit the physical type.
func storageOf(e *format.SchemaElement) storage {
	s := storage{typ: plainTypes[e.Type.V].Type(), physical: e.Type.V, width: plainWidth(e)}
	annotation := annotationOf(e)
	if decimal, ok := annotation.(*format.DecimalType); ok {
		s.asDecimal(int(decimal.Precision), int(decimal.Scale))
		return s
	}
	switch s.physical {
	case format.Int32, format.Int64:
		s.annotateInteger(annotation)
	case format.Int96:
		s.parse = parseInt96
	case format.ByteArray, format.FixedLenByteArray:
		s.annotateBytes(annotation)
		if e.ConvertedType == known(deprecated.Interval) && s.width == 12 {
			s.typ, s.parse = vec.Interval.Type(), parseInterval
		}
	}
	return s
}

// annotationOf returns the logical type, or the one that an older converted type stands for.
func annotationOf(e *format.SchemaElement) format.LogicalTypeValue {
	if e.LogicalType.Value != nil || !e.ConvertedType.Valid {
		return e.LogicalType.Value
	}
	millis, micros := format.TimeUnit{Value: &format.MilliSeconds{}}, format.TimeUnit{Value: &format.MicroSeconds{}}
	switch t := e.ConvertedType.V; t {
	case deprecated.UTF8, deprecated.Enum, deprecated.Json:
		return &format.StringType{}
	case deprecated.Decimal:
		return &format.DecimalType{Precision: e.Precision.V, Scale: e.Scale.V}
	case deprecated.Date:
		return &format.DateType{}
	case deprecated.TimeMillis:
		return &format.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &format.TimeType{Unit: micros}
	case deprecated.TimestampMillis:
		return &format.TimestampType{Unit: millis}
	case deprecated.TimestampMicros:
		return &format.TimestampType{Unit: micros}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{BitWidth: 8 << (t - deprecated.Uint8)}
	case deprecated.Int8, deprecated.Int16, deprecated.Int32, deprecated.Int64:
		return &format.IntType{BitWidth: 8 << (t - deprecated.Int8), IsSigned: true}
	}
	return nil
}

var integerTypes = map[format.IntType]vec.ID{
	{BitWidth: 8, IsSigned: true}: vec.TinyInt, {BitWidth: 16, IsSigned: true}: vec.SmallInt,
	{BitWidth: 32, IsSigned: true}: vec.Integer, {BitWidth: 64, IsSigned: true}: vec.BigInt,
	{BitWidth: 8}: vec.UTinyInt, {BitWidth: 16}: vec.USmallInt, {BitWidth: 32}: vec.UInteger, {BitWidth: 64}: vec.UBigInt,
}

func (s *storage) annotateInteger(annotation format.LogicalTypeValue) {
	switch a := annotation.(type) {
	case *format.IntType:
		if id, ok := integerTypes[*a]; ok && (a.BitWidth == 64) == (s.width == 8) {
			s.typ = id.Type()
		}
		if s.typ.ID == vec.UBigInt {
			s.parse = func(b []byte) (vec.Value, bool) { return vec.IntValue(int64(binary.LittleEndian.Uint64(b))), true }
		}
	case *format.DateType:
		if s.width == 4 {
			s.typ = vec.Date.Type()
		}
	case *format.TimeType:
		s.typ, s.adjust = vec.Time.Type(), toMicros(a.Unit)
	case *format.TimestampType:
		if s.typ, s.adjust = vec.Timestamp.Type(), toMicros(a.Unit); a.IsAdjustedToUTC {
			s.typ.ID = vec.TimestampTZ
		}
	case *format.NullType:
		s.typ = vec.Null.Type()
	}
}

func toMicros(unit format.TimeUnit) func([]int64) bool {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return func(values []int64) bool {
			for i, x := range values {
				if values[i] = x * 1000; values[i]/1000 != x {
					return false
				}
			}
			return true
		}
	case *format.NanoSeconds:
		return func(values []int64) bool {
			for i, x := range values {
				values[i] = x / 1000
			}
			return true
		}
	}
	return nil
}

func (s *storage) annotateBytes(annotation format.LogicalTypeValue) {
	switch annotation.(type) {
	case *format.StringType, *format.EnumType, *format.JsonType:
		s.typ = vec.Varchar.Type()
	case *format.UUIDType:
		if s.width == 16 {
			s.typ, s.parse = vec.UUID.Type(), parseUUID
		}
	case *format.Float16Type:
		if s.width == 2 {
			s.typ, s.parse = vec.Float.Type(), parseFloat16
		}
	}
}

// asDecimal makes a DOUBLE of a decimal that has more digits than ours can.
func (s *storage) asDecimal(precision, scale int) {
	integer := s.physical == format.Int32 || s.physical == format.Int64
	switch {
	case precision < 1 || scale < 0 || scale > precision || !integer && s.typ.ID != vec.Blob:
	case integer:
		if scale <= vec.ShortDecimalDigits {
			s.typ = vec.DecimalOf(min(precision, vec.ShortDecimalDigits), scale)
		}
	case precision > vec.MaxDecimalDigits:
		s.typ = vec.Double.Type()
		s.parse = func(b []byte) (vec.Value, bool) { return vec.FloatValue(approximate(b) / math.Pow10(scale)), true }
	default:
		t, limit := vec.DecimalOf(precision, scale), wide.Pow10(precision)
		s.typ, s.parse = t, func(b []byte) (vec.Value, bool) {
			x, ok := wide.FromBigEndian(b)
			return wide.Value(x, t), ok && wide.Below(x, limit)
		}
	}
}

func approximate(b []byte) (x float64) {
	for i, c := range b {
		if x = x*256 + float64(c); i == 0 {
			x = float64(int8(c))
		}
	}
	return x
}

// parseInt96 reads nanoseconds of the day and a Julian day.
func parseInt96(b []byte) (vec.Value, bool) {
	const julianEpoch = 2440588
	days := int64(int32(binary.LittleEndian.Uint32(b[8:]))) - julianEpoch
	nanos := time.Duration(binary.LittleEndian.Uint64(b))
	micros, fits := vec.Product(days, vec.MicrosPerDay).Add(vec.Widen(nanos.Microseconds())).Narrow()
	return vec.IntValue(micros), fits
}

func parseInterval(b []byte) (vec.Value, bool) {
	part := func(i int) uint32 { return binary.LittleEndian.Uint32(b[4*i:]) }
	return vec.PeriodValue(vec.Period{Months: int32(part(0)), Days: int32(part(1)), Micros: 1000 * int64(part(2))}), true
}

func parseUUID(b []byte) (vec.Value, bool) {
	x, _ := wide.FromBigEndian(b)
	x.Hi ^= math.MinInt64
	return vec.WideValue(x), true
}

func parseFloat16(b []byte) (vec.Value, bool) {
	bits := binary.LittleEndian.Uint16(b)
	exponent, fraction := int(bits>>10&31), float64(bits&1023)
	x := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		x = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction == 0:
		x = math.Inf(1)
	case exponent == 31:
		x = math.NaN()
	}
	return vec.FloatValue(math.Copysign(x, float64(int16(bits)))), true
}
