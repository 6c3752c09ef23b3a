package program

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/sqlc-gen/sqlc-gen/runtime/output"
	"github.com/sqlc-gen/sqlc-gen/runtime/script"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// describe lists a script's queries, tables and parameters, for --help.
func describe(s *script.Script) string {
	var queries, tables, parameters []string
	for _, step := range s.Steps {
		switch {
		case step.Action == script.Print:
			queries = append(queries, cmp.Or(step.Name, step.Place)+"\t"+columnList(step.Query.Fields))
		case step.Action == script.Copy:
			queries = append(queries, cmp.Or(step.Name, step.Place)+"\twrites "+describeLocation(step.Target.Location))
		case step.Name != "":
			queries = append(queries, step.Name+"\t"+string(step.Action))
		}
	}
	for _, t := range fileTables(s) {
		tables = append(tables, fmt.Sprintf("%s\t%s\t%s\t%s", t.Name, t.Files.Format, describeLocation(t.Files.Location),
			columnList(slices.Concat(t.Columns, t.Files.Partitions))))
	}
	for _, p := range params(s.Steps) {
		if line := p.Name + "\t" + p.Type.String(); !slices.Contains(parameters, line) {
			parameters = append(parameters, line)
		}
	}
	return output.Printable("Runs the statements of "+s.Source+" in order, or the one called NAME.\n"+
		section("Queries", queries)+section("Tables", tables)+section("Parameters", parameters), "\n")
}

func section(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	// A Builder cannot fail.
	_, _ = fmt.Fprintf(w, "\n%s:\n  %s\n", title, strings.Join(lines, "\n  "))
	_ = w.Flush()
	return b.String()
}

func columnList(fields []vec.Field) string {
	const longestType = 60
	columns := make([]string, len(fields))
	for i, f := range fields {
		spelled := f.Type.String()
		if len(spelled) > longestType && strings.Contains(spelled, "(") {
			spelled = spelled[:strings.IndexByte(spelled, '(')] + "(…" + spelled[strings.LastIndexByte(spelled, ')'):]
		}
		columns[i] = vec.QuoteName(f.Name) + " " + spelled
	}
	return "(" + strings.Join(columns, ", ") + ")"
}

func describeLocation(l script.Location) string {
	if l.Query != nil {
		return "a path made from parameters"
	}
	return cmp.Or(strings.Join(l.Paths, ", "), "no location")
}

func fileTables(s *script.Script) (tables []*script.Table) {
	for _, step := range s.Steps {
		if t := step.Definition; t != nil && t.Files != nil {
			tables = append(tables, t)
		}
	}
	return tables
}

func params(steps []*script.Step) (all []script.Param) {
	for _, step := range steps {
		all = append(all, step.Params()...)
	}
	return all
}
