package output_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/texttest"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/output"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

var (
	fields = []vec.Field{{Name: "s", Type: vec.Varchar.Type()}, {Name: "x", Type: vec.Double.Type()}, {Name: "s", Type: vec.DecimalOf(2, 2)}}
	rows   = [][]vec.Value{
		{vec.TextValue("日本語 \"a|b\",\n\x1b<i>"), vec.FloatValue(1), vec.IntValue(-5)},
		{vec.TextValue(""), vec.FloatValue(math.Inf(-1)), vec.NullValue},
		{vec.TextValue("NULL"), vec.NullValue, vec.IntValue(50)},
	}
)

func TestFormats(t *testing.T) {
	for _, c := range []struct {
		format string
		screen output.Screen
		rows   int
		want   string
	}{
		{format: "csv", rows: 3, want: "s,x,s\n\"日本語 \"\"a|b\"\",\n\x1b<i>\",1.0,-.05\n\"\",-inf,\nNULL,,.50\n"},
		{format: "tsv", want: "s\tx\ts\n"},
		{format: "json", want: "[\n]\n"},
		{format: "jsonl", want: ""},
		{format: "jsonl", rows: 1, want: `{"s":"日本語 \"a|b\",\n\u001b<i>","x":1.0,"s_1":-0.05}` + "\n"},
		{format: "json", rows: 2, want: `
[
{"s":"日本語 \"a|b\",\n\u001b<i>","x":1.0,"s_1":-0.05},
{"s":"","x":"-Infinity","s_1":null}
]
`},
		{format: "markdown", rows: 2, want: `
| s | x | s |
| --- | ---: | ---: |
| 日本語 "a\|b",<br>\\x1b\<i\> | 1.0 | -.05 |
|  | -inf |  |
`},
		{format: "table", rows: 3, want: `
┌────────────────────────┬────────┬──────────────┐
│ s                      │      x │            s │
│ varchar                │ double │ decimal(2,2) │
├────────────────────────┼────────┼──────────────┤
│ 日本語 "a|b",\n\x1b<i> │    1.0 │         -.05 │
│                        │   -inf │         NULL │
│ 'NULL'                 │   NULL │          .50 │
└────────────────────────┴────────┴──────────────┘
3 rows
`},
		{format: "table", screen: output.Screen{Width: 27, MaxRows: 1}, rows: 3, want: `
┌────────────────┬────────┐
│ s              │      x │
│ varchar        │ double │
├────────────────┼────────┤
│ 日本語 "a|b",… │    1.0 │
└────────────────┴────────┘
3 rows (first 1 shown), 3 columns (first 2 shown)
`},
	} {
		got, err := texttest.Write(fields, rows[:c.rows], func(w *bytes.Buffer) (files.Writer, error) { return output.New(c.format, w, fields, c.screen) })
		if got != strings.TrimPrefix(c.want, "\n") || err != nil {
			t.Errorf("%s: got %v\n%s\nwant:\n%s", c.format, err, got, c.want)
		}
	}
}
