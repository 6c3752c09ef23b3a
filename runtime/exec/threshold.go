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

// tighten publishes value, unless the threshold is already as strict.
func (t *threshold) tighten(kind vec.Kind, value vec.Value) {
	for !value.Null {
		old := t.value.Load()
		if old != nil {
			if c := kind.Compare(value, *old); c == 0 || (c < 0) == t.descending {
				return
			}
		}
		if t.value.CompareAndSwap(old, &value) {
			return
		}
	}
}
