package optimize

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/logical"
)

var update = flag.Bool("update", false, "rewrite the plans and rows in testdata")

// TestRules runs the cases in testdata/rules. Each is a line of expectations such as
// "-- fires=A,B skips=C", a query, a line "----", and then its plan and its rows.
func TestRules(t *testing.T) {
	expected := map[string]bool{}
	for _, path := range must(filepath.Glob("testdata/rules/*.test")) {
		cases := strings.Split(strings.TrimSpace(string(must(os.ReadFile(path)))), "\n\n")
		for i, text := range cases {
			sql, want, _ := strings.Cut(text, "\n----\n")
			fires := namesAfter("fires=", sql)
			for _, name := range fires {
				expected[name] = true
			}
			t.Run(fmt.Sprint(filepath.Base(path), "/", i+1), func(t *testing.T) {
				got := runCase(t, sql, fires, namesAfter("skips=", sql))
				if cases[i] = sql + "\n----\n" + got; got != want && !*update {
					t.Errorf("%s\ngot:\n%s\nwant:\n%s", sql, got, want)
				}
			})
		}
		if *update {
			if err := os.WriteFile(path, []byte(strings.Join(cases, "\n\n")+"\n"), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, b := range batches {
		for _, r := range b.rules {
			if !expected[r.name] {
				t.Errorf("no case fires %s", r.name)
			}
		}
	}
}

func namesAfter(label, sql string) []string {
	if _, rest, found := strings.Cut(sql, label); found {
		return strings.Split(strings.Fields(rest)[0], ",")
	}
	return nil
}

func runCase(t *testing.T, sql string, fires, skips []string) string {
	db, fired := testDatabase(), map[string]bool{}
	q := db.optimize(t, sql, Options{Trace: func(rule string, _, _ logical.Node) { fired[rule] = true }})
	plan := logical.Format(q, nil)
	for _, name := range slices.Concat(fires, skips) {
		if want := slices.Contains(fires, name); fired[name] != want {
			t.Errorf("%s\nwhether %s fires is %t, want %t\n%s", sql, name, fired[name], want, plan)
		}
	}
	return plan + "=> " + summary(db.agreedAnswer(t, sql))
}
