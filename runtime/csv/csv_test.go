package csv_test

import (
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/texttest"
	"github.com/sqlc-gen/sqlc-gen/runtime/csv"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func field(name string, id vec.ID) vec.Field { return vec.Field{Name: name, Type: id.Type()} }

var idAndName = []vec.Field{field("id", vec.Integer), field("name", vec.Varchar)}

func TestRead(t *testing.T) {
	const both = "a VARCHAR, b BIGINT\n"
	for _, c := range []struct {
		name, text string
		options    files.Options
		columns    []vec.Field
		want       string
	}{
		{name: "plain", text: "a,b\nx,1\ny,2", want: both + "x|1\ny|2"},
		{name: "mark and CRLF", text: "\ufeff\"a\",b\r\nx,1\r\n", want: both + "x|1"},
		{name: "CR alone", text: "a,b\rx,1\r", want: both + "x|1"},
		{name: "quotes", text: "a,b\n\"x,\"\"\r\n\",1\n5\" nail,\"2\"\n", want: both + "x,\"\r\n|1\n5\" nail|2"},
		{name: "backslash", text: "a,b\n\"x\\\"y\\\\\",1\n", want: both + "x\"y\\|1"},
		{name: "empty text", text: "a,b\n\"\",1\n,2\n", want: both + "|1\n∅|2"},
		{name: "all quoted", text: "\"a\",\"b\"\n\"x\",\"\"\n\"y\",\"2\"\n", want: both + "x|∅\ny|2"},
		{name: "empty text among bare numbers", text: "a,b\n\"\",1\n2,2\n", want: both + "|1\n2|2"},
		{name: "tabs", text: "a\tb\nx, y\t1\n", want: both + "x, y|1"},
		{name: "Excel's hint", text: "sep=:\na:b\nx:1\n", want: both + "x|1"},
		{name: "long delimiter", text: "a§§b\n\"x§§\"§§1\n§§\n", options: files.Options{"sep": "§§"}, want: both + "x§§|1"},
		{name: "padding", text: "a, b\n x , 1\n \"y \" , 2 \n", want: both + "x|1\ny |2"},
		{name: "spaces in text", text: "a,b\n x ,1\n", want: both + " x |1"},
		{name: "empty rows", text: "\na,b\n\n,\nx,1\n  \n", want: both + "x|1"},
		{name: "empty rows kept", text: "a,b\n,\nx,1\n", options: files.Options{"keep_empty_rows": "true"}, want: both + "∅|∅\nx|1"},
		{name: "delimiter at each end", text: "a,b,\nx,1,\n", want: both + "x|1"},
		{name: "title", text: "Stock;\n;\na;b\nx;1\n", want: both + "x|1"},
		{name: "title with a comma", text: "Stock, March\n\na;b\nx;1\ny;2\n", want: both + "x|1\ny|2"},
		{name: "skip", text: "p,q\na,b\nx,1\n", options: files.Options{"skip": "1"}, want: both + "x|1"},
		{name: "comments", text: "#,\"\na,b\n#,\"\n\"#\",1\n", options: files.Options{"comment": "#"}, want: both + "#|1"},
		{name: "odd names", text: "a,,A,a_1\nw,x,y,1\n", want: "a VARCHAR, column1 VARCHAR, A_2 VARCHAR, a_1 BIGINT\nw|x|y|1"},
		{name: "no header", text: "1,2.5\n3,4\n", want: "column0 BIGINT, column1 DOUBLE\n1|2.5\n3|4.0"},
		{name: "header alone", text: "a,b", want: "a VARCHAR, b VARCHAR"},
		{name: "one column", text: "a\nx; y\nz\n", want: "a VARCHAR\nx; y\nz"},
		{name: "NA", text: "a,b\nNA,NA\nZA,2\n", want: both + "NA|∅\nZA|2"},
		{name: "own NULL", text: "a,b\n-,-\n\"-\",2\n,3\n", options: files.Options{"null": "-"}, want: both + "∅|∅\n-|2\n|3"},
		{name: "decimal commas", text: "a;b\n1,5;1.234\n2,250;7\n", want: "a DOUBLE, b BIGINT\n1.5|1234\n2.25|7"},
		{name: "day first", text: "a,b\n13/04/2026,03/04/2026\n", want: "a DATE, b DATE\n2026-04-13|2026-04-03"},
		{name: "either order", text: "a\n03/04/2026\n", want: "f: column a is left as text: \"03/04/2026\" can be read in two ways; set the option date_order to 'dmy' or 'mdy'\na VARCHAR\n03/04/2026"},
		{name: "order given", text: "a\n03/04/26\n", options: files.Options{"date_order": "mdy"}, want: "a DATE\n2026-03-04"},
		{name: "UTF-16", text: "\xff\xfea\x00\n\x00\xfc\x00", want: "a VARCHAR\nü"},
		{name: "named encoding", text: "a\n\xfc\x80", options: files.Options{"encoding": "windows-1252"}, want: "a VARCHAR\nü€"},
		{name: "padded rows", text: "a,b\nx,1\ny\n", options: files.Options{"null_padding": "true"}, want: both + "x|1\ny|∅"},

		{name: "declared by name", text: "NAME,x,id\nn,y,007\n", columns: idAndName, want: "id INTEGER, name VARCHAR\n7|n"},
		{name: "declared by position", text: "1,n\n", columns: idAndName, want: "id INTEGER, name VARCHAR\n1|n"},
		{name: "header replaced", text: "p,q\n1,n\n", options: files.Options{"header": "true"}, columns: idAndName, want: "id INTEGER, name VARCHAR\n1|n"},
		{name: "declared and empty", columns: idAndName, want: "id INTEGER, name VARCHAR"},

		{name: "other header", text: "p,q\n1,n\n", columns: idAndName, want: "f: column id is missing; set allow_missing to read it as NULL"},
		{name: "misfit", text: "name,id\n\"é\n\",1\né,1.5\n", columns: idAndName, want: `f:4:3: column id: "1.5" does not fit INTEGER`},
		{name: "long row", text: "a,b\nx,1\nx,1,2\n", want: `f:3:5: the row has 3 fields, not 2; a field that holds "," needs quotes`},
		{name: "short header", text: "a,b\nx,1,2\ny,1,2\n", want: `f:2:5: the row has 3 fields, not 2; a field that holds "," needs quotes`},
		{name: "short row", text: "a,b\nx,1\nx", want: "f:3:2: the row has 1 of 2 fields; set the option null_padding to read the rest as NULL"},
		{name: "unclosed", text: "a,b\nx,\"1\ny,2\n", want: "f:2:3: the quote is never closed; if quotes are plain text in this file, set the option quote to ''"},
		{name: "after a quote", text: "a,b\n\"x\"y,1\n", want: "f:2:4: text follows a closing quote; double a quote inside quotes, or set the option escape or quote"},
		{name: "not UTF-8", text: "a,b\nx\xf6,1\n", want: "f:2:2: the text is not UTF-8; name its encoding in an option, such as encoding 'windows-1252'"},
		{name: "bad option", text: "a\n", options: files.Options{"quote": "ab"}, want: `f: option quote must be one ASCII character, not "ab"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			texttest.File{Format: csv.Format, Text: c.text, Options: c.options, Columns: c.columns}.Check(t, c.want)
		})
	}
}

func TestLateValuesWidenFilesAndFailPipes(t *testing.T) {
	for _, c := range []struct{ early, late, wantType string }{
		{"1", "0.5", "DOUBLE"},
		{"1", "12b", "VARCHAR"},
		{"1", "007", "VARCHAR"},
		{"1", "18446744073709551616", "HUGEINT"},
		{"0.5", "9007199254740993", "VARCHAR"},
		{"9007199254740993", "0.5", "DECIMAL(38,1)"},
		{"2026-01-02", "2026-01-02 03:04:05", "TIMESTAMP"},
		{"true", "1", "VARCHAR"},
		{"", "5", "BIGINT"},
		{"NA", "5", "BIGINT"},
		{"", "x", "VARCHAR"},
	} {
		f := texttest.File{Format: csv.Format, Text: "k,v\n" + strings.Repeat("1,"+c.early+"\n", 500) + "2," + c.late}.With("sample_bytes", 100).With("block_bytes", 200)
		got := f.Read(t).String()
		if !strings.HasPrefix(got, "k BIGINT, v "+c.wantType+"\n") || !strings.HasSuffix(got, "\n2|"+c.late) {
			t.Errorf("%q and then %q: %.40q ... %q", c.early, c.late, got, got[max(0, len(got)-30):])
		}
		f.Piped = true
		if got := f.Read(t).String(); c.early != "" && c.early != "NA" && !strings.HasPrefix(got, "standard input:502:3: column v: ") {
			t.Errorf("%q and then %q on a pipe: %.80q", c.early, c.late, got)
		}
	}
}

func TestSplitsCoverEachRowOnce(t *testing.T) {
	for _, text := range []string{"\ufeffa,b\r\n" + strings.Repeat("x,1\r\nlonger,22\n\n", 9), "a,b\n" + strings.Repeat("\"x\ny,1\",2\n", 9)} {
		f := texttest.File{Format: csv.Format, Text: text}
		want := f.Read(t).String()
		for f.SplitBytes = 1; f.SplitBytes < 40; f.SplitBytes += 3 {
			if got := f.Read(t).String(); got != want {
				t.Fatalf("in splits of %d:\n%s\nwant:\n%s", f.SplitBytes, got, want)
			}
		}
	}
}

func TestHive(t *testing.T) {
	f := texttest.File{Format: csv.Hive, Text: "1\x01\"\x011\x022\x01k\x03\\N\n\\N\x01\x01\x01\\N\n", Columns: []vec.Field{
		idAndName[0], idAndName[1], {Name: "l", Type: vec.ListOf(vec.Integer.Type())}, {Name: "m", Type: vec.MapOf(vec.Varchar.Type(), vec.Date.Type())},
	}}
	f.Check(t, "id INTEGER, name VARCHAR, l INTEGER[], m MAP(VARCHAR, DATE)\n1|\"|[1, 2]|{k=NULL}\n∅||[]|∅")
	if got, err := f.Read(t).Rewrite(csv.Hive, nil); got != f.Text {
		t.Errorf("written as %q, %v", got, err)
	}
	escaped := texttest.File{Format: csv.Hive, Text: "1,a\\,b\\\\\n2\n", Columns: idAndName, Options: files.Options{"delimiter": ",", "escape": `\`}}
	escaped.Check(t, "id INTEGER, name VARCHAR\n1|a,b\\\n2|∅")
}

func TestWrittenFilesReadBack(t *testing.T) {
	want := texttest.File{Format: csv.Format, Text: "\"a,\",b,c\n\"\",1.5,2026-01-02\n\" 1\",2,\n,,2026-01-03\n\"x\"\"\\\t;\r\n\",-inf,\n"}.Read(t)
	for _, options := range []files.Options{
		nil, {"compression": "gzip"}, {"compression": "zstd"}, {"delimiter": ";"}, {"escape": `\`}, {"null": "NULL"}, {"quote": "", "escape": `\`, "null": `\N`, "delimiter": ","},
	} {
		text, err := want.Rewrite(csv.Format, options)
		if err != nil {
			t.Fatal(err)
		}
		f := texttest.File{Format: csv.Format, Text: text, Options: options.Without("compression")}
		if _, unquoted := options["quote"]; unquoted {
			f = f.With("trim", 0)
		}
		f.Check(t, want.String())
	}
}
