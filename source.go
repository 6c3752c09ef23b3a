package sqlcgen

import (
	"embed"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
)

// runtimeTree holds the runtime. A pattern cannot leave files out, so those for its main
// packages, whose tests are large, spell between them the names that do not end in _test.go.
//
//go:embed go.mod go.sum runtime/*[^t].go runtime/*/*.s
//go:embed runtime/*/*[^t].go runtime/*/*[^s]t.go runtime/*/*[^e]st.go runtime/*/*[^t]est.go
//go:embed runtime/fn/*/*.go
var runtimeTree embed.FS

// RuntimeSource returns the source of the runtime that generated code is built against.
func RuntimeSource() *toolchain.Source { return runtimeSource() }

var runtimeSource = sync.OnceValue(func() *toolchain.Source {
	source, err := toolchain.ReadSource(runtimeTree)
	if err != nil {
		panic(err) // embedded files can always be read
	}
	return source
})
