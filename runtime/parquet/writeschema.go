package parquet

import (
	"math/bits"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// schemaOf lists the elements of a file with these columns, depth first.
func schemaOf(fields []vec.Field) []format.SchemaElement {
	schema := appendElements(nil, "schema", vec.StructOf(fields...), format.Required)
	schema[0].RepetitionType.Reset()
	return schema
}

func appendElements(schema []format.SchemaElement, name string, t vec.Type, repetition format.FieldRepetitionType) []format.SchemaElement {
	e := format.SchemaElement{Name: name, RepetitionType: known(repetition)}
	group := func(name string, children int32) format.SchemaElement {
		return format.SchemaElement{Name: name, RepetitionType: known(format.Repeated), NumChildren: known(children)}
	}
	switch t.ID {
	case vec.List:
		e.NumChildren, e.ConvertedType, e.LogicalType.Value = known[int32](1), known(deprecated.List), &format.ListType{}
		return appendElements(append(schema, e, group("list", 1)), "element", t.Elem(), format.Optional)
	case vec.Map:
		e.NumChildren, e.ConvertedType, e.LogicalType.Value = known[int32](1), known(deprecated.Map), &format.MapType{}
		schema = appendElements(append(schema, e, group("key_value", 2)), "key", t.Fields[0].Type, format.Required)
		return appendElements(schema, "value", t.Fields[1].Type, format.Optional)
	case vec.Struct:
		e.NumChildren = known(int32(len(t.Fields)))
		schema = append(schema, e)
		for _, member := range files.DistinctNames(t.Fields) {
			schema = appendElements(schema, member.Name, member.Type, format.Optional)
		}
		return schema
	}
	describe(&e, t)
	return append(schema, e)
}

// describe gives a leaf's element its physical type, and both the old and the new annotation.
func describe(e *format.SchemaElement, t vec.Type) {
	annotate := func(physical format.Type, converted deprecated.ConvertedType, logical format.LogicalTypeValue) {
		e.Type, e.ConvertedType, e.LogicalType.Value = known(physical), known(converted), logical
	}
	micros := format.TimeUnit{Value: &format.MicroSeconds{}}
	switch t.ID {
	case vec.Null:
		e.Type, e.LogicalType.Value = known(format.Int32), &format.NullType{}
	case vec.Boolean:
		e.Type = known(format.Boolean)
	case vec.Float:
		e.Type = known(format.Float)
	case vec.Double:
		e.Type = known(format.Double)
	case vec.Blob:
		e.Type = known(format.ByteArray)
	case vec.Varchar:
		annotate(format.ByteArray, deprecated.UTF8, &format.StringType{})
	case vec.Date:
		annotate(format.Int32, deprecated.Date, &format.DateType{})
	case vec.Time:
		annotate(format.Int64, deprecated.TimeMicros, &format.TimeType{Unit: micros})
	case vec.Timestamp, vec.TimestampTZ:
		annotate(format.Int64, deprecated.TimestampMicros, &format.TimestampType{IsAdjustedToUTC: t.ID == vec.TimestampTZ, Unit: micros})
	case vec.Interval:
		annotate(format.FixedLenByteArray, deprecated.Interval, nil)
		e.TypeLength = known[int32](12)
	case vec.UUID:
		e.Type, e.TypeLength, e.LogicalType.Value = known(format.FixedLenByteArray), known[int32](16), &format.UUIDType{}
	case vec.HugeInt:
		describe(e, vec.DecimalOf(vec.MaxDecimalDigits, 0))
	case vec.Decimal:
		e.Precision, e.Scale = known(int32(t.Precision)), known(int32(t.Scale))
		annotate(integerFor(t.Precision > 9), deprecated.Decimal, &format.DecimalType{Precision: e.Precision.V, Scale: e.Scale.V})
		if t.Kind() == vec.WideKind {
			e.Type, e.TypeLength = known(format.FixedLenByteArray), known[int32](16)
		}
	default:
		for integer, id := range integerTypes {
			if id == t.ID {
				first := map[bool]deprecated.ConvertedType{true: deprecated.Int8, false: deprecated.Uint8}[integer.IsSigned]
				doublings := deprecated.ConvertedType(bits.TrailingZeros8(uint8(integer.BitWidth) / 8))
				annotate(integerFor(integer.BitWidth == 64), first+doublings, &integer)
			}
		}
	}
}

func integerFor(long bool) format.Type {
	if long {
		return format.Int64
	}
	return format.Int32
}
