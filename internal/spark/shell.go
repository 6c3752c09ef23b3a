package spark

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/sqlc-gen/sqlc-gen/runtime/task"
)

// Shell is a spark-sql process that takes statements one at a time.
type Shell struct {
	stdin io.Writer
	// lines brings what it prints, and is closed when it has ended.
	lines chan line
	stop  func()
	ended bool
}

type line struct {
	text    []byte
	isError bool
}

// spark-sql does not say where a statement's output ends, so each is followed by
// two of these: one that prints its name, and one that fails for naming nothing.
const (
	endOfOutput = "sqlc_gen_end_of_output"
	endOfErrors = "sqlc_gen_end_of_errors"
)

// shutdownTime is how long the driver has to tell its cluster that it is leaving.
const shutdownTime = 10 * time.Second

// StartShell starts spark-sql, and does not wait for it to be ready.
func StartShell(command string, args []string) (*Shell, error) {
	ctx, stop := context.WithCancel(context.Background())
	process := exec.CommandContext(ctx, command, args...)
	process.Cancel, process.WaitDelay = func() error { return process.Process.Signal(syscall.SIGTERM) }, shutdownTime
	s := &Shell{lines: make(chan line, 16), stop: stop}
	var reading sync.WaitGroup
	stdout, stderr := s.forward(&reading, false), s.forward(&reading, true)
	process.Stdout, process.Stderr = stdout, stderr
	stdin, err := process.StdinPipe()
	if s.stdin = stdin; err == nil {
		err = process.Start()
	}
	go func() {
		_ = errors.Join(process.Wait(), stdout.Close(), stderr.Close()) // what it printed says more
		reading.Wait()
		close(s.lines)
	}()
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot start Spark: %w", err)
	}
	return s, nil
}

// forward returns a writer whose lines go to s.lines.
func (s *Shell) forward(reading *sync.WaitGroup, isError bool) io.WriteCloser {
	r, w := io.Pipe()
	reading.Go(func() {
		for lines := task.NewScanner(r); lines.Scan(); {
			s.lines <- line{bytes.Clone(lines.Bytes()), isError}
		}
	})
	return w
}

// Close ends the process, and waits for that.
func (s *Shell) Close() {
	s.stop()
	for range s.lines {
	}
	s.ended = true
}

// Ended reports whether the process is gone, as it is after a statement was cancelled.
func (s *Shell) Ended() bool { return s.ended }

// Run runs one statement, which must be on one line. Each line that is printed, the echo of the statement too, goes to output unless that is nil.
func (s *Shell) Run(ctx context.Context, statement string, output func(line []byte) error) (err error) {
	go func() {
		_, _ = fmt.Fprintf(s.stdin, "%s;\nSET %s;\n%s;\n", statement, endOfOutput, endOfErrors) // its end shows below
	}()
	var log diagnosis
	for printing, complaining := true, true; printing || complaining; {
		select {
		case <-ctx.Done():
			s.Close()
			return ctx.Err()
		case l, open := <-s.lines:
			switch {
			case !open:
				s.ended = true
				return cmp.Or(ctx.Err(), fmt.Errorf("the Spark driver has ended: %s", log.cause()))
			case l.isError && string(l.text) == endOfErrors:
				complaining = false
			case l.isError:
				log.add(string(l.text))
			case bytes.HasPrefix(l.text, []byte(endOfOutput+"\t")):
				printing = false
			case output != nil && err == nil:
				err = output(l.text)
			}
		}
	}
	return cmp.Or(ctx.Err(), log.err(), err)
}

// diagnosis finds out from Spark's standard error how a statement went.
type diagnosis struct {
	// timings counts the statements that succeeded, of which the one that marks the end is one.
	timings int
	// failure is the last error of a task. Reason is the first of Spark's own, and last any last words.
	failure      error
	reason, last string
}

var (
	reasonLine = regexp.MustCompile(`^(?:Exception in thread "\w+" )?(?:[\w.$]+(?:Exception|Error): |Error: |\[[A-Z_.]+\] |Job aborted)`)
	className  = regexp.MustCompile(`^(?:Exception in thread "\w+" )?[\w.$]+(?:Exception|Error): `)
	logLine    = regexp.MustCompile(`^\d\d/\d\d/\d\d |^\s|^\^*$|^== SQL`)
)

func (d *diagnosis) add(line string) {
	switch failure := task.Failure(line); {
	case strings.Contains(line, "Time taken: "):
		d.timings++
	case failure != nil:
		d.failure = failure
	case strings.Contains(line, endOfErrors) || logLine.MatchString(line):
	case d.reason == "" && reasonLine.MatchString(line) || strings.HasPrefix(line, "Job aborted"):
		d.reason = className.ReplaceAllString(line, "")
	default:
		d.last = line
	}
}

func (d *diagnosis) cause() string { return cmp.Or(d.reason, d.last, "it gave no reason") }

func (d *diagnosis) err() error {
	switch {
	case d.timings > 1:
		return nil
	case d.failure != nil:
		return d.failure
	case strings.Contains(d.reason, "spark.driver.maxResultSize"):
		return errors.New("the result is too large to pass through Spark's driver; COPY it to files, or give a --temp-dir that the executors see")
	}
	return errors.New("the job failed on Spark: " + d.cause())
}
