package orc

import (
	"math"

	"github.com/sqlc-gen/sqlc-gen/runtime/civil"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// The writer versions from which statistics are right.
const (
	soundMaxima     = 1 // HIVE-8732
	soundTimestamps = 6 // ORC-135
	soundDecimals   = 7 // ORC-517, a fault of the Java library in version 6
)

// bounds returns what a node's statistics say of its values that are not NULL, if they can be trusted.
func (f *footer) bounds(n *node, statistics message) (lo, hi vec.Value, ok bool) {
	var part message
	var decode func(field) (vec.Value, bool)
	loID, hiID := fieldID(rangeMinimum), fieldID(rangeMaximum)
	switch id := n.typ.ID; {
	case n.typ.IsInteger() || n.kind == longKind:
		part, decode = statistics.bytes(statisticsIntegers), func(x field) (vec.Value, bool) { return vec.IntValue(unzigzag(x.number)), true }
	case f.writerVersion < soundMaxima:
	case id == vec.Date:
		part, decode = statistics.bytes(statisticsDates), func(x field) (vec.Value, bool) { return vec.IntValue(f.day(unzigzag(x.number))), true }
	case id == vec.Float || id == vec.Double:
		part, decode = statistics.bytes(statisticsDoubles), func(x field) (vec.Value, bool) {
			return vec.IntValue(int64(x.number)), !math.IsNaN(math.Float64frombits(x.number))
		}
	case id == vec.Varchar && n.kind != charKind: // writers disagree on whether the bounds of a CHAR are padded
		part, decode = statistics.bytes(statisticsStrings), func(x field) (vec.Value, bool) { return vec.TextValue(string(x.bytes)), true }
	case id == vec.Decimal && (!f.byJava || f.writerVersion != soundDecimals-1):
		part, decode = statistics.bytes(statisticsDecimals), func(x field) (vec.Value, bool) { return spell.TryParse(n.typ, string(x.bytes)) }
	case (id == vec.Timestamp || id == vec.TimestampTZ) && f.writerVersion >= soundTimestamps:
		part, decode = statistics.bytes(statisticsTimestamps), roughInstant
		loID, hiID = rangeMinimumUTC, rangeMaximumUTC
	}
	loField, hasLo := part.find(loID)
	hiField, hasHi := part.find(hiID)
	if !hasLo || !hasHi {
		return lo, hi, false
	}
	lo, loOK := decode(loField)
	hi, hiOK := decode(hiField)
	return lo, hi, loOK && hiOK && n.typ.Kind().Compare(lo, hi) <= 0
}

// roughInstant moves a bound outwards by a day: it is in milliseconds, and writers disagree on its zone.
func roughInstant(x field) (vec.Value, bool) {
	millis, margin := unzigzag(x.number), int64(civil.Day)
	if x.id == rangeMinimumUTC {
		margin = -margin
	}
	return vec.IntValue(millis*1000 + margin), millis > firstGregorianDay*civil.Day/1000 && millis < maxSeconds*1000
}

func (f *footer) stats() *vec.Stats {
	stats := &vec.Stats{Rows: float64(f.rows), Columns: make([]vec.ColumnStats, len(f.columns))}
	for i, n := range f.columns {
		if c := &stats.Columns[i]; n.id < len(f.statistics) {
			c.Nulls = float64(max(0, f.rows-f.statistics[n.id].size(statisticsValues)))
			c.Min, c.Max, c.HasRange = f.bounds(n, f.statistics[n.id])
		}
	}
	return stats
}

// mayMatch reports whether the statistics of a stripe leave room for a row that passes the scan's filters.
func (s *scanner) mayMatch(stripe int) bool {
	if stripe >= len(s.statistics) {
		return true
	}
	byNode := s.statistics[stripe].list(stripeStatisticsColumns)
	for _, column := range s.Filtered {
		n := s.footer.columns[s.Positions[column]]
		if n.id >= len(byNode) {
			continue
		}
		lo, hi, ok := s.footer.bounds(n, byNode[n.id])
		if n.typ.Kind() == vec.FloatKind { // NaN is highest in SQL, and statistics leave it out
			hi = vec.FloatValue(math.NaN())
		}
		test := s.MayMatch
		if hasNull, stated := byNode[n.id].find(statisticsHasNull); stated && hasNull.number == 0 && byNode[n.id].size(statisticsValues) == s.footer.stripes[stripe].rows {
			test = s.MayMatchNotNull
		}
		if ok && !test(column, lo, hi) {
			return false
		}
	}
	return true
}
