package csv_test

import (
	standard "encoding/csv"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sqlc-gen/sqlc-gen/internal/texttest"
	"github.com/sqlc-gen/sqlc-gen/runtime/csv"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func seed(f *testing.F) {
	for _, text := range []string{"a,b\n1,2\n", "\"a\n,\"\"\",b\r\n,\r\nx,\"\"", "T;\na;b\n1,5;3/4/2026\n", "a\n\"b", strings.Repeat("\"x,\ny\",12.5,z\n", 12)} {
		f.Add(text, uint8(3))
	}
}

func FuzzAgainstStandard(f *testing.F) {
	seed(f)
	f.Fuzz(checkAgainstStandard)
}

// checkAgainstStandard checks that whatever encoding/csv accepts is read as the same fields.
func checkAgainstStandard(t *testing.T, text string, block uint8) {
	text = "first,second" + text
	want, err := standard.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || !utf8.ValidString(text) || strings.Contains(text, "\r\r") {
		return
	}
	file := texttest.File{Format: csv.Format, Text: text, Piped: block%2 == 0, Options: files.Options{
		"delimiter": ",", "escape": `"`, "line_delimiter": "\n", "header": "false", "skip": "0", "trim": "false",
	}}
	for i := range want[0] {
		file.Columns = append(file.Columns, field("c"+strconv.Itoa(i), vec.Varchar))
	}
	result := file.With("block_bytes", int(block)).With("sample_bytes", 1).Read(t)
	var got [][]string
	for _, row := range result.Rows {
		fields := make([]string, len(row))
		for i, v := range row {
			fields[i] = strings.ReplaceAll(v.Str, "\r\n", "\n") // as encoding/csv does
		}
		got = append(got, fields)
	}
	blank := func(row []string) bool { return strings.Trim(strings.Join(row, ""), " \t") == "" }
	if got, want = slices.DeleteFunc(got, blank), slices.DeleteFunc(want, blank); result.Err != nil || !slices.EqualFunc(got, want, slices.Equal) {
		t.Fatalf("got %q, %v; want %q", got, result.Err, want)
	}
}

func FuzzBlocks(f *testing.F) {
	seed(f)
	f.Fuzz(checkBlocks)
}

// checkBlocks checks that where a file is cut changes neither what is inferred nor whether it fails.
func checkBlocks(t *testing.T, text string, block uint8) {
	file := texttest.File{Format: csv.Format, Text: text}
	want, got := file.Read(t), file.With("block_bytes", int(block)).Read(t)
	if got.String() != want.String() && (got.Err == nil || want.Err == nil) {
		t.Fatalf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestRandomTexts(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\n\"x,\n\",", "\n1,2", "\n\"\"\"\",é", "\n", "\r\n", ",", `"`, `""`, "a", "1", " ", ";", "\n1,5;2", "\\"}
	for range 300 {
		text := ""
		for range r.IntN(12) {
			text += pieces[r.IntN(1+r.IntN(len(pieces)))]
		}
		t.Run(text, func(t *testing.T) {
			checkAgainstStandard(t, text, uint8(r.IntN(30)))
			checkBlocks(t, text, uint8(r.IntN(30)))
		})
	}
}
