package gotype

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/internal/naming"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// field is a field of a struct, or of a struct embedded in it, as a column.
type field struct {
	column string
	// name is the selectors that reach it, such as Base.ID.
	name   string
	offset uintptr
	// unusable says why SQL cannot use the field, which then has no shape.
	unusable error
	shape    *shape
}

func (f field) depth() int { return strings.Count(f.name, ".") }

func (f *field) disable(reason error) {
	f.shape, f.unusable = nil, fmt.Errorf("the field %s cannot be used: %w", f.name, reason)
}

// fieldsOf lets a field hide those of its name that are embedded more deeply, as Go does.
func (m mapper) fieldsOf(t reflect.Type) (visible []field, _ error) {
	all, err := m.flatten(t, field{})
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s has no exported field", t)
	}
	nearest := map[string]field{}
	for _, f := range all {
		if rival, taken := nearest[strings.ToLower(f.column)]; !taken || f.depth() < rival.depth() {
			nearest[strings.ToLower(f.column)] = f
		}
	}
	for _, f := range all {
		if first := nearest[strings.ToLower(f.column)]; first.name == f.name {
			visible = append(visible, f)
		} else if first.depth() == f.depth() {
			return nil, fmt.Errorf("%s and %s of %s are both the column %q; rename one with a db tag", first.name, f.name, t, f.column)
		}
	}
	return visible, nil
}

// flatten lists the fields of t, which lies at the given field of the outermost struct.
func (m mapper) flatten(t reflect.Type, at field) (fields []field, err error) {
	for declared := range t.Fields() {
		tagged, _, _ := strings.Cut(declared.Tag.Get("db"), ",")
		f := field{
			column: cmp.Or(tagged, naming.Snake(declared.Name)),
			name:   strings.TrimPrefix(at.name+"."+declared.Name, "."), offset: at.offset + declared.Offset,
		}
		switch inner, _ := pointee(declared.Type); {
		case tagged == "-":
		case declared.Anonymous && tagged == "" && isRecord(inner):
			promoted, err := m.promote(declared.Type, f)
			if err != nil {
				return nil, err
			}
			fields = append(fields, promoted...)
		case declared.IsExported():
			if m.decimal, err = DecimalTag(declared.Tag); err != nil {
				return nil, fmt.Errorf("the field %s of %s: %w", declared.Name, t, err)
			}
			if f.shape, err = m.shapeOf(declared.Type); err != nil {
				f.disable(err)
			}
			fields = append(fields, f)
		}
	}
	return fields, nil
}

func (m mapper) promote(embedded reflect.Type, at field) ([]field, error) {
	inner, isPointer := pointee(embedded)
	if slices.Contains(m.enclosing, inner) {
		return nil, nil
	}
	m.enclosing = append(slices.Clip(m.enclosing), inner)
	fields, err := m.flatten(inner, at)
	for i := 0; isPointer && i < len(fields); i++ {
		fields[i].disable(errors.New("it is embedded through a pointer"))
	}
	return fields, err
}

// pointee returns what t points to, or else t.
func pointee(t reflect.Type) (_ reflect.Type, isPointer bool) {
	if t.Kind() == reflect.Pointer {
		return t.Elem(), true
	}
	return t, false
}

// DecimalTag returns the SQL type of any runtime.Decimal in a field with this tag.
func DecimalTag(tag reflect.StructTag) (vec.Type, error) {
	text, given := tag.Lookup("decimal")
	if !given {
		return defaultDecimal, nil
	}
	var precision, scale int
	_, err := fmt.Sscanf(text+"\n", "%d,%d\n", &precision, &scale)
	if err != nil || precision < 1 || precision > vec.MaxDecimalDigits || scale < 0 || scale > precision {
		return vec.Type{}, errors.New(`a decimal tag gives up to 38 digits and how many follow the point, like decimal:"12,2"`)
	}
	return vec.DecimalOf(precision, scale), nil
}
