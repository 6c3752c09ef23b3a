package gotype

import (
	"github.com/sqlc-gen/sqlc-gen/runtime"
	"github.com/sqlc-gen/sqlc-gen/runtime/govalues"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Boxes returns a function that gives a row of a batch as Go values, each of the type that suits its column.
func Boxes(columns []vec.Field) func(b *vec.Batch, row int) []any {
	boxes := boxers(columns)
	return func(b *vec.Batch, row int) []any {
		values := make([]any, len(boxes))
		for i, box := range boxes {
			values[i] = box(b.Cols[i].Get(row))
		}
		return values
	}
}

func boxers(fields []vec.Field) []func(vec.Value) any {
	boxes := make([]func(vec.Value) any, len(fields))
	for i, f := range fields {
		boxes[i] = boxer(f.Type)
	}
	return boxes
}

// boxer converts values to the Go type that suits t, and NULL to nil.
func boxer(t vec.Type) func(vec.Value) any {
	box := presentBoxer(t)
	return func(v vec.Value) any {
		if v.Null {
			return nil
		}
		return box(v)
	}
}

func presentBoxer(t vec.Type) func(vec.Value) any {
	switch known, ok := scalars[t.ID]; {
	case ok:
		return known.box
	case t.ID == vec.Decimal:
		exact := decimalOf(t)
		return func(v vec.Value) any { return exact(v) }
	case t.ID == vec.HugeInt:
		return boxHuge
	case t.ID == vec.Struct && len(t.Fields) > 0 && t.Fields[0].Name != "":
		return structBoxer(t)
	case t.ID == vec.Struct:
		return listBoxer(boxers(t.Fields))
	case t.ID == vec.Map && t.Fields[0].Type.ID != vec.Blob && !t.Fields[0].Type.IsNested():
		return mapBoxer(t)
	case t.IsNested(): // a map whose keys Go cannot hash is the list of its entries
		return listBoxer(boxers([]vec.Field{{Type: t.Elem()}}))
	}
	return func(v vec.Value) any { return v.Int }
}

func boxHuge(v vec.Value) any {
	if x, fits := v.Wide().Narrow(); fits {
		return x
	}
	return runtime.NewWideDecimal(v.Wide(), 0)
}

// listBoxer is given one function for all the elements, or one for each.
func listBoxer(boxes []func(vec.Value) any) func(vec.Value) any {
	return func(v vec.Value) any {
		list := []any{}
		for e := range vec.Elements(v.Str) {
			list = append(list, boxes[len(list)%len(boxes)](e.Value()))
		}
		return list
	}
}

func structBoxer(t vec.Type) func(vec.Value) any {
	boxes := boxers(t.Fields)
	return func(v vec.Value) any {
		members, i := make(map[string]any, len(boxes)), 0
		for e := range vec.Elements(v.Str) {
			members[t.Fields[i].Name] = boxes[i](e.Value())
			i++
		}
		return members
	}
}

func mapBoxer(t vec.Type) func(vec.Value) any {
	boxes := boxers(t.Fields)
	return func(v vec.Value) any {
		entries := map[any]any{}
		for e := range vec.Elements(v.Str) {
			key, value := govalues.Entry(e)
			entries[boxes[0](key.Value())] = boxes[1](value.Value())
		}
		return entries
	}
}
