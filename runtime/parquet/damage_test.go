package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	other "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func readBytes(t testing.TB, file []byte) error {
	table, err := files.Open(t.Context(), files.Definition{Format: "parquet", Paths: []string{files.Stdin}},
		files.Config{Formats: files.Formats{Format}, Stdin: bytes.NewReader(file)})
	if err != nil {
		return err
	}
	return drain(t, table)
}

// withoutChecksums lets damage reach the decoders, by giving each page's checksum field the value 0.
func withoutChecksums(t testing.TB, file []byte) []byte {
	f, err := readFooter(bytes.NewReader(file), int64(len(file)))
	must(t, err)
	for _, chunk := range f.RowGroups[0].Columns {
		for b := file[chunkStart(&chunk.MetaData):][:chunk.MetaData.TotalCompressedSize]; len(b) > 0; {
			var header format.PageHeader
			n, _ := decodeThrift(b, &header)
			checksum := binary.AppendVarint(nil, int64(header.CRC))
			if at := bytes.Index(b[:n], checksum); header.CRC != 0 {
				copy(b[at:], append(bytes.Repeat([]byte{0x80}, len(checksum)-1), 0))
			}
			b = b[n+int(header.CompressedPageSize):]
		}
	}
	return file
}

func samples(t testing.TB) [][]byte {
	r := rand.New(rand.NewPCG(5, 6))
	records, _ := randomRecords(r, 150)
	all := [][]byte{writeRecords(t, records, &other.Uncompressed, 2), writeRecords(t, records, &other.Snappy, 1)}
	for fields := range slices.Chunk(everyType(), 7) {
		file, err := encodeRows(fields, randomRows(r, fields, 100), files.Options{"compression": "none"}, 64)
		must(t, err)
		all = append(all, file)
	}
	for _, file := range all {
		must(t, readBytes(t, withoutChecksums(t, file)))
	}
	return all
}

func FuzzReader(f *testing.F) {
	for _, file := range samples(f) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if err := readBytes(t, file); err != nil && !strings.HasPrefix(err.Error(), "standard input: ") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}

func TestDamageNeverPanics(t *testing.T) {
	r, failures := rand.New(rand.NewPCG(7, 8)), 0
	const tries = 300
	for _, file := range samples(t) {
		for range tries {
			damaged := bytes.Clone(file)
			for range 1 + r.IntN(3) {
				damaged[r.IntN(len(file))] = []byte{0, 0xFF, byte(r.Uint32()), byte(r.IntN(16))}[r.IntN(4)]
			}
			failures += int(vec.Bit(readBytes(t, damaged) != nil))
		}
	}
	if failures < tries {
		t.Errorf("only %d damaged files were refused", failures)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	good, err := encodeRows(fieldsOf(vec.Varchar.Type()), []row{{vec.TextValue("needle")}}, nil, 1)
	must(t, err)
	withFooter := func(footer []byte) []byte {
		return append(binary.LittleEndian.AppendUint32(append([]byte(magic), footer...), uint32(len(footer))), magic...)
	}
	changed := func(to string) []byte { return bytes.Replace(good, []byte("needle"), []byte(to), 1) }
	for _, test := range []struct {
		file []byte
		want string
	}{
		{nil, "not a Parquet file"},
		{good[:len(good)-1], "cut off"},
		{append(bytes.Clone(good), "PARE"...), "encrypted Parquet files are not supported"},
		{[]byte("PAR1\xff\xff\xff\x7fPAR1"), "longer than the file"},
		{withFooter([]byte("\x29\xfc\xff\xff\xff\xff\x07")), "footer cannot be decoded"},
		{withFooter(bytes.Repeat([]byte{0x1c}, 1<<20)), "footer cannot be decoded"},
		{changed("noodle"), "column c0: the Parquet file is damaged: a page does not match its checksum"},
		{withoutChecksums(t, changed("n\xffedle")), "not valid UTF-8"},
	} {
		if err := readBytes(t, test.file); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want an error with %q", err, test.want)
		}
	}
}

func TestClaimedSizesAreNotAllocated(t *testing.T) {
	for _, name := range []string{"none", "snappy", "gzip", "zstd", "lz4"} {
		codec, err := compressorNamed(name)
		must(t, err)
		body, err := codec.compress(nil, []byte("a few bytes"))
		must(t, err)
		header, err := thrift.Marshal(protocol, &format.PageHeader{UncompressedPageSize: maxPageBytes, CompressedPageSize: int32(len(body))})
		must(t, err)
		file := append(header, body...)
		ps, p := pages{input: newInput(bytes.NewReader(file)), codec: codec.id, end: int64(len(file))}, page{}
		must(t, ps.next(&p))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err = ps.body(&p)
		if runtime.ReadMemStats(&after); !errors.Is(err, errCompression) || after.TotalAlloc-before.TotalAlloc > 32<<20 {
			t.Errorf("%s: got %v after allocating %d bytes", name, err, after.TotalAlloc-before.TotalAlloc)
		}
	}
}
