package toolchain

import (
	"context"
	"debug/buildinfo"
	"fmt"
	"maps"
	"os/exec"
	"plugin"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// shaping lists the build settings that change the standard library's code.
// A plugin loads only if it agrees with its host on all of them.
var shaping = []string{
	"-asan", "-asmflags", "-gcflags", "-msan", "-race", "-tags", "-trimpath",
	"CGO_ENABLED", "GOAMD64", "GOARCH", "GOARM64", "GOEXPERIMENT", "GOFIPS140", "GOOS", "GOPPC64", "GORISCV64",
}

func shapingOf(info *debug.BuildInfo) map[string]string {
	settings := map[string]string{}
	for _, s := range info.Settings {
		if slices.Contains(shaping, s.Key) {
			settings[s.Key] = s.Value
		}
	}
	return settings
}

var hostSettings = sync.OnceValue(func() map[string]string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return shapingOf(info)
	}
	return nil
})

// release strips from a Go version the experiments that may follow it.
func release(version string) string {
	version, _, _ = strings.Cut(version, " ")
	version, _, _ = strings.Cut(version, "-X:")
	return version
}

func hostGo() string { return release(runtime.Version()) }

// PluginsLoad reports whether this process can load plugins.
func PluginsLoad() bool {
	return hostSettings()["CGO_ENABLED"] == "1" && slices.Contains([]string{"linux", "darwin", "freebsd"}, runtime.GOOS)
}

var errNoPlugins = unavailable("plugins need Linux, macOS or FreeBSD, and a sqlc-gen that was installed with CGO_ENABLED=1")

func pluginRecipe(main []byte) recipe {
	r := recipe{main: main, suffix: ".so", goVersion: hostGo(), check: (*workspace).checkPlugins}
	r.flags = []string{"-buildmode=plugin", "-gcflags=-dwarf=false"}
	for _, key := range slices.Sorted(maps.Keys(hostSettings())) {
		if setting := key + "=" + hostSettings()[key]; key[0] == '-' {
			r.flags = append(r.flags, setting)
		} else {
			r.env = append(r.env, setting)
		}
	}
	return r
}

func (w *workspace) checkPlugins() error {
	if have := release(w.GOVERSION); have != hostGo() {
		return unavailable("this program was built with %s, but the go command in PATH is %s, and plugins need the same; "+
			"install the program again, set GOTOOLCHAIN=%[1]s, or use --codegen off", hostGo(), have)
	}
	compiler, _, _ := strings.Cut(w.CC, " ")
	if _, err := exec.LookPath(compiler); err != nil {
		return unavailable("plugins need a C compiler, and %q is not in PATH; install one, "+
			"install sqlc-gen with CGO_ENABLED=0, or use --codegen off", compiler)
	}
	return nil
}

// Plugin builds a plugin that this program can load, and returns its path in the cache.
func (t *Toolchain) Plugin(ctx context.Context, main []byte) (string, error) {
	if !PluginsLoad() {
		return "", errNoPlugins
	}
	return t.build(ctx, pluginRecipe(main))
}

// loaded holds this process's plugins by package name. They never unload, and
// Go refuses a second file with the same package, so all toolchains share it.
var loaded = struct {
	sync.Mutex
	plugins map[string]*plugin.Plugin
}{plugins: map[string]*plugin.Plugin{}}

// Load builds a plugin and loads it.
func (t *Toolchain) Load(ctx context.Context, main []byte) (*plugin.Plugin, error) {
	path, err := t.Plugin(ctx, main)
	if err != nil {
		return nil, err
	}
	return load(t.packageName(pluginRecipe(main)), path)
}

// Open loads a plugin that Plugin built earlier, unless it was built for another program.
func (t *Toolchain) Open(path string) (*plugin.Plugin, error) {
	if !PluginsLoad() {
		return nil, errNoPlugins
	}
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s is not a plugin: %w", path, err)
	}
	if difference := t.differenceFrom(info); difference != "" {
		return nil, fmt.Errorf("%s %s; build it again with this sqlc-gen", path, difference)
	}
	return load(strings.TrimPrefix(info.Path, t.privateModule()+"/"), path)
}

func (t *Toolchain) differenceFrom(info *debug.BuildInfo) string {
	switch {
	case !slices.Contains(info.Settings, debug.BuildSetting{Key: "-buildmode", Value: "plugin"}):
		return "is not a plugin"
	case info.Main.Path != t.privateModule():
		return "was built by another version of sqlc-gen"
	case release(info.GoVersion) != hostGo():
		return fmt.Sprintf("was built with %s, and this program with %s", release(info.GoVersion), hostGo())
	}
	for _, key := range shaping {
		if theirs, ours := shapingOf(info)[key], hostSettings()[key]; theirs != ours && key != "-gcflags" { // we add our own
			return fmt.Sprintf("was built with %s=%q, and this program with %q", key, theirs, ours)
		}
	}
	return ""
}

func load(name, path string) (*plugin.Plugin, error) {
	loaded.Lock()
	defer loaded.Unlock()
	if loaded.plugins[name] == nil {
		p, err := plugin.Open(path)
		if err != nil {
			return nil, unavailable("cannot load compiled code: %v", err)
		}
		loaded.plugins[name] = p
	}
	return loaded.plugins[name], nil
}

// Variable returns the value of a plugin's variable whose type is T in the plugin's
// copy of the runtime. The copies have one source, so their layouts are the same.
func Variable[T any](p *plugin.Plugin, name string) (value T, err error) {
	symbol, err := p.Lookup(name)
	if err != nil {
		return value, fmt.Errorf("internal error: %w", err)
	}
	if pointer := reflect.ValueOf(symbol); pointer.Kind() == reflect.Pointer && pointer.Type().Elem().Size() == unsafe.Sizeof(value) {
		return *(*T)(pointer.UnsafePointer()), nil
	}
	return value, fmt.Errorf("internal error: the plugin's %s is a %T", name, symbol)
}
