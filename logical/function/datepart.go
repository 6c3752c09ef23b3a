package function

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// dateParts are the functions that date_part can stand for.
var dateParts []*Entry

func init() {
	const moment = "(TIMESTAMP '2024-12-30 13:45:07.25')"
	part := func(names, doc, result string, overloads ...overload) *Entry {
		return row(names, doc, strings.Fields(names)[0]+moment, result, overloads...)
	}
	years := func(f func(int64) int64, span int64) []overload {
		return ofDate(f, takes(interval).gives(bigint, total2(fn.PeriodYears), logical.BigInt(span)))
	}
	dateParts = []*Entry{
		part("millennium", "The millennium; the third starts in 2001.", "3", years(fn.Millennium, 1000)...),
		part("century", "The century; the 21st starts in 2001.", "21", years(fn.Century, 100)...),
		part("decade", "The year divided by 10.", "202", years(fn.Decade, 10)...),
		part("year", "The year.", "2024", years(civil.Year, 1)...),
		part("quarter", "The quarter, from 1.", "4", ofDate(fn.Quarter, takes(interval).gives(bigint, total1(fn.PeriodQuarter)))...),
		part("month", "The month, from 1.", "12", ofDate(civil.Month, takes(interval).gives(bigint, total1(fn.PeriodMonths)))...),
		part("week weekofyear", "The ISO week.", "1", ofDate(fn.Week)...),
		part("day dayofmonth", "The day of the month.", "30", ofDate(civil.MonthDay, takes(interval).gives(bigint, total1(fn.PeriodDays)))...),
		part("dayofweek weekday dow", "The day of the week, from Sunday as 0.", "1", ofDate(civil.Weekday)...),
		part("isodow", "The day of the week, from Monday as 1.", "1", ofDate(fn.ISOWeekday)...),
		part("dayofyear doy", "The day of the year, from 1.", "365", ofDate(civil.YearDay)...),
		part("isoyear", "The year of the ISO week.", "2025", ofDate(fn.ISOYear)...),
		part("yearweek", "The ISO year and week.", "202501", ofDate(fn.YearWeek)...),
		part("era", "1 for AD, 0 for BC.", "1", ofDate(fn.Era)...),
		part("hour", "The hour.", "13", ofTime(fn.Hour)...),
		part("minute", "The minute.", "45", ofTime(fn.Minute)...),
		part("second", "The whole second.", "7", ofTime(fn.Second)...),
		part("millisecond", "Milliseconds within the minute.", "7250", ofTime(fn.Millisecond)...),
		part("microsecond", "Microseconds within the minute.", "7250000", ofTime(fn.Microsecond)...),
		part("epoch", "Seconds since 1970, since midnight, or in an interval.", "1735566307.25",
			takes(anyTimestamp).gives(double, total1(fn.Epoch)).after(finite), takes(timeOfDay).gives(double, total1(fn.Epoch)),
			takes(interval).gives(double, total1(fn.PeriodEpoch))),
		row("julian", "The Julian day.", "julian(DATE '2000-01-01')", "2451545.0", takes(anyTimestamp).gives(double, total1(fn.Julian)).after(finite)),
	}
	register("Dates and times", dateParts...)
	register("Dates and times",
		row("date_part datepart", "A part by name, such as 'year' or 'dow'. Also written extract(year FROM d). A part of an infinite date is an error.",
			"extract(doy FROM DATE '2024-02-01')", "32",
			takes(varchar, anything).builds(datePart)))
}

// after returns the overload with its one argument prepared first.
func (o overload) after(prepare func(*logical.Expr) *logical.Expr) overload {
	return o.builds(func(c call) (*logical.Expr, error) { return o.build(c.with(prepare(c.args[0]))) })
}

// finite makes an infinite date or timestamp an error. DuckDB gives NULL for its parts, which would make every part nullable.
func finite(e *logical.Expr) *logical.Expr {
	check := fn.FiniteTimestamp
	switch e.Type.ID {
	case vec.Date:
		check = fn.FiniteDate
	case vec.Timestamp, vec.TimestampTZ:
	default:
		return e
	}
	return logical.Call(named("finite", checked1(check, "an infinite date has no parts or distance; rule it out with isfinite")), e.Type, e)
}

func dateOf(e *logical.Expr) *logical.Expr { return convert(finite(e), date.typ) }

func timeOf(e *logical.Expr) *logical.Expr {
	if e.Type.ID == vec.Interval {
		return logical.Call(logical.Total1("micros", fn.PeriodTime), bigint.typ, e)
	}
	return convert(finite(e), timeOfDay.typ)
}

// onDate applies f to a date, or to a timestamp's.
func onDate(result param, f *logical.Func) []overload {
	return []overload{takes(date).gives(result, f).after(finite), takes(anyTimestamp).gives(result, f).after(dateOf)}
}

func ofDate(f func(int64) int64, more ...overload) []overload {
	return append(onDate(bigint, total1(f)), more...)
}

func ofTime(f func(int64) int64) (overloads []overload) {
	for _, p := range []param{anyTimestamp, timeOfDay, interval} {
		overloads = append(overloads, takes(p).gives(bigint, total1(f)).after(timeOf))
	}
	return overloads
}

// partName returns the usual name of the date part that the first argument spells, or "" for NULL.
func (c call) partName() (string, error) {
	written, err := c.constant(0)
	if err != nil || written.Null {
		return "", err
	}
	name := strings.ToLower(written.Str)
	unit, isUnit := spell.ParseUnit(name)
	for _, part := range dateParts {
		own, _ := spell.ParseUnit(part.Name)
		if part.Name == name || slices.Contains(part.Aliases, name) || isUnit && unit == own {
			return part.Name, nil
		}
	}
	return "", fmt.Errorf("unknown date part %q", written.Str)
}

func datePart(c call) (*logical.Expr, error) {
	name, err := c.partName()
	if name == "" {
		return logical.Null(bigint.typ), err
	}
	return apply(name, c.args[1])
}
