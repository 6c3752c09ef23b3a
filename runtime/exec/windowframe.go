package exec

import (
	"sort"

	"github.com/sqlc-gen/sqlc-gen/runtime/order"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// windowRange is the rows of a section from up to to.
type windowRange struct{ from, to int32 }

// windowRanges is the rows of a frame, in order. Without an exclusion only the first range has any.
type windowRanges [3]windowRange

func (r *windowRanges) len() (n int) {
	for _, part := range r {
		n += int(part.to - part.from)
	}
	return n
}

// frameOf returns a call's frame. With no order all rows are peers, so the current one is as good as no bound.
func (o *Window) frameOf(c *WindowCall) WindowFrame {
	f := c.Frame
	for _, b := range []*FrameBound{&f.Start, &f.End} {
		if len(o.Order) == 0 && f.Unit != Rows && b.Edge == CurrentRow {
			b.Edge = Unbounded
		}
	}
	return f
}

// grows reports whether each row's frame either extends the one before or has none of its rows.
func (f WindowFrame) grows() bool {
	steadyEnd := f.End.Edge == Unbounded || f.End.Edge == CurrentRow || f.End.Offset.Column < 0
	steadyStart := f.Start.Edge == Unbounded || f.Start.Edge == CurrentRow && f.End.Edge == CurrentRow
	return steadyStart && steadyEnd && f.Exclude == ExcludeNone
}

// windowFramer finds the frames of rows.
type windowFramer struct {
	*windowSection
	frame        WindowFrame
	starts, ends []int32
	frames       []windowRanges
}

// find returns the frame of each row in a range, valid until the next call.
func (f *windowFramer) find(from, to int) ([]windowRanges, error) {
	starts, ends := vec.Sized(&f.starts, to-from), vec.Sized(&f.ends, to-from)
	if err := f.edges(starts, from, f.frame.Start, 0); err != nil {
		return nil, err
	}
	if err := f.edges(ends, from, f.frame.End, 1); err != nil {
		return nil, err
	}
	frames := vec.Sized(&f.frames, to-from)
	for i, start := range starts {
		if frames[i][0] = (windowRange{start, max(start, ends[i])}); f.frame.Exclude != ExcludeNone {
			frames[i] = f.exclude(frames[i][0], from+i)
		}
	}
	return frames, nil
}

func (f *windowFramer) exclude(whole windowRange, row int) windowRanges {
	within := func(row int) int32 { return min(max(int32(row), whole.from), whole.to) }
	from, to := row, row+1
	if f.frame.Exclude != ExcludeCurrentRow {
		from, to = f.peers.around(row)
	}
	ranges := windowRanges{{whole.from, within(from)}, {}, {within(to), whole.to}}
	if f.frame.Exclude == ExcludeTies {
		ranges[1] = windowRange{within(row), within(row + 1)}
	}
	return ranges
}

const (
	errFrameNull     = vec.Fault("the offset of a window frame cannot be NULL")
	errFrameNegative = vec.Fault("the offset of a window frame cannot be negative")
)

// edges finds one edge for the rows that start at from. Past is 1 for an end, which lies after its row or group.
func (f *windowFramer) edges(edges []int32, from int, bound FrameBound, past int) error {
	if bound.Edge == Unbounded {
		for i := range edges {
			edges[i] = int32(min(max(f.partitions.starts[int(f.partitions.of[from+i])+past], 0), f.rows.Len))
		}
		return nil
	}
	// Preceding and Following lie on either side of CurrentRow.
	direction := int(bound.Edge) - int(CurrentRow)
	var offsets windowValues
	if direction != 0 {
		if f.frame.Unit == Range {
			return f.rangeEdges(edges, from, bound.Offset, direction, past)
		}
		offsets = f.values(bound.Offset, vec.IntKind)
	}
	for i := range edges {
		row, move := from+i, past
		if direction != 0 {
			offset, null := offsets.count(row)
			if null {
				return errFrameNull
			}
			if offset < 0 {
				return errFrameNegative
			}
			move += direction * offset
		}
		edge := row + move
		if f.frame.Unit != Rows {
			edge = f.peers.starts[min(max(int(f.peers.of[row])+move, 0), f.peers.count())]
		}
		start, end := f.partitionAround(row)
		edges[i] = int32(min(max(edge, start), end))
	}
	return nil
}

// rangeEdges finds where each row's bound falls among the keys. A NULL key's bound is NULL, which finds its peers.
func (f *windowFramer) rangeEdges(edges []int32, from int, bound WindowArg, direction, past int) error {
	key := order.Key(f.window.Order[0])
	keys := f.rows.Cols[key.Column]
	bounds, edge := f.values(bound, keys.Kind), from
	for i := range edges {
		row := from + i
		target, at := bounds.Vector, row&bounds.mask
		switch {
		case keys.IsNull(row):
			target, at = keys, row
		case target.IsNull(at):
			return errFrameNull
		case key.Compare(target, at, keys, row) == -direction:
			return errFrameNegative
		}
		start, end := f.partitionAround(row)
		edge = windowSearch(start, end, edge, func(j int) bool { return key.Compare(keys, j, target, at) >= past })
		edges[i] = int32(edge)
	}
	return nil
}

// windowSearch returns the first row from start up to end that is reached, or
// end. It is quickest when that is at the hint or a little after.
func windowSearch(start, end, hint int, reached func(row int) bool) int {
	if hint = min(max(hint, start), end); hint > start && reached(hint-1) {
		end = hint
	} else {
		step := 1
		for start = hint; start+step <= end && !reached(start+step-1); step *= 2 {
			start += step
		}
		end = min(end, start+step-1)
	}
	return start + sort.Search(end-start, func(i int) bool { return reached(start + i) })
}
