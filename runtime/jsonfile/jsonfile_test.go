package jsonfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/texttest"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/jsonfile"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func TestRead(t *testing.T) {
	const twoRows = "a BIGINT, b VARCHAR\n1|x\n2|∅"
	declared := []vec.Field{{Name: "a", Type: vec.Integer.Type()}, {Name: "m", Type: vec.MapOf(vec.Integer.Type(), vec.Boolean.Type())}}
	for _, c := range []struct {
		name, text string
		columns    []vec.Field
		want       string
	}{
		{name: "lines", text: "{\"a\":1,\"b\":\"x\"}\r\n\n{\"b\":null,\"a\":2}", want: twoRows},
		{name: "array", text: "\ufeff [{\"a\":1,\"b\":\"x\"} ,\n{\"a\":2}]\n", want: twoRows},
		{name: "concatenated", text: `{"a":1,"b":"x"}{"A":2}`, want: twoRows},
		{name: "indented", text: "{\n \"a\":\n 1\n ,\"b\": \"x\"\n}\n{\n \"a\": 2\n}\n", want: twoRows},
		{name: "escapes", text: `{"\u0061":"]}\"\\\n\ud83d\ude00\ud83d"}`, want: "a VARCHAR\n]}\"\\\n😀\ufffd"},
		{name: "nested", text: `{"l":[{"x":1},{"y":[]},null]}{"l":[{"y":[0.5],"x":2}]}`, want: "l STRUCT(x BIGINT, y DOUBLE[])[]\n[{'x': 1, 'y': NULL}, {'x': NULL, 'y': []}, NULL]\n[{'x': 2, 'y': [0.5]}]"},
		{name: "mixed", text: `{"a":1.50}{"a":"x"}{"a":{"b": 1}}`, want: "a VARCHAR\n1.50\nx\n{\"b\": 1}"},
		{name: "strings", text: `{"d":"2026-01-02","t":"2026-01-02T03:04:05+01:00","n":"12","e":""}`, want: "d DATE, t TIMESTAMP WITH TIME ZONE, n VARCHAR, e VARCHAR\n2026-01-02|2026-01-02 02:04:05+00|12|"},
		{name: "placeholders", text: `{"a":"NA"}{"a":1}{"a":NaN}{"a":"-Infinity"}`, want: "a DOUBLE\n∅\n1.0\nnan\n-inf"},
		{name: "long numbers", text: `{"a":9007199254740993,"b":18446744073709551616,"c":0.12345678901234567890123}`, want: "a BIGINT, b HUGEINT, c DECIMAL(38,23)\n9007199254740993|18446744073709551616|0.12345678901234567890123"},
		{name: "both cases", text: `{"a":1,"A":2}`, want: "a BIGINT, A BIGINT\n1|2"},
		{name: "both cases, the other first", text: `{"a":1}{"A":true,"a":2}`, want: "a VARCHAR, A BOOLEAN\n1|∅\n2|true"},
		{name: "both cases of a declared key", text: `{"a":1,"A":2,"m":{}}`, columns: declared, want: `f:1:8: the keys "a" and "A" differ only in letter case, and have just one column between them`},
		{name: "scalars", text: "[1, 2]", want: "value BIGINT\n1\n2"},
		{name: "arrays", text: "[1, 2]\n[]\n", want: "value BIGINT[]\n[1, 2]\n[]"},
		{name: "declared", text: `{"x":[1],"A":"7","m":{"1":true}}{}`, columns: declared, want: "a INTEGER, m MAP(INTEGER, BOOLEAN)\n7|{1=true}\n∅|∅"},
		{name: "declared and empty", text: "[]", columns: declared, want: "a INTEGER, m MAP(INTEGER, BOOLEAN)"},

		{name: "misfit", text: "{\"m\":{}}\n{\"a\":1.5}", columns: declared, want: `f:2:6: column a: "1.5" does not fit INTEGER`},
		{name: "nested misfit", text: `{"a":1,"m":{"1":[]}}`, columns: declared, want: `f:1:17: column m: "[]" does not fit BOOLEAN`},
		{name: "cut off", text: "{\"a\":1}\n{\"a\":", want: "f:2:6: the JSON is cut off: expected a value"},
		{name: "array cut off", text: `[{"a":1}`, want: "f:1:9: the JSON is cut off: expected ',' or ']'"},
		{name: "invalid", text: "{\"a\":1}\n{\"a\":1 2}\n", want: "f:2:8: invalid JSON: expected ',' or '}', found '2'"},
		{name: "no object", text: "{\"a\":1}\n2\n", want: "f:2:1: invalid JSON: expected an object like the first row, found '2'"},
		{name: "too deep", text: `{"a":` + strings.Repeat("[", 1001), want: "f:1:1005: the JSON is nested more than 1000 deep"},
	} {
		t.Run(c.name, func(t *testing.T) {
			texttest.File{Format: jsonfile.Format, Text: c.text, Columns: c.columns}.Check(t, c.want)
		})
	}
}

func TestLateValuesWidenFilesAndFailPipes(t *testing.T) {
	for _, c := range []struct {
		early, late, columns, last string
		fitsPipe                   bool
	}{
		{early: `1`, late: `0.5`, columns: "v DOUBLE", last: "0.5"},
		{early: `1`, late: `"1"`, columns: "v VARCHAR", last: "1"},
		{early: `1`, late: `2,"w":3`, columns: "v BIGINT, w BIGINT", last: "2|3"},
		{early: `{"a":1}`, late: `{"b":true}`, columns: "v STRUCT(a BIGINT, b BOOLEAN)", last: "{'a': NULL, 'b': true}"},
		{early: `1`, late: `2,"V":3`, columns: "v BIGINT, V BIGINT", last: "2|3"},
		{early: `{"a":1}`, late: `{"A":3,"a":2}`, columns: "v STRUCT(a BIGINT, A BIGINT)", last: "{'a': 2, 'A': 3}"},
		{early: `[1]`, late: `{"a":1}`, columns: "v VARCHAR", last: `{"a":1}`},
		{early: `[]`, late: `[{"a":1}]`, columns: "v STRUCT(a BIGINT)[]", last: "[{'a': 1}]", fitsPipe: true},
		{early: `null`, late: `3`, columns: "v BIGINT", last: "3", fitsPipe: true},
		{early: `""`, late: `""`, columns: "v VARCHAR", last: "", fitsPipe: true},
	} {
		text := strings.Repeat(`{"v":`+c.early+"}\n", 300) + `{"v":` + c.late + "}"
		f := texttest.File{Format: jsonfile.Lines, Text: text}.With("sample_bytes", 100).With("block_bytes", 200)
		if got := f.Read(t).String(); !strings.HasPrefix(got, c.columns+"\n") || !strings.HasSuffix(got, "\n"+c.last) {
			t.Errorf("%s and then %s: %.60q ... %q", c.early, c.late, got, got[max(0, len(got)-30):])
		}
		f.Piped = true
		if got := f.Read(t).String(); strings.HasPrefix(got, "standard input:301:") == c.fitsPipe {
			t.Errorf("%s and then %s on a pipe: %.80q", c.early, c.late, got)
		}
	}
}

func TestObjectsWithManyKeysAreMaps(t *testing.T) {
	var text strings.Builder
	for i := range 600 {
		fmt.Fprintf(&text, "{\"m\":{\"k%d\":%d}}\n", i, i)
	}
	got := texttest.File{Format: jsonfile.Lines, Text: text.String(), SplitBytes: 1000}.Read(t)
	if s := got.String(); len(got.Rows) != 600 || !strings.HasPrefix(s, "m MAP(VARCHAR, BIGINT)\n{k0=0}\n") {
		t.Errorf("%d rows: %.80s", len(got.Rows), s)
	}
}

func TestWrittenFilesReadBack(t *testing.T) {
	want := texttest.File{Format: jsonfile.Lines, Text: `{"a\"":"\u0001\n","b":[{"c":"2026-01-02"}],"d":NaN}{"d":1e30}`}.Read(t)
	for _, format := range []files.Format{jsonfile.Format, jsonfile.Lines} {
		text, err := want.Rewrite(format, files.Options{"compression": "zstd"})
		if err != nil {
			t.Fatal(err)
		}
		texttest.File{Format: format, Text: text}.Check(t, want.String())
	}
}
