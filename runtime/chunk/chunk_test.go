package chunk_test

import (
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/texttest"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/lines"
)

const bzipped = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x3c\x85\x41\x12\x00\x00\x01\x41\x00\x00\x10\x30\x00\x20\x00\x30\xcc\x0c\x7a\x82\x71\x77\x24\x53\x85\x09\x03\xc8\x54\x11\x20"

func TestCompressedFilesAreWholeOrErrors(t *testing.T) {
	want := texttest.File{Format: lines.Format, Text: "a\nb\n"}.Read(t)
	for _, compression := range []string{"gzip", "zstd", "bzip2"} {
		options := files.Options{"compression": compression}
		text, err := want.Rewrite(lines.Format, options)
		if compression == "bzip2" {
			text = bzipped
		} else if err != nil {
			t.Fatal(err)
		}
		texttest.File{Format: lines.Format, Text: text + text}.Check(t, "value VARCHAR\na\nb\na\nb")
		for n := 1; n < len(text); n++ {
			if got := (texttest.File{Format: lines.Format, Text: text[:n], Options: options}).Read(t); got.Err == nil {
				t.Errorf("%d bytes of %s gave %q", n, compression, got)
			}
		}
	}
}

func TestZlib(t *testing.T) {
	const packed = "\x78\x9c\x4b\xe4\x4a\xe2\x02\x00\x02\x74\x00\xd8"
	options := files.Options{"compression": files.NameOf("000000_0.deflate").Compression}
	texttest.File{Format: lines.Format, Text: packed, Options: options}.Expect(t, "value VARCHAR\na\nb")
}

func TestLongRows(t *testing.T) {
	long := strings.Repeat("x", 9000)
	f := texttest.File{Format: lines.Format, Text: "a\n" + long + "\nb\n" + long}
	f.Check(t, "value VARCHAR\n"+f.Text)
	const want = "f:2:1: the row is longer than 5000 bytes"
	if got := f.With("max_row_bytes", 5000).With("block_bytes", 1000).Read(t).String(); !strings.HasPrefix(got, want) {
		t.Errorf("got %.80q, want %q", got, want)
	}
}
