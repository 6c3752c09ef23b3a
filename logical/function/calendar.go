package function

import (
	"fmt"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn/zone"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func init() {
	between := func(build builder, kinds ...param) (overloads []overload) {
		for _, p := range kinds {
			overloads = append(overloads, takes(varchar, p, p).builds(build))
		}
		return overloads
	}
	nameOf := func(f func(int64) string) []overload { return onDate(varchar, total1(f)) }
	format := takes(anyTimestamp, varchar).builds(strftime)
	register("Dates and times",
		row("date_trunc datetrunc", "The start of the year, week, hour or other unit that holds a time.", "date_trunc('month', DATE '2024-02-20')", "2024-02-01 00:00:00",
			takes(varchar, anyTimestamp).builds(dateTrunc), takes(varchar, interval).builds(dateTrunc)),
		row("date_diff datediff", "How many starts of a unit lie between two times.", "date_diff('year', DATE '2023-12-31', DATE '2024-01-01')", "1",
			between(dateDiff, date, anyTimestamp, timeOfDay)...),
		row("date_sub datesub", "How many whole units lie between two times.", "date_sub('year', DATE '2023-12-31', DATE '2024-01-01')", "0",
			between(dateSub, anyTimestamp, timeOfDay)...),
		row("date_add", "Adds an interval, or days to a date.", "date_add(DATE '2024-02-28', 2)", "2024-03-01",
			takes(anything, anything).builds(func(c call) (*logical.Expr, error) { return apply("+", c.args...) })),
		row("age", "The first timestamp less the second, in years, months and days.", "age(DATE '2024-03-01', DATE '2023-01-31')", "1 year 1 month 1 day",
			takes(anyTimestamp, anyTimestamp).builds(age)),
		row("time_bucket", "The start of the span that holds a time. Spans start from an origin, or are moved by an interval.",
			"time_bucket(INTERVAL 15 MINUTE, TIMESTAMP '2024-01-01 10:20:00')", "2024-01-01 10:15:00",
			takes(interval, date).builds(timeBucket), takes(interval, anyTimestamp).builds(timeBucket),
			takes(interval, date, date).builds(timeBucket), takes(interval, anyTimestamp, anyTimestamp).builds(timeBucket),
			takes(interval, date, interval).builds(movedBucket), takes(interval, anyTimestamp, interval).builds(movedBucket)),
		row("last_day", "The last day of the month.", "last_day(DATE '2024-02-10')", "2024-02-29", onDate(date, checked1(fn.LastDay, outOfRange(date.typ)))...),
		row("dayname", "The weekday's English name.", "dayname(DATE '2024-02-10')", "Saturday", nameOf(fn.DayName)...),
		row("monthname", "The month's English name.", "monthname(DATE '2024-02-10')", "February", nameOf(fn.MonthName)...),
		row("make_date", "The date of a year, month and day.", "make_date(2024, 2, 29)", "2024-02-29", makeDate),
		row("make_time", "The time of an hour, minute and second.", "make_time(13, 5, 7.5)", "13:05:07.5", makeTime),
		row("make_timestamp", "The timestamp of six parts, or of microseconds since 1970.", "make_timestamp(2024, 2, 29, 13, 5, 7)", "2024-02-29 13:05:07",
			takes(bigint, bigint, bigint, bigint, bigint, double).builds(makeTimestamp), fromEpoch(1)),
		row("to_timestamp", "The instant a number of seconds after 1970.", "to_timestamp(86400.5)", "1970-01-02 00:00:00.5+00",
			takes(double).gives(timestampTZ, checked1(fn.FromEpochSeconds, badTimestamp))),
		row("epoch_ms", "Milliseconds since 1970, or the timestamp for a number of them.", "epoch_ms(1500)", "1970-01-01 00:00:01.5",
			append(onMicros(total1(fn.EpochMillis)), fromEpoch(civil.Millisecond))...),
		row("epoch_us", "Microseconds since 1970.", "epoch_us(TIMESTAMP '1970-01-01 00:00:01')", "1000000", onMicros(total2(fn.Multiply), logical.BigInt(1))...),
		row("epoch_ns", "Nanoseconds since 1970.", "epoch_ns(TIMESTAMP '1970-01-01 00:00:01')", "1000000000",
			onMicros(checked2(fn.MultiplyBigInt, outOfRange(bigint.typ)), logical.BigInt(1000))...),
		row("strftime", "Writes a time in a format of % specifiers.", "strftime(DATE '2024-02-09', '%a %-d %b %Y')", "Fri 9 Feb 2024", format, format.swapped()),
		row("strptime", "Reads a time in a format of % specifiers.", "strptime('9/2/24 1:05 pm', '%d/%m/%y %I:%M %p')", "2024-02-09 13:05:00",
			takes(varchar, varchar).builds(strptime(fallible2(fn.ParseTime)))),
		row("try_strptime", "strptime that gives NULL for text that does not fit.", "try_strptime('x', '%Y')", "NULL",
			takes(varchar, varchar).builds(strptime(fallible2(fn.ParseTime).OrNull()))),
		row("timezone", "The time in a zone at an instant, or the instant of a time there. Also written t AT TIME ZONE z.",
			"TIMESTAMP '2024-07-01 12:00:00' AT TIME ZONE 'Europe/Paris'", "2024-07-01 10:00:00+00",
			takes(varchar, timestamp).gives(timestampTZ, fallible2(zone.Instant)), takes(varchar, timestampTZ).gives(timestamp, fallible2(zone.Local))),
	)
	for _, units := range strings.Fields("millennia centuries decades years quarters months weeks days hours minutes seconds milliseconds microseconds") {
		register("Dates and times", intervalMaker(units))
	}
}

var (
	makeDate = takes(bigint, bigint, bigint).gives(date, checked3(civil.Date, "there is no date with that year, month and day"))
	makeTime = takes(bigint, bigint, double).gives(timeOfDay, checked3(fn.MakeTime, "there is no time with that hour, minute and second"))
)

func makeTimestamp(c call) (*logical.Expr, error) {
	day, _ := makeDate.build(c.with(c.args[:3]...))
	time, _ := makeTime.build(c.with(c.args[3:]...))
	return apply("+", day, time)
}

func fromEpoch(unit int64) overload {
	return takes(bigint).gives(timestamp, checked2(fn.FromEpoch, badTimestamp), logical.BigInt(unit))
}

func periodConst(p vec.Period) *logical.Expr { return logical.Const(interval.typ, vec.PeriodValue(p)) }

// intervalMaker returns the row of to_days or its like. Only seconds and milliseconds keep a fraction.
func intervalMaker(units string) *Entry {
	unit, _ := spell.ParseUnit(units)
	fractional := checked2(fn.WholeUnits, badInterval)
	if unit.Micros == civil.Second || unit.Micros == civil.Millisecond {
		fractional = checked2(fn.FractionalUnits, badInterval)
	}
	names := "to_" + units
	if singular := map[string]string{"millennia": "millennium", "centuries": "century"}[units]; singular != "" {
		names += " to_" + singular + "s"
	}
	return row(names, "An interval of some "+units+".", fmt.Sprintf("to_%s(2) = INTERVAL '2 %[1]s'", units), "true",
		takes(bigint).builds(func(c call) (*logical.Expr, error) { return apply("*", periodConst(unit), c.args[0]) }),
		takes(double).gives(interval, fractional, periodConst(unit)))
}

// microsOf returns the microseconds that a time is held as, or that an interval lasts.
func microsOf(e *logical.Expr) *logical.Expr {
	if e.Type.ID == vec.Interval {
		return logical.Call(named("epoch_us", checked1(fn.PeriodLength, outOfRange(bigint.typ))), bigint.typ, e)
	}
	return finite(e)
}

func onMicros(f *logical.Func, constants ...*logical.Expr) (overloads []overload) {
	for _, p := range []param{anyTimestamp, timeOfDay, interval} {
		overloads = append(overloads, takes(p).gives(bigint, f, constants...).after(microsOf))
	}
	return overloads
}

// unit returns the length of the date part that the first argument names. That of isoyear is zero, and a NULL name gives !ok.
func (c call) unit() (unit vec.Period, ok bool, err error) {
	name, err := c.partName()
	switch name {
	case "":
		return unit, false, err
	case "isoyear":
		return unit, true, nil
	case "dayofweek", "isodow", "dayofyear", "julian":
		name = "day"
	case "yearweek":
		name = "week"
	case "epoch":
		name = "second"
	}
	if unit, ok = spell.ParseUnit(name); !ok {
		err = fmt.Errorf("%s cannot count in the unit %s", c.name, name)
	}
	return unit, ok, err
}

// firstMonday starts a week, and lies in a month that starts every longer unit.
var firstMonday = logical.Const(timestamp.typ, vec.IntValue(civil.Days(2000, 1, 3)*civil.Day))

// unitStarts truncates dates to the commonest units, and to the ISO year, which is no period.
var unitStarts = map[vec.Period]func(date int64) int64{
	{Days: 7}: fn.WeekStart, {Months: 1}: fn.MonthStart, {Months: 3}: fn.QuarterStart, {Months: 12}: fn.YearStart, {}: fn.ISOYearStart,
}

func dateTrunc(c call) (*logical.Expr, error) {
	x, t := c.args[1], c.args[1].Type
	unit, ok, err := c.unit()
	switch isISOYear := unit == (vec.Period{}); {
	case !ok:
		return logical.Null(t), err
	case t.ID == vec.Interval:
		unit.Months += 12 * int32(vec.Bit(isISOYear))
		return c.invoke(total2(fn.TruncatePeriod), t, x, periodConst(unit)), nil
	case unitStarts[unit] != nil:
		return convert(c.invoke(total1(unitStarts[unit]), date.typ, convert(x, date.typ)), t), nil
	case unit.Months == 0 && unit.Days <= 1:
		return c.invoke(total2(fn.Truncate), t, x, logical.BigInt(int64(unit.Days)*civil.Day+unit.Micros)), nil
	}
	return c.invoke(fallible3(fn.Bucket), t, periodConst(unit), x, firstMonday), nil
}

func dateDiff(c call) (*logical.Expr, error) {
	from, to := c.args[1], c.args[2]
	unit, ok, err := c.unit()
	switch {
	case !ok:
		return logical.Null(bigint.typ), err
	case unit.Micros != 0:
		if from.Type.ID == vec.Date {
			from, to = convert(from, timestamp.typ), convert(to, timestamp.typ)
		}
		return c.invoke(checked3(fn.TimeBoundaries, outOfRange(bigint.typ)), bigint.typ, finite(from), finite(to), logical.BigInt(unit.Micros)), nil
	case from.Type.ID == vec.Time:
		return nil, fmt.Errorf("%s of times of day counts in hours or less", c.name)
	case unit.Months != 0:
		return c.invoke(total3(fn.MonthBoundaries), bigint.typ, dateOf(from), dateOf(to), logical.BigInt(int64(unit.Months))), nil
	case unit.Days != 0:
		return c.invoke(total3(fn.DaySpans), bigint.typ, dateOf(from), dateOf(to), logical.BigInt(int64(unit.Days))), nil
	}
	isoYear := logical.Total1("isoyear", fn.ISOYear)
	return apply("-", logical.Call(isoYear, bigint.typ, dateOf(to)), logical.Call(isoYear, bigint.typ, dateOf(from)))
}

func age(c call) (*logical.Expr, error) {
	return c.invoke(total2(fn.Age), interval.typ, finite(c.args[0]), finite(c.args[1])), nil
}

func dateSub(c call) (*logical.Expr, error) {
	unit, ok, err := c.unit()
	if !ok {
		return logical.Null(bigint.typ), err
	}
	if unit == (vec.Period{}) {
		unit.Months = 12
	}
	return c.invoke(checked3(fn.ElapsedUnits, outOfRange(bigint.typ)), bigint.typ, finite(c.args[1]), finite(c.args[2]), periodConst(unit)), nil
}

func timeBucket(c call) (*logical.Expr, error) {
	origin := firstMonday
	if len(c.args) == 3 {
		origin = c.args[2]
	}
	start := c.invoke(fallible3(fn.Bucket), timestamp.typ, c.args[0], convert(c.args[1], timestamp.typ), convert(origin, timestamp.typ))
	return convert(start, c.args[1].Type), nil
}

func movedBucket(c call) (*logical.Expr, error) {
	offset := c.args[2]
	if _, err := c.constant(2); err != nil {
		return nil, err
	}
	earlier := c.invoke(named("-", checked2(fn.SubtractPeriod, badTimestamp)), timestamp.typ, convert(c.args[1], timestamp.typ), offset)
	start, _ := timeBucket(c.with(c.args[0], earlier))
	return convert(c.invoke(named("+", checked2(fn.AddPeriod, badTimestamp)), timestamp.typ, start, offset), c.args[1].Type), nil
}

// checkFormat finds the faults of a constant time format before the query runs, and returns it.
func checkFormat(e *logical.Expr) (string, error) {
	format, _ := known(e)
	_, err := fn.FormatTime(nil, 0, format.Str, "")
	return format.Str, err
}

func strftime(c call) (*logical.Expr, error) {
	zoneName := ""
	if c.args[0].Type.ID == vec.TimestampTZ {
		zoneName = "UTC"
	}
	_, err := checkFormat(c.args[1])
	return c.invoke(fallible4(fn.FormatTime), varchar.typ, c.args[0], c.args[1], logical.Varchar(zoneName)), err
}

func strptime(f *logical.Func) builder {
	return func(c call) (*logical.Expr, error) {
		format, err := checkFormat(c.args[1])
		switch {
		case fn.HasSpecifier(format, 'Z'):
			return nil, fn.ErrZoneSpecifier
		case fn.HasSpecifier(format, 'z'):
			return c.invoke(f, timestampTZ.typ, c.args...), err
		}
		return c.invoke(f, timestamp.typ, c.args...), err
	}
}
