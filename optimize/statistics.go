package optimize

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// aggregateFromStatistics reads the extremes of a whole table, and its count, off statistics that are exact.
func aggregateFromStatistics(_ *optimizer, a *logical.Aggregate, s *logical.Scan) logical.Node {
	// Counting alone reads no column, and so has little to gain.
	if !s.Table.Exact || len(a.Keys) > 0 || logical.PropsOf(a).Uses.Empty() {
		return a
	}
	row := make([]vec.Value, len(a.Calls))
	for i, c := range a.Calls {
		var known bool
		if row[i], known = knownResult(c, s); !known {
			return a
		}
	}
	return &logical.Values{Columns: logical.PropsOf(a).Columns, Rows: [][]vec.Value{row}}
}

func knownResult(c logical.AggCall, s *logical.Scan) (result vec.Value, known bool) {
	switch {
	case c.Filter != nil || isDistinct(c):
		return result, false
	case c.Func.Name == "count":
		return vec.IntValue(int64(tableStats(s).Rows)), true
	case c.Func.Name != "min" && c.Func.Name != "max" || c.Args[0].Op != logical.OpColumn:
		return result, false
	}
	i := slices.Index(s.Columns, c.Args[0].Column)
	if i < 0 { // of an outer query
		return result, false
	}
	stats := columnStats(s, i)
	if result = stats.Min; c.Func.Name == "max" {
		result = stats.Max
	}
	// Statistics drop the sign of a zero.
	return result, stats.HasRange && (c.Column.Type.Kind() != vec.FloatKind || result.Float() != 0)
}
