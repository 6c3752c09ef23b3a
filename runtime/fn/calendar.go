package fn

import (
	"math"
	"time"

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// MakeTime returns a time of day, and whether there is such a one.
func MakeTime(hour, minute int64, seconds float64) (int64, bool) {
	micros := hour*civil.Hour + minute*civil.Minute + int64(math.Round(seconds*civil.Second))
	return micros, uint64(hour) <= 24 && uint64(minute) < 60 && 0 <= seconds && seconds <= 60 && micros <= civil.Day
}

// FromEpoch returns the timestamp a number of units after 1970, and whether it is finite.
func FromEpoch(n, unit int64) (int64, bool) {
	micros, ok := MultiplyBigInt(n, unit)
	return micros, ok && civil.IsFiniteTimestamp(micros)
}

// FromEpochSeconds is FromEpoch for seconds with a fraction.
func FromEpochSeconds(seconds float64) (int64, bool) {
	return DoubleToInt(seconds*civil.Second, -civil.InfiniteTimestamp/civil.Day*civil.Day, 1<<63)
}

// EpochMillis returns microseconds as the nearest milliseconds.
func EpochMillis(micros int64) int64 { return RoundShort(micros, civil.Millisecond, HalfAway) }

// PeriodLength returns an interval in microseconds, with 30 days to a month, and whether that fits.
func PeriodLength(p vec.Period) (int64, bool) { return p.Key().Narrow() }

// PeriodOfLength returns microseconds as days and time.
func PeriodOfLength(micros int64) vec.Period {
	return vec.Period{Days: int32(micros / civil.Day), Micros: micros % civil.Day}
}

// WholeUnits returns the interval of the whole part of n units, and whether it fits.
func WholeUnits(n float64, unit vec.Period) (vec.Period, bool) {
	count, ok := DoubleToInt(math.Trunc(n), math.MinInt64, 1<<63)
	p, fits := MultiplyPeriod(unit, count)
	return p, ok && fits
}

// FractionalUnits returns the interval of n units, and whether it fits.
func FractionalUnits(n float64, unit vec.Period) (vec.Period, bool) { return ScalePeriod(unit, n) }

// LastDay returns the last day of a date's month, and whether there is one.
func LastDay(date int64) (int64, bool) {
	year, month, _ := civil.Split(date)
	return civil.Date(year, month, civil.MonthLength(year, month))
}

// DayName returns the English name of a date's weekday.
func DayName(date int64) string { return time.Weekday(civil.Weekday(date)).String() }

// MonthName returns the English name of a date's month.
func MonthName(date int64) string { return time.Month(civil.Month(date)).String() }

// monthNumber counts months from the start of year 0.
func monthNumber(date int64) int64 { return civil.Year(date)*12 + civil.Month(date) - 1 }

// dayOfMonthNumber returns a day of a numbered month, or its last if it is too short.
func dayOfMonthNumber(number, day int64) (int64, bool) {
	year := civil.FloorDiv(number, 12)
	month := number - year*12 + 1
	return civil.Date(year, month, min(day, civil.MonthLength(year, month)))
}

func floorMod(x, by int64) int64 { return x - civil.FloorDiv(x, by)*by }

// Truncate returns the start of a timestamp's day, or of a unit that divides a day.
func Truncate(micros, unit int64) int64 {
	if !civil.IsFiniteTimestamp(micros) {
		return micros
	}
	return civil.FloorDiv(micros, unit) * unit
}

// Bucket returns the start of the span that holds a timestamp, where spans of some width start at origin.
// Spans of months start on the first of a month.
func Bucket(width vec.Period, micros, origin int64) (int64, error) {
	length, ok := PeriodLength(width)
	switch {
	case !ok || length <= 0 || width.Months != 0 && width != vec.Period{Months: width.Months}:
		return 0, vec.Fault("a bucket's width must be positive, and either in months or in days and time")
	case !civil.IsFiniteTimestamp(micros):
		return micros, nil
	case width.Months == 0:
		micros, ok = AddMicros(micros, -floorMod(floorMod(micros, length)-floorMod(origin, length), length))
	default:
		month := monthNumber(civil.DateOf(micros))
		start, _ := dayOfMonthNumber(month-floorMod(month-monthNumber(civil.DateOf(origin)), int64(width.Months)), 1)
		micros, ok = civil.Timestamp(start, 0)
	}
	if !ok {
		return 0, vec.Fault("overflow: the bucket starts before the earliest TIMESTAMP")
	}
	return micros, nil
}

// WeekStart returns the Monday of a date's week.
func WeekStart(date int64) int64 {
	return date - civil.Weekday(date-1)*vec.Bit(civil.IsFiniteDate(date))
}

// QuarterStart returns the first day of a date's quarter.
func QuarterStart(date int64) int64 {
	if !civil.IsFiniteDate(date) {
		return date
	}
	return civil.Days(civil.Year(date), (civil.Month(date)-1)/3*3+1, 1)
}

// MonthStart returns the first day of a date's month.
func MonthStart(date int64) int64 {
	return date - (civil.MonthDay(date)-1)*vec.Bit(civil.IsFiniteDate(date))
}

// YearStart returns the first day of a date's year.
func YearStart(date int64) int64 {
	return date - (civil.YearDay(date)-1)*vec.Bit(civil.IsFiniteDate(date))
}

// ISOYearStart returns the Monday on which a date's ISO year starts.
func ISOYearStart(date int64) int64 {
	if !civil.IsFiniteDate(date) {
		return date
	}
	return civil.Monday(civil.Days(ISOYear(date), 1, 4))
}

// TruncatePeriod drops what an interval has beyond whole units.
func TruncatePeriod(p, unit vec.Period) vec.Period {
	switch {
	case unit.Months != 0:
		return vec.Period{Months: p.Months - p.Months%unit.Months}
	case unit.Days != 0:
		return vec.Period{Months: p.Months, Days: p.Days - p.Days%unit.Days}
	}
	p.Micros -= p.Micros % unit.Micros
	return p
}

// MonthBoundaries counts the starts of spans of some months that lie after one date, up to another.
func MonthBoundaries(from, to, months int64) int64 {
	return civil.FloorDiv(monthNumber(to), months) - civil.FloorDiv(monthNumber(from), months)
}

// DaySpans counts the whole spans of some days from one date to another.
func DaySpans(from, to, days int64) int64 { return (to - from) / days }

// TimeBoundaries counts the starts of a unit that lie after one time, up to another, if that number fits.
func TimeBoundaries(from, to, unit int64) (int64, bool) {
	return SubtractBigInt(civil.FloorDiv(to, unit), civil.FloorDiv(from, unit))
}

// ElapsedUnits counts the whole units from one timestamp to another, if that number fits.
func ElapsedUnits(from, to int64, unit vec.Period) (int64, bool) {
	if unit.Months == 0 {
		elapsed, ok := SubtractBigInt(to, from)
		return elapsed / (int64(unit.Days)*civil.Day + unit.Micros), ok
	}
	early, late := min(from, to), max(from, to)
	months := MonthBoundaries(civil.DateOf(early), civil.DateOf(late), 1)
	if reached, _ := AddPeriod(early, vec.Period{Months: int32(months)}); reached > late {
		months--
	}
	return months / int64(unit.Months) * (1 - 2*vec.Bit(from > to)), true
}

// Age returns a - b field by field, borrowing days from the earlier one's month.
func Age(a, b int64) vec.Period {
	if a < b {
		p, _ := NegatePeriod(Age(b, a))
		return p
	}
	late, early := civil.DateOf(a), civil.DateOf(b)
	months, days := MonthBoundaries(early, late, 1), civil.MonthDay(late)-civil.MonthDay(early)
	micros := civil.TimeOf(a) - civil.TimeOf(b)
	if micros < 0 {
		days, micros = days-1, micros+civil.Day
	}
	if days < 0 {
		months, days = months-1, days+civil.MonthLength(civil.Year(early), civil.Month(early))
	}
	return vec.Period{Months: int32(months), Days: int32(days), Micros: micros}
}
