package gotype

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/sqlc-gen/sqlc-gen/runtime/govalues"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Table returns a table that reads rows in place, and its columns. T is a struct or a pointer to one.
// A field with no SQL type is a column that fails when it is read.
func Table[T any](rows []T) ([]vec.Field, vec.Table, error) {
	row, isPointer := pointee(reflect.TypeFor[T]())
	if !isRecord(row) {
		return nil, nil, fmt.Errorf("the rows of a table are structs or pointers to structs, not %s", reflect.TypeFor[T]())
	}
	fields, err := mapper{enclosing: []reflect.Type{row}}.fieldsOf(row)
	if err != nil {
		return nil, nil, err
	}
	columns, loaders := make([]vec.Field, len(fields)), make([]loader, len(fields))
	for i, f := range fields {
		if columns[i], loaders[i] = (vec.Field{Name: f.column, Type: vec.Blob.Type()}), f.loader(); f.shape != nil {
			columns[i].Type, columns[i].NotNull = f.shape.sql, !f.shape.nullable()
		}
	}
	load := func(c *govalues.Converter, first unsafe.Pointer, column int, rows []int32, out *vec.Vector) {
		loaders[column](c, cells{first, reflect.TypeFor[T]().Size(), fields[column].offset, isPointer}, rows, out)
	}
	if isPointer {
		return columns, govalues.Pointers(*(*[]*byte)(unsafe.Pointer(&rows)), untyped[*byte](load)), nil
	}
	return columns, govalues.Slice(rows, untyped[T](load)), nil
}

func untyped[T any](load func(*govalues.Converter, unsafe.Pointer, int, []int32, *vec.Vector)) govalues.Loader[T] {
	return func(c *govalues.Converter, batch []T, column int, rows []int32, out *vec.Vector) {
		load(c, unsafe.Pointer(unsafe.SliceData(batch)), column, rows, out)
	}
}

// cells locates one field in each row of a batch.
type cells struct {
	first          unsafe.Pointer
	stride, offset uintptr
	indirect       bool
}

func (c cells) at(row int32) unsafe.Pointer {
	p := unsafe.Add(c.first, uintptr(row)*c.stride)
	if c.indirect {
		p = *(*unsafe.Pointer)(p)
	}
	return unsafe.Add(p, c.offset)
}

// loader makes out hold the cells of some rows.
type loader func(c *govalues.Converter, from cells, rows []int32, out *vec.Vector)

// plainLoaders serve the commonest types, which need no call for each row.
var plainLoaders = map[vec.ID]loader{
	vec.TinyInt: loadInts[int8], vec.SmallInt: loadInts[int16], vec.Integer: loadInts[int32], vec.BigInt: loadInts[int64],
	vec.UTinyInt: loadInts[uint8], vec.USmallInt: loadInts[uint16], vec.UInteger: loadInts[uint32],
	vec.Boolean: loadInts[uint8], vec.Date: loadInts[int32], vec.Time: loadInts[int64],
	vec.Double:  loadInts[int64], // a vector holds a float's bits
	vec.Varchar: loadTexts,
}

func loadInts[T integer](_ *govalues.Converter, from cells, rows []int32, out *vec.Vector) {
	values := out.MakeInts(len(rows))[:len(rows)]
	for i, row := range rows {
		values[i] = int64(*(*T)(from.at(row)))
	}
}

func loadTexts(_ *govalues.Converter, from cells, rows []int32, out *vec.Vector) {
	values := out.MakeTexts(len(rows))[:len(rows)]
	for i, row := range rows {
		values[i] = *(*string)(from.at(row))
	}
}

func (f field) loader() loader {
	if f.unusable != nil {
		return func(c *govalues.Converter, _ cells, rows []int32, out *vec.Vector) {
			out.Fill(len(rows), vec.NullValue)
			c.Fail(f.unusable.Error() + `; list the columns, or tag it db:"-"`)
		}
	}
	if plain := plainLoaders[f.shape.sql.ID]; plain != nil && !f.shape.nullable() {
		return plain
	}
	encode := f.shape.encoder()
	return func(c *govalues.Converter, from cells, rows []int32, out *vec.Vector) {
		out.Make(len(rows))
		for i, row := range rows {
			out.Set(i, encode(c, from.at(row)))
		}
	}
}
