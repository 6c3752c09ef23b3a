package spell

import (
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
	"github.com/sqlc-gen/sqlc-gen/runtime/wide"
)

// AppendInterval appends an interval, as in "1 year 2 days 03:00:00".
func AppendInterval(dst []byte, p vec.Period) []byte {
	start := len(dst)
	dst = appendCount(dst, p.Months/12, " year")
	dst = appendCount(dst, p.Months%12, " month")
	dst = appendCount(dst, p.Days, " day")
	if p.Micros == 0 && len(dst) > start {
		return dst[:len(dst)-1]
	}
	return AppendTime(dst, p.Micros)
}

func appendCount(dst []byte, n int32, unit string) []byte {
	if n == 0 {
		return dst
	}
	if dst = append(AppendInt(dst, int64(n)), unit...); n != 1 && n != -1 {
		dst = append(dst, 's')
	}
	return append(dst, ' ')
}

// ParseUnit returns the interval that a name such as "days" or "h" stands for.
func ParseUnit(name string) (vec.Period, bool) {
	switch strings.ToLower(name) {
	case "millennium", "millennia", "millenniums", "mil", "mils":
		return vec.Period{Months: 12000}, true
	case "century", "centuries", "cent", "c":
		return vec.Period{Months: 1200}, true
	case "decade", "decades", "dec", "decs":
		return vec.Period{Months: 120}, true
	case "year", "years", "yr", "yrs", "y":
		return vec.Period{Months: 12}, true
	case "quarter", "quarters":
		return vec.Period{Months: 3}, true
	case "month", "months", "mon", "mons":
		return vec.Period{Months: 1}, true
	case "week", "weeks", "weekofyear", "w":
		return vec.Period{Days: 7}, true
	case "day", "days", "dayofmonth", "d":
		return vec.Period{Days: 1}, true
	case "hour", "hours", "hr", "hrs", "h":
		return vec.Period{Micros: civil.Hour}, true
	case "minute", "minutes", "min", "mins", "m":
		return vec.Period{Micros: civil.Minute}, true
	case "second", "seconds", "sec", "secs", "s":
		return vec.Period{Micros: civil.Second}, true
	case "millisecond", "milliseconds", "msec", "msecs", "msecond", "mseconds", "ms":
		return vec.Period{Micros: civil.Millisecond}, true
	case "microsecond", "microseconds", "usec", "usecs", "usecond", "useconds", "us":
		return vec.Period{Micros: 1}, true
	}
	return vec.Period{}, false
}

// ParseInterval reads counts of units and perhaps a time, as in "2 weeks 1.5 days 01:30:00 ago".
func ParseInterval(s string) (vec.Period, bool) {
	c := cursor{trimSpace(s)}
	c.take('@')
	var sum periodSum
	for first := true; first || c.rest != ""; first = false {
		if c.skipSpace(); !first && strings.EqualFold(c.rest, "ago") {
			return periodSum{wide.Neg(sum.months), wide.Neg(sum.days), wide.Neg(sum.micros)}.period()
		}
		if !c.intervalTerm(&sum, first) {
			return vec.Period{}, false
		}
	}
	return sum.period()
}

func (c *cursor) intervalTerm(sum *periodSum, first bool) bool {
	sign := 1 - 2*vec.Bit(c.takeSign())
	ahead := *c
	if micros, ok := ahead.clock(); ok {
		*c = ahead
		sum.add(vec.Period{Micros: 1}, sign*micros, 0)
		return true
	}
	count, ok := c.number(18)
	millionths := c.millionths()
	c.skipSpace()
	n := 0
	for n < len(c.rest) && isLetter(c.rest[n]) {
		n++
	}
	name := c.rest[:n]
	if first && c.rest == "" {
		name = "seconds"
	}
	c.rest = c.rest[n:]
	unit, known := ParseUnit(name)
	sum.add(unit, sign*count, sign*millionths)
	return ok && known
}

// periodSum is an interval with room to overflow.
type periodSum struct{ months, days, micros vec.Int128 }

// add adds a number of units. What a fraction leaves over passes to the next smaller part, except from years.
func (s *periodSum) add(unit vec.Period, count, millionths int64) {
	const million = 1_000_000
	months, days := millionths*int64(unit.Months), millionths*int64(unit.Days)
	if unit.Months < 12 {
		days += months % million * 30
	}
	micros := millionths*unit.Micros/million + days%million*(civil.Day/million)*vec.Bit(unit.Months <= 1)
	s.months = s.months.Add(vec.Product(count, int64(unit.Months))).Add(vec.Widen(months / million))
	s.days = s.days.Add(vec.Product(count, int64(unit.Days))).Add(vec.Widen(days / million))
	s.micros = s.micros.Add(vec.Product(count, unit.Micros)).Add(vec.Widen(micros))
}

func (s periodSum) period() (vec.Period, bool) {
	micros, fits := s.micros.Narrow()
	return vec.Period{Micros: micros, Months: int32(s.months.Lo), Days: int32(s.days.Lo)},
		fits && wide.Fits(s.months, vec.Integer.Type()) && wide.Fits(s.days, vec.Integer.Type())
}
