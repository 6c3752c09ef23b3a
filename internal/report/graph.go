package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/sqlc-gen/sqlc-gen/internal/analysis"
	"github.com/sqlc-gen/sqlc-gen/runtime/output"
)

// The measures of the graph, in pixels.
const (
	columns      = 3
	cardWidth    = 330
	columnGap    = 66
	linkRoom     = 28
	linkWidth    = 90
	cardGap      = 22
	feederGap    = 40
	headerHeight = 46
	lineHeight   = 15
	rowPadding   = 9
	graphMargin  = 2
)

// What fits in a card, in characters and lines.
const (
	lineCells   = 45
	titleCells  = 30
	detailLines = 2
)

// graph draws a plan as a card for each stage, with the result at the top left. Rows flow up through a card.
// The stage that feeds its source is beneath it, and those that end in its other operators are to its right,
// or else further down, with a link at each end.
type graph struct {
	Width, Height int
	Cards         []*card
	Edges         []edge
	Links         []link

	plan *analysis.Plan
	// free is where the next card of each column may start.
	free [columns]int
	// deferred lists the stages that found no column beside the one that they feed.
	deferred []feed
}

type feed struct{ from, to *analysis.Stage }

// link stands for an edge whose ends are far apart.
type link struct {
	X, Y, Stage int
	Text        string
}

type card struct {
	*analysis.Stage
	X, Y, Width, Height int
	Caption             string
	// Bar is the width that stands for its share of the time.
	Bar  int
	Rows []cardRow
}

type cardRow struct {
	*analysis.Operator
	Y, Height    int // within the card
	Title, Total string
	Lines        []cardLine
}

type cardLine struct {
	Y           int // within the row
	Class, Text string
}

type edge struct {
	Path           string
	Thickness      float64
	Label          string
	LabelX, LabelY int
	Anchor         string
}

func newGraph(plan *analysis.Plan) *graph {
	g := &graph{plan: plan}
	g.place(plan.Stages[len(plan.Stages)-1], 0, graphMargin)
	for i := 0; i < len(g.deferred); i++ {
		f, column, top := g.deferred[i], 0, slices.Max(g.free[:])
		if !hasSides(f.from) { // it needs only one column
			top = slices.Min(g.free[:])
			column = slices.Index(g.free[:], top)
		}
		c := g.place(f.from, column, top+linkRoom)
		g.Links = append(g.Links, link{c.X + 12, c.Y - 8, f.to.Number, fmt.Sprint("↑ into stage ", f.to.Number)})
	}
	return g
}

func hasSides(s *analysis.Stage) bool {
	return s != nil && (hasSides(s.Feeder) || slices.ContainsFunc(s.Operators, func(op *analysis.Operator) bool { return op.Sides != nil }))
}

// MinWidth is how far the graph may shrink before it scrolls.
func (g *graph) MinWidth() int { return g.Width * 3 / 4 }

// place puts a stage in a column, as near to top as there is room, and then the stages that feed it.
// Each column fills from the top down in the order of the operators that it feeds, so no edges cross.
func (g *graph) place(s *analysis.Stage, column, top int) *card {
	c := newCard(s, g.plan.Share(s))
	c.X, c.Y = graphMargin+column*(cardWidth+columnGap), max(top, g.free[column])
	g.Cards, g.free[column] = append(g.Cards, c), c.Y+c.Height+cardGap
	g.Width, g.Height = max(g.Width, c.X+cardWidth+graphMargin), max(g.Height, c.Y+c.Height+graphMargin)

	for _, row := range c.Rows {
		x, y := c.X+cardWidth, c.Y+row.Y+row.Height/2
		if column == columns-1 && row.Sides != nil {
			g.linkDown(s, row.Sides, x, y)
			continue
		}
		for _, side := range row.Sides {
			from := g.place(side, column+1, y-headerHeight/2)
			fromY, middle := from.Y+headerHeight/2, x+columnGap/2
			e := g.newEdge(side, fmt.Sprintf("M%d %dC%d %d %d %d %d %d", from.X, fromY, middle, fromY, middle, y, x+8, y))
			e.LabelX, e.LabelY, e.Anchor = from.X-5, fromY+16, "end"
			g.Edges = append(g.Edges, e)
		}
	}
	if s.Feeder != nil {
		x, y := c.X+cardWidth/2, c.Y+c.Height
		from := g.place(s.Feeder, column, y+feederGap)
		e := g.newEdge(s.Feeder, fmt.Sprintf("M%d %dV%d", x, from.Y, y+8))
		e.LabelX, e.LabelY, e.Anchor = x+12, y+feederGap/2+7, "start"
		g.Edges = append(g.Edges, e)
	}
	return c
}

// linkDown puts off some stages, and leaves a link to the first beside the operator that they feed.
func (g *graph) linkDown(to *analysis.Stage, sides []*analysis.Stage, x, y int) {
	for _, side := range sides {
		g.deferred = append(g.deferred, feed{side, to})
	}
	text := fmt.Sprint("← stage ", sides[0].Number)
	if len(sides) > 1 {
		text += "…"
	}
	g.Links, g.Width = append(g.Links, link{x + 4, y + 4, sides[0].Number, text}), max(g.Width, x+linkWidth)
}

// newEdge is thicker for each power of ten in its rows.
func (g *graph) newEdge(from *analysis.Stage, path string) edge {
	rows := rowsOf(from.Last())
	return edge{Path: path, Label: brief(from.Last()), Thickness: 1 + math.Round(5*math.Log10(float64(rows)+1))/10}
}

func rowsOf(op *analysis.Operator) int64 {
	if op.Count == nil {
		return op.Estimated()
	}
	return op.Count.Rows
}

// brief gives an operator's rows in a few characters, marked if they are only estimated.
func brief(op *analysis.Operator) string {
	rows := rowsOf(op)
	text := analysis.Number(rows)
	for i, unit := range []string{"k", "M", "G", "T", "P"} {
		if size := math.Pow(1000, float64(i+1)); rows >= 10_000 && float64(rows) >= size*0.9995 {
			text = fmt.Sprintf("%.3g%s", float64(rows)/size, unit)
		}
	}
	if op.Count == nil {
		return "~" + text
	}
	return text
}

func newCard(s *analysis.Stage, share float64) *card {
	c := &card{Stage: s, Width: cardWidth, Height: headerHeight, Caption: s.End(), Bar: int(share * cardWidth)}
	if c.Caption == "" {
		c.Caption = "held for the next stage"
	}
	c.Caption = output.Cut(c.Caption, lineCells)
	for _, op := range s.Operators {
		row := newRow(op)
		row.Y = c.Height
		c.Rows, c.Height = append(c.Rows, row), c.Height+row.Height
	}
	return c
}

func newRow(op *analysis.Operator) cardRow {
	row := cardRow{Operator: op, Title: op.Name(), Total: brief(op), Height: rowPadding + lineHeight}
	if uniseg.StringWidth(row.Title) > titleCells {
		row.Title, _, _ = strings.Cut(row.Title, " ")
	}
	add := func(class string, lines ...string) {
		for _, line := range lines {
			row.Height += lineHeight
			row.Lines = append(row.Lines, cardLine{row.Height - 3, class, line})
		}
	}
	detail := strings.TrimLeft(op.Label[len(row.Title):], ", ")
	if _, conditions, ok := strings.Cut(detail, "] where "); ok && detail[0] == '[' {
		detail = "where " + conditions // they tell more than a scan's columns
	}
	add("detail", wrap(detail, detailLines)...)
	if op.Count != nil {
		add("figure", wrap(op.Rows(), detailLines)...)
	}
	add("figure", wrap(op.Reads(), detailLines)...)
	row.Height += rowPadding
	return row
}

// wrap breaks text at spaces into at most n lines of a card.
func wrap(text string, n int) (lines []string) {
	for text != "" {
		line := output.Cut(text, lineCells)
		space := strings.LastIndexByte(line, ' ')
		if line == text || len(lines) == n-1 || space <= 0 {
			return append(lines, line)
		}
		lines, text = append(lines, text[:space]), text[space+1:]
	}
	return lines
}
