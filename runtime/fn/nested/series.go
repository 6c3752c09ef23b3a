package nested

import (
	"cmp"

	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const errMixedStep = vec.Fault("the parts of a series' step must have one sign")

// Series lists the integers from start towards stop, which it may include if closed.
func Series(start, stop, step int64, closed bool) (string, error) {
	return series(start, stop, cmp.Compare(step, 0), closed, func(x int64) (int64, bool) { return fn.AddBigInt(x, step) })
}

// TimeSeries is Series for timestamps.
func TimeSeries(start, stop int64, step vec.Period, closed bool) (string, error) {
	parts := [...]int64{int64(step.Months), int64(step.Days), step.Micros}
	direction := cmp.Compare(cmp.Or(parts[:]...), 0)
	for _, part := range parts {
		if cmp.Compare(part, 0)*direction < 0 {
			return "", errMixedStep
		}
	}
	return series(start, stop, direction, closed, func(x int64) (int64, bool) { return fn.AddPeriod(x, step) })
}

func series(x, stop int64, direction int, closed bool, next func(int64) (int64, bool)) (string, error) {
	var list []byte
	for ok := direction != 0; ok && (cmp.Compare(stop, x) == direction || closed && x == stop); x, ok = next(x) {
		if list = vec.AppendInt(list, x); len(list) > fn.MaxText {
			return "", fn.ErrTooLong
		}
	}
	return vec.AsString(list), nil
}
