package report

import (
	"fmt"
	"io"
	"strings"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/internal/analysis"
)

// Explain writes the page of some queries, from the script of the given name.
func Explain(w io.Writer, source string, queries []*sqlcgen.Inspection) error {
	var views []queryView
	for i, q := range queries {
		view := queryView{Inspection: q, ID: fmt.Sprint("q", i+1), Graph: newGraph(q.Plan)}
		if q.Run != nil {
			view.Timeline = newTimeline(q.Plan)
		}
		views = append(views, view)
	}
	return render(w, "explain.html", page{"Query plan", source, views})
}

type queryView struct {
	*sqlcgen.Inspection
	// ID starts the names of the query's anchors.
	ID       string
	Graph    *graph
	Timeline *timeline
}

// StageCode returns the generated declarations that follow a stage's comment, or "" if it has no loops.
// Text from the query is indented or quoted there, and so cannot pass for such a comment.
func (v queryView) StageCode(s *analysis.Stage) string {
	const marker = "\n// Stage "
	_, code, _ := strings.Cut(v.Code, fmt.Sprint(marker, s.Number, ":\n"))
	code, _, _ = strings.Cut(code, marker)
	_, code, _ = strings.Cut(code, "\n\n") // the page lists the steps itself
	return strings.TrimSpace(code)
}

// change is one rule's effect on the plan.
type change struct {
	Rule, Diff     string
	Added, Removed int
}

// Changes returns the rewrites that show in the printed plan.
func (v queryView) Changes() (changes []change) {
	for _, r := range v.Rewrites {
		if diff := r.Diff(); diff != "" {
			changes = append(changes, change{r.Rule, diff, strings.Count(diff, "\n+"), strings.Count(diff, "\n-")})
		}
	}
	return changes
}
