package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"unicode"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/progress"
)

// Process is what a command has of the operating system. Only commands make one,
// so the library never touches signals or the garbage collector.
type Process struct {
	Name           string
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	mutex  sync.Mutex
	warned map[string]bool
	failed bool
}

// UsageError is a mistake in a command line.
type UsageError struct{ error }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Placed is implemented by errors whose message starts with a place in a script.
type Placed interface {
	error
	Placed() bool
}

// gcPercent trades some memory, which LimitHeap bounds, for fewer collections. A small query needs none.
const gcPercent = 200

// Run calls main with a context that Ctrl-C cancels, and returns the exit status.
func (p *Process) Run(main func(ctx context.Context) error) int {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)                            // a second signal kills
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // makes a closed pipe an error
	p.Stdin = files.Interruptible(ctx, p.Stdin)
	if line := progress.New(p.Stdout, p.Stderr); line != nil {
		ctx, p.Stdout, p.Stderr = progress.With(ctx, line), line.Share(p.Stdout), line.Share(p.Stderr)
	}

	err := func() (err error) {
		defer Recover(&err)
		return main(ctx)
	}()
	if err != nil && ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if err != nil && !closedPipe(err) {
		p.Report(err)
	}
	if _, wrongUsage := errors.AsType[UsageError](err); wrongUsage {
		return 2
	}
	if p.failed {
		return 1
	}
	return 0
}

func closedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

// Report prints an error, and makes the exit status 1.
func (p *Process) Report(err error) {
	p.Tell(err)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.failed = true
}

// Tell prints an error, and leaves the exit status as it is.
func (p *Process) Tell(err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if placed, ok := errors.AsType[Placed](err); ok && placed.Placed() {
		p.print("", err.Error())
	} else {
		p.print(p.Name+": ", err.Error())
	}
}

// KeepGoing reports an error and returns nil, unless nothing more can be printed.
func (p *Process) KeepGoing(err error) error {
	if closedPipe(err) {
		return err
	}
	p.Report(err)
	return nil
}

// Warn prints a warning, once.
func (p *Process) Warn(message string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.warned == nil {
		p.warned = map[string]bool{}
	}
	if !p.warned[message] {
		p.warned[message] = true
		p.print("warning: ", strings.ReplaceAll(message, "\n", " "))
	}
}

// print keeps names and values that a message quotes from steering the terminal.
func (p *Process) print(prefix, message string) {
	message = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, message)
	_, _ = io.WriteString(p.Stderr, prefix+message+"\n") // there is nowhere left to complain
}

// LimitHeap has the garbage collector keep the process near the given bytes, unless GOMEMLIMIT is set.
func (p *Process) LimitHeap(bytes int64) {
	const overhead = 40 << 20 // the compiler, file buffers and stacks, which no budget counts
	if bytes > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(bytes + overhead)
	}
}
