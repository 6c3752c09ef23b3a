package bind

import (
	"reflect"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/ast"
)

// spellings maps expressions that are written alike, but for spacing and the case of names, to one value.
type spellings[T any] map[string][]spelled[T]

type spelled[T any] struct {
	expr  ast.Expr
	value T
}

func (m spellings[T]) get(e ast.Expr) (value T, ok bool) {
	for _, entry := range m[folded(ast.Format(e))] {
		if sameSyntax(reflect.ValueOf(entry.expr), reflect.ValueOf(e)) {
			return entry.value, true
		}
	}
	return value, false
}

// add keeps the first value that an expression is given.
func (m spellings[T]) add(e ast.Expr, value T) {
	if _, known := m.get(e); !known {
		hash := folded(ast.Format(e))
		m[hash] = append(m[hash], spelled[T]{e, value})
	}
}

// sameSyntax compares two parts of syntax trees.
func sameSyntax(a, b reflect.Value) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return !a.IsValid() && !b.IsValid()
	}
	switch part := a.Interface().(type) {
	case ast.Loc:
		return true
	case ast.Ident:
		return strings.EqualFold(part.Name, b.Interface().(ast.Ident).Name)
	}
	same := true
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		same = sameSyntax(a.Elem(), b.Elem())
	case reflect.Struct:
		for i := range a.NumField() {
			same = same && sameSyntax(a.Field(i), b.Field(i))
		}
	case reflect.Slice:
		same = a.Len() == b.Len()
		for i := range a.Len() {
			same = same && sameSyntax(a.Index(i), b.Index(i))
		}
	default:
		same = a.Equal(b)
	}
	return same
}
