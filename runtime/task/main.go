package task

import (
	"cmp"
	"context"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/sqlc-gen/sqlc-gen/runtime/program"
)

// A failed task's standard error has its message in hex between these marks, so that it can be found in a stack trace.
const failureStart, failureEnd = "<task-failed:", ">"

// maxFailureBytes keeps that within the 2 KB of standard error that Spark reports.
const maxFailureBytes = 900

// Main is the whole of a task's process, whose arguments are the file of a Job and the position of a stage.
func (p Program) Main() {
	go endWithExecutor()
	if err := p.main(); err != nil {
		fmt.Fprintf(os.Stderr, "%s%.*x%s\n", failureStart, maxFailureBytes, err.Error(), failureEnd)
		os.Exit(1)
	}
}

// Failure returns the error of a task whose standard error is quoted in text, or nil.
func Failure(text string) error {
	_, rest, _ := strings.Cut(text, failureStart)
	encoded, _, found := strings.Cut(rest, failureEnd)
	message, err := hex.DecodeString(encoded)
	if !found || err != nil {
		return nil
	}
	return errors.New(strings.ToValidUTF8(string(message), ""))
}

func (p Program) main() (err error) {
	defer program.Recover(&err)
	if len(os.Args) != 3 {
		return errors.New("this program is a task of sqlc-gen run --master, and takes a job and a stage")
	}
	stage, err := strconv.Atoi(os.Args[2])
	if err != nil {
		return err
	}
	file, err := os.Open(os.Args[1])
	if err != nil {
		return err
	}
	var job Job
	if err := errors.Join(gob.NewDecoder(file).Decode(&job), file.Close()); err != nil {
		return err
	}
	if err := os.Chdir(cmp.Or(job.Dir, ".")); err != nil {
		return fmt.Errorf("an executor does not see the working folder: %w", err)
	}
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(job.Memory())
	return p.Serve(context.Background(), &job, stage, os.Stdin, os.Stdout)
}

// endWithExecutor ends the process when its executor has ended, since nobody then wants its rows.
func endWithExecutor() {
	for executor := os.Getppid(); os.Getppid() == executor; {
		time.Sleep(100 * time.Millisecond)
	}
	os.Exit(1)
}
