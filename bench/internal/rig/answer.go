// Package rig runs SQL on sqlc-gen and on DuckDB, and compares their answers.
package rig

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Null stands for NULL among spelled values. It is not UTF-8, so no text is mistaken for it.
const Null = "\xff"

// Answer is a query's result, with each value spelled as a cast to text spells it.
type Answer struct {
	// Fields is known only for the answers of sqlc-gen.
	Fields []vec.Field
	Rows   [][]string
}

// Diff describes how a differs from want, or returns "". Floating-point values may differ in
// their last digits. Unless the order of rows counts, it sorts those of both answers.
func (a Answer) Diff(want Answer, ordered bool) string {
	if len(a.Rows) > 0 && len(want.Rows) > 0 && len(a.Fields) != len(want.Rows[0]) {
		return fmt.Sprintf("%d columns, want %d", len(a.Fields), len(want.Rows[0]))
	}
	if !ordered {
		slices.SortFunc(a.Rows, a.compareRows)
		slices.SortFunc(want.Rows, a.compareRows)
	}
	for i := range max(len(a.Rows), len(want.Rows)) {
		if i >= len(a.Rows) || i >= len(want.Rows) || !a.sameRow(a.Rows[i], want.Rows[i]) {
			return fmt.Sprintf("row %d of %d is %s\nwant, of %d,  %s", i+1, len(a.Rows), a.show(i), len(want.Rows), want.show(i))
		}
	}
	return ""
}

// BrokenNotNull returns the name of a column that holds a NULL though it was inferred to have none, or "".
func (a Answer) BrokenNotNull() string {
	for i, f := range a.Fields {
		if f.NotNull && slices.ContainsFunc(a.Rows, func(row []string) bool { return row[i] == Null }) {
			return f.Name
		}
	}
	return ""
}

func (a Answer) show(row int) string {
	if row >= len(a.Rows) {
		return "missing"
	}
	return strings.ReplaceAll(fmt.Sprintf("%q", a.Rows[row]), strconv.Quote(Null), "NULL")
}

func (a Answer) isFloat(column int) bool { return a.Fields[column].Type.Kind() == vec.FloatKind }

// compareRows looks at floating-point columns last, so that their rounding seldom decides the order.
func (a Answer) compareRows(x, y []string) int {
	for i := range a.Fields {
		if !a.isFloat(i) && x[i] != y[i] {
			return strings.Compare(x[i], y[i])
		}
	}
	for i := range a.Fields {
		if a.isFloat(i) && !a.sameValue(i, x[i], y[i]) {
			return cmp.Or(cmp.Compare(number(x[i]), number(y[i])), strings.Compare(x[i], y[i]))
		}
	}
	// Values that are each close to the next must still be put in order.
	return slices.CompareFunc(x, y, func(p, q string) int { return cmp.Compare(number(p), number(q)) })
}

func (a Answer) sameRow(x, y []string) bool {
	for i := range x {
		if !a.sameValue(i, x[i], y[i]) {
			return false
		}
	}
	return true
}

func (a Answer) sameValue(column int, x, y string) bool {
	if x == y || x == Null || y == Null || !a.isFloat(column) {
		return x == y
	}
	tolerance := 1e-9
	if a.Fields[column].Type.ID == vec.Float {
		tolerance = 1e-6
	}
	p, q := number(x), number(y)
	return cmp.Compare(p, q) == 0 || math.Abs(p-q) < tolerance*max(1, min(math.Abs(p), math.Abs(q)))
}

// number reads a floating-point value, and takes anything else for NaN.
func number(s string) float64 {
	x, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return math.NaN()
	}
	return x
}
