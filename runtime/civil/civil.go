// Package civil converts between counts of days or microseconds since 1970 and
// the proleptic Gregorian calendar, in which year 0 is 1 BC.
package civil

import "math"

// Lengths of time, in microseconds.
const (
	Millisecond = 1000
	Second      = 1000 * Millisecond
	Minute      = 60 * Second
	Hour        = 60 * Minute
	Day         = 24 * Hour
)

// The values that stand for infinity. Their negations stand for -infinity, and all finite values lie between.
const (
	InfiniteDate      = math.MaxInt32
	InfiniteTimestamp = math.MaxInt64
)

// The calendar repeats every era of 400 years. Counting from an era before the
// earliest date keeps the arithmetic unsigned, where division by a constant is cheapest.
const (
	daysPerEra    = 146097
	daysPer4Years = 1461
	erasBack      = 14700
	yearsBack     = 400 * erasBack
	sinceMarch    = 719468 + erasBack*daysPerEra // 1970 from 1 March of the first era's year 0
	sinceJanuary  = 719162 + erasBack*daysPerEra // 1970 from 1 January of its year 1
)

// Year returns the year of a date.
func Year(days int64) int64 {
	quarters := uint64(days+sinceJanuary)*4 + 3
	return int64(quarters/daysPerEra*100+uint64(uint32(quarters%daysPerEra|3)/daysPer4Years)) + (1 - yearsBack)
}

// YearDay returns the day of the year, from 1.
func YearDay(days int64) int64 { return int64(dayInYear(days+sinceJanuary)) + 1 }

// dayInYear counts from 0, given days since the start of an era whose leap years come last.
func dayInYear(days int64) uint32 {
	return uint32((uint64(days)*4+3)%daysPerEra|3) % daysPer4Years / 4
}

// monthAndDay has the month, from 3 to 14, above bit 16. From March on, months
// are near enough 65536/2141 days long for a straight line to find them.
func monthAndDay(days int64) uint32 { return dayInYear(days+sinceMarch)*2141 + 197913 }

// Month returns the month of a date, from 1.
func Month(days int64) int64 {
	month := int64(monthAndDay(days) >> 16)
	if month > 12 {
		month -= 12
	}
	return month
}

// MonthDay returns the day of the month, from 1.
func MonthDay(days int64) int64 { return int64(monthAndDay(days)&0xffff/2141) + 1 }

// Split returns a date's year, month and day.
func Split(days int64) (year, month, day int64) { return Year(days), Month(days), MonthDay(days) }

// Days returns the date of a year, a month from 1 to 12, and a day, which may run past the month.
func Days(year, month, day int64) int64 {
	if month <= 2 {
		year, month = year-1, month+12
	}
	y := uint64(year + yearsBack)
	return int64(y*daysPer4Years/4-y/100+y/400) + (979*month-2919)>>5 + day - 1 - sinceMarch
}

// Date is Days, and whether the calendar has that day and a DATE can hold it.
func Date(year, month, day int64) (int64, bool) {
	if year <= -yearsBack || year > 2*yearsBack || month < 1 || month > 12 || day < 1 || day > 28 && day > MonthLength(year, month) {
		return 0, false
	}
	days := Days(year, month, day)
	return days, IsFiniteDate(days)
}

// MonthLength returns the number of days in a month.
func MonthLength(year, month int64) int64 {
	switch {
	case month != 2:
		return 30 + (month+month>>3)&1
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	}
	return 28
}

// Weekday returns the day of the week, with Sunday as 0.
func Weekday(days int64) int64 { return int64(uint64(days+sinceJanuary+1) % 7) }

// Monday returns the date on which a date's week starts.
func Monday(days int64) int64 { return days - Weekday(days-1) }

// ISOWeek returns the ISO 8601 year and week, which are those of the week's Thursday.
func ISOWeek(days int64) (year, week int64) {
	thursday := Monday(days) + 3
	return Year(thursday), (YearDay(thursday) + 6) / 7
}

// IsFiniteDate reports whether days lies between the infinite dates.
func IsFiniteDate(days int64) bool { return uint64(days+(InfiniteDate-1)) < 2*InfiniteDate-1 }

// IsFiniteTimestamp reports whether micros lies between the infinite timestamps.
func IsFiniteTimestamp(micros int64) bool {
	return uint64(micros+(InfiniteTimestamp-1)) < 2*InfiniteTimestamp-1
}

// FloorDiv divides by a positive number, rounding down.
func FloorDiv(x, by int64) int64 { return x>>63 ^ int64(uint64(x^x>>63)/uint64(by)) }

// DateOf returns the date of a finite timestamp.
func DateOf(micros int64) int64 { return FloorDiv(micros, Day) }

// TimeOf returns a timestamp's time of day.
func TimeOf(micros int64) int64 { return micros - DateOf(micros)*Day }

// Timestamp returns the time that is micros after the start of a date, and whether a TIMESTAMP can hold it.
func Timestamp(days, micros int64) (int64, bool) {
	const maxDays = InfiniteTimestamp / Day
	start := days * Day
	sum := start + micros
	return sum, uint64(days+maxDays) <= 2*maxDays && (start^sum)&(micros^sum) >= 0 && IsFiniteTimestamp(sum)
}
