package files

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// conversion turns a value that a file stores, and that is not NULL, into its
// column's type. It reports false if the value does not fit.
type conversion func(vec.Value) (vec.Value, bool)

// conversionOf returns false if the types are unrelated, and a nil conversion if no bits need change.
func conversionOf(from, to vec.Type) (conversion, bool) {
	switch {
	case from.Equal(to), from.ID == vec.Varchar && to.ID == vec.Blob, from.ID == vec.Float && to.ID == vec.Double:
		return nil, true
	case from.ID == vec.Null:
		return func(vec.Value) (vec.Value, bool) { return vec.NullValue, true }, true
	case from.ID == vec.Blob && to.ID == vec.Varchar:
		return func(v vec.Value) (vec.Value, bool) { return v, utf8.ValidString(v.Str) }, true
	case isInstant(from) && isInstant(to) && to.ID != vec.Date:
		if from.ID == vec.Date {
			return midnight, true
		}
		return nil, true
	case from.IsNumeric() && to.IsNumeric() && from.Kind() != vec.FloatKind:
		return numberConversion(from, to)
	case from.IsNested() && from.ID == to.ID:
		return nestedConversion(from, to)
	}
	return nil, false
}

func midnight(date vec.Value) (vec.Value, bool) {
	micros, fits := vec.Product(date.Int, vec.MicrosPerDay).Narrow()
	return vec.IntValue(micros), fits
}

func numberConversion(from, to vec.Type) (conversion, bool) {
	switch {
	case to.ID == vec.Double:
		divisor := math.Pow10(int(from.Scale))
		return func(v vec.Value) (vec.Value, bool) {
			return vec.FloatValue(wide.Float(wide.Of(v, from)) / divisor), true
		}, true
	case to.ID == vec.Float || to.Scale < from.Scale:
		return nil, false
	case from.Kind() == vec.IntKind && to.Kind() == vec.IntKind && from.Scale == to.Scale && holdsIntegers(to, from):
		return nil, true
	}
	factor := wide.Pow10(int(to.Scale - from.Scale))
	return func(v vec.Value) (vec.Value, bool) {
		x, ok := wide.Mul(wide.Of(v, from), factor)
		return wide.Value(x, to), ok && wide.Fits(x, to)
	}, true
}

// elementConversion appends an element in another type.
type elementConversion func(dst []byte, e vec.Element) ([]byte, bool)

func elementConversionOf(from, to vec.Type) (elementConversion, bool) {
	convert, ok := conversionOf(from, to)
	return func(dst []byte, e vec.Element) ([]byte, bool) {
		if convert == nil || e.IsNull() {
			return append(dst, e...), true
		}
		v, fits := convert(e.Value())
		return vec.AppendElement(dst, to, v), fits
	}, ok
}

func nestedConversion(from, to vec.Type) (conversion, bool) {
	if from.ID == vec.Struct {
		return structConversion(from, to)
	}
	convert, ok := elementConversionOf(from.Elem(), to.Elem())
	return func(v vec.Value) (vec.Value, bool) {
		var out []byte
		fits := true
		for rest := v.Str; rest != "" && fits; {
			var e vec.Element
			e, rest = vec.NextElement(rest)
			out, fits = convert(out, e)
		}
		return vec.TextValue(vec.AsString(out)), fits
	}, ok
}

// structConversion matches members by name, and gives NULL for those that the file lacks.
func structConversion(from, to vec.Type) (conversion, bool) {
	positions := Positions(to.Fields, from.Fields)
	converts := make([]elementConversion, len(positions))
	for i, position := range positions {
		if position >= 0 {
			var ok bool
			if converts[i], ok = elementConversionOf(from.Fields[position].Type, to.Fields[i].Type); !ok {
				return nil, false
			}
		}
	}
	return func(v vec.Value) (vec.Value, bool) {
		members := make([]vec.Element, len(from.Fields))
		for i := range members {
			members[i], v.Str = vec.NextElement(v.Str)
		}
		var out []byte
		for i, position := range positions {
			var fits bool
			if position < 0 {
				out = vec.AppendNull(out)
			} else if out, fits = converts[i](out, members[position]); !fits {
				return v, false
			}
		}
		return vec.TextValue(vec.AsString(out)), true
	}, slices.Max(positions) >= 0
}

// apply makes out hold the values of stored, which have type from, as the field's type.
func (convert conversion) apply(stored, out *vec.Vector, from vec.Type, field vec.Field) error {
	out.Make(stored.Len())
	for i := range stored.Len() {
		v, fits := stored.Get(i), true
		if !v.Null {
			v, fits = convert(v)
		}
		if !fits {
			text := spell.Append(nil, from, stored.Get(i))
			return fmt.Errorf("column %s: %w", vec.QuoteName(field.Name), spell.Invalid(string(text), field.Type))
		}
		out.Set(i, v)
	}
	return nil
}
