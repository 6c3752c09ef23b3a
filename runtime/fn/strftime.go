package fn

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// timeFormat is what is left of a format of strftime or strptime.
type timeFormat struct{ rest string }

// next returns the next specifier's letter and whether it is padded, or else a literal byte.
func (f *timeFormat) next() (letter byte, padded bool, literal byte) {
	literal, f.rest = f.rest[0], f.rest[1:]
	if literal != '%' || f.rest == "" {
		return 0, false, literal
	}
	if padded = f.rest[0] != '-' || len(f.rest) == 1; !padded {
		f.rest = f.rest[1:]
	}
	switch letter, f.rest = f.rest[0], f.rest[1:]; letter {
	case '%':
		return 0, false, '%'
	case 'c':
		f.rest = "%Y-%m-%d %H:%M:%S" + f.rest
	case 'x':
		f.rest = "%Y-%m-%d" + f.rest
	case 'X', 'T':
		f.rest = "%H:%M:%S" + f.rest
	default:
		return max(letter, 1), padded, 0
	}
	return f.next()
}

// digitsOf returns the width of a specifier that is a number, or 0.
func digitsOf(letter byte) int {
	switch letter {
	case 'w', 'u':
		return 1
	case 'd', 'm', 'y', 'H', 'I', 'M', 'S', 'U', 'V', 'W':
		return 2
	case 'j', 'g':
		return 3
	case 'Y', 'G':
		return 4
	case 'f':
		return 6
	case 'n':
		return 9
	}
	return 0
}

func badSpecifier(letter byte) error {
	return vec.Fault("a time format has no specifier " + spell.Quote(string([]byte{'%', letter})))
}

// HasSpecifier reports whether a time format has the specifier with a letter.
func HasSpecifier(format string, wanted byte) bool {
	for f := (timeFormat{format}); f.rest != ""; {
		if letter, _, _ := f.next(); letter == wanted {
			return true
		}
	}
	return false
}

// FormatTime writes a timestamp in a format. The zone is the name for %Z.
func FormatTime(pad *vec.Pad, micros int64, format, zone string) (string, error) {
	if !civil.IsFiniteTimestamp(micros) {
		return FormatInt(pad, micros, vec.Timestamp.Type()), nil
	}
	date, time := civil.DateOf(micros), civil.TimeOf(micros)
	out := pad.Room(64)
	for f := (timeFormat{format}); f.rest != ""; {
		switch letter, padded, literal := f.next(); {
		case letter == 0:
			out = append(out, literal)
		case digitsOf(letter) > 0:
			if n := numberField(letter, date, time); padded && n >= 0 {
				out = spell.AppendPadded(out, n, digitsOf(letter))
			} else {
				out = spell.AppendInt(out, n)
			}
		case letter == 'Z':
			out = append(out, zone...)
		default:
			word := wordField(letter, date, time)
			if word == "" {
				return "", badSpecifier(letter)
			}
			out = append(out, word...)
		}
	}
	return pad.Text(out), nil
}

func numberField(letter byte, date, time int64) int64 {
	switch letter {
	case 'Y':
		return civil.Year(date)
	case 'y':
		return AbsDecimal(civil.Year(date)) % 100
	case 'm':
		return civil.Month(date)
	case 'd':
		return civil.MonthDay(date)
	case 'j':
		return civil.YearDay(date)
	case 'w':
		return civil.Weekday(date)
	case 'u':
		return ISOWeekday(date)
	case 'G':
		return ISOYear(date)
	case 'V':
		return Week(date)
	case 'U':
		return (civil.YearDay(date) + 6 - civil.Weekday(date)) / 7
	case 'W':
		return (civil.YearDay(date) + 7 - ISOWeekday(date)) / 7
	case 'H':
		return Hour(time)
	case 'I':
		return (Hour(time)+11)%12 + 1
	case 'M':
		return Minute(time)
	case 'S':
		return Second(time)
	case 'g':
		return time % civil.Second / 1000
	case 'f':
		return time % civil.Second
	}
	return time % civil.Second * 1000
}

func wordField(letter byte, date, time int64) string {
	switch letter {
	case 'A':
		return DayName(date)
	case 'a':
		return DayName(date)[:3]
	case 'B':
		return MonthName(date)
	case 'b', 'h':
		return MonthName(date)[:3]
	case 'p':
		return [...]string{"AM", "PM"}[Hour(time)/12]
	case 'z':
		return "+00"
	}
	return ""
}
