package jsonfile_test

import (
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/internal/texttest"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/jsonfile"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func seed(f *testing.F) {
	for _, text := range []string{
		`{"a":1}`, "{\"a\":\"\\u00e9\\\"}\",\"b\":[-0.5e+3,{}]}\n{\n\"a\": {\"a\":null}\n}", `{"a":tru}`, `{"b":"2026-01-02"},{"b":true}`,
		strings.Repeat(`{"b": "some text", "a": [12345678901234567890]}`+"\n", 5),
	} {
		f.Add(text, uint8(3), false)
		f.Add(text, uint8(8), true)
		f.Add(text+text, uint8(200), false)
	}
}

// standardValues returns the member "a" of each object, as encoding/json reads it.
func standardValues(text string, array bool) (values []vec.Value, err error) {
	var rows []json.RawMessage
	if array {
		err = json.Unmarshal([]byte(text), &rows)
	}
	for decoder := json.NewDecoder(strings.NewReader(text)); !array && err == nil; {
		var row json.RawMessage
		if err = decoder.Decode(&row); err == nil {
			rows = append(rows, row)
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	for _, row := range rows {
		var members map[string]json.RawMessage
		if json.Unmarshal(row, &members) != nil || members == nil {
			return nil, vec.Fault("a row is no object")
		}
		v := vec.TextValue(string(members["a"]))
		if v.Str == "" || v.Str == "null" {
			v = vec.NullValue
		} else if v.Str[0] == '"' {
			if err := json.Unmarshal(members["a"], &v.Str); err != nil {
				return nil, err
			}
		}
		values = append(values, v)
	}
	return values, nil
}

func FuzzAgainstStandard(f *testing.F) {
	seed(f)
	f.Fuzz(checkAgainstStandard)
}

// checkAgainstStandard checks that encoding/json accepts the same texts, and finds the same values.
func checkAgainstStandard(t *testing.T, text string, block uint8, array bool) {
	// The reader also takes NaN, Infinity, keys in any case, and a comma after the last row.
	if !utf8.ValidString(text) || strings.ContainsAny(text, "NIA") || strings.Contains(text, "0041") {
		return
	}
	if array {
		text = `[{"a":0},` + text + "]"
	} else {
		text = `{"a":0}` + text
	}
	want, err := standardValues(text, array)
	size, padding := int(block), ""
	if block > 128 { // only a long chunk takes the quickest path
		size, padding = 1<<16, strings.Repeat(" ", 300)
	}
	file := texttest.File{Format: jsonfile.Format, Text: text + padding, Piped: block%2 == 0, Columns: []vec.Field{{Name: "a", Type: vec.Varchar.Type()}}}
	file.Options = files.Options{"array": "true"}
	result := file.With("block_bytes", size).With("sample_bytes", 1).Read(t)
	lenient := array && strings.HasSuffix(strings.TrimRight(text[:len(text)-1], " \t\r\n"), ",")
	switch got := slices.Concat(result.Rows...); {
	case err != nil && result.Err == nil && !lenient:
		t.Fatalf("accepted despite %v", err)
	case err == nil && (result.Err != nil || !slices.Equal(got, want)) && len(text) < 1000:
		t.Fatalf("got %v, %v; want %v", got, result.Err, want)
	}
}

func FuzzBlocks(f *testing.F) {
	seed(f)
	f.Fuzz(checkBlocks)
}

// checkBlocks checks that where a file is cut changes neither what is inferred nor whether it fails.
func checkBlocks(t *testing.T, text string, block uint8, array bool) {
	if array {
		text = "[" + text + "]"
	}
	file := texttest.File{Format: jsonfile.Format, Text: text}
	want, got := file.Read(t), file.With("block_bytes", int(block)).Read(t)
	if got.String() != want.String() && (got.Err == nil || want.Err == nil) {
		t.Fatalf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestRandomTexts(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pieces := []string{`{"a":1}`, `{"a":"x\"}"}`, `{"b":0.5,"a":null}`, `{"a":[{"a":"]"}]}`, "\n", ",", `{"a":`, `,"b":`, "}", "[", "]", "0", "1.", "-2e1", `"`, `\`, " "}
	for range 300 {
		text := ""
		for range r.IntN(12) {
			text += pieces[r.IntN(1+r.IntN(len(pieces)))]
		}
		t.Run(text, func(t *testing.T) {
			checkAgainstStandard(t, text, uint8(r.IntN(30)+r.IntN(2)*200), r.IntN(3) == 0)
			checkBlocks(t, text, uint8(r.IntN(30)+r.IntN(2)*200), r.IntN(3) == 0)
		})
	}
}
