package parquet

import (
	"slices"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// columnReader decodes one column of the table for one thread. It only moves forward in a row group.
type columnReader interface {
	start(group *rowGroup)
	// read makes out hold the wanted rows of the run that starts at row first of the group.
	read(first int64, r run, out *vec.Vector) error
	// join returns a run of text as it lies in its page, if it can. The run can still be read.
	join(first int64, n int) (vec.Joined, bool)
}

// flatColumn reads a column that is not nested, and so has an entry for each row.
type flatColumn struct {
	*chunk
	row int64 // of the next entry
	// joined holds the rows just before row if join took them, and err what went wrong there.
	joined vec.Joined
	err    error

	levels         []uint32
	shifted, picks []int32
}

func (c *flatColumn) start(group *rowGroup) {
	c.chunk.start(group)
	c.row, c.joined = 0, vec.Joined{}
}

// seek moves to a row and loads its page. The pages on the way are not read.
func (c *flatColumn) seek(row int64) error {
	for {
		if err := c.turn(); err != nil {
			return err
		}
		if row < c.row+int64(c.left) {
			break
		}
		c.row, c.left = c.row+int64(c.left), 0
	}
	if err := c.load(); err != nil {
		return err
	}
	for c.row < row {
		n := int(min(row-c.row, vec.BatchSize))
		_, values, err := c.readDefinitions(&c.levels, n)
		if err == nil {
			err = c.skipValues(values)
		}
		if c.row += int64(n); err != nil {
			return err
		}
	}
	return nil
}

func (c *flatColumn) join(first int64, n int) (vec.Joined, bool) {
	if c.leaf.typ.Kind() != vec.TextKind || c.err != nil {
		return vec.Joined{}, false
	}
	if first < c.row {
		return c.joined, true
	}
	c.recycle()
	if c.err = c.seek(first); c.err != nil || c.indexed || c.left < n || !c.skipIfDefined(n) {
		return vec.Joined{}, false
	}
	if c.joined, c.err = c.plain.join(n); c.err == nil {
		c.err = c.leaf.checkText(c.joined, nil)
	}
	c.row += int64(n)
	return c.joined, c.err == nil
}

func (c *flatColumn) read(first int64, r run, out *vec.Vector) error {
	out.Make(r.wanted())
	switch {
	case c.err != nil:
		return c.err
	case first < c.row:
		pickTexts(out.Strs, c.joined, r.picks)
		return nil
	}
	c.recycle()
	return c.decode(first, r, out)
}

func (c *flatColumn) decode(first int64, r run, out *vec.Vector) error {
	wanted, allIndexed := r.wanted(), true
	for filled := 0; filled < wanted; {
		offset := r.at(filled)
		// Within a loaded page, starting with the batch saves renumbering the picks.
		if filled == 0 && c.body != nil && first+int64(offset) < c.row+int64(c.left) {
			offset = 0
		}
		if err := c.seek(first + int64(offset)); err != nil {
			return err
		}
		allIndexed = allIndexed && c.indexed
		if out.Kind == vec.TextKind {
			c.chooseForm(out, filled, allIndexed)
		}
		part := c.within(r, offset, filled)
		if err := c.readPart(part, out, filled); err != nil {
			return err
		}
		c.row += int64(part.n)
		filled += part.wanted()
	}
	if entries := &c.dictionary.entries; allIndexed && entries.Bounded && wanted > 0 {
		out.Bounded, out.Min, out.Max = true, entries.Min, entries.Max
		return nil
	}
	return c.leaf.bound(&out.Data)
}

// chooseForm keeps text as codes for as long as the batch's pages use the dictionary.
func (c *flatColumn) chooseForm(out *vec.Vector, filled int, allIndexed bool) {
	switch coded := out.Data; {
	case allIndexed && filled == 0:
		out.MakeCodes(out.Len(), c.dictionary.entries.Dict)
		out.Stable = c.dictionary.entries.Stable
	case !allIndexed && coded.Dict != nil:
		texts := out.MakeTexts(out.Len())
		out.Nulls = coded.Nulls
		for i, code := range coded.Ints[:filled] {
			texts[i] = coded.Dict.Values[code]
		}
	}
}

// within returns the part of a run that the current page holds, from the given row and pick.
func (c *flatColumn) within(r run, offset, filled int) run {
	part := run{n: min(r.n-offset, c.left)}
	if r.picks == nil {
		return part
	}
	end, _ := slices.BinarySearch(r.picks, int32(offset+part.n))
	if part.picks = r.picks[filled:end]; offset > 0 {
		part.picks = vec.Sized(&c.shifted, end-filled)
		for i, pick := range r.picks[filled:end] {
			part.picks[i] = pick - int32(offset)
		}
	}
	return part
}

// readPart decodes a run of the current page into out, from position at.
func (c *flatColumn) readPart(r run, out *vec.Vector, at int) error {
	dst := out.Slice(at, at+r.wanted())
	levels, values, err := c.readDefinitions(&c.levels, r.n)
	if err != nil {
		return err
	}
	if levels == nil {
		return c.readValues(&dst, r)
	}
	if out.Nulls == nil {
		clear(out.MakeNulls(out.Len()))
	}
	nulls := out.Nulls[at : at+r.wanted()]
	present := run{values, c.markNulls(nulls, levels, r.picks)}
	dense := dst.Slice(0, present.wanted())
	if present.wanted() == 0 {
		err = c.skipValues(values)
	} else {
		err = c.readValues(&dense, present)
	}
	spread(dst.Ints, nulls, present.wanted())
	spread(dst.Wides, nulls, present.wanted())
	spread(dst.Strs, nulls, present.wanted())
	return err
}

// markNulls flags the picked rows that are NULL, and returns the others' positions among the values.
func (c *flatColumn) markNulls(nulls []bool, levels []uint32, rows []int32) []int32 {
	if rows == nil {
		for i, level := range levels {
			nulls[i] = level != 1
		}
		return nil
	}
	// Each level becomes twice the values before it, and one more if it has a value itself.
	before := uint32(0)
	for i, level := range levels {
		present := uint32(vec.Bit(level == 1))
		levels[i] = before + present
		before += 2 * present
	}
	picks, n := vec.Sized(&c.picks, len(rows)), 0
	for i, row := range rows {
		nulls[i], picks[n] = levels[row]&1 == 0, int32(levels[row]>>1)
		n += int(levels[row] & 1)
	}
	return picks[:n]
}

// spread moves the first n values to the positions that are not NULL. Those that
// are get a neighbour's value, which keeps the batch's range tight.
func spread[T any](values []T, nulls []bool, n int) {
	if n == 0 {
		clear(values)
		return
	}
	for i := len(values) - 1; i >= 0; i-- {
		values[i] = values[max(n-1, 0)]
		n -= int(vec.Bit(!nulls[i]))
	}
}
