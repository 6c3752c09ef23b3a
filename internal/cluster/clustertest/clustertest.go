// Package clustertest stands in for Spark in tests, and is as awkward as Spark may be.
package clustertest

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/sqlc-gen/sqlc-gen/internal/formats"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/task"
	"github.com/sqlc-gen/sqlc-gen/volcano"
)

// Scheduler interprets tasks in this process. It gives each its lines in a random order,
// runs it twice, and fails if the two attempts do not send the same to the next stage.
type Scheduler struct {
	// Remote hides the folder for results from the tasks.
	Remote bool
	// Received holds the bytes that came for each task of each stage of the last job.
	Received [][]int
}

// Run implements cluster.Scheduler.
func (s *Scheduler) Run(ctx context.Context, plans []*physical.Plan, job *task.Job, result func([]byte) error) error {
	program := task.Program{Formats: formats.All()}
	for _, p := range plans {
		program.Plans = append(program.Plans, volcano.Plan(p))
	}
	seen := *job
	if seen.Allowance, seen.Slots = 1<<30, 1; s.Remote && job.Copy == nil {
		seen.Folder += "-elsewhere"
	}
	random, sent := rand.New(rand.NewPCG(1, 2)), make([][]byte, len(plans))
	s.Received = make([][]int, len(plans))
	for i, stage := range job.Stages {
		for number, lines := range deliver(stage, sent) {
			var attempts [2]bytes.Buffer
			for a := range attempts {
				random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
				if err := program.Serve(ctx, &seen, i, bytes.NewReader(bytes.Join(lines, nil)), &attempts[a]); err != nil {
					return err
				}
			}
			if i < len(plans)-1 && !bytes.Equal(attempts[0].Bytes(), attempts[1].Bytes()) {
				return fmt.Errorf("task %d of stage %d is not repeatable", number, i+1)
			}
			sent[i], s.Received[i] = append(sent[i], attempts[1].Bytes()...), append(s.Received[i], len(bytes.Join(lines, nil)))
		}
	}
	for _, line := range slices.Backward(slices.Collect(bytes.Lines(sent[len(sent)-1]))) {
		if err := result(bytes.TrimSuffix(line, []byte("\n"))); err != nil {
			return err
		}
	}
	return nil
}

// deliver returns the lines for each task of a stage.
func deliver(stage task.Stage, sent [][]byte) [][][]byte {
	var fed []byte
	for _, input := range stage.Inputs {
		if input.From == task.Exchange {
			fed = append(fed, sent[input.Index]...)
		}
	}
	everyone := strconv.Itoa(task.Everyone)
	if fed == nil {
		fed = []byte(everyone + "\t" + task.Start + "\n")
	}
	tasks := make([][][]byte, stage.Tasks)
	for line := range bytes.Lines(fed) {
		to, message, _ := bytes.Cut(line, []byte("\t"))
		for i := range tasks {
			if string(to) == everyone || string(to) == strconv.Itoa(i) {
				tasks[i] = append(tasks[i], fmt.Appendf(nil, "%d\t%s", i, message))
			}
		}
	}
	return tasks
}
