package order

import (
	"runtime"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// nearTexts copies a column's text into one block. The texts of a piece lie all
// over memory, and a sort would wait for each of them in every round.
type nearTexts struct {
	batch  vec.Batch
	column vec.Vector
}

// maxNearBytes is the mean length beyond which a sort is unlikely to read most of what is copied.
const maxNearBytes = 128

// of returns b with one of its columns copied, if that pays.
func (n *nearTexts) of(b *vec.Batch, column int, account *mem.Account) *vec.Batch {
	v, size := b.Cols[column], 0
	for _, s := range v.Strs {
		size += len(s)
	}
	if size == 0 || size > maxNearBytes*b.Len {
		return b
	}
	block, copies := mem.Make[byte](account, size)[:0], n.column.MakeTexts(b.Len)[:0]
	for texts := range slices.Chunk(v.Strs, 64) {
		touch(texts)
		for _, s := range texts {
			block = append(block, s...)
			copies = append(copies, vec.AsString(block[len(block)-len(s):]))
		}
	}
	n.column.Kind, n.column.Nulls = v.Kind, v.Nulls
	n.batch = vec.Batch{Len: b.Len, Cols: append(n.batch.Cols[:0], b.Cols...)}
	n.batch.Cols[column] = &n.column
	return &n.batch
}

// touch reads both ends of each text, in a loop short enough for the cache misses to overlap.
func touch(texts []string) {
	var sum byte
	for _, s := range texts {
		if s != "" {
			sum += s[0] + s[len(s)-1]
		}
	}
	runtime.KeepAlive(sum)
}
