package avro

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"
	"github.com/ulikunitz/xz"

	"github.com/sqlc-gen/sqlc-gen/internal/texttest"
	"github.com/sqlc-gen/sqlc-gen/runtime/codec"
)

const marker = "\xd1sixteen\x93bytes.\xe7"

// encode writes an int as a long, a string with its length, and bytes as they are.
func encode(values ...any) string {
	var b []byte
	for _, v := range values {
		switch v := v.(type) {
		case int:
			b = binary.AppendVarint(b, int64(v))
		case string:
			b = append(binary.AppendVarint(b, int64(len(v))), v...)
		case []byte:
			b = append(b, v...)
		}
	}
	return string(b)
}

func head(schema, compression string) string {
	return magic + encode(2, "avro.schema", schema, "avro.codec", compression, 0) + marker
}

func container(schema string, rows int, values ...any) string {
	return head(schema, "null") + encode(rows, encode(values...)) + marker
}

func file(text string) texttest.File { return texttest.File{Format: Format, Text: text} }

func logical(typ, name string) string { return `{"type":"` + typ + `","logicalType":"` + name + `"}` }

const person = `{"type":"record","name":"a.P","fields":[
{"name":"home","type":{"type":"record","name":"Q","fields":[{"name":"x","type":["null","int"]}]}},
{"name":"past","type":{"type":"array","items":["Q","null"]}},{"name":"tags","type":{"type":"map","values":"string"}}]}`

var cases = []struct{ name, file, want string }{
	{"nested", container(person, 1, 1, 7, -2, 3, 0, 0, 1, 0, 1, "k", "v", 0),
		"home STRUCT(x INTEGER), past STRUCT(x INTEGER)[], tags MAP(VARCHAR, VARCHAR)\n{'x': 7}|[{'x': NULL}, NULL]|{k=v}"},
	{"union", container(`["int","null","string"]`, 3, 0, 5, 1, 2, "x"),
		"value STRUCT(member0 INTEGER, member1 VARCHAR)\n{'member0': 5, 'member1': NULL}\n∅\n{'member0': NULL, 'member1': x}"},
	{"enum", container(`["null",{"type":"enum","name":"e","symbols":["a","b"]}]`, 3, 1, 1, 0, 1, 0), "value VARCHAR\nb\n∅\na"},
	{"float", container(`"float"`, 1, []byte{0, 0, 0xc0, 0x3f}), "value FLOAT\n1.5"},
	{"date", container(logical("int", "date"), 1, -1), "value DATE\n1969-12-31"},
	{"time", container(logical("int", "time-millis"), 1, 1500), "value TIME\n00:00:01.5"},
	{"instant", container(logical("long", "timestamp-millis"), 1, 1), "value TIMESTAMP WITH TIME ZONE\n1970-01-01 00:00:00.001+00"},
	{"nanoseconds", container(logical("long", "local-timestamp-nanos"), 1, -1), "value TIMESTAMP\n1969-12-31 23:59:59.999999"},
	{"unknown logical type", container(logical("long", "date"), 1, 3), "value BIGINT\n3"},
	{"decimal", container(`{"type":"bytes","logicalType":"decimal","precision":4,"scale":2}`, 1, "\xff\x38"), "value DECIMAL(4,2)\n-2.00"},
	{"long decimal", container(`{"type":"bytes","logicalType":"decimal","precision":50,"scale":1}`, 1, "\x7b"), "value VARCHAR\n12.3"},
	{"uuid", container(`{"type":"fixed","name":"u","size":16,"logicalType":"uuid"}`, 1, bytes.Repeat([]byte{0xab}, 16)),
		"value UUID\nabababab-abab-abab-abab-abababababab"},
	{"duration", container(`{"type":"fixed","name":"d","size":12,"logicalType":"duration"}`, 1, []byte{1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0}),
		"value INTERVAL\n1 month 2 days 00:00:00.003"},
	{"no blocks", head(`"int"`, "null"), "value INTEGER"},

	{"another format", "PAR1", "this is not an Avro container file"},
	{"unknown codec", head(`"int"`, "lzip"), `the compression "lzip" is not supported`},
	{"recursion", head(`{"type":"record","name":"r","fields":[{"name":"r","type":["null","r"]}]}`, "null"), `the recursive Avro type "r" is not supported`},
	{"cut off", head(`"int"`, "null") + encode(1, encode(1)), "the file is cut off"},
	{"wrong marker", head(`"int"`, "null") + encode(1, encode(1)) + strings.ToUpper(marker) + encode(1, encode(1)) + marker, "does not end at a sync marker"},
	{"too few rows", container(`"int"`, 1, 1, 2), "a block holds more than its rows"},
	{"too many rows", container(`"null"`, math.MaxInt64), errShort.Error()},
	{"endless array", container(`{"type":"array","items":"null"}`, 1, math.MaxInt64, 0), errShort.Error()},
	{"long string", container(`"string"`, 1, math.MaxInt64), errShort.Error()},
	{"not UTF-8", container(`"string"`, 1, "\xff"), errBadValue.Error()},
	{"wide int", container(`"int"`, 1, 1<<31), errBadValue.Error()},
	{"no such branch", container(`["null","int"]`, 1, 2), errBadValue.Error()},
	{"wrong checksum", head(`"int"`, "snappy") + encode(1, "\x01\x00\x02sum!") + marker, codec.ErrDamaged.Error()},
}

func TestFiles(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { file(c.file).Expect(t, c.want) })
	}
}

func TestSchemaThatDoubles(t *testing.T) {
	schema := `{"type":"fixed","name":"r0","size":1}`
	for i := 1; i < 40; i++ {
		schema = fmt.Sprintf(`{"type":"record","name":"r%d","fields":[{"name":"a","type":%s},{"name":"b","type":"r%d"}]}`, i, schema, i-1)
	}
	file(head(schema, "null")).Expect(t, "the schema is past the limit of 100000 types or 200 levels")
}

func TestXZ(t *testing.T) {
	var packed bytes.Buffer
	w, err := xz.WriterConfig{DictCap: 1 << 16}.NewWriter(&packed)
	if err == nil {
		_, err = w.Write([]byte(encode(42)))
	}
	if err != nil || w.Close() != nil {
		t.Fatal("cannot compress:", err)
	}
	file(head(`"int"`, "xz")+encode(1, packed.String())+marker).Expect(t, "value INTEGER\n42")

	const blockOf4GiB = "\x02\x00\x21\x01\x28\x00\x00\x00\xe6\xa0\x11\xb3"
	file(head(`"int"`, "xz")+encode(1, packed.String()[:12]+blockOf4GiB)+marker).Expect(t, codec.ErrTooLarge.Error())
}

// TestAnotherWriter reads files of several morsels, whole and in byte ranges.
func TestAnotherWriter(t *testing.T) {
	type row struct {
		ID   int64  `avro:"id"`
		Text string `avro:"text"`
	}
	for name, options := range map[string][]ocf.WriterOpt{
		"plain": nil, "one block": {ocf.WithBlockBytes(1 << 30)}, "deflate": {ocf.WithCodec(ocf.DeflateCodec(1))},
		"snappy": {ocf.WithCodec(ocf.SnappyCodec()), ocf.WithBlockCount(7)}, "zstd": {ocf.WithCodec(ocf.MustZstdCodec(nil, nil))},
	} {
		t.Run(name, func(t *testing.T) {
			var out, want bytes.Buffer
			want.WriteString("id BIGINT, text VARCHAR")
			w, err := ocf.NewWriter(&out, avro.MustSchemaFor[row](), options...)
			random := rand.New(rand.NewPCG(1, 2))
			for i := 0; i < 5000 && err == nil; i++ {
				r := row{random.Int64() >> (i % 64), strings.Repeat("é", random.IntN(300))}
				fmt.Fprintf(&want, "\n%d|%s", r.ID, r.Text)
				err = w.Encode(&r)
			}
			if err != nil || w.Close() != nil {
				t.Fatal("cannot write:", err)
			}
			f := file(out.String())
			for _, f.SplitBytes = range []int64{0, int64(out.Len() / 13)} {
				f.Expect(t, want.String())
			}
		})
	}
}

func TestEverySplit(t *testing.T) {
	f := file(container(`"int"`, 1, 1) + encode(0, "") + marker + encode(2, encode(2, 3)) + marker)
	for f.SplitBytes = 1; f.SplitBytes < 40; f.SplitBytes++ {
		f.Expect(t, "value INTEGER\n1\n2\n3")
	}
	f.SplitBytes, f.Piped = 0, true
	f.Expect(t, "value INTEGER\n1\n2\n3")
}

func TestDamage(t *testing.T) { file(cases[0].file).CheckDamage(t) }

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(c.file)
	}
	f.Fuzz(func(t *testing.T, text string) { file(text).CheckSound(t) })
}
