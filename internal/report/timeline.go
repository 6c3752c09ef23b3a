package report

import (
	"math"
	"time"

	"github.com/sqlc-gen/sqlc-gen/internal/analysis"
	"github.com/sqlc-gen/sqlc-gen/runtime/exec"
)

// axis maps times to the pixels from left to right.
type axis struct {
	Left, Right float64
	end         time.Duration
}

type tick struct {
	X     float64
	Label string
}

func (a axis) x(d time.Duration) float64 {
	return math.Round(10*(a.Left+(a.Right-a.Left)*float64(d)/float64(max(a.end, 1)))) / 10
}

// Ticks marks a few round times.
func (a axis) Ticks() (ticks []tick) {
	const most = 7
	step := time.Microsecond
	for i := 0; a.end/step >= most; i++ {
		step = step * []time.Duration{4, 5, 4}[i%3] / 2 // 1, 2, 5, 10 and so on
	}
	for d := time.Duration(0); d <= a.end; d += step {
		ticks = append(ticks, tick{a.x(d), d.String()})
	}
	return ticks
}

// The measures of the timeline, in pixels.
const (
	laneHeight   = 28
	labelledFrom = 22 // the width of a bar that has room for its number
)

// timeline draws a lane for each thread, with a bar wherever it worked on a stage.
type timeline struct {
	axis
	Height int
	Lanes  []int // their tops
	Bars   []bar
}

type bar struct {
	exec.Span
	X, Width float64
	Y        int
	Labelled bool
}

func (b bar) Elapsed() time.Duration { return b.End - b.Start }

func newTimeline(plan *analysis.Plan) *timeline {
	t := &timeline{axis: axis{70, 1150, plan.Run.Elapsed}, Height: plan.Threads() * laneHeight}
	for thread := range plan.Threads() {
		t.Lanes = append(t.Lanes, thread*laneHeight)
	}
	for _, s := range joined(plan.Run.Spans, plan.Run.Elapsed/1000) {
		if width := t.x(s.End) - t.x(s.Start); s.Stage != 0 && width > 0 {
			t.Bars = append(t.Bars, bar{s, t.x(s.Start), math.Round(10*width) / 10, s.Thread * laneHeight, width >= labelledFrom})
		}
	}
	return t
}

// joined makes one span of those that a thread spends on a stage with no more than gap between them.
func joined(spans []exec.Span, gap time.Duration) (out []exec.Span) {
	latest := map[int]int{} // by thread
	for _, s := range spans {
		if i, ok := latest[s.Thread]; ok && out[i].Stage == s.Stage && s.Start-out[i].End <= gap {
			out[i].End = s.End
		} else {
			latest[s.Thread], out = len(out), append(out, s)
		}
	}
	return out
}
