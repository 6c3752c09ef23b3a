package mem

import "sync"

// DefaultLimit is four fifths of the memory that the process may have, in whole megabytes, or 0 if that is unknown.
// It is found without a library, since generated functions may depend on none.
var DefaultLimit = sync.OnceValue(func() int64 { return int64(available() / 5 * 4 / 1e6 * 1e6) })
