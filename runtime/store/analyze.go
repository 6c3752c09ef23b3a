package store

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// AnalyzeOptions says how much of a table to read. The zero value reads it all.
type AnalyzeOptions struct {
	// Morsels, if not 0, is about how many morsels to look into, evenly spread.
	// Only the start of each is decoded, and the figures are scaled up.
	Morsels int
	// Rows is the table's size, if known. It spares counting the rest of those morsels.
	Rows float64
	// Threads is the most goroutines at work; 0 means GOMAXPROCS.
	Threads int
}

// glanceRows is how much of a morsel a partial analysis decodes.
const glanceRows = 8 * vec.BatchSize

// Analyze gathers statistics on a table with the given columns. Since the table may change, none is Unique.
func Analyze(ctx context.Context, table vec.Table, fields []vec.Field, options AnalyzeOptions) (*vec.Stats, error) {
	request := &vec.ScanRequest{
		MayMatch: func(int, vec.Value, vec.Value) bool { return true },
		Matches:  func(int, vec.Value) bool { return true },
		Threads:  cmp.Or(options.Threads, runtime.GOMAXPROCS(0)),
	}
	for i := range fields {
		request.Columns = append(request.Columns, i)
	}
	scanner, err := table.Scan(ctx, request)
	if err != nil {
		return nil, err
	}
	stride := 1
	if options.Morsels > 0 {
		stride = max(1, scanner.Morsels()/options.Morsels)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	analysts := make([]*analyst, max(1, min(request.Threads, scanner.Morsels())))
	together(len(analysts), func(i int) {
		analysts[i] = &analyst{
			AnalyzeOptions: options, batch: vec.NewBatch(vec.Kinds(fields)),
			sketches: make([]sketch, len(fields)), cutoff: math.MaxUint64,
		}
		if err := analysts[i].read(ctx, scanner.NewReader(), stride); err != nil {
			stop(err)
		}
	})
	if err := errors.Join(context.Cause(ctx), scanner.Close()); err != nil {
		return nil, err
	}
	for _, other := range analysts[1:] {
		analysts[0].merge(other)
	}
	return analysts[0].conclude(fields), nil
}

// analyst is one thread of an analysis.
type analyst struct {
	AnalyzeOptions
	batch     *vec.Batch
	describer describer

	passed           int // morsels that were not looked into
	counted, decoded int // rows of the others
	morsels          []morselStats
	sketches         []sketch

	// The sample is the rows that draw the lowest lots, which is the same for any number of threads.
	drawn  []drawnRow
	cutoff uint64
}

type morselStats struct {
	number  int
	columns []vec.ColumnStats
}

type drawnRow struct {
	lot    uint64
	values []vec.Value
}

func (a *analyst) read(ctx context.Context, reader vec.Reader, stride int) error {
	for ctx.Err() == nil {
		morsel, err := reader.NextMorsel()
		if morsel < 0 || err != nil {
			return err
		}
		if morsel%stride != 0 {
			a.passed++
		} else if err := a.readMorsel(ctx, reader, morsel); err != nil {
			return err
		}
	}
	return nil
}

func (a *analyst) readMorsel(ctx context.Context, reader vec.Reader, morsel int) error {
	columns := make([]vec.ColumnStats, len(a.batch.Cols))
	a.morsels = append(a.morsels, morselStats{morsel, columns})
	for i := range a.sketches {
		a.sketches[i].last = 0
	}
	for row := 0; ctx.Err() == nil; row += a.batch.Len {
		n, err := reader.NextBatch()
		if n == 0 || err != nil {
			return err
		}
		a.batch.Len = n
		a.counted += n
		if a.Morsels > 0 && row >= glanceRows {
			if a.Rows > 0 {
				break
			}
			continue
		}
		for i, v := range a.batch.Cols {
			if err := reader.Column(i, nil, v); err != nil {
				return err
			}
			columns[i] = follow(v.Kind, columns[i], a.describer.describe(v))
			a.sketches[i].add(v)
		}
		a.decoded += n
		a.draw(uint64(morsel)<<32 + uint64(row))
	}
	return nil
}

// draw offers the sample the rows of the batch, which are numbered from first.
func (a *analyst) draw(first uint64) {
	for row := range a.batch.Len {
		lot := mix(first + uint64(row))
		if lot > a.cutoff {
			continue
		}
		values := make([]vec.Value, len(a.batch.Cols))
		for i, v := range a.batch.Cols {
			values[i] = v.Get(row)
			values[i].Str = strings.Clone(values[i].Str)
		}
		if a.drawn = append(a.drawn, drawnRow{lot, values}); len(a.drawn) == 2*sampleRows {
			a.trim()
		}
	}
}

func (a *analyst) trim() {
	slices.SortFunc(a.drawn, func(x, y drawnRow) int { return cmp.Compare(x.lot, y.lot) })
	if len(a.drawn) > sampleRows {
		a.drawn, a.cutoff = a.drawn[:sampleRows], a.drawn[sampleRows].lot
	}
}

func (a *analyst) merge(other *analyst) {
	a.passed += other.passed
	a.counted += other.counted
	a.decoded += other.decoded
	a.morsels = append(a.morsels, other.morsels...)
	a.drawn = append(a.drawn, other.drawn...)
	for i := range a.sketches {
		a.sketches[i].merge(&other.sketches[i])
	}
}

func (a *analyst) conclude(fields []vec.Field) *vec.Stats {
	a.trim()
	stats := &vec.Stats{Rows: a.Rows, Sample: newSample(fields, len(a.drawn))}
	if a.Morsels == 0 || a.Rows == 0 {
		stats.Rows = float64(a.counted) * (1 + float64(a.passed)/float64(max(1, len(a.morsels))))
	}
	scale := max(1, stats.Rows/float64(max(1, a.decoded)))
	slices.SortFunc(a.morsels, func(x, y morselStats) int { return x.number - y.number })
	for i, v := range stats.Sample.Cols {
		for row, drawn := range a.drawn {
			v.Set(row, drawn.values[i])
		}
		var c vec.ColumnStats
		for _, m := range a.morsels {
			c = follow(v.Kind, c, m.columns[i])
		}
		c.Nulls *= scale
		c.Distinct = extrapolate(a.sketches[i].count(), float64(a.sketches[i].changes), float64(len(a.morsels)), scale)
		if v.Kind == vec.IntKind && c.HasRange && !c.Sorted {
			c.Distinct = min(c.Distinct, float64(uint64(c.Max.Int-c.Min.Int))+1)
		}
		stats.Columns = append(stats.Columns, c)
	}
	return stats
}

// extrapolate estimates the distinct values in scale times as many draws, taking
// values to be equally likely. A stretch of one value in a morsel counts as one draw.
func extrapolate(distinct, draws, morsels, scale float64) float64 {
	const sketchError = 0.02
	switch {
	case scale == 1:
		return min(distinct, draws)
	case distinct >= (1-sketchError)*draws:
		return math.Round(draws + max(0, draws-morsels)*(scale-1))
	}
	expected := func(values, draws float64) float64 { return -values * math.Expm1(-draws/values) }
	lo, hi := distinct, draws/sketchError
	for range 50 {
		if middle := (lo + hi) / 2; expected(middle, draws) < distinct {
			lo = middle
		} else {
			hi = middle
		}
	}
	return math.Round(expected(lo, draws*scale))
}
