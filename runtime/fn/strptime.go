package fn

import (
	"math"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// ErrZoneSpecifier refuses the one specifier that can be written and not read.
const ErrZoneSpecifier = vec.Fault("reading a zone's name with %Z is not supported")

// ParseTime reads a timestamp in a format. What the format leaves out is that of 1900-01-01.
func ParseTime(s, format string) (int64, error) {
	r := timeReader{rest: spell.SkipSpace(s)}
	ok := true
	for f := (timeFormat{format}); ok && f.rest != ""; {
		switch letter, _, literal := f.next(); {
		case letter == 0:
			ok = r.literal(literal)
		case digitsOf(letter) > 0:
			ok = r.number(letter)
		case letter == 'z':
			ok = r.offset()
		case letter == 'Z':
			return 0, ErrZoneSpecifier
		case wordField(letter, 0, 0) == "":
			return 0, badSpecifier(letter)
		default:
			ok = r.word(letter)
		}
	}
	if micros, valid := r.timestamp(); ok && valid && spell.SkipSpace(r.rest) == "" {
		return micros, nil
	}
	return 0, vec.Fault("cannot read " + spell.Quote(s) + " in the format " + spell.Quote(format))
}

// timeReader holds the fields read so far, by their specifiers' letters.
type timeReader struct {
	rest   string
	fields ['z' - 'A' + 1]int64
	seen   uint64
}

func (r *timeReader) set(letter byte, n int64) {
	r.fields[letter-'A'] = n
	r.seen |= 1 << (letter - 'A')
}

func (r *timeReader) has(letter byte) bool { return r.seen>>(letter-'A')&1 != 0 }

func (r *timeReader) get(letter byte, otherwise int64) int64 {
	if r.has(letter) {
		return r.fields[letter-'A']
	}
	return otherwise
}

func (r *timeReader) literal(c byte) bool {
	if spell.IsSpace(c) {
		r.rest = spell.SkipSpace(r.rest)
		return true
	}
	if r.rest == "" || r.rest[0] != c {
		return false
	}
	r.rest = r.rest[1:]
	return true
}

func (r *timeReader) number(letter byte) bool {
	var n int64
	length := 0
	for ; length < min(digitsOf(letter), len(r.rest)) && r.rest[length]-'0' <= 9; length++ {
		n = n*10 + int64(r.rest[length]-'0')
	}
	r.rest = r.rest[length:]
	switch letter {
	case 'g', 'f', 'n':
		letter, n = 'f', DivideRounded(n*int64(math.Pow10(9-length)), 1000)
	case 'y':
		letter, n = 'Y', 1900+n+100*vec.Bit(n < 69)
	case 'u':
		letter = 'w'
	}
	r.set(letter, n)
	return length > 0
}

// word finds the weekday, month or half of the day whose name comes next.
func (r *timeReader) word(letter byte) bool {
	for i := range int64(12) {
		date, time := i*32, i*2*civil.Hour // these meet every weekday, month and half
		name := wordField(letter, date, time)
		if len(r.rest) < len(name) || !strings.EqualFold(r.rest[:len(name)], name) {
			continue
		}
		switch r.rest = r.rest[len(name):]; letter {
		case 'p':
			r.set('p', Hour(time)/12)
		case 'a', 'A':
			r.set('w', civil.Weekday(date))
		default:
			r.set('m', civil.Month(date))
		}
		return true
	}
	return false
}

func (r *timeReader) offset() bool {
	if r.literal('Z') {
		return true
	}
	for length := min(len(r.rest), len("+00:00:00")); length > 0; length-- {
		if offset, ok := spell.ParseOffset(r.rest[:length]); ok {
			r.set('z', offset)
			r.rest = r.rest[length:]
			return true
		}
	}
	return false
}

func (r *timeReader) timestamp() (int64, bool) {
	hour := r.get('H', r.get('I', 0))
	valid := hour < 24 && r.get('I', 1) >= 1 && r.get('I', 1) <= 12 && r.get('M', 0) < 60 && r.get('S', 0) < 60 && r.get('w', 0) <= 7
	if r.has('p') {
		hour, valid = hour%12+12*r.get('p', 0), valid && hour <= 12
	}
	date, exists := r.date()
	time := hour*civil.Hour + r.get('M', 0)*civil.Minute + r.get('S', 0)*civil.Second + r.get('f', 0)
	return date*civil.Day + time - r.get('z', 0), valid && exists
}

func (r *timeReader) date() (int64, bool) {
	year := r.get('Y', 1900)
	newYear, sinceMonday := civil.Days(year, 1, 1), (r.get('w', 1)+6)%7
	switch {
	case r.has('d') || r.has('m'):
	case r.has('j'):
		date := newYear + r.get('j', 1) - 1
		return date, civil.Year(date) == year
	case r.has('G') || r.has('V'):
		week := r.get('V', 1)
		return civil.Monday(civil.Days(r.get('G', year), 1, 4)) + 7*(week-1) + sinceMonday, 1 <= week && week <= 53
	case r.has('W'):
		return civil.Monday(newYear-1) + 7*r.get('W', 0) + sinceMonday, r.get('W', 0) <= 53
	case r.has('U'):
		return civil.Monday(newYear) - 1 + 7*r.get('U', 0) + r.get('w', 0)%7, r.get('U', 0) <= 53
	}
	return civil.Date(year, r.get('m', 1), r.get('d', 1))
}
