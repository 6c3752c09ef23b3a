package function

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite docs/functions.md")

const referenceHead = `<!-- Generated from the function table: go test ./logical/function -run TestReference -update -->

# Functions

Names ignore case. A function gives NULL when an argument is NULL, unless its entry says otherwise. Text is counted in characters, and positions count from 1. Arguments in brackets may be left out.

[sql.md](sql.md#expressions) has the conditionals, the clock, lambdas and window functions.

The examples of aggregates read this table:

` + "```sql\n" + ExampleTable + "\n```\n"

// topics gives the order of the page.
var topics = []string{
	"Operators", "Numbers", "Text", "Regular expressions", "Dates and times", "Lists", "Structs", "Maps",
	"JSON", "Hashes and encodings", "General", "Aggregates", "Statistics", "Spark's functions",
}

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/functions.md"
	want := referencePage(t)
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if diff := cmp.Diff(string(got), want); err != nil || diff != "" {
		t.Errorf("%s is stale; run this test with -update: %v\n%s", path, err, diff)
	}
}

func referencePage(t *testing.T) string {
	rows := map[string][]string{}
	for _, e := range Entries() {
		if !slices.Contains(topics, e.Topic) {
			t.Errorf("the topic %q has no place on the page", e.Topic)
		}
		rows[e.Topic] = append(rows[e.Topic], referenceRow(e))
	}
	var contents, sections []string
	for _, topic := range topics {
		slices.Sort(rows[topic])
		anchor := strings.NewReplacer(" ", "-", "'", "").Replace(strings.ToLower(topic))
		contents = append(contents, fmt.Sprintf("[%s](#%s)", topic, anchor))
		sections = append(sections, fmt.Sprintf("\n## %s\n\n| Name | Arguments | Meaning | Example |\n|---|---|---|---|\n%s", topic, strings.Join(rows[topic], "")))
	}
	return referenceHead + "\n" + strings.Join(contents, " · ") + "\n" + strings.Join(sections, "")
}

func referenceRow(e *Entry) string {
	cells := []string{
		"`" + strings.Join(append([]string{e.Name}, e.Aliases...), "`, `") + "`",
		"(" + strings.Join(slices.Compact(e.Signatures()), ")<br>(") + ")",
		strings.NewReplacer("*", `\*`, "<", `\<`, `\`, `\\`).Replace(e.Doc),
		"`" + e.Example + "` gives `" + e.Result + "`",
	}
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}
