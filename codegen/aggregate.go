package codegen

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/physical"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// stateType is the struct that holds one group's aggregates.
type stateType struct {
	name   string
	fields []string
	// first is the number of the first field's aggregate, for a loop that sees only some.
	first int
}

var group, state = ident("g"), ident("s")

func (u *unit) stateType(stage string, states *physical.States) {
	t, names := &stateType{name: u.names.fresh(stage + "State")}, namer{}
	u.states[states] = t
	u.decls = append(u.decls, jen.Type().Id(t.name).StructFunc(func(g *jen.Group) {
		for _, c := range states.Calls {
			t.fields = append(t.fields, names.fresh(stateName(c)))
			g.Id(t.fields[len(t.fields)-1]).Add(u.symbol(c.Func.State).jen())
		}
	}))
}

// inParts declares a loop over many aggregates as several over a few each, and a function that runs them all.
func (u *unit) inParts(stage string, l *physical.Loop) string {
	whole := u.states[l.States]
	var parts []jen.Code
	for first := 0; first < len(whole.fields); first += physical.MaxFused {
		end := min(first+physical.MaxFused, len(whole.fields))
		part, states := *l, *l.States
		part.States, states.Calls = &states, states.Calls[first:end]
		u.states[&states] = &stateType{whole.name, whole.fields[first:end], first}
		parts = append(parts, jen.If(jen.Err().Op(":=").Id(u.loop(stage, &part)).Call(frame.jen()), jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Err())))
	}
	name := u.names.fresh(stage + "Parts")
	u.decls = append(u.decls, u.newFunction(l, nil).declaration(name, "takes the aggregates a few at a time.", nil, parts...))
	return name
}

// stateName names an aggregate after its function and, if that is a plain column, its argument.
func stateName(c logical.AggCall) string {
	if len(c.Args) == 1 && c.Args[0].Bare().Op == logical.OpColumn {
		return unexported(c.Func.Name + " " + c.Args[0].Bare().Column.Name)
	}
	return unexported(c.Column.Name)
}

// statesIn returns the array of states, and their heap, in a field of the frame.
func (f *function) statesIn(field, hint, heapHint string) (states, heap code) {
	held := frame.dot(field)
	return f.hoist(hint, f.vec("StatesOf").index(ident(f.states[f.loop.States].name)).call(held)), f.hoist(heapHint, held.dot("Heap"))
}

func (f *function) field(of code, call int) code { return of.dot(f.states[f.loop.States].fields[call]) }

// updating emits a loop that filters rows, computes the arguments, and adds them to the states.
func (f *function) updating() []jen.Code {
	states, heap := f.statesIn("States", "states", "heap")
	if f.onlyCounts() {
		return f.counting(states)
	}
	u := updater{function: f, body: f.newBlock(nil), after: f.newBlock(nil), heap: heap}
	steps, overSifted := u.body.sift(f.loop.Steps)
	u.body.steps(steps)
	current := u.current(states)
	for i, c := range f.loop.States.Calls {
		u.update(f.field(current, i), i, c)
	}
	if f.subtotals != nil {
		u.after.add(f.subtotals.finish(states))
	}
	if len(u.body.statements) == 0 && u.tookWholeBatch {
		return u.after.statements
	}
	return append(overSifted(), u.after.statements...)
}

// updater is a loop over rows that updates states, and what follows it.
type updater struct {
	*function
	body, after    *block
	heap           code
	tookWholeBatch bool
}

// current returns the states of the row's group.
func (u *updater) current(states code) code {
	if !u.loop.States.Grouped {
		only := states.index(intCode(0))
		if slices.ContainsFunc(u.loop.States.Calls, func(c logical.AggCall) bool { return !c.Func.Totals }) {
			return u.hoist("state", only.address())
		}
		return only
	}
	groups := u.hoist("groups", frame.dot("Groups").upTo(rowCount))
	own := states.index(groups.index(row))
	if u.subtotals != nil {
		u.subtotals.begin(u.body, groups)
		return own
	}
	return u.body.let("state", own.address())
}

// update adds the row to the state of call i, if its filter picks it.
func (u *updater) update(state code, i int, c logical.AggCall) {
	picked := yes
	if c.Filter != nil {
		picked = u.body.holds(c.Filter, true)
	}
	if isCount := c.Func.Totals && len(c.Args) == 0; isCount && u.loop.States.Grouped && !picked.is(yes) && isCheap(c.Filter) {
		u.body.add(state.dot("AddTotal").call(u.body.bit(picked)).jen()) // which needs no branch
		return
	}
	u.body.when(picked, func(b *block) { u.addArguments(b, state, i, c) })
}

func (u *updater) addArguments(b *block, state code, i int, c logical.AggCall) {
	values, args, null := b.exprs(c.Args), []code{}, no
	for _, arg := range values {
		args, null = append(args, arg.code), or(null, arg.null)
	}
	everyRow := c.Func.Totals && b == u.body && null.is(no) && !u.loop.Filters()
	if u.subtotals != nil && everyRow && u.subtotals.add(b, i, values) {
		return
	}
	if u.loop.States.Grouped || !c.Func.Totals {
		b.when(not(null), func(b *block) { b.add(state.dot("Add").call(append([]code{u.heap}, args...)...).jen()) })
		return
	}
	u.tookWholeBatch = u.tookWholeBatch || everyRow
	if vector, ok := u.summand(c); ok && everyRow {
		u.after.add(state.dot("AddTotal").call(vector.dot("Total").call(rowCount), ident("int64").call(rowCount)).jen())
		return
	}
	b.when(not(null), func(b *block) { u.after.add(state.dot("AddTotal").call(b.total(state, c, args, everyRow)...).jen()) })
}

// summand returns the vector of integers that an aggregate adds up, if its argument is one as it stands.
func (f *function) summand(c logical.AggCall) (vector code, ok bool) {
	if len(c.Args) != 1 || c.Args[0].Bare().Op != logical.OpColumn || c.Args[0].Type.Kind() != vec.IntKind {
		return vector, false
	}
	column := c.Args[0].Bare().Column
	_, ok = f.loop.Inputs[column]
	return f.vector(column), ok
}

func (f *function) onlyCounts() bool {
	calls := f.loop.States.Calls
	return !f.loop.States.Grouped && f.loop.Filters() &&
		len(calls) == 1 && calls[0].Func.Totals && len(calls[0].Exprs()) == 0
}

// counting emits a loop that only counts the rows that pass, without a branch on the last filters.
func (f *function) counting(states code) []jen.Code {
	body, rows := f.newBlock(nil), f.prelude.variable("rows", ident("int64")).read()
	steps, last := splitLastTests(f.loop.Steps)
	steps, overSifted := body.sift(steps)
	body.steps(steps)
	body.add(rows.jen().Op("+=").Add(body.passing(last).jen()))
	return append(overSifted(), f.field(states.index(intCode(0)), 0).dot("AddTotal").call(rows).jen())
}

// total adds up args, and counts the rows, in variables that can stay in registers. It returns them.
func (b *block) total(state code, c logical.AggCall, args []code, everyRow bool) (totals []code) {
	for i, arg := range args {
		var sum code
		if c.Args[i].Type.Kind() == vec.FloatKind {
			sum = b.prelude.let("total", state.dot("TakeTotal").call())
			b.add(sum.jen().Op("+=").Add(arg.jen()))
		} else {
			sum = b.prelude.variable("total", b.vec("Int128")).read()
			b.assign(sum, sum.dot("Add").call(b.vec("Widen").call(arg)))
		}
		totals = append(totals, sum)
	}
	if everyRow {
		return append(totals, ident("int64").call(rowCount))
	}
	rows := b.prelude.variable("rows", ident("int64")).read()
	b.add(rows.jen().Op("++"))
	return append(totals, rows)
}

func overGroups(body *block) jen.Code {
	return jen.For(jen.List(row.jen(), group.jen()).Op(":=").Range().Add(frame.dot("Groups").jen())).Block(body.statements...)
}

func (u *unit) merging(stage string, l *physical.Loop) string {
	f, name := u.newFunction(l, nil), u.names.fresh(stage+"Merge")
	states, heap := f.statesIn("States", "states", "heap")
	others, otherHeap := f.statesIn("Other", "others", "otherHeap")
	body := f.newBlock(nil)
	body.add(state.jen().Op(":=").Add(states.index(group).address().jen()))
	other := body.let("other", others.index(frame.dot("OtherGroups").index(row)).address())
	for i := range l.States.Calls {
		body.add(f.field(state, i).dot("Merge").call(heap, f.field(other, i).address(), otherHeap).jen())
	}
	u.decls = append(u.decls, f.declaration(name, "combines aggregates of different rows.", nil, overGroups(body)))
	return name
}

func (u *unit) finishing(stage string, l *physical.Loop) string {
	f, name := u.newFunction(l, nil), u.names.fresh(stage+"Finish")
	states, heap := f.statesIn("States", "states", "heap")
	body := f.newBlock(nil)
	body.add(state.jen().Op(":=").Add(states.index(group).address().jen()))
	for i, c := range l.States.Calls {
		values, nulls := f.output(u.states[l.States].first + i)
		result := f.field(state, i).dot("Result").call(heap)
		if c.Func.Null == logical.ZeroIfEmpty && c.Column.Type.ID != vec.Boolean {
			body.add(jen.List(values.index(row).jen(), jen.Id("_")).Op("=").Add(result.jen()))
			continue
		}
		vars := body.define(result, unexported(c.Column.Name), "valid")
		body.assign(values.index(row), f.stored(c.Column.Type, vars[0].read()))
		body.assign(nulls.index(row), not(vars[1].read()))
	}
	opening := []jen.Code{rowCount.jen().Op(":=").Len(frame.dot("Groups").jen())}
	u.decls = append(u.decls, f.declaration(name, "gives the aggregates' results.", opening, overGroups(body)))
	return name
}
