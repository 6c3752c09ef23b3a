package typed

import (
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/codegen/gopkg"
	"github.com/sqlc-gen/sqlc-gen/internal/diag"
	"github.com/sqlc-gen/sqlc-gen/internal/naming"
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/logical/function"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// structure is a struct type that a file declares.
type structure struct {
	name, doc string
	fields    []gopkg.Field
}

// newStruct declares a struct with a field for each column. TypeOf is given a name for any type that it must declare in turn.
func (f *file) newStruct(name, doc string, columns []vec.Field, typeOf func(i int, name string) *gopkg.Type) *gopkg.Type {
	s, taken := &structure{name: f.names.fresh(name), doc: doc}, names{}
	f.structs = append(f.structs, s)
	for i, c := range columns {
		field := taken.fresh(naming.Exported(c.Name))
		s.fields = append(s.fields, gopkg.Field{Column: c.Name, Path: []string{field}, Type: typeOf(i, strings.TrimSuffix(s.name, "Row")+field)})
	}
	return gopkg.StructOf(gopkg.NewNamed(f.pkg.Types, s.name), s.fields)
}

// goType returns the Go type for values of t that are not NULL. Name is for a struct, if one must be declared.
func (f *file) goType(t vec.Type, o origin, name string) *gopkg.Type {
	if o.known != nil && o.known.SQL.Equal(t) {
		return o.known
	}
	memberType := func(i int, name string) *gopkg.Type {
		m := o.member(t, i)
		return f.goType(t.Fields[i].Type, m.origin, name).NullableIf(!m.notNull)
	}
	switch t.ID {
	case vec.List:
		list := gopkg.SliceOf(memberType(0, name))
		list.SQL = t
		return list
	case vec.Struct:
		return f.newStruct(name, "holds a "+t.String()+".", t.Fields, memberType)
	case vec.Map:
		if key := t.Fields[0].Type; !key.IsNested() && key.ID != vec.Blob {
			key, elem := f.pkg.Scalar(key), memberType(1, name)
			return &gopkg.Type{Go: types.NewMap(key.Go, elem.Go), SQL: t, Form: gopkg.Map, Key: key, Elem: elem}
		}
		// Go cannot compare such keys.
		entries := gopkg.SliceOf(f.goType(t.Elem(), origin{members: []member{{notNull: true}, {}}}, name))
		entries.SQL = t
		return entries
	}
	return f.pkg.Scalar(t)
}

func (q *query) chooseTypes(columns []vec.Field) error {
	origins := q.trace()
	for _, p := range q.bound.Params {
		typed := param{Param: p}
		if !p.Clock {
			o := origin{known: origins.compared[p], param: p}
			typed.goType = q.goType(p.Type, o, naming.Exported(q.name)+naming.Exported(p.Name)).NullableIf(p.Nullable)
		}
		q.params = append(q.params, typed)
	}
	if named := q.syntax.RowType; named.Name != "" {
		return diag.At(named.Span, q.useType(named.Name, columns))
	}
	columnType := func(i int, name string) *gopkg.Type {
		return q.goType(columns[i].Type, origins.columns[q.bound.Output[i]], name).NullableIf(!columns[i].NotNull)
	}
	if q.bare = len(columns) == 1; q.bare {
		q.row = columnType(0, q.name+"Row")
	} else {
		q.row = q.newStruct(q.name+"Row", "is a row of the result of "+q.name+".", columns, columnType)
	}
	return nil
}

// columns returns the result's schema. Rewriting can prove more columns NOT NULL, as by making an outer join inner.
func (q *query) columns(rewritten *logical.Query) []vec.Field {
	columns := q.bound.Fields()
	for i, f := range rewritten.Fields() {
		columns[i].NotNull = columns[i].NotNull || f.NotNull
	}
	return columns
}

// useType has the query give a type that exists, and casts its columns to suit.
func (q *query) useType(name string, columns []vec.Field) (err error) {
	row, err := q.findType(name)
	if err != nil {
		return err
	}
	var fitted []gopkg.Field
	if q.bare = row.Form != gopkg.Struct; q.bare && len(columns) > 1 {
		return fmt.Errorf("%s is not a struct, and the query has %d columns", name, len(columns))
	} else if q.bare {
		fitted, err = q.fitFields([]gopkg.Field{{Column: columns[0].Name, Path: []string{name}, Type: row}}, columns, true)
	} else {
		fitted, err = q.fitFields(row.Fields, columns, true)
	}
	if err != nil {
		return fmt.Errorf("the result does not fit %s: %w", name, err)
	}
	if q.row = gopkg.StructOf(row.Go, fitted); q.bare {
		q.row = fitted[0].Type
	}
	q.guard(row)
	return q.castColumns(fitted)
}

func (q *query) findType(name string) (*gopkg.Type, error) {
	if object, ok := q.pkg.Types.Scope().Lookup(name).(*types.TypeName); ok {
		if mapped, err := q.pkg.TypeOf(object.Type()); err == nil || !gopkg.IsPlainStruct(object.Type()) {
			return mapped, err
		}
		return q.pkg.RowOf(object.Type())
	}
	var known []string
	for _, t := range q.tables {
		if known = append(known, q.pkg.Spell(t.Row.Go)); known[len(known)-1] == name {
			return t.Row, nil
		}
	}
	return nil, fmt.Errorf("the package has no type %s%s", logical.Printable(name), diag.Suggest(name, append(known, q.pkg.Types.Scope().Names()...)))
}

// fitFields returns the field for each column. No usable field may be left over.
// The members of nested values say nothing of NULL, which is then checked as they are read.
func (q *query) fitFields(fields []gopkg.Field, columns []vec.Field, checkNulls bool) (fitted []gopkg.Field, err error) {
	left := slices.Clone(fields)
	for _, c := range columns {
		matches := func(f gopkg.Field) bool { return strings.EqualFold(f.Column, c.Name) }
		i := slices.IndexFunc(left, matches)
		if i < 0 && slices.ContainsFunc(fitted, matches) {
			return nil, fmt.Errorf("two columns are named %q", c.Name)
		} else if i < 0 {
			return nil, fmt.Errorf("there is no field for the column %q", c.Name)
		}
		f := left[i]
		if f.Unusable != nil {
			return nil, f.Unusable
		}
		if checkNulls && !c.NotNull && !f.Type.Nullable() {
			return nil, fmt.Errorf("the column %q may be NULL; make %s a pointer, or use coalesce", c.Name, f.Name())
		}
		if f.Type, err = q.fit(f.Type, c.Type); err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name(), err)
		}
		f.Column = c.Name
		fitted, left = append(fitted, f), slices.Delete(left, i, i+1)
	}
	if i := slices.IndexFunc(left, func(f gopkg.Field) bool { return f.Unusable == nil }); i >= 0 {
		return nil, fmt.Errorf("there is no column %q for the field %s", left[i].Column, left[i].Name())
	}
	return fitted, nil
}

// fit returns a Go type with the SQL type that values of type from must be cast to for it.
func (q *query) fit(to *gopkg.Type, from vec.Type) (_ *gopkg.Type, err error) {
	fitted := *to
	switch {
	case to.Nullable():
		if fitted.Elem, err = q.fit(to.Elem, from); err == nil {
			fitted.SQL = fitted.Elem.SQL
		}
	case from.ID == vec.Null:
	case to.Form == gopkg.Slice && from.ID == vec.List:
		if fitted.Elem, err = q.fit(to.Elem, from.Elem()); err == nil {
			fitted.SQL = vec.ListOf(fitted.Elem.SQL)
		}
	case to.Form == gopkg.Map && from.ID == vec.Map:
		var keyErr error
		fitted.Key, keyErr = q.fit(to.Key, from.Fields[0].Type)
		fitted.Elem, err = q.fit(to.Elem, from.Fields[1].Type)
		if err = errors.Join(keyErr, err); err == nil {
			fitted.SQL = vec.MapOf(fitted.Key.SQL, fitted.Elem.SQL)
		}
	case to.Form == gopkg.Struct && from.ID == vec.Struct:
		fields, err := q.fitFields(to.Fields, from.Fields, false)
		return gopkg.StructOf(to.Go, fields), err
	case to.Form == gopkg.Decimal && from.ID == vec.Decimal:
		fitted.SQL = from // a Decimal carries its own scale
	case !isAssignable(from, to.SQL):
		err = fmt.Errorf("%s cannot hold a %s; change the type, or add a cast", q.pkg.Spell(to.Go), from)
	}
	return &fitted, err
}

func (q *query) castColumns(fields []gopkg.Field) error {
	cast := *q.bound
	cast.Output = slices.Clone(cast.Output)
	var items []logical.Item
	for i, c := range cast.Output {
		if to := fields[i].Type.SQL; !to.Equal(c.Type) {
			e, err := function.Cast(logical.Ref(c), to)
			if err != nil {
				return err
			}
			cast.Output[i] = cast.IDs.NewColumn(c.Name, to)
			items = append(items, logical.Item{Column: cast.Output[i], Expr: e})
		}
	}
	cast.Root = logical.Extend(cast.Root, items...)
	q.bound = &cast
	return nil
}
