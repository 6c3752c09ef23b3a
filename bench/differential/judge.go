package differential

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/sqlc-gen/sqlc-gen/bench/internal/rig"
)

// Verdict says how a query's answers compare.
type Verdict string

// The verdicts that show no fault.
const (
	Agreed     Verdict = "agreed"
	BothFailed Verdict = "failed in both"
	// AgreedUnoptimized means that DuckDB gave our answer only with its optimizer off.
	AgreedUnoptimized Verdict = "agreed with DuckDB's optimizer off"
	// OneFailed means that one engine met an overflow or a bad cast in a row that the other had no need
	// to evaluate. SQL leaves that open. Strict queries are what checks these errors.
	OneFailed Verdict = "bad value met by one engine only"
	// NoReference means that DuckDB refused the query, broke or ran out of time.
	NoReference     Verdict = "no answer from DuckDB"
	Unsupported     Verdict = "not supported"
	SlowUnoptimized Verdict = "too slow with our optimizer off"
)

// The verdicts that show a fault.
const (
	WrongRows    Verdict = "WRONG ROWS"
	WrongType    Verdict = "WRONG TYPE"
	WrongNotNull Verdict = "NULL IN A NOT NULL COLUMN"
	WrongError   Verdict = "WRONG ERROR"
	MissingError Verdict = "MISSING ERROR"
	TooSlow      Verdict = "TOO SLOW"
)

// IsFault reports whether the verdict needs looking into.
func (v Verdict) IsFault() bool { return strings.ToUpper(string(v)) == string(v) }

const (
	duckPatience   = 5 * time.Second
	ourPatience    = 30 * time.Second
	shrinkPatience = 20 * time.Second
)

// badValue matches the errors of sqlc-gen that a row's values cause.
var badValue = regexp.MustCompile(`overflow|out of range|cannot cast|cannot convert|is not a valid|does not fit|cannot take|by zero`)

// outcome is an answer or an error.
type outcome struct {
	rig.Answer
	err error
}

func within(ctx context.Context, patience time.Duration, run func(context.Context, string) (rig.Answer, error), query string) outcome {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	answer, err := run(ctx, query)
	return outcome{answer, err}
}

// examine judges a query, and shrinks it for as long as it shows the same fault.
func (t *tester) examine(ctx context.Context, q *trial) Finding {
	finding, culprit := t.judge(ctx, q, t.ways)
	if finding.Verdict.IsFault() && finding.Verdict != TooSlow {
		ways, deadline := []way{t.ways[0], culprit}, time.Now().Add(shrinkPatience)
		if culprit == t.ways[0] {
			ways = ways[:1]
		}
		q.Shrink(func() bool {
			if time.Now().After(deadline) {
				return false
			}
			smaller, _ := t.judge(ctx, q, ways)
			if smaller.Verdict != finding.Verdict {
				return false
			}
			finding = smaller
			return true
		})
	}
	return finding
}

// judge runs a query in each way. It returns the first fault, or else what is most worth remarking.
func (t *tester) judge(ctx context.Context, q *trial, ways []way) (finding Finding, culprit way) {
	query := q.String()
	want := t.ask(ctx, t.duck.Answer, query)
	retried := sync.OnceValue(func() outcome { return t.ask(ctx, t.duck.Unoptimized, query) })
	finding = Finding{Verdict: Agreed}
	if isRefusal(want.err) {
		// Such a query may be of any size, and shrinking makes many.
		return Finding{q.number, NoReference, "DuckDB", query, headline(want.err)}, culprit
	}
	var first *rig.Answer
	for _, w := range ways {
		got := within(ctx, ourPatience, w.answer, query)
		verdict, detail := compare(q, got, want)
		if verdict == TooSlow && w.product != t.ways[0].product {
			verdict = SlowUnoptimized
		}
		if verdict.IsFault() || verdict == OneFailed {
			if second, _ := compare(q, got, retried()); second == Agreed || second == BothFailed {
				verdict = AgreedUnoptimized
			}
		}
		if verdict == Agreed && q.Strict && first == nil {
			verdict, detail = t.compareType(ctx, query, got.Answer)
		}
		if got.err == nil && first == nil {
			first = &got.Answer
		} else if got.err == nil && verdict != Agreed && !verdict.IsFault() {
			if diff := got.Diff(*first, q.Ordered()); diff != "" {
				verdict, detail = WrongRows, "compared with the interpreter, "+diff
			}
		}
		if verdict.IsFault() || finding.Verdict == Agreed {
			finding = Finding{q.number, verdict, w.name, query, detail}
		}
		if verdict.IsFault() {
			return finding, w
		}
	}
	return finding, culprit
}

// ask puts a query to DuckDB, and starts that afresh if the query breaks it.
func (t *tester) ask(ctx context.Context, run func(context.Context, string) (rig.Answer, error), query string) outcome {
	result := within(ctx, duckPatience, run, query)
	if result.err != nil && t.duck.Run(ctx, "SELECT 1") != nil {
		t.close()
		result.err = errors.Join(result.err, t.openDuck(ctx))
	}
	return result
}

// isRefusal reports whether DuckDB failed for another reason than a row's values.
func isRefusal(err error) bool {
	if e, ok := errors.AsType[*duckdb.Error](err); ok {
		switch e.Type {
		case duckdb.ErrorTypeOutOfRange, duckdb.ErrorTypeConversion, duckdb.ErrorTypeInvalidInput, duckdb.ErrorTypeDivideByZero:
			return false
		}
	}
	return err != nil
}

func compare(q *trial, got, want outcome) (Verdict, string) {
	if got.err != nil {
		return compareErrors(q, got.err, want.err), fmt.Sprintf("got:  %s\nwant: %s", headline(got.err), headline(want.err))
	}
	switch column := got.BrokenNotNull(); {
	case column != "":
		return WrongNotNull, column
	case want.err != nil && q.Strict:
		return MissingError, headline(want.err)
	case want.err != nil:
		return OneFailed, "DuckDB: " + headline(want.err)
	}
	if diff := got.Diff(want.Answer, q.Ordered()); diff != "" {
		return WrongRows, diff
	}
	return Agreed, ""
}

func compareErrors(q *trial, got, want error) Verdict {
	switch message := headline(got); {
	case errors.Is(got, context.DeadlineExceeded):
		return TooSlow
	case strings.Contains(message, "not supported"):
		return Unsupported
	case !badValue.MatchString(message) || strings.Contains(message, "internal error"):
		return WrongError
	case want != nil:
		return BothFailed
	case q.Strict:
		return WrongError
	}
	return OneFailed
}

// compareType checks the type of a query's one column.
func (t *tester) compareType(ctx context.Context, query string, got rig.Answer) (Verdict, string) {
	want := t.ask(ctx, t.duck.Answer, "SELECT column_type FROM (DESCRIBE "+query+")")
	if name := got.Fields[0].Type.String(); want.err == nil && want.Rows[0][0] != name && want.Rows[0][0] != `"NULL"` {
		return WrongType, fmt.Sprintf("%s, want %s", name, want.Rows[0][0])
	}
	return Agreed, ""
}

func headline(err error) string {
	if err == nil {
		return "no error"
	}
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
