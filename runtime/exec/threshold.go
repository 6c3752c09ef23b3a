package exec

import (
	"sync/atomic"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// threshold is the first sort key of the last row that a top-N still keeps.
// Values strictly beyond it cannot make the result; NULLs always may.
type threshold struct {
	descending bool
	value      atomic.Pointer[vec.Value] // nil until N rows are held
}
