// Package progress shows on a terminal what a program is busy with, on one line
// that appears after a second and leaves no trace. The line travels in a context,
// so that work is reported where it is done, and costs nothing where there is no terminal.
package progress

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/sqlc-gen/sqlc-gen/runtime/output"
)

const (
	// delay is how long work goes on, with nothing printed, before it is shown.
	delay    = time.Second
	interval = 100 * time.Millisecond
	barCells = 20
)

// Status is how far a task has come.
type Status struct {
	// Doing is a phrase such as "scanning orders", and may be empty.
	Doing string
	// Done is the share from 0 to 1, where 0 may also mean unknown.
	Done    float64
	Details []string
}

// Line is the last line of a terminal. It is safe for concurrent use.
type Line struct {
	terminal *os.File

	mutex sync.Mutex
	tasks []*task
	timer *time.Timer
	drawn int // cells
	// printed is when other text was last written, and midLine says that it did not end its line.
	printed time.Time
	midLine bool
}

type task struct {
	start  time.Time
	status func() Status
}

// New returns the line of stderr. It returns nil if that is no terminal, or if
// stdout is a pipe, whose reader may be drawing on the same screen.
func New(stdout, stderr io.Writer) *Line {
	out, outIsFile := stdout.(*os.File)
	terminal, ok := stderr.(*os.File)
	if !ok || !outIsFile || !term.IsTerminal(int(terminal.Fd())) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	if info, err := out.Stat(); err != nil || info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0 {
		return nil
	}
	return &Line{terminal: terminal}
}

type lineKey struct{}

// With returns a context whose tasks are shown on l.
func With(ctx context.Context, l *Line) context.Context { return context.WithValue(ctx, lineKey{}, l) }

// Wanted reports whether tasks begun in ctx may be shown.
func Wanted(ctx context.Context) bool { return lineOf(ctx) != nil }

func lineOf(ctx context.Context) *Line {
	l, _ := ctx.Value(lineKey{}).(*Line)
	return l
}

// Begin starts a task that has nothing to tell but its name.
func Begin(ctx context.Context, doing string) (end func()) {
	return Track(ctx, func() Status { return Status{Doing: doing} })
}

// Track starts a task, whose status is asked for on another goroutine.
func Track(ctx context.Context, status func() Status) (end func()) {
	l := lineOf(ctx)
	if l == nil {
		return func() {}
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	t := &task{time.Now(), status}
	if l.tasks = append(l.tasks, t); len(l.tasks) == 1 {
		l.timer = time.AfterFunc(delay, l.tick)
	}
	return func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if l.tasks = slices.DeleteFunc(l.tasks, func(u *task) bool { return u == t }); len(l.tasks) == 0 {
			l.timer.Stop()
			l.erase()
		}
	}
}

func (l *Line) tick() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.tasks) == 0 {
		return
	}
	l.timer.Reset(interval)
	width, _, err := term.GetSize(int(l.terminal.Fd()))
	if err == nil && !l.midLine && time.Since(l.printed) >= delay {
		// A line that fills the screen's width would wrap, and could not be erased.
		l.draw(output.Cut(l.status().text(time.Since(l.tasks[0].start)), max(1, width-1)))
	}
}

// status is that of the latest task, as part of those before it.
func (l *Line) status() (s Status) {
	var doing []string
	for _, t := range l.tasks {
		if s = t.status(); s.Doing != "" {
			doing = append(doing, s.Doing)
		}
	}
	s.Doing = cmp.Or(strings.Join(doing, ": "), "running")
	return s
}

func (s Status) text(elapsed time.Duration) string {
	text := fmt.Sprintf("%.1f s  %s", elapsed.Seconds(), s.Doing)
	if done := min(s.Done, 1); done > 0 {
		filled := int(done * barCells)
		text += fmt.Sprintf("  %s%s %2.0f%%", strings.Repeat("█", filled), strings.Repeat("░", barCells-filled), 100*done)
	}
	return output.Printable(text+"  "+strings.Join(s.Details, ", "), "")
}

// draw needs no escape sequence, and so works alike on every terminal.
func (l *Line) draw(text string) {
	cells := uniseg.StringWidth(text)
	_, _ = io.WriteString(l.terminal, "\r"+text+strings.Repeat(" ", max(0, l.drawn-cells))+"\r") // progress is no reason to fail
	l.drawn = cells
}

func (l *Line) erase() {
	if l.drawn > 0 {
		l.draw("")
	}
}

// Share returns a writer that erases the line before it writes, if w is a terminal. Otherwise it returns w.
func (l *Line) Share(w io.Writer) io.Writer {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return shared{l, file}
	}
	return w
}

type shared struct {
	line *Line
	file *os.File
}

// Fd lets callers find the terminal's size.
func (s shared) Fd() uintptr { return s.file.Fd() }

func (s shared) Write(text []byte) (int, error) {
	l := s.line
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.erase(); len(text) > 0 {
		l.printed, l.midLine = time.Now(), text[len(text)-1] != '\n'
	}
	return s.file.Write(text)
}
