package gopkg

import (
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Type pairs a Go type with the SQL type whose values it holds.
type Type struct {
	Go   types.Type
	SQL  vec.Type
	Form Form
	// Elem is what a Pointer, Null, Slice or Map holds, and Key is a Map's key.
	Elem, Key *Type
	// Fields are a Struct's, in the order of its SQL members.
	Fields []Field
}

// Form is what a Go type is made of, whatever its name.
type Form uint8

// The forms.
const (
	Bool Form = iota
	Int       // any integer but those of Uint64, a runtime.Date or a runtime.TimeOfDay
	Uint64
	Float
	String
	Bytes
	Time
	UUID
	Decimal
	Interval
	Pointer
	Null // one of the sql.Null types
	Slice
	Map
	Struct
)

// Nullable reports whether the type has a value for NULL.
func (t *Type) Nullable() bool { return t.Form == Pointer || t.Form == Null }

// Value returns the type of the values that are not NULL.
func (t *Type) Value() *Type {
	if t.Nullable() {
		return t.Elem
	}
	return t
}

// NullableIf returns t.Value, or a pointer to it.
func (t *Type) NullableIf(nullable bool) *Type {
	if t = t.Value(); nullable {
		return &Type{Go: types.NewPointer(t.Go), SQL: t.SQL, Form: Pointer, Elem: t}
	}
	return t
}

// SliceOf returns the type of slices of elem.
func SliceOf(elem *Type) *Type {
	return &Type{Go: types.NewSlice(elem.Go), SQL: vec.ListOf(elem.SQL), Form: Slice, Elem: elem}
}

// basics gives the Go type of each SQL type that has a basic one. Where several share it, the first is what Go's stands for.
var basics = []struct {
	id   vec.ID
	kind types.BasicKind
	form Form
}{
	{vec.Boolean, types.Bool, Bool}, {vec.Varchar, types.String, String},
	{vec.Float, types.Float32, Float}, {vec.Double, types.Float64, Float},
	{vec.TinyInt, types.Int8, Int}, {vec.SmallInt, types.Int16, Int}, {vec.Integer, types.Int32, Int},
	{vec.BigInt, types.Int64, Int}, {vec.BigInt, types.Int, Int},
	{vec.UTinyInt, types.Uint8, Int}, {vec.USmallInt, types.Uint16, Int}, {vec.UInteger, types.Uint32, Int},
	{vec.UBigInt, types.Uint64, Uint64}, {vec.UBigInt, types.Uint, Uint64},
	{vec.HugeInt, types.Int64, Int}, {vec.Null, types.Int32, Int},
}

// Scalar returns the Go type for a SQL type that is not nested.
func (m Module) Scalar(t vec.Type) *Type {
	for _, b := range basics {
		if b.id == t.ID {
			return &Type{Go: types.Typ[b.kind], SQL: t, Form: b.form}
		}
	}
	byteType := types.Universe.Lookup("byte").Type()
	ours := func(name string, form Form) *Type {
		return &Type{Go: NewNamed(types.NewPackage(m.RuntimePath, "runtime"), name), SQL: t, Form: form}
	}
	switch t.ID {
	case vec.Blob:
		return &Type{Go: types.NewSlice(byteType), SQL: t, Form: Bytes}
	case vec.UUID:
		return &Type{Go: types.NewArray(byteType, 16), SQL: t, Form: UUID}
	case vec.Decimal:
		return ours("Decimal", Decimal)
	case vec.Date:
		return ours("Date", Int)
	case vec.Time:
		return ours("TimeOfDay", Int)
	case vec.Interval:
		return ours("Interval", Interval)
	}
	return &Type{Go: NewNamed(types.NewPackage("time", "time"), "Time"), SQL: t, Form: Time}
}

// NewNamed returns a type that has only a name.
func NewNamed(in *types.Package, name string) types.Type {
	return types.NewNamed(types.NewTypeName(0, in, name, nil), types.NewStruct(nil, nil), nil)
}

// IsNamed reports whether t is the type of that name in a package.
func IsNamed(t types.Type, importPath, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == importPath
}

// defaultDecimal is what DECIMAL means without a precision.
var defaultDecimal = vec.DecimalOf(18, 3)

// mapper finds the SQL types of Go types.
type mapper struct {
	*Package
	// decimal is the type of any runtime.Decimal on the way.
	decimal vec.Type
	// enclosing lists the types that are being mapped.
	enclosing []types.Type
}

// TypeOf returns the SQL meaning of a Go type.
func (p *Package) TypeOf(t types.Type) (*Type, error) {
	return mapper{Package: p, decimal: defaultDecimal}.typeOf(t)
}

func (m mapper) typeOf(t types.Type) (*Type, error) {
	switch {
	case t.Underlying() == types.Typ[types.Invalid]:
		return nil, errors.New("its type does not compile")
	case slices.ContainsFunc(m.enclosing, func(outer types.Type) bool { return types.Identical(outer, t) }):
		return nil, fmt.Errorf("%s contains itself", m.Spell(t))
	case !m.canName(t):
		return nil, fmt.Errorf("%s is private to its package", m.Spell(t))
	}
	m.enclosing = append(slices.Clip(m.enclosing), t)
	if id, form, ok := m.scalar(t); ok {
		if form == Decimal {
			return &Type{Go: t, SQL: m.decimal, Form: form}, nil
		}
		return &Type{Go: t, SQL: id.Type(), Form: form}, nil
	}
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		return m.nullable(t, Pointer, u.Elem())
	case *types.Slice:
		elem, err := m.typeOf(u.Elem())
		if err != nil {
			return nil, err
		}
		return &Type{Go: t, SQL: vec.ListOf(elem.SQL), Form: Slice, Elem: elem}, nil
	case *types.Map:
		return m.mapOf(t, u)
	case *types.Struct:
		if declaredIn(u) == "database/sql" && u.NumFields() == 2 && u.Field(1).Name() == "Valid" {
			return m.nullable(t, Null, u.Field(0).Type())
		}
		return m.structOf(t)
	}
	return nil, m.unmapped(t)
}

func (m mapper) unmapped(t types.Type) error { return fmt.Errorf("%s has no SQL type", m.Spell(t)) }

func (m mapper) scalar(t types.Type) (vec.ID, Form, bool) {
	isByte := func(t types.Type) bool { return types.Identical(t, types.Typ[types.Byte]) }
	switch u := t.Underlying().(type) {
	case *types.Basic:
		if IsNamed(t, m.RuntimePath, "Date") {
			return vec.Date, Int, true
		} else if IsNamed(t, m.RuntimePath, "TimeOfDay") {
			return vec.Time, Int, true
		}
		for _, b := range basics {
			if b.kind == u.Kind() {
				return b.id, b.form, true
			}
		}
	case *types.Slice:
		return vec.Blob, Bytes, isByte(u.Elem())
	case *types.Array:
		return vec.UUID, UUID, isByte(u.Elem()) && u.Len() == 16
	case *types.Struct:
		// Going by the fields also finds the types that are defined as these.
		switch from := declaredIn(u); {
		case from == "time" && u.Field(0).Name() == "wall":
			return vec.TimestampTZ, Time, true
		case from == m.RuntimePath && u.Field(0).Name() == "unscaled":
			return vec.Decimal, Decimal, true
		case from == m.RuntimePath && u.Field(0).Name() == "Micros":
			return vec.Interval, Interval, true
		}
	}
	return 0, 0, false
}

func declaredIn(s *types.Struct) (importPath string) {
	if s.NumFields() == 0 {
		return ""
	}
	return s.Field(0).Pkg().Path()
}

func (m mapper) nullable(t types.Type, form Form, of types.Type) (*Type, error) {
	elem, err := m.typeOf(of)
	if err != nil {
		return nil, err
	}
	if elem.Nullable() {
		return nil, m.unmapped(t)
	}
	return &Type{Go: t, SQL: elem.SQL, Form: form, Elem: elem}, nil
}

func (m mapper) mapOf(t types.Type, u *types.Map) (*Type, error) {
	key, err := m.typeOf(u.Key())
	if err != nil {
		return nil, err
	}
	elem, err := m.typeOf(u.Elem())
	if err != nil {
		return nil, err
	}
	if key.Nullable() {
		return nil, m.unmapped(t)
	}
	return &Type{Go: t, SQL: vec.MapOf(key.SQL, elem.SQL), Form: Map, Key: key, Elem: elem}, nil
}

func (m mapper) structOf(t types.Type) (*Type, error) {
	fields, err := m.fieldsOf(t)
	if err != nil {
		return nil, err
	}
	if len(fields) == 0 {
		return nil, m.unmapped(t)
	}
	for _, f := range fields {
		if f.Unusable != nil {
			return nil, f.Unusable
		}
	}
	return StructOf(t, fields), nil
}

// StructOf returns the type of a struct with the given fields.
func StructOf(t types.Type, fields []Field) *Type {
	members := make([]vec.Field, len(fields))
	for i, f := range fields {
		members[i] = vec.Field{Name: f.Column, Type: f.Type.SQL}
	}
	return &Type{Go: t, SQL: vec.StructOf(members...), Form: Struct, Fields: fields}
}

// canName reports whether the package's own code can spell the name of t.
func (p *Package) canName(t types.Type) bool {
	named, ok := t.(interface{ Obj() *types.TypeName })
	if !ok || named.Obj().Pkg() == nil || named.Obj().Pkg() == p.Types {
		return true
	}
	parent, _, isInternal := strings.Cut(named.Obj().Pkg().Path()+"/", "/internal/")
	return named.Obj().Exported() && (!isInternal || strings.HasPrefix(p.Types.Path()+"/", parent+"/"))
}

// Spell returns a type as the package's own code would write it.
func (p *Package) Spell(t types.Type) string {
	return types.TypeString(t, func(other *types.Package) string {
		if other == p.Types {
			return ""
		}
		return other.Name()
	})
}
