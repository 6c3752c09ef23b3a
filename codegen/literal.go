package codegen

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// enumerations names the constants of the runtime's enumerated types, in order.
var enumerations = map[reflect.Type][]string{
	reflect.TypeFor[vec.Kind](): strings.Fields("IntKind FloatKind WideKind IntervalKind TextKind"),
	reflect.TypeFor[vec.ID](): strings.Fields(`Null Boolean TinyInt SmallInt Integer BigInt HugeInt UTinyInt USmallInt UInteger UBigInt
		Float Double Decimal Varchar Blob UUID Date Time Timestamp TimestampTZ Interval List Struct Map`),
	reflect.TypeFor[exec.CompareOp]():      strings.Fields("Equal Less LessEqual Greater GreaterEqual"),
	reflect.TypeFor[exec.JoinKind]():       strings.Fields("Inner ProbeOuter BuildOuter FullOuter Single ProbeSemi ProbeAnti Mark BuildSemi BuildAnti"),
	reflect.TypeFor[exec.FrameUnit]():      strings.Fields("Range Rows Groups"),
	reflect.TypeFor[exec.FrameEdge]():      strings.Fields("Unbounded Preceding CurrentRow Following"),
	reflect.TypeFor[exec.FrameExclusion](): strings.Fields("ExcludeNone ExcludeCurrentRow ExcludeGroup ExcludeTies"),
	reflect.TypeFor[exec.WindowFunc](): strings.Fields(`RowNumber Rank DenseRank PercentRank CumeDist Ntile Lag Lead
		FirstValue LastValue NthValue Aggregated`),
}

// Literal spells a value that is plain data: exported structs, pointers to them,
// slices, maps with text keys, and basic types. A jen.Code within it stands for itself.
func (f *File) Literal(v any) jen.Code { return f.literal(reflect.ValueOf(v), false) }

// literal leaves out a struct's type if the enclosing literal implies it.
func (f *File) literal(v reflect.Value, implied bool) *jen.Statement {
	if v.IsValid() && v.Kind() != reflect.Interface {
		if c, ok := reflect.TypeAssert[jen.Code](v); ok {
			return jen.Add(c)
		}
	}
	switch v.Kind() {
	case reflect.Invalid:
		return jen.Nil()
	case reflect.Interface:
		return f.literal(v.Elem(), false)
	case reflect.Pointer:
		if implied || v.IsNil() {
			return f.literal(v.Elem(), implied)
		}
		return jen.Op("&").Add(f.literal(v.Elem(), false))
	case reflect.Struct, reflect.Slice, reflect.Map:
		t := jen.Null()
		if !implied {
			t = f.typeName(v.Type())
		}
		if isBrief(v) {
			return t.Values(f.parts(v)...)
		}
		return t.Custom(multiline, f.parts(v)...)
	case reflect.String:
		return jen.Lit(v.String())
	case reflect.Bool:
		return jen.Lit(v.Bool())
	case reflect.Float64:
		return floatCode(v.Float()).jen()
	}
	if names := enumerations[v.Type()]; names != nil {
		return f.qualified(v.Type().PkgPath(), names[v.Uint()])
	}
	if v.CanInt() {
		return jen.Id(strconv.FormatInt(v.Int(), 10))
	}
	return jen.Id(strconv.FormatUint(v.Uint(), 10))
}

func (f *File) parts(v reflect.Value) (parts []jen.Code) {
	switch v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, f.literal(v.Index(i), true))
		}
	case reflect.Map:
		entries := jen.Dict{}
		for key, value := range v.Seq2() {
			entries[f.literal(key, true)] = f.literal(value, true)
		}
		parts = append(parts, entries)
	default:
		for field, value := range v.Fields() {
			if field.IsExported() && !isOmitted(field.Name, value) {
				parts = append(parts, jen.Id(field.Name).Op(":").Add(f.literal(value, false)))
			}
		}
	}
	return parts
}

// isOmitted leaves out zero values, but for those that are a position or a choice, where zero says something.
func isOmitted(name string, v reflect.Value) bool {
	switch name {
	case "Table", "Loop", "Update", "Column", "Index":
		return v.Kind() != reflect.Int && v.IsZero()
	}
	return v.IsZero() && enumerations[v.Type()] == nil || v.Kind() == reflect.Slice && v.Len() == 0
}

// isBrief reports whether a value reads well on one line.
func isBrief(v reflect.Value) bool {
	const maxLeaves = 6
	return v.Kind() == reflect.Map || v.Type() == reflect.TypeFor[[]int]() || leaves(v, maxLeaves+1) <= maxLeaves
}

// leaves counts the basic values in v, up to limit. Anything with an operator inside counts as many.
func leaves(v reflect.Value, limit int) (n int) {
	switch v.Kind() {
	case reflect.Interface, reflect.Map:
		return limit
	case reflect.Pointer:
		return leaves(v.Elem(), limit)
	case reflect.Slice:
		for i := 0; i < v.Len() && n < limit; i++ {
			n += leaves(v.Index(i), limit)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && !isOmitted(field.Name, value) {
				n += leaves(value, limit)
			}
		}
	default:
		return 1
	}
	return n
}

func (f *File) typeName(t reflect.Type) *jen.Statement {
	switch {
	case t.Name() != "":
		return f.qualified(t.PkgPath(), t.Name())
	case t.Kind() == reflect.Pointer:
		return jen.Op("*").Add(f.typeName(t.Elem()))
	case t.Kind() == reflect.Slice:
		return jen.Index().Add(f.typeName(t.Elem()))
	case t.Kind() == reflect.Map:
		return jen.Map(f.typeName(t.Key())).Add(f.typeName(t.Elem()))
	}
	panic(fmt.Sprintf("codegen: no literal of type %s", t))
}
