package spell

import (
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
)

// AppendDate appends a date as YYYY-MM-DD.
func AppendDate(dst []byte, days int64) []byte {
	if !civil.IsFiniteDate(days) {
		return appendInfinity(dst, days)
	}
	year, month, day := civil.Split(days)
	dst = AppendPadded(dst, max(year, 1-year), 4)
	dst = AppendPadded(append(dst, '-'), month, 2)
	dst = AppendPadded(append(dst, '-'), day, 2)
	if year < 1 {
		dst = append(dst, " (BC)"...)
	}
	return dst
}

func appendInfinity(dst []byte, sign int64) []byte {
	if sign < 0 {
		dst = append(dst, '-')
	}
	return append(dst, "infinity"...)
}

// AppendTime appends HH:MM:SS and any fraction. The hours may pass 24, and micros may be negative.
func AppendTime(dst []byte, micros int64) []byte {
	length := uint64(micros)
	if micros < 0 {
		dst, length = append(dst, '-'), -length
	}
	dst = AppendPadded(dst, int64(length/civil.Hour), 2)
	dst = AppendPadded(append(dst, ':'), int64(length/civil.Minute%60), 2)
	dst = AppendPadded(append(dst, ':'), int64(length/civil.Second%60), 2)
	if fraction := length % civil.Second; fraction != 0 {
		dst = AppendPadded(append(dst, '.'), int64(fraction), 6)
		for dst[len(dst)-1] == '0' {
			dst = dst[:len(dst)-1]
		}
	}
	return dst
}

// AppendTimestamp appends a date, a space and a time.
func AppendTimestamp(dst []byte, micros int64) []byte {
	if !civil.IsFiniteTimestamp(micros) {
		return appendInfinity(dst, micros)
	}
	return AppendTime(append(AppendDate(dst, civil.DateOf(micros)), ' '), civil.TimeOf(micros))
}

// AppendTimestampTZ appends an instant in UTC.
func AppendTimestampTZ(dst []byte, micros int64) []byte {
	if dst = AppendTimestamp(dst, micros); civil.IsFiniteTimestamp(micros) {
		dst = append(dst, "+00"...)
	}
	return dst
}

// ParseDate reads a date, or the date of a timestamp.
func ParseDate(s string) (int64, bool) {
	if len(s) == len(isoDate) {
		if days, ok := parseISODate(s); ok {
			return days, true
		}
	}
	m, ok := parseMoment(s)
	return m.days, ok
}

// ParseTime reads a time of day, or the time of a timestamp.
func ParseTime(s string) (int64, bool) {
	var m moment
	if c := (cursor{trimSpace(s)}); c.timeAndZone(&m) {
		return m.micros, true
	}
	m, ok := parseMoment(s)
	return m.micros, ok && civil.IsFiniteDate(m.days)
}

// ParseTimestamp reads a date and perhaps a time. It ignores a zone.
func ParseTimestamp(s string) (int64, bool) {
	m, ok := parseMoment(s)
	micros, fits := m.timestamp()
	return micros, ok && fits
}

// ParseTimestampTZ reads an instant, which is in UTC unless an offset follows.
func ParseTimestampTZ(s string) (int64, bool) {
	micros, zone, ok := ParseZoned(s)
	return micros, ok && zone == ""
}

// ParseZoned is ParseTimestampTZ that also accepts the name of a zone, and then returns the time there.
func ParseZoned(s string) (micros int64, zone string, ok bool) {
	m, ok := parseMoment(s)
	m.micros -= m.offset
	micros, fits := m.timestamp()
	return micros, m.zone, ok && fits
}

// moment is the parts of a written timestamp.
type moment struct {
	days, micros, offset int64
	zone                 string
}

func (m moment) timestamp() (int64, bool) {
	if !civil.IsFiniteDate(m.days) {
		return m.days / civil.InfiniteDate * civil.InfiniteTimestamp, true
	}
	return civil.Timestamp(m.days, m.micros)
}

func parseMoment(s string) (m moment, ok bool) {
	c := cursor{trimSpace(s)}
	if m.days, ok = c.date(); !ok {
		m.days, ok = namedDate(trimSpace(s))
		return m, ok
	}
	if c.rest == "" {
		return m, true
	}
	if !c.take('T') && !c.take(' ') {
		return m, false
	}
	c.skipSpace()
	ok = c.timeAndZone(&m)
	return m, ok
}

func namedDate(s string) (int64, bool) {
	switch strings.ToLower(s) {
	case "infinity", "inf":
		return civil.InfiniteDate, true
	case "-infinity", "-inf":
		return -civil.InfiniteDate, true
	}
	return 0, strings.EqualFold(s, "epoch")
}

const isoDate = "YYYY-MM-DD"

// parseISODate reads the usual form of date from the start of s, which is long enough.
func parseISODate(s string) (int64, bool) {
	century, year, month, day := twoDigits(s), twoDigits(s[2:]), twoDigits(s[5:]), twoDigits(s[8:])
	if century|year < 0 || s[4] != '-' || s[7] != '-' {
		return 0, false
	}
	return civil.Date(century*100+year, month, day)
}

// twoDigits is negative if s starts with anything else.
func twoDigits(s string) int64 {
	if !isDigit(s[0]) || !isDigit(s[1]) {
		return -1
	}
	return int64(s[0]-'0')*10 + int64(s[1]-'0')
}

func (c *cursor) date() (int64, bool) {
	negative := c.take('-')
	year, hasYear := c.number(8)
	separator := c.peek()
	if !hasYear || separator != '-' && separator != '/' && separator != '\\' && separator != ' ' {
		return 0, false
	}
	c.take(separator)
	month, _ := c.number(2)
	if !c.take(separator) {
		return 0, false
	}
	day, _ := c.number(2)
	if negative {
		year = -year
	} else if year > 0 && len(c.rest) > 1 && c.rest[1] == '(' && c.takeWord(" (BC)") {
		year = 1 - year
	}
	return civil.Date(year, month, day)
}

// clock takes H:M[:S[.F]], with any number of hours that an interval can hold.
func (c *cursor) clock() (int64, bool) {
	hours, ok := c.number(10)
	if !ok || !c.take(':') || hours >= civil.InfiniteTimestamp/civil.Hour {
		return 0, false
	}
	var seconds, fraction int64
	minutes, ok := c.number(2)
	if ok && c.take(':') {
		seconds, ok = c.number(2)
		fraction = c.millionths()
	}
	micros := hours*civil.Hour + minutes*civil.Minute + seconds*civil.Second + fraction
	return micros, (ok || c.rest == "") && minutes < 60 && seconds < 60
}

// timeAndZone takes all that is left.
func (c *cursor) timeAndZone(m *moment) (ok bool) {
	if m.micros, ok = c.clock(); !ok || m.micros > civil.Day {
		return false
	}
	if c.rest == "" || c.rest == "Z" {
		return true
	}
	spaced := c.take(' ')
	if m.offset, ok = ParseOffset(c.rest); ok || spaced && strings.EqualFold(c.rest, "UTC") {
		return true
	}
	m.zone = c.rest
	return spaced && isLetter(c.peek()) && !strings.Contains(m.zone, " ") && !isMeridiem(m.zone)
}

// isMeridiem tells AM and PM from names of zones, which some readers ignore.
func isMeridiem(s string) bool { return strings.EqualFold(s, "AM") || strings.EqualFold(s, "PM") }

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

// ParseOffset reads ±HH[[:]MM[:SS]] as microseconds.
func ParseOffset(s string) (int64, bool) {
	c := cursor{s}
	negative := c.takeSign()
	if len(c.rest) == len(s) {
		return 0, false
	}
	var offset int64
	for _, unit := range [...]int64{civil.Hour, civil.Minute, civil.Second} {
		if len(c.rest) < 2 || twoDigits(c.rest) < 0 {
			return 0, false
		}
		n, _ := c.number(2)
		if offset += n * unit; c.rest == "" {
			break
		}
		c.take(':')
	}
	if negative {
		offset = -offset
	}
	return offset, c.rest == ""
}
