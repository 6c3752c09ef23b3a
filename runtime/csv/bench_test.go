package csv_test

import (
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/texttest"
	"github.com/sqlc-gen/sqlc-gen/runtime/csv"
)

func BenchmarkRead(b *testing.B) {
	const header, row = "id,at,name,price\n", "123456,2026-01-02 03:04:05,some name,12.75\n"
	b.Run("small", func(b *testing.B) { texttest.Benchmark(b, csv.Format, header, row, 1<<10) })
	b.Run("large", func(b *testing.B) { texttest.Benchmark(b, csv.Format, header, row, 32<<20) })
}
