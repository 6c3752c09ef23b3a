package jsonfile_test

import (
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/texttest"
	"github.com/sqlc-gen/sqlc-gen/runtime/jsonfile"
)

func BenchmarkRead(b *testing.B) {
	const row = `{"id":123456,"at":"2026-01-02 03:04:05","name":"some name","price":12.75}` + "\n"
	b.Run("small", func(b *testing.B) { texttest.Benchmark(b, jsonfile.Lines, "", row, 1<<10) })
	b.Run("large", func(b *testing.B) { texttest.Benchmark(b, jsonfile.Lines, "", row, 32<<20) })
}
