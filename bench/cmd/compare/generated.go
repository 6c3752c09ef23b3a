package main

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/sqlc-gen/sqlc-gen/bench/internal/tool"
)

//go:embed generated.go.tmpl
var callerSource string

// buildGenerated makes a module in which the queries are generated functions, and returns
// a program that calls them, with a mark after each call.
func buildGenerated(w *workload, sqlcGen, dir string) (executable string, err error) {
	dir = filepath.Join(dir, "generated")
	sql := w.forEachTable("CREATE TABLE $table USING parquet LOCATION $path;\n")
	var tables, functions []string
	for _, table := range strings.Fields(w.forEachTable("$table ")) {
		tables = append(tables, goName(table))
	}
	for _, q := range w.queries {
		sql += "-- name: " + goName(q.name) + " :many\n" + q.sql + ";\n"
		functions = append(functions, goName(q.name))
	}
	var caller strings.Builder
	root, err := tool.Root(tool.Product)
	err = errors.Join(err, os.Mkdir(dir, 0o755), os.WriteFile(filepath.Join(dir, "queries.sql"), []byte(sql), 0o644),
		template.Must(template.New("").Parse(callerSource)).Execute(&caller, struct {
			Tables, Functions []string
			Cached            bool
			Runs, Threads     int
			Mark              string
		}{tables, functions, !*parquet, 1 + *runs, *threads, mark}),
		os.WriteFile(filepath.Join(dir, "main.go"), []byte(caller.String()), 0o644))
	for _, argv := range [][]string{
		{"go", "mod", "init", "caller"},
		{"go", "mod", "edit", "-replace", tool.Product + "=" + root},
		{sqlcGen, "generate", "--runtime", "import", "queries.sql"},
		{"go", "build", "-mod=mod"},
	} {
		if err == nil {
			_, err = tool.OutputIn(dir, argv[0], argv[1:]...)
		}
	}
	return filepath.Join(dir, "caller"), err
}

func goName(snake string) (name string) {
	for word := range strings.SplitSeq(snake, "_") {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return name
}
