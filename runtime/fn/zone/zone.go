// Package zone converts between instants and the time in named zones. It is a
// package apart because it links the zone database into a program.
package zone

import (
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for machines that have no database

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

var loaded sync.Map // *time.Location by name

// Find returns the zone of a name.
func Find(name string) (*time.Location, error) {
	if location, ok := loaded.Load(name); ok {
		return location.(*time.Location), nil
	}
	location := load(name)
	if location == nil {
		return nil, vec.Fault("unknown time zone " + spell.Quote(name))
	}
	loaded.Store(strings.Clone(name), location)
	return location, nil
}

func load(name string) *time.Location {
	upper := strings.ToUpper(name)
	if upper == "" || strings.Contains(upper, "LOCAL") || strings.Contains(upper, "POSIXRULES") {
		return nil // these stand for the machine's own zone
	}
	if strings.HasPrefix(upper, "UTC") || strings.HasPrefix(upper, "GMT") {
		if hours, err := strconv.ParseInt(name[3:], 10, 6); err == nil {
			return time.FixedZone("", int(hours)*3600)
		}
		if offset, ok := spell.ParseOffset(name[3:]); ok {
			return time.FixedZone("", int(offset/civil.Second))
		}
	}
	for _, spelling := range []string{name, upper, capitalized(name)} {
		if location, err := time.LoadLocation(strings.Clone(spelling)); err == nil {
			return location
		}
	}
	return nil
}

// capitalized spells a name as most in the database are: America/New_York.
func capitalized(name string) string {
	letters := []byte(strings.ToLower(name))
	for i, c := range letters {
		if 'a' <= c && c <= 'z' && (i == 0 || strings.IndexByte("/_-", letters[i-1]) >= 0) {
			letters[i] -= 'a' - 'A'
		}
	}
	return string(letters)
}

func offsetAt(location *time.Location, instant int64) int64 {
	_, seconds := time.UnixMicro(instant).In(location).Zone()
	return int64(seconds) * civil.Second
}

func shifted(micros, by int64) (int64, error) {
	micros, ok := fn.AddMicros(micros, by)
	if !ok {
		return 0, vec.Fault("overflow: the time in that zone is out of range")
	}
	return micros, nil
}

// Local returns what clocks in a zone show at an instant.
func Local(name string, instant int64) (int64, error) {
	location, err := Find(name)
	if err != nil {
		return 0, err
	}
	return shifted(instant, offsetAt(location, instant))
}

// Instant returns when clocks in a zone show a time. Of a time shown twice it gives
// the later, and it reads one that the clocks skip by the offset before the change.
func Instant(name string, local int64) (int64, error) {
	location, err := Find(name)
	if err != nil {
		return 0, err
	}
	offset := offsetAt(location, local+civil.Day)
	if offsetAt(location, local-offset) != offset {
		offset = offsetAt(location, local-civil.Day)
	}
	return shifted(local, -offset)
}

// Parse casts text, which may end with the name of a zone, to a TIMESTAMP WITH TIME ZONE.
func Parse(s string) (int64, error) {
	micros, name, ok := spell.ParseZoned(s)
	switch {
	case !ok:
		return 0, spell.Invalid(s, vec.TimestampTZ.Type())
	case name == "":
		return micros, nil
	}
	return Instant(name, micros)
}
