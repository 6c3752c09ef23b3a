package toolchain

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Module is the path of the module that the runtime's source comes from.
const Module = "github.com/sqlc-gen/sqlc-gen"

// Files holds the contents of files by their slash-separated paths.
type Files map[string][]byte

// Source is the text of the runtime, with the go.mod and go.sum that pin its libraries.
type Source struct {
	files Files
	hash  string
}

// ReadSource reads go.mod, go.sum and the runtime folder from tree, but for tests.
func ReadSource(tree fs.FS) (*Source, error) {
	s, digest := &Source{files: Files{}}, sha256.New()
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(tree, name)
		s.files[name] = text
		digest.Write(fmt.Appendf(nil, "%s %d\n%s", name, len(text), text))
		return err
	})
	s.hash = hex.EncodeToString(digest.Sum(nil)[:8])
	return s, err
}

// Hash identifies this version of the runtime.
func (s *Source) Hash() string { return s.hash }

// privateModule names the copy that programs are built against. A process can
// load two packages of one name only if they are identical, hence the hash.
func (s *Source) privateModule() string { return "sqlcgen.invalid/r" + s.hash }

// RuntimePath is the path under which the programs given to a Toolchain import the runtime.
func (s *Source) RuntimePath() string { return s.privateModule() + "/runtime" }

// Copy returns the runtime packages that the given Go files need, directly or not,
// rewritten to be imported under runtimePath as those files do. Names are relative to that path.
func (s *Source) Copy(runtimePath string, users ...[]byte) (Files, error) {
	all, needed := s.runtimeAt(runtimePath), Files{}
	for pending := slices.Clone(users); len(pending) > 0; {
		file, err := parser.ParseFile(token.NewFileSet(), "", pending[0], parser.ImportsOnly)
		if err != nil {
			return nil, fmt.Errorf("internal error: reading imports: %w", err)
		}
		pending = pending[1:]
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			for name, text := range all {
				if needed[name] != nil || path.Join(runtimePath, path.Dir(name)) != imported {
					continue
				}
				if needed[name] = text; path.Ext(name) == ".go" {
					pending = append(pending, text)
				}
			}
		}
	}
	return needed, nil
}

func (s *Source) runtimeAt(runtimePath string) Files {
	files := Files{}
	for name, text := range s.files {
		if name, ok := strings.CutPrefix(name, "runtime/"); ok {
			files[name] = bytes.ReplaceAll(text, []byte(`"`+Module+"/runtime"), []byte(`"`+runtimePath))
		}
	}
	return files
}

// module returns the private module around the given part of the runtime.
func (s *Source) module(runtime Files) Files {
	files := Files{
		"go.mod": bytes.Replace(s.files["go.mod"], []byte("module "+Module), []byte("module "+s.privateModule()), 1),
		"go.sum": s.files["go.sum"],
	}
	for name, text := range runtime {
		files["runtime/"+name] = text
	}
	return files
}

// Emit writes main and the packages that it needs to dir, as a module that go build accepts.
// The folder must be new, empty, or hold an earlier such module.
func (s *Source) Emit(dir string, main []byte) error {
	runtime, err := s.Copy(s.RuntimePath(), main)
	if err != nil {
		return err
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 { // writing reports a folder that cannot be read
		if mod, _ := os.ReadFile(filepath.Join(dir, "go.mod")); !bytes.Contains(mod, []byte("module sqlcgen.invalid/")) {
			return fmt.Errorf("%s holds files that sqlc-gen did not emit; name a new or empty folder", dir)
		}
	}
	files := s.module(runtime)
	files["main.go"] = main
	return files.mirror(dir, "runtime")
}

// mirror makes dir hold these files, and no others in its subfolder owned. It leaves
// alone those that are right, and may run in several processes at once.
func (f Files) mirror(dir, owned string) error {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		target := filepath.Join(dir, filepath.FromSlash(name))
		if have, err := os.ReadFile(target); err == nil && bytes.Equal(have, f[name]) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := WriteFile(target, f[name], 0o644); err != nil {
			return err
		}
	}
	return fs.WalkDir(os.DirFS(dir), owned, func(name string, entry fs.DirEntry, err error) error {
		if _, wanted := f[name]; err == nil && !wanted && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			err = os.Remove(filepath.Join(dir, name))
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

// WriteFile replaces a file at once, so that no reader sees a part of it.
func WriteFile(name string, data []byte, mode fs.FileMode) error {
	temp, err := os.CreateTemp(filepath.Dir(name), ".sqlc-gen-*")
	if err != nil {
		return &fs.PathError{Op: "create", Path: name, Err: errors.Unwrap(err)}
	}
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Close(), os.Chmod(temp.Name(), mode)); err == nil {
		err = os.Rename(temp.Name(), name)
	}
	if err != nil {
		_ = os.Remove(temp.Name()) // the first error is the one to report
	}
	return err
}
