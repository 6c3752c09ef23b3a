package logical

import (
	"fmt"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
)

// Format prints a query's plan. If note is not nil, what it says of a node ends the node's line.
func Format(q *Query, note func(Node) string) string { return FormatNode(q.Root, note) }

// FormatNode prints a plan as an indented tree.
func FormatNode(root Node, note func(Node) string) string {
	var b strings.Builder
	var visit func(n Node, depth int)
	visit = func(n Node, depth int) {
		b.WriteString(strings.Repeat("  ", depth) + Describe(n))
		if note != nil {
			b.WriteString(prefixed("  ", note(n)))
		}
		b.WriteByte('\n')
		for _, in := range n.Inputs() {
			visit(in, depth+1)
		}
	}
	visit(root, 0)
	return b.String()
}

// Describe gives a node's own line of a printed plan.
func Describe(n Node) string {
	switch n := n.(type) {
	case *Scan:
		return "scan " + Printable(n.Table.Name) + " [" + List(n.Columns) + "]"
	case *Values:
		return fmt.Sprintf("values [%s] rows=%d", List(n.Columns), len(n.Rows))
	case *Series:
		return fmt.Sprintf("series %s from %s to %s by %s", n.Column, n.Start, n.Stop, n.Step)
	case *Filter:
		return "filter " + And(n.Conds...).String()
	case *Project:
		return "project" + prefixed(" ", List(n.Items)) + when(n.Tabulated, " tabulated")
	case *Join:
		return n.describe()
	case *Hint:
		return "hint" + when(n.Broadcast, " broadcast") + when(n.Merge, " merge")
	case *Aggregate:
		return "aggregate" + prefixed(" ", List(n.Calls)) + prefixed(" by ", List(n.Keys))
	case *GroupingSets:
		return fmt.Sprintf("grouping sets %s = %v of [%s] as [%s] %s", n.SetNumber, n.Sets, List(n.Keys), List(n.Grouped), List(n.Calls))
	case *Window:
		return "window " + List(n.Calls) + prefixed(" partition by ", List(n.Partition)) +
			prefixed(" order by ", List(n.Order)) + when(n.Top > 0, fmt.Sprint(" top ", n.Top))
	case *Sort:
		return "sort " + List(n.Keys)
	case *Limit:
		return "limit" + optional(" ", n.Count) + optional(" offset ", n.Offset)
	case *Union:
		return "union [" + List(n.Columns) + "] of " + List(n.Branches)
	case *Unnest:
		return "unnest " + List(n.Lists) + " as " + List(n.Elements) + optional(" at ", n.Ordinal) + when(n.Outer, " outer")
	case *With:
		return fmt.Sprintf("with %s@%d %s", Printable(n.Name), n.ID, n.Def)
	case *Shared:
		return fmt.Sprintf("shared %s@%d [%s]", Printable(n.Name), n.ID, List(n.Columns))
	case *Recursive:
		return fmt.Sprintf("recursive %s@%d [%s] of %s, %s%s", Printable(n.Name), n.ID, List(n.Columns), n.Seed, n.Step, when(n.Distinct, " distinct"))
	}
	panic(fmt.Sprintf("no description of %T", n))
}

func (n *Join) describe() string {
	return "join " + n.Kind.String() + optional(" ", n.Mark) + when(len(n.Conds) > 0, " on "+And(n.Conds...).String()) +
		optional(" test ", n.Test) + when(n.BuildLeft, " build=left") + when(n.Merge, " merge")
}

func (k JoinKind) String() string {
	return [...]string{"inner", "left", "full", "semi", "anti", "mark", "single"}[k]
}

func (b Branch) String() string { return "[" + List(b.Columns) + "]" }

func (it Item) String() string {
	return it.Column.String() + when(!it.Passes(), " = "+it.Expr.String())
}

func (k SortKey) String() string {
	return k.Column.String() + when(k.Descending, " desc") + when(k.NullsFirst, " nulls first")
}

func (c AggCall) String() string {
	return fmt.Sprintf("%s = %s(%s)", c.Column, c.Func.Name, List(c.Args)) +
		prefixed(" distinct on ", List(c.Distinct)) + optional(" where ", c.Filter)
}

var windowNames = [...]string{
	"row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile",
	"lag", "lead", "first_value", "last_value", "nth_value",
}

func (c WindowCall) String() string {
	var call string
	if c.Kind == exec.Aggregated {
		call = c.AggCall.String()
	} else {
		call = fmt.Sprintf("%s = %s(%s)%s", c.Column, windowNames[c.Kind], List(c.Args), when(c.IgnoreNulls, " ignore nulls"))
	}
	if c.Kind < exec.FirstValue {
		return call
	}
	edges := [...]string{"unbounded", "preceding", "current", "following"}
	return fmt.Sprintf("%s %s(%s%s, %s%s)%s", call, [...]string{"range", "rows", "groups"}[c.Unit],
		edges[c.Start], optional(" ", c.StartOffset), edges[c.End], optional(" ", c.EndOffset),
		[...]string{"", " exclude current row", " exclude group", " exclude ties"}[c.Exclude])
}

// List prints items with commas between them.
func List[T fmt.Stringer](items []T) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = item.String()
	}
	return strings.Join(parts, ", ")
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func prefixed(prefix, text string) string { return when(text != "", prefix+text) }

func optional[T any, P interface {
	*T
	fmt.Stringer
}](prefix string, part P) string {
	if part == nil {
		return ""
	}
	return prefix + part.String()
}
