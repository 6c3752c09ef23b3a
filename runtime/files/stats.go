package files

import (
	"context"
	"math"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

const (
	// statsFiles is the most files that are opened for the sake of statistics.
	statsFiles = 64
	// unknownRows is assumed for a table whose files cannot be seen yet.
	unknownRows = 1e6
	// bytesPerValue is assumed for files of which only the size is known.
	bytesPerValue = 8
)

// Stats estimates the table from its files' sizes and from what some of them say about themselves.
func (t *Table) Stats(ctx context.Context) *vec.Stats {
	files, _, err := t.list()
	var parts []*vec.Stats
	var allBytes, knownBytes float64
	for i, file := range files {
		layout := t.knownLayout(file)
		if file.stream == nil && file.folders == nil && i%(1+len(files)/statsFiles) == 0 {
			layout, _ = t.inspect(ctx, file, false) // the scan reports what is wrong with it
		}
		allBytes += float64(file.Size)
		if layout != nil && layout.Stats != nil {
			parts, knownBytes = append(parts, t.statsByColumn(layout)), knownBytes+float64(file.Size)
		}
	}
	stats := MergeStats(vec.Kinds(t.fields), parts)
	known := stats.Rows
	switch {
	case t.rowsHint >= 0:
		stats.Rows = float64(t.rowsHint)
	case err != nil || allBytes < 0:
		stats.Rows = max(known, unknownRows)
	case knownBytes > 0:
		stats.Rows *= allBytes / knownBytes
	default:
		stats.Rows = allBytes / float64(bytesPerValue*len(t.fields))
	}
	for i := range stats.Columns {
		c := &stats.Columns[i]
		if len(parts) < len(files) && known > 0 {
			*c = vec.ColumnStats{Nulls: c.Nulls * stats.Rows / known, Distinct: extrapolate(c.Distinct, known, stats.Rows)}
		}
		describeFolders(c, t.fields[i], files)
	}
	return stats
}

// statsByColumn puts a file's statistics in the order of the table's columns.
func (t *Table) statsByColumn(layout *Layout) *vec.Stats {
	stats := &vec.Stats{Rows: layout.Stats.Rows, Columns: make([]vec.ColumnStats, len(t.fields))}
	for column, position := range Positions(t.fields, layout.Fields) {
		if position >= 0 && position < len(layout.Stats.Columns) {
			stats.Columns[column] = layout.Stats.Columns[position]
			if convert, related := conversionOf(layout.Fields[position].Type, t.fields[column].Type); convert != nil || !related {
				stats.Columns[column].HasRange = false
			}
		}
	}
	return stats
}

// describeFolders replaces the statistics of a column whose values the paths give.
func describeFolders(c *vec.ColumnStats, field vec.Field, files []*File) {
	values, kind := map[vec.Value]bool{}, field.Type.Kind()
	for _, file := range files {
		folder, ok := file.folderFor(field.Name)
		if !ok {
			return
		}
		if v, err := folder.parse(field.Type); err == nil && !v.Null {
			if len(values) == 0 {
				*c = vec.ColumnStats{HasRange: true, Min: v, Max: v}
			}
			values[v] = true
			extend(c, kind, v, v)
			c.Distinct = float64(len(values))
		}
	}
}

func extend(c *vec.ColumnStats, kind vec.Kind, lo, hi vec.Value) {
	if kind.Compare(lo, c.Min) < 0 {
		c.Min = lo
	}
	if kind.Compare(hi, c.Max) > 0 {
		c.Max = hi
	}
}

// MergeStats combines the statistics of consecutive runs of rows, each with all the columns.
func MergeStats(kinds []vec.Kind, parts []*vec.Stats) *vec.Stats {
	stats := &vec.Stats{Columns: make([]vec.ColumnStats, len(kinds))}
	for _, part := range parts {
		stats.Rows += part.Rows
	}
	for column, kind := range kinds {
		stats.Columns[column] = mergeColumn(parts, column, kind, stats.Rows)
	}
	return stats
}

func mergeColumn(parts []*vec.Stats, column int, kind vec.Kind, rows float64) (merged vec.ColumnStats) {
	ranged, ascending, counted := true, true, true
	var sum, most float64
	for _, part := range parts {
		c := part.Columns[column]
		if merged.Nulls += c.Nulls; c.Nulls >= part.Rows {
			continue
		}
		if ranged = ranged && c.HasRange; ranged && merged.HasRange {
			ascending = ascending && kind.Compare(merged.Max, c.Min) <= 0 && kind.Compare(merged.Max, c.Max) < 0
			extend(&merged, kind, c.Min, c.Max)
		} else {
			merged.HasRange, merged.Min, merged.Max = ranged, c.Min, c.Max
		}
		counted = counted && c.Distinct > 0
		sum, most = sum+c.Distinct, max(most, extrapolate(c.Distinct, part.Rows, rows))
	}
	switch {
	case counted && ranged && ascending:
		merged.Distinct = sum
	case counted:
		merged.Distinct = min(sum, most)
	}
	return merged
}

// extrapolate estimates the distinct values of all rows from those seen in some,
// as if each row drew its value evenly from one pool.
func extrapolate(distinct, seen, all float64) float64 {
	if distinct == 0 || all <= seen || distinct < seen/16 {
		return distinct
	}
	drawn := func(pool, rows float64) float64 { return -pool * math.Expm1(-rows/pool) }
	lo, hi := distinct, 64*all
	for range 24 {
		if pool := math.Sqrt(lo * hi); drawn(pool, seen) < distinct {
			lo = pool
		} else {
			hi = pool
		}
	}
	return drawn(hi, all)
}
