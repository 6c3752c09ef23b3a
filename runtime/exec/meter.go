package exec

import (
	"cmp"
	"sync"
	"time"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
)

// Profile is what one execution measured, of a plan that has Stage and Counted operators.
type Profile struct {
	Elapsed time.Duration
	// Stages and Counts are indexed by those operators' numbers, and end with the last that ran.
	Stages []StageProfile
	Counts []Count
	// Spans says when each thread worked. Past maxSpans, the rest are left out.
	Spans []Span
}

// StageProfile is what went into one stage. That includes finishing what the stage
// fills, such as merging groups or indexing a join table.
type StageProfile struct {
	Elapsed time.Duration
	// Busy holds each thread's time in the stage.
	Busy []time.Duration
	// Memory is the most bytes that the whole query held meanwhile.
	Memory, Spilled int64
}

// Span is a stretch of one thread's work, in time since the execution's start.
type Span struct {
	Stage, Thread int
	Start, End    time.Duration
}

// maxSpans bounds the profile of a recursive query, each of whose rounds adds some.
const maxSpans = 10_000

// Stage marks the source of a stage, for profiles. No batch passes through it.
type Stage struct {
	Number int
	Name   string
	Input  Operator
}

func (s *Stage) produce(q *query, next pipeline) error {
	if q.meter == nil && q.OnStage == nil {
		return s.Input.produce(q, next)
	}
	announce := func() {
		if q.OnStage != nil {
			q.OnStage(s.Name)
		}
		q.meter.enter(s.Number)
	}
	announce()
	return s.Input.produce(q, func(w *worker) consumer {
		out := next(w) // first, so that a union's branch is not counted as the union
		w.stage = s.Number
		announce()
		return out
	})
}

// meter fills in a Profile. A query alternates between serial work on
// thread 0 and parallel phases, and each stretch is charged to one stage.
type meter struct {
	*Profile
	budget  *mem.Budget
	threads int
	start   time.Time

	mutex   sync.Mutex
	stage   int
	settled time.Duration // what came before has been charged
	spilled int64
	inPhase bool
}

func newMeter(env Env) *meter {
	if env.Profile == nil {
		return nil
	}
	return &meter{Profile: env.Profile, budget: env.Budget, threads: env.Threads, start: time.Now()}
}

// enter ends a stretch of serial work, and starts one for another stage, or for none if that is 0. The meter may be nil.
func (m *meter) enter(stage int) {
	if m == nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if !m.inPhase && stage != m.stage {
		m.settleSerial()
		m.stage = stage
	}
}

// phase returns work that is timed, and a function to call when all its workers have ended.
func (m *meter) phase(work func(*worker) error) (timed func(*worker) error, end func()) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.inPhase {
		return work, func() {}
	}
	m.settleSerial()
	m.inPhase = true
	timed = func(w *worker) error {
		start := time.Since(m.start)
		err := work(w)
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.stage = cmp.Or(w.stage, m.stage)
		m.record(Span{m.stage, w.id, start, time.Since(m.start)})
		return err
	}
	return timed, func() {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.settle(time.Since(m.start))
		m.inPhase = false
	}
}

func (m *meter) settleSerial() {
	now := time.Since(m.start)
	m.record(Span{m.stage, 0, m.settled, now})
	m.settle(now)
}

// settle charges the current stage with all that has happened since the last call.
func (m *meter) settle(now time.Duration) {
	stage, spilled := entry(&m.Stages, m.stage), m.budget.Spilled()
	stage.Elapsed += now - m.settled
	stage.Spilled += spilled - m.spilled
	stage.Memory = max(stage.Memory, m.budget.RestartPeak())
	m.settled, m.Elapsed, m.spilled = now, now, spilled
}

func (m *meter) record(s Span) {
	stage := entry(&m.Stages, s.Stage)
	if stage.Busy == nil {
		stage.Busy = make([]time.Duration, m.threads)
	}
	stage.Busy[s.Thread] += s.End - s.Start
	if len(m.Spans) < maxSpans {
		m.Spans = append(m.Spans, s)
	}
}

// entry returns element i of a list, which it lengthens if need be.
func entry[T any](list *[]T, i int) *T {
	*list = append(*list, make([]T, max(0, i+1-len(*list)))...)
	return &(*list)[i]
}
