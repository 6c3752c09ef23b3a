package seqfile

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/klauspost/compress/s2"

	"github.com/sqlc-gen/sqlc-gen/internal/texttest"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const marker = "\xd1sixteen\x93bytes.\xe7"

// The ways to compress a file, as its two flags.
const (
	plain    = "\x00\x00"
	byRecord = "\x01\x00"
	byBlock  = "\x01\x01"
)

func be32(x int) string { return string(binary.BigEndian.AppendUint32(nil, uint32(x))) }

func varint(x int) string {
	if x < 128 {
		return string(rune(x))
	}
	return "\x8c" + be32(x)
}

func text(s string) string { return varint(len(s)) + s }

func snappy(s string) string {
	block := string(s2.EncodeSnappy(nil, []byte(s)))
	if s == "" {
		return be32(0)
	}
	return be32(len(s)) + be32(len(block)) + block
}

// write makes a file with a marker after every hundred pairs.
func write(form, keyClass, valueClass string, pairs ...[2]string) string {
	const hadoop = "org.apache.hadoop.io."
	var out strings.Builder
	out.WriteString("SEQ\x06" + text(hadoop+keyClass) + text(hadoop+valueClass) + form)
	if form != plain {
		out.WriteString(text(hadoop + "compress.SnappyCodec"))
	}
	out.WriteString(be32(1) + text("note") + text("unused") + marker)
	for start := 0; start < len(pairs); start += 100 {
		if start > 0 || form == byBlock {
			out.WriteString(escape + marker)
		}
		out.WriteString(group(form, pairs[start:min(start+100, len(pairs))]))
	}
	return out.String()
}

func group(form string, pairs [][2]string) (out string) {
	var parts [4]string
	for _, pair := range pairs {
		k, v := pair[key], pair[value]
		parts = [4]string{parts[0] + varint(len(k)), parts[1] + k, parts[2] + varint(len(v)), parts[3] + v}
		if form == byRecord {
			v = snappy(v)
		}
		out += be32(len(k)+len(v)) + be32(len(k)) + k + v
	}
	if form == byBlock {
		out = varint(len(pairs))
		for _, part := range parts {
			out += text(snappy(part))
		}
	}
	return out
}

func pair(keyClass, k, valueClass, v string) string {
	return write(plain, keyClass, valueClass, [2]string{k, v})
}

func hiveRow(row string) string { return pair("BytesWritable", be32(0), "Text", text(row)) }

var (
	hiveColumns = []vec.Field{{Name: "key", Type: vec.Integer.Type()}, {Name: "value", Type: vec.Varchar.Type()}, {Name: "l", Type: vec.ListOf(vec.Integer.Type())}}
	hiveHeading = "key INTEGER, value VARCHAR, l INTEGER[]"
)

var cases = []struct {
	name, file string
	columns    []vec.Field
	options    files.Options
	want       string
}{
	{name: "integers", file: pair("IntWritable", be32(-2), "VLongWritable", "\x86\x01\x00"), want: "key INTEGER, value BIGINT\n-2|-257"},
	{name: "floats", file: pair("FloatWritable", be32(0x3fc00000), "DoubleWritable", be32(0x40040000)+be32(0)), want: "key FLOAT, value DOUBLE\n1.5|2.5"},
	{name: "null and unknown", file: pair("NullWritable", "", "Custom", "raw"), want: "key VARCHAR, value BLOB\n∅|raw"},
	{name: "declared pair", file: pair("IntWritable", be32(1), "Text", text("x")), columns: hiveColumns[:2], want: "key INTEGER, value VARCHAR\n1|x"},
	{name: "forced rows", file: pair("IntWritable", be32(1), "Text", text("2,x")), columns: hiveColumns[:2],
		options: files.Options{"hive_rows": "true", "delimiter": ","}, want: "key INTEGER, value VARCHAR\n2|x"},
	{name: "row", file: hiveRow("1\x01two\nlines\r\x013\x02\\N"), columns: hiveColumns, want: hiveHeading + "\n1|two\nlines\r|[3, NULL]"},
	{name: "short row", file: hiveRow("\\N"), columns: hiveColumns, want: hiveHeading + "\n∅|∅|∅"},
	{name: "long row", file: hiveRow("1\x01a\x012\x01b"), columns: hiveColumns, want: "set the option drop_extra_fields to pass over the rest"},
	{name: "cut row", file: hiveRow("1\x01a\x012\x01b"), columns: hiveColumns, options: files.Options{"drop_extra_fields": "true"}, want: hiveHeading + "\n1|a|[2]"},
	{name: "empty row", file: hiveRow(""), columns: hiveColumns, want: hiveHeading + "\n∅|∅|∅"},
	{name: "no records", file: write(byBlock, "Text", "Text"), want: "key VARCHAR, value VARCHAR"},

	{name: "another format", file: "ORC", want: "this is not a SequenceFile"},
	{name: "old version", file: "SEQ\x04", want: "SequenceFile version 4 is not supported"},
	{name: "cut-off header", file: "SEQ\x06\x10org", want: "the file is cut off"},
	{name: "cut-off record", file: strings.TrimSuffix(hiveRow("abc"), "c"), want: errRecord.Error()},
	{name: "lying count", file: write(byBlock, "Text", "Text") + escape + marker + varint(1<<30) + strings.Repeat(text(snappy("")), 4), want: errRecord.Error()},
	{name: "wrong length", file: pair("IntWritable", "abc", "Text", text("")), want: "a key or value does not fit its class"},
	{name: "not UTF-8", file: hiveRow("\xff"), want: errNotUTF8.Error()},
	{name: "row end in a row", file: hiveRow("1\x01\x1e"), columns: hiveColumns, want: errRowEnd.Error()},
	{name: "escape at the end", file: hiveRow("1\x01a!"), columns: hiveColumns, options: files.Options{"escape": "!"}, want: errRowEnd.Error()},
}

func TestFiles(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			texttest.File{Format: Format, Text: c.file, Columns: c.columns, Options: c.options}.Expect(t, c.want)
		})
	}
}

func TestFormsAndSplits(t *testing.T) {
	var pairs [][2]string
	asPairs, asRows := []string{"key INTEGER, value VARCHAR"}, []string{hiveHeading}
	for i := range 2500 {
		row := fmt.Sprintf("%d\x01%s", 3*i, strings.Repeat("x", i%200))
		pairs = append(pairs, [2]string{be32(i), text(row)})
		asPairs, asRows = append(asPairs, fmt.Sprint(i, "|", row)), append(asRows, strings.Replace(row, "\x01", "|", 1)+"|∅")
	}
	for _, form := range []string{plain, byRecord, byBlock} {
		f := texttest.File{Format: Format, Text: write(form, "IntWritable", "Text", pairs...)}
		for _, f.SplitBytes = range []int64{0, 5000} {
			f.Columns = nil
			f.Expect(t, strings.Join(asPairs, "\n"))
			f.Columns = hiveColumns
			f.Expect(t, strings.Join(asRows, "\n"))
		}
	}
}

func sample(form string) string {
	return write(form, "IntWritable", "Text", [2]string{be32(1), text("1\x01a\x012")}, [2]string{be32(2), text("2")})
}

func TestDamage(t *testing.T) {
	texttest.File{Format: Format, Text: sample(byBlock)}.CheckDamage(t)
	texttest.File{Format: Format, Text: sample(plain), Columns: hiveColumns}.CheckDamage(t)
}

func FuzzRead(f *testing.F) {
	for _, form := range []string{plain, byRecord, byBlock} {
		f.Add(sample(form))
	}
	f.Fuzz(func(t *testing.T, file string) {
		texttest.File{Format: Format, Text: file}.CheckSound(t)
		texttest.File{Format: Format, Text: file, Columns: hiveColumns}.CheckSound(t)
	})
}
