package runtime

import (
	"time"

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Date is a DATE: a day of the calendar, in no zone, counted from 1 January 1970.
// Go's operators compare dates and add days to them.
type Date int32

// NewDate returns a day of the calendar. Like time.Date, it takes 32 January to be 1 February.
func NewDate(year int, month time.Month, day int) Date {
	return Date(civil.FloorDiv(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix(), secondsPerDay))
}

// DateOf returns the day on which t falls in its own location.
func DateOf(t time.Time) Date { return NewDate(t.Date()) }

const secondsPerDay = 24 * 60 * 60

// Time returns the start of the day in UTC.
func (d Date) Time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// String gives the date like 2026-03-31.
func (d Date) String() string { return string(spell.AppendDate(nil, int64(d))) }

// MarshalText implements encoding.TextMarshaler.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Date) UnmarshalText(text []byte) error {
	days, err := spell.Parse(vec.Date.Type(), string(text))
	*d = Date(days.Int)
	return err
}

// TimeOfDay is a TIME: the microseconds since midnight.
type TimeOfDay int64

// String gives the time like 13:05:00.
func (t TimeOfDay) String() string { return string(spell.AppendTime(nil, int64(t))) }

// Interval is an INTERVAL. Its parts are kept apart because months and days vary in length.
type Interval struct {
	Micros       int64
	Months, Days int32
}

// IntervalOf returns d as an interval of whole microseconds.
func IntervalOf(d time.Duration) Interval { return Interval{Micros: d.Microseconds()} }

// Duration returns the interval's length, with 24 hours to a day and 30 days to a month.
// A Duration holds no more than 292 years.
func (i Interval) Duration() time.Duration {
	days := time.Duration(i.Months)*30 + time.Duration(i.Days)
	return days*24*time.Hour + time.Duration(i.Micros)*time.Microsecond
}

// String gives the interval like 1 month 2 days 03:00:00.
func (i Interval) String() string { return string(spell.AppendInterval(nil, vec.Period(i))) }
