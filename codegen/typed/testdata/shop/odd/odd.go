// Package odd takes the names that generated code would like.
package odd

type (
	rows    int64
	batch   string
	CaseRow struct{}
)

var vec, exec, context, agg, govalues, casePlan, aLoadSelect int

func min(a, b int) int { return a }

//sqlcgen:table select cached
//sqlcgen:table type
type row struct {
	Func  rows
	Name  batch `db:"full name"`
	Größe int32
	Kanji string `db:"名前"`
}

//sqlcgen:func
func result(i rows) rows { return i + 1 }
