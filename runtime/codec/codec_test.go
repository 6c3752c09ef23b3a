package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

func TestCodecs(t *testing.T) {
	plain := bytes.Repeat([]byte("a few words, "), 3000)
	through := func(open func(io.Writer) (io.WriteCloser, error)) []byte {
		var out bytes.Buffer
		w, err := open(&out)
		if err == nil {
			_, err = w.Write(plain)
		}
		if err != nil || w.Close() != nil {
			t.Fatal("cannot compress:", err)
		}
		return out.Bytes()
	}
	lz4Block := make([]byte, len(plain))
	n, err := lz4.CompressBlock(plain, lz4Block, nil)
	if err != nil {
		t.Fatal(err)
	}
	framed := binary.BigEndian.AppendUint32(nil, uint32(len(plain)))
	for _, part := range [][]byte{plain[:100], plain[100:]} {
		block := s2.EncodeSnappy(nil, part)
		framed = append(binary.BigEndian.AppendUint32(framed, uint32(len(block))), block...)
	}
	for name, c := range map[string]struct {
		decompress Func
		packed     []byte
	}{
		"deflate": {Deflate, through(func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, 5) })},
		"zlib":    {Zlib, through(func(w io.Writer) (io.WriteCloser, error) { return zlib.NewWriter(w), nil })},
		"gzip":    {Gzip, through(func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil })},
		"zstd":    {Zstd, through(func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) })},
		"snappy":  {Snappy, s2.EncodeSnappy(nil, plain)},
		"lz4":     {LZ4, lz4Block[:n]},
		"framed":  {Framed(Snappy), framed},
	} {
		if _, err := c.decompress(nil, c.packed, len(plain)-1); err == nil {
			t.Errorf("%s passes its limit", name)
		}
		if _, err := c.decompress(nil, c.packed[:len(c.packed)-3], len(plain)); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s, cut off, gives %v", name, err)
		}
		if got, err := c.decompress([]byte("kept"), c.packed, len(plain)); string(got) != "kept"+string(plain) {
			t.Errorf("%s gives %d bytes and %v", name, len(got), err)
		}
	}
}

const lzoStop = "\x11\x00\x00"

var lzoCases = []struct{ name, packed, want string }{
	{"empty", lzoStop, ""},
	{"first literals", "\x14abc" + lzoStop, "abc"},
	{"counted literals", "\x00\x02" + strings.Repeat("x", 20) + lzoStop, strings.Repeat("x", 20)},
	{"copy of two, then a literal", "\x14abc\x09\x00d" + lzoStop, "abcabd"},
	{"overlapping copy", "\x13ab\xe4\x00" + lzoStop, "ababababab"},
	{"long copy", "\x12a\x20\x00\x01\x00\x00" + lzoStop, strings.Repeat("a", 290)},
	{"copy of three after literals", "\x14xyz\x20" + strings.Repeat("\x00", 7) + "\xe0\x00\x00\x01abcd\x00\x00" + lzoStop, "xy" + strings.Repeat("z", 2043) + "abcdxyz"},
	{"far copy", "\x14xyz\x20" + strings.Repeat("\x00", 64) + "\x1d\x00\x00\x11\x04\x00" + lzoStop, "xy" + strings.Repeat("z", 16383) + "xyz"},
	{"no end", "\x14abc", "damaged"},
	{"copy from before the start", "\x12a\xe4\x00" + lzoStop, "damaged"},
	{"bytes after the end", lzoStop + "x", "damaged"},
}

func TestLZO(t *testing.T) {
	for _, c := range lzoCases {
		got, err := LZO([]byte("kept"), []byte(c.packed), 1<<16)
		if errors.Is(err, ErrDamaged) {
			got = []byte("keptdamaged")
		}
		if string(got) != "kept"+c.want {
			t.Errorf("%s gives %d bytes, %.40q and %v", c.name, len(got), got, err)
		}
	}
}

func FuzzLZO(f *testing.F) {
	for _, c := range lzoCases {
		f.Add([]byte(c.packed))
	}
	f.Fuzz(func(t *testing.T, packed []byte) {
		const limit = 1 << 15
		for _, decompress := range []Func{LZO, Framed(LZO)} {
			if got, _ := decompress(nil, packed, limit); len(got) > limit {
				t.Fatalf("%d bytes pass the limit", len(got))
			}
		}
	})
}
