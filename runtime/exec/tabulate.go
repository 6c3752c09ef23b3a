package exec

import (
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/keys"
	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
	"github.com/sqlc-gen/sqlc-gen/runtime/simd"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Tabulate is a Compute whose loop reads only Keys and drops no row. It runs the loop on each
// combination of keys when that first occurs, and looks the results up afterwards. Text results
// come as codes, so what follows is quick too. If the keys prove to be many, it runs the loop on all rows.
type Tabulate struct {
	Input    Operator
	Keys     []int
	Loop     int
	Computed []vec.Kind
	Kept     []int
}

func (t *Tabulate) produce(q *query, next pipeline) error {
	accounts := make([]mem.Account, q.Threads)
	defer func() {
		for i := range accounts {
			accounts[i].Close()
		}
	}()
	tables := make([]*resultTable, q.Threads)
	return t.Input.produce(q, func(w *worker) consumer {
		if tables[w.id] == nil {
			accounts[w.id].Budget = q.Budget
			tables[w.id] = t.newResultTable(q, &accounts[w.id])
		}
		return &tabulator{consumer: next(w), resultTable: tables[w.id]}
	})
}

// resultTable holds the results that one worker has computed, by the number of their keys.
type resultTable struct {
	plan    *Tabulate
	q       *query
	account *mem.Account
	known   *keys.Groups // nil once given up
	results []resultColumn
	rows    int

	frame       *vec.Frame
	keys, fresh vec.Batch
	first       []int32
	picked      picker
	found       []*vec.Vector
}

func (t *Tabulate) newResultTable(q *query, account *mem.Account) *resultTable {
	return &resultTable{
		plan: t, q: q, account: account, known: keys.NewGroups(account), results: make([]resultColumn, len(t.Computed)),
		frame: q.newFrame(t.Computed), found: vec.NewBatch(t.Computed).Cols,
	}
}

type tabulator struct {
	consumer
	*resultTable
	out vec.Batch
}

func (t *tabulator) push(b *vec.Batch) (err error) {
	t.out = vec.Batch{Len: b.Len, Cols: appendColumns(t.out.Cols[:0], b, t.plan.Kept)}
	if t.out.Cols, err = t.appendResults(t.out.Cols, b); err != nil {
		return err
	}
	return t.consumer.push(&t.out)
}

func (t *resultTable) appendResults(out []*vec.Vector, b *vec.Batch) ([]*vec.Vector, error) {
	if t.known != nil && (outgrowsUse(t.known.Len(), t.rows) || t.q.shouldSpill(t.account.Held())) {
		t.known, t.results = nil, nil
		t.account.Close()
	}
	t.keys = vec.Batch{Len: b.Len, Cols: appendColumns(t.keys.Cols[:0], b, t.plan.Keys)}
	if t.known == nil {
		err := t.run(&t.keys)
		return appendResults(out, t.frame), err
	}

	had := t.known.Len()
	ids := t.known.Insert(t.keys.Cols, b.Len)
	if t.rows += b.Len; t.known.Len() > had {
		t.first = firstRows(t.first[:0], ids, had)
		t.fresh = vec.Batch{Len: len(t.first), Cols: t.picked.pick(t.fresh.Cols[:0], b, t.plan.Keys, t.first)}
		if err := t.run(&t.fresh); err != nil {
			return nil, err
		}
		for i, v := range t.frame.Out {
			t.results[i].add(t.account, v)
		}
	}
	for i, v := range t.found {
		v.Gather(&t.results[i].Data, ids)
		v.DropUnusedNulls()
	}
	return append(out, t.found...), nil
}

func (t *resultTable) run(keys *vec.Batch) error {
	t.frame.In = keys
	return t.q.loops[t.plan.Loop](t.frame)
}

// firstRows appends the row at which each group from had on first occurs.
func firstRows(rows, ids []int32, had int) []int32 {
	for row, id := range ids {
		if int(id) == had+len(rows) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// resultColumn is one result for each key. It is on Go's heap, since later operators may keep its dictionary.
type resultColumn struct {
	vec.Data
	codes map[string]int64
	texts []string
}

func (c *resultColumn) add(account *mem.Account, v *vec.Vector) {
	had, n := c.Len(), v.Len()
	if v.DropUnusedNulls(); v.Nulls != nil || c.Nulls != nil {
		c.Nulls = append(append(c.Nulls, make([]bool, had-len(c.Nulls))...), v.NullFlags(n)...)
	}
	account.Charge(16 * int64(n))
	if v.Kind == vec.TextKind {
		c.addTexts(account, v)
		return
	}
	c.Ints, c.Wides = append(c.Ints, v.Ints...), append(c.Wides, v.Wides...)
	if v.Kind == vec.IntKind {
		lo, hi := simd.MinMax(v.Ints)
		if c.Bounded {
			lo, hi = min(lo, c.Min), max(hi, c.Max)
		}
		c.Bounded, c.Min, c.Max = true, lo, hi
	}
}

func (c *resultColumn) addTexts(account *mem.Account, v *vec.Vector) {
	const entryBytes = 64
	if c.codes == nil {
		c.codes = map[string]int64{}
	}
	for _, text := range v.Texts() {
		code, ok := c.codes[text]
		if !ok {
			code, text = int64(len(c.texts)), strings.Clone(text)
			c.codes[text], c.texts = code, append(c.texts, text)
			account.Charge(int64(len(text)) + entryBytes)
		}
		c.Ints = append(c.Ints, code)
	}
	// A dictionary never changes, so a longer one takes its place.
	if n := len(c.texts); c.Dict == nil || len(c.Dict.Values) < n {
		c.Dict, c.Stable, c.Bounded, c.Max = &vec.Dict{Values: c.texts[:n:n]}, true, true, int64(n-1)
	}
}
