package orc

import (
	"cmp"
	"math"
	"time"

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn/zone"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const (
	// epochYear is the year from whose start, in the writer's zone, timestamps count their seconds.
	epochYear  = 2015
	maxSeconds = math.MaxInt64/civil.Second - 1<<31
	// firstGregorianDay is 15 October 1582.
	firstGregorianDay = -141427
	// start1900 is the instant before which Java's TimeZone knows only a zone's present standard offset.
	start1900 = -2208988800
)

// day turns a stored day into the one that has the same year, month and day in the Gregorian calendar.
func (f *footer) day(stored int64) int64 {
	if stored >= firstGregorianDay || stored <= -math.MaxInt32 || !f.julian {
		return stored
	}
	// Julian years are counted from 1 March, so that each fourth ends with a leap day.
	const march1Year0, daysInFourYears = -719470, 4*365 + 1
	days := stored - march1Year0
	year := civil.FloorDiv(4*days+3, daysInFourYears)
	return civil.Days(year, 3, 1) + days - civil.FloorDiv(year*daysInFourYears, 4)
}

func (s *stripe) dates(n *node) func([]int64) {
	data := s.signed(n, dataStream)
	return func(days []int64) {
		data.read(days)
		for i, day := range days {
			days[i] = s.footer.day(day)
		}
	}
}

// timestamps gives what the writer's clock showed, or UTC for an instant.
func (s *stripe) timestamps(n *node) func([]int64) {
	c := clock{location: time.UTC, byJava: s.footer.byJava}
	if n.kind == timestampKind && s.zone != "" {
		location, err := zone.Find(s.zone)
		c.location = cmp.Or(location, time.UTC)
		s.fail(err)
	}
	epoch := time.Date(epochYear, time.January, 1, 0, 0, 0, 0, c.location).Unix()
	secondRuns, nanoRuns := s.signed(n, dataStream), s.unsigned(n, secondaryStream)
	var buffer []int64
	return func(values []int64) {
		fractions := vec.Sized(&buffer, len(values))
		secondRuns.read(values)
		nanoRuns.read(fractions)
		for i, seconds := range values {
			nanos, ok := nanosOf(fractions[i])
			if !ok || seconds < -maxSeconds || seconds > maxSeconds {
				s.fail(errBadValue)
				return
			}
			// Writers divide milliseconds by 1000, which rounds a time before 1970 up.
			if seconds += epoch; seconds < 0 && nanos >= 1e6 {
				seconds--
			}
			values[i] = (seconds+c.offset(seconds))*civil.Second + civil.FloorDiv(nanos, 1000)
			if values[i] < firstGregorianDay*civil.Day {
				values[i] = s.footer.day(civil.DateOf(values[i]))*civil.Day + civil.TimeOf(values[i])
			}
		}
	}
}

// nanosOf undoes the coding in which the low bits count a fraction's trailing zeros.
func nanosOf(stored int64) (nanos int64, ok bool) {
	const second = 1e9
	digits := stored >> 3
	nanos = digits * [8]int64{1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}[stored&7]
	return nanos, -second < min(digits, nanos) && max(digits, nanos) < second
}

// clock gives a zone's offsets, and keeps the latest for as long as it holds.
type clock struct {
	location *time.Location
	byJava   bool

	from, to, seconds int64
}

func (c *clock) offset(instant int64) int64 {
	if instant < c.from || instant >= c.to {
		c.lookUp(instant)
	}
	return c.seconds
}

func (c *clock) lookUp(instant int64) {
	c.from, c.to = math.MinInt64, math.MaxInt64
	if c.byJava && instant < start1900 {
		_, winter := time.Date(epochYear, time.January, 1, 0, 0, 0, 0, c.location).Zone()
		_, summer := time.Date(epochYear, time.July, 1, 0, 0, 0, 0, c.location).Zone()
		c.to, c.seconds = start1900, int64(min(winter, summer))
		return
	}
	t := time.Unix(instant, 0).In(c.location)
	_, seconds := t.Zone()
	from, to := t.ZoneBounds()
	if c.seconds = int64(seconds); !from.IsZero() {
		c.from = from.Unix()
	}
	if !to.IsZero() {
		c.to = to.Unix()
	}
	if c.byJava {
		c.from = max(c.from, start1900)
	}
}
