package cell

import (
	"strconv"
	"strings"
	"time"

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const (
	isoDateLength = len("2006-01-02")
	longestMoment = len("September 30, 2006, 12:00:00.000000000 PM +00:00")
)

// readMoment reads a date, a time of day, or both.
func (n Notation) readMoment(s string) (string, class) {
	if len(s) > longestMoment {
		return s, text
	}
	if digits, rest := cutDigits(s); len(digits) <= 2 && strings.HasPrefix(rest, ":") {
		if plain, c := readClock(s); c == timestamp && strings.Count(s, ":") == 2 { // 12:30 may be a score or a duration
			return plain, clock
		}
		return s, text
	}
	days, rest, c := n.readDate(s)
	if c == text {
		return s, text
	}
	var buffer [longestMoment]byte
	plain := spell.AppendDate(buffer[:0], days)
	if rest == "" {
		return unlessSame(s, plain), c | date
	}
	timeOfDay, kind := readClock(strings.TrimLeft(rest[1:], " "))
	if kind == text || !strings.Contains("T ,", rest[:1]) {
		return s, text
	}
	return unlessSame(s, append(append(plain, ' '), timeOfDay...)), c | kind
}

// unlessSame saves a copy of text that was plain already.
func unlessSame(s string, plain []byte) string {
	if s == string(plain) {
		return s
	}
	return string(plain)
}

// readDate reads the three parts of a date from the start of s.
func (n Notation) readDate(s string) (days int64, rest string, c class) {
	first, rest := cutPart(s)
	mark, rest := cutMark(rest)
	second, rest := cutPart(rest)
	secondMark, rest := cutMark(rest)
	third, rest := cutDigits(rest)
	year, month, day := fullYear(third, n), int64(0), int64(0)
	switch named := monthNamed(first); {
	case mark == "" || secondMark == "":
		return 0, "", text
	case named > 0:
		month, day = named, shortNumber(second)
	case monthNamed(second) > 0:
		month, day = monthNamed(second), shortNumber(first)
	case mark != secondMark || !strings.Contains("-/.", mark):
		return 0, "", text
	case len(first) == 4:
		year, month, day = fullYear(first, n), shortNumber(second), shortNumber(third)
	default:
		month, day, c = n.order(shortNumber(first), shortNumber(second), mark)
	}
	days, ok := civil.Date(year, month, day)
	if !ok || year <= 0 {
		return 0, "", text
	}
	return days, rest, c
}

// order tells the month from the day. Those who write dates with points put the day first.
func (n Notation) order(a, b int64, mark string) (month, day int64, c class) {
	switch {
	case n.has(monthFirst):
		return a, b, 0
	case n.has(dayFirst) || a == b || mark == ".":
		return b, a, 0
	case a > 12:
		return b, a, dayFirst
	case b > 12:
		return a, b, monthFirst
	}
	return a, b, eitherOrder
}

// cutPart splits s after its leading digits or letters.
func cutPart(s string) (part, rest string) {
	if part, rest = cutDigits(s); part != "" {
		return part, rest
	}
	n := 0
	for n < len(s) && s[n]|0x20-'a' < 26 {
		n++
	}
	return s[:n], s[n:]
}

func cutMark(s string) (mark, rest string) {
	for _, mark := range [...]string{"-", "/", ", ", ". ", ".", " "} {
		if rest, ok := strings.CutPrefix(s, mark); ok {
			return mark, rest
		}
	}
	return "", s
}

// shortNumber returns a number of one or two digits, or else -1.
func shortNumber(s string) int64 {
	x, ok := wholeNumber(s)
	if !ok || len(s) > 2 {
		return -1
	}
	return x
}

// fullYear returns 0 for what is no year. Two digits are one, from 1969, only if the order of dates is known.
func fullYear(s string, n Notation) int64 {
	year, ok := wholeNumber(s)
	switch {
	case ok && len(s) == 4:
		return year
	case ok && len(s) == 2 && n.has(dayFirst|monthFirst):
		return 1969 + (year+31)%100
	}
	return 0
}

func monthNamed(s string) int64 {
	for month := time.January; month <= time.December && len(s) >= 3 && s[0] > '9'; month++ {
		if name := month.String(); len(s) <= len(name) && strings.EqualFold(s, name[:len(s)]) {
			return int64(month)
		}
	}
	return 0
}

// readClock reads a time of day, as part of a timestamp with or without a zone.
func readClock(s string) (string, class) {
	zone := strings.TrimLeft(s, "0123456789:.")
	plain := s[:len(s)-len(zone)]
	hours, rest := cutDigits(plain)
	hour := shortNumber(hours)
	if hour < 0 || hour > 23 || len(rest) < 3 || rest[len(rest)-1] > '9' || rest[len(rest)-1] < '0' {
		return s, text
	}
	zone = strings.TrimPrefix(zone, " ")
	if half := strings.ToUpper(zone); (half == "AM" || half == "PM") && hour <= 12 {
		plain, zone = strconv.FormatInt(hour%12+12*vec.Bit(half == "PM"), 10)+rest, ""
	}
	_, valid := spell.ParseTime(plain + "Z")
	_, offset := spell.ParseOffset(zone)
	switch {
	case valid && zone == "":
		return plain, timestamp
	case valid && offset:
		return plain + zone, zoned
	case valid && (zone == "Z" || zone == "UTC"):
		return plain + "Z", zoned
	}
	return s, text
}
