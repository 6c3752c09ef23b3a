package output

import (
	"io"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// NewJSONLines returns a writer of one JSON object a line.
func NewJSONLines(w io.Writer, fields []vec.Field) files.Writer {
	s := newJSON(w, fields)
	s.end = "}\n"
	return s
}

// NewJSONArray returns a writer of one JSON array of objects.
func NewJSONArray(w io.Writer, fields []vec.Field) files.Writer {
	s := newJSON(w, fields)
	s.header, s.separator, s.footer, s.end = "[\n", ",\n", "\n]\n", "}"
	return s
}

func newJSON(w io.Writer, fields []vec.Field) *stream {
	s := &stream{w: w}
	before := byte('{')
	for _, f := range files.DistinctNames(fields) {
		s.leads = append(s.leads, string(spell.AppendJSONString([]byte{before}, f.Name))+":")
		s.cells = append(s.cells, func(dst []byte, column *vec.Vector, i int) ([]byte, error) {
			return spell.AppendJSON(dst, f.Type, column.Get(i)), nil
		})
		before = ','
	}
	return s
}
