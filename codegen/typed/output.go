package typed

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sqlc-gen/sqlc-gen/codegen/gopkg"
	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
)

// Output is the outcome of Generate.
type Output struct {
	// Files holds the text of each file by its path. One that is nil is to be removed.
	Files map[string][]byte
	// Notes tell the user what else the files need.
	Notes []string
}

func (g *generator) output() (*Output, error) {
	o := &Output{Files: map[string][]byte{}}
	for _, f := range g.files {
		var err error
		if o.Files[f.output()], err = f.emit(); err != nil {
			return nil, err
		}
	}
	benchmarks := false
	for _, f := range g.files {
		if old, err := os.ReadFile(f.benchOutput()); g.Bench || err == nil && gopkg.IsGenerated(old) {
			if o.Files[f.benchOutput()], err = f.emitBenchmarks(); err != nil {
				return nil, err
			}
			benchmarks = true
		}
	}
	if (benchmarks || g.ImportRuntime) && !g.pkg.Has(toolchain.Module) {
		o.Notes = append(o.Notes, fmt.Sprintf("this needs the sqlc-gen module: go mod edit -replace %s=PATH/TO/CLONE && go mod tidy", toolchain.Module))
	}
	if err := g.addRuntime(o); err != nil {
		return nil, err
	}
	for _, path := range o.Stale() {
		if err := checkOurs(path); err != nil {
			return nil, err
		}
	}
	return o, nil
}

// checkOurs refuses to replace a file that the user wrote.
func checkOurs(path string) error {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && !gopkg.IsGenerated(text) {
		err = fmt.Errorf("%s lacks the header of generated code, and is not overwritten", path)
	}
	return err
}

// Stale returns in order the paths of the files that are not as they should be.
func (o *Output) Stale() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(o.Files)), func(path string) bool {
		text, err := os.ReadFile(path)
		return err == nil && o.Files[path] != nil && bytes.Equal(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), o.Files[path])
	})
}

// Write brings the stale files up to date, each at once.
func (o *Output) Write() error {
	for _, path := range o.Stale() {
		if err := o.write(path); err != nil {
			return err
		}
	}
	return nil
}

func (o *Output) write(path string) error {
	if o.Files[path] == nil {
		err := os.Remove(path)
		_ = os.Remove(filepath.Dir(path)) // if it is empty now
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return toolchain.WriteFile(path, o.Files[path], 0o644)
}
