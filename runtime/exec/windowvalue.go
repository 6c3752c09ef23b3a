package exec

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// windowValue evaluates the functions that give a value from another row.
type windowValue struct {
	windowFramer
	call *WindowCall
	// The call's arguments.
	value, n, fallback windowValues
	// With NULLs to ignore, counted lists the other rows, and countedBefore numbers each row's place in that list.
	counted, countedBefore []int32
	sources                []int32
	picked                 []int32
}

// What is found in place of a row.
const (
	windowNoRow = -1 // for the default
	windowNull  = -2
)

func newWindowValue(s *windowSection, call *WindowCall) *windowValue {
	return &windowValue{windowFramer: windowFramer{windowSection: s, frame: call.Frame}, call: call}
}

func (v *windowValue) begin() error {
	c := v.call
	v.value, v.n, v.fallback = v.values(c.argument(0), c.Kind), v.values(c.argument(1), vec.IntKind), v.values(c.argument(2), c.Kind)
	v.counted, v.countedBefore = nil, nil
	if !v.call.IgnoreNulls || v.value.Nulls == nil {
		return nil
	}
	n := v.rows.Len
	v.counted, v.countedBefore = mem.Make[int32](&v.store.Account, n), mem.Make[int32](&v.store.Account, n+1)
	var count int32
	for row := range n {
		v.counted[count], v.countedBefore[row] = int32(row), count
		count += int32(vec.Bit(!v.value.Nulls[row&v.value.mask]))
	}
	v.countedBefore[n] = count
	return nil
}

// place returns the number of rows that count before a row.
func (v *windowValue) place(row int) int {
	if v.countedBefore == nil {
		return row
	}
	return int(v.countedBefore[row])
}

// rowAt returns the row at a place, if that is from start up to end.
func (v *windowValue) rowAt(place, start, end int) int32 {
	switch {
	case place < v.place(start) || place >= v.place(end):
		return windowNoRow
	case v.counted == nil:
		return int32(place)
	}
	return v.counted[place]
}

func (v *windowValue) evaluate(out []*vec.Vector, from, to int) error {
	sources := vec.Sized(&v.sources, to-from)
	if v.call.Func == Lag || v.call.Func == Lead {
		v.neighbours(sources, from)
	} else {
		frames, err := v.find(from, to)
		if err != nil {
			return err
		}
		for i := range frames {
			sources[i] = v.inFrame(&frames[i], from+i)
		}
	}
	v.gather(out[0], sources, from)
	return nil
}

func (v *windowValue) neighbours(sources []int32, from int) {
	for i := range sources {
		row := from + i
		offset, null := v.n.count(row)
		if v.call.Func == Lag {
			offset = -offset
		}
		switch start, end := v.partitionAround(row); {
		case null:
			sources[i] = windowNull
		case offset < 0:
			sources[i] = v.rowAt(v.place(row)+offset, start, end)
		case offset > 0:
			sources[i] = v.rowAt(v.place(row+1)+offset-1, start, end)
		default:
			sources[i] = int32(row)
		}
	}
}

func (v *windowValue) inFrame(frame *windowRanges, row int) int32 {
	n, null := v.n.count(row)
	if v.call.Func == LastValue {
		n = 0
		for _, r := range frame {
			n += v.place(int(r.to)) - v.place(int(r.from))
		}
	}
	if null || n <= 0 {
		return windowNull
	}
	for _, r := range frame {
		first, end := v.place(int(r.from)), v.place(int(r.to))
		if n <= end-first {
			return v.rowAt(first+n-1, int(r.from), int(r.to))
		}
		n -= end - first
	}
	return windowNull
}

// gather makes out the values of the source rows.
func (v *windowValue) gather(out *vec.Vector, sources []int32, from int) {
	picked, missing := vec.Sized(&v.picked, len(sources)), false
	for i, source := range sources {
		picked[i], missing = max(source, 0)&int32(v.value.mask), missing || source < 0
	}
	if out.Gather(&v.value.Data, picked); !missing {
		return
	}
	if out.Nulls == nil {
		clear(out.MakeNulls(len(sources)))
	}
	if v.fallback.mask == 0 && v.fallback.IsNull(0) {
		for i, source := range sources {
			out.Nulls[i] = vec.Bit(out.Nulls[i])|vec.Bit(source < 0) != 0
		}
		return
	}
	if out.Dict != nil {
		out.Data = vec.Data{Strs: out.Texts(), Nulls: out.Nulls}
	}
	out.Bounded, out.Stable = false, false
	for i, source := range sources {
		if source >= 0 {
			continue
		}
		if row := (from + i) & v.fallback.mask; source == windowNull || v.fallback.IsNull(row) {
			out.Nulls[i] = true
		} else {
			out.Set(i, v.fallback.Get(row))
		}
	}
}
