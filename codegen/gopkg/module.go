package gopkg

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/sqlc-gen/sqlc-gen/codegen"
	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
)

// Module is the Go module around a package.
type Module struct {
	Dir string
	// RuntimePath is the import path of the runtime that its generated code uses.
	RuntimePath string
	file        *modfile.File
}

// CopyFolder is where a module keeps its private copy of the runtime.
const CopyFolder = "internal/sqlcgen/runtime"

// FindModule returns the module that dir is in. It uses a private copy of the runtime unless imports is set.
func FindModule(dir string, imports bool) (Module, error) {
	start, err := filepath.Abs(dir)
	if err != nil {
		return Module{}, err
	}
	for dir = start; ; dir = filepath.Dir(dir) {
		name := filepath.Join(dir, "go.mod")
		text, err := os.ReadFile(name)
		switch {
		case err == nil:
			return readModule(name, text, imports)
		case !errors.Is(err, fs.ErrNotExist):
			return Module{}, err
		case dir == filepath.Dir(dir):
			return Module{}, fmt.Errorf("%s is in no Go module; go mod init makes one", start)
		}
	}
}

func readModule(name string, text []byte, imports bool) (Module, error) {
	file, err := modfile.ParseLax(name, text, nil)
	if err != nil {
		return Module{}, err
	}
	if file.Module == nil {
		return Module{}, fmt.Errorf("%s has no module line", name)
	}
	m := Module{Dir: filepath.Dir(name), RuntimePath: codegen.RuntimePath, file: file}
	if !imports {
		m.RuntimePath = path.Join(file.Module.Mod.Path, CopyFolder)
	}
	return m, nil
}

// HasCopy reports whether the module uses a private copy of the runtime.
func (m Module) HasCopy() bool { return m.RuntimePath != codegen.RuntimePath }

// CopyDir returns the folder of the private copy.
func (m Module) CopyDir() string { return filepath.Join(m.Dir, filepath.FromSlash(CopyFolder)) }

// Language returns the version of Go that the module's files are written in, like go1.26.
func (m Module) Language() string {
	if m.file.Go == nil {
		return "go1.16"
	}
	return "go" + m.file.Go.Version
}

// Has reports whether a module is this one, or one that it requires.
func (m Module) Has(module string) bool {
	return m.file.Module.Mod.Path == module ||
		slices.ContainsFunc(m.file.Require, func(r *modfile.Require) bool { return r.Mod.Path == module })
}

// runtimeOverlay returns the private runtime's own package, whose types may be in use before it has been written.
func (m Module) runtimeOverlay(source *toolchain.Source) (map[string][]byte, error) {
	overlay := map[string][]byte{}
	if !m.HasCopy() {
		return overlay, nil
	}
	files, err := source.Copy(m.RuntimePath, fmt.Appendf(nil, "package p; import %q", m.RuntimePath))
	for name, text := range files {
		if path.Ext(name) == ".go" {
			overlay[filepath.Join(m.CopyDir(), filepath.FromSlash(name))] = text
		}
	}
	return overlay, err
}
