// Package tool builds and runs the programs that benchmarks time.
package tool

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The modules whose commands can be built.
const (
	Product = "github.com/sqlc-gen/sqlc-gen"
	Bench   = Product + "/bench"
)

// Build compiles a command of a module into dir, and returns its path. The working directory must be in the bench module.
func Build(module, command, dir string) (string, error) {
	root, err := Root(module)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, command)
	_, err = Output("go", "build", "-C", root, "-o", path, "./cmd/"+command)
	return path, err
}

// Root returns a module's folder.
func Root(module string) (string, error) { return Output("go", "list", "-m", "-f", "{{.Dir}}", module) }

// Output runs a program to its end, and returns what it printed.
func Output(program string, args ...string) (string, error) { return OutputIn("", program, args...) }

// OutputIn is Output in another folder.
func OutputIn(dir, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	command.Dir, command.Stderr = dir, os.Stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", command, err)
	}
	return strings.TrimSpace(string(output)), nil
}

// Data returns the path of a file or folder in the user's cache folder. If that is missing, fill makes it, under another name until it is whole.
func Data(name string, fill func(path string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "sqlc-gen-bench")
	path := filepath.Join(cache, name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(cache, "partial")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	fmt.Fprintln(os.Stderr, "note: making", path)
	if err := fill(filepath.Join(scratch, name)); err != nil {
		return "", err
	}
	return path, os.Rename(filepath.Join(scratch, name), path)
}
