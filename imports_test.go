package sqlcgen

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const modulePath = "github.com/sqlc-gen/sqlc-gen"

// layers lists folders from the bottom up. A package imports only from its own layer and those before it.
var layers = [][]string{
	{"runtime"}, {"grammar"}, {"ast"}, {"logical"}, {"optimize"}, {"physical"}, {"codegen", "volcano", "distribute"}, {"."}, {"frame", "sqldriver", "cmd"},
}

// atTheEdge holds the runtime's packages that may use libraries: those for files, and what makes up a command.
var atTheEdge = strings.Fields("avro cell chunk codec csv files filetable jsonfile lines orc output parquet segment seqfile program progress task")

func layerOf(path string) int {
	top, _, _ := strings.Cut(path, "/")
	if path == "codegen/typed/compare" { // users' benchmarks import it, so it stands above the library
		top = "cmd"
	}
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, top) })
}

// complaint says why one of the module's packages may not import a path.
func complaint(from, path string) string {
	to, isOurs := ownPath(path)
	host, _, _ := strings.Cut(path, "/")
	inRuntime := func(folder string) bool { return layerOf(folder) == 0 }
	inCore := func(folder string) bool {
		return inRuntime(folder) && !slices.Contains(atTheEdge, strings.TrimPrefix(folder, "runtime/"))
	}
	switch {
	case inRuntime(from) && isOurs && !inRuntime(to):
		return "the runtime imports nothing else from the module"
	case inCore(from) && strings.Contains(host, ".") && (!isOurs || !inCore(to)):
		return "the runtime's core needs only the standard library"
	case strings.Contains(path, "antlr") && from != "grammar" && from != "ast", to == "grammar" && from != "ast":
		return "ANTLR stays behind package ast"
	case isOurs && layerOf(from) >= 0 && layerOf(to) > layerOf(from):
		return "imports run one way"
	}
	return ""
}

func ownPath(path string) (folder string, isOurs bool) {
	if path == modulePath {
		return ".", true
	}
	return strings.CutPrefix(path, modulePath+"/")
}

func TestImportsRunOneWay(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-e", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	must(t, err)
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from, _ := ownPath(paths[0])
		if layerOf(from) < 0 && !strings.HasPrefix(from, "internal/") && !strings.HasPrefix(from, "examples/") {
			t.Errorf("%s is in no layer", from)
		}
		for _, path := range paths[1:] {
			if rule := complaint(from, path); rule != "" {
				t.Errorf("%s imports %s, but %s", from, path, rule)
			}
		}
	}
}
