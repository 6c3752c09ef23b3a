package typed_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/codegen"
	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
	"github.com/sqlc-gen/sqlc-gen/codegen/typed"
)

var checkout, _ = filepath.Abs("../..")

// module is a user's module in a temporary folder, which is the working directory.
type module struct {
	*testing.T
	config typed.Config
}

func newModule(t *testing.T, language string) *module {
	t.Chdir(t.TempDir())
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOFLAGS", "-trimpath -buildvcs=false") // so that builds in other folders are reused
	m := &module{t, typed.Config{Runtime: sqlcgen.RuntimeSource()}}
	m.write("go.mod", "module example.com/shop\n\ngo "+language+"\n")
	return m
}

func (m *module) check(err error) {
	if m.Helper(); err != nil {
		m.Fatal(err)
	}
}

func (m *module) write(name, text string) {
	m.check(os.MkdirAll(filepath.Dir(name), 0o755))
	m.check(os.WriteFile(name, []byte(text), 0o644))
}

func (m *module) read(name string) string {
	text, err := os.ReadFile(name)
	m.check(err)
	return string(text)
}

// requireCheckout lets the module import this one, and its libraries.
func (m *module) requireCheckout() {
	ours := strings.Replace(m.read(checkout+"/go.mod"), toolchain.Module, "example.com/shop", 1)
	m.write("go.mod", ours+"require "+toolchain.Module+" v0.0.0\nreplace "+toolchain.Module+" => "+checkout+"\n")
	m.write("go.sum", m.read(checkout+"/go.sum"))
}

// copyIn copies a folder of the checkout, and has it import the runtime that the module uses.
func (m *module) copyIn(folder string) {
	tree := os.DirFS(filepath.Join(checkout, folder))
	m.check(fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text := m.read(filepath.Join(checkout, folder, name))
			if !m.config.ImportRuntime {
				text = strings.ReplaceAll(text, codegen.RuntimePath, "example.com/shop/internal/sqlcgen/runtime")
			}
			m.write(name, text)
		}
		return err
	}))
}

func (m *module) plan(files ...string) (*typed.Output, error) {
	m.config.Files = files
	return typed.Generate(m.Context(), m.config)
}

func (m *module) generate(files ...string) *typed.Output {
	m.Helper()
	output, err := m.plan(files...)
	m.check(err)
	m.check(output.Write())
	return output
}

func (m *module) tryGo(args ...string) (string, error) {
	out, err := exec.CommandContext(m.Context(), "go", args...).CombinedOutput()
	return string(out), err
}

func (m *module) goCommand(args ...string) string {
	m.Helper()
	out, err := m.tryGo(args...)
	if err != nil {
		m.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return out
}

// The module in testdata/shop has its own tests, of all that generated functions do.
func TestShop(t *testing.T) {
	for _, runtime := range []string{"copy", "import"} {
		t.Run(runtime, func(t *testing.T) {
			m := newModule(t, "1.26")
			t.Setenv("GOFLAGS", "-buildvcs=false") // this links the checkout, which is built already without -trimpath
			m.config.ImportRuntime = runtime == "import"
			m.copyIn("codegen/typed/testdata/shop")
			m.requireCheckout()
			m.check(os.Rename("fixture_test.go.txt", "fixture_test.go"))

			m.config.Bench = true
			m.generate("queries.sql", "schema.sql")
			m.config.Bench = false
			t.Chdir("odd")
			m.generate("a.sql")
			m.generate("b.sql")
			again, err := m.plan("a.sql")
			m.check(err)
			if stale := again.Stale(); len(stale) > 0 {
				t.Errorf("stale at once: %s", stale)
			}
			t.Chdir("..")

			m.goCommand("vet", ".", "./odd")
			out := m.goCommand("test", "-timeout=2m", "-bench=Guarded|Numbered|Nested|Totals", "-benchtime=2x", ".", "./odd")
			if n := strings.Count(out, "/codegen=off"); n != 3 {
				t.Errorf("%d benchmarks ran interpreted, not 3:\n%s", n, out)
			}
		})
	}
}

func TestExampleNeedsNoDependency(t *testing.T) {
	m := newModule(t, "1.26")
	t.Setenv("CGO_ENABLED", "0")
	m.copyIn("examples/generate")
	if notes := m.generate("queries.sql").Notes; notes != nil {
		t.Error(notes)
	}
	m.goCommand("vet", "./...")
	if out := m.goCommand("run", "."); out != "Ada spent 120.00, with a coupon: false\nBo spent 50.00, with a coupon: true\n" {
		t.Error(out)
	}
	if linked := m.goCommand("list", "-deps", "."); strings.Contains(linked, "runtime/files") || strings.Contains(linked, "github.com") {
		t.Errorf("a program over slices links:\n%s", linked)
	}

	m.write("bare/main.go", "package main\nimport (\"fmt\"; \"log\")\nfunc main() { fmt.Printf(\"%f\", 1.0); log.Fatal() }")
	size := func(pkg string) int {
		m.goCommand("build", "-ldflags=-s -w", "-o", "program", pkg)
		return len(m.read("program"))
	}
	if growth := size(".") - size("./bare"); growth >= 1e6 {
		t.Errorf("the query adds %d bytes, without debugging information", growth)
	}
}
