package exec

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// windowDigest is an aggregate of the rows' numbers that tells any two sequences apart.
type windowDigest struct{ hash, scale, object int64 }

func (d *windowDigest) append(other windowDigest) {
	d.hash, d.scale = d.hash*(other.scale+1)+other.hash, (d.scale+1)*(other.scale+1)-1
}

func windowDigestOf(id int64) windowDigest { return windowDigest{hash: id + 1, scale: 1_000_002} }

// windowDigestLoops returns the aggregate's loops, which keep it in its state or on the heap.
func windowDigestLoops(onHeap bool) []vec.Loop {
	at := func(s vec.States, group int32) *windowDigest {
		d := &vec.StatesOf[windowDigest](s)[group]
		if onHeap && d.object == 0 {
			s.Heap.Objects = append(s.Heap.Objects, new(windowDigest))
			d.object = int64(len(s.Heap.Objects))
		}
		if onHeap {
			return s.Heap.Objects[d.object-1].(*windowDigest)
		}
		return d
	}
	return []vec.Loop{
		func(f *vec.Frame) error {
			for i, g := range f.Groups {
				at(f.States, g).append(windowDigestOf(f.In.Cols[0].Ints[i]))
			}
			return nil
		},
		func(f *vec.Frame) error {
			for i, g := range f.Groups {
				at(f.States, g).append(*at(f.Other, f.OtherGroups[i]))
			}
			return nil
		},
		func(f *vec.Frame) error {
			out := f.Out[0].MakeInts(len(f.Groups))
			for i, g := range f.Groups {
				out[i] = at(f.States, g).hash
			}
			return nil
		},
	}
}

var windowDigestAggregates = Aggregates{Words: 3, Update: 0, Merge: 1, Finish: 2, Results: []vec.Kind{vec.IntKind}}

func windowConstant(v vec.Value) WindowArg { return WindowArg{-1, Operand{Value: v}} }

// windowModel evaluates calls over one sorted partition, straight from their definitions.
type windowModel struct {
	*sortTable
	order     []SortKey
	partition []sortRow
	groups    []int // each row's peer group
}

// windowModels returns a model for each partition.
func windowModels(table *sortTable, o *Window, sorted []sortRow) (models []*windowModel) {
	var keys []SortKey
	for _, c := range o.Partition {
		keys = append(keys, SortKey{Column: c})
	}
	for i, row := range sorted {
		if i == 0 || table.compare(keys, sorted[i-1], row) != 0 {
			models = append(models, &windowModel{sortTable: table, order: o.Order, partition: []sortRow{row}, groups: []int{0}})
			continue
		}
		m := models[len(models)-1]
		m.partition = append(m.partition, row)
		m.groups = append(m.groups, m.groups[len(m.groups)-1]+table.compare(o.Order, row, sorted[i-1]))
	}
	return models
}

func (m *windowModel) arg(a WindowArg, i int) vec.Value {
	if a.Column < 0 {
		return a.Value
	}
	return m.partition[i][a.Column]
}

// against compares row j with a bound of row i's frame.
func (m *windowModel) against(unit FrameUnit, b FrameBound, i, j int) int {
	offset := 0
	switch b.Edge {
	case Unbounded:
		return 0
	case Preceding:
		offset = -int(m.arg(b.Offset, i).Int)
	case Following:
		offset = int(m.arg(b.Offset, i).Int)
	}
	switch {
	case unit == Rows:
		return j - i - offset
	case unit == Groups || b.Edge == CurrentRow:
		return m.groups[j] - m.groups[i] - offset
	}
	bound := slices.Clone(m.partition[i])
	bound[m.order[0].Column] = m.arg(b.Offset, i)
	return m.compare(m.order, m.partition[j], bound)
}

func (m *windowModel) frame(f WindowFrame, i int) (rows []int) {
	for j := range m.partition {
		peer := m.groups[i] == m.groups[j]
		excluded := []bool{false, i == j, peer, peer && i != j}[f.Exclude]
		if !excluded && m.against(f.Unit, f.Start, i, j) >= 0 && m.against(f.Unit, f.End, i, j) <= 0 {
			rows = append(rows, j)
		}
	}
	return rows
}

func (m *windowModel) rank(c WindowCall, i int) vec.Value {
	first, _ := slices.BinarySearch(m.groups, m.groups[i])
	end, _ := slices.BinarySearch(m.groups, m.groups[i]+1)
	switch n := len(m.partition); c.Func {
	case RowNumber:
		return vec.IntValue(int64(i + 1))
	case Rank:
		return vec.IntValue(int64(first + 1))
	case DenseRank:
		return vec.IntValue(int64(m.groups[i] + 1))
	case PercentRank:
		return vec.FloatValue(float64(first) / float64(max(n-1, 1)))
	case CumeDist:
		return vec.FloatValue(float64(end) / float64(n))
	default:
		tiles := int(m.arg(c.Args[0], i).Int)
		if m.arg(c.Args[0], i).Null {
			return vec.NullValue
		}
		for tile := 1; ; tile++ {
			if i -= (n + tiles - tile) / tiles; i < 0 {
				return vec.IntValue(int64(tile))
			}
		}
	}
}

func (m *windowModel) neighbour(c WindowCall, i int) vec.Value {
	offset := m.arg(c.Args[1], i)
	if offset.Null {
		return vec.NullValue
	}
	j, step := i, 1
	if (c.Func == Lag) == (offset.Int > 0) {
		step = -1
	}
	for left := max(offset.Int, -offset.Int); left > 0; {
		if j += step; j < 0 || j == len(m.partition) {
			return m.arg(c.Args[2], i)
		}
		left -= vec.Bit(!c.IgnoreNulls || !m.arg(c.Args[0], j).Null)
	}
	return m.arg(c.Args[0], j)
}

func (m *windowModel) evaluate(c WindowCall, i int) vec.Value {
	switch {
	case c.Func.ranks():
		return m.rank(c, i)
	case c.Func == Lag || c.Func == Lead:
		return m.neighbour(c, i)
	case c.Func == Aggregated:
		var d windowDigest
		for _, j := range m.frame(c.Frame, i) {
			d.append(windowDigestOf(m.partition[j][0].Int))
		}
		return vec.IntValue(d.hash)
	}
	rows := slices.DeleteFunc(m.frame(c.Frame, i), func(j int) bool { return c.IgnoreNulls && m.arg(c.Args[0], j).Null })
	n := 1
	switch c.Func {
	case LastValue:
		n = len(rows)
	case NthValue:
		n = int(m.arg(c.Args[1], i).Int)
	}
	if n < 1 || n > len(rows) {
		return vec.NullValue
	}
	return m.arg(c.Args[0], rows[n-1])
}

// windowCase makes random windows over a table.
type windowCase struct {
	r     *rand.Rand
	table *sortTable
	*Window
}

// The columns of a case's table.
const windowValueColumn, windowDefaultColumn, windowFirstKey = 1, 2, 3

func newWindowCase(t sortTrial) windowCase {
	kind, partitionKeys, orderKeys := sortRandomKinds(t.r, 1)[0], t.r.IntN(3), t.r.IntN(3)
	table := newSortTable(t.r, t.size, append([]vec.Kind{kind, kind}, sortRandomKinds(t.r, partitionKeys+orderKeys)...)...)
	o := &Window{Columns: []int{0}, Partition: table.allColumns()[windowFirstKey:][:partitionKeys]}
	o.Order = sortRandomKeys(t.r, windowFirstKey+partitionKeys, len(table.kinds))
	if t.r.IntN(3) == 0 { // one small number, as frames with a range need
		spread := 1 + t.r.Int64N(int64(t.size+1))
		c := table.addColumn(vec.IntKind, func(i int) vec.Value { return vec.Value{Int: t.r.Int64N(spread), Null: i%9 == 0} })
		o.Order = sortRandomKeys(t.r, c, c+1)
	}
	return windowCase{t.r, table, o}
}

func (c windowCase) integer(from, to int64, null bool) WindowArg {
	draw := func(int) vec.Value {
		if null && c.r.IntN(8) == 0 {
			return vec.NullValue
		}
		return vec.IntValue(from + c.r.Int64N(to-from))
	}
	if c.r.IntN(3) > 0 {
		return windowConstant(draw(0))
	}
	return WindowArg{Column: c.table.addColumn(vec.IntKind, draw)}
}

func (c windowCase) bound(unit FrameUnit) FrameBound {
	edge := []FrameEdge{Unbounded, Unbounded, Preceding, CurrentRow, Following}[c.r.IntN(5)]
	distance := c.integer(0, 1<<c.r.IntN(9), false)
	if unit != Range || edge == Unbounded || edge == CurrentRow {
		return FrameBound{edge, distance}
	}
	if len(c.Order) != 1 || c.table.kinds[c.Order[0].Column] != vec.IntKind {
		return FrameBound{Edge: CurrentRow}
	}
	key, model := c.Order[0], windowModel{partition: c.table.rows}
	return FrameBound{edge, WindowArg{Column: c.table.addColumn(vec.IntKind, func(i int) vec.Value {
		v, d := c.table.rows[i][key.Column], model.arg(distance, i).Int
		if key.Descending == (edge == Following) {
			d = -d
		}
		if (v.Int+d > v.Int) == (d > 0) {
			v.Int += d
		}
		return v
	})}}
}

func (c windowCase) call(f WindowFunc) WindowCall {
	call := WindowCall{Func: f, Kind: c.table.kinds[windowValueColumn], IgnoreNulls: c.r.IntN(2) == 0}
	value := WindowArg{Column: windowValueColumn}
	switch f {
	case RowNumber, Rank, DenseRank:
		return WindowCall{Func: f}
	case PercentRank, CumeDist:
		return WindowCall{Func: f, Kind: vec.FloatKind}
	case Ntile:
		return WindowCall{Func: f, Args: []WindowArg{c.integer(1, 9, true)}}
	case Lag, Lead:
		defaults := []WindowArg{{Column: windowDefaultColumn}, windowConstant(vec.NullValue), windowConstant(sortRandomValue(c.r, call.Kind, 0))}
		call.Args = []WindowArg{value, c.integer(-2, 4, true), defaults[c.r.IntN(3)]}
		return call
	case FirstValue, LastValue:
		call.Args = []WindowArg{value}
	case NthValue:
		call.Args = []WindowArg{value, c.integer(0, 5, true)}
	default:
		call.Aggregates = windowDigestAggregates
	}
	unit := FrameUnit(c.r.IntN(3))
	call.Frame = WindowFrame{unit, c.bound(unit), c.bound(unit), FrameExclusion(max(0, c.r.IntN(8)-4))}
	return call
}

// check runs the window. Since peers may come in any order, the model takes them in the order that they came out.
func (c windowCase) check(t sortTrial, framesPerCall int) {
	c.Input = c.table.input(t.r)
	got := t.run(c.Window, windowDigestLoops(t.r.IntN(3) == 0)...)
	var rows []sortRow
	for _, row := range got {
		rows = append(rows, c.table.rows[row[0].Int])
	}
	var keys []SortKey
	for _, column := range c.Partition {
		keys = append(keys, SortKey{Column: column})
	}
	if keys = append(keys, c.Order...); len(keys) == 0 {
		keys = []SortKey{{Column: 0}}
	}
	t.checkSorted(c.table, keys, rows, t.size)
	for _, m := range windowModels(c.table, c.Window, rows) {
		for i := range m.partition {
			for n, call := range c.Calls {
				if (call.Func > Lead || call.IgnoreNulls) && t.r.IntN(t.size) >= framesPerCall {
					continue
				}
				if want := m.evaluate(call, i); got[i][1+n] != want {
					t.Fatalf("%+v in row %d of %d: got %v, want %v", call, i, len(m.partition), got[i][1+n], want)
				}
			}
		}
		got = got[len(m.partition):]
	}
}

func TestWindowRanks(t *testing.T) {
	sortTrials(t, func(t sortTrial) {
		c := newWindowCase(t)
		for _, f := range t.r.Perm(int(Ntile) + 1)[:3] {
			c.Calls = append(c.Calls, c.call(WindowFunc(f)))
		}
		c.check(t, 0)
	})
}

func TestWindowFrames(t *testing.T) {
	sortTrials(t, func(t sortTrial) {
		c := newWindowCase(t)
		for _, f := range []WindowFunc{Aggregated, Aggregated, Lag + WindowFunc(t.r.IntN(5)), WindowFunc(t.r.IntN(int(Aggregated)))} {
			c.Calls = append(c.Calls, c.call(f))
		}
		c.check(t, 1+100_000/(t.size+1))
	})
}

// A large partition under a small limit is split, which takes calls that look only nearby.
func TestWindowSplitsLargePartitions(t *testing.T) {
	for seed := range uint64(25) {
		r := rand.New(rand.NewPCG(seed, 2))
		trial := sortTrial{t, r, 20_000, Env{Threads: 2, Budget: &mem.Budget{Limit: 1}}}
		table := newSortTable(r, trial.size, vec.IntKind, vec.IntKind, vec.IntKind)
		c := windowCase{r, table, &Window{Columns: []int{0}, Order: sortRandomKeys(r, windowFirstKey, windowFirstKey+min(1, r.IntN(5)))}}
		c.Partition = []int{table.addColumn(vec.IntKind, func(i int) vec.Value { return vec.IntValue(int64(i % 7 / 5)) })}[:r.IntN(2)]
		for len(c.Calls) < 3 {
			columns := len(table.kinds)
			c.Calls = append(c.Calls, c.call([]WindowFunc{Aggregated, WindowFunc(r.IntN(int(Aggregated)))}[r.IntN(2)]))
			if c.reach(nil).rows == windowAnywhere {
				c.Calls = c.Calls[:len(c.Calls)-1]
				table.truncate(columns)
			}
		}
		c.check(trial, 30)
	}
}

func TestWindowTopKeepsFirstRanks(t *testing.T) {
	sortTrials(t, func(t sortTrial) {
		c := newWindowCase(t)
		c.Calls, c.Input = []WindowCall{{Func: WindowFunc(t.r.IntN(2))}}, c.table.input(t.r)
		top, keys := 1+t.r.IntN(1<<t.r.IntN(8)), slices.Clone(c.Order)
		for _, column := range c.Partition {
			keys = append(keys, SortKey{Column: column})
		}
		beyond := func(row sortRow) bool { return row[1].Int > int64(top) }
		want := slices.DeleteFunc(t.run(c.Window), beyond)
		c.Top = top
		same := func(a, b sortRow) bool {
			return a[1] == b[1] && c.table.compare(keys, c.table.rows[a[0].Int], c.table.rows[b[0].Int]) == 0
		}
		if got := slices.DeleteFunc(t.run(c.Window), beyond); !slices.EqualFunc(got, want, same) {
			t.Fatalf("the %d rows up to rank %d are not the %d of the whole window", len(got), top, len(want))
		}
	})
}

func TestWindowRefusesBadArguments(t *testing.T) {
	framed := func(unit FrameUnit, offset vec.Value) WindowCall {
		frame := WindowFrame{Unit: unit, Start: FrameBound{Preceding, windowConstant(offset)}}
		return WindowCall{Func: FirstValue, Args: []WindowArg{{}}, Frame: frame}
	}
	r := rand.New(rand.NewPCG(1, 1))
	for _, test := range []struct {
		call WindowCall
		want error
	}{
		{WindowCall{Func: Ntile, Args: []WindowArg{windowConstant(vec.IntValue(0))}}, errNtile},
		{framed(Rows, vec.NullValue), errFrameNull},
		{framed(Range, vec.NullValue), errFrameNull},
		{framed(Groups, vec.IntValue(-1)), errFrameNegative},
		{framed(Range, vec.IntValue(1)), errFrameNegative},
	} {
		plan := Plan{Root: &Window{Input: newSortTable(r, 3).input(r), Order: []SortKey{{}}, Calls: []WindowCall{test.call}}}
		if err := plan.Run(t.Context(), Env{Budget: new(mem.Budget)}, sortDiscard{}); !errors.Is(err, test.want) {
			t.Errorf("%+v: got %v, want %v", test.call, err, test.want)
		}
	}
}
