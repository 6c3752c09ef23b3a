package nested

import (
	"cmp"

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const (
	errMixedStep = vec.Fault("the parts of a series' step must have one sign")
	errEndless   = vec.Fault("a series needs finite bounds")
	// elementBytes is the size of an encoded integer.
	elementBytes = 9
)

// Series lists the integers from start towards stop, which it may include if closed.
func Series(start, stop, step int64, closed bool) (string, error) {
	return series(start, stop, float64(step), closed, func(x int64) (int64, bool) { return fn.AddBigInt(x, step) })
}

// TimeSeries is Series for timestamps.
func TimeSeries(start, stop int64, step vec.Period, closed bool) (string, error) {
	months, days := int64(step.Months), int64(step.Days)
	switch {
	case min(months, days, step.Micros) < 0 && max(months, days, step.Micros) > 0:
		return "", errMixedStep
	case !civil.IsFiniteTimestamp(start) || !civil.IsFiniteTimestamp(stop):
		return "", errEndless
	}
	return series(start, stop, fn.PeriodEpoch(step)*civil.Second, closed, func(x int64) (int64, bool) { return fn.AddPeriod(x, step) })
}

// series follows next, which moves by about the stride.
func series(x, stop int64, stride float64, closed bool, next func(int64) (int64, bool)) (string, error) {
	direction := cmp.Compare(stride, 0)
	if direction != 0 && (float64(stop)-float64(x))/stride > fn.MaxText/elementBytes {
		return "", fn.ErrTooLong
	}
	var list []byte
	for ok := direction != 0; ok && (cmp.Compare(stop, x) == direction || closed && x == stop); x, ok = next(x) {
		list = vec.AppendInt(list, x)
	}
	return vec.AsString(list), nil
}
