package rows

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/vectest"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func everyKind(r *rand.Rand) (cols []*vectest.Column) {
	for kind := range vec.TextKind + 1 {
		cols = append(cols, vectest.NewColumn(r, kind, vectest.Spreads[r.IntN(len(vectest.Spreads))]))
	}
	return cols
}

func TestBufferKeepsRowsThroughSpills(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		budget, cols := &mem.Budget{TempDir: t.TempDir()}, everyKind(r)
		buffer, file := NewBuffer(budget), &File{Budget: budget}
		var want, got []string
		for range 6 {
			b := vectest.Batch(r, 2+r.IntN(vec.BatchSize-1), cols...)
			rows := vec.AllRows(b.Len)[r.IntN(b.Len):]
			buffer.Append(b, rows)
			for _, row := range rows {
				want = append(want, vectest.Key(b.Cols, int(row)))
			}
			if r.IntN(3) == 0 {
				if err := buffer.Spill(file); err != nil {
					t.Fatal(err)
				}
			}
		}
		err := new(Cursor).Each(buffer, func(b *vec.Batch) error {
			for row := range b.Len {
				got = append(got, vectest.Key(b.Cols, row))
			}
			return nil
		})
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("seed %d: %d rows came back as %d, or changed: %v", seed, len(want), len(got), err)
		}
		buffer.Close()
		file.Close()
		if left, _ := os.ReadDir(budget.TempDir); len(left) > 0 || budget.Used() != 0 {
			t.Fatalf("seed %d: %d files and %d bytes are left", seed, len(left), budget.Used())
		}
	}
}

func FuzzDecodeBlock(f *testing.F) {
	r := rand.New(rand.NewPCG(1, 1))
	b := vectest.Batch(r, 5, everyKind(r)...)
	f.Add(AppendBlock(nil, b))
	f.Fuzz(func(t *testing.T, block []byte) {
		decoded := vec.NewBatch(b.Kinds())
		if DecodeBlock(block, decoded) != nil {
			return
		}
		for _, v := range decoded.Cols {
			if v.Len() != decoded.Len {
				t.Fatalf("a column of %d values in a batch of %d rows", v.Len(), decoded.Len)
			}
		}
	})
}
