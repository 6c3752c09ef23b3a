package program

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// listing returns the result of SHOW TABLES.
func (r *Runner) listing(listed []script.Listed) *script.Query {
	rows := make([][]vec.Value, len(listed))
	for i, l := range listed {
		rows[i] = []vec.Value{vec.TextValue(l.Name), vec.TextValue(l.Kind), vec.NullValue, vec.NullValue}
		if t := r.tables[l.Table]; t != nil && t.Rows != nil {
			rows[i][2], rows[i][3] = vec.IntValue(int64(t.Rows.Rows())), vec.IntValue(t.Rows.Bytes())
		}
	}
	return constant(ListFields, rows)
}

// The columns of SHOW TABLES and of EXPLAIN.
var (
	ListFields = []vec.Field{
		{Name: "name", Type: vec.Type{ID: vec.Varchar}}, {Name: "kind", Type: vec.Type{ID: vec.Varchar}},
		{Name: "cached_rows", Type: vec.Type{ID: vec.BigInt}}, {Name: "cached_bytes", Type: vec.Type{ID: vec.BigInt}},
	}
	ExplainFields = []vec.Field{{Name: "plan", Type: vec.Type{ID: vec.Varchar}}}
)

// Explanation returns a query whose one value is the text of an EXPLAIN.
func Explanation(text string) *script.Query {
	return constant(ExplainFields, [][]vec.Value{{vec.TextValue(text)}})
}

// constant returns a query that gives these rows.
func constant(fields []vec.Field, rows [][]vec.Value) *script.Query {
	values := &exec.Values{Len: len(rows), Kinds: vec.Kinds(fields)}
	for i, f := range fields {
		var column []byte
		for _, row := range rows {
			column = vec.AppendElement(column, f.Type, row[i])
		}
		values.Columns = append(values.Columns, string(column))
	}
	return &script.Query{Plan: &exec.Plan{Root: values}, Fields: fields}
}
