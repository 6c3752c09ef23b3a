package codegen

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/physical"
)

// loop declares the function for l and returns its name.
func (u *unit) loop(stage string, l *physical.Loop) string {
	if l.Role == physical.Update && u.states[l.States] == nil {
		u.stateType(stage, l.States)
	}
	switch {
	case l.States != nil && len(l.States.Calls) > physical.MaxFused && len(l.Steps) == 0:
		return u.inParts(stage, l)
	case l.Role == physical.Merge:
		return u.merging(stage, l)
	case l.Role == physical.Finish:
		return u.finishing(stage, l)
	case l.Role == physical.Update:
		return u.rowLoop(stage+"Update", "adds rows to their aggregates.", l, (*function).updating)
	case len(l.Outputs) > 0:
		return u.rowLoop(stage+"Compute", "computes "+logical.List(l.Outputs)+".", l, (*function).computing)
	}
	return u.rowLoop(stage+"Filter", "keeps the rows where "+logical.And(l.Exprs()...).String()+".", l, (*function).computing)
}

// maxTwinnedExprs bounds the loops that get a second variant, which doubles their time to compile.
const maxTwinnedExprs = 48

// rowLoop declares a loop over a batch. Where checks would be much of its work, it
// also declares variants without them, for the batches that are proven not to need them.
func (u *unit) rowLoop(name, doc string, l *physical.Loop, body func(*function) []jen.Code) string {
	name = u.names.fresh(name)
	opening := []jen.Code{rowCount.jen().Op(":=").Add(batch.dot("Len").jen())}
	var shortcuts, variants []jen.Code
	offer := func(f *function, suffix, doc string, statements []jen.Code) {
		twin := u.names.fresh(name + suffix)
		shortcuts = append(shortcuts, jen.If(f.proof.condition()).Block(jen.Return(jen.Id(twin).Call(frame.jen()))))
		variants = append(variants, f.declaration(twin, doc, opening, statements...))
	}
	checked := u.newFunction(l, nil)
	statements := body(checked)
	if deservesTwin(l) {
		if maySubtotal(l) {
			few := u.newFunction(l, new(proof))
			few.subtotals = few.newSubtotals()
			if statements := body(few); few.subtotals.pay() {
				offer(few, "FewGroups", "is for batches of few groups, whose bounds let them be summed in 64 bits.", statements)
			}
		}
		proven := u.newFunction(l, new(proof))
		if statements := body(proven); !proven.proof.isEmpty() {
			offer(proven, "Unchecked", "is for batches whose bounds rule out NULL and overflow.", statements)
		}
	}
	u.decls = append(u.decls, checked.declaration(name, doc, append(shortcuts, opening...), statements...))
	u.decls = append(u.decls, variants...)
	return name
}

func deservesTwin(l *physical.Loop) bool {
	exprs := l.Exprs()
	hasArithmetic := slices.ContainsFunc(exprs, func(e *logical.Expr) bool {
		return e.Any(func(e *logical.Expr) bool { return e.Op == logical.OpCall && e.Func.Operator != "" })
	})
	return len(exprs) <= maxTwinnedExprs && (hasArithmetic || l.Role == physical.Update)
}

// steps emits filters and definitions for one row.
func (b *block) steps(steps []physical.Step) {
	for _, step := range steps {
		if step.Column == nil {
			b.leaveUnless(b.holds(step.Expr, true), jen.Continue())
		} else {
			b.columns[step.Column] = b.settle(unexported(step.Column.Name), b.expr(step.Expr))
		}
	}
}

func overRows(body *block) jen.Code {
	return jen.For(jen.Id("i").Op(":=").Lit(0), jen.Id("i").Op("<").Add(rowCount.jen()), jen.Id("i").Op("++")).Block(body.statements...)
}

// computing emits a loop that stores its outputs, and lists the rows that pass if it filters.
func (f *function) computing() []jen.Code {
	body := f.newBlock(nil)
	if !f.loop.Filters() {
		body.steps(f.loop.Steps)
		body.storeOutputs(row)
		return []jen.Code{overRows(body)}
	}

	passed, count := f.passed(), f.prelude.let("count", intCode(0))
	steps, last := f.loop.Steps, []physical.Step(nil)
	if len(f.loop.Outputs) == 0 {
		steps, last = splitLastTests(steps)
	}
	steps, overSifted := body.sift(steps)
	body.steps(steps)
	body.storeOutputs(count)
	passes := body.passing(last)
	body.assign(passed.index(count), ident("int32").call(f.row()))
	if len(last) == 0 {
		body.add(count.jen().Op("++"))
	} else {
		body.add(count.jen().Op("+=").Int().Call(passes.jen()))
	}
	return append(overSifted(), frame.dot("Pass").call(count).jen())
}

// output returns the slices that receive output i, and its NULL flags. Reading the first makes the vector.
func (f *function) output(i int) (values, nulls code) {
	c, vector := f.loop.Outputs[i], frame.dot("Out").index(intCode(int64(i)))
	name := unexported(c.Name) + "Out"
	return f.hoist(name, vector.dot(forms[c.Type.Kind()].make).call(rowCount)), f.hoist(name+"Null", vector.dot("MakeNulls").call(rowCount))
}

func (b *block) storeOutputs(at code) {
	for i, c := range b.loop.Outputs {
		v := b.expr(logical.Ref(c))
		values, nulls := b.output(i)
		if b.assign(values.index(at), b.stored(c.Type, v.code)); !v.null.is(no) {
			b.assign(nulls.index(at), v.null)
		}
	}
}
