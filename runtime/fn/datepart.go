package fn

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// FiniteDate returns a date, and whether it has parts.
func FiniteDate(date int64) (int64, bool) { return date, civil.IsFiniteDate(date) }

// FiniteTimestamp returns a timestamp, and whether it has parts.
func FiniteTimestamp(micros int64) (int64, bool) { return micros, civil.IsFiniteTimestamp(micros) }

// Quarter returns a date's quarter, from 1.
func Quarter(date int64) int64 { return (civil.Month(date) + 2) / 3 }

// Decade returns a date's year without its last digit.
func Decade(date int64) int64 { return civil.Year(date) / 10 }

// Century returns a date's century. The first starts in year 1, and the one before is -1.
func Century(date int64) int64 { return ordinal(civil.Year(date), 100) }

// Millennium is Century for a thousand years.
func Millennium(date int64) int64 { return ordinal(civil.Year(date), 1000) }

func ordinal(year, length int64) int64 {
	if year > 0 {
		return (year-1)/length + 1
	}
	return year/length - 1
}

// Era returns 1 for a date AD and 0 for one BC.
func Era(date int64) int64 { return vec.Bit(civil.Year(date) > 0) }

// ISOWeekday returns the day of the week, from Monday as 1.
func ISOWeekday(date int64) int64 { return civil.Weekday(date-1) + 1 }

// Week returns the ISO week.
func Week(date int64) int64 {
	_, week := civil.ISOWeek(date)
	return week
}

// ISOYear returns the year of the ISO week.
func ISOYear(date int64) int64 {
	year, _ := civil.ISOWeek(date)
	return year
}

// YearWeek returns the ISO year and week as YYYYWW.
func YearWeek(date int64) int64 {
	year, week := civil.ISOWeek(date)
	if year <= 0 {
		week = -week
	}
	return year*100 + week
}

// Hour returns the hours of a time.
func Hour(time int64) int64 { return time / civil.Hour }

// Minute returns the minutes of a time, within its hour.
func Minute(time int64) int64 { return time / civil.Minute % 60 }

// Second returns the seconds of a time, within its minute.
func Second(time int64) int64 { return time / civil.Second % 60 }

// Millisecond returns the milliseconds of a time, within its minute.
func Millisecond(time int64) int64 { return time % civil.Minute / civil.Millisecond }

// Microsecond returns the microseconds of a time, within its minute.
func Microsecond(time int64) int64 { return time % civil.Minute }

// Epoch returns microseconds as seconds.
func Epoch(micros int64) float64 { return float64(micros) / civil.Second }

// Julian returns a timestamp's Julian day, with its fraction since midnight.
func Julian(micros int64) float64 {
	const julian1970 = 2440588
	return float64(civil.DateOf(micros)+julian1970) + float64(civil.TimeOf(micros))/civil.Day
}

// PeriodTime returns the part of an interval that is not in months or days.
func PeriodTime(p vec.Period) int64 { return p.Micros }

// PeriodDays returns an interval's days.
func PeriodDays(p vec.Period) int64 { return int64(p.Days) }

// PeriodMonths returns an interval's months, within its year.
func PeriodMonths(p vec.Period) int64 { return int64(p.Months % 12) }

// PeriodQuarter returns the quarter that an interval's months reach, from 1.
func PeriodQuarter(p vec.Period) int64 { return PeriodMonths(p)/3 + 1 }

// PeriodYears returns how many spans of some years an interval has.
func PeriodYears(p vec.Period, span int64) int64 { return int64(p.Months) / 12 / span }

// PeriodEpoch returns an interval in seconds, with 365.25 days to a year and 30 to any other month.
func PeriodEpoch(p vec.Period) float64 {
	const secondsPerDay = civil.Day / civil.Second
	days := PeriodMonths(p)*daysPerMonth + PeriodDays(p)
	return float64(PeriodYears(p, 1)*(365.25*secondsPerDay)+days*secondsPerDay) + Epoch(p.Micros)
}
