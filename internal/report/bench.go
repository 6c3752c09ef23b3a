package report

import (
	"io"
	"math"
	"slices"
	"time"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
	"github.com/sqlc-gen/sqlc-gen/internal/analysis"
)

// Bench writes the charts of some timings, from the script of the given name.
func Bench(w io.Writer, source string, timings []sqlcgen.Timing) error {
	view := benchView{Ratio: 1}
	for _, t := range timings {
		view.Queries = append(view.Queries, timingView{&t})
		view.Ratio *= math.Pow(t.Ratio(), 1/float64(len(timings)))
		view.best = max(view.best, t.Ratio())
		view.On, view.Off, view.Compile = view.On+sqlcgen.Median(t.On), view.Off+sqlcgen.Median(t.Off), view.Compile+t.Compile
	}
	return render(w, "bench.html", page{"Codegen on against off", source, view})
}

type benchView struct {
	Queries []timingView
	// Ratio is the geometric mean, and the times are sums over all queries.
	Ratio            float64
	On, Off, Compile time.Duration

	best float64
}

// Share returns the length of the bar for a ratio.
func (v benchView) Share(ratio float64) float64 { return ratio / max(v.best, 1) }

type timingView struct{ *sqlcgen.Timing }

// series is the runs of one engine.
type series struct {
	Engine           string
	Y                int
	Median           time.Duration
	Spread           string
	Width, Low, High float64
	Runs             []float64
}

// runChart draws the median of each engine as a bar, with its runs as dots.
type runChart struct {
	axis
	Series []series
}

func (t timingView) Runs() runChart {
	c := runChart{axis: axis{60, 470, max(slices.Max(t.On), slices.Max(t.Off))}}
	for i, times := range [][]time.Duration{t.On, t.Off} {
		s := series{Engine: []string{"on", "off"}[i], Y: 20 + 56*i, Median: sqlcgen.Median(times)}
		s.Width, s.Low, s.High = c.x(s.Median)-c.Left, c.x(slices.Min(times)), c.x(slices.Max(times))
		s.Spread = analysis.Duration(slices.Min(times)) + " to " + analysis.Duration(slices.Max(times))
		for _, d := range times {
			s.Runs = append(s.Runs, c.x(d))
		}
		c.Series = append(c.Series, s)
	}
	return c
}

// PaysAfter is the number of runs in which codegen saves its compile time, or 0 if it saves nothing.
func (t timingView) PaysAfter() int64 {
	saved := sqlcgen.Median(t.Off) - sqlcgen.Median(t.On)
	if saved <= 0 {
		return 0
	}
	return max(1, int64((t.Compile+saved-1)/saved))
}

// Verdict says when compiling pays.
func (t timingView) Verdict() string {
	switch runs := t.PaysAfter(); runs {
	case 0:
		return "never"
	case 1:
		return "from the first run"
	default:
		return "after " + analysis.Counted(runs, "run")
	}
}

// The corners of the payback chart, in pixels.
const paybackLeft, paybackRight, paybackTop, paybackBottom = 60, 520, 14, 124

// payback draws the total time of each engine against the number of runs.
type payback struct {
	Runs  int64
	Total time.Duration
	// The heights at which the lines start and end, and the point where they cross if they do.
	OnStart, OnEnd, OffEnd, CrossX, CrossY float64
}

func (t timingView) Payback() payback {
	on, off := sqlcgen.Median(t.On), sqlcgen.Median(t.Off)
	p := payback{Runs: max(4, 2*t.PaysAfter())}
	onTotal, offTotal := t.Compile+time.Duration(p.Runs)*on, time.Duration(p.Runs)*off
	p.Total = max(onTotal, offTotal)
	y := axis{paybackBottom, paybackTop, p.Total}.x
	p.OnStart, p.OnEnd, p.OffEnd = y(t.Compile), y(onTotal), y(offTotal)
	if off > on {
		share := float64(t.Compile) / float64(off-on) / float64(p.Runs)
		p.CrossX, p.CrossY = paybackLeft+share*(paybackRight-paybackLeft), y(time.Duration(share*float64(offTotal)))
	}
	return p
}
