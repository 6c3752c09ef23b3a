// Package toolchain turns generated source into plugins and executables with the
// user's Go toolchain, and keeps the results in a cache.
//
// Programs are built against a private copy of the runtime, so a build needs no
// checkout, and a plugin shares nothing with its host but the standard library.
package toolchain

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/sqlc-gen/sqlc-gen/runtime/progress"
)

// Toolchain builds main packages of one file. It is safe for concurrent use.
type Toolchain struct {
	*Source
	cache func() (cache, error)

	mutex     sync.Mutex
	workspace *workspace
}

// New returns a toolchain that keeps its builds under cacheDir. If that is empty
// they go to $SQLC_GEN_CACHE, or else the user's cache folder. It does no work yet.
func New(source *Source, cacheDir string) *Toolchain {
	return &Toolchain{Source: source, cache: sync.OnceValues(func() (cache, error) { return openCache(cacheDir) })}
}

// UnavailableError says why nothing can be compiled here, and what to do about it.
type UnavailableError struct{ Reason string }

func (e *UnavailableError) Error() string { return e.Reason }

func unavailable(format string, args ...any) error {
	return &UnavailableError{fmt.Sprintf(format, args...)}
}

// Target is the system that an executable is for.
type Target struct{ OS, Arch string }

// Native is the system that this process runs on.
var Native = Target{runtime.GOOS, runtime.GOARCH}

func (t Target) String() string { return t.OS + "/" + t.Arch }

// littleEndian64 lists the processors whose memory layout the runtime assumes.
var littleEndian64 = []string{"amd64", "arm64", "loong64", "mips64le", "ppc64le", "riscv64"}

// Executable builds a static program, and returns its path in the cache.
// The same source and Go version give the same bytes on any machine.
func (t *Toolchain) Executable(ctx context.Context, main []byte, target Target) (string, error) {
	if !slices.Contains(littleEndian64, target.Arch) {
		return "", fmt.Errorf("the target %s is not supported; the processor must be one of %s", target, strings.Join(littleEndian64, ", "))
	}
	w, err := t.prepare(ctx)
	if err != nil {
		return "", err
	}
	return t.build(ctx, recipe{
		main: main, suffix: ".exe", goVersion: w.GOVERSION,
		flags: []string{"-trimpath"},
		env:   []string{"CGO_ENABLED=0", "GOOS=" + target.OS, "GOARCH=" + target.Arch, "GOAMD64=v1", "GOARM64=v8.0"},
	})
}

// recipe is all that decides the result of a build, besides the runtime.
type recipe struct {
	main       []byte
	suffix     string
	goVersion  string
	flags, env []string
	// check, if set, says whether the workspace can build this.
	check func(*workspace) error
}

// packageName names a build and its main package: no two plugins of a process may share one.
func (t *Toolchain) packageName(r recipe) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %q %q\n%s", t.hash, r.goVersion, r.flags, r.env, r.main))
	return fmt.Sprintf("p%x", sum[:16])
}

func (t *Toolchain) build(ctx context.Context, r recipe) (string, error) {
	c, err := t.cache()
	if err != nil {
		return "", err
	}
	name := t.packageName(r)
	path, found := c.find(name + r.suffix)
	if found {
		return path, nil
	}
	defer progress.Begin(ctx, "compiling")()
	w, err := t.prepare(ctx)
	if err == nil && r.check != nil {
		err = r.check(w)
	}
	if err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(c.dir, "scratch")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // otherwise trimming removes it
	built, err := w.build(ctx, r, name, scratch)
	if err != nil {
		return "", err
	}
	return path, c.add(name+r.suffix, built)
}

// workspace is a Go installation, and the private module extracted for it.
type workspace struct {
	GOVERSION, GOCACHE, CC string

	command, dir string
}

// prepare finds Go, and extracts the runtime or repairs what was extracted before.
func (t *Toolchain) prepare(ctx context.Context) (*workspace, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.workspace != nil && touch(t.workspace.dir) {
		return t.workspace, nil
	}
	w, err := findGo(ctx)
	if err != nil {
		return nil, err
	}
	// Go files compiled packages under the path of their source, unless it may trim paths, which a
	// plugin's host decides. Source that lives in Go's own cache stays compiled as long as that does.
	sources := filepath.Join(w.GOCACHE, "sqlc-gen")
	w.dir = filepath.Join(sources, t.hash)
	if !touch(w.dir) {
		trim(sources, maxSourceBytes)
	}
	if err := t.module(t.runtimeAt(t.RuntimePath())).mirror(w.dir, "."); err != nil {
		return nil, unavailable("cannot write to Go's build cache: %v", err)
	}
	t.workspace = w
	return w, nil
}

// isolation keeps the user's workspace and build flags from reaching our builds.
var isolation = []string{"GOWORK=off", "GO111MODULE=on", "GOFLAGS=-mod=readonly"}

func findGo(ctx context.Context) (*workspace, error) {
	command, err := exec.LookPath("go")
	if err != nil {
		return nil, unavailable("compiling needs Go, and there is no go command in PATH; install %s from https://go.dev/dl, "+
			"or interpret queries with run --codegen off", hostGo())
	}
	w := &workspace{command: command, dir: os.TempDir()}
	out, err := w.run(ctx, nil, "env", "-json", "GOVERSION", "GOCACHE", "CC")
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil || json.Unmarshal(out, w) != nil || !filepath.IsAbs(w.GOCACHE) {
		return nil, unavailable("%s does not work, or has no build cache; see what `go env GOCACHE` says", command)
	}
	return w, nil
}

// run returns what the go command prints. An *exec.ExitError holds its complaints.
func (w *workspace) run(ctx context.Context, env []string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, w.command, args...)
	cmd.Dir = w.dir
	cmd.Env = slices.Concat(cmd.Environ(), isolation, env)
	cancelWithChildren(cmd)
	return cmd.Output()
}

// build compiles a recipe as a package of the private module. An overlay puts it
// there, so that the module's folder, which processes share, is only read.
func (w *workspace) build(ctx context.Context, r recipe, name, scratch string) (string, error) {
	main, overlay, out := filepath.Join(scratch, "main.go"), filepath.Join(scratch, "overlay.json"), filepath.Join(scratch, "out")
	mapping, err := json.Marshal(map[string]map[string]string{"Replace": {filepath.Join(w.dir, name, "main.go"): main}})
	if err = errors.Join(err, os.WriteFile(main, r.main, 0o600), os.WriteFile(overlay, mapping, 0o600)); err != nil {
		return "", err
	}
	_, err = w.run(ctx, append([]string{"GOTMPDIR=" + scratch, "TMPDIR=" + scratch}, r.env...), slices.Concat(
		[]string{"build", "-o", out, "-overlay", overlay, "-buildvcs=false", "-pgo=off", "-ldflags=-s -w"}, r.flags, []string{"./" + name})...)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", explainFailure(string(exit.Stderr), r.main, filepath.Dir(scratch), name)
	}
	return out, err
}

// surroundings lists the go command's complaints that are not about our code.
var surroundings = []struct{ symptom, reason string }{
	{"unsupported GOOS/GOARCH", "Go cannot build for that target; `go tool dist list` names those that it can"},
	{"requires go >=", "the go command in PATH is too old; install a newer one from https://go.dev/dl"},
	{"no space left on device", "the disk is full"},
	{"signal: killed", "the Go compiler was killed, perhaps for lack of memory"},
	{"module lookup disabled", noLibraries},
	{"go: downloading", noLibraries},
	{"# runtime/cgo", "the C compiler does not work, and plugins need it; install the C library's headers, or use --codegen off"},
}

const noLibraries = "Go could not download the libraries that the program needs; check the network and GOPROXY"

// explainFailure words a failed build for users, who cannot act on a compiler's message.
func explainFailure(complaint string, main []byte, dir, name string) error {
	for _, s := range surroundings {
		if strings.Contains(complaint, s.symptom) && !strings.Contains(complaint, "main.go:") {
			return unavailable("cannot compile: %s", s.reason)
		}
	}
	log := filepath.Join(dir, name+".log")
	if err := WriteFile(log, fmt.Appendf(nil, "%s\n%s", complaint, main), 0o600); err != nil {
		return fmt.Errorf("internal error: the generated code does not build, and its log cannot be kept: %w", err)
	}
	return fmt.Errorf("internal error: the generated code does not build; please report it with %s", log)
}
