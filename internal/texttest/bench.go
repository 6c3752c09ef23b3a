package texttest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Benchmark times inference and a scan of every column, on one thread, over a file that repeats a row.
func Benchmark(b *testing.B, format files.Format, header, row string, size int) {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	path := filepath.Join(b.TempDir(), "f")
	check(os.WriteFile(path, []byte(header+strings.Repeat(row, size/len(row))), 0o600))
	b.SetBytes(int64(size))
	for b.Loop() {
		table, err := files.Open(b.Context(), files.Definition{Format: format.Name(), Paths: []string{path}}, files.Config{Formats: files.Formats{format}})
		check(err)
		scanner, err := table.Scan(b.Context(), everyColumn(table, 1))
		check(err)
		for reader, batch, morsel := scanner.NewReader(), vec.NewBatch(vec.Kinds(table.Fields())), 0; morsel >= 0; {
			morsel, err = readMorsel(reader, batch, func() {})
			check(err)
		}
		check(scanner.Close())
	}
}
