package distribute

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/keys"
	"github.com/sqlc-gen/sqlc-gen/runtime/task"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// origin is the column of a large table whose values a column of the plan has.
type origin struct {
	table *logical.Table
	index int
}

// A key is heavy if a tenth of a sample has it, and that is more rows than chance would give.
const heavyShare, heavyRows = 0.1, 16

// heavyKeys returns the hashes of the keys that much of one side has, judging by the sample of the table that they come from.
func (c *cutter) heavyKeys(equalities []equality, side int) (heavy []uint64) {
	table := c.origins[equalities[0][side].Bare().Column].table
	if table == nil || table.Stats == nil || table.Stats() == nil || table.Stats().Sample == nil {
		return nil
	}
	sample := table.Stats().Sample
	counts, hasher := map[uint64]int{}, new(keys.Hasher)
	for start := 0; start < sample.Len; start += vec.BatchSize {
		rows := vec.NewBatch(sample.Kinds())
		rows.View(sample, start, min(sample.Len, start+vec.BatchSize))
		var cols []*vec.Vector
		for _, e := range equalities {
			from := c.origins[e[side].Bare().Column]
			if from.table != table {
				return nil
			}
			cols = append(cols, rows.Cols[from.index])
		}
		hashes := make([]uint64, rows.Len)
		task.Hash(hasher, hashes, cols)
		for _, hash := range hashes {
			counts[hash]++
		}
	}
	for hash, n := range counts {
		if n >= heavyRows && float64(n) >= heavyShare*float64(sample.Len) {
			heavy = append(heavy, hash)
		}
	}
	slices.Sort(heavy)
	return heavy
}
