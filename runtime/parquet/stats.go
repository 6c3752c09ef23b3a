package parquet

import (
	"cmp"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// bounds are what statistics say of some values that are not NULL.
type bounds struct {
	lo, hi vec.Value
	// notNull means that no NULL is among them.
	notNull bool
}

// safe returns bounds that also hold for NaN, which is highest in SQL and which statistics leave out.
func (b bounds) safe(leaf *leaf) (lo, hi vec.Value) {
	if leaf.typ.Kind() == vec.FloatKind {
		return b.lo, vec.FloatValue(math.NaN())
	}
	return b.lo, b.hi
}

// decodeBound reads one value of statistics. Text may have been cut short, even within a character.
func (l *leaf) decodeBound(b []byte) (vec.Value, bool) {
	switch {
	case l.typ.Kind() == vec.TextKind:
		return vec.TextValue(string(b)), b != nil
	case len(b) == 0 || l.width > 0 && len(b) != l.width:
		return vec.Value{}, false
	case l.parse != nil:
		return l.parse(b)
	}
	one, plain := vec.Data{Ints: make([]int64, 1)}, plainValues{storage: &l.storage, rest: b}
	err := plain.read(&one, run{n: 1})
	return one.Get(0), err == nil
}

// decodeBounds refuses statistics whose order is not that of the SQL type.
func (f *footer) decodeBounds(l *leaf, lo, hi []byte) (b bounds, ok bool) {
	if l.physical == format.Int96 || l.typ.ID == vec.Interval || l.index < len(f.ColumnOrders) && f.ColumnOrders[l.index].Value == nil {
		return b, false
	}
	var loOK, hiOK bool
	b.lo, loOK = l.decodeBound(lo)
	b.hi, hiOK = l.decodeBound(hi)
	// A writer that let NaN into its comparisons may have either bound wrong.
	hasNaN := l.typ.Kind() == vec.FloatKind && math.IsNaN(b.hi.Float())
	return b, loOK && hiOK && !hasNaN && l.typ.Kind().Compare(b.lo, b.hi) <= 0
}

func (f *footer) chunkBounds(group *rowGroup, l *leaf) (bounds, bool) {
	stats := &group.Columns[l.index].MetaData.Statistics
	signed := l.physical != format.ByteArray && l.physical != format.FixedLenByteArray && (l.typ.ID < vec.UTinyInt || l.typ.ID > vec.UBigInt)
	lo, hi := stats.MinValue, stats.MaxValue
	if lo == nil && signed {
		// The older fields were filled by signed comparison, whatever the type.
		lo, hi = stats.Min, stats.Max
	}
	b, ok := f.decodeBounds(l, lo, hi)
	b.notNull = l.maxDefinition == 0 || stats.NullCount == known[int64](0)
	return b, ok
}

func (f *footer) stats() *vec.Stats {
	parts := make([]*vec.Stats, len(f.RowGroups))
	for i := range f.RowGroups {
		group := &f.RowGroups[i]
		parts[i] = &vec.Stats{Rows: float64(group.NumRows), Columns: make([]vec.ColumnStats, len(f.columns))}
		for column, n := range f.columns {
			if n.children == nil {
				stats := &group.Columns[n.leaves[0].index].MetaData.Statistics
				b, ok := f.chunkBounds(group, n.leaves[0])
				count := func(n int64) float64 { return float64(min(max(n, 0), group.NumRows)) }
				parts[i].Columns[column] = vec.ColumnStats{
					Distinct: count(stats.DistinctCount), Nulls: count(stats.NullCount.V), HasRange: ok, Min: b.lo, Max: b.hi,
				}
			}
		}
	}
	return files.MergeStats(vec.Kinds(f.fields), parts)
}

// span is the rows of a row group from one up to another.
type span struct{ from, to int64 }

func (s span) len() int { return int(s.to - s.from) }

// pagesRuledOut returns the rows of those pages whose bounds fail a test.
// An index that makes no sense rules nothing out.
func (f *footer) pagesRuledOut(file io.ReaderAt, group *rowGroup, l *leaf, mayMatch func(bounds) bool) []span {
	read := func(offset int64, length int32, into any) bool {
		if !f.holds(offset, int64(length)) {
			return false
		}
		b := make([]byte, length)
		if readAt(file, b, offset) != nil {
			return false
		}
		_, ok := decodeThrift(b, into)
		return ok
	}
	var index format.ColumnIndex
	var offsets format.OffsetIndex
	chunk := &group.Columns[l.index]
	if !read(chunk.ColumnIndexOffset, chunk.ColumnIndexLength, &index) || !read(chunk.OffsetIndexOffset, chunk.OffsetIndexLength, &offsets) {
		return nil
	}
	locations := offsets.PageLocations
	byRow := func(a, b format.PageLocation) int { return cmp.Compare(a.FirstRowIndex, b.FirstRowIndex) }
	if n := len(locations); len(index.NullPages) != n || len(index.MinValues) != n || len(index.MaxValues) != n || !slices.IsSortedFunc(locations, byRow) {
		return nil
	}
	locations = append(locations, format.PageLocation{FirstRowIndex: group.NumRows})
	var out []span
	for i, allNull := range index.NullPages {
		b, ok := f.decodeBounds(l, index.MinValues[i], index.MaxValues[i])
		b.notNull = l.maxDefinition == 0 || i < len(index.NullCounts) && index.NullCounts[i] == 0
		if ok && !allNull && !mayMatch(b) {
			out = append(out, span{locations[i].FirstRowIndex, locations[i+1].FirstRowIndex})
		}
	}
	return out
}
