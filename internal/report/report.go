// Package report writes web pages about queries. A page is one file with no script,
// and fetches nothing. Whatever comes from a query reaches it through html/template, as text.
package report

import (
	"embed"
	"html/template"
	"io"

	"github.com/sqlc-gen/sqlc-gen/internal/analysis"
)

//go:embed *.html style.css
var files embed.FS

var functions = template.FuncMap{
	"number": analysis.Number, "bytes": analysis.Bytes, "duration": analysis.Duration, "percent": analysis.Percent,
	"sql": sqlSpans, "golang": goSpans, "diff": diffSpans,
	"hue": hue, "add": func(a, b int) int { return a + b },
}

// page is what the frame around all pages shows.
type page struct {
	Kind, Source string
	Body         any
}

// render parses its templates when it is called, so that other commands start no slower.
func render(w io.Writer, name string, p page) error {
	t, err := template.New("page.html").Funcs(functions).ParseFS(files, "page.html", "style.css", name)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

// hue gives each stage a colour, far round the wheel from those of its neighbours.
func hue(stage int) int { return (75 + 137*stage) % 360 }
