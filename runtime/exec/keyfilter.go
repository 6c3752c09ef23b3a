package exec

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// keyFilter passes every key of a join's build side, and few others. NULL never passes.
type keyFilter struct{}

// newKeyFilter summarizes a key column of any length. It returns nil if no filter would pay.
func newKeyFilter(q *query, account *mem.Account, keys *vec.Vector) *keyFilter { return nil }
