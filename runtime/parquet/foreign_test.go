package parquet

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	other "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// record has another library write the encodings that our writer does not use.
type record struct {
	Delta    int64    `parquet:"delta,delta"`
	Short    int32    `parquet:"short,delta"`
	Split    float64  `parquet:"split,split"`
	Prefixed string   `parquet:"prefixed,delta"`
	Sized    *string  `parquet:"sized"`
	Coded    *string  `parquet:"coded,dict"`
	Flag     bool     `parquet:"flag"`
	Fixed    [3]byte  `parquet:"fixed"`
	Millis   int64    `parquet:"millis,timestamp(millisecond)"`
	Repeated []uint32 `parquet:"repeated"`
}

func randomRecords(r *rand.Rand, n int) (records []record, rows []row) {
	optional := func(s string) (*string, vec.Value) {
		if r.IntN(5) == 0 {
			return nil, vec.NullValue
		}
		return &s, vec.TextValue(s)
	}
	for i := range n {
		x := record{
			Delta: int64(r.Uint64()) >> (i / 200 % 64), Short: int32(r.Uint32()), Split: r.Float64(), Prefixed: fmt.Sprint("key", i/3),
			Flag: r.IntN(9) == 0, Fixed: [3]byte{byte(i), 0, 0xFF}, Millis: int64(-i),
		}
		var sized, coded vec.Value
		x.Sized, sized = optional(fmt.Sprint(r.IntN(1000)))
		x.Coded, coded = optional(fmt.Sprint(r.IntN(1 + i)))
		var list []byte
		for range r.IntN(3) {
			item := r.Uint32()
			x.Repeated, list = append(x.Repeated, item), vec.AppendInt(list, int64(item))
		}
		records, rows = append(records, x), append(rows, row{
			vec.IntValue(x.Delta), vec.IntValue(int64(x.Short)), vec.FloatValue(x.Split), vec.TextValue(x.Prefixed), sized, coded,
			vec.BoolValue(x.Flag), vec.TextValue(string(x.Fixed[:])), vec.IntValue(1000 * x.Millis), vec.TextValue(string(list)),
		})
	}
	return records, rows
}

func writeRecords(t testing.TB, records []record, codec compress.Codec, version int) []byte {
	var file bytes.Buffer
	// The dictionary's limit makes a chunk go over to plain pages part of the way through.
	must(t, other.Write(&file, records, other.Compression(codec), other.DataPageVersion(version), other.PageBufferSize(3000), other.DictionaryMaxBytes(9000)))
	return file.Bytes()
}

func TestReadsAnotherWriter(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	records, rows := randomRecords(r, 13_000)
	for i, codec := range []compress.Codec{&other.Uncompressed, &other.Snappy, &other.Zstd, &other.Gzip, &other.Brotli, &other.Lz4Raw} {
		t.Run(codec.String(), func(t *testing.T) {
			table, err := openBytes(t, writeRecords(t, records, codec, 1+i%2))
			must(t, err)
			checkRows(t, table, vec.ScanRequest{}, rows)
			checkPicks(t, r, table, rows)
		})
	}
}

func TestAnotherReaderReadsOurs(t *testing.T) {
	type pair struct {
		Name  *string `parquet:"c0"`
		Items []int64 `parquet:"c1,list"`
	}
	var want []pair
	var rows []row
	for i := range 23_000 {
		name := fmt.Sprint(i / 100 % 7)
		want = append(want, pair{&name, []int64{int64(i), 5}})
		rows = append(rows, row{vec.TextValue(name), vec.TextValue(string(vec.AppendInt(vec.AppendInt(nil, int64(i)), 5)))})
	}
	want, rows = append(want, pair{}), append(rows, row{vec.NullValue, vec.TextValue("")})
	file, err := encodeRows(fieldsOf(vec.Varchar.Type(), vec.ListOf(vec.BigInt.Type())), rows, nil, vec.BatchSize)
	must(t, err)
	got, err := other.Read[pair](bytes.NewReader(file), int64(len(file)))
	must(t, err)
	same := func(a, b pair) bool { return reflect.DeepEqual(a.Name, b.Name) && slices.Equal(a.Items, b.Items) }
	if !slices.EqualFunc(got, want, same) {
		t.Errorf("the %d rows differ from the %d written", len(got), len(want))
	}
}

func TestAnnotations(t *testing.T) {
	nanos := format.TimeUnit{Value: &format.NanoSeconds{}}
	for _, test := range []struct {
		physical   format.Type
		annotation format.LogicalTypeValue
		stored     string
		want       string
	}{
		{format.Int96, nil, "\xe8\x03\x00\x00\x00\x00\x00\x00\x8d\x3d\x25\x00", "TIMESTAMP 1970-01-02 00:00:00.000001"},
		{format.Int64, &format.TimestampType{Unit: nanos}, "\xd1\x07\x00\x00\x00\x00\x00\x00", "TIMESTAMP 1970-01-01 00:00:00.000002"},
		{format.Int32, &format.IntType{BitWidth: 32}, "\xff\xff\xff\xff", "UINTEGER 4294967295"},
		{format.Int32, &format.StringType{}, "\xff\xff\xff\xff", "INTEGER -1"},
		{format.ByteArray, &format.DecimalType{Precision: 5, Scale: 2}, "\xff\x00", "DECIMAL(5,2) -2.56"},
		{format.FixedLenByteArray, &format.DecimalType{Precision: 40, Scale: 1}, "\xff\x00", "DOUBLE -25.6"},
		{format.FixedLenByteArray, &format.Float16Type{}, "\x00\xc1", "FLOAT -2.5"},
	} {
		e := format.SchemaElement{Type: known(test.physical), TypeLength: known(int32(len(test.stored)))}
		e.LogicalType.Value = test.annotation
		l := leaf{storage: storageOf(&e)}
		v, ok := l.decodeBound([]byte(test.stored))
		if got := l.typ.String() + " " + string(spell.Append(nil, l.typ, v)); got != test.want || !ok {
			t.Errorf("got %s and %v, want %s", got, ok, test.want)
		}
	}
}

func TestOlderListLayouts(t *testing.T) {
	group := func(name string, repetition format.FieldRepetitionType, children int32) format.SchemaElement {
		return format.SchemaElement{Name: name, RepetitionType: known(repetition), NumChildren: known(children)}
	}
	number := func(name string, repetition format.FieldRepetitionType) format.SchemaElement {
		return format.SchemaElement{Name: name, RepetitionType: known(repetition), Type: known(format.Int32)}
	}
	list, x := group("l", format.Optional, 1), number("x", format.Required)
	list.ConvertedType = known(deprecated.List)
	for _, test := range []struct {
		want     string
		elements []format.SchemaElement
	}{
		{"INTEGER[]", []format.SchemaElement{number("x", format.Repeated)}},
		{"INTEGER[]", []format.SchemaElement{list, number("x", format.Repeated)}},
		{"INTEGER[]", []format.SchemaElement{list, group("bag", format.Repeated, 1), x}},
		{"STRUCT(x INTEGER)[]", []format.SchemaElement{list, group("array", format.Repeated, 1), x}},
		{"STRUCT(x INTEGER)[]", []format.SchemaElement{list, group("l_tuple", format.Repeated, 1), x}},
		{"STRUCT(x INTEGER, x_1 INTEGER)[]", []format.SchemaElement{list, group("pair", format.Repeated, 2), x, x}},
	} {
		var f footer
		f.Schema = append([]format.SchemaElement{group("root", format.Required, 1)}, test.elements...)
		if must(t, f.readSchema()); f.fields[0].Type.String() != test.want {
			t.Errorf("got %s, want %s", f.fields[0].Type, test.want)
		}
	}
}

func TestDoubtfulStatisticsAreIgnored(t *testing.T) {
	stored := func(x float64) []byte { return vec.Recast[byte]([]float64{x}) }
	for name, test := range map[string]struct {
		id    vec.ID
		stats statistics
	}{
		"NaN as the greatest":   {vec.Double, statistics{MinValue: stored(1), MaxValue: stored(math.NaN())}},
		"NaN as the least":      {vec.Double, statistics{MinValue: stored(math.NaN()), MaxValue: stored(1)}},
		"old fields for text":   {vec.Varchar, statistics{Min: []byte("a"), Max: []byte("b")}},
		"old fields, unsigned":  {vec.UBigInt, statistics{Min: stored(1), Max: stored(2)}},
		"a bound is missing":    {vec.Varchar, statistics{MinValue: []byte("")}},
		"a bound is too narrow": {vec.BigInt, statistics{MinValue: []byte{1}, MaxValue: []byte{2}}},
	} {
		var f footer
		f.Schema = schemaOf(fieldsOf(test.id.Type()))
		must(t, f.readSchema())
		if b, ok := f.chunkBounds(&rowGroup{Columns: []columnChunk{{MetaData: chunkMetadata{Statistics: test.stats}}}}, f.leaves[0]); ok {
			t.Errorf("%s: got %v", name, b)
		}
	}
}
