package typed

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/codegen/gopkg"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// kindNames gives, for each kind, the word by which package vec names its operations, and its part of a vector.
var kindNames = [...]struct{ word, held string }{
	vec.IntKind:      {"Int", "Ints"},
	vec.FloatKind:    {"Float", "Floats()"},
	vec.WideKind:     {"Wide", "Wides"},
	vec.IntervalKind: {"Period", "Periods()"},
	vec.TextKind:     {"Text", "Texts()"},
}

func wordOf(t *gopkg.Type) string { return kindNames[t.SQL.Kind()].word }

// loopType returns the Go type that values of t have in loops.
func (f *file) loopType(t vec.Type) *jen.Statement {
	switch kind := t.Kind(); {
	case t.ID == vec.Boolean:
		return jen.Bool()
	case kind == vec.IntKind:
		return jen.Int64()
	case kind == vec.FloatKind:
		return jen.Float64()
	case kind == vec.WideKind:
		return f.vec("Int128")
	case kind == vec.IntervalKind:
		return f.vec("Period")
	}
	return jen.String()
}

// plainType returns the type that the conversions of a scalar take and give, before any name of the user's.
func (f *file) plainType(t *gopkg.Type) types.Type {
	switch t.Form {
	case gopkg.Int:
		return types.Typ[types.Int64]
	case gopkg.Float:
		return types.Typ[types.Float64]
	}
	return f.pkg.Scalar(t.SQL).Go
}

// retyped converts x to a type, unless it has that already.
func (f *file) retyped(x jen.Code, from, to types.Type) *jen.Statement {
	named, isNamed := to.(*types.Named)
	if types.Identical(from, to) || isNamed && gopkg.IsNamed(from, named.Obj().Pkg().Path(), named.Obj().Name()) {
		return jen.Add(x)
	}
	return f.typeName(to).Call(x)
}

// converter returns the function's govalues.Converter.
func (s *scope) converter() *jen.Statement { return s.id("c") }

func (s *scope) converterParam() jen.Code { return s.converter().Op("*").Add(s.govalues("Converter")) }

// encode converts the Go value x, which is not NULL, to what a vector holds.
func (s *scope) encode(t *gopkg.Type, x jen.Code) *jen.Statement {
	if t.SQL.IsNested() {
		return s.converter().Dot("Nested").Call(s.encoder(t).Call(s.converter(), s.converter().Dot("Scratch").Call(), x))
	}
	plain := s.retyped(x, t.Go, s.plainType(t))
	switch t.Form {
	case gopkg.Bool:
		return s.vec("Bit").Call(plain)
	case gopkg.Uint64:
		return s.vec("Int128").Values(jen.Id("Lo").Op(":").Add(plain))
	case gopkg.Bytes:
		return s.converter().Dot("Blob").Call(x)
	case gopkg.Time:
		return s.govalues("Micros").Call(plain)
	case gopkg.UUID:
		return s.govalues("UUID").Call(x)
	case gopkg.Interval:
		return s.vec("Period").Call(x)
	case gopkg.Decimal:
		method := "Decimal"
		if t.SQL.Kind() == vec.WideKind {
			method = "WideDecimal"
		}
		return s.converter().Dot(method).Call(plain, jen.Lit(int(t.SQL.Precision)), jen.Lit(int(t.SQL.Scale)))
	}
	if t.SQL.ID == vec.HugeInt {
		return s.vec("Widen").Call(plain)
	}
	return plain
}

// decode inverts encode. Text must be the caller's own already.
func (s *scope) decode(t *gopkg.Type, x jen.Code) *jen.Statement {
	if t.SQL.IsNested() {
		return s.decoder(t).Call(s.converter(), x)
	}
	plain := jen.Add(x)
	switch t.Form {
	case gopkg.Bytes, gopkg.Interval:
		return s.typeName(t.Go).Call(x)
	case gopkg.Bool:
		plain.Op("!=").Lit(0)
	case gopkg.Uint64:
		plain.Dot("Lo")
	case gopkg.Time:
		plain = s.std("time", "UnixMicro").Call(x).Dot("UTC").Call()
	case gopkg.UUID:
		plain = s.govalues("UUIDBytes").Call(x)
	case gopkg.Decimal:
		constructor := "NewDecimal"
		if t.SQL.Kind() == vec.WideKind {
			constructor = "NewWideDecimal"
		}
		plain = s.Runtime("", constructor).Call(x, jen.Lit(int(t.SQL.Scale)))
	}
	if t.SQL.ID == vec.HugeInt {
		plain = s.converter().Dot("Narrow").Call(x)
	}
	return s.retyped(plain, s.plainType(t), t.Go)
}

// needsConverter reports whether encoding or decoding a type uses the converter.
func needsConverter(t *gopkg.Type, encoding bool) bool {
	form := t.Value().Form
	return t.SQL.IsNested() || encoding && (form == gopkg.Bytes || form == gopkg.Decimal)
}

// holder names the field of a sql.Null type that has the value.
func holder(t *gopkg.Type) string { return t.Go.Underlying().(*types.Struct).Field(0).Name() }

// isNull and isPresent test x, whose type is nullable.
func isNull(t *gopkg.Type, x jen.Code) *jen.Statement {
	if t.Form == gopkg.Null {
		return jen.Op("!").Add(x).Dot("Valid")
	}
	return jen.Add(x).Op("==").Nil()
}

func isPresent(t *gopkg.Type, x jen.Code) *jen.Statement {
	if t.Form == gopkg.Null {
		return jen.Add(x).Dot("Valid")
	}
	return jen.Add(x).Op("!=").Nil()
}

// unwrapped returns the value of x, which is not NULL. It is an operand for a call, and not for a selector.
func unwrapped(t *gopkg.Type, x jen.Code) jen.Code {
	switch t.Form {
	case gopkg.Null:
		return jen.Add(x).Dot(holder(t))
	case gopkg.Pointer:
		return jen.Op("*").Add(x)
	}
	return x
}

// wrapped inverts unwrapped.
func (f *file) wrapped(t *gopkg.Type, value jen.Code) jen.Code {
	switch t.Form {
	case gopkg.Null:
		return f.typeName(t.Go).Values(jen.Id(holder(t)).Op(":").Add(value), jen.Id("Valid").Op(":").True())
	case gopkg.Pointer:
		return jen.New(value)
	}
	return value
}

// encodePresent is encode for a value of a type that may be nullable.
func (s *scope) encodePresent(t *gopkg.Type, x jen.Code) *jen.Statement {
	return s.encode(t.Value(), unwrapped(t, x))
}

// decodePresent is decode for a value of a type that may be nullable.
func (s *scope) decodePresent(t *gopkg.Type, x jen.Code) jen.Code {
	return s.wrapped(t, s.decode(t.Value(), x))
}
