package gopkg

import (
	"cmp"
	"errors"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/internal/gotype"
	"github.com/sqlc-gen/sqlc-gen/internal/naming"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Field is a field of a struct, or of a struct embedded in it, as a column.
type Field struct {
	Column string
	// Path is the selectors that reach it, such as Base and ID.
	Path []string
	// Unusable says why SQL cannot use the field. Type is then a stand-in.
	Unusable error
	Type     *Type

	declared *types.Var
	depth    int
}

// Name returns the field's own name.
func (f Field) Name() string { return f.Path[len(f.Path)-1] }

// RowOf returns the type of a struct whose fields are columns. Unlike with TypeOf, some may be unusable.
func (p *Package) RowOf(t types.Type) (*Type, error) {
	fields, err := mapper{Package: p, enclosing: []types.Type{t}}.fieldsOf(t)
	if err != nil {
		return nil, err
	}
	return StructOf(t, fields), nil
}

// fieldsOf lets a field hide those of its name that are embedded more deeply, as Go does.
func (m mapper) fieldsOf(t types.Type) (visible []Field, _ error) {
	all, err := m.flatten(t.Underlying().(*types.Struct), nil)
	if err != nil {
		return nil, err
	}
	rivals := map[string][]Field{}
	for _, f := range all {
		rivals[strings.ToLower(f.Column)] = append(rivals[strings.ToLower(f.Column)], f)
	}
	for _, f := range all {
		switch first := slices.MinFunc(rivals[strings.ToLower(f.Column)], func(a, b Field) int { return a.depth - b.depth }); {
		case f.depth > first.depth:
			continue
		case !slices.Equal(f.Path, first.Path):
			return nil, m.errorf(f.declared.Pos(), "%s and %s are both the column %q; rename one with a db tag",
				strings.Join(first.Path, "."), strings.Join(f.Path, "."), f.Column)
		}
		if promoted, _, _ := types.LookupFieldOrMethod(t, true, m.Types, f.Name()); promoted == f.declared {
			f.Path = []string{f.Name()}
		}
		visible = append(visible, f)
	}
	return visible, nil
}

func (m mapper) flatten(s *types.Struct, path []string) (fields []Field, _ error) {
	for i := range s.NumFields() {
		v, tag := s.Field(i), reflect.StructTag(s.Tag(i))
		name, _, _ := strings.Cut(tag.Get("db"), ",")
		own := append(slices.Clip(path), v.Name())
		if name == "-" {
			continue
		}
		if inner := m.embedded(v); inner != nil && name == "" {
			promoted, err := m.promote(v, inner, own)
			if err != nil {
				return nil, err
			}
			fields = append(fields, promoted...)
			continue
		}
		if !v.Exported() {
			continue
		}
		var err error
		if m.decimal, err = gotype.DecimalTag(tag); err != nil {
			return nil, m.errorf(v.Pos(), "%w", err)
		}
		f := Field{Column: cmp.Or(name, naming.Snake(v.Name())), Path: own, declared: v, depth: len(path)}
		if f.Type, err = m.typeOf(v.Type()); err != nil {
			m.disable(&f, err)
		}
		fields = append(fields, f)
	}
	return fields, nil
}

// embedded returns the struct whose fields v promotes, or nil if v is one value.
func (m mapper) embedded(v *types.Var) *types.Struct {
	t := v.Type()
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	s, isStruct := t.Underlying().(*types.Struct)
	if _, _, isScalar := m.scalar(t); !v.Embedded() || !isStruct || isScalar || declaredIn(s) == "database/sql" {
		return nil
	}
	return s
}

func (m mapper) promote(v *types.Var, inner *types.Struct, path []string) ([]Field, error) {
	if slices.Contains(m.enclosing, types.Type(inner)) {
		return nil, nil
	}
	m.enclosing = append(slices.Clip(m.enclosing), inner)
	fields, err := m.flatten(inner, path)
	if _, isPointer := v.Type().Underlying().(*types.Pointer); isPointer {
		for i := range fields {
			m.disable(&fields[i], errors.New("it is embedded through a pointer"))
		}
	}
	return fields, err
}

func (m mapper) disable(f *Field, reason error) {
	f.Type = m.Scalar(vec.Blob.Type()).NullableIf(true)
	f.Unusable = fmt.Errorf("the field %s at %s cannot be used: %w", f.Name(), m.Span(f.declared.Pos()), reason)
}
