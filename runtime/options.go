// Package runtime holds what callers of generated queries need: the options of
// a call, and Go types for the SQL values that Go lacks. Its subpackages are
// what the queries themselves run on.
package runtime

// GeneratedCodeVersion1 is named by generated code, so that it does not compile
// against a runtime with other plans or layouts. The number rises with each release that changes them.
const GeneratedCodeVersion1 = true

// Options limit one call of a query. A field that is zero has its default.
type Options struct {
	Threads     int
	MemoryLimit int64
	TempDir     string
}

// Option changes the Options of a call.
type Option func(*Options)

// Threads lets at most n goroutines work on a query. The default is GOMAXPROCS.
// With 1, all the work is done on one goroutine, and floating-point sums are repeatable.
func Threads(n int) Option { return func(o *Options) { o.Threads = n } }

// MemoryLimit has joins, groups and sorts spill to disk rather than take more than so many bytes.
// The caller's tables and the result do not count. The default is 80% of the machine's or the container's memory.
func MemoryLimit(bytes int64) Option { return func(o *Options) { o.MemoryLimit = bytes } }

// TempDir sets the folder to spill to. The default is the system's temporary folder.
func TempDir(dir string) Option { return func(o *Options) { o.TempDir = dir } }

// Apply returns the outcome of some options.
func Apply(options []Option) Options {
	if len(options) == 0 {
		return Options{} // and nothing is allocated
	}
	var o Options
	for _, apply := range options {
		apply(&o)
	}
	return o
}
