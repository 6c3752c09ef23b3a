package fn

import (
	"math"

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const daysPerMonth = 30

func period(months, days, micros int64, ok bool) (vec.Period, bool) {
	p := vec.Period{Months: int32(months), Days: int32(days), Micros: micros}
	return p, ok && int64(p.Months) == months && int64(p.Days) == days
}

// AddPeriods returns a + b, and whether it fits.
func AddPeriods(a, b vec.Period) (vec.Period, bool) {
	micros, ok := AddBigInt(a.Micros, b.Micros)
	return period(int64(a.Months)+int64(b.Months), int64(a.Days)+int64(b.Days), micros, ok)
}

// SubtractPeriods returns a - b, and whether it fits.
func SubtractPeriods(a, b vec.Period) (vec.Period, bool) {
	micros, ok := SubtractBigInt(a.Micros, b.Micros)
	return period(int64(a.Months)-int64(b.Months), int64(a.Days)-int64(b.Days), micros, ok)
}

// NegatePeriod returns -p, and whether it fits.
func NegatePeriod(p vec.Period) (vec.Period, bool) { return SubtractPeriods(vec.Period{}, p) }

// MultiplyPeriod returns p * n, and whether it fits.
func MultiplyPeriod(p vec.Period, n int64) (vec.Period, bool) {
	months, monthsFit := MultiplyBigInt(int64(p.Months), n)
	days, daysFit := MultiplyBigInt(int64(p.Days), n)
	micros, microsFit := MultiplyBigInt(p.Micros, n)
	return period(months, days, micros, monthsFit && daysFit && microsFit)
}

// ScalePeriod returns p * factor, and whether it fits.
func ScalePeriod(p vec.Period, factor float64) (vec.Period, bool) {
	return spread(float64(float64(p.Months)*factor), float64(float64(p.Days)*factor), float64(float64(p.Micros)*factor))
}

// DividePeriod returns p / divisor.
func DividePeriod(p vec.Period, divisor float64) (vec.Period, error) {
	if divisor == 0 {
		return p, ErrDivisionByZero
	}
	p, ok := spread(float64(p.Months)/divisor, float64(p.Days)/divisor, float64(p.Micros)/divisor)
	if !ok {
		return p, errDivisionOverflow
	}
	return p, nil
}

// spread makes an interval of parts with fractions, each of which passes to the next smaller part.
func spread(months, days, micros float64) (vec.Period, bool) {
	const secondsPerDay = civil.Day / civil.Second
	sixPlaces := func(x float64) float64 { return math.RoundToEven(x*1e6) / 1e6 }
	months, monthFraction := math.Modf(months)
	days, dayFraction := math.Modf(days)
	extraDays, extraFraction := math.Modf(sixPlaces(monthFraction * daysPerMonth))
	seconds := sixPlaces((dayFraction + extraFraction) * secondsPerDay)
	carried := math.Trunc(seconds / secondsPerDay)
	days += extraDays + carried
	total, ok := DoubleToInt(micros+float64((seconds-carried*secondsPerDay)*civil.Second), math.MinInt64, 1<<63)
	return period(int64(months), int64(days), total, ok && math.Abs(months)+math.Abs(days) < 1<<33)
}

// AddDays returns the date n days later, and whether there is one.
func AddDays(date, n int64) (int64, bool) {
	if !civil.IsFiniteDate(date) {
		return date, true
	}
	return date + n, civil.IsFiniteDate(date + n)
}

// SubtractDays returns the date n days earlier, and whether there is one.
func SubtractDays(date, n int64) (int64, bool) { return AddDays(date, -n) }

// AddPeriod moves a timestamp by months, then days, then the rest.
func AddPeriod(micros int64, p vec.Period) (int64, bool) {
	if !civil.IsFiniteTimestamp(micros) {
		return micros, true
	}
	days, ok := int64(p.Days), true
	if p.Months != 0 {
		date := civil.DateOf(micros)
		date, ok = dayOfMonthNumber(monthNumber(date)+int64(p.Months), civil.MonthDay(date))
		days, micros = days+date, civil.TimeOf(micros)
	}
	micros, fits := vec.Product(days, civil.Day).Add(vec.Widen(micros)).Add(vec.Widen(p.Micros)).Narrow()
	return micros, ok && fits && civil.IsFiniteTimestamp(micros)
}

// SubtractPeriod is AddPeriod of -p.
func SubtractPeriod(micros int64, p vec.Period) (int64, bool) {
	p, ok := NegatePeriod(p)
	micros, fits := AddPeriod(micros, p)
	return micros, ok && fits
}

// AddMicros is AddPeriod for an interval of fixed length.
func AddMicros(micros, n int64) (int64, bool) {
	if !civil.IsFiniteTimestamp(micros) {
		return micros, true
	}
	sum := micros + n
	return sum, (micros^sum)&(n^sum) >= 0 && civil.IsFiniteTimestamp(sum)
}

// SubtractTimestamps returns a - b in days and time, and whether that is finite.
func SubtractTimestamps(a, b int64) (vec.Period, bool) {
	micros, ok := SubtractBigInt(a, b)
	return PeriodOfLength(micros), ok && civil.IsFiniteTimestamp(a) && civil.IsFiniteTimestamp(b)
}

// AddToTime moves a time of day round the clock.
func AddToTime(time int64, p vec.Period) int64 { return civil.TimeOf(time + p.Micros%civil.Day) }

// SubtractFromTime moves a time of day back round the clock.
func SubtractFromTime(time int64, p vec.Period) int64 { return civil.TimeOf(time - p.Micros%civil.Day) }

// DateAtTime returns the timestamp of a date and a time of day.
func DateAtTime(date, time int64) (int64, bool) {
	start, ok := DateToTimestamp(date)
	micros, fits := AddMicros(start, time)
	return micros, ok && fits
}
